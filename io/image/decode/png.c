// A PNG's chunks. Screenshots and textures are nearly always plain 8-bit RGB or RGBA, which is
// unfiltered with vectors; png_samples.c reads the rest.
#include "decoders.h"
#include "io/image/bytes.h"
#include "io/image/deflate/deflate.h"
#include "io/image/png_format.h"
#include "png_samples.h"

#include <rastrum/image_file.h>
#include <string.h>

typedef struct chunk {
    const uint8_t *type, *data;
    size_t size;
} chunk;

typedef struct png_layout {
    rsti_png_samples samples;
    chunk first_data;
    size_t data_size; ///< Of all IDAT chunks.
    bool animated;
} png_layout;

static chunk chunk_at(const uint8_t *start)
{
    return (chunk){.type = start + 4, .data = start + 8, .size = rsti_big32(start)};
}

static bool is_type(chunk part, const char *type)
{
    return !memcmp(part.type, type, 4);
}

static bool damaged(const char *cause, rst_error *error)
{
    return rst_fail(error, RST_ERROR_FORMAT, "damaged PNG: %s", cause);
}

static bool out_of_memory(rst_error *error)
{
    return rst_fail(error, RST_ERROR_MEMORY, "out of memory for decoding a PNG");
}

static bool is_critical(chunk part)
{
    return (part.type[0] & 0x20) == 0;
}

static bool holds_pixels(chunk part)
{
    return is_critical(part) && !is_type(part, "IEND");
}

// False unless a whole chunk lies at `offset`.
static bool check_length(rst_bytes file, size_t offset, chunk *part)
{
    if (file.size < offset + CHUNK_OVERHEAD) return false;
    *part = chunk_at((const uint8_t *)file.data + offset);
    return part->size <= file.size - offset - CHUNK_OVERHEAD;
}

static bool check_chunk(rst_bytes file, size_t offset, bool lenient, chunk *part, rst_error *error)
{
    if (!check_length(file, offset, part)) {
        rsti_truncated(file, error);
        return false;
    }
    if (lenient && !holds_pixels(*part)) return true;
    if (rsti_crc32(part->type, part->size + 4) == rsti_big32(part->data + part->size)) return true;
    return rst_fail(error, RST_ERROR_FORMAT, "damaged PNG: wrong checksum in the chunk at byte %zu",
                    offset);
}

static bool read_header(rst_bytes file, chunk *part, rst_error *error)
{
    if (file.size >= SIGNATURE_SIZE && memcmp(file.data, PNG_SIGNATURE, SIGNATURE_SIZE) != 0) {
        damaged("its line endings were converted; mark it as binary", error);
        return false;
    }
    if (!check_chunk(file, SIGNATURE_SIZE, false, part, error)) return false;
    if (!is_type(*part, "IHDR") || part->size != HEADER_SIZE) return damaged("no header", error);
    return (rsti_big32(part->data) | rsti_big32(part->data + 4)) <= INT32_MAX ||
           damaged("impossible size", error);
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    chunk header;
    if (!read_header(file, &header, error)) return false;
    image->width = (int32_t)rsti_big32(header.data);
    image->height = (int32_t)rsti_big32(header.data + 4);
    return true;
}

static bool read_kind(const uint8_t *header, rsti_png_samples *samples, rst_error *error)
{
    // By colour type, the sum of the depths that it may have.
    static const uint8_t depths[] = {
        1 + 2 + 4 + 8 + 16, 0, 8 + 16, 1 + 2 + 4 + 8, 8 + 16, 0, 8 + 16};
    const uint32_t depth = header[8], type = header[9];
    *samples =
        (rsti_png_samples){rsti_big32(header), rsti_big32(header + 4), depth, type, header[12]};
    if (type >= sizeof depths || !(depth & depths[type]) || depth & (depth - 1))
        return damaged("impossible colour type or bit depth", error);
    return (!header[10] && !header[11] && header[12] <= 1) ||
           damaged("unknown method of compression, filtering or interlacing", error);
}

static bool fits_as_transparency(const rsti_png_samples *samples, size_t size)
{
    if (samples->color_type & PNG_HAS_PALETTE) return size <= samples->palette.size / 3;
    return !(samples->color_type & PNG_HAS_ALPHA) && size == 2 * (size_t)rsti_png_channels(samples);
}

// A tRNS chunk that is out of place or of the wrong size is passed over, as viewers do.
static bool take_chunk(png_layout *layout, chunk part, rst_error *error)
{
    rsti_png_samples *samples = &layout->samples;
    const bool early = layout->data_size == 0;
    if (is_type(part, "IDAT")) {
        if (early) layout->first_data = part;
        layout->data_size += part.size;
    } else if (is_type(part, "PLTE")) {
        if (!early || !(samples->color_type & PNG_HAS_PALETTE)) return true;
        if (samples->palette.data || part.size % 3 || part.size / 3 > 256)
            return damaged("impossible palette", error);
        samples->palette = (rst_bytes){part.data, part.size};
    } else if (is_type(part, "tRNS")) {
        if (early && !samples->transparency.data && fits_as_transparency(samples, part.size))
            samples->transparency = (rst_bytes){part.data, part.size};
    } else if (is_critical(part) && early) {
        return damaged("unknown critical chunk", error);
    }
    layout->animated |= is_type(part, "acTL");
    return true;
}

// Verifies every checksum up to IEND. A lenient reading stops where the pixel data does.
static bool read_layout(rst_bytes file, bool lenient, png_layout *layout, rst_error *error)
{
    chunk part;
    if (!read_header(file, &part, error) || !read_kind(part.data, &layout->samples, error))
        return false;
    size_t offset = SIGNATURE_SIZE + CHUNK_OVERHEAD + HEADER_SIZE;
    for (;; offset += CHUNK_OVERHEAD + part.size) {
        if (lenient && layout->data_size > 0 && !rsti_holds(file, offset + 4, "IDAT")) return true;
        if (!check_chunk(file, offset, lenient, &part, error)) return false;
        if (is_type(part, "IEND")) return layout->data_size > 0 || damaged("no pixel data", error);
        if (!take_chunk(layout, part, error)) return false;
    }
}

static uint8_t *join_data(const png_layout *layout, rst_error *error)
{
    uint8_t *joined = rst_allocate(NULL, layout->data_size, 1, error);
    size_t size = 0;
    for (chunk part = layout->first_data; joined && size < layout->data_size;
         part = chunk_at(part.data + part.size + 4)) {
        if (!is_type(part, "IDAT")) continue;
        memcpy(joined + size, part.data, part.size);
        size += part.size;
    }
    return joined;
}

static bool inflate_data(const png_layout *layout, bool lenient, uint8_t *scanlines, size_t size,
                         rst_error *error)
{
    const bool split = layout->first_data.size < layout->data_size;
    uint8_t *joined = split ? join_data(layout, error) : NULL;
    if (split && !joined) return false;
    const rst_bytes packed = {split ? joined : layout->first_data.data, layout->data_size};
    const rsti_inflate_status status = rsti_zlib_inflate(packed, scanlines, size, lenient);
    rst_free(NULL, joined);
    if (status == RSTI_INFLATE_NO_MEMORY) return out_of_memory(error);
    return status == RSTI_INFLATED ||
           damaged("its pixel data is corrupt or of the wrong length", error);
}

// The scanlines are inflated into the end of the image's own buffer, which halves the memory.
static bool decode_truecolor(const png_layout *layout, bool lenient, rst_image *image,
                             rst_error *error)
{
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const size_t size = rsti_png_scanlines_size(&layout->samples);
    const size_t end = (height + RSTI_UNFILTER_ROWS) * width * sizeof(rst_color) + height;
    image->pixels = rst_allocate(NULL, end + 1, 1, error);
    if (!image->pixels) return false;
    uint8_t *scanlines = (uint8_t *)image->pixels + end - size;
    scanlines[size] = 0;
    return inflate_data(layout, lenient, scanlines, size, error) &&
           (rsti_png_unfilter(*image, scanlines, rsti_png_channels(&layout->samples)) ||
            damaged("unknown filter", error));
}

// Leaves 16-bit samples as they are.
static bool decode_any(const png_layout *layout, bool lenient, rst_image *image, rst_error *error)
{
    const rsti_png_samples *samples = &layout->samples;
    const size_t size = rsti_png_scanlines_size(samples);
    image->pixels = rst_allocate(NULL, (size_t)samples->width * samples->height,
                                 samples->depth == 16 ? 8 : 4, error);
    uint8_t *scanlines = image->pixels ? rst_allocate(NULL, size, 1, error) : NULL;
    const bool ok =
        scanlines && inflate_data(layout, lenient, scanlines, size, error) &&
        (rsti_png_expand(samples, scanlines, image->pixels) || damaged("unknown filter", error));
    rst_free(NULL, scanlines);
    return ok;
}

static bool read_png(rst_bytes file, bool lenient, rsti_png *png, rst_error *error)
{
    png_layout layout = {0};
    if (!read_layout(file, lenient, &layout, error)) return false;
    const rsti_png_samples *samples = &layout.samples;
    if (samples->color_type & PNG_HAS_PALETTE && samples->palette.size == 0)
        return damaged("no palette", error);
    if (rsti_png_scanlines_size(samples) / RSTI_MAX_EXPANSION > layout.data_size)
        return damaged("too little pixel data for its size", error);
    png->wide = samples->depth == 16;
    png->animated = layout.animated;
    const bool plain = rsti_png_channels(samples) >= 3 && samples->depth == 8 &&
                       !samples->interlaced && samples->transparency.size == 0;
    return (plain ? decode_truecolor : decode_any)(&layout, lenient, &png->image, error);
}

static void round_to_bytes(rsti_png *png)
{
    uint8_t *bytes = png->image.pixels;
    const size_t samples = (size_t)png->image.width * (size_t)png->image.height * 4;
    for (size_t i = 0; png->wide && i < samples; i++) {
        uint16_t sample;
        memcpy(&sample, bytes + 2 * i, sizeof sample);
        bytes[i] = (uint8_t)((sample + 128) / 257);
    }
}

rsti_png rsti_png_read(rst_bytes file, rst_error *error)
{
    rsti_png png = {0};
    if (rsti_check_png(file, error)) png.image = rst_image_describe(file, error);
    if (png.image.width == 0 || read_png(file, false, &png, error)) return png;
    rst_image_destroy(png.image);
    return (rsti_png){0};
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    rsti_png png = {.image = *image};
    const bool read = read_png(file, options->lenient, &png, error);
    if (read) round_to_bytes(&png);
    *image = png.image;
    return read;
}

const rsti_decoder rsti_png_decoder = {measure, decode};
