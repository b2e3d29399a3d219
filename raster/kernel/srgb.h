// Texels to and from linear light.
#ifndef RASTER_KERNEL_SRGB_H
#define RASTER_KERNEL_SRGB_H

#include <rastrum/lane.h>

// Bytes to 16-bit linear light. A quartic fits the curve to a tenth of an encoded level; the
// straight part below 10 is taken off its value there.
RST_INLINE rst_lane_pair rsti_decode_srgb(rst_lane_pair bytes)
{
    const rst_lane_pair zero = {0};
    const rst_lane_pair below = rsti_pair_subtract_saturated(zero + 10, bytes);
    const rst_lane_pair x = (bytes + below) * 257;
    rst_lane_pair y = 34068 - rsti_pair_multiply_high(x, zero + 7381);
    y = 36679 + rsti_pair_multiply_high(x, y);
    y = 1847 + rsti_pair_multiply_high(x, y);
    y = 69 + rsti_pair_multiply_high(x, y);
    return rsti_pair_subtract_saturated(y, below * 20);
}

RST_INLINE rst_lane_color rsti_widen_texel(rst_lane_int texel, bool srgb)
{
    const rst_lane_pair pairs = (rst_lane_pair)texel;
    if (!srgb) return (rst_lane_color){pairs << 8, pairs & 0xFF00};
    const rst_lane_uint green = (rst_lane_uint)rsti_decode_srgb(pairs >> 8) & 0xFFFF;
    return (rst_lane_color){rsti_decode_srgb(pairs & 0xFF),
                            (rst_lane_pair)(green | ((rst_lane_uint)texel & 0xFF000000))};
}

RST_INLINE rst_lane rsti_encode_srgb(rst_lane linear)
{
    const rst_lane curved = 1.055f * rst_lane_pow(linear, rst_lane_splat(1 / 2.4f)) - 0.055f;
    return rst_lane_select(linear > 0.0031308f, curved, linear * 12.92f);
}

#endif
