// Vectors in double precision, where products of floats are exact and cannot overflow.
#ifndef MATH_PRECISE_H
#define MATH_PRECISE_H

#include <rastrum/types.h>

typedef struct precise {
    double x, y, z;
} precise;

static inline precise widen(rst_vec3 v)
{
    return (precise){v.x, v.y, v.z};
}

static inline rst_vec3 narrow(precise v)
{
    return (rst_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline precise scaled(precise v, double factor)
{
    return (precise){v.x * factor, v.y * factor, v.z * factor};
}

static inline precise add_scaled(precise a, precise b, double factor)
{
    return (precise){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline precise between(rst_vec3 from, rst_vec3 to)
{
    return add_scaled(widen(to), widen(from), -1);
}

static inline double dot(precise a, precise b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double squared(precise v)
{
    return dot(v, v);
}

static inline precise cross(precise a, precise b)
{
    return (precise){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// In front of the plane, in units of its normal's length.
static inline double height_above(rst_plane plane, precise point)
{
    return dot(widen(plane.normal), point) + plane.d;
}

#endif
