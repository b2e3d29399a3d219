#include <rastrum/bounds.h>

#include "convex.h"

#include <rastrum/matrix.h>

#include <math.h>

// Gribb and Hartmann, "Fast extraction of viewing frustum planes" (2001): the plane outside which
// `sign * clip[column] > limit * clip.w`.
static rst_plane clip_plane(const rst_mat4 *matrix, int column, double sign, double limit)
{
    double terms[4];
    for (int i = 0; i < 4; i++)
        terms[i] = sign * matrix->m[i][column] - limit * matrix->m[i][3];
    const rst_dvec3 normal = {terms[0], terms[1], terms[2]};
    const double length = rst_dvec3_length(normal);
    if (length == 0) return (rst_plane){{0, 0, 0}, terms[3] > 0 ? INFINITY : -INFINITY};
    return (rst_plane){rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(normal, 1 / length)),
                       (float)(terms[3] / length)};
}

rst_frustum rst_frustum_from_matrix(rst_mat4 view_projection)
{
    const rst_mat4 *matrix = &view_projection;
    return (rst_frustum){view_projection,
                         {
                             [RST_FRUSTUM_NEAR] = clip_plane(matrix, 2, -1, 0),
                             [RST_FRUSTUM_FAR] = clip_plane(matrix, 2, 1, 1),
                             [RST_FRUSTUM_LEFT] = clip_plane(matrix, 0, -1, 1),
                             [RST_FRUSTUM_RIGHT] = clip_plane(matrix, 0, 1, 1),
                             [RST_FRUSTUM_TOP] = clip_plane(matrix, 1, 1, 1),
                             [RST_FRUSTUM_BOTTOM] = clip_plane(matrix, 1, -1, 1),
                         }};
}

void rst_frustum_corners(const rst_frustum *frustum, rst_vec3 corners[8])
{
    const rst_plane *planes = frustum->planes;
    for (int i = 0; i < 4; i++) {
        segment edge;
        rsti_planes_meet(planes[(i + 1) & 2 ? RST_FRUSTUM_RIGHT : RST_FRUSTUM_LEFT],
                         planes[i & 2 ? RST_FRUSTUM_BOTTOM : RST_FRUSTUM_TOP], &edge);
        for (int end = RST_FRUSTUM_NEAR; end <= RST_FRUSTUM_FAR; end++) {
            const double along =
                -height_above(planes[end], edge.origin) /
                rst_dvec3_dot(rst_dvec3_from_vec3(planes[end].normal), edge.direction);
            corners[4 * end + i] =
                rst_dvec3_to_vec3(rst_dvec3_add_scaled(edge.origin, edge.direction, along));
        }
    }
}

bool rst_frustum_equals(const rst_frustum *a, const rst_frustum *b)
{
    return rst_mat4_equals(a->matrix, b->matrix);
}

static bool holds_sphere(const rst_frustum *frustum, rst_sphere sphere)
{
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++)
        if (!(height_above(frustum->planes[i], rst_dvec3_from_vec3(sphere.center)) <=
              -sphere.radius))
            return false;
    return true;
}

rst_containment rst_frustum_contains_point(const rst_frustum *frustum, rst_vec3 point)
{
    return holds_sphere(frustum, (rst_sphere){point, 0}) ? RST_CONTAINS : RST_DISJOINT;
}

rst_containment rst_frustum_contains_box(const rst_frustum *frustum, rst_box box)
{
    if (rst_box_is_empty(box)) return RST_DISJOINT;
    bool inside = true;
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++) {
        const rst_plane plane = frustum->planes[i];
        if (height_above(plane, rst_dvec3_from_vec3(hindmost_corner(box, plane.normal))) > 0)
            return RST_DISJOINT;
        inside = inside &&
                 height_above(plane, rst_dvec3_from_vec3(foremost_corner(box, plane.normal))) <= 0;
    }
    if (inside) return RST_CONTAINS;
    rst_plane planes[CONVEX_PLANES];
    rsti_box_planes(box, planes);
    return rsti_convex_intersects(planes, frustum->planes) ? RST_INTERSECTS : RST_DISJOINT;
}

rst_containment rst_frustum_contains_sphere(const rst_frustum *frustum, rst_sphere sphere)
{
    if (holds_sphere(frustum, sphere)) return RST_CONTAINS;
    return rst_frustum_intersects_sphere(frustum, sphere) ? RST_INTERSECTS : RST_DISJOINT;
}

rst_containment rst_frustum_contains_frustum(const rst_frustum *frustum, const rst_frustum *other)
{
    // Rounding would otherwise decide whether a frustum holds its own edges.
    if (rst_frustum_equals(frustum, other)) return RST_CONTAINS;
    return rsti_convex_contains(frustum->planes, other->planes);
}

bool rst_frustum_intersects_box(const rst_frustum *frustum, rst_box box)
{
    return rst_frustum_contains_box(frustum, box) != RST_DISJOINT;
}

bool rst_frustum_intersects_sphere(const rst_frustum *frustum, rst_sphere sphere)
{
    return rsti_convex_is_within(frustum->planes, rst_dvec3_from_vec3(sphere.center),
                                 sphere.radius);
}

bool rst_frustum_intersects_frustum(const rst_frustum *frustum, const rst_frustum *other)
{
    return rst_frustum_equals(frustum, other) ||
           rsti_convex_intersects(frustum->planes, other->planes);
}

rst_plane_side rst_frustum_intersects_plane(const rst_frustum *frustum, rst_plane plane)
{
    return rst_plane_intersects_frustum(plane, frustum);
}

bool rst_frustum_intersects_ray(const rst_frustum *frustum, rst_ray ray, float *distance)
{
    return rst_ray_intersects_frustum(ray, frustum, distance);
}

// In floats, and in the order of batch_kernels.c.
static float along_normal(const rst_plane *plane, rst_vec3 point)
{
    return point.x * plane->normal.x + point.y * plane->normal.y + point.z * plane->normal.z;
}

bool rst_frustum_may_intersect_box(const rst_frustum *frustum, rst_box box)
{
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++) {
        const rst_plane *plane = &frustum->planes[i];
        if (along_normal(plane, hindmost_corner(box, plane->normal)) > -plane->d) return false;
    }
    return true;
}

bool rst_frustum_may_intersect_sphere(const rst_frustum *frustum, rst_sphere sphere)
{
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++) {
        const rst_plane *plane = &frustum->planes[i];
        if (along_normal(plane, sphere.center) + plane->d > sphere.radius) return false;
    }
    return true;
}
