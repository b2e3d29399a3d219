#include "outputs.h"

// `half` selects one half of a pair; `constant` is that channel of the blend constant.
static void add_factor(rsti_factor_masks *masks, rst_blend_factor factor, uint32_t half,
                       uint8_t constant)
{
    // Each factor is followed by its inverse in the enumeration, and one is the inverse of zero.
    if (factor % 2) masks->invert |= half;
    switch (factor - factor % 2) {
    case RST_FACTOR_SOURCE_COLOR: masks->source |= half; break;
    case RST_FACTOR_SOURCE_ALPHA: masks->source_alpha |= half; break;
    case RST_FACTOR_DESTINATION_COLOR: masks->destination |= half; break;
    case RST_FACTOR_DESTINATION_ALPHA: masks->destination_alpha |= half; break;
    case RST_FACTOR_CONSTANT: masks->constant |= half & constant * 0x01000100u; break;
    case RST_FACTOR_SOURCE_ALPHA_SATURATION: masks->saturation |= half; break;
    default: break;
    }
    masks->varies = masks->source | masks->source_alpha | masks->destination |
                    masks->destination_alpha | masks->saturation;
}

static void build_custom_blend(rsti_outputs *outputs, const rst_state *state)
{
    const rst_color constant = state->blend_constant;
    const uint8_t constants[4] = {constant.r, constant.g, constant.b, constant.a};
    for (uint32_t channel = 0; channel < 4; channel++) {
        const bool alpha = channel == 3;
        const rst_blend_equation equation = rsti_blend_equation(state, RST_BLEND_CUSTOM, alpha);
        rsti_blend_masks *masks = &outputs->masks[channel % 2];
        const uint32_t half = channel < 2 ? 0xFFFFu : 0xFFFF0000u;
        outputs->constant[channel] = (float)constants[channel] / 255;
        masks->functions[equation.function] |= half;
        for (int side = 0; side < 2; side++) {
            rst_blend_factor factor = side ? equation.destination : equation.source;
            if (equation.function >= RST_FUNCTION_MIN ||
                (alpha && factor == RST_FACTOR_SOURCE_ALPHA_SATURATION))
                factor = RST_FACTOR_ONE;
            add_factor(side ? &masks->destination : &masks->source, factor, half,
                       constants[channel]);
        }
    }
}

static rst_target_blend blend_of(const rst_state *state, int32_t target)
{
    const rst_target_blend first = {state->blend, state->keep_channels};
    if (target == 0) return first;
    const rst_target_blend own = state->more_targets[target - 1];
    if (own.blend != RST_BLEND_AUTO) return own;
    return own.keep_channels ? (rst_target_blend){first.blend, own.keep_channels} : first;
}

static rsti_output build_output(rst_target_blend how, const rsti_attachment *attachment)
{
    const bool single = attachment->holding == RSTI_AS_ONE_FLOAT;
    if (single) how.keep_channels = how.keep_channels & RST_CHANNEL_RED ? RST_CHANNEL_ALL : 0;
    rsti_output output = {.blend = how.blend,
                          .keep_channels = (uint8_t)how.keep_channels,
                          .plane = (uint8_t)attachment->plane,
                          .channels = single ? 1 : 4,
                          .floats = rsti_holds_floats(attachment),
                          .clamps = attachment->clamps};
    for (uint32_t channel = 0; channel < 4; channel++)
        if (how.keep_channels >> channel & 1) output.kept_bytes |= 0xFFu << 8 * channel;
    return output;
}

void rsti_outputs_build(rsti_outputs *outputs, const rst_state *state,
                        const rsti_attachments *attachments)
{
    bool custom = false;
    outputs->count = attachments->pass.color_targets;
    outputs->replace = outputs->count > 0;
    for (int32_t target = 0; target < outputs->count; target++) {
        const int32_t number = RSTI_FIRST_COLOR + target;
        const rsti_output output =
            build_output(blend_of(state, target), &attachments->items[number]);
        outputs->targets[target] = output;
        outputs->replace &= output.blend == RST_BLEND_OPAQUE && !output.keep_channels;
        if (output.keep_channels == RST_CHANNEL_ALL) continue;
        outputs->attachments |= 1u << number;
        outputs->keep_some_bytes |= !output.floats && output.keep_channels;
        custom |= output.blend == RST_BLEND_CUSTOM;
    }
    if (custom) build_custom_blend(outputs, state);
}
