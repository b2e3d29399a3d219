// The blending presets, in 16 bits, for a target that is held as bytes.
#ifndef RASTER_KERNEL_TILE_BLEND_H
#define RASTER_KERNEL_TILE_BLEND_H

#include "raster/kernel/srgb.h"

#include <rastrum/state.h>

// Adds half of a byte's step, so that dropping the fractions rounds to nearest.
RST_INLINE rst_lane_color rsti_color_add_half(rst_lane_color color)
{
    const rst_lane_pair half = (rst_lane_pair){0} + 128;
    return (rst_lane_color){rsti_pair_add_saturated(color.red_blue, half),
                            rsti_pair_add_saturated(color.green_alpha, half)};
}

RST_INLINE rst_lane_int rsti_color_drop_fractions(rst_lane_color color)
{
    return (rst_lane_int)(color.red_blue >> 8 | (color.green_alpha & 0xFF00));
}

RST_INLINE rst_lane_int rsti_color_to_bytes(rst_lane_color color)
{
    return rsti_color_drop_fractions(rsti_color_add_half(color));
}

// A channel as a factor in 65535ths, whose complement is the inverse factor.
RST_INLINE rst_lane_pair rsti_as_factor(rst_lane_pair channels)
{
    return channels + (channels >> 8);
}

// What a preset adds to the target, with the half for rounding, and the share of the target that it
// keeps. Neither depends on the target, so a fill works them out once.
typedef struct rsti_layer {
    rst_lane_color added;
    rst_lane_pair kept;
} rsti_layer;

// For any mode but RST_BLEND_CUSTOM.
RST_INLINE rsti_layer rsti_layer_of(rst_lane_color source, rst_blend mode)
{
    const rst_lane_pair alpha = rsti_as_factor(rsti_pair_spread_high(source.green_alpha));
    if (mode != RST_BLEND_ALPHA && mode != RST_BLEND_OPAQUE) {
        const uint32_t whole_alpha = mode == RST_BLEND_STRAIGHT_ALPHA ? 0xFFFF0000u : 0;
        source = (rst_lane_color){
            rsti_pair_multiply_high(source.red_blue + 1, alpha),
            rsti_pair_multiply_high(source.green_alpha + 1,
                                    (rst_lane_pair)((rst_lane_uint)alpha | whole_alpha))};
    }
    return (rsti_layer){rsti_color_add_half(source), ~alpha};
}

// The same for a source of bytes, which have no fractions to carry.
RST_INLINE rsti_layer rsti_layer_of_bytes(rst_lane_int bytes, rst_blend mode)
{
    const rst_lane_color source = rsti_widen_texel(bytes, false);
    if (mode != RST_BLEND_ALPHA) return rsti_layer_of(source, mode);
    return (rsti_layer){{source.red_blue | 128, source.green_alpha | 128},
                        ~rsti_spread_last_byte(bytes)};
}

// Unless the mode is RST_BLEND_OPAQUE, a source of zero changes nothing.
RST_INLINE rst_lane_int rsti_layer_over(rsti_layer layer, rst_lane_int stored, rst_blend mode)
{
    if (mode == RST_BLEND_OPAQUE) return rsti_color_drop_fractions(layer.added);
    rst_lane_color under = rsti_widen_texel(stored, false);
    if (mode != RST_BLEND_ADDITIVE)
        under = (rst_lane_color){rsti_pair_multiply_high(under.red_blue, layer.kept),
                                 rsti_pair_multiply_high(under.green_alpha, layer.kept)};
    return rsti_color_drop_fractions(
        (rst_lane_color){rsti_pair_add_saturated(layer.added.red_blue, under.red_blue),
                         rsti_pair_add_saturated(layer.added.green_alpha, under.green_alpha)});
}

#endif
