// Decodes DXT1, DXT3 and DXT5 (Direct3D's BC1 to BC3), with one block of 4x4 pixels in each lane.
#ifndef RASTER_KERNEL_TEXTURE_DXT_H
#define RASTER_KERNEL_TEXTURE_DXT_H

#include "math/lane_moves.h"
#include "raster/format.h"

// The pixels of RST_LANES blocks, as RST_RGBA8_STRAIGHT.
typedef struct rsti_decoded_blocks {
    uint32_t rows[RSTI_COMPRESSED_SIDE][RSTI_COMPRESSED_SIDE * RST_LANES];
} rsti_decoded_blocks;

// x / divisor in each half, for x below 2^11. Rounding 2^16 / divisor up adds less than 2^-5 to the
// quotient, too little to reach the next whole number with a divisor of 7 or less.
RST_INLINE rst_lane_pair rsti_pair_divide(rst_lane_pair x, uint16_t divisor)
{
    return rst_lane_pair_multiply_high(x, (rst_lane_pair){0} + (uint16_t)(0xFFFF / divisor + 1));
}

// 5, 6 and 5 bits to bytes: the top bits repeat below, so that all ones stay all ones.
RST_INLINE rst_lane_color rsti_dxt_end(rst_lane_uint bits)
{
    const rst_lane_pair red_blue = (rst_lane_pair)((bits >> 11 & 31) | (bits & 31) << 16);
    const rst_lane_uint green = bits >> 5 & 63;
    return (rst_lane_color){red_blue << 3 | red_blue >> 2,
                            (rst_lane_pair)(green << 2 | green >> 4)};
}

RST_INLINE rst_lane_int rsti_dxt_join(rst_lane_pair red_blue, rst_lane_pair green)
{
    return (rst_lane_int)(red_blue | green << 8);
}

RST_INLINE rst_lane_int rsti_dxt_third(rst_lane_color from, rst_lane_color toward)
{
    return rsti_dxt_join(rsti_pair_divide(2 * from.red_blue + toward.red_blue + 1, 3),
                         rsti_pair_divide(2 * from.green_alpha + toward.green_alpha + 1, 3));
}

// Two ends and the thirds between them. Where DXT1's first end is not the greater, the last two
// are the middle and transparent black. The other formats' alpha is left at zero.
RST_INLINE void rsti_dxt_palette(rst_lane_int palette[4], rst_lane_uint ends, bool dxt1)
{
    const rst_lane_color a = rsti_dxt_end(ends), b = rsti_dxt_end(ends >> 16);
    const int32_t alpha = dxt1 ? ~0xFFFFFF : 0;
    palette[0] = rsti_dxt_join(a.red_blue, a.green_alpha) | alpha;
    palette[1] = rsti_dxt_join(b.red_blue, b.green_alpha) | alpha;
    palette[2] = rsti_dxt_third(a, b) | alpha;
    palette[3] = rsti_dxt_third(b, a) | alpha;
    if (!dxt1) return;
    const rst_mask thirds = (rst_lane_int)(ends & 0xFFFF) > (rst_lane_int)(ends >> 16);
    const rst_lane_int middle =
        rsti_dxt_join((a.red_blue + b.red_blue) >> 1, (a.green_alpha + b.green_alpha) >> 1);
    palette[2] = rst_lane_int_select(thirds, palette[2], middle | alpha);
    palette[3] &= thirds;
}

// Codes 0 and 1 are the ends. If the first is the greater, codes 2 to 7 lie at sevenths between
// them; otherwise 2 to 5 lie at fifths, and 6 and 7 are 0 and 255.
RST_INLINE rst_lane_int rsti_dxt5_alpha(rst_lane_int ends, rst_lane_int code)
{
    const rst_lane_int a = ends & 0xFF, b = ends >> 8 & 0xFF;
    const rst_mask sevenths = a > b;
    const rst_lane_int parts = 5 + (sevenths & 2);
    const rst_lane_int weight = rst_lane_int_select(code < 2, -code & parts, code - 1);
    const rst_lane_pair sum = (rst_lane_pair)a * (rst_lane_pair)(parts - weight) +
                              (rst_lane_pair)b * (rst_lane_pair)weight +
                              (rst_lane_pair)(parts >> 1);
    return rst_lane_int_select(
        sevenths, (rst_lane_int)rsti_pair_divide(sum, 7),
        rst_lane_int_select(code < 6, (rst_lane_int)rsti_pair_divide(sum, 5), code == 7));
}

// The alpha of pixel `i`, in the top byte. DXT3 has 4 bits for each pixel; DXT5 has two ends, and
// then 3 bits for each.
RST_INLINE rst_lane_int rsti_dxt_alpha(const rst_lane_int words[2], int i, rst_pixel_format format)
{
    const rst_lane_uint low = (rst_lane_uint)words[0], high = (rst_lane_uint)words[1];
    if (format == RST_DXT3) {
        const rst_lane_uint nibble = (i < 8 ? low : high) >> i % 8 * 4 << 28;
        return (rst_lane_int)(nibble | nibble >> 4);
    }
    const rst_lane_uint codes = i < 8 ? low >> 16 | high << 16 : high >> 8;
    const rst_lane_int alpha = rsti_dxt5_alpha(words[0], (rst_lane_int)(codes >> i % 8 * 3 & 7));
    return (rst_lane_int)((rst_lane_uint)alpha << 24);
}

// A block is its alpha (but in DXT1), a word with the two ends, and a word with a 2-bit choice from
// the palette for each pixel.
RST_INLINE void rsti_dxt_decode(rsti_decoded_blocks *pixels, const uint8_t *blocks,
                                rst_pixel_format format)
{
    static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    rst_lane_int words[4], palette[4];
    if (format == RST_DXT1)
        rsti_load2(&words[2], &words[3], blocks, in_order, 8);
    else
        rsti_load4_strided(words, blocks, 16);
    rsti_dxt_palette(palette, (rst_lane_uint)words[2], format == RST_DXT1);
    for (int y = 0; y < RSTI_COMPRESSED_SIDE; y++) {
        rst_lane_int row[RSTI_COMPRESSED_SIDE];
#pragma GCC unroll 4
        for (int x = 0; x < RSTI_COMPRESSED_SIDE; x++) {
            const int i = y * RSTI_COMPRESSED_SIDE + x;
            const rst_lane_int choice = words[3] >> 2 * i;
            const rst_mask even = (choice & 1) == 0;
            row[x] = rst_lane_int_select((choice & 2) == 0,
                                         rst_lane_int_select(even, palette[0], palette[1]),
                                         rst_lane_int_select(even, palette[2], palette[3]));
            if (format != RST_DXT1) row[x] |= rsti_dxt_alpha(words, i, format);
        }
        rsti_store4_strided(pixels->rows[y], sizeof(rsti_quad), row[0], row[1], row[2], row[3]);
    }
}

#endif
