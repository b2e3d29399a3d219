// Radiance pictures (Ward, "Real Pixels", Graphics Gems II): three mantissas and their exponent for
// each pixel. stb_image's reader takes only one orientation, and accepts a file that is cut short.
#include "decoders.h"

#include <rastrum/image_file.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINE = 128, LEAST_CODED_LENGTH = 8, RUN = 128 };

typedef struct hdr_reader {
    rst_bytes file;
    const uint8_t *at, *end;
    int32_t lines, length; ///< Scanlines, and the pixels in each.
    bool in_columns, upward, leftward;
    rst_error *error;
} hdr_reader;

static bool damaged(const hdr_reader *reader, const char *cause)
{
    return rst_fail(reader->error, RST_ERROR_FORMAT, "damaged Radiance HDR: %s", cause);
}

// Keeps the start of a longer line.
static bool read_line(hdr_reader *reader, char line[MAX_LINE])
{
    const uint8_t *end = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    size_t length = end ? (size_t)(end - reader->at) : 0;
    if (length > 0 && end[-1] == '\r') length--;
    if (length >= MAX_LINE) length = MAX_LINE - 1;
    memcpy(line, reader->at, length);
    line[length] = '\0';
    if (end) reader->at = end + 1;
    return end || rsti_truncated(reader->file, reader->error);
}

static bool check_variable(const hdr_reader *reader, const char *line)
{
    char value[MAX_LINE];
    if (sscanf(line, "FORMAT=%127s", value) == 1 && strcmp(value, "32-bit_rle_rgbe") != 0)
        return strcmp(value, "32-bit_rle_xyze") != 0
                   ? damaged(reader, "its FORMAT is unknown")
                   : rst_fail(reader->error, RST_ERROR_UNSUPPORTED,
                              "Radiance HDR in XYZ colours is not supported; save it as RGB");
    if (sscanf(line, "EXPOSURE=%127s", value) == 1 &&
        strspn(value, "0123456789+-.,eE") < strlen(value))
        return damaged(reader, "its EXPOSURE is not a finite number");
    return true;
}

// Such as "-Y 512 +X 1024": the axis along which scanlines follow one another, then their own.
static bool read_resolution(hdr_reader *reader, const char *line)
{
    char signs[2], axes[2], rest;
    if (sscanf(line, " %c%c %9d %c%c %9d %c", &signs[0], &axes[0], &reader->lines, &signs[1],
               &axes[1], &reader->length, &rest) != 6)
        return damaged(reader, "it states no size, or an impossible one");
    reader->in_columns = axes[0] == 'X';
    const int x = !reader->in_columns, y = reader->in_columns;
    reader->leftward = signs[x] == '-';
    reader->upward = signs[y] == '+';
    return (axes[x] == 'X' && axes[y] == 'Y' && (reader->leftward || signs[x] == '+') &&
            (reader->upward || signs[y] == '-')) ||
           damaged(reader, "its axes are unknown");
}

static bool read_header(rst_bytes file, hdr_reader *reader, rst_error *error)
{
    *reader = (hdr_reader){file, file.data, (const uint8_t *)file.data + file.size, .error = error};
    char line[MAX_LINE];
    do {
        if (!read_line(reader, line) || !check_variable(reader, line)) return false;
    } while (*line);
    return read_line(reader, line) && read_resolution(reader, line);
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    hdr_reader reader;
    if (!read_header(file, &reader, error)) return false;
    image->width = reader.in_columns ? reader.lines : reader.length;
    image->height = reader.in_columns ? reader.length : reader.lines;
    image->format = RST_RGBA32F;
    return true;
}

// Each channel by itself, in runs and lists.
static bool read_coded_line(hdr_reader *reader, uint8_t *planes)
{
    const uint8_t *at = reader->at + 4;
    for (int channel = 0; channel < 4; channel++) {
        for (ptrdiff_t left = reader->length; left > 0;) {
            const bool is_run = (at < reader->end ? *at : 0) > RUN;
            const ptrdiff_t count = at < reader->end ? *at++ - (is_run ? RUN : 0) : left;
            if (count == 0 || count > left) return damaged(reader, "a run does not fit its row");
            const ptrdiff_t size = is_run ? 1 : count;
            if (reader->end - at < size) return rsti_truncated(reader->file, reader->error);
            if (is_run)
                memset(planes, *at, (size_t)count);
            else
                memcpy(planes, at, (size_t)count);
            at += size;
            planes += count;
            left -= count;
        }
    }
    reader->at = at;
    return true;
}

// Whole pixels. In old files, mantissas of 1 repeat the last pixel, by a count in base 256.
static bool read_plain_line(hdr_reader *reader, uint8_t *planes)
{
    const int32_t length = reader->length;
    for (int32_t x = 0, shift = 0; x < length; reader->at += 4) {
        const uint8_t *pixel = reader->at;
        if (reader->end - pixel < 4) return rsti_truncated(reader->file, reader->error);
        const bool repeats = pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
        const int32_t count = repeats ? pixel[3] << shift : 1;
        if (count > length - x || (repeats && (x == 0 || shift > 8)))
            return damaged(reader, "a run does not fit its row");
        for (int channel = 0; channel < 4; channel++) {
            uint8_t *plane = planes + channel * length + x;
            memset(plane, repeats ? plane[-1] : pixel[channel], (size_t)count);
        }
        x += count;
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool read_scanline(hdr_reader *reader, uint8_t *planes)
{
    const uint8_t *start = reader->at;
    if (reader->length < LEAST_CODED_LENGTH || reader->end - start < 4 || start[0] != 2 ||
        start[1] != 2 || start[2] >= 128)
        return read_plain_line(reader, planes);
    if ((start[2] << 8 | start[3]) != reader->length)
        return damaged(reader, "a row has the wrong length");
    return read_coded_line(reader, planes);
}

// A channel is its mantissa times 2^(exponent - 136), which is a float with the biased exponent
// `exponent - 9`. So every product is exact and finite.
static void expand(const uint8_t *restrict planes, int32_t length, rst_vec4 *restrict to,
                   ptrdiff_t step)
{
    for (int32_t i = 0; i < length; i++) {
        const uint32_t exponent = planes[3 * length + i];
        const uint32_t bits = exponent > 9 ? (exponent - 9) << 23 : 0;
        float scale;
        memcpy(&scale, &bits, sizeof scale);
        to[i * step] = (rst_vec4){(float)planes[i] * scale, (float)planes[length + i] * scale,
                                  (float)planes[2 * length + i] * scale, 1};
    }
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    (void)options;
    hdr_reader reader;
    if (!read_header(file, &reader, error)) return false;
    const ptrdiff_t width = image->width, height = image->height;
    *image = rst_image_create(image->width, image->height, image->format, error);
    uint8_t *planes = image->pixels ? rst_allocate(NULL, (size_t)reader.length, 4, error) : NULL;
    if (!planes) return false;

    const ptrdiff_t across = reader.leftward ? -1 : 1, down = reader.upward ? -width : width;
    rst_vec4 *corner = (rst_vec4 *)image->pixels + (reader.leftward ? width - 1 : 0) +
                       (reader.upward ? (height - 1) * width : 0);
    int32_t line = 0;
    for (; line < reader.lines && read_scanline(&reader, planes); line++)
        expand(planes, reader.length, corner + line * (reader.in_columns ? across : down),
               reader.in_columns ? down : across);
    rst_free(NULL, planes);
    return line == reader.lines;
}

const rsti_decoder rsti_hdr_decoder = {measure, decode};
