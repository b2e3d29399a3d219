// The table of pixel formats, and how images lie in memory.
#ifndef RASTER_FORMAT_H
#define RASTER_FORMAT_H

#include <rastrum/cpu.h>
#include <rastrum/texture.h>

enum { RSTI_FORMAT_COUNT = RST_DXT5 + 1, RSTI_COMPRESSED_SIDE = 4, RSTI_LARGEST_PIXEL = 16 };

// By rst_pixel_format, for formats that have been checked.
extern const rst_format_info rsti_pixel_formats[RSTI_FORMAT_COUNT];

enum { RSTI_TEXTURE_FORMAT_COUNT = RST_TEXTURE_R8 + 1 };

// What a texture stores, by rst_texture_format.
extern const rst_pixel_format rsti_texel_formats[RSTI_TEXTURE_FORMAT_COUNT];

// The blocks that span so many pixels. A pixel that is not compressed is a block by itself.
static inline int32_t rsti_blocks_in(rst_pixel_format format, int32_t pixels)
{
    if (rsti_pixel_formats[format].block_side == 1) return pixels;
    return (pixels + RSTI_COMPRESSED_SIDE - 1) / RSTI_COMPRESSED_SIDE;
}

static inline ptrdiff_t rsti_row_size(rst_image image)
{
    return (ptrdiff_t)rsti_blocks_in(image.format, image.width) *
           rsti_pixel_formats[image.format].size;
}

static inline ptrdiff_t rsti_image_stride(rst_image image)
{
    return image.stride ? image.stride : rsti_row_size(image);
}

// Checks the size and the format alone.
bool rsti_image_check_shape(rst_image image, const char *name, rst_error *error);

// rst_image_copy without its checks. With `keep_straight`, colours are neither multiplied by alpha
// nor divided by it.
void rsti_image_convert(rst_image to, rst_image from, bool keep_straight);

typedef struct rsti_convert_kernel {
    void (*convert)(rst_image to, rst_image from, bool keep_straight);
} rsti_convert_kernel;

// By `isa - RST_ISA_BASELINE`.
extern const rsti_convert_kernel *const rsti_convert_kernels[RST_ISA_COUNT];

#endif
