// A picture of differences is the only file that a comparison replaces or removes unasked, so it
// must be told from any picture of the user's.
#include "difference.h"
#include "io/file/file_system.h"
#include "io/image/bytes.h"
#include "io/image/deflate/deflate.h"
#include "io/image/encode/encoders.h"
#include "io/image/png_format.h"

/// By the case of its letters: ancillary, private, and to be dropped by an editor.
static const char mark[] = "rsDF";

enum { AFTER_HEADER = SIGNATURE_SIZE + CHUNK_OVERHEAD + HEADER_SIZE };
/// Red and the 64 greys from 192 up.
enum { MAX_COLORS = 65, DARKEST_GREY = 192 };
enum { START_SIZE = AFTER_HEADER + 2 * CHUNK_OVERHEAD + 3 * MAX_COLORS };

rst_bytes rsti_difference_encode(rst_image picture, rst_error *error)
{
    const rst_bytes plain = rst_png_encode(picture, error);
    if (!plain.data) return plain;
    const uint32_t length = 0, checksum = __builtin_bswap32(rsti_crc32(mark, 4));
    rsti_file_buffer file = {0};
    rsti_file_append(&file, plain.data, AFTER_HEADER);
    rsti_file_append(&file, &length, sizeof length);
    rsti_file_append(&file, mark, 4);
    rsti_file_append(&file, &checksum, sizeof checksum);
    rsti_file_append(&file, (const uint8_t *)plain.data + AFTER_HEADER, plain.size - AFTER_HEADER);
    rst_bytes_free(plain);
    return rsti_file_finish(file, error);
}

// Version 0.1.0 left no mark. Its pictures have 8-bit indices, a palette of red and pale greys
// right after the header, and then pixels at one of zlib's two fastest settings.
static bool has_difference_palette(rst_bytes start)
{
    const uint8_t *bytes = start.data, *palette = bytes + AFTER_HEADER + 8;
    if (!rsti_holds(start, AFTER_HEADER + 4, "PLTE") || !rsti_holds(start, 24, "\x08\x03"))
        return false;
    const size_t size = rsti_big32(bytes + AFTER_HEADER);
    const size_t data_type = AFTER_HEADER + CHUNK_OVERHEAD + size + 4;
    if (size > 3 * MAX_COLORS || !(rsti_holds(start, data_type, "IDAT\x78\x01") ||
                                   rsti_holds(start, data_type, "IDAT\x78\x5E")))
        return false;
    int reds = 0;
    for (const uint8_t *color = palette; color < palette + size; color += 3) {
        const bool red = color[0] == 255 && color[1] == 0 && color[2] == 0;
        if (!red && (color[0] < DARKEST_GREY || color[1] != color[0] || color[2] != color[0]))
            return false;
        reds += red;
    }
    return reds == 1;
}

static bool is_difference(rst_bytes start)
{
    return rsti_holds(start, 0, PNG_SIGNATURE) &&
           (rsti_holds(start, AFTER_HEADER + 4, mark) || has_difference_palette(start));
}

bool rsti_difference_may_replace(const char *path, rst_error *error)
{
    uint8_t buffer[START_SIZE];
    rst_bytes start;
    if (!rsti_file_peek(path, buffer, sizeof buffer, &start, error)) return false;
    return start.size == 0 || is_difference(start) ||
           rst_fail(error, RST_ERROR_ARGUMENT,
                    "%.400s exists and is not a picture of differences; it would be overwritten",
                    path);
}

bool rsti_difference_remove(const char *path, rst_error *error)
{
    uint8_t buffer[START_SIZE];
    rst_bytes start;
    return !rsti_file_peek(path, buffer, sizeof buffer, &start, NULL) || !is_difference(start) ||
           rsti_file_remove(path, error);
}
