// sRGB bytes to 16-bit linear light. <rastrum/lane.h> has the curve for floats.
#ifndef RASTER_KERNEL_SRGB_H
#define RASTER_KERNEL_SRGB_H

#include "math/lane_moves.h"

// Bytes times 257 to 16-bit linear light. A quartic fits the curve to a tenth of an encoded level;
// the straight part below 10, at 20 a level, is taken off its value there.
RST_INLINE rst_lane_pair rsti_decode_wide_srgb(rst_lane_pair wide)
{
    const rst_lane_pair zero = {0};
    const rst_lane_pair below = rsti_pair_subtract_saturated(zero + 10 * 257, wide),
                        x = wide + below;
    rst_lane_pair y = 34068 - rst_lane_pair_multiply_high(x, zero + 7381);
    y = 36679 + rst_lane_pair_multiply_high(x, y);
    y = 1847 + rst_lane_pair_multiply_high(x, y);
    y = 69 + rst_lane_pair_multiply_high(x, y);
    return rsti_pair_subtract_saturated(
        y, rst_lane_pair_multiply_high(below, zero + (20 * 65536 / 257 + 1)));
}

// The low byte of each half.
RST_INLINE rst_lane_pair rsti_decode_srgb(rst_lane_pair halves)
{
    return rsti_decode_wide_srgb(halves << 8 | (halves & 0xFF));
}

// Two texels' greens share one decoding.
RST_INLINE void rsti_widen_srgb_texels(rst_lane_color colors[2], rst_lane_int a, rst_lane_int b)
{
    const rst_lane_uint first = (rst_lane_uint)a, second = (rst_lane_uint)b;
    const rst_lane_pair both = (rst_lane_pair)((first & 0xFFFF) | second << 16);
    const rst_lane_uint greens = (rst_lane_uint)rsti_decode_wide_srgb(both >> 8 | (both & 0xFF00));
    colors[0] = (rst_lane_color){rsti_decode_srgb((rst_lane_pair)a),
                                 (rst_lane_pair)((greens & 0xFFFF) | (first & 0xFF000000))};
    colors[1] = (rst_lane_color){rsti_decode_srgb((rst_lane_pair)b),
                                 (rst_lane_pair)(greens >> 16 | (second & 0xFF000000))};
}

RST_INLINE rst_lane_color rsti_widen_texel(rst_lane_int texel, bool srgb)
{
    if (!srgb) return (rst_lane_color){(rst_lane_pair)texel << 8, (rst_lane_pair)texel & 0xFF00};
    rst_lane_color colors[2];
    rsti_widen_srgb_texels(colors, texel, texel);
    return colors[0];
}

#endif
