// Measurements among floats, taken in double precision so that they cannot overflow.
#ifndef MATH_PRECISE_H
#define MATH_PRECISE_H

#include <rastrum/dvec3.h>

static inline rst_dvec3 between(rst_vec3 from, rst_vec3 to)
{
    return rst_dvec3_subtract(rst_dvec3_from_vec3(to), rst_dvec3_from_vec3(from));
}

// In front of the plane, in units of its normal's length.
static inline double height_above(rst_plane plane, rst_dvec3 point)
{
    return rst_dvec3_dot(rst_dvec3_from_vec3(plane.normal), point) + plane.d;
}

#endif
