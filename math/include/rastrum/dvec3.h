/// Vectors in double precision, for scenes and cameras far from the origin. Products of floats are
/// exact in them, and cannot overflow. The functions are inline, so they follow the caller's
/// floating-point flags.
#ifndef RASTRUM_DVEC3_H
#define RASTRUM_DVEC3_H

#include <rastrum/types.h>

#include <math.h>

typedef struct rst_dvec3 {
    double x, y, z;
} rst_dvec3;

static inline rst_dvec3 rst_dvec3_from_vec3(rst_vec3 v)
{
    return RST_LITERAL(rst_dvec3, v.x, v.y, v.z);
}

static inline rst_vec3 rst_dvec3_to_vec3(rst_dvec3 v)
{
    return RST_LITERAL(rst_vec3, (float)v.x, (float)v.y, (float)v.z);
}

static inline rst_dvec3 rst_dvec3_add(rst_dvec3 a, rst_dvec3 b)
{
    return RST_LITERAL(rst_dvec3, a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline rst_dvec3 rst_dvec3_subtract(rst_dvec3 a, rst_dvec3 b)
{
    return RST_LITERAL(rst_dvec3, a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline rst_dvec3 rst_dvec3_multiply_scalar(rst_dvec3 v, double factor)
{
    return RST_LITERAL(rst_dvec3, v.x * factor, v.y * factor, v.z * factor);
}

/// `a + b * factor`
static inline rst_dvec3 rst_dvec3_add_scaled(rst_dvec3 a, rst_dvec3 b, double factor)
{
    return rst_dvec3_add(a, rst_dvec3_multiply_scalar(b, factor));
}

static inline double rst_dvec3_dot(rst_dvec3 a, rst_dvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rst_dvec3 rst_dvec3_cross(rst_dvec3 a, rst_dvec3 b)
{
    return RST_LITERAL(rst_dvec3, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                       a.x * b.y - a.y * b.x);
}

static inline double rst_dvec3_length_squared(rst_dvec3 v)
{
    return rst_dvec3_dot(v, v);
}

static inline double rst_dvec3_length(rst_dvec3 v)
{
    return sqrt(rst_dvec3_length_squared(v));
}

/// A zero vector, or one with a NaN, gives zero.
static inline rst_dvec3 rst_dvec3_normalize(rst_dvec3 v)
{
    const double length = rst_dvec3_length(v);
    return length > 0 ? RST_LITERAL(rst_dvec3, v.x / length, v.y / length, v.z / length)
                      : RST_LITERAL(rst_dvec3, 0, 0, 0);
}

#endif
