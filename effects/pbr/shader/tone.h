// From light to what a target stores.
#ifndef EFFECTS_PBR_SHADER_TONE_H
#define EFFECTS_PBR_SHADER_TONE_H

#include "arithmetic.h"
#include "effects/pbr/uniforms.h"

#include <rastrum/shader.h>

// Khronos PBR Neutral.
RST_INLINE rst_lane3 neutral_tone(rst_lane3 color)
{
    const float knee = 0.76f, headroom = 1 - knee;
    const rst_lane least = at_most(rst_lane_min(rst_lane_min(color.x, color.y), color.z), 0.08f);
    color = rst_lane3_subtract(color, grey(least - 6.25f * least * least));

    const rst_lane peak = brightest_of(color);
    const rst_mask bright = peak > knee;
    if (!rst_mask_any(bright)) return color;
    const rst_lane lowered = 1 - headroom * headroom / (peak + (headroom - knee));
    const rst_lane saturation = 1 / (0.15f * (peak - lowered) + 1);
    const rst_lane3 rolled =
        rst_lane3_add_scaled(grey(lowered * (1 - saturation)), color, saturation * lowered / peak);
    return rst_lane3_select(bright, rolled, color);
}

RST_INLINE rst_lane aces_channel(rst_lane v)
{
    return (v * (v + 0.0245786f) - 0.000090537f) / (v * (0.983729f * v + 0.432951f) + 0.238081f);
}

// Stephen Hill's fit, brightened by 1 / 0.6 as in three.js and Khronos's viewers.
RST_INLINE rst_lane3 aces_tone(rst_lane3 color)
{
    static const rst_vec3 into[3] = {{0.59719f / 0.6f, 0.35458f / 0.6f, 0.04823f / 0.6f},
                                     {0.07600f / 0.6f, 0.90834f / 0.6f, 0.01566f / 0.6f},
                                     {0.02840f / 0.6f, 0.13383f / 0.6f, 0.83777f / 0.6f}};
    static const rst_vec3 back[3] = {{1.60475f, -0.53108f, -0.07367f},
                                     {-0.10208f, 1.10813f, -0.00605f},
                                     {-0.00327f, -0.07276f, 1.07602f}};
    const rst_lane3 v = multiply_by_rows(color, into);
    return multiply_by_rows((rst_lane3){aces_channel(v.x), aces_channel(v.y), aces_channel(v.z)},
                            back);
}

/// The result may lie outside 0 to 1.
RST_INLINE rst_lane3 toned(rst_lane3 light, rst_tone_curve curve)
{
    if (curve == RST_TONE_NONE) return light;
    light = color_up_to(light, 1e6f);
    return curve == RST_TONE_ACES ? aces_tone(light) : neutral_tone(light);
}

RST_INLINE rst_lane3 srgb_encoded(rst_lane3 color)
{
    return (rst_lane3){rst_lane_linear_to_srgb(color.x), rst_lane_linear_to_srgb(color.y),
                       rst_lane_linear_to_srgb(color.z)};
}

/// Writes straight colours, which it changes. Unlit ones skip the exposure and the tone curve.
static inline void write_light(rst_pixel_batch *batch, const rsti_exposure *exposure, bool lit,
                               rst_lane4 *colors)
{
    const rsti_encoding encoding = exposure->encoding;
    const rst_tone_curve curve = encoding == RSTI_ENCODE_LINEAR ? RST_TONE_NONE : exposure->curve;
    for (int32_t i = 0; lit && i < batch->count; i++) {
        const rst_lane3 exposed =
            rst_lane3_multiply_scalar(rst_lane4_xyz(colors[i]), rst_lane_splat(exposure->gain));
        colors[i] = rst_lane4_from_lane3(toned(exposed, curve), colors[i].w);
    }
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane alpha = colors[in.index].w, zero = rst_lane_splat(0);
        rst_lane3 color = rst_lane4_xyz(colors[in.index]);
        color = encoding == RSTI_ENCODE_SRGB
                    ? srgb_encoded(color)
                    : color_up_to(color, encoding == RSTI_ENCODE_LINEAR ? exposure->brightest : 1);
        rst_write_output(&in, 0,
                         rst_lane4_from_lane3(rst_lane3_multiply_scalar(color, alpha), alpha));
        if (encoding == RSTI_ENCODE_LINEAR && batch->output_count > 1)
            rst_write_output(&in, 1, (rst_lane4){lit ? zero : alpha, zero, zero, alpha});
    }
}

#endif
