#include "formats.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FARTHEST_GREY = 48 };

// The nearest surface is white and the farthest dark grey, which sets it off from empty black.
static void depth_to_grey(void *pixels, size_t count)
{
    const float *depths = pixels;
    float nearest = INFINITY, farthest = 0;
    for (size_t i = 0; i < count; i++) {
        if (depths[i] > 0 && depths[i] < nearest) nearest = depths[i];
        if (depths[i] > farthest) farthest = depths[i];
    }
    const double scale = farthest > nearest ? (255.0 - FARTHEST_GREY) / (farthest - nearest) : 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t grey = depths[i] > 0 ? (uint8_t)(255.5 - (depths[i] - nearest) * scale) : 0;
        memcpy((rst_color *)pixels + i, &(rst_color){grey, grey, grey, 255}, sizeof(rst_color));
    }
}

static void ids_to_colors(uint32_t *ids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const rst_color color = {(uint8_t)ids[i], (uint8_t)(ids[i] >> 8), (uint8_t)(ids[i] >> 16),
                                 255};
        memcpy(&ids[i], &color, sizeof color);
    }
}

// Of one or three floats a pixel. Rows run from the bottom up, and the negative scale means
// little-endian.
static rst_bytes encode_pfm(rst_image image, size_t channels, rst_error *error)
{
    char header[32];
    size_t size = (size_t)snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n",
                                   channels == 1 ? 'f' : 'F', image.width, image.height);
    const size_t row_size = (size_t)image.width * channels * sizeof(float);
    char *file = rst_allocate(NULL, size + row_size * (size_t)image.height, 1, error);
    if (!file) return (rst_bytes){0};
    memcpy(file, header, size);
    for (size_t y = (size_t)image.height; y-- > 0; size += row_size)
        memcpy(file + size, (const char *)image.pixels + y * row_size, row_size);
    return (rst_bytes){file, size};
}

rst_pixel_format pixel_format_of(const output_plan *plan, output_kind kind)
{
    if (kind == OUTPUT_DEPTH) return RST_FLOAT32;
    if (kind == OUTPUT_IDS) return RST_UINT32;
    const rst_image_format format = plan->formats[kind];
    return format == RST_IMAGE_HDR || format == RST_IMAGE_PFM ? RST_RGBA32F : RST_RGBA8;
}

rst_bytes encode_output(const output_plan *plan, output_kind kind, rst_image image,
                        rst_error *error)
{
    const rst_image_format format = plan->formats[kind];
    const size_t count = (size_t)image.width * (size_t)image.height;
    if (format == RST_IMAGE_PFM && kind == OUTPUT_DEPTH) return encode_pfm(image, 1, error);
    if (format == RST_IMAGE_PFM) {
        rst_normals_unpack(image.pixels, count);
        return encode_pfm(image, 3, error);
    }
    if (kind == OUTPUT_DEPTH) depth_to_grey(image.pixels, count);
    if (kind == OUTPUT_IDS) ids_to_colors(image.pixels, count);
    const rst_image drawn = image;
    if (kind != OUTPUT_COLOR || format == RST_IMAGE_PNG) image.format = RST_RGBA8_STRAIGHT;
    // In place, which spares the encoder a copy in fresh memory.
    if (kind == OUTPUT_COLOR && format == RST_IMAGE_PNG) rst_image_copy(image, drawn, NULL);
    const rst_encode_options options = {.format = format, .quick = plan->frames > 1};
    return rst_image_encode(image, &options, error);
}
