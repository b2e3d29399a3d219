// The tone curve as the last step of a pass that blends in linear light.
#include "tone.h"

static rst_lane4 store(const rst_tone_uniforms *u, const rst_lane4 *targets)
{
    const rst_lane alpha = rst_lane_saturate(targets[0].w), inverse = 1 / at_least(alpha, 1e-6f);
    const rst_lane3 light = rst_lane3_multiply_scalar(rst_lane4_xyz(targets[0]), inverse);
    const rst_lane3 shown =
        rst_lane3_lerp(rst_lane3_saturate(toned(light, u->curve)), rst_lane3_saturate(light),
                       rst_lane_saturate(targets[1].x * inverse));
    const rst_color behind = u->background;
    const rst_lane uncovered = (1 - alpha) * (1.0f / 255);
    return rst_lane4_from_lane3(
        rst_lane3_add_scaled(rst_lane3_multiply_scalar(srgb_encoded(shown), alpha),
                             rst_lane3_splat((rst_vec3){behind.r, behind.g, behind.b}), uncovered),
        alpha + uncovered * (float)behind.a);
}

RST_STORE_SHADER(rsti_tone_shader, rst_tone_uniforms, store);
