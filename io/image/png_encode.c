// Writes PNG files. libdeflate takes nearly all of the time, so what counts is how many bytes it is
// given and at which level.
#include "png_format.h"

#include <rastrum/image_file.h>

#include <libdeflate.h>
#include <spng.h>
#include <string.h>

enum { MAX_COLORS = 256, SLOT_BITS = 10, SLOT_COUNT = 1 << SLOT_BITS };
/// More than the signature, a palette and the other chunks' frames take.
enum { MAX_OVERHEAD = 128 + 4 * MAX_COLORS };

typedef struct png_writer {
    rst_image image;
    rst_color *spare_row;
    uint8_t *scanlines;
    size_t size;
    size_t changes; ///< Pixels that differ from their left neighbours.

    rst_color palette[MAX_COLORS];
    size_t color_count;         ///< 0 for an RGBA file.
    uint16_t slots[SLOT_COUNT]; ///< A hash table of places in the palette, plus 1.
} png_writer;

static const uint8_t *straight_row(const png_writer *writer, int32_t y)
{
    const rst_image row = rst_image_crop(writer->image, (rst_rect){0, y, writer->image.width, 1});
    if (row.format == RST_RGBA8_STRAIGHT) return row.pixels;
    rst_image_copy((rst_image){writer->spare_row, row.width, 1, 0, RST_RGBA8_STRAIGHT}, row, NULL);
    return (const uint8_t *)writer->spare_row;
}

static uint32_t pixel_at(const uint8_t *row, size_t x)
{
    uint32_t pixel;
    memcpy(&pixel, row + sizeof pixel * x, sizeof pixel);
    return pixel;
}

// On rendered pictures the Sub filter, which costs next to nothing, packs about as well as Paeth.
static void fill_with_differences(png_writer *writer)
{
    const size_t width = (size_t)writer->image.width;
    for (int32_t y = 0; y < writer->image.height; y++) {
        const uint8_t *row = straight_row(writer, y);
        writer->scanlines[writer->size++] = FILTER_SUB;
        uint8_t *restrict line = memcpy(writer->scanlines + writer->size, row, 4);
        for (size_t i = 4; i < 4 * width; i++)
            line[i] = (uint8_t)(row[i] - row[i - 4]);
        uint32_t changes = 0;
        for (size_t x = 1; x < width; x++)
            changes += pixel_at(row, x) != pixel_at(row, x - 1);
        writer->changes += changes;
        writer->size += 4 * width;
    }
}

// The colour's place in the palette, which it joins if it is new. MAX_COLORS if there is no room.
static size_t find_color(png_writer *writer, uint32_t pixel)
{
    size_t slot = pixel * 0x9E3779B1u >> (32 - SLOT_BITS);
    for (; writer->slots[slot]; slot = (slot + 1) % SLOT_COUNT)
        if (!memcmp(&writer->palette[writer->slots[slot] - 1], &pixel, sizeof pixel))
            return writer->slots[slot] - 1u;
    if (writer->color_count == MAX_COLORS) return MAX_COLORS;
    memcpy(&writer->palette[writer->color_count], &pixel, sizeof pixel);
    writer->slots[slot] = (uint16_t)++writer->color_count;
    return writer->color_count - 1;
}

// False if the image has too many colours.
static bool fill_with_indices(png_writer *writer)
{
    const size_t width = (size_t)writer->image.width;
    for (int32_t y = 0; y < writer->image.height; y++) {
        const uint8_t *row = straight_row(writer, y);
        writer->scanlines[writer->size++] = FILTER_NONE;
        uint8_t *line = writer->scanlines + writer->size;
        for (size_t x = 0; x < width; writer->changes++) {
            const uint32_t pixel = pixel_at(row, x);
            const size_t index = find_color(writer, pixel);
            if (index == MAX_COLORS) return false;
            do
                line[x++] = (uint8_t)index;
            while (x < width && pixel_at(row, x) == pixel);
        }
        writer->size += width;
    }
    return true;
}

static uint8_t *put_word(uint8_t *at, size_t word)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        *at++ = (uint8_t)(word >> shift);
    return at;
}

// Frames the `size` bytes of data that lie 8 bytes after `start`, and returns the chunk's end.
static uint8_t *frame_chunk(uint8_t *start, const char type[4], size_t size)
{
    const uint8_t *summed = memcpy(put_word(start, size), type, 4);
    return put_word(start + 8 + size, libdeflate_crc32(0, summed, 4 + size));
}

static uint8_t *put_header(uint8_t *at, const png_writer *writer)
{
    memcpy(at, PNG_SIGNATURE, SIGNATURE_SIZE);
    at += SIGNATURE_SIZE;
    const uint8_t format[5] = {8, writer->color_count ? SPNG_COLOR_TYPE_INDEXED
                                                      : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    memcpy(put_word(put_word(at + 8, (size_t)writer->image.width), (size_t)writer->image.height),
           format, sizeof format);
    return frame_chunk(at, "IHDR", HEADER_SIZE);
}

static uint8_t *put_palette(uint8_t *at, const png_writer *writer)
{
    bool opaque = true;
    for (size_t i = 0; i < writer->color_count; i++) {
        memcpy(at + 8 + 3 * i, &writer->palette[i], 3);
        opaque = opaque && writer->palette[i].a == UINT8_MAX;
    }
    at = frame_chunk(at, "PLTE", 3 * writer->color_count);
    if (opaque) return at;
    for (size_t i = 0; i < writer->color_count; i++)
        at[8 + i] = writer->palette[i].a;
    return frame_chunk(at, "tRNS", writer->color_count);
}

// Level 2 is the quicker over flat areas. Over detail level 1 takes about half as long, for a file
// a twentieth larger.
static int choose_level(const png_writer *writer)
{
    return writer->changes > (size_t)writer->image.width * (size_t)writer->image.height / 3 ? 1 : 2;
}

static rst_bytes pack(const png_writer *writer)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(choose_level(writer));
    if (!compressor) return (rst_bytes){0};
    const size_t room = libdeflate_zlib_compress_bound(compressor, writer->size);
    uint8_t *file = rst_allocate(NULL, MAX_OVERHEAD + room, 1, NULL), *at = file;
    if (file) {
        at = put_header(at, writer);
        if (writer->color_count) at = put_palette(at, writer);
        const size_t size =
            libdeflate_zlib_compress(compressor, writer->scanlines, writer->size, at + 8, room);
        at = frame_chunk(frame_chunk(at, "IDAT", size), "IEND", 0);
    }
    libdeflate_free_compressor(compressor);
    return (rst_bytes){file, file ? (size_t)(at - file) : 0};
}

static rst_bytes encode(rst_image image, bool tries_palette, rst_error *error)
{
    if (!rst_image_check(image, "PNG", error)) return (rst_bytes){0};
    if (image.format >= RST_FLOAT32) {
        rst_fail(error, RST_ERROR_ARGUMENT, "PNG: not a colour format");
        return (rst_bytes){0};
    }
    const size_t row_size = (size_t)image.width * sizeof(rst_color);
    rst_color *memory = rst_allocate(NULL, (size_t)image.height + 1, row_size + 1, error);
    if (!memory) return (rst_bytes){0};
    const png_writer empty = {image, memory, (uint8_t *)memory + row_size};
    png_writer writer = empty;
    if (!tries_palette || !fill_with_indices(&writer)) {
        writer = empty;
        fill_with_differences(&writer);
    }
    const rst_bytes file = pack(&writer);
    rst_free(NULL, memory);
    if (!file.data)
        rst_fail(error, RST_ERROR_MEMORY, "out of memory for encoding a %dx%d PNG", image.width,
                 image.height);
    return file;
}

rst_bytes rst_png_encode(rst_image image, rst_error *error)
{
    return encode(image, false, error);
}

rst_bytes rst_png_encode_indexed(rst_image image, rst_error *error)
{
    return encode(image, true, error);
}

bool rst_png_write(const char *path, rst_image image, rst_error *error)
{
    const rst_bytes file = rst_png_encode(image, error);
    const bool written = file.data && rst_file_write(path, file, error);
    rst_bytes_free(file);
    return written;
}
