// View and projection matrices.
#include <rastrum/matrix.h>

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

static rst_mat4 view_along(rst_vec3 eye, rst_vec3 forward, rst_vec3 up)
{
    const rst_mat4 turn = rst_mat4_transpose(rst_mat4_world(RST_VEC3_ZERO, forward, up));
    return rst_mat4_multiply(rst_mat4_translation(rst_vec3_negate(eye)), turn);
}

rst_mat4 rst_mat4_look_at(rst_vec3 eye, rst_vec3 target, rst_vec3 up)
{
    return view_along(eye, rst_vec3_subtract(target, eye), up);
}

rst_mat4 rst_mat4_look_at_left_handed(rst_vec3 eye, rst_vec3 target, rst_vec3 up)
{
    return view_along(eye, rst_vec3_subtract(eye, target), up);
}

rst_mat4 rst_mat4_orthographic(float width, float height, float near_plane, float far_plane)
{
    return rst_mat4_orthographic_off_center(-width / 2, width / 2, -height / 2, height / 2,
                                            near_plane, far_plane);
}

rst_mat4 rst_mat4_orthographic_off_center(float left, float right, float bottom, float top,
                                          float near_plane, float far_plane)
{
    const float width = right - left, height = top - bottom, depth = near_plane - far_plane;
    return (rst_mat4){{{2 / width, 0, 0, 0},
                       {0, 2 / height, 0, 0},
                       {0, 0, 1 / depth, 0},
                       {-(left + right) / width, -(bottom + top) / height, near_plane / depth, 1}}};
}

// Depth is 0 at the distance `zero_at` and 1 at `one_at`; either may be infinite.
static rst_mat4 perspective(float scale_x, float scale_y, float zero_at, float one_at)
{
    const float slope = isinf(one_at) ? -1 : one_at / (zero_at - one_at);
    const float offset = isinf(zero_at) ? one_at : zero_at * slope;
    return (rst_mat4){
        {{scale_x, 0, 0, 0}, {0, scale_y, 0, 0}, {0, 0, slope, -1}, {0, 0, offset, 0}}};
}

rst_mat4 rst_mat4_perspective(float width, float height, float near_plane, float far_plane)
{
    return perspective(2 * near_plane / width, 2 * near_plane / height, near_plane, far_plane);
}

rst_mat4 rst_mat4_perspective_off_center(float left, float right, float bottom, float top,
                                         float near_plane, float far_plane)
{
    rst_mat4 matrix = rst_mat4_perspective(right - left, top - bottom, near_plane, far_plane);
    matrix.m[2][0] = (left + right) / (right - left);
    matrix.m[2][1] = (bottom + top) / (top - bottom);
    return matrix;
}

static rst_mat4 field_of_view(float radians, float aspect_ratio, float zero_at, float one_at)
{
    const float scale = 1 / rst_tan(radians / 2);
    return perspective(scale / aspect_ratio, scale, zero_at, one_at);
}

rst_mat4 rst_mat4_perspective_field_of_view(float radians, float aspect_ratio, float near_plane,
                                            float far_plane)
{
    return field_of_view(radians, aspect_ratio, near_plane, far_plane);
}

rst_mat4 rst_mat4_perspective_reverse_z(float radians, float aspect_ratio, float near_plane,
                                        float far_plane)
{
    return field_of_view(radians, aspect_ratio, far_plane, near_plane);
}

rst_mat4 rst_mat4_perspective_reverse_z_infinite(float radians, float aspect_ratio,
                                                 float near_plane)
{
    return field_of_view(radians, aspect_ratio, INFINITY, near_plane);
}

rst_mat4 rst_mat4_perspective_field_of_view_left_handed(float radians, float aspect_ratio,
                                                        float near_plane, float far_plane)
{
    rst_mat4 matrix = field_of_view(radians, aspect_ratio, near_plane, far_plane);
    matrix.m[2][2] = -matrix.m[2][2];
    matrix.m[2][3] = 1;
    return matrix;
}
