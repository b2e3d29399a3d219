// JPEG, BMP, TGA and WebP, as other libraries write them.
#include "check.h"

#include <rastrum/compare.h>
#include <rastrum/image_file.h>
#include <stdio.h>
#include <string.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>
#ifdef RSTI_HAS_JPEG
#include <jpeglib.h>
#endif
#ifdef RSTI_HAS_WEBP
#include <webp/encode.h>
#endif

enum { WIDTH = 37, HEIGHT = 9 };

typedef struct fixture {
    rst_color pixels[HEIGHT][WIDTH];
    uint8_t file[1 << 13];
    size_t size;
} fixture;

static int paint(void **state)
{
    static fixture f;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            f.pixels[y][x] =
                (rst_color){(uint8_t)(x * 5), (uint8_t)(y * 9), 77, (uint8_t)(255 - x)};
    f.size = 0;
    *state = &f;
    return 0;
}

static void append(void *user, void *data, int size)
{
    fixture *f = user;
    assert_true(f->size + (size_t)size <= sizeof f->file);
    memcpy(f->file + f->size, data, (size_t)size);
    f->size += (size_t)size;
}

static void check_file(const fixture *f, int tolerance, bool has_alpha)
{
    const rst_bytes file = {f->file, f->size};
    const rst_image header = rst_image_describe(file, NULL), image = rst_image_decode(file, NULL);
    assert_true(header.width == WIDTH && header.height == HEIGHT && !header.pixels);
    assert_true(image.width == WIDTH && image.height == HEIGHT && image.pixels);
    const uint8_t *found = image.pixels, *painted = (const uint8_t *)f->pixels;
    for (size_t i = 0; i < sizeof f->pixels; i++)
        assert_near(found[i], i % 4 == 3 && !has_alpha ? 255 : painted[i], tolerance);
    rst_image_destroy(image);

    rst_error error;
    assert_null(rst_png_decode(file, &error).pixels);
    assert_contains(error.message, "not a PNG");
    // A JPEG's last two bytes only mark its end.
    for (size_t size = 0; size < f->size - 2; size++)
        if (rst_image_decode((rst_bytes){f->file, size}, NULL).pixels)
            fail_msg("%zu bytes of %zu were accepted", size, f->size);
}

static void tga_is_read_whole_or_not_at_all(void **state)
{
    fixture *f = *state;
    for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++) {
        f->size = 0;
        stbi_write_tga_to_func(append, f, WIDTH, HEIGHT, 4, f->pixels);
        check_file(f, 0, true);
    }
}

static void bmp_is_read_bottom_up_and_top_down(void **state)
{
    fixture *f = *state;
    stbi_write_bmp_to_func(append, f, WIDTH, HEIGHT, 4, f->pixels);
    check_file(f, 0, true);

    f->size = 0;
    stbi_flip_vertically_on_write(1);
    stbi_write_bmp_to_func(append, f, WIDTH, HEIGHT, 4, f->pixels);
    stbi_flip_vertically_on_write(0);
    memcpy(f->file + 22, &(int32_t){-HEIGHT}, 4);
    check_file(f, 0, true);
}

#ifdef RSTI_HAS_JPEG
static void jpeg_is_read_whole_or_not_at_all(void **state)
{
    fixture *f = *state;
    stbi_write_jpg_to_func(append, f, WIDTH, HEIGHT, 4, f->pixels, 100);
    check_file(f, 3, false);
}

// Without its end marker it is whole. Any shorter, it is read only for a caller who hears of it.
static void check_cut_jpeg(const fixture *f, size_t lost)
{
    const rst_bytes cut = {f->file, f->size - lost};
    const rst_image whole = rst_image_decode((rst_bytes){f->file, f->size}, NULL);
    rst_error loss = {0};
    const rst_image lenient =
        rst_image_decode_with(cut, &(rst_decode_options){.lenient = true}, NULL);
    const rst_image saved =
        rst_image_decode_with(cut, &(rst_decode_options){.lenient = true, .loss = &loss}, NULL);
    assert_non_null(saved.pixels);
    assert_int_equal(lenient.pixels != NULL, lost == 2);
    assert_int_equal(loss.code, lost == 2 ? RST_OK : RST_ERROR_FORMAT);
    const rst_compare_desc rules = {.tolerance = lost == 2 ? 0 : 8};
    const rst_rect corner = {0, 0, lost == 2 ? WIDTH : 8, lost == 2 ? HEIGHT : 8};
    assert_true(rst_image_compare(rst_image_crop(whole, corner), rst_image_crop(saved, corner),
                                  &rules, NULL, NULL));
    rst_image_destroy(whole);
    rst_image_destroy(lenient);
    rst_image_destroy(saved);
}

static void a_cut_jpeg_is_read_on_request(void **state)
{
    fixture *f = *state;
    stbi_write_jpg_to_func(append, f, WIDTH, HEIGHT, 4, f->pixels, 100);
    check_cut_jpeg(f, 2);
    check_cut_jpeg(f, 20);
}

static void progressive_cmyk_jpeg_is_read(void **state)
{
    fixture *f = *state;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct writer = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&writer);
    unsigned char *file = f->file;
    unsigned long size = sizeof f->file;
    jpeg_mem_dest(&writer, &file, &size);
    writer.image_width = WIDTH;
    writer.image_height = HEIGHT;
    writer.input_components = 4;
    writer.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&writer);
    jpeg_set_quality(&writer, 100, TRUE);
    jpeg_simple_progression(&writer);
    jpeg_start_compress(&writer, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        jpeg_write_scanlines(&writer, &(JSAMPROW){(JSAMPROW)f->pixels[y]}, 1);
        // Alpha stood for black, which darkens the other inks.
        uint8_t *row = (uint8_t *)f->pixels[y];
        for (int i = 0; i < WIDTH * 4; i++)
            row[i] = (uint8_t)(row[i] * row[i | 3] / 255);
    }
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    f->size = size;
    check_file(f, 3, false);
    check_cut_jpeg(f, 2);
    size_t last_scan = 2;
    while (memcmp(f->file + size - last_scan, "\xFF\xDA", 2) != 0)
        last_scan++;
    check_cut_jpeg(f, last_scan);
}
#endif

static void webp_is_read_if_built_in(void **state)
{
    fixture *f = *state;
#ifdef RSTI_HAS_WEBP
    assert_true(rst_image_reads_webp());
    uint8_t *file;
    const size_t size =
        WebPEncodeLosslessRGBA((uint8_t *)f->pixels, WIDTH, HEIGHT, WIDTH * 4, &file);
    append(f, file, (int)size);
    WebPFree(file);
    check_file(f, 0, true);
#else
    assert_false(rst_image_reads_webp());
    append(f, "RIFF\4\0\0\0WEBP", 12);
    rst_error error;
    assert_null(rst_image_decode((rst_bytes){f->file, f->size}, &error).pixels);
    assert_int_equal(error.code, RST_ERROR_UNSUPPORTED);
#endif
}

static void what_is_no_image_is_named(void **state)
{
    (void)state;
    // A TGA header that promises 16384x16384 pixels, and one that is too wide.
    static const uint8_t huge[18] = {[2] = 2, [13] = 0x40, [15] = 0x40, [16] = 32};
    static const uint8_t wide[18] = {[2] = 2, [13] = 0x50, [14] = 1, [16] = 32};
    const struct {
        rst_bytes file;
        const char *cause;
    } cases[] = {{{"", 0}, "empty"},
                 {RST_BYTES("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"},
                 {RST_BYTES("<html>Not found</html>"), "not a readable"},
                 {RST_BYTES("\x89PNG\n\x1A\n\0\0\0\rIHDR"), "line endings"},
                 {RST_BYTES(huge), "truncated"},
                 {RST_BYTES(wide), "limit of 16384"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rst_error error;
        assert_null(rst_image_decode(cases[i].file, &error).pixels);
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(tga_is_read_whole_or_not_at_all, paint),
        cmocka_unit_test_setup(bmp_is_read_bottom_up_and_top_down, paint),
#ifdef RSTI_HAS_JPEG
        cmocka_unit_test_setup(jpeg_is_read_whole_or_not_at_all, paint),
        cmocka_unit_test_setup(a_cut_jpeg_is_read_on_request, paint),
        cmocka_unit_test_setup(progressive_cmyk_jpeg_is_read, paint),
#endif
        cmocka_unit_test_setup(webp_is_read_if_built_in, paint),
        cmocka_unit_test(what_is_no_image_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
