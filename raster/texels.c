#include "texels.h"

#include "assert.h"

#include <string.h>

static int32_t strip_count(int32_t width)
{
    return width / RSTI_STRIP_WIDTH + 1;
}

// False if the texels cannot be counted in the 32 bits that the sampler has for their offsets.
static bool lay_out(rsti_texels *texels)
{
    const rst_texture_info *info = &texels->info;
    int64_t count = 0;
    for (int32_t level = 0; level < info->levels; level++) {
        const int32_t width = rsti_level_size(info->width, level),
                      height = rsti_level_size(info->height, level),
                      layers = level < info->first_level ? 0 : rsti_layer_count(info, level);
        texels->widths[level] = (float)(width * 256);
        texels->heights[level] = (float)(height * 256);
        texels->depths[level] = (float)(layers * 256);
        texels->starts[level] = (int32_t)count;
        texels->layer_steps[level] = strip_count(width) * rsti_strip_length(height);
        texels->column_steps[level] = rsti_strip_length(height) / RSTI_STRIP_WIDTH - 1;
        RSTI_ASSERT(level < RSTI_MAX_LEVELS && texels->column_steps[level] <= INT16_MAX);
        count += (int64_t)texels->layer_steps[level] * layers;
        if (count > INT32_MAX - RSTI_TEXEL_PADDING) return false;
    }
    texels->count = (int32_t)count + RSTI_TEXEL_PADDING;
    return true;
}

static size_t total_size(const rsti_texels *texels)
{
    return (size_t)texels->count * rsti_texel_size(texels);
}

static size_t margin_size(const rsti_texels *texels)
{
    return RSTI_TEXEL_MARGIN * rsti_texel_size(texels);
}

static void destroy(rsti_contents *contents)
{
    rsti_texels *texels = (rsti_texels *)contents;
    const rst_allocator allocator = texels->allocator;
    rst_free(&allocator, texels->bytes - margin_size(texels));
    rst_free(&allocator, texels);
}

rsti_texels *rsti_texels_create(rst_texture_info info, const rst_allocator *allocator, bool clear,
                                rst_error *error)
{
    rsti_texels *texels = rst_allocate(allocator, 1, sizeof *texels, error);
    if (!texels) return NULL;
    *texels = (rsti_texels){
        .allocator = *allocator, .info = info, .format = rsti_texel_formats[info.format]};
    if (lay_out(texels))
        texels->bytes = rst_allocate(allocator, (size_t)texels->count + 2 * RSTI_TEXEL_MARGIN,
                                     rsti_texel_size(texels), error);
    else
        rst_fail(error, RST_ERROR_LIMIT,
                 "texture: %d layers of %dx%d exceed the limit of 2^31 stored texels", info.layers,
                 info.width, info.height);
    if (!texels->bytes) {
        rst_free(allocator, texels);
        return NULL;
    }
    texels->bytes += margin_size(texels);
    rsti_contents_init(&texels->contents, sizeof *texels + total_size(texels), destroy);
    if (clear) memset(texels->bytes, 0, total_size(texels));
    return texels;
}

rsti_texels *rsti_texels_copy(const rsti_texels *texels, rst_error *error)
{
    rsti_texels *copy = rsti_texels_create(texels->info, &texels->allocator, false, error);
    if (copy) memcpy(copy->bytes, texels->bytes, total_size(texels));
    return copy;
}

void rsti_texels_abandon(rsti_texels *texels)
{
    if (texels) rsti_contents_abandon(&texels->contents);
}

rsti_mip_image rsti_mip_image_at(const rsti_texels *texels, int32_t layer, int32_t level)
{
    RSTI_ASSERT(level >= texels->info.first_level && level < texels->info.levels);
    RSTI_ASSERT(layer >= 0 && layer < rsti_layer_count(&texels->info, level));
    const int32_t start = texels->starts[level] + layer * texels->layer_steps[level];
    return (rsti_mip_image){texels->bytes + (size_t)start * rsti_texel_size(texels),
                            rsti_level_size(texels->info.width, level),
                            rsti_level_size(texels->info.height, level), texels->format};
}

size_t rsti_mip_image_size(rsti_mip_image image)
{
    return (size_t)strip_count(image.width) * (size_t)rsti_strip_length(image.height) *
           rst_pixel_size(image.format);
}

#define SPECIALISED static inline __attribute__((always_inline))

// Part of one strip, and the caller's rows for it.
typedef struct columns {
    uint8_t *stored, *rows;
    ptrdiff_t stride;
    int32_t height;
    uintptr_t ahead; // Bytes from a row that is written to one that is fetched meanwhile.
} columns;

SPECIALISED void move_columns(columns c, size_t bytes, size_t size, bool write)
{
    for (int32_t y = 0; y < c.height; y++) {
        uint8_t *in_strip = c.stored + (size_t)y * RSTI_STRIP_PITCH * size,
                *in_row = c.rows + y * c.stride;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the storage.
        if (write) __builtin_prefetch((const void *)((uintptr_t)in_strip + c.ahead), 1);
        memcpy(write ? in_strip : in_row, write ? in_row : in_strip, bytes);
    }
}

// Inlined for each direction and size of texel, so that every copy has a constant size. The rows
// are only read when `write`.
// NOLINTNEXTLINE(readability-non-const-parameter): they are written through `columns`.
SPECIALISED void transfer_as(rsti_mip_image image, rst_rect rect, uint8_t *rows, ptrdiff_t stride,
                             size_t size, bool write)
{
    const int32_t left = rect.x + 1, right = left + rect.width, strips = strip_count(image.width);
    // The column at the start of a strip is also the end of the strip before.
    for (int32_t strip = left ? (left - 1) / RSTI_STRIP_WIDTH : 0; strip < strips; strip++) {
        const int32_t start = strip * RSTI_STRIP_WIDTH;
        if (start >= right) break;
        const int32_t from = left > start ? left : start;
        const int32_t count =
            (right < start + RSTI_STRIP_PITCH ? right : start + RSTI_STRIP_PITCH) - from;
        const int32_t first = strip * rsti_strip_length(image.height) +
                              (rect.y + 1) * RSTI_STRIP_PITCH + (from - start);
        columns c = {image.bytes + (size_t)first * size, rows + (size_t)(from - left) * size,
                     stride, rect.height, 3 * (size_t)rsti_strip_length(image.height) * size};
        if (count == RSTI_STRIP_PITCH)
            move_columns(c, RSTI_STRIP_PITCH * size, size, write);
        else if (count == RSTI_STRIP_WIDTH)
            move_columns(c, RSTI_STRIP_WIDTH * size, size, write);
        else
            for (int32_t x = 0; x < count; x++, c.stored += size, c.rows += size)
                move_columns(c, size, size, write);
    }
}

SPECIALISED void transfer(rsti_mip_image image, rst_rect rect, uint8_t *rows, ptrdiff_t stride,
                          bool write)
{
    RSTI_ASSERT(rect.x >= -1 && rect.x + rect.width <= image.width + 1);
    RSTI_ASSERT(rect.y >= -1 && rect.y + rect.height <= image.height + 1);
    switch (rsti_pixel_formats[image.format].size) {
    case 1: transfer_as(image, rect, rows, stride, 1, write); break;
    case 4: transfer_as(image, rect, rows, stride, 4, write); break;
    case 8: transfer_as(image, rect, rows, stride, 8, write); break;
    default: transfer_as(image, rect, rows, stride, 16, write); break;
    }
}

void rsti_mip_image_read(rsti_mip_image image, rst_rect rect, void *rows, ptrdiff_t stride)
{
    transfer(image, rect, rows, stride, false);
}

void rsti_mip_image_write(rsti_mip_image image, rst_rect rect, const void *rows, ptrdiff_t stride)
{
    transfer(image, rect, (uint8_t *)rows, stride, true);
}
