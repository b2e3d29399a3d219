// Makes a mip level from the one before, by a box filter that weighs texels by their area.
#include "raster/kernel/srgb.h"
#include "raster/kernel/vertex/screen.h"

enum {
    BLOCK_WIDTH = 64,
    BLOCK_HEIGHT = 16,
    SOURCE_PITCH = 2 * BLOCK_WIDTH + 16,
    SOURCE_ROWS = 2 * BLOCK_HEIGHT + 1,
};

// The source texels under one texel along an axis: two, or three when the size is odd.
typedef struct taps {
    int32_t count;
    rst_lane weights[3];
} taps;

static int32_t tap_count(int32_t source_size)
{
    return source_size == 1 ? 1 : 2 + source_size % 2;
}

RST_INLINE taps taps_at(int32_t source_size, rst_lane_int index)
{
    const int32_t count = tap_count(source_size), half = source_size / 2;
    if (count < 3)
        return (taps){count, {rst_lane_splat(count == 1 ? 1.0f : 0.5f), rst_lane_splat(0.5f)}};
    const float size = (float)source_size;
    return (taps){3,
                  {rst_lane_from_int(half - index) / size, rst_lane_splat((float)half / size),
                   rst_lane_from_int(index + 1) / size}};
}

RST_INLINE void load_alternating(rst_lane_int texels[2], const uint32_t *row)
{
    static const uint32_t evens[] = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    rsti_load2(&texels[0], &texels[1], row, evens, sizeof *row);
}

RST_INLINE rst_lane_uint to_byte(rst_lane value)
{
    return (rst_lane_uint)rsti_lane_truncate(value * 255 + 0.5f);
}

// `source` is at the first lane's top left texel.
RST_INLINE rst_lane_int average(const uint32_t *source, const taps *across, const taps *down,
                                rst_texture_format format)
{
    rst_lane_int texels[3][4], differences = {0};
    for (int32_t y = 0; y < down->count; y++) {
        load_alternating(texels[y], source + y * SOURCE_PITCH);
        if (across->count == 3) load_alternating(texels[y] + 2, source + y * SOURCE_PITCH + 2);
        for (int32_t x = 0; x < across->count; x++)
            differences |= texels[y][x] ^ texels[0][0];
    }
    if (!rst_mask_any(differences != 0)) return texels[0][0];

    const bool srgb = format == RST_TEXTURE_SRGB8;
    rst_lane4 sum = {{0}, {0}, {0}, {0}};
    for (int32_t y = 0; y < down->count; y++) {
        for (int32_t x = 0; x < across->count; x++) {
            const rst_lane weight = across->weights[x] * down->weights[y];
            const rst_lane4 texel =
                format == RST_TEXTURE_DEPTH
                    ? (rst_lane4){(rst_lane)texels[y][x]}
                    : rst_lane_color_unpack(rsti_widen_texel(texels[y][x], srgb));
            sum = (rst_lane4){sum.x + texel.x * weight, sum.y + texel.y * weight,
                              sum.z + texel.z * weight, sum.w + texel.w * weight};
        }
    }
    if (srgb)
        sum = (rst_lane4){rst_lane_linear_to_srgb(sum.x), rst_lane_linear_to_srgb(sum.y),
                          rst_lane_linear_to_srgb(sum.z), sum.w};
    const rst_lane_uint mean =
        format == RST_TEXTURE_DEPTH
            ? (rst_lane_uint)sum.x
            : to_byte(sum.x) | to_byte(sum.y) << 8 | to_byte(sum.z) << 16 | to_byte(sum.w) << 24;
    return rst_lane_int_select(differences != 0, (rst_lane_int)mean, texels[0][0]);
}

static void halve_block(rsti_mip_image from, rst_rect block, const uint32_t *source,
                        uint32_t *halved, rst_texture_format format)
{
    const bool even_bytes =
        format == RST_TEXTURE_RGBA8 && from.width % 2 == 0 && from.height % 2 == 0;
    for (int32_t x = 0; x < block.width; x += RST_LANES) {
        const taps across = taps_at(from.width, rst_lane_index() + (block.x + x));
        for (int32_t y = 0; y < block.height; y++) {
            const uint32_t *corner = source + 2 * y * SOURCE_PITCH + 2 * x;
            uint32_t *place = halved + y * BLOCK_WIDTH + x;
            if (even_bytes) {
                rst_lane_int texels[4];
                load_alternating(texels, corner);
                load_alternating(texels + 2, corner + SOURCE_PITCH);
                rst_lane_int_store(place, rsti_average_bytes(texels));
            } else {
                const taps down = taps_at(from.height, rst_lane_int_splat(block.y + y));
                rst_lane_int_store(place, average(corner, &across, &down, format));
            }
        }
    }
}

static void halve(rsti_mip_image from, rsti_mip_image to, rst_rect rect, rst_texture_format format)
{
    // Spare lanes read what no block has filled.
    _Alignas(64) uint32_t source[SOURCE_ROWS * SOURCE_PITCH] = {0},
                                               halved[BLOCK_HEIGHT * BLOCK_WIDTH];
    for (int32_t left = rect.x; left < rect.x + rect.width; left += BLOCK_WIDTH) {
        for (int32_t top = rect.y; top < rect.y + rect.height; top += BLOCK_HEIGHT) {
            const int32_t across = rect.x + rect.width - left, down = rect.y + rect.height - top;
            const rst_rect block = {left, top, across < BLOCK_WIDTH ? across : BLOCK_WIDTH,
                                    down < BLOCK_HEIGHT ? down : BLOCK_HEIGHT};
            const rst_rect under = {2 * left, 2 * top, 2 * block.width - 2 + tap_count(from.width),
                                    2 * block.height - 2 + tap_count(from.height)};
            rsti_mip_image_read(from, under, source, SOURCE_PITCH);
            halve_block(from, block, source, halved, format);
            rsti_mip_image_write(to, block, halved, BLOCK_WIDTH);
        }
    }
}

const rsti_mipmap_kernel RST_VARIANT(rsti_mipmap_kernel) = {halve};
RST_VARIANT_TABLE(rsti_mipmap_kernel, rsti_mipmap_kernels, rsti_mipmap_kernel);
