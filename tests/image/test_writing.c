// What is written is read back by readers that have tests of their own.
#include "samples.h"
#include "srgb.h"

#include <stdio.h>

enum { WIDTH = 19, HEIGHT = 5, COUNT = WIDTH * HEIGHT };

static rst_image write_and_read(const char *path, rst_image image, rst_image_format format)
{
    rst_error error;
    if (!rst_image_write(path, image, &error)) fail_msg("%s", error.message);
    const rst_bytes file = rst_file_read(path, NULL);
    assert_int_equal(rst_image_format_of_bytes(file), format);
    const rst_image found = rst_image_decode(file, NULL);
    rst_bytes_free(file);
    assert_true(found.width == image.width && found.height == image.height);
    return found;
}

static void lossless_formats_keep_every_byte(void **state)
{
    (void)state;
    random_state random = {3};
    uint32_t pixels[COUNT];
    for (int i = 0; i < COUNT; i++)
        pixels[i] = random_bits(&random) >> i % 3 * 8;
    static const struct {
        const char *path;
        rst_image_format format;
    } files[] = {{"a.png", RST_IMAGE_PNG},
                 {"a.BMP", RST_IMAGE_BMP},
                 {"a.b.tga", RST_IMAGE_TGA},
                 {"a.webp", RST_IMAGE_WEBP}};
    for (size_t i = 0; i < COUNT_OF(files) - !rst_image_reads_webp(); i++) {
        const rst_image found =
            write_and_read(files[i].path, (rst_image){pixels, WIDTH, HEIGHT, 0, RST_RGBA8_STRAIGHT},
                           files[i].format);
        assert_memory_equal(found.pixels, pixels, sizeof pixels);
        rst_image_destroy(found);
    }
}

// Noise does not shrink, so it also tries the room that the compressor is given.
static void a_quick_png_holds_the_same_pixels(void **state)
{
    (void)state;
    random_state random = {5};
    static const int32_t sides[] = {1, 2, 37, 300};
    for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
        const int32_t side = sides[i / 2];
        const size_t count = (size_t)side * (size_t)side;
        const rst_image image = rst_image_create(side, side, RST_RGBA8_STRAIGHT, NULL);
        for (size_t k = 0; k < count; k++)
            ((uint32_t *)image.pixels)[k] = i % 2 ? random_bits(&random) : (uint32_t)k / 50;
        const rst_bytes file = rst_image_encode(image, &(rst_encode_options){.quick = true}, NULL);
        const rst_image found = rst_png_decode(file, NULL);
        assert_true(found.width == side && found.height == side);
        assert_memory_equal(found.pixels, image.pixels, count * 4);
        rst_image_destroy(found);
        rst_bytes_free(file);
        rst_image_destroy(image);
    }
}

#ifdef RSTI_HAS_JPEG
static void jpeg_is_laid_over_white(void **state)
{
    (void)state;
    rst_color premultiplied = {100, 0, 50, 128};
    const rst_image found =
        write_and_read("a.jpeg", (rst_image){&premultiplied, 1, 1}, RST_IMAGE_JPEG);
    const rst_color *color = found.pixels;
    assert_near(color->r, 100 + 127, 2);
    assert_near(color->g, 127, 2);
    assert_near(color->b, 50 + 127, 2);
    assert_int_equal(premultiplied.r, 100);
    rst_image_destroy(found);
}
#endif

static void a_lower_quality_makes_a_smaller_file(void **state)
{
    (void)state;
    random_state random = {4};
    uint32_t pixels[COUNT];
    for (int i = 0; i < COUNT; i++)
        pixels[i] = random_bits(&random) | 0xFF000000;
    const rst_image image = {pixels, WIDTH, HEIGHT};
    for (int webp = 0; webp <= rst_image_reads_webp(); webp++) {
        const rst_image_format format = webp ? RST_IMAGE_WEBP : RST_IMAGE_JPEG;
        const rst_bytes fine = rst_image_encode(image, &(rst_encode_options){format}, NULL);
        const rst_bytes coarse = rst_image_encode(image, &(rst_encode_options){format, 10}, NULL);
        assert_true(coarse.data && coarse.size < fine.size);
        rst_bytes_free(fine);
        rst_bytes_free(coarse);
    }
}

static void hdr_rounds_to_nearest_and_holds_only_finite_light(void **state)
{
    (void)state;
    random_state random = {5};
    rst_vec4 light[COUNT] = {{NAN, -1, 0, 1}, {INFINITY, 0, 0, 1}};
    for (int i = 2; i < COUNT; i++) {
        const float scale = ldexpf(1, random_int(&random, -20, 20));
        light[i] = (rst_vec4){random_float(&random, 1, 1.99f) * scale,
                              random_float(&random, 0, 1) * scale, 0, 1};
    }
    const rst_image found =
        write_and_read("a.hdr", (rst_image){light, WIDTH, HEIGHT, 0, RST_RGBA32F}, RST_IMAGE_HDR);
    const rst_vec4 *read = found.pixels;
    assert_true(read[0].x == 0 && read[0].y == 0 && read[1].x > 1e37f && read[1].x < INFINITY);
    for (int i = 2; i < COUNT; i++) {
        const double half_step = ldexp(1.001, ilogbf(light[i].x) - 8);
        assert_near(read[i].x, light[i].x, half_step);
        assert_near(read[i].y, light[i].y, half_step);
        assert_near(read[i].z, 0, 0);
    }
    rst_image_destroy(found);
}

static void floats_are_linear_light_and_bytes_are_srgb(void **state)
{
    (void)state;
    rst_vec4 light = {0.1f, 0.25f, 3, 0.5f};
    rst_image found =
        write_and_read("a.png", (rst_image){&light, 1, 1, 0, RST_RGBA32F}, RST_IMAGE_PNG);
    const rst_color *color = found.pixels;
    assert_near(color->r, srgb_level(0.2), 0.5);
    assert_near(color->g, srgb_level(0.5), 0.5);
    assert_true(color->b == 255 && color->a == 128);
    rst_image_destroy(found);

    found =
        write_and_read("a.hdr", (rst_image){&(rst_color){200, 100, 0, 255}, 1, 1}, RST_IMAGE_HDR);
    const rst_vec4 *read = found.pixels;
    assert_near(read->x, linear_value(200), 1 / 512.0);
    assert_near(read->y, linear_value(100), 1 / 512.0);
    rst_image_destroy(found);
}

static void what_cannot_be_written_is_named(void **state)
{
    (void)state;
    const rst_image image = {&(rst_color){0}, 1, 1};
    rst_error error;
    assert_false(rst_image_write("picture", image, &error));
    assert_contains(error.message, "end it in .png");
    assert_false(rst_image_write("picture.gif", image, &error));
    assert_contains(error.message, "GIF files cannot be written");
    assert_null(rst_image_encode(image, &(rst_encode_options){.quality = 101}, &error).data);
    assert_contains(error.message, "quality");
    assert_null(fopen("picture.gif", "rb"));
}

static void only_a_file_of_the_same_format_may_be_replaced(void **state)
{
    (void)state;
    rst_error error;
    assert_true(rst_image_write("held.tga", (rst_image){&(rst_color){0}, 1, 1}, NULL));
    assert_true(rst_image_may_replace("held.tga", RST_IMAGE_TGA, NULL));
    assert_false(rst_image_may_replace("held.tga", RST_IMAGE_PNG, &error));
    assert_contains(error.message, "holds TGA, not PNG");
    assert_true(rst_file_write("held.png", (rst_bytes){"OFF\n", 4}, NULL));
    assert_false(rst_image_may_replace("held.png", RST_IMAGE_PNG, NULL));
    assert_true(rst_file_write("held.png", (rst_bytes){0}, NULL));
    assert_true(rst_image_may_replace("held.png", RST_IMAGE_PNG, NULL));
    assert_true(rst_image_may_replace("absent.png", RST_IMAGE_PNG, NULL));
    assert_true(rst_image_may_replace("/dev/null", RST_IMAGE_PNG, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_keep_every_byte),
        cmocka_unit_test(a_quick_png_holds_the_same_pixels),
#ifdef RSTI_HAS_JPEG
        cmocka_unit_test(jpeg_is_laid_over_white),
#endif
        cmocka_unit_test(a_lower_quality_makes_a_smaller_file),
        cmocka_unit_test(hdr_rounds_to_nearest_and_holds_only_finite_light),
        cmocka_unit_test(floats_are_linear_light_and_bytes_are_srgb),
        cmocka_unit_test(what_cannot_be_written_is_named),
        cmocka_unit_test(only_a_file_of_the_same_format_may_be_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
