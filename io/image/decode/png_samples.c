#include "png_samples.h"
#include "io/image/png_format.h"

#include <stdlib.h>
#include <string.h>

// Every `step`th pixel from a start: all of a plain file, or one of Adam7's seven parts.
typedef struct pass {
    uint32_t x, y, step_x, step_y;
    size_t width, height, row_size;
} pass;

static size_t pass_count(const rsti_png_samples *png)
{
    return png->interlaced ? 7 : 1;
}

static pass pass_at(const rsti_png_samples *png, size_t index)
{
    static const pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    pass part = png->interlaced ? adam7[index] : (pass){0, 0, 1, 1};
    part.width = (png->width + part.step_x - 1 - part.x) / part.step_x;
    part.height = part.width ? (png->height + part.step_y - 1 - part.y) / part.step_y : 0;
    part.row_size = (part.width * rsti_png_channels(png) * png->depth + 7) / 8;
    return part;
}

size_t rsti_png_scanlines_size(const rsti_png_samples *png)
{
    size_t size = 0;
    for (size_t i = 0; i < pass_count(png); i++) {
        const pass part = pass_at(png, i);
        size += part.height * (1 + part.row_size);
    }
    return size;
}

static inline int paeth(int left, int upper, int corner)
{
    const int to_left = abs(upper - corner), to_upper = abs(left - corner);
    const int to_corner = abs(left + upper - 2 * corner);
    const int nearer = to_upper < to_left ? upper : left;
    return to_corner < (to_upper < to_left ? to_upper : to_left) ? corner : nearer;
}

// `above` is NULL for a first row. `step` is the bytes from one pixel to the next, at least one.
static bool unfilter(int filter, uint8_t *row, const uint8_t *above, size_t size, size_t step)
{
    if (filter == FILTER_SUB || (filter == FILTER_PAETH && !above)) {
        for (size_t i = step; i < size; i++)
            row[i] = (uint8_t)(row[i] + row[i - step]);
    } else if (filter == FILTER_UP && above) {
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(row[i] + above[i]);
    } else if (filter == FILTER_AVERAGE) {
        for (size_t i = 0; i < size; i++)
            row[i] =
                (uint8_t)(row[i] + ((i < step ? 0 : row[i - step]) + (above ? above[i] : 0)) / 2);
    } else if (filter == FILTER_PAETH) {
        for (size_t i = 0; i < step; i++)
            row[i] = (uint8_t)(row[i] + above[i]);
        for (size_t i = step; i < size; i++)
            row[i] = (uint8_t)(row[i] + paeth(row[i - step], above[i], above[i - step]));
    }
    return filter < FILTER_COUNT;
}

static inline uint32_t sample_at(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth == 16) return (uint32_t)row[2 * index] << 8 | row[2 * index + 1];
    const size_t bit = index * depth;
    return (uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1);
}

// The colour that stands for no coverage, or one that no sample has.
static uint32_t key_sample(const rsti_png_samples *png, size_t channel)
{
    if (png->transparency.size == 0) return UINT32_MAX;
    return sample_at(png->transparency.data, channel, 16) & ((1u << png->depth) - 1);
}

// For one channel of up to eight bits. An index past the palette's end is black.
static void fill_table(const rsti_png_samples *png, rst_color table[256])
{
    const uint8_t *colors = png->palette.data, *alphas = png->transparency.data;
    const uint32_t largest = (1u << png->depth) - 1;
    for (size_t i = 0; i <= largest; i++) {
        const uint8_t grey = (uint8_t)(i * 255 / largest);
        if (!(png->color_type & PNG_HAS_PALETTE))
            table[i] = (rst_color){grey, grey, grey, i == key_sample(png, 0) ? 0 : 255};
        else if (3 * i < png->palette.size)
            table[i] = (rst_color){colors[3 * i], colors[3 * i + 1], colors[3 * i + 2],
                                   i < png->transparency.size ? alphas[i] : 255};
        else
            table[i] = (rst_color){0, 0, 0, 255};
    }
}

static void look_up_row(const rst_color *table, uint32_t depth, pass part, const uint8_t *row,
                        rst_color *pixels)
{
    for (size_t x = 0; x < part.width; x++)
        pixels[x * part.step_x] = table[depth == 8 ? row[x] : sample_at(row, x, depth)];
}

static inline void widen_row(const rsti_png_samples *png, uint32_t depth, pass part,
                             const uint8_t *row, uint8_t *pixels)
{
    const size_t channels = rsti_png_channels(png), spread = channels >= 3;
    const bool has_alpha = png->color_type & PNG_HAS_ALPHA;
    const uint32_t key[] = {key_sample(png, 0), key_sample(png, spread),
                            key_sample(png, 2 * spread)};
    for (size_t x = 0; x < part.width; x++, pixels += (size_t)part.step_x * depth / 2) {
        uint16_t color[4];
        bool is_key = true;
        for (size_t i = 0; i < 3; i++) {
            color[i] = (uint16_t)sample_at(row, x * channels + i * spread, depth);
            is_key &= color[i] == key[i];
        }
        color[3] = (uint16_t)(has_alpha ? sample_at(row, (x + 1) * channels - 1, depth)
                              : is_key  ? 0
                                        : UINT16_MAX);
        if (depth == 16) memcpy(pixels, color, sizeof color);
        for (size_t i = 0; depth == 8 && i < 4; i++)
            pixels[i] = (uint8_t)color[i];
    }
}

bool rsti_png_expand(const rsti_png_samples *png, uint8_t *scanlines, void *pixels)
{
    const uint32_t channels = rsti_png_channels(png), depth = png->depth;
    const size_t step = (channels * depth + 7) / 8, pixel_size = depth == 16 ? 8 : 4;
    rst_color table[256];
    if (step == 1) fill_table(png, table);
    for (size_t i = 0; i < pass_count(png); i++) {
        const pass part = pass_at(png, i);
        for (size_t y = 0; y < part.height; y++, scanlines += 1 + part.row_size) {
            uint8_t *row = scanlines + 1;
            if (!unfilter(scanlines[0], row, y ? scanlines - part.row_size : NULL, part.row_size,
                          step))
                return false;
            void *first =
                (uint8_t *)pixels + ((part.y + y * part.step_y) * png->width + part.x) * pixel_size;
            if (step == 1)
                look_up_row(table, depth, part, row, first);
            else if (depth == 8)
                widen_row(png, 8, part, row, first);
            else
                widen_row(png, 16, part, row, first);
        }
    }
    return true;
}
