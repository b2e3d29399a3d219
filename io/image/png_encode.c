#include <rastrum/image_file.h>

#include <libdeflate.h>

// On rendered pictures the Sub filter, which costs next to nothing, packs about as well as Paeth.
// Level 2 packs better than level 1, and is quicker over empty backgrounds.
enum { COMPRESSION_LEVEL = 2, SUB_FILTER = 1 };

static unsigned char *compress_scanlines(const unsigned char *scanlines, int size, int *packed_size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor) return NULL;
    const size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *packed = rst_allocate(NULL, room, 1, NULL);
    if (packed)
        *packed_size =
            (int)libdeflate_zlib_compress(compressor, scanlines, (size_t)size, packed, room);
    libdeflate_free_compressor(compressor);
    return packed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) rst_allocate(NULL, (size_t)(size), 1, NULL)
#define STBIW_REALLOC_SIZED(memory, old_size, size) NULL // Only stb's own compressor reallocates.
#define STBIW_FREE(memory) rst_free(NULL, memory)
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#define STBIW_ZLIB_COMPRESS(data, size, packed_size, level) \
    ((void)(level), compress_scanlines(data, size, packed_size))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

// stb takes its filter from a variable private to this file. Setting it per call would be a race.
__attribute__((constructor)) static void choose_filter(void)
{
    stbi_write_force_png_filter = SUB_FILTER;
}

rst_bytes rst_png_encode(rst_image image, rst_error *error)
{
    if (!rst_image_check(image, "PNG", error)) return (rst_bytes){0};
    rst_image copy = {0};
    const bool packed = image.stride == 0 || image.stride == (ptrdiff_t)image.width * 4;
    if (!packed || image.format != RST_RGBA8_STRAIGHT) {
        copy = rst_image_create(image.width, image.height, RST_RGBA8_STRAIGHT, error);
        if (!copy.pixels || !rst_image_copy(copy, image, error)) {
            rst_image_destroy(copy);
            return (rst_bytes){0};
        }
        image = copy;
    }
    int size = 0;
    const void *file = stbi_write_png_to_mem(image.pixels, 0, image.width, image.height, 4, &size);
    rst_image_destroy(copy);
    if (file) return (rst_bytes){file, (size_t)size};
    rst_fail(error, RST_ERROR_MEMORY, "out of memory for encoding a %dx%d PNG", image.width,
             image.height);
    return (rst_bytes){0};
}

bool rst_png_write(const char *path, rst_image image, rst_error *error)
{
    const rst_bytes file = rst_png_encode(image, error);
    const bool written = file.data && rst_file_write(path, file, error);
    rst_bytes_free(file);
    return written;
}
