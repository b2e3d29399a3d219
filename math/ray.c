#include <rastrum/bounds.h>

#include "convex.h"

#include <rastrum/vector.h>

#include <math.h>

rst_vec3 rst_ray_at(rst_ray ray, float distance)
{
    return rst_dvec3_to_vec3(rst_dvec3_add_scaled(rst_dvec3_from_vec3(ray.position),
                                                  rst_dvec3_from_vec3(ray.direction), distance));
}

rst_ray rst_ray_transform(rst_ray ray, rst_mat4 affine)
{
    return (rst_ray){rst_vec3_transform(ray.position, affine),
                     rst_vec3_transform_normal(ray.direction, affine)};
}

bool rst_ray_equals(rst_ray a, rst_ray b)
{
    return rst_vec3_equals(a.position, b.position) && rst_vec3_equals(a.direction, b.direction);
}

static bool hit_at(double along, float *distance)
{
    if (!(along >= 0 && along <= FLT_MAX)) return false;
    if (distance) *distance = (float)fabs(along);
    return true;
}

bool rst_ray_intersects_plane(rst_ray ray, rst_plane plane, float *distance)
{
    const double height = height_above(plane, rst_dvec3_from_vec3(ray.position));
    const double climb =
        rst_dvec3_dot(rst_dvec3_from_vec3(plane.normal), rst_dvec3_from_vec3(ray.direction));
    return hit_at(height == 0 && climb == 0 ? 0 : -height / climb, distance);
}

static bool hit_convex(rst_ray ray, const rst_plane *planes, float *distance, rst_vec3 *normal)
{
    segment part = {rst_dvec3_from_vec3(ray.position), rst_dvec3_from_vec3(ray.direction), 0,
                    INFINITY, -1};
    if (!rsti_convex_clip(planes, &part) || !hit_at(part.start, distance)) return false;
    if (normal) *normal = part.entered < 0 ? RST_VEC3_ZERO : planes[part.entered].normal;
    return true;
}

bool rst_ray_hit_box(rst_ray ray, rst_box box, float *distance, rst_vec3 *normal)
{
    rst_plane planes[CONVEX_PLANES];
    rsti_box_planes(box, planes);
    return hit_convex(ray, planes, distance, normal);
}

bool rst_ray_intersects_box(rst_ray ray, rst_box box, float *distance)
{
    return rst_ray_hit_box(ray, box, distance, NULL);
}

bool rst_ray_intersects_frustum(rst_ray ray, const rst_frustum *frustum, float *distance)
{
    return hit_convex(ray, frustum->planes, distance, NULL);
}

// From the point of closest approach, which stays accurate for small, distant spheres.
bool rst_ray_intersects_sphere(rst_ray ray, rst_sphere sphere, float *distance)
{
    const rst_dvec3 to_center = between(ray.position, sphere.center),
                    direction = rst_dvec3_from_vec3(ray.direction);
    const double radius_squared = (double)sphere.radius * sphere.radius;
    if (isnan(rst_dvec3_length_squared(direction))) return false;
    if (rst_dvec3_length_squared(to_center) <= radius_squared) return hit_at(0, distance);
    const double closest =
        rst_dvec3_dot(to_center, direction) / rst_dvec3_length_squared(direction);
    const double half_chord_squared =
        radius_squared -
        rst_dvec3_length_squared(rst_dvec3_add_scaled(to_center, direction, -closest));
    return half_chord_squared >= 0 &&
           hit_at(closest - sqrt(half_chord_squared / rst_dvec3_length_squared(direction)),
                  distance);
}

// Each weight is the signed volume between the ray and one edge. Triangles that share the edge
// compute the same number, so no ray slips between them.
bool rst_ray_intersects_triangle(rst_ray ray, rst_vec3 a, rst_vec3 b, rst_vec3 c, float *distance,
                                 rst_vec2 *weights)
{
    const rst_dvec3 direction = rst_dvec3_from_vec3(ray.direction), to_a = between(ray.position, a);
    const rst_dvec3 to_b = between(ray.position, b), to_c = between(ray.position, c);
    const double of_a = rst_dvec3_dot(direction, rst_dvec3_cross(to_b, to_c));
    const double of_b = rst_dvec3_dot(direction, rst_dvec3_cross(to_c, to_a));
    const double of_c = rst_dvec3_dot(direction, rst_dvec3_cross(to_a, to_b));
    if ((of_a < 0 || of_b < 0 || of_c < 0) && (of_a > 0 || of_b > 0 || of_c > 0)) return false;

    const rst_dvec3 normal = rst_dvec3_cross(between(a, b), between(a, c));
    const double total = of_a + of_b + of_c;
    if (total == 0 ||
        !hit_at(rst_dvec3_dot(normal, to_a) / rst_dvec3_dot(normal, direction), distance))
        return false;
    if (weights) *weights = (rst_vec2){(float)(of_b / total), (float)(of_c / total)};
    return true;
}
