// Decodes DXT1, DXT3 and DXT5 (Direct3D's BC1 to BC3), with one block of 4x4 pixels in each lane.
#ifndef RASTER_KERNEL_TEXTURE_DXT_H
#define RASTER_KERNEL_TEXTURE_DXT_H

#include "math/lane_moves.h"
#include "raster/format.h"

// The pixels of RST_LANES blocks, as RST_RGBA8_STRAIGHT.
typedef struct rsti_decoded_blocks {
    uint32_t rows[RSTI_COMPRESSED_SIDE][RSTI_COMPRESSED_SIDE * RST_LANES];
} rsti_decoded_blocks;

// The high half of a product with this is x / divisor, for x below 2^11. Rounding 2^16 / divisor up
// adds less than 2^-5 to the quotient, too little to reach the next whole number with a divisor of
// 7 or less.
#define RSTI_RECIPROCAL(divisor) ((rst_lane_pair){0} + (uint16_t)(0xFFFF / (divisor) + 1))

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
    return rsti_dxt_join(
        rst_lane_pair_multiply_high(2 * from.red_blue + toward.red_blue + 1, RSTI_RECIPROCAL(3)),
        rst_lane_pair_multiply_high(2 * from.green_alpha + toward.green_alpha + 1,
                                    RSTI_RECIPROCAL(3)));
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
// them; otherwise 2 to 5 lie at fifths, and 6 and 7 are 0 and 255. Each half has its own code.
RST_INLINE rst_lane_pair rsti_dxt5_alphas(rst_lane_int ends, rst_lane_pair code)
{
    const rst_lane_pair a = rsti_pair_spread_byte(ends, 0), b = rsti_pair_spread_byte(ends, 1);
    const rst_lane_pair sevenths = (rst_lane_pair)(a > b), parts = 5 + (sevenths & 2);
    const rst_lane_pair reciprocal =
        (sevenths & RSTI_RECIPROCAL(7)) | (~sevenths & RSTI_RECIPROCAL(5));
    const rst_lane_pair weight = rsti_pair_subtract_saturated(code, (rst_lane_pair){0} + 1) |
                                 ((rst_lane_pair)(code == 1) & parts);
    const rst_lane_pair between =
        rst_lane_pair_multiply_high(a * parts + (parts >> 1) + (b - a) * weight, reciprocal);
    const rst_lane_pair special = code & ~sevenths;
    return ((between & ~(rst_lane_pair)(special == 6)) | (rst_lane_pair)(special == 7)) & 0xFF;
}

// The alphas of pixels `i` and `i + 4`, in the two halves. DXT3 has 4 bits for each pixel; DXT5 has
// two ends, and then 3 bits for each.
RST_INLINE rst_lane_uint rsti_dxt_alphas(const rst_lane_int words[2], int i,
                                         rst_pixel_format format)
{
    const rst_lane_uint low = (rst_lane_uint)words[0], high = (rst_lane_uint)words[1];
    if (format == RST_DXT3) {
        const rst_lane_uint nibbles = (i < 8 ? low : high) >> i % 4 * 4 & 0xF000F;
        return nibbles | nibbles << 4;
    }
    const rst_lane_uint codes = i < 8 ? low >> 16 | high << 16 : high >> 8;
    const rst_lane_uint rows = (codes & 0xFFF) | (codes << 4 & 0xFFF0000);
    return (rst_lane_uint)rsti_dxt5_alphas(words[0], (rst_lane_pair)(rows >> i % 4 * 3 & 0x70007));
}

// By the two lowest bits.
RST_INLINE rst_lane_int rsti_dxt_pick(const rst_lane_int palette[4], rst_lane_int choice)
{
    const rst_mask even = (choice & 1) == 0;
    return rst_lane_int_select((choice & 2) == 0, rst_lane_int_select(even, palette[0], palette[1]),
                               rst_lane_int_select(even, palette[2], palette[3]));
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
#pragma GCC unroll 2
    for (int y = 0; y < RSTI_COMPRESSED_SIDE; y += 2) {
        rst_lane_int rows[2][RSTI_COMPRESSED_SIDE];
#pragma GCC unroll 4
        for (int x = 0; x < RSTI_COMPRESSED_SIDE; x++) {
            const int i = y * RSTI_COMPRESSED_SIDE + x;
            const rst_lane_uint alphas =
                format == RST_DXT1 ? (rst_lane_uint){0} : rsti_dxt_alphas(words, i, format);
            rows[0][x] = rsti_dxt_pick(palette, words[3] >> 2 * i) | (rst_lane_int)(alphas << 24);
            rows[1][x] = rsti_dxt_pick(palette, words[3] >> (2 * i + 8)) |
                         (rst_lane_int)(alphas >> 16 << 24);
        }
#pragma GCC unroll 2
        for (int k = 0; k < 2; k++)
            rsti_store4_strided(pixels->rows[y + k], sizeof(rsti_quad), rows[k][0], rows[k][1],
                                rows[k][2], rows[k][3]);
    }
}

#endif
