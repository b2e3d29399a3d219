// Screenshots and textures are nearly always plain 8-bit RGB or RGBA. Those are inflated by
// libdeflate and unfiltered with vectors, several times as fast as libspng, which reads the rest.
#include "decoders.h"
#include "io/image/bytes.h"
#include "io/image/png_format.h"

#include <libdeflate.h>
#include <rastrum/image_file.h>
#include <spng.h>
#include <string.h>

typedef struct chunk {
    const uint8_t *type, *data;
    size_t size;
} chunk;

typedef struct png_layout {
    struct spng_ihdr header;
    chunk first_data;
    size_t data_size; ///< Of all IDAT chunks.
    bool unusual;     ///< Has a colour key or an unknown critical chunk.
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
    if (libdeflate_crc32(0, part->type, part->size + 4) == rsti_big32(part->data + part->size))
        return true;
    return rst_fail(error, RST_ERROR_FORMAT, "damaged PNG: wrong checksum in the chunk at byte %zu",
                    offset);
}

static bool read_header(rst_bytes file, struct spng_ihdr *header, rst_error *error)
{
    if (file.size >= SIGNATURE_SIZE && memcmp(file.data, PNG_SIGNATURE, SIGNATURE_SIZE) != 0)
        return damaged("its line endings were converted; mark it as binary", error);
    chunk part;
    if (!check_chunk(file, SIGNATURE_SIZE, false, &part, error)) return false;
    if (!is_type(part, "IHDR") || part.size != HEADER_SIZE) return damaged("no header", error);
    const uint8_t *field = part.data;
    *header = (struct spng_ihdr){
        rsti_big32(field), rsti_big32(field + 4), field[8], field[9], field[10], field[11],
        field[12]};
    return (header->width | header->height) <= INT32_MAX || damaged("impossible size", error);
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    struct spng_ihdr header = {0};
    if (!read_header(file, &header, error)) return false;
    image->width = (int32_t)header.width;
    image->height = (int32_t)header.height;
    return true;
}

// Verifies every checksum up to IEND, which libspng does only as far as it reads. A lenient reading
// stops where the pixel data does.
static bool read_layout(rst_bytes file, bool lenient, png_layout *layout, rst_error *error)
{
    if (!read_header(file, &layout->header, error)) return false;
    size_t offset = SIGNATURE_SIZE + CHUNK_OVERHEAD + HEADER_SIZE;
    for (chunk part;; offset += CHUNK_OVERHEAD + part.size) {
        if (lenient && layout->data_size > 0 && !rsti_holds(file, offset + 4, "IDAT")) return true;
        if (!check_chunk(file, offset, lenient, &part, error)) return false;
        if (is_type(part, "IEND")) return layout->data_size > 0 || damaged("no pixel data", error);
        if (is_type(part, "IDAT")) {
            if (layout->data_size == 0) layout->first_data = part;
            layout->data_size += part.size;
        }
        layout->animated |= is_type(part, "acTL");
        layout->unusual |= is_type(part, "tRNS") ||
                           (is_critical(part) && !is_type(part, "IDAT") && !is_type(part, "PLTE"));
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

static bool inflate_data(const png_layout *layout, uint8_t *scanlines, size_t size,
                         rst_error *error)
{
    const bool split = layout->first_data.size < layout->data_size;
    uint8_t *joined = split ? join_data(layout, error) : NULL;
    if (split && !joined) return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool inflated =
        inflater &&
        libdeflate_zlib_decompress(inflater, split ? joined : layout->first_data.data,
                                   layout->data_size, scanlines, size, NULL) == LIBDEFLATE_SUCCESS;
    rst_free(NULL, joined);
    if (!inflater) return out_of_memory(error);
    libdeflate_free_decompressor(inflater);
    return inflated || damaged("its pixel data is corrupt or of the wrong length", error);
}

// The scanlines are inflated into the end of the image's own buffer, which halves the memory.
static bool decode_truecolor(const png_layout *layout, rst_image *image, rst_error *error)
{
    const size_t channels = layout->header.color_type == SPNG_COLOR_TYPE_TRUECOLOR ? 3 : 4;
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const size_t size = (1 + width * channels) * height;
    const size_t end = (height + RSTI_UNFILTER_ROWS) * width * sizeof(rst_color) + height;
    image->pixels = rst_allocate(NULL, end + 1, 1, error);
    if (!image->pixels) return false;
    uint8_t *scanlines = (uint8_t *)image->pixels + end - size;
    scanlines[size] = 0;
    return inflate_data(layout, scanlines, size, error) &&
           (rsti_png_unfilter(*image, scanlines, channels) || damaged("unknown filter", error));
}

// libspng gets only the chunks that decide the pixels. It would parse the others, unpack their
// text, and give up after a thousand.
typedef struct chunk_feed {
    rst_bytes file;
    bool indexed;
    size_t at, end; ///< What is left of the signature or the present chunk.
} chunk_feed;

static bool find_next_chunk(chunk_feed *feed)
{
    for (chunk part; check_length(feed->file, feed->at, &part); feed->at = feed->end) {
        feed->end = feed->at + CHUNK_OVERHEAD + part.size;
        if (is_type(part, "PLTE") ? feed->indexed : is_critical(part) || is_type(part, "tRNS"))
            return true;
    }
    return false;
}

static int feed_chunks(spng_ctx *reader, void *user, void *destination, size_t size)
{
    (void)reader;
    chunk_feed *feed = user;
    for (size_t done = 0; done < size;) {
        if (feed->at == feed->end && !find_next_chunk(feed)) return SPNG_IO_EOF;
        const size_t step = size - done < feed->end - feed->at ? size - done : feed->end - feed->at;
        memcpy((uint8_t *)destination + done, (const uint8_t *)feed->file.data + feed->at, step);
        feed->at += step;
        done += step;
    }
    return 0;
}

// Leaves 16-bit samples as they are.
static bool decode_with_spng(rst_bytes file, const struct spng_ihdr *header, bool lenient,
                             rst_image *image, rst_error *error)
{
    const bool wide = header->bit_depth == 16;
    const size_t size = (size_t)image->width * (size_t)image->height * (wide ? 8 : 4);
    image->pixels = rst_allocate(NULL, size, 1, error);
    if (!image->pixels) return false;
    spng_ctx *reader = spng_ctx_new(lenient ? SPNG_CTX_IGNORE_ADLER32 : 0);
    if (!reader) return out_of_memory(error);
    // A colour key with a wrong checksum gets this far only in a lenient reading.
    spng_set_crc_action(reader, SPNG_CRC_ERROR, SPNG_CRC_USE);
    chunk_feed feed = {file, header->color_type == SPNG_COLOR_TYPE_INDEXED, 0, SIGNATURE_SIZE};
    int status = spng_set_png_stream(reader, feed_chunks, &feed);
    if (!status)
        status = spng_decode_image(reader, image->pixels, size,
                                   wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(reader);
    if (status == SPNG_EMEM) return out_of_memory(error);
    return !status || damaged(spng_strerror(status), error);
}

static bool read_png(rst_bytes file, bool lenient, rsti_png *png, rst_error *error)
{
    png_layout layout = {0};
    if (!read_layout(file, lenient, &layout, error)) return false;
    const struct spng_ihdr *header = &layout.header;
    const uint64_t least_size = (uint64_t)header->width * header->height * header->bit_depth / 8;
    if (least_size / RSTI_MAX_EXPANSION > layout.data_size)
        return damaged("too little pixel data for its size", error);
    png->wide = header->bit_depth == 16;
    png->animated = layout.animated;

    const bool truecolor = header->color_type == SPNG_COLOR_TYPE_TRUECOLOR ||
                           header->color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    const bool plain = !layout.unusual && !header->compression_method && !header->filter_method &&
                       !header->interlace_method;
    if (truecolor && plain && header->bit_depth == 8) {
        rst_error failure;
        if (decode_truecolor(&layout, &png->image, &failure)) return true;
        if (!lenient) return rst_fail(error, failure.code, "%s", failure.message);
        // libspng stops at the last row, whatever follows it.
        rst_image_destroy(png->image);
    }
    return decode_with_spng(file, header, lenient, &png->image, error);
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
