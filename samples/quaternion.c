// Above, one rotation built from matrices and from quaternions. Below, even steps from one
// rotation to another: Lerp hurries through the middle, and Slerp keeps its pace.
#include "sample.h"

typedef struct attitude {
    float yaw, pitch, roll;
} attitude;

static rst_mat4 by_matrices(attitude angles)
{
    const rst_mat4 roll = rst_mat4_rotation_z(angles.roll);
    const rst_mat4 pitch = rst_mat4_rotation_x(angles.pitch);
    const rst_mat4 yaw = rst_mat4_rotation_y(angles.yaw);
    return rst_mat4_multiply(rst_mat4_multiply(roll, pitch), yaw);
}

static rst_mat4 by_quaternions(attitude angles)
{
    const rst_quat roll = rst_quat_from_axis_angle(RST_VEC3_UNIT_Z, angles.roll);
    const rst_quat pitch = rst_quat_from_axis_angle(RST_VEC3_UNIT_X, angles.pitch);
    const rst_quat yaw = rst_quat_from_axis_angle(RST_VEC3_UNIT_Y, angles.yaw);
    return rst_mat4_from_quat(rst_quat_concatenate(rst_quat_concatenate(roll, pitch), yaw));
}

static bool draw_rotation(sample_host *host, float x, rst_mat4 rotation, const char *caption)
{
    const sample_panel panel = sample_panel_at(host, x, 0, 0.5f, 0.56f);
    sample_begin(&panel);
    sample_draw_aeroplane(&panel, rotation);
    return sample_end(&panel, caption);
}

static bool draw_steps(sample_host *host, float x, rst_quat (*blend)(rst_quat, rst_quat, float),
                       const char *caption)
{
    enum { STEPS = 16 };
    const rst_quat from = rst_quat_from_axis_angle(RST_VEC3_UNIT_Z, rst_to_radians(88));
    const rst_quat to = rst_quat_from_axis_angle(RST_VEC3_UNIT_Z, rst_to_radians(-88));

    sample_panel panel = sample_panel_at(host, x, 0.56f, 0.5f, 0.44f);
    panel.effect.view = rst_mat4_translation((rst_vec3){0, -0.38f, -2.85f});
    sample_begin(&panel);
    for (int step = 0; step <= STEPS; step++) {
        const float amount = (float)step / STEPS;
        const rst_vec3 tip = rst_vec3_transform_quat(RST_VEC3_UP, blend(from, to, amount));
        sample_draw_rod(&panel, RST_VEC3_ZERO, tip, 0.016f, SAMPLE_SLATE);
        sample_draw_ball(&panel, tip, 0.13f, sample_rainbow(amount));
    }
    const rst_quat now = blend(from, to, rst_acos(rst_cos(host->time)) / RST_PI);
    const rst_vec3 hand = rst_vec3_transform_quat((rst_vec3){0, 0.86f, 0}, now);
    sample_draw_rod(&panel, RST_VEC3_ZERO, hand, 0.04f, SAMPLE_CHALK);
    sample_draw_ball(&panel, RST_VEC3_ZERO, 0.16f, SAMPLE_CHALK);
    return sample_end(&panel, caption);
}

static bool draw(sample_host *host, void *state)
{
    (void)state;
    const attitude angles = {1.7f + 0.7f * host->time, 0.3f * rst_sin(host->time),
                             0.4f * rst_cos(0.8f * host->time)};
    return draw_rotation(host, 0, by_matrices(angles), "By matrices") &&
           draw_rotation(host, 0.5f, by_quaternions(angles), "By quaternions") &&
           draw_steps(host, 0, rst_quat_lerp, "Lerp") &&
           draw_steps(host, 0.5f, rst_quat_slerp, "Slerp");
}

const sample sample_quaternion = {
    .name = "quaternion",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 1,
    .orbit = {.target = {0, -0.1f, 0}, .elevation = 0.55f, .distance = 3.5f, .field_of_view = 0.5f},
    .draw = draw,
};
