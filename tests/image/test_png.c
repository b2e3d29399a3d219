// Files are built here from the PNG specification, and libspng reads what rastrum writes.
#include "check.h"

#include <libdeflate.h>
#include <rastrum/image_file.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

enum { GREY = 0, RGB = 2, INDEXED = 3, RGBA = 6, ROOM = 1 << 16 };

typedef struct png_file {
    uint8_t bytes[ROOM];
    size_t size;
} png_file;

static void put_word(uint8_t *to, uint32_t word)
{
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(word >> (24 - 8 * i));
}

static void add_chunk(png_file *file, const char *type, const void *data, size_t size)
{
    uint8_t *start = file->bytes + file->size;
    file->size += size + 12;
    assert_true(file->size <= ROOM);
    put_word(start, (uint32_t)size);
    memcpy(start + 4, type, 4);
    memcpy(start + 8, data, size);
    put_word(start + 8 + size, libdeflate_crc32(0, start + 4, size + 4));
}

static void start_file(png_file *file, int32_t width, int32_t height, uint8_t depth, uint8_t type)
{
    static const uint8_t signature[] = {137, 'P', 'N', 'G', 13, 10, 26, 10};
    memcpy(file->bytes, signature, sizeof signature);
    file->size = sizeof signature;
    uint8_t header[13] = {[8] = depth, [9] = type};
    put_word(header, (uint32_t)width);
    put_word(header + 4, (uint32_t)height);
    add_chunk(file, "IHDR", header, sizeof header);
}

static void end_file(png_file *file, const uint8_t *scanlines, size_t size, size_t chunk_size)
{
    static uint8_t packed[ROOM];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(0);
    size = libdeflate_zlib_compress(compressor, scanlines, size, packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    for (size_t at = 0; at < size; at += chunk_size)
        add_chunk(file, "IDAT", packed + at, size - at < chunk_size ? size - at : chunk_size);
    add_chunk(file, "IEND", "", 0);
}

static rst_image decode(const png_file *file, rst_error *error)
{
    return rst_image_decode((rst_bytes){file->bytes, file->size}, error);
}

static void assert_refused(const png_file *file, rst_error_code code, const char *cause)
{
    rst_error error;
    assert_null(decode(file, &error).pixels);
    assert_int_equal(error.code, code);
    assert_contains(error.message, cause);
}

static int predict(int filter, int a, int b, int c)
{
    const int p = a + b - c, pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
    const int paeth = pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
    return (int[]){0, a, b, (a + b) / 2, paeth}[filter];
}

// Half the images have a narrow range of values, where the Paeth predictor often meets ties.
static void check_random_image(random_state *random, int32_t width, int32_t height, int channels)
{
    static uint8_t samples[ROOM], scanlines[ROOM];
    static png_file file;
    const int stride = width * channels, most = random_int(random, 0, 1) ? 255 : 6;
    size_t size = 0;
    for (int y = 0; y < height; y++) {
        const int filter = random_int(random, 0, 1) ? 4 : random_int(random, 0, 4);
        scanlines[size++] = (uint8_t)filter;
        for (int i = 0; i < stride; i++) {
            uint8_t *sample = &samples[y * stride + i];
            *sample = (uint8_t)random_int(random, 0, most);
            const int a = i >= channels ? sample[-channels] : 0, b = y ? sample[-stride] : 0;
            const int c = i >= channels && y ? sample[-stride - channels] : 0;
            scanlines[size++] = (uint8_t)(*sample - predict(filter, a, b, c));
        }
    }
    start_file(&file, width, height, 8, channels == 3 ? RGB : RGBA);
    end_file(&file, scanlines, size, random_int(random, 0, 1) ? ROOM : 100);

    const rst_image image = decode(&file, NULL);
    assert_non_null(image.pixels);
    assert_true(image.width == width && image.height == height);
    assert_int_equal(image.format, RST_RGBA8_STRAIGHT);
    const uint8_t *pixels = image.pixels;
    for (int i = 0; i < width * height * 4; i++)
        if (pixels[i] != (i % 4 < channels ? samples[i / 4 * channels + i % 4] : 255))
            fail_msg("byte %d of %dx%dx%d", i, width, height, channels);
    rst_image_destroy(image);
}

static void every_filter_is_undone_at_every_size(void **state)
{
    (void)state;
    random_state random = {1};
    for (int channels = 3; channels <= 4; channels++) {
        for (int32_t width = 1; width <= 20; width++)
            for (int32_t height = 1; height <= 26; height++)
                check_random_image(&random, width, height, channels);
        for (int round = 0; round < 20; round++)
            check_random_image(&random, 150, 70, channels);
        check_random_image(&random, 1, 5000, channels);
        check_random_image(&random, 5000, 2, channels);
    }
}

static void assert_pixels(const png_file *file, const rst_color *expected, size_t size)
{
    const rst_image image = decode(file, NULL);
    assert_non_null(image.pixels);
    assert_memory_equal(image.pixels, expected, size);
    rst_image_destroy(image);
}

static void a_colour_key_becomes_alpha(void **state)
{
    png_file *file = *state;
    start_file(file, 2, 1, 8, RGB);
    add_chunk(file, "tRNS", (uint8_t[]){0, 1, 0, 2, 0, 3}, 6);
    end_file(file, (uint8_t[]){0, 1, 2, 3, 1, 2, 4}, 7, ROOM);
    assert_pixels(file, (rst_color[]){{1, 2, 3, 0}, {1, 2, 4, 255}}, 8);
}

static void sixteen_bits_round_to_nearest_and_gamma_is_ignored(void **state)
{
    png_file *file = *state;
    start_file(file, 3, 1, 16, GREY);
    add_chunk(file, "gAMA", (uint8_t[]){0, 1, 0x86, 0xA0}, 4);
    // 128/257 = 0.498, 255/257 = 0.992, 65280/257 = 254.008
    end_file(file, (uint8_t[]){0, 0, 128, 0, 255, 255, 0}, 7, ROOM);
    assert_pixels(file, (rst_color[]){{0, 0, 0, 255}, {1, 1, 1, 255}, {254, 254, 254, 255}}, 12);
}

static void every_cut_and_every_flipped_bit_is_refused(void **state)
{
    png_file *file = *state;
    for (int grey = 0; grey < 2; grey++) {
        start_file(file, grey ? 4 : 1, 2, 8, grey ? GREY : RGBA);
        add_chunk(file, "tEXt", "Title\0x", 7);
        end_file(file, (uint8_t[]){0, 1, 2, 3, 4, 2, 5, 6, 7, 8}, 10, 9);
        const rst_image whole = decode(file, NULL);
        assert_non_null(whole.pixels);
        rst_image_destroy(whole);
        for (size_t bit = 0; bit < file->size * 8; bit++) {
            file->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_null(decode(file, NULL).pixels);
            file->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        while (--file->size >= 4)
            assert_refused(file, RST_ERROR_FORMAT, "truncated");
    }
}

static void files_that_lie_are_refused(void **state)
{
    png_file *file = *state;
    const uint8_t row[] = {0, 1, 2, 3, 4, 0, 1, 2, 3, 4};
    const struct {
        int32_t width, height;
        size_t size;
        rst_error_code code;
        const char *cause;
    } cases[] = {{16385, 1, 5, RST_ERROR_LIMIT, "16385x1"},
                 {16384, 16384, 5, RST_ERROR_FORMAT, "too little"},
                 {0, 1, 5, RST_ERROR_FORMAT, "0x1"},
                 {-1, 1, 5, RST_ERROR_FORMAT, "size"},
                 {1, 2, 5, RST_ERROR_FORMAT, "length"},
                 {1, 1, 10, RST_ERROR_FORMAT, "length"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start_file(file, cases[i].width, cases[i].height, 8, RGBA);
        end_file(file, row, cases[i].size, ROOM);
        assert_refused(file, cases[i].code, cases[i].cause);
    }
    start_file(file, 1, 1, 8, RGBA);
    end_file(file, (uint8_t[]){5, 1, 2, 3, 4}, 5, ROOM);
    assert_refused(file, RST_ERROR_FORMAT, "filter");
    start_file(file, 1, 1, 8, RGBA);
    add_chunk(file, "IEND", "", 0);
    assert_refused(file, RST_ERROR_FORMAT, "no pixel data");
}

static void a_wrong_adler_checksum_is_refused(void **state)
{
    png_file *file = *state;
    // One stored block of a grey or an RGB scanline, with a sum that belongs to no such data.
    for (int type = GREY; type <= RGB; type += RGB) {
        start_file(file, type == GREY ? 3 : 1, 1, 8, (uint8_t)type);
        add_chunk(file, "IDAT", (uint8_t[]){0x78, 1, 1, 4, 0, 251, 255, 0, 1, 2, 3, 9, 9, 9, 9},
                  15);
        add_chunk(file, "IEND", "", 0);
        assert_refused(file, RST_ERROR_FORMAT, "damaged");
    }
}

static bool is_read_leniently(const png_file *file, const rst_color expected[2])
{
    const rst_image image = rst_image_decode_with((rst_bytes){file->bytes, file->size},
                                                  &(rst_decode_options){.lenient = true}, NULL);
    if (image.pixels) assert_memory_equal(image.pixels, expected, 2 * sizeof *expected);
    rst_image_destroy(image);
    return image.pixels != NULL;
}

static void a_lenient_reading_takes_damage_that_leaves_the_pixels(void **state)
{
    png_file *file = *state;
    static const uint8_t rows[] = {0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9};
    const rst_color opaque[] = {{1, 2, 3, 255}, {4, 5, 6, 255}};
    start_file(file, 1, 2, 8, RGB);
    end_file(file, rows, sizeof rows, 7);
    assert_refused(file, RST_ERROR_FORMAT, "wrong length");
    assert_true(is_read_leniently(file, opaque));

    for (int keyed = 0; keyed < 2; keyed++) {
        start_file(file, 1, 2, 8, RGB);
        add_chunk(file, keyed ? "tRNS" : "tEXt", keyed ? "\0\4\0\5\0\6" : "Name\0x", 6);
        file->bytes[file->size - 1] ^= 1;
        end_file(file, rows, 8, ROOM);
        assert_refused(file, RST_ERROR_FORMAT, "checksum");
        const rst_color expected[] = {opaque[0], {4, 5, 6, keyed ? 0 : 255}};
        for (int lost = 0; lost <= 12; lost++, file->size--)
            assert_true(is_read_leniently(file, expected));
        assert_false(is_read_leniently(file, expected));
        file->size++;
        file->bytes[file->size - 9] ^= 1;
        assert_false(is_read_leniently(file, expected));
    }
}

static void any_amount_of_text_is_passed_over(void **state)
{
    png_file *file = *state;
    start_file(file, 1, 1, 8, GREY);
    for (int i = 0; i < 2000; i++)
        add_chunk(file, "tEXt", "a\0b", 3);
    end_file(file, (uint8_t[]){0, 9}, 2, ROOM);
    assert_pixels(file, &(rst_color){9, 9, 9, 255}, sizeof(rst_color));
}

static void assert_holds(rst_bytes file, rst_image image, int color_type, const void *expected)
{
    static uint8_t found[ROOM];
    assert_non_null(file.data);
    spng_ctx *reader = spng_ctx_new(0);
    struct spng_ihdr header;
    assert_int_equal(spng_set_png_buffer(reader, file.data, file.size), 0);
    assert_int_equal(spng_get_ihdr(reader, &header), 0);
    assert_int_equal(header.width, image.width);
    assert_int_equal(header.height, image.height);
    assert_int_equal(header.color_type, color_type);
    assert_int_equal(
        spng_decode_image(reader, found, sizeof found, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), 0);
    assert_int_equal(spng_decode_chunks(reader), 0);
    assert_memory_equal(found, expected, (size_t)image.width * (size_t)image.height * 4);
    spng_ctx_free(reader);
    rst_bytes_free(file);
}

static void assert_encodes_as(rst_image image, const void *expected)
{
    assert_holds(rst_png_encode(image, NULL), image, RGBA, expected);
}

static void premultiplied_pixels_are_written_straight(void **state)
{
    (void)state;
    rst_color pixels[] = {{128, 128, 128, 128}, {0, 0, 0, 0}, {10, 20, 51, 51}};
    assert_encodes_as((rst_image){pixels, 3, 1, 0, RST_RGBA8},
                      (rst_color[]){{255, 255, 255, 128}, {0, 0, 0, 0}, {50, 100, 255, 51}});
    assert_encodes_as((rst_image){pixels + 2, 1, 1, 0, RST_BGRA8}, &(rst_color){255, 100, 50, 51});
    assert_int_equal(pixels[0].r, 128);
}

static void straight_pixels_are_written_as_they_are_at_any_stride(void **state)
{
    (void)state;
    random_state random = {2};
    static uint32_t pixels[40][50], part[40][33];
    for (int i = 0; i < 40 * 50; i++)
        pixels[i / 50][i % 50] = random_bits(&random) >> i % 9;
    assert_encodes_as((rst_image){pixels, 50, 40, 0, RST_RGBA8_STRAIGHT}, pixels);
    for (int y = 0; y < 40; y++)
        memcpy(part[y], pixels[39 - y], sizeof part[y]);
    assert_encodes_as((rst_image){pixels[39], 33, 40, -200, RST_RGBA8_STRAIGHT}, part);
}

static void bad_images_are_not_encoded(void **state)
{
    (void)state;
    float depth = 0;
    const rst_image images[] = {
        {NULL, 1, 1}, {&depth, 0, 1}, {&depth, 1, 16385}, {&depth, 1, 1, 0, RST_FLOAT32}};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        rst_error error = {0};
        assert_null(rst_png_encode(images[i], &error).data);
        assert_int_not_equal(error.code, RST_OK);
    }
}

int main(void)
{
    static png_file file;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_is_undone_at_every_size),
        cmocka_unit_test_prestate(a_colour_key_becomes_alpha, &file),
        cmocka_unit_test_prestate(sixteen_bits_round_to_nearest_and_gamma_is_ignored, &file),
        cmocka_unit_test_prestate(every_cut_and_every_flipped_bit_is_refused, &file),
        cmocka_unit_test_prestate(files_that_lie_are_refused, &file),
        cmocka_unit_test_prestate(a_wrong_adler_checksum_is_refused, &file),
        cmocka_unit_test_prestate(a_lenient_reading_takes_damage_that_leaves_the_pixels, &file),
        cmocka_unit_test_prestate(any_amount_of_text_is_passed_over, &file),
        cmocka_unit_test(premultiplied_pixels_are_written_straight),
        cmocka_unit_test(straight_pixels_are_written_as_they_are_at_any_stride),
        cmocka_unit_test(bad_images_are_not_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
