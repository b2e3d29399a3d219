// The blending presets, in 16 bits, for a target that is held as bytes.
#ifndef RASTER_KERNEL_TILE_BLEND_H
#define RASTER_KERNEL_TILE_BLEND_H

#include "raster/kernel/srgb.h"

#include <rastrum/state.h>

RST_INLINE rst_lane_int rsti_color_to_bytes(rst_lane_color color)
{
    const rst_lane_pair half = (rst_lane_pair){0} + 128;
    return (rst_lane_int)(rsti_pair_add_saturated(color.red_blue, half) >> 8 |
                          (rsti_pair_add_saturated(color.green_alpha, half) & 0xFF00));
}

// A channel as a factor in 65535ths, whose complement is the inverse factor.
RST_INLINE rst_lane_pair rsti_as_factor(rst_lane_pair channels)
{
    return channels + (channels >> 8);
}

// `whole` masks the halves that take the source as it is, whatever the preset.
RST_INLINE rst_lane_pair rsti_blend_pair(rst_lane_pair source, rst_lane_pair destination,
                                         rst_lane_pair alpha, rst_blend mode, uint32_t whole)
{
    if (mode != RST_BLEND_ALPHA)
        source = rsti_pair_multiply_high(source + 1, (rst_lane_pair)((rst_lane_uint)alpha | whole));
    if (mode != RST_BLEND_ADDITIVE) destination = rsti_pair_multiply_high(destination, ~alpha);
    return rsti_pair_add_saturated(source, destination);
}

// For any mode but RST_BLEND_CUSTOM.
RST_INLINE rst_lane_int rsti_blend_preset(rst_lane_color source, rst_lane_int stored,
                                          rst_blend mode)
{
    if (mode == RST_BLEND_OPAQUE) return rsti_color_to_bytes(source);
    const rst_lane_color under = rsti_widen_texel(stored, false);
    const rst_lane_pair alpha = rsti_as_factor(rsti_pair_spread_high(source.green_alpha));
    return rsti_color_to_bytes(
        (rst_lane_color){rsti_blend_pair(source.red_blue, under.red_blue, alpha, mode, 0),
                         rsti_blend_pair(source.green_alpha, under.green_alpha, alpha, mode,
                                         mode == RST_BLEND_STRAIGHT_ALPHA ? 0xFFFF0000u : 0)});
}

#endif
