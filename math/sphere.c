#include <rastrum/bounds.h>

#include "precise.h"

#include <rastrum/matrix.h>
#include <rastrum/vector.h>

#include <math.h>

static double separation(rst_vec3 a, rst_vec3 b)
{
    return rst_dvec3_length(between(a, b));
}

// A radius that was rounded to nearest could leave a point out.
static float round_up(double radius)
{
    const float nearest = (float)radius;
    return nearest < radius ? nextafterf(nearest, INFINITY) : nearest;
}

static double reach(rst_vec3 from, rst_sphere sphere)
{
    return separation(from, sphere.center) + sphere.radius;
}

rst_sphere rst_sphere_merge(rst_sphere a, rst_sphere b)
{
    const double apart = separation(a.center, b.center);
    if (apart + b.radius <= a.radius) return a;
    if (apart + a.radius <= b.radius) return b;
    const double shift = (apart + b.radius - a.radius) / 2;
    const rst_vec3 center = rst_dvec3_to_vec3(rst_dvec3_add_scaled(
        rst_dvec3_from_vec3(a.center), between(a.center, b.center), shift / apart));
    return (rst_sphere){center, round_up(fmax(reach(center, a), reach(center, b)))};
}

static float coordinate(rst_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// Ritter, "An efficient bounding sphere" (1990).
rst_sphere rst_sphere_from_points(const rst_vec3 *points, size_t count)
{
    if (count == 0) return (rst_sphere){RST_VEC3_ZERO, 0};
    rst_sphere sphere = {points[0], 0};
    for (int axis = 0; axis < 3; axis++) {
        rst_vec3 low = points[0], high = points[0];
        for (size_t i = 1; i < count; i++) {
            if (coordinate(points[i], axis) < coordinate(low, axis)) low = points[i];
            if (coordinate(points[i], axis) > coordinate(high, axis)) high = points[i];
        }
        const rst_sphere across = rst_sphere_merge((rst_sphere){low, 0}, (rst_sphere){high, 0});
        if (across.radius > sphere.radius) sphere = across;
    }
    for (size_t i = 0; i < count; i++)
        sphere = rst_sphere_merge(sphere, (rst_sphere){points[i], 0});
    return sphere;
}

static rst_vec3 farthest_corner(rst_box box, rst_vec3 from)
{
    const rst_dvec3 low = between(box.min, from), high = between(from, box.max);
    return (rst_vec3){low.x > high.x ? box.min.x : box.max.x,
                      low.y > high.y ? box.min.y : box.max.y,
                      low.z > high.z ? box.min.z : box.max.z};
}

rst_sphere rst_sphere_from_box(rst_box box)
{
    if (rst_box_is_empty(box)) return (rst_sphere){RST_VEC3_ZERO, 0};
    const rst_vec3 center = rst_box_center(box);
    return (rst_sphere){center, round_up(separation(center, farthest_corner(box, center)))};
}

rst_sphere rst_sphere_from_frustum(const rst_frustum *frustum)
{
    rst_vec3 corners[8];
    rst_frustum_corners(frustum, corners);
    for (int i = 0; i < 8; i++)
        if (!isfinite(rst_dvec3_length_squared(rst_dvec3_from_vec3(corners[i]))))
            return (rst_sphere){RST_VEC3_ZERO, INFINITY};
    return rst_sphere_from_points(corners, 8);
}

// Gershgorin's bound on the greatest eigenvalue of the rows' dot products. It is the square of the
// greatest stretch where the rows are at right angles, and is never less.
static double stretch_squared(rst_mat4 matrix)
{
    const rst_dvec3 x = rst_dvec3_from_vec3(rst_mat4_right(matrix)),
                    y = rst_dvec3_from_vec3(rst_mat4_up(matrix));
    const rst_dvec3 z = rst_dvec3_from_vec3(rst_mat4_backward(matrix));
    const double xy = fabs(rst_dvec3_dot(x, y)), xz = fabs(rst_dvec3_dot(x, z)),
                 yz = fabs(rst_dvec3_dot(y, z));
    return fmax(rst_dvec3_length_squared(x) + xy + xz,
                fmax(rst_dvec3_length_squared(y) + xy + yz, rst_dvec3_length_squared(z) + xz + yz));
}

rst_sphere rst_sphere_transform(rst_sphere sphere, rst_mat4 affine)
{
    const double stretch =
        sqrt(fmin(stretch_squared(affine), stretch_squared(rst_mat4_transpose(affine))));
    return (rst_sphere){rst_vec3_transform(sphere.center, affine),
                        round_up(sphere.radius * stretch)};
}

bool rst_sphere_equals(rst_sphere a, rst_sphere b)
{
    return rst_vec3_equals(a.center, b.center) && a.radius == b.radius;
}

rst_containment rst_sphere_contains_point(rst_sphere sphere, rst_vec3 point)
{
    return separation(sphere.center, point) <= sphere.radius ? RST_CONTAINS : RST_DISJOINT;
}

rst_containment rst_sphere_contains_box(rst_sphere sphere, rst_box box)
{
    if (!rst_box_intersects_sphere(box, sphere)) return RST_DISJOINT;
    return separation(sphere.center, farthest_corner(box, sphere.center)) <= sphere.radius
               ? RST_CONTAINS
               : RST_INTERSECTS;
}

rst_containment rst_sphere_contains_sphere(rst_sphere sphere, rst_sphere other)
{
    if (!rst_sphere_intersects_sphere(sphere, other)) return RST_DISJOINT;
    return reach(sphere.center, other) <= sphere.radius ? RST_CONTAINS : RST_INTERSECTS;
}

rst_containment rst_sphere_contains_frustum(rst_sphere sphere, const rst_frustum *frustum)
{
    if (!rst_frustum_intersects_sphere(frustum, sphere)) return RST_DISJOINT;
    rst_vec3 corners[8];
    rst_frustum_corners(frustum, corners);
    for (int i = 0; i < 8; i++)
        if (rst_sphere_contains_point(sphere, corners[i]) != RST_CONTAINS) return RST_INTERSECTS;
    return RST_CONTAINS;
}

bool rst_sphere_intersects_box(rst_sphere sphere, rst_box box)
{
    return rst_box_intersects_sphere(box, sphere);
}

bool rst_sphere_intersects_sphere(rst_sphere sphere, rst_sphere other)
{
    return separation(sphere.center, other.center) <= (double)sphere.radius + other.radius;
}

bool rst_sphere_intersects_frustum(rst_sphere sphere, const rst_frustum *frustum)
{
    return rst_frustum_intersects_sphere(frustum, sphere);
}

rst_plane_side rst_sphere_intersects_plane(rst_sphere sphere, rst_plane plane)
{
    return rst_plane_intersects_sphere(plane, sphere);
}

bool rst_sphere_intersects_ray(rst_sphere sphere, rst_ray ray, float *distance)
{
    return rst_ray_intersects_sphere(ray, sphere, distance);
}
