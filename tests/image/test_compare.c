#include "check.h"

#include <rastrum/compare.h>
#include <stdlib.h>

static rst_image straight(void *pixels, int32_t width, int32_t height)
{
    return (rst_image){pixels, width, height, 0, RST_RGBA8_STRAIGHT};
}

static bool pixels_match(rst_color expected, rst_color actual, uint8_t tolerance)
{
    return rst_image_compare(straight(&expected, 1, 1), straight(&actual, 1, 1),
                             &(rst_compare_desc){.tolerance = tolerance}, NULL, NULL);
}

static void alpha_counts_but_hidden_colours_do_not(void **state)
{
    (void)state;
    assert_false(pixels_match((rst_color){255, 255, 255, 0}, (rst_color){255, 255, 255, 255}, 254));
    assert_false(pixels_match((rst_color){0, 0, 0, 0}, (rst_color){0, 0, 0, 255}, 254));
    assert_false(pixels_match((rst_color){0, 0, 0, 0}, (rst_color){0, 0, 0, 1}, 0));
    assert_true(pixels_match((rst_color){1, 2, 3, 0}, (rst_color){255, 200, 100, 0}, 0));
}

static void the_tolerance_is_inclusive(void **state)
{
    (void)state;
    const rst_color dark = {100, 100, 100, 255}, light = {126, 126, 126, 255};
    assert_false(pixels_match(dark, light, 0));
    assert_false(pixels_match(light, dark, 25));
    assert_true(pixels_match(dark, light, 26));
}

static void counts_and_picture_agree_with_a_plain_loop(void **state)
{
    (void)state;
    enum { HEIGHT = 3, MOST = 600 };
    static uint8_t expected[HEIGHT * MOST][4], actual[HEIGHT * MOST][4];
    static bool differs[HEIGHT * MOST];
    random_state random = {3};
    for (int round = 0; round < 200; round++) {
        const int32_t width = random_int(&random, 1, MOST), rarity = random_int(&random, 0, 2000);
        const uint8_t tolerance = (uint8_t)(round % 2 * random_int(&random, 0, 255));
        int count = 0, most = 0;
        for (int i = 0; i < width * HEIGHT; i++) {
            int off = 0;
            for (int c = 0; c < 4; c++) {
                expected[i][c] = (uint8_t)(random_int(&random, 0, 3) ? random_bits(&random) : 0);
                actual[i][c] =
                    random_int(&random, 0, rarity) ? expected[i][c] : (uint8_t)random_bits(&random);
                if (abs(actual[i][c] - expected[i][c]) > off)
                    off = abs(actual[i][c] - expected[i][c]);
            }
            if (expected[i][3] == 0 && actual[i][3] == 0) off = 0;
            differs[i] = off > tolerance;
            count += differs[i];
            if (off > most) most = off;
        }
        const rst_image image = straight(actual, width, HEIGHT);
        rst_difference difference;
        const bool same =
            rst_image_compare(straight(expected, width, HEIGHT), image,
                              &(rst_compare_desc){tolerance, image}, &difference, NULL);
        assert_int_equal(same, count == 0);
        assert_int_equal(difference.pixels, count);
        assert_int_equal(difference.max_difference, most);
        for (int i = 0; i < width * HEIGHT; i++) {
            const uint8_t grey = actual[i][1];
            const uint8_t red[4] = {255, 0, 0, 255}, faded[4] = {grey, grey, grey, 255};
            assert_memory_equal(actual[i], differs[i] ? red : faded, 4);
            assert_true(differs[i] || grey >= 192);
        }
    }
}

static void formats_and_strides_do_not_matter(void **state)
{
    (void)state;
    rst_color file[] = {{255, 0, 50, 51}, {1, 2, 3, 255}};
    rst_color bottom_up[] = {{3, 2, 1, 255}, {9, 9, 9, 9}, {10, 0, 51, 51}};
    assert_true(rst_image_compare(
        straight(file, 1, 2), (rst_image){&bottom_up[2], 1, 2, -8, RST_BGRA8}, NULL, NULL, NULL));
}

static void different_sizes_differ_and_bad_calls_never_pass(void **state)
{
    (void)state;
    static rst_color pixels[64 * 65];
    const rst_image square = straight(pixels, 64, 64);
    rst_difference difference;
    rst_error error;
    assert_false(rst_image_compare(square, straight(pixels, 64, 65), NULL, &difference, &error));
    assert_int_equal(error.code, RST_ERROR_FORMAT);
    assert_contains(error.message, "expected 64x64, actual 64x65");
    assert_int_equal(difference.pixels, 64 * 65);

    const rst_image depth = {pixels, 64, 64, 0, RST_FLOAT32};
    assert_false(rst_image_compare(depth, depth, NULL, NULL, &error));
    assert_int_equal(error.code, RST_ERROR_ARGUMENT);
    assert_false(rst_image_compare((rst_image){0}, (rst_image){0}, NULL, NULL, NULL));
    const rst_compare_desc small = {.picture = straight(pixels, 63, 64)};
    assert_false(rst_image_compare(square, square, &small, NULL, &error));
    assert_contains(error.message, "picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_counts_but_hidden_colours_do_not),
        cmocka_unit_test(the_tolerance_is_inclusive),
        cmocka_unit_test(counts_and_picture_agree_with_a_plain_loop),
        cmocka_unit_test(formats_and_strides_do_not_matter),
        cmocka_unit_test(different_sizes_differ_and_bad_calls_never_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
