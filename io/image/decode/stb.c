// TGA, and BMP without a palette, through stb_image.
#include "decoders.h"

#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>

// A damaged file can leave parts of stb's buffers unwritten.
static void *allocate_zeros(size_t size)
{
    void *memory = rst_allocate(NULL, size, 1, NULL);
    return memory ? memset(memory, 0, size) : NULL;
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_SIMD
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS RST_MAX_IMAGE_SIZE
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) allocate_zeros(size)
#define STBI_REALLOC_SIZED(memory, old_size, size) NULL // These two formats never reallocate.
#define STBI_FREE(memory) rst_free(NULL, memory)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

// From memory, stb reads zeros past the end and reports success. Through callbacks it can be
// caught.
typedef struct source {
    rst_bytes file;
    size_t at;
    /// The first read goes to stb's own buffer, which it asks to fill however little it needs.
    /// That buffer dies before this struct, so only its distance is kept.
    uintptr_t read_ahead;
    bool overrun;
} source;

static size_t take(source *from, int wanted)
{
    const size_t left = from->file.size - from->at, size = wanted > 0 ? (size_t)wanted : 0;
    const size_t taken = size < left ? size : left;
    from->at += taken;
    return taken;
}

static int read_bytes(void *user, char *data, int wanted)
{
    source *from = user;
    const uintptr_t place = (uintptr_t)data - (uintptr_t)from;
    if (!from->read_ahead) from->read_ahead = place;
    const size_t size = take(from, wanted);
    memcpy(data, (const char *)from->file.data + from->at - size, size);
    if ((int)size < wanted && (size == 0 || place != from->read_ahead)) from->overrun = true;
    return (int)size;
}

static void skip_bytes(void *user, int count)
{
    take(user, count);
}

static int is_at_end(void *user)
{
    const source *from = user;
    return from->at == from->file.size;
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    int width, height;
    const int size = file.size < INT32_MAX ? (int)file.size : INT32_MAX;
    if (!stbi_info_from_memory(file.data, size, &width, &height, NULL))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "not a readable %s image: damaged, or of a rare kind",
                        rst_image_format_name(rst_image_format_of_bytes(file)));
    image->width = width;
    image->height = height < 0 && height > INT32_MIN ? -height : height; // A top-down BMP.
    return true;
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    (void)options;
    if ((size_t)image->width * (size_t)image->height / RSTI_MAX_EXPANSION > file.size)
        return rsti_truncated(file, error);
    source from = {.file = file};
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    int width, height, channels;
    image->pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels, 4);
    if (from.overrun) return rsti_truncated(file, error);
    if (!image->pixels) {
        const char *reason = stbi_failure_reason() ? stbi_failure_reason() : "damaged file";
        return rst_fail(error,
                        strcmp(reason, "Out of memory") ? RST_ERROR_FORMAT : RST_ERROR_MEMORY,
                        "cannot decode the image: %s", reason);
    }
    image->width = width;
    image->height = height;
    return true;
}

const rsti_decoder rsti_stb_decoder = {measure, decode};
