// PNG, JPEG, BMP, TGA and HDR, through stb_image_write. It ignores failed writes, so it only ever
// writes to memory. Its sizes are ints, which RST_MAX_IMAGE_SIZE keeps from overflowing.
#include "encoders.h"
#include "io/image/deflate/deflate.h"
#include "io/image/png_format.h"

/// Up to 90, stb_image_write halves the resolution of colours, which blurs a render's edges.
enum { DEFAULT_JPEG_QUALITY = 92 };

// stb_image_write passes nothing of the caller's to its compressor.
static _Thread_local bool compress_quickly;

static unsigned char *deflate_scanlines(unsigned char *scanlines, int size, int *packed_size)
{
    size_t length = 0;
    uint8_t *packed = rsti_deflate_scanlines(scanlines, (size_t)size, compress_quickly, &length);
    *packed_size = (int)length;
    return packed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ASSERT(condition) ((void)0)
#define STBIW_MALLOC(size) rst_allocate(NULL, (size_t)(size), 1, NULL)
#define STBIW_REALLOC(memory, size) NULL // Only its own compressor reallocates.
#define STBIW_FREE(memory) rst_free(NULL, memory)
#define STBIW_ZLIB_COMPRESS(data, size, packed_size, level) \
    ((void)(level), deflate_scanlines(data, size, packed_size))
#define STBIW_CRC32(data, size) rsti_crc32(data, (size_t)(size))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

// On rendered pictures the Sub filter, which costs next to nothing, packs about as well as trying
// all five. The setting is a variable of this file.
__attribute__((constructor)) static void choose_filter(void)
{
    stbi_write_force_png_filter = FILTER_SUB;
}

static void append(void *file, void *data, int size)
{
    rsti_file_append(file, data, (size_t)size);
}

rst_bytes rsti_stb_encode(rst_image image, rst_encode_options options, rst_error *error)
{
    compress_quickly = options.quick;
    const int width = image.width, height = image.height;
    rsti_file_buffer file = {0};
    int done = 0;
    switch (options.format) {
    case RST_IMAGE_JPEG:
        done = stbi_write_jpg_to_func(append, &file, width, height, 4, image.pixels,
                                      options.quality ? options.quality : DEFAULT_JPEG_QUALITY);
        break;
    case RST_IMAGE_BMP:
        done = stbi_write_bmp_to_func(append, &file, width, height, 4, image.pixels);
        break;
    case RST_IMAGE_TGA:
        done = stbi_write_tga_to_func(append, &file, width, height, 4, image.pixels);
        break;
    case RST_IMAGE_HDR:
        done = stbi_write_hdr_to_func(append, &file, width, height, 4, image.pixels);
        break;
    default: done = stbi_write_png_to_func(append, &file, width, height, 4, image.pixels, 0); break;
    }
    file.failed |= !done;
    return rsti_file_finish(file, error);
}
