// Vectors and colours in double precision, for the references.
#ifndef TESTS_PBR_TRIPLE_H
#define TESTS_PBR_TRIPLE_H

#include <rastrum/types.h>

#include <math.h>

#define PI 3.14159265358979323846

typedef struct triple {
    double v[3];
} triple;

static inline triple widen(rst_vec3 a)
{
    return (triple){{a.x, a.y, a.z}};
}

static inline triple combine(double s, triple a, double t, triple b)
{
    return (triple){{s * a.v[0] + t * b.v[0], s * a.v[1] + t * b.v[1], s * a.v[2] + t * b.v[2]}};
}

static inline double dot(triple a, triple b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline triple unit(triple a)
{
    return combine(1 / sqrt(dot(a, a)), a, 0, a);
}

static inline triple cross(triple a, triple b)
{
    return (triple){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                     a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline double greatest(triple a)
{
    return fmax(fmax(a.v[0], a.v[1]), a.v[2]);
}

static inline double mix(double a, double b, double amount)
{
    return a + (b - a) * amount;
}

#endif
