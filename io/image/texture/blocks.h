// Decoders of single blocks of 4x4 texels, and what they share.
#ifndef RASTRUM_IMAGE_BLOCKS_H
#define RASTRUM_IMAGE_BLOCKS_H

#include "io/image/bytes.h"

#include <rastrum/image.h>

enum { RSTI_BLOCK_TEXELS = 16, RSTI_BLOCK_BYTES = 4 * RSTI_BLOCK_TEXELS };

/// RGBA bytes, row by row.
typedef struct rsti_block {
    uint8_t texels[RSTI_BLOCK_TEXELS][4];
} rsti_block;

/// Each takes 16 bytes, and is false if they are no block.
bool rsti_decode_bc7(const uint8_t *bytes, rsti_block *block);
bool rsti_decode_uastc(const uint8_t *bytes, rsti_block *block);

/// Copies what lies inside a packed image of bytes. `x` and `y` count texels.
static inline void rsti_store_block(rst_image image, int32_t x, int32_t y, const rsti_block *block)
{
    rst_color *corner = (rst_color *)image.pixels + (ptrdiff_t)y * image.width + x;
    const int32_t columns = image.width - x;
    for (ptrdiff_t row = 0; row < 4 && y + row < image.height; row++) {
        if (columns >= 4)
            memcpy(corner + row * image.width, block->texels + 4 * row, 4 * sizeof *corner);
        else
            memcpy(corner + row * image.width, block->texels + 4 * row,
                   (size_t)columns * sizeof *corner);
    }
}

/// What is left of a block's 128 bits.
typedef struct rsti_block_bits {
    uint64_t low, high;
} rsti_block_bits;

static inline rsti_block_bits rsti_bits_of_block(const uint8_t *bytes)
{
    return (rsti_block_bits){rsti_little64(bytes), rsti_little64(bytes + 8)};
}

/// The lowest `count` bits, from 0 to 32.
static inline uint32_t rsti_take_bits(rsti_block_bits *bits, uint32_t count)
{
    const uint64_t value = bits->low & ((1ull << count) - 1);
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return (uint32_t)value;
}

/// Repeats a value of 4 to 8 bits until it fills a byte.
static inline uint8_t rsti_widen_to_byte(uint32_t value, uint32_t bits)
{
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

/// Each channel of each texel lies between two endpoints, by a weight from 0 to 64.
typedef struct rsti_block_blend {
    rsti_block low, high, weights;
} rsti_block_blend;

/// 64 times the blended value of one of the block's bytes.
static inline uint16_t rsti_blend_at(const rsti_block_blend *blend, size_t index)
{
    const uint8_t weight = ((const uint8_t *)&blend->weights)[index];
    return (uint16_t)(((const uint8_t *)&blend->low)[index] * (64 - weight) +
                      ((const uint8_t *)&blend->high)[index] * weight);
}

#endif
