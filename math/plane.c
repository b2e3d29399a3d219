#include <rastrum/bounds.h>

#include "convex.h"

#include <rastrum/matrix.h>
#include <rastrum/vector.h>

#include <math.h>

static rst_vec4 coefficients(rst_plane plane)
{
    return rst_vec4_from_vec3(plane.normal, plane.d);
}

rst_plane rst_plane_from_points(rst_vec3 a, rst_vec3 b, rst_vec3 c)
{
    const rst_dvec3 area = rst_dvec3_cross(between(a, b), between(a, c));
    const rst_dvec3 normal = rst_dvec3_multiply_scalar(area, 1 / rst_dvec3_length(area));
    return (rst_plane){rst_dvec3_to_vec3(normal),
                       (float)-rst_dvec3_dot(normal, rst_dvec3_from_vec3(a))};
}

rst_plane rst_plane_normalize(rst_plane plane)
{
    const float length = rst_vec3_length(plane.normal);
    return (rst_plane){rst_vec3_divide_scalar(plane.normal, length), plane.d / length};
}

float rst_plane_dot(rst_plane plane, rst_vec4 v)
{
    return rst_vec4_dot(coefficients(plane), v);
}

float rst_plane_dot_coordinate(rst_plane plane, rst_vec3 point)
{
    return rst_vec3_dot(plane.normal, point) + plane.d;
}

float rst_plane_dot_normal(rst_plane plane, rst_vec3 direction)
{
    return rst_vec3_dot(plane.normal, direction);
}

rst_plane rst_plane_transform(rst_plane plane, rst_mat4 matrix)
{
    const rst_vec4 moved =
        rst_vec4_transform(coefficients(plane), rst_mat4_transpose(rst_mat4_inverse(matrix)));
    return (rst_plane){rst_vec4_xyz(moved), moved.w};
}

rst_plane rst_plane_transform_quat(rst_plane plane, rst_quat rotation)
{
    return (rst_plane){rst_vec3_transform_quat(plane.normal, rotation), plane.d};
}

bool rst_plane_equals(rst_plane a, rst_plane b)
{
    return rst_vec4_equals(coefficients(a), coefficients(b));
}

static rst_plane_side side_of(double lowest, double highest)
{
    if (lowest > 0) return RST_PLANE_FRONT;
    return highest < 0 ? RST_PLANE_BACK : RST_PLANE_INTERSECTING;
}

rst_plane_side rst_plane_intersects_box(rst_plane plane, rst_box box)
{
    if (rst_box_is_empty(box)) return RST_PLANE_FRONT;
    return side_of(height_above(plane, rst_dvec3_from_vec3(hindmost_corner(box, plane.normal))),
                   height_above(plane, rst_dvec3_from_vec3(foremost_corner(box, plane.normal))));
}

rst_plane_side rst_plane_intersects_sphere(rst_plane plane, rst_sphere sphere)
{
    const double height = height_above(plane, rst_dvec3_from_vec3(sphere.center));
    const double reach = (double)sphere.radius * rst_vec3_length(plane.normal);
    return side_of(height - reach, height + reach);
}

rst_plane_side rst_plane_intersects_frustum(rst_plane plane, const rst_frustum *frustum)
{
    segment edges[CONVEX_EDGES];
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = rsti_convex_edges(frustum->planes, edges); i-- > 0;) {
        const double height = height_above(plane, edges[i].origin);
        const double climb = rst_dvec3_dot(rst_dvec3_from_vec3(plane.normal), edges[i].direction);
        const double first = climb == 0 ? height : height + climb * edges[i].start;
        const double last = climb == 0 ? height : height + climb * edges[i].end;
        lowest = fmin(lowest, fmin(first, last));
        highest = fmax(highest, fmax(first, last));
    }
    return side_of(lowest, highest);
}
