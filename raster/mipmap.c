// Makes a mip level from the one before, by a box filter that weighs texels by their area.
#include "texels.h"

#include <rastrum/color.h>
#include <rastrum/lane.h>

enum {
    BLOCK_WIDTH = 64,
    BLOCK_HEIGHT = 16,
    SOURCE_PITCH = 2 * BLOCK_WIDTH + 8,
    SOURCE_ROWS = 2 * BLOCK_HEIGHT + 1,
};

// The source texels under one texel along an axis: two, or three when the size is odd.
typedef struct taps {
    int32_t count;
    float weights[3];
} taps;

static int32_t tap_count(int32_t source_size)
{
    return source_size == 1 ? 1 : 2 + source_size % 2;
}

static taps taps_at(int32_t source_size, int32_t index)
{
    const int32_t count = tap_count(source_size), half = source_size / 2;
    if (count < 3) return (taps){count, {1 / (float)count, 0.5f}};
    const float size = (float)source_size;
    return (taps){3, {(float)(half - index) / size, (float)half / size, (float)(index + 1) / size}};
}

rst_rect rsti_halved_rect(rsti_surface from, rsti_surface to, rst_rect rect)
{
    const int32_t left = rect.x ? (rect.x - from.width % 2) / 2 : 0;
    const int32_t top = rect.y ? (rect.y - from.height % 2) / 2 : 0;
    const int32_t right = (rect.x + rect.width + 1) / 2, bottom = (rect.y + rect.height + 1) / 2;
    return (rst_rect){left, top, (right < to.width ? right : to.width) - left,
                      (bottom < to.height ? bottom : to.height) - top};
}

static void halve_even_bytes(const uint32_t *source, uint32_t *row, int32_t width)
{
    for (int32_t x = 0; x < width; x += RST_LANES) {
        rst_lane_int texels[4];
#define FOOTPRINT(i) \
    rsti_quad_load_halves(source + 2 * (x + (i)), source + SOURCE_PITCH + 2 * (x + (i)))
        RSTI_LOAD4(texels, FOOTPRINT);
#undef FOOTPRINT
        rst_lane_int_store(row + x, rsti_average_bytes(texels));
    }
}

// A texel's four channels in the four lanes, as numbers that can be averaged.
static rst_lane decode(uint32_t texel, rst_texture_format format, const float *from_srgb)
{
    if (format == RST_TEXTURE_DEPTH) return (rst_lane)rst_lane_int_splat((int32_t)texel);
    const uint8_t r = (uint8_t)texel, g = (uint8_t)(texel >> 8), b = (uint8_t)(texel >> 16);
    const uint8_t a = (uint8_t)(texel >> 24);
    if (format == RST_TEXTURE_SRGB8) return (rst_lane){from_srgb[r], from_srgb[g], from_srgb[b], a};
    return rst_lane_from_int((rst_lane_int){r, g, b, a});
}

static uint32_t encode(rst_lane value, rst_texture_format format)
{
    if (format == RST_TEXTURE_DEPTH) return ((rst_lane_uint)value)[0];
    if (format == RST_TEXTURE_SRGB8) {
        const rst_lane curved = 1.055f * rst_lane_pow(value, rst_lane_splat(1 / 2.4f)) - 0.055f;
        const rst_lane encoded = rst_lane_select(value > 0.0031308f, curved, value * 12.92f) * 255;
        value = rst_lane_select(rst_lane_index() < 3, encoded, value);
    }
    const rst_lane_uint bytes = (rst_lane_uint)rsti_lane_truncate(value + 0.5f);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
}

static uint32_t weighted_average(const uint32_t *source, taps across, taps down,
                                 rst_texture_format format, const float *from_srgb)
{
    uint32_t differences = 0;
    rst_lane sum = {0};
    for (int32_t y = 0; y < down.count; y++) {
        for (int32_t x = 0; x < across.count; x++) {
            const uint32_t texel = source[y * SOURCE_PITCH + x];
            differences |= texel ^ source[0];
            sum += decode(texel, format, from_srgb) * (across.weights[x] * down.weights[y]);
        }
    }
    return differences ? encode(sum, format) : source[0];
}

void rsti_surface_halve(rsti_surface from, rsti_surface to, rst_rect rect,
                        rst_texture_format format)
{
    float from_srgb[256];
    for (int i = 0; format == RST_TEXTURE_SRGB8 && i < 256; i++)
        from_srgb[i] = rst_srgb_to_linear((float)i / 255);
    const bool even_bytes =
        format == RST_TEXTURE_RGBA8 && from.width % 2 == 0 && from.height % 2 == 0;

    uint32_t source[SOURCE_ROWS * SOURCE_PITCH], halved[BLOCK_HEIGHT * BLOCK_WIDTH];
    for (int32_t top = rect.y; top < rect.y + rect.height; top += BLOCK_HEIGHT) {
        for (int32_t left = rect.x; left < rect.x + rect.width; left += BLOCK_WIDTH) {
            const int32_t across = rect.x + rect.width - left, down = rect.y + rect.height - top;
            const rst_rect block = {left, top, across < BLOCK_WIDTH ? across : BLOCK_WIDTH,
                                    down < BLOCK_HEIGHT ? down : BLOCK_HEIGHT};
            const rst_rect under = {2 * left, 2 * top, 2 * block.width - 2 + tap_count(from.width),
                                    2 * block.height - 2 + tap_count(from.height)};
            rsti_surface_read(from, under, source, SOURCE_PITCH);
            for (int32_t y = 0; y < block.height; y++) {
                const uint32_t *source_row = source + 2 * y * SOURCE_PITCH;
                uint32_t *row = halved + y * BLOCK_WIDTH;
                if (even_bytes) {
                    halve_even_bytes(source_row, row, block.width);
                    continue;
                }
                const taps rows = taps_at(from.height, top + y);
                for (int32_t x = 0; x < block.width; x++)
                    row[x] = weighted_average(source_row + 2 * x, taps_at(from.width, left + x),
                                              rows, format, from_srgb);
            }
            rsti_surface_write(to, block, halved, BLOCK_WIDTH);
        }
    }
}
