// Decodes rows of texels or blocks. The loops are written for the vectoriser.
#include "blocks.h"
#include "coding.h"

#include <math.h>

// A field of `most` steps becomes a byte by one product: 40 bits of fraction round every field of
// up to 20 bits to nearest.
static void decode_field(const rsti_coding *coding, const uint8_t *texels, int32_t count,
                         uint64_t mask, uint8_t *restrict channel)
{
    enum { FRACTION = 40 };
    const int shift = __builtin_ctzll(mask);
    const uint64_t most = mask >> shift, sign = coding->is_signed ? most / 2 + 1 : 0;
    const size_t size = coding->size, first = (size_t)shift / 8;
    if (most == UINT8_MAX && shift % 8 == 0) {
        for (size_t i = 0; i < (size_t)count; i++)
            channel[4 * i] = texels[size * i + first] ^ (uint8_t)sign;
        return;
    }
    const uint64_t scale = ((255ull << FRACTION) + most / 2) / most;
    const size_t last = (size_t)(63 - __builtin_clzll(mask)) / 8;
    for (size_t i = 0; i < (size_t)count; i++) {
        uint64_t word = 0;
        for (size_t byte = first; byte <= last; byte++)
            word |= (uint64_t)texels[size * i + byte] << 8 * byte;
        const uint64_t field = ((word >> shift) ^ sign) & most;
        channel[4 * i] = (uint8_t)((field * scale + (1ull << (FRACTION - 1))) >> FRACTION);
    }
}

static bool has_masks(const rsti_coding *coding, uint64_t red, uint64_t blue)
{
    const uint64_t masks[] = {red, 0xFF00, blue, 0xFF000000};
    return coding->size == 4 && !coding->is_signed && !memcmp(coding->masks, masks, sizeof masks);
}

static void decode_masks(const rsti_coding *coding, const uint8_t *rows, size_t stride,
                         rst_image image)
{
    const bool blue_first = has_masks(coding, 0xFF0000, 0xFF);
    if (blue_first || has_masks(coding, 0xFF, 0xFF0000)) {
        image.format = RST_RGBA8;
        rst_image_copy(image,
                       (rst_image){(void *)rows, image.width, image.height, (ptrdiff_t)stride,
                                   blue_first ? RST_BGRA8 : RST_RGBA8},
                       NULL);
        return;
    }
    for (int32_t y = 0; y < image.height; y++, rows += stride) {
        rst_color *row = rst_image_row(image, y);
        for (int32_t x = 0; x < image.width; x++)
            row[x] = (rst_color){0, 0, 0, 255};
        for (int channel = 0; channel < 4; channel++)
            if (coding->masks[channel])
                decode_field(coding, rows, image.width, coding->masks[channel],
                             (uint8_t *)row + channel);
    }
}

static bool decode_floats(const rsti_coding *coding, const uint8_t *rows, size_t stride,
                          rst_image image)
{
    const bool halves = coding->kind == RSTI_CODING_HALVES;
    if (coding->channels == 4)
        rst_image_copy(image,
                       (rst_image){(void *)rows, image.width, image.height, (ptrdiff_t)stride,
                                   halves ? RST_RGBA16F : RST_RGBA32F},
                       NULL);
    int finite = 1;
    for (int32_t y = 0; y < image.height; y++, rows += stride) {
        float *values = rst_image_row(image, y);
        for (size_t x = 0; coding->channels < 4 && x < (size_t)image.width; x++) {
            const uint8_t *texel = rows + x * coding->size;
            float color[4] = {0, 0, 0, 1};
            if (!halves) memcpy(color, texel, coding->size);
            for (size_t i = 0; halves && i < coding->channels; i++)
                color[i] = rst_half_to_float((uint16_t)rsti_little16(texel + 2 * i));
            memcpy(values + 4 * x, color, sizeof color);
        }
        for (int32_t i = 0; i < 4 * image.width; i++)
            finite &= fabsf(values[i]) < INFINITY;
    }
    return finite;
}

// One channel of BC4 or BC5: two ends and six values between them, or four and the two extremes.
static void decode_ramp(const uint8_t *bytes, bool is_signed, int channel, rsti_block *block)
{
    const uint32_t sign = is_signed ? 0x80 : 0, from = bytes[0] ^ sign, to = bytes[1] ^ sign;
    uint8_t ramp[8] = {(uint8_t)from, (uint8_t)to, [7] = 255};
    for (uint32_t i = 1; i < 7 && from > to; i++)
        ramp[i + 1] = (uint8_t)((from * (7 - i) + to * i + 3) / 7);
    for (uint32_t i = 1; i < 5 && from <= to; i++)
        ramp[i + 1] = (uint8_t)((from * (5 - i) + to * i + 2) / 5);
    const uint64_t indices = rsti_little64(bytes) >> 16;
    for (int i = 0; i < RSTI_BLOCK_TEXELS; i++)
        block->texels[i][channel] = ramp[indices >> 3 * i & 7];
}

static bool decode_block(const rsti_coding *coding, const uint8_t *bytes, rsti_block *block)
{
    if (coding->kind == RSTI_CODING_UASTC) return rsti_decode_uastc(bytes, block);
    if (coding->kind == RSTI_CODING_BC7) return rsti_decode_bc7(bytes, block);
    for (int i = 0; i < RSTI_BLOCK_TEXELS; i++)
        memcpy(block->texels[i], &(rst_color){0, 0, 0, 255}, sizeof(rst_color));
    for (int channel = 0; channel < coding->channels; channel++, bytes += 8)
        decode_ramp(bytes, coding->is_signed, channel, block);
    return true;
}

static bool decode_blocks(const rsti_coding *coding, const uint8_t *rows, size_t stride,
                          rst_image image)
{
    for (int32_t y = 0; y < image.height; y += 4, rows += stride) {
        for (int32_t x = 0; x < image.width; x += 4) {
            rsti_block block;
            if (!decode_block(coding, rows + (size_t)x / 4 * coding->size, &block)) return false;
            rsti_store_block(image, x, y, &block);
        }
    }
    return true;
}

static bool decode_dxt(rst_pixel_format format, const uint8_t *rows, rst_image image)
{
    image.format = RST_RGBA8_STRAIGHT;
    return rst_image_copy(image, (rst_image){(void *)rows, image.width, image.height, 0, format},
                          NULL);
}

bool rsti_decode_texels(const rsti_coding *coding, const uint8_t *rows, size_t stride,
                        rst_image image)
{
    switch (coding->kind) {
    case RSTI_CODING_MASKS: decode_masks(coding, rows, stride, image); return true;
    case RSTI_CODING_HALVES:
    case RSTI_CODING_FLOATS: return decode_floats(coding, rows, stride, image);
    case RSTI_CODING_BC1: return decode_dxt(RST_DXT1, rows, image);
    case RSTI_CODING_BC2: return decode_dxt(RST_DXT3, rows, image);
    case RSTI_CODING_BC3: return decode_dxt(RST_DXT5, rows, image);
    default: return decode_blocks(coding, rows, stride, image);
    }
}
