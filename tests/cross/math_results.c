// Compiled with the host's flags, so it does no rounded arithmetic of its own: any difference is
// the library's, or comes from inlining the library into such code.
#include "pictures.h"

typedef struct results {
    float scalars[11];
    rst_quat rotation;
    rst_mat4 inverse;
    rst_sphere sphere;
    rst_ray ray;
    rst_vec3 corners[16]; // Enough for the widest vector.
} results;

// From 0 to 4, exactly.
static float argument(size_t index, int32_t which)
{
    return (float)((rst_point_hash((rst_point){(int32_t)index, which}) >> 8) | 1) * 0x1p-22f;
}

static results compute(size_t index)
{
    const float a = argument(index, 0), b = argument(index, 1), c = argument(index, 2);
    const rst_vec3 v = {a, -b, c};
    const rst_quat turn = rst_quat_from_yaw_pitch_roll(a, b, c);
    const rst_mat4 view = rst_mat4_look_at(v, RST_VEC3_ZERO, RST_VEC3_UP);
    const rst_mat4 projection = rst_mat4_perspective_field_of_view(a * 0.5f, b, 1, 50);
    const rst_frustum frustum = rst_frustum_from_matrix(rst_mat4_multiply(view, projection));
    results r = {
        .scalars = {rst_sin(a * 1024), rst_cos(b), rst_tan(c), rst_acos(a * 0.25f),
                    rst_atan2(a, -b), rst_log2(a), rst_exp2(b), rst_pow(a, c), rst_lerp(a, b, c),
                    rst_catmull_rom(a, b, c, 1, b), rst_vec3_dot(v, (rst_vec3){c, a, b})},
        .rotation = rst_quat_slerp(turn, rst_quat_multiply(turn, turn), c),
        .inverse = rst_mat4_inverse(rst_mat4_compose(v, turn, v)),
        .sphere = rst_sphere_transform(rst_sphere_from_frustum(&frustum), view),
        .ray = rst_camera_ray((rst_viewport){0, 0, 4, 4, 0, 1}, (rst_vec2){a, b}, projection, view),
    };
    rst_frustum_corners(&frustum, r.corners);
    rst_vec3_transform_array(r.corners, 16, view, r.corners);
    return r;
}

void store_math_results(rst_image image)
{
    results *all = image.pixels;
    const size_t size = (size_t)image.width * (size_t)image.height * sizeof(float);
    for (size_t i = 0; i < size / sizeof *all; i++)
        all[i] = compute(i);
}
