// JPEG, through libjpeg-turbo: stb_image writes out of bounds on damaged Huffman tables. With the
// default settings, all of its instruction sets give the same pixels.
#include "decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

/// Encoders write about ten. Each one costs a pass over the image, however short it is.
enum { MAX_SCANS = 500 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct state;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    rst_decode_options options;
    bool ran_out; ///< The file ended without its end marker.
    rst_error *error;
} jpeg_reader;

static _Noreturn void give_up(j_common_ptr state)
{
    jpeg_reader *reader = state->client_data;
    char cause[JMSG_LENGTH_MAX];
    state->err->format_message(state, cause);
    rst_fail(reader->error,
             state->err->msg_code == JERR_OUT_OF_MEMORY ? RST_ERROR_MEMORY : RST_ERROR_FORMAT,
             "cannot decode the JPEG: %s", cause);
    longjmp(reader->failed, 1);
}

static bool may_go_on_without(const jpeg_reader *reader, const char *cause)
{
    rst_fail(reader->options.loss ? reader->options.loss : reader->error, RST_ERROR_FORMAT,
             "cannot decode all of the JPEG: %s", cause);
    return reader->options.loss != NULL;
}

// libjpeg would go on with grey in place of lost pixels. Its other warnings are about harmless
// quirks.
static void check_warning(j_common_ptr state, int level)
{
    jpeg_reader *reader = state->client_data;
    const int code = level < 0 ? state->err->msg_code : JMSG_NOMESSAGE;
    // libjpeg supplies an end marker. A Huffman scan that lacks bits then hits it, and says so.
    if (code == JWRN_JPEG_EOF && reader->options.lenient && !reader->state.arith_code) {
        reader->ran_out = true;
    } else if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
               code == JWRN_MUST_RESYNC) {
        char cause[JMSG_LENGTH_MAX];
        state->err->format_message(state, cause);
        if (!may_go_on_without(reader, cause)) longjmp(reader->failed, 1);
    }
}

// A file that is cut between two scans draws no warning of its own.
static bool has_every_scan(const struct jpeg_decompress_struct *state)
{
    for (int component = 0; component < state->num_components; component++) {
        if (!state->comp_info[component].quant_table) return false;
        for (int i = 0; state->coef_bits && i < DCTSIZE2; i++)
            if (state->coef_bits[component][i] != 0) return false;
    }
    return true;
}

static void check_scans(j_common_ptr state)
{
    jpeg_reader *reader = state->client_data;
    if (reader->state.input_scan_number <= MAX_SCANS) return;
    rst_fail(reader->error, RST_ERROR_LIMIT, "the JPEG exceeds the limit of %d scans", MAX_SCANS);
    longjmp(reader->failed, 1);
}

// Adobe's programs, which write nearly all such files, store 255 for no ink.
static void inks_to_colors(rst_color *row, int32_t width)
{
    for (int32_t x = 0; x < width; x++) {
        const rst_color inks = row[x];
        row[x] = (rst_color){(uint8_t)((inks.r * inks.a + 127) / 255),
                             (uint8_t)((inks.g * inks.a + 127) / 255),
                             (uint8_t)((inks.b * inks.a + 127) / 255), 255};
    }
}

static bool read_pixels(jpeg_reader *reader, rst_image *image)
{
    struct jpeg_decompress_struct *state = &reader->state;
    *image = rst_image_create(image->width, image->height, image->format, reader->error);
    if (!image->pixels) return false;
    const bool inked = state->out_color_space == JCS_CMYK;
    if (!inked) state->out_color_space = JCS_EXT_RGBA;
    reader->progress.progress_monitor = check_scans;
    state->progress = &reader->progress;
    jpeg_start_decompress(state);
    for (int32_t y = 0; y < image->height; y++) {
        JSAMPROW row = rst_image_row(*image, y);
        jpeg_read_scanlines(state, &row, 1);
        if (inked) inks_to_colors((rst_color *)row, image->width);
    }
    return !reader->ran_out || has_every_scan(state) ||
           may_go_on_without(reader, "its last scans are missing");
}

static bool try_reading(jpeg_reader *reader, rst_bytes file, bool with_pixels, rst_image *image)
{
    if (setjmp(reader->failed)) return false;
    jpeg_create_decompress(&reader->state);
    jpeg_mem_src(&reader->state, file.data, file.size);
    jpeg_read_header(&reader->state, TRUE);
    image->width = (int32_t)reader->state.image_width;
    image->height = (int32_t)reader->state.image_height;
    return !with_pixels || read_pixels(reader, image);
}

static bool read_jpeg(jpeg_reader reader, rst_bytes file, bool with_pixels, rst_image *image)
{
    reader.state.client_data = &reader;
    reader.state.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = give_up;
    reader.errors.emit_message = check_warning;
    const bool done = try_reading(&reader, file, with_pixels, image);
    jpeg_destroy_decompress(&reader.state);
    return done;
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    return read_jpeg((jpeg_reader){.error = error}, file, false, image);
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    return read_jpeg((jpeg_reader){.options = *options, .error = error}, file, true, image);
}

const rsti_decoder rsti_jpeg_decoder = {measure, decode};
