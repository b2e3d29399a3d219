#include "difference.h"

#include <stdlib.h>
#include <string.h>

// Rows are taken in spans that stay in the cache. The loops are written for the vectoriser.
enum { SPAN = 256 };

static rst_image span_image(rst_color *pixels, int32_t count)
{
    return (rst_image){.pixels = pixels, .width = count, .height = 1, .format = RST_RGBA8_STRAIGHT};
}

static const uint8_t *straight_span(rst_image image, rst_rect span, rst_color *scratch)
{
    const rst_image part = rst_image_crop(image, span);
    if (image.format == RST_RGBA8_STRAIGHT) return part.pixels;
    rst_image_copy(span_image(scratch, span.width), part, NULL);
    return (const uint8_t *)scratch;
}

static uint32_t pixel_at(const uint8_t *bytes, int32_t index)
{
    uint32_t pixel;
    memcpy(&pixel, bytes + 4 * index, sizeof pixel);
    return pixel;
}

static uint8_t larger(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static uint8_t smaller(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

// Leaves a pixel of `excess` non-zero where that pixel differs.
static void compare_span(const uint8_t *expected, const uint8_t *actual, int32_t count,
                         uint8_t tolerance, uint8_t *restrict excess, rst_difference *total)
{
    for (int32_t i = 0; i < 4 * count; i++)
        excess[i] = (uint8_t)(larger(expected[i], actual[i]) - smaller(expected[i], actual[i]));
    for (int32_t i = 0; i < count; i++) {
        const bool visible = (pixel_at(expected, i) | pixel_at(actual, i)) >> 24 != 0;
        const uint32_t levels = pixel_at(excess, i) & (visible ? UINT32_MAX : 0);
        memcpy(excess + 4 * i, &levels, sizeof levels);
    }
    uint8_t most = total->max_difference;
    for (int32_t i = 0; i < 4 * count; i++) {
        most = larger(most, excess[i]);
        excess[i] = (uint8_t)(excess[i] - smaller(excess[i], tolerance));
    }
    uint32_t pixels = total->pixels;
    for (int32_t i = 0; i < count; i++)
        pixels += pixel_at(excess, i) != 0;
    *total = (rst_difference){pixels, most};
}

// Grey at a quarter of the contrast, over white.
static void paint_span(const uint8_t *expected, const uint8_t *excess, int32_t count,
                       rst_color *restrict picture)
{
    for (int32_t i = 0; i < count; i++) {
        const uint32_t pixel = pixel_at(expected, i);
        const uint32_t light = (pixel & 0xFF) + (pixel >> 7 & 0x1FE) + (pixel >> 16 & 0xFF);
        const uint16_t shade = (uint16_t)((uint16_t)(255 - light / 4) * (uint16_t)(pixel >> 24));
        const uint32_t grey = 255u - (shade >> 10);
        const uint32_t color = pixel_at(excess, i) ? 0xFFu : grey | grey << 8 | grey << 16;
        const uint32_t opaque = color | 0xFF000000u;
        memcpy(&picture[i], &opaque, sizeof opaque);
    }
}

static rst_difference compare_pixels(rst_image expected, rst_image actual,
                                     const rst_compare_desc *desc)
{
    static const uint8_t no_excess[4 * SPAN];
    rst_difference total = {0};
    for (int32_t y = 0; y < expected.height; y++) {
        for (int32_t x = 0; x < expected.width; x += SPAN) {
            const int32_t count = expected.width - x < SPAN ? expected.width - x : SPAN;
            const rst_rect span = {x, y, count, 1};
            rst_color scratch[3][SPAN];
            uint8_t excess[4 * SPAN];
            const uint8_t *wanted = straight_span(expected, span, scratch[0]);
            const uint8_t *found = straight_span(actual, span, scratch[1]);
            const bool alike = !memcmp(wanted, found, (size_t)count * sizeof(rst_color));
            if (!alike) compare_span(wanted, found, count, desc->tolerance, excess, &total);
            if (!desc->picture.pixels) continue;
            paint_span(wanted, alike ? no_excess : excess, count, scratch[2]);
            rst_image_copy(rst_image_crop(desc->picture, span), span_image(scratch[2], count),
                           NULL);
        }
    }
    return total;
}

static int32_t wide_sample(const rsti_png *png, size_t index)
{
    const void *samples = png->image.pixels;
    return png->wide ? ((const uint16_t *)samples)[index] : ((const uint8_t *)samples)[index] * 257;
}

// Differences are rounded up to whole levels, so that the least one counts.
static rst_difference compare_wide(const rsti_png *expected, const rsti_png *actual,
                                   const rst_compare_desc *desc)
{
    rst_difference total = {0};
    for (size_t i = 0; i < (size_t)actual->image.width * (size_t)actual->image.height; i++) {
        uint8_t narrow[4], levels = 0;
        const bool visible = wide_sample(expected, 4 * i + 3) || wide_sample(actual, 4 * i + 3);
        for (size_t channel = 0; channel < 4; channel++) {
            const int32_t wanted = wide_sample(expected, 4 * i + channel);
            const int32_t steps = visible ? abs(wanted - wide_sample(actual, 4 * i + channel)) : 0;
            levels = larger(levels, (uint8_t)((steps + 256) / 257));
            narrow[channel] = (uint8_t)(wanted >> 8);
        }
        const uint8_t excess[4] = {levels > desc->tolerance};
        total = (rst_difference){total.pixels + excess[0], larger(total.max_difference, levels)};
        if (desc->picture.pixels)
            paint_span(narrow, excess, 1, (rst_color *)desc->picture.pixels + i);
    }
    return total;
}

rst_difference rsti_png_compare(const rsti_png *expected, const rsti_png *actual,
                                const rst_compare_desc *desc)
{
    return expected->wide || actual->wide ? compare_wide(expected, actual, desc)
                                          : compare_pixels(expected->image, actual->image, desc);
}

bool rsti_check_comparable(rst_image image, const char *name, rst_error *error)
{
    if (!rst_image_check(image, name, error)) return false;
    const rst_format_info *format = rst_format_describe(image.format);
    return format->type == RST_CHANNELS_BYTE ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s: %s is not a colour format of 8 bits a channel",
                    name, format->name);
}

static bool same_size(rst_image a, rst_image b)
{
    return a.width == b.width && a.height == b.height;
}

bool rst_image_compare(rst_image expected, rst_image actual, const rst_compare_desc *desc,
                       rst_difference *difference, rst_error *error)
{
    const rst_compare_desc exact = {0};
    rst_difference unwanted;
    if (!desc) desc = &exact;
    if (!difference) difference = &unwanted;
    *difference = (rst_difference){0};
    if (!rsti_check_comparable(expected, "expected", error) ||
        !rsti_check_comparable(actual, "actual", error))
        return false;

    const int32_t area = expected.width * expected.height;
    if (!same_size(expected, actual)) {
        const int32_t other = actual.width * actual.height;
        *difference = (rst_difference){(uint32_t)(area > other ? area : other), UINT8_MAX};
        return rst_fail(error, RST_ERROR_FORMAT, "sizes differ: expected %dx%d, actual %dx%d",
                        expected.width, expected.height, actual.width, actual.height);
    }
    if (desc->picture.pixels) {
        if (!rsti_check_comparable(desc->picture, "picture", error)) return false;
        if (!same_size(expected, desc->picture))
            return rst_fail(error, RST_ERROR_ARGUMENT, "picture: its size is not %dx%d",
                            expected.width, expected.height);
    }
    *difference = compare_pixels(expected, actual, desc);
    return difference->pixels == 0 ||
           rst_fail(error, RST_ERROR_FORMAT, "pixels differ: %u of %d, by up to %d of 255 levels",
                    difference->pixels, area, difference->max_difference);
}
