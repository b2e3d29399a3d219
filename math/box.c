#include <rastrum/bounds.h>

#include "convex.h"

#include <rastrum/vector.h>

static bool is_ordered(rst_vec3 low, rst_vec3 high)
{
    return low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

// NaN in `b` gives `a`.
static float least(float a, float b)
{
    return b < a ? b : a;
}

static float greatest(float a, float b)
{
    return b > a ? b : a;
}

rst_box rst_box_merge(rst_box a, rst_box b)
{
    return (rst_box){
        {least(a.min.x, b.min.x), least(a.min.y, b.min.y), least(a.min.z, b.min.z)},
        {greatest(a.max.x, b.max.x), greatest(a.max.y, b.max.y), greatest(a.max.z, b.max.z)}};
}

rst_box rst_box_merge_point(rst_box box, rst_vec3 point)
{
    return rst_box_merge(box, (rst_box){point, point});
}

rst_box rst_box_from_points(const rst_vec3 *points, size_t count)
{
    rst_box box = RST_BOX_EMPTY;
    for (size_t i = 0; i < count; i++)
        box = rst_box_merge_point(box, points[i]);
    return box;
}

rst_box rst_box_from_center_size(rst_vec3 center, rst_vec3 size)
{
    const rst_vec3 half = rst_vec3_multiply_scalar(size, 0.5f);
    return (rst_box){rst_vec3_subtract(center, half), rst_vec3_add(center, half)};
}

rst_box rst_box_from_sphere(rst_sphere sphere)
{
    return rst_box_expand((rst_box){sphere.center, sphere.center}, sphere.radius);
}

rst_box rst_box_expand(rst_box box, float amount)
{
    const rst_vec3 margin = {amount, amount, amount};
    return (rst_box){rst_vec3_subtract(box.min, margin), rst_vec3_add(box.max, margin)};
}

rst_box rst_box_translate(rst_box box, rst_vec3 offset)
{
    return (rst_box){rst_vec3_add(box.min, offset), rst_vec3_add(box.max, offset)};
}

// Arvo, "Transforming axis-aligned bounding boxes" (1990), summed in rst_vec3_transform's order
// so that rounding leaves no transformed point outside.
rst_box rst_box_transform(rst_box box, rst_mat4 affine)
{
    if (rst_box_is_empty(box)) return RST_BOX_EMPTY;
    float low[3], high[3];
    for (int j = 0; j < 3; j++) {
        const rst_vec3 column = {affine.m[0][j], affine.m[1][j], affine.m[2][j]};
        low[j] = rst_vec3_dot(hindmost_corner(box, column), column) + affine.m[3][j];
        high[j] = rst_vec3_dot(foremost_corner(box, column), column) + affine.m[3][j];
    }
    return (rst_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

bool rst_box_is_empty(rst_box box)
{
    return !is_ordered(box.min, box.max);
}

rst_vec3 rst_box_center(rst_box box)
{
    return rst_dvec3_to_vec3(
        rst_dvec3_add_scaled(rst_dvec3_multiply_scalar(rst_dvec3_from_vec3(box.min), 0.5),
                             rst_dvec3_from_vec3(box.max), 0.5));
}

rst_vec3 rst_box_size(rst_box box)
{
    return rst_vec3_subtract(box.max, box.min);
}

void rst_box_corners(rst_box box, rst_vec3 corners[8])
{
    for (int i = 0; i < 8; i++)
        corners[i] = (rst_vec3){(i + 1) & 2 ? box.max.x : box.min.x, i & 2 ? box.min.y : box.max.y,
                                i & 4 ? box.min.z : box.max.z};
}

bool rst_box_equals(rst_box a, rst_box b)
{
    return rst_vec3_equals(a.min, b.min) && rst_vec3_equals(a.max, b.max);
}

rst_containment rst_box_contains_point(rst_box box, rst_vec3 point)
{
    return is_ordered(box.min, point) && is_ordered(point, box.max) ? RST_CONTAINS : RST_DISJOINT;
}

rst_containment rst_box_contains_box(rst_box box, rst_box other)
{
    if (!rst_box_intersects_box(box, other)) return RST_DISJOINT;
    return is_ordered(box.min, other.min) && is_ordered(other.max, box.max) ? RST_CONTAINS
                                                                            : RST_INTERSECTS;
}

rst_containment rst_box_contains_sphere(rst_box box, rst_sphere sphere)
{
    if (!rst_box_intersects_sphere(box, sphere)) return RST_DISJOINT;
    return rst_box_contains_box(box, rst_box_from_sphere(sphere));
}

rst_containment rst_box_contains_frustum(rst_box box, const rst_frustum *frustum)
{
    if (rst_box_is_empty(box)) return RST_DISJOINT;
    rst_plane planes[CONVEX_PLANES];
    rsti_box_planes(box, planes);
    return rsti_convex_contains(planes, frustum->planes);
}

bool rst_box_intersects_box(rst_box box, rst_box other)
{
    return is_ordered(box.min, other.max) && is_ordered(other.min, box.max) &&
           !rst_box_is_empty(box) && !rst_box_is_empty(other);
}

bool rst_box_intersects_sphere(rst_box box, rst_sphere sphere)
{
    const rst_vec3 nearest = rst_vec3_clamp(sphere.center, box.min, box.max);
    return !rst_box_is_empty(box) && rst_sphere_contains_point(sphere, nearest) == RST_CONTAINS;
}

bool rst_box_intersects_frustum(rst_box box, const rst_frustum *frustum)
{
    return rst_frustum_intersects_box(frustum, box);
}

rst_plane_side rst_box_intersects_plane(rst_box box, rst_plane plane)
{
    return rst_plane_intersects_box(plane, box);
}

bool rst_box_intersects_ray(rst_box box, rst_ray ray, float *distance)
{
    return rst_ray_intersects_box(ray, box, distance);
}
