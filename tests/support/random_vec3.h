#ifndef TESTS_RANDOM_VEC3_H
#define TESTS_RANDOM_VEC3_H

#include "check.h"

#include <rastrum/types.h>

// Separate statements, since an initialiser may draw its numbers in any order.
static inline rst_vec3 random_vec3(random_state *random, float low, float high)
{
    const float x = random_float(random, low, high), y = random_float(random, low, high);
    return (rst_vec3){x, y, random_float(random, low, high)};
}

#endif
