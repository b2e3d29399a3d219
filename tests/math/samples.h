// Random values, and assertions on vectors and matrices.
#ifndef TESTS_MATH_SAMPLES_H
#define TESTS_MATH_SAMPLES_H

#include "check.h"
#include "random_vec3.h"

#include <rastrum/math.h>

#include <math.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_vec3_near(actual, expected, tolerance) \
    assert_near(rst_vec3_distance(actual, expected), 0, tolerance)
#define assert_mat4_near(actual, expected, tolerance) \
    assert_near(matrix_difference(actual, expected), 0, tolerance)

#define VEC3(x, y, z) ((rst_vec3){x, y, z})

// NaN carries through the sum.
static inline double matrix_difference(rst_mat4 a, rst_mat4 b)
{
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += pow(a.m[i / 4][i % 4] - b.m[i / 4][i % 4], 2);
    return sqrt(sum);
}

static inline rst_vec3 random_direction(random_state *random)
{
    return rst_vec3_normalize(random_vec3(random, -1, 1));
}

static inline rst_quat random_rotation(random_state *random)
{
    const rst_vec3 axis = random_direction(random);
    return rst_quat_from_axis_angle(axis, random_float(random, -7, 7));
}

static inline rst_mat4 random_matrix(random_state *random)
{
    rst_mat4 matrix;
    for (int i = 0; i < 16; i++)
        matrix.m[i / 4][i % 4] = random_float(random, -2, 2);
    return matrix;
}

static inline rst_box random_box(random_state *random)
{
    const rst_vec3 center = random_vec3(random, -8, 8);
    return rst_box_from_center_size(center, random_vec3(random, 0, 6));
}

static inline rst_mat4 random_view(random_state *random)
{
    const rst_vec3 eye = random_vec3(random, -6, 6);
    return rst_mat4_look_at(eye, random_vec3(random, -2, 2), RST_VEC3_UP);
}

// One of each kind in turn. All have their nearest plane 0.5 from the eye.
static inline rst_mat4 some_projection(int turn)
{
    switch (turn % 7) {
    case 0: return rst_mat4_perspective_field_of_view(1, 1.5f, 0.5f, 12);
    case 1: return rst_mat4_perspective_field_of_view(1, 1.5f, 0.5f, INFINITY);
    case 2: return rst_mat4_perspective_reverse_z(1.2f, 0.8f, 0.5f, 12);
    case 3: return rst_mat4_perspective_reverse_z_infinite(1.2f, 0.8f, 0.5f);
    case 4: return rst_mat4_perspective_off_center(-0.1f, 0.5f, -0.4f, 0.2f, 0.5f, 9);
    case 5: return rst_mat4_orthographic(7, 5, 0.5f, 10);
    default: return rst_mat4_orthographic(7, 5, 10, 0.5f);
    }
}

static inline rst_frustum random_frustum(random_state *random, int turn)
{
    return rst_frustum_from_matrix(rst_mat4_multiply(random_view(random), some_projection(turn)));
}

#endif
