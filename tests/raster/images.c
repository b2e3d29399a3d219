// Views of pixels, and conversion between their formats.
#include "fixture.h"
#include "guarded.h"

/// Pixel (x, y) has alpha y and red x; its other channels differ from red.
static rst_color pair_at(int32_t i)
{
    return (rst_color){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 7), (uint8_t)(i >> 8)};
}

static void convert_in_place(canvas *c, rst_pixel_format from, rst_pixel_format to)
{
    assert_true(rst_image_copy((rst_image){c->colors, 256, 256, 0, to},
                               (rst_image){c->colors, 256, 256, 0, from}, NULL));
}

static void fill_with_pairs(canvas *c)
{
    resize(c, 256, 256);
    for (int32_t i = 0; i < 256 * 256; i++)
        c->colors[i] = pair_at(i);
}

static void premultiplying_rounds_to_nearest(void **state)
{
    canvas *c = *state;
    fill_with_pairs(c);
    convert_in_place(c, RST_RGBA8_STRAIGHT, RST_BGRA8);
    for (int32_t i = 0; i < 256 * 256; i++) {
        const rst_color in = pair_at(i), out = c->colors[i];
        assert_near(out.b, in.r * in.a / 255.0, 0.5);
        assert_near(out.g, in.g * in.a / 255.0, 0.5);
        assert_near(out.r, in.b * in.a / 255.0, 0.5);
        assert_int_equal(out.a, in.a);
    }
}

static void every_valid_channel_and_alpha_survives_a_trip_through_straight(void **state)
{
    canvas *c = *state;
    fill_with_pairs(c);
    convert_in_place(c, RST_RGBA8, RST_RGBA8_STRAIGHT);
    assert_int_equal(pixel(c, 128, 128).r, 255);
    for (int32_t i = 256; i < 256 * 256; i++) {
        const rst_color in = pair_at(i);
        assert_near(c->colors[i].r, in.r < in.a ? 255.0 * in.r / in.a : 255, 0.5);
    }
    convert_in_place(c, RST_RGBA8_STRAIGHT, RST_RGBA8);
    int32_t restored = 0;
    for (int32_t i = 256; i < 256 * 256; i++) {
        const rst_color in = pair_at(i), out = c->colors[i];
        restored += in.r <= in.a && out.r == in.r && out.a == in.a;
        expect(c, (in.g > in.a || out.g == in.g) && (in.b > in.a || out.b == in.b));
    }
    assert_int_equal(restored, 32895);
}

static void copies_of_every_width_stay_inside_their_rows(void **state)
{
    canvas *c = *state;
    const rst_color colors[] = {[RST_RGBA8] = {40, 20, 10, 51},
                                [RST_BGRA8] = {10, 20, 40, 51},
                                [RST_RGBA8_STRAIGHT] = {200, 100, 50, 51}};
    for (uint32_t trial = 0; trial < 9 * 20; trial++) {
        // Two rows, one pixel apart; the copy turns them over.
        const int32_t width = 1 + (int32_t)trial / 9, count = 2 * width + 1;
        const rst_pixel_format from = trial % 3, to = trial / 3 % 3;
        rst_color *source = guarded_allocate(4 * (size_t)count, trial % 2);
        rst_color *copy = guarded_allocate(4 * (size_t)count, trial % 2);
        for (int32_t i = 0; i < count; i++)
            source[i] = i < width ? colors[from] : WHITE, copy[i] = GREEN;
        const ptrdiff_t stride = 4 * (width + 1);
        expect(c, rst_image_copy((rst_image){copy + width + 1, width, 2, -stride, to},
                                 (rst_image){source, width, 2, stride, from}, NULL));
        for (int32_t i = 0; i < count; i++)
            expect(c, same_color(copy[i], i < width ? WHITE : i == width ? GREEN : colors[to], 0));
        guarded_free(source), guarded_free(copy);
    }
}

static void a_crop_is_the_overlap_and_shares_its_pixels(void **state)
{
    (void)state;
    const rst_image image = rst_image_create(10, 8, RST_BGRA8, NULL);
    const rst_color *pixels = image.pixels;
    assert_ptr_equal(rst_image_row(image, 3), pixels + 30);
    const rst_image part = rst_image_crop(image, (rst_rect){7, -2, INT32_MAX, 5});
    assert_true(part.width == 3 && part.height == 3 && part.format == RST_BGRA8);
    assert_ptr_equal(rst_image_row(part, 2), pixels + 27);
    const rst_image flipped = {rst_image_row(image, 7), 10, 8, -40};
    assert_ptr_equal(rst_image_crop(flipped, (rst_rect){1, 2, 3, 3}).pixels, pixels + 51);
    const rst_rect outside[] = {
        {10, 0, 1, 1}, {0, -3, 3, 3}, {2, 2, -1, 1}, {INT32_MIN, 0, INT32_MIN, 1}};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_null(rst_image_crop(image, outside[i]).pixels);
    rst_image_destroy(image);
    rst_image_destroy((rst_image){0});
}

static void mismatched_or_impossible_images_are_refused(void **state)
{
    canvas *c = *state;
    rst_error error;
    assert_null(rst_image_create(0, 5, RST_RGBA8, &error).pixels);
    assert_contains(error.message, "0x5");
    assert_null(rst_image_create(INT32_MAX, INT32_MAX, RST_RGBA8, &error).pixels);
    assert_int_equal(error.code, RST_ERROR_LIMIT);
    assert_false(rst_image_copy(color_image(c), (rst_image){c->ids, 64, 63}, &error));
    assert_contains(error.message, "64x63");
    assert_contains(error.message, "64x64");
    assert_false(
        rst_image_copy(color_image(c), (rst_image){c->ids, 64, 64, 0, RST_UINT32}, &error));
    assert_contains(error.message, "format");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(premultiplying_rounds_to_nearest),
        CANVAS_TEST(every_valid_channel_and_alpha_survives_a_trip_through_straight),
        CANVAS_TEST(copies_of_every_width_stay_inside_their_rows),
        CANVAS_TEST(a_crop_is_the_overlap_and_shares_its_pixels),
        CANVAS_TEST(mismatched_or_impossible_images_are_refused),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
