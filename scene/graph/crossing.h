// The one test that decides whether a ray hits a triangle. Triangles are sheared into a space where
// the ray is the +Z axis, so a shared edge gives its two triangles exactly opposite values and no
// ray slips between them (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
#ifndef SCENE_CROSSING_H
#define SCENE_CROSSING_H

#include "effects/affine.h"

#include <math.h>

typedef struct rsti_crossing {
    double distance;
    rst_dvec3 weights; ///< Of the corners. They sum to `area`.
    double area;       ///< Twice that of the triangle as the ray sees it, with a sign.
} rsti_crossing;

static inline void rsti_spread(rst_dvec3 v, double components[3])
{
    components[0] = v.x, components[1] = v.y, components[2] = v.z;
}

static inline int rsti_longest_axis(const double v[3])
{
    const int other = fabs(v[1]) > fabs(v[0]);
    return fabs(v[2]) > fabs(v[other]) ? 2 : other;
}

/// Takes `direction`, which is not zero, to (0, 0, 1), and mirrors nothing.
static inline rsti_affine rsti_shear_along(rst_dvec3 direction)
{
    double d[3];
    rsti_spread(direction, d);
    const int z = rsti_longest_axis(d), next = z == 2 ? 0 : z + 1;
    const int x = d[z] > 0 ? next : 3 - z - next, y = 3 - z - x;
    rsti_affine shear = {0};
    shear.rows[x].x = shear.rows[y].y = 1;
    shear.rows[z] = (rst_dvec3){-d[x] / d[z], -d[y] / d[z], 1 / d[z]};
    return shear;
}

/// What rounding took from `product`, which is `a * b` (Dekker, 1971).
static inline double rsti_product_error(double a, double b, double product)
{
    const double a_wide = a * (0x1p27 + 1), a_high = a_wide - (a_wide - a), a_low = a - a_high;
    const double b_wide = b * (0x1p27 + 1), b_high = b_wide - (b_wide - b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

/// Twice the area between an edge and the ray. Its sign is exact, or a triangle seen edge on could
/// be hit by a ray that passes far from it.
static inline double rsti_edge_area(rst_dvec3 from, rst_dvec3 to)
{
    const double left = from.x * to.y, right = from.y * to.x, area = left - right;
    if (fabs(area) >= 0x1p-6 * fabs(left)) return area;
    return area +
           (rsti_product_error(from.x, to.y, left) - rsti_product_error(from.y, to.x, right));
}

/// `transform` takes the corners to the ray's space. `front` is the sign of a front face's area, or
/// 0 if both sides count.
static inline bool rsti_cross_triangle(const rst_vec3 corners[3], const rsti_affine *transform,
                                       double front, rsti_crossing *crossing)
{
    const rst_dvec3 a = rsti_transform_point(rst_dvec3_from_vec3(corners[0]), transform);
    const rst_dvec3 b = rsti_transform_point(rst_dvec3_from_vec3(corners[1]), transform);
    const rst_dvec3 c = rsti_transform_point(rst_dvec3_from_vec3(corners[2]), transform);
    const double u = rsti_edge_area(b, c), v = rsti_edge_area(c, a), w = rsti_edge_area(a, b);
    if (((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0))) return false;
    const double area = u + v + w;
    if (area == 0 || area * front < 0) return false;
    // Measured from a corner, a triangle that lies square to the ray gives its distance exactly.
    const double distance = a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / area;
    *crossing = (rsti_crossing){distance, {u, v, w}, area};
    return distance >= 0;
}

#endif
