// Makes a mip level from the one before, by a box filter that weighs texels by their area.
#include "raster/assert.h"
#include "raster/kernel/srgb.h"
#include "raster/pixels.h"
#include "raster/texels.h"

// A level is made in blocks of rows. Under a block lie twice as many rows and texels, and one more
// of each for an odd size; a vector may read a little past those. A volume's blocks are lower, to
// leave room for three layers.
enum {
    BLOCK_ROW_SIZE = 256,
    BLOCK_HEIGHT = 16,
    VOLUME_BLOCK_HEIGHT = 4,
    SOURCE_ROW_SIZE = 2 * BLOCK_ROW_SIZE + 64,
    SOURCE_ROWS = 2 * BLOCK_HEIGHT + 1,
    SOURCE_LAYER_SIZE = (2 * VOLUME_BLOCK_HEIGHT + 1) * SOURCE_ROW_SIZE,
};
_Static_assert(3 * SOURCE_LAYER_SIZE <= SOURCE_ROWS * SOURCE_ROW_SIZE, "three layers fit");
_Static_assert(BLOCK_ROW_SIZE % (RSTI_LARGEST_PIXEL * RST_LANES) == 0, "rows are whole vectors");

// The source texels under one texel along an axis: two, or three when the size is odd.
typedef struct taps {
    int32_t count;
    rst_lane weights[3];
} taps;

static int32_t tap_count(int32_t source_size)
{
    return source_size == 1 ? 1 : 2 + source_size % 2;
}

// With 2n + 1 source texels, texel i spans from i (2n + 1) / n = 2i + i / n to 2i + 2 + (i + 1) /
// n. So it covers (n - i) / n of its first, all of its second and (i + 1) / n of its third.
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

// The even and the odd ones of 2 * RST_LANES texels of at most four bytes.
RST_INLINE void load_alternating(rst_lane_int texels[2], const uint8_t *row, size_t size)
{
    static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (size == 4) {
        rsti_load2(&texels[0], &texels[1], row, in_order, 2 * size);
        return;
    }
    rsti_halves pairs;
    memcpy(&pairs, row, sizeof pairs);
    const rst_lane_int widened = __builtin_convertvector(pairs, rst_lane_int);
    texels[0] = widened & 0xFF;
    texels[1] = widened >> 8;
}

RST_INLINE void store_words(uint8_t *row, rst_lane_int texels, size_t size)
{
    const rsti_lane_bytes bytes = __builtin_convertvector(texels, rsti_lane_bytes);
    memcpy(row, size == 1 ? (const void *)&bytes : &texels, size * RST_LANES);
}

// Every other texel, in linear light.
RST_INLINE rst_lane4 load_evens(const uint8_t *row, const rst_format_info *format)
{
    const size_t size = (size_t)format->size;
    rst_lane_int words[4];
    if (size <= 4)
        load_alternating(words, row, size);
    else
        rsti_load4_strided(words, row, 2 * size);
    if (format->type == RST_CHANNELS_BYTE)
        return rst_lane_color_unpack(rsti_widen_texel(words[0], format->srgb));
    if (format->channels == 1) return rsti_color_from_red((rst_lane)words[0]);
    if (format->type == RST_CHANNELS_FLOAT)
        return (rst_lane4){(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2],
                           (rst_lane)words[3]};
    const rst_lane2 low = rsti_halves_unpack(words[0]), high = rsti_halves_unpack(words[1]);
    return (rst_lane4){low.x, low.y, high.x, high.y};
}

RST_INLINE rst_mask differs(rst_lane4 a, rst_lane4 b)
{
    return (a.x != b.x) | (a.y != b.y) | (a.z != b.z) | (a.w != b.w);
}

// Not rst_lane_linear_to_srgb, which rounds a few means to the other level: users' baselines hold
// pictures of these.
RST_INLINE rst_lane encode(rst_lane linear)
{
    const rst_lane curve = 1.055f * rst_lane_pow(linear, rst_lane_splat(1 / 2.4f)) - 0.055f;
    return rst_lane_select(linear > 0.0031308f, curve, linear * 12.92f);
}

// `source` is at the first lane's first texel, and `axes` are across, down and through layers.
// Where the texels are all alike the result is that texel, which a rounded sum could miss.
RST_INLINE void average(uint8_t *place, const uint8_t *source, const taps axes[3],
                        const rst_format_info *format)
{
    const size_t size = (size_t)format->size;
    const rst_lane4 first = load_evens(source, format);
    rst_lane4 sum = {{0}, {0}, {0}, {0}};
    rst_mask varies = {0};
    for (int32_t z = 0; z < axes[2].count; z++) {
        for (int32_t y = 0; y < axes[1].count; y++) {
            const uint8_t *row = source + z * SOURCE_LAYER_SIZE + y * SOURCE_ROW_SIZE;
            for (int32_t x = 0; x < axes[0].count; x++) {
                const rst_lane weight =
                    axes[0].weights[x] * axes[1].weights[y] * axes[2].weights[z];
                const rst_lane4 texel = load_evens(row + (size_t)x * size, format);
                varies |= differs(texel, first);
                sum = (rst_lane4){sum.x + texel.x * weight, sum.y + texel.y * weight,
                                  sum.z + texel.z * weight, sum.w + texel.w * weight};
            }
        }
    }
    if (format->type != RST_CHANNELS_BYTE) {
        const rst_lane3 color = rst_lane3_select(varies, rst_lane4_xyz(sum), rst_lane4_xyz(first));
        rsti_pixels_store(place, format,
                          rst_lane4_from_lane3(color, rst_lane_select(varies, sum.w, first.w)));
        return;
    }
    rst_lane_int texels[2];
    load_alternating(texels, source, size);
    if (rst_mask_any(varies)) {
        if (format->srgb) sum = (rst_lane4){encode(sum.x), encode(sum.y), encode(sum.z), sum.w};
        texels[0] = rst_lane_int_select(varies, rsti_bytes_pack(sum), texels[0]);
    }
    store_words(place, texels[0], size);
}

// Two by two texels of bytes. False if they differ and need the way through linear light.
RST_INLINE bool average_quickly(uint8_t *place, const uint8_t *source,
                                const rst_format_info *format)
{
    const size_t size = (size_t)format->size;
    rst_lane_int texels[4];
    load_alternating(texels, source, size);
    load_alternating(texels + 2, source + SOURCE_ROW_SIZE, size);
    if (format->srgb && rst_mask_any((texels[1] != texels[0]) | (texels[2] != texels[0]) |
                                     (texels[3] != texels[0])))
        return false;
    store_words(place, format->srgb ? texels[0] : rsti_average_bytes(texels), size);
    return true;
}

typedef struct block {
    rst_rect rect;
    int32_t layer;
    int32_t source_sizes[3]; // The whole width, height and, for a volume, layers.
    // Spare lanes read what no block has filled.
    _Alignas(64) uint8_t source[SOURCE_ROWS * SOURCE_ROW_SIZE];
    uint8_t halved[BLOCK_HEIGHT][BLOCK_ROW_SIZE];
} block;

// `format` is a constant. `even` says that each texel lies over exactly two by two.
RST_INLINE void halve_block_as(block *b, rst_format_info format, bool even)
{
    const size_t size = (size_t)format.size;
    taps axes[3];
    axes[2] = taps_at(even ? 1 : b->source_sizes[2], rst_lane_int_splat(b->layer));
    for (int32_t x = 0; x < b->rect.width; x += RST_LANES) {
        axes[0] = taps_at(even ? 2 : b->source_sizes[0], rst_lane_index() + (b->rect.x + x));
        for (int32_t y = 0; y < b->rect.height; y++) {
            const uint8_t *corner = b->source + 2 * y * SOURCE_ROW_SIZE + 2 * (size_t)x * size;
            uint8_t *place = b->halved[y] + (size_t)x * size;
            if (even && format.type == RST_CHANNELS_BYTE && average_quickly(place, corner, &format))
                continue;
            axes[1] = taps_at(even ? 2 : b->source_sizes[1], rst_lane_int_splat(b->rect.y + y));
            average(place, corner, axes, &format);
        }
    }
}

RST_INLINE void halve_block_of(block *b, int32_t size, int32_t channels, rst_channel_type type,
                               bool srgb)
{
    const rst_format_info format = {.size = size, .channels = channels, .type = type, .srgb = srgb};
    if (b->source_sizes[0] % 2 == 0 && b->source_sizes[1] % 2 == 0 && b->source_sizes[2] == 1)
        halve_block_as(b, format, true);
    else
        halve_block_as(b, format, false);
}

static void halve_block(block *b, rst_pixel_format format)
{
    switch (format) {
    case RST_RGBA8: halve_block_of(b, 4, 4, RST_CHANNELS_BYTE, false); break;
    case RST_SRGB8: halve_block_of(b, 4, 4, RST_CHANNELS_BYTE, true); break;
    case RST_R8: halve_block_of(b, 1, 1, RST_CHANNELS_BYTE, false); break;
    case RST_RGBA16F: halve_block_of(b, 8, 4, RST_CHANNELS_HALF, false); break;
    case RST_RGBA32F: halve_block_of(b, 16, 4, RST_CHANNELS_FLOAT, false); break;
    default: halve_block_of(b, 4, 1, RST_CHANNELS_FLOAT, false); break;
    }
}

static void read_source(block *b, const rsti_texels *texels, int32_t level)
{
    const rst_rect under = {2 * b->rect.x, 2 * b->rect.y,
                            2 * b->rect.width - 2 + tap_count(b->source_sizes[0]),
                            2 * b->rect.height - 2 + tap_count(b->source_sizes[1])};
    const int32_t first = texels->info.volume ? 2 * b->layer : b->layer;
    for (int32_t z = 0; z < tap_count(b->source_sizes[2]); z++) {
        RSTI_ASSERT((size_t)under.width * rsti_texel_size(texels) <= SOURCE_ROW_SIZE);
        RSTI_ASSERT(z * SOURCE_LAYER_SIZE + under.height * SOURCE_ROW_SIZE <=
                    (int32_t)sizeof b->source);
        rsti_mip_image_read(rsti_mip_image_at(texels, first + z, level), under,
                            b->source + z * SOURCE_LAYER_SIZE, SOURCE_ROW_SIZE);
    }
}

static void halve(const rsti_texels *texels, int32_t layer, int32_t level, rst_rect rect)
{
    const rst_texture_info *info = &texels->info;
    block b = {.layer = layer,
               .source_sizes = {rsti_level_size(info->width, level - 1),
                                rsti_level_size(info->height, level - 1),
                                info->volume ? rsti_layer_count(info, level - 1) : 1}};
    const rsti_mip_image to = rsti_mip_image_at(texels, layer, level);
    const int32_t width = (int32_t)(BLOCK_ROW_SIZE / rsti_texel_size(texels)),
                  height = info->volume ? VOLUME_BLOCK_HEIGHT : BLOCK_HEIGHT;
    for (int32_t left = rect.x; left < rect.x + rect.width; left += width) {
        for (int32_t top = rect.y; top < rect.y + rect.height; top += height) {
            const int32_t across = rect.x + rect.width - left, down = rect.y + rect.height - top;
            b.rect = (rst_rect){left, top, across < width ? across : width,
                                down < height ? down : height};
            read_source(&b, texels, level - 1);
            halve_block(&b, texels->format);
            rsti_mip_image_write(to, b.rect, b.halved, BLOCK_ROW_SIZE);
        }
    }
}

RST_INLINE void copy_rows(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                          rst_image shape)
{
    const size_t size = (size_t)rsti_row_size(shape);
    for (size_t y = 0; y < (size_t)shape.height; y++)
        memcpy(to + y * to_stride, from + y * from_stride, size);
}

static void shrink(rst_image image, int32_t times)
{
    _Static_assert(RSTI_PASSING_ROW_SIZE == 2 * BLOCK_ROW_SIZE &&
                       RSTI_PASSING_ROWS == 2 * BLOCK_HEIGHT,
                   "it halves to one block");
    block b = {.source_sizes = {2, 2, 1}};
    for (int32_t i = 0; i < times; i++) {
        copy_rows(b.source, SOURCE_ROW_SIZE, image.pixels, RSTI_PASSING_ROW_SIZE, image);
        image.width /= 2, image.height /= 2;
        b.rect = (rst_rect){0, 0, image.width, image.height};
        halve_block(&b, image.format);
        copy_rows(image.pixels, RSTI_PASSING_ROW_SIZE, (const uint8_t *)b.halved, BLOCK_ROW_SIZE,
                  image);
    }
}

const rsti_mipmap_kernel RST_VARIANT(rsti_mipmap_kernel) = {halve, shrink};
RST_VARIANT_TABLE(rsti_mipmap_kernel, rsti_mipmap_kernels, rsti_mipmap_kernel);
