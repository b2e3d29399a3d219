// Radiance files, built here from the description of the format.
#include "samples.h"
#include "srgb.h"

#include <string.h>

static sample *start(const char *variables, const char *resolution)
{
    static sample file;
    file.size = 0;
    const char *const parts[] = {"#?RADIANCE\n", variables, "\n", resolution, "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_bytes(&file, parts[i], strlen(parts[i]));
    return &file;
}

// At most 8 pixels, whose green and blue are zero.
static void assert_reds(const sample *file, const float *reds, size_t count)
{
    rst_vec4 expected[8];
    for (size_t i = 0; i < count; i++)
        expected[i] = (rst_vec4){reds[i], 0, 0, 1};
    assert_reads_as(file, expected, count * sizeof *expected);
}

static void every_exponent_is_exact_and_finite(void **state)
{
    (void)state;
    sample *file = start("# A comment\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=1.0\n", "-Y 1 +X 3");
    ADD(file, 128, 64, 3, 129, 255, 0, 0, 255, 9, 9, 9, 0);
    assert_reads_as(file,
                    (rst_vec4[]){{1, 0.5f, 3 / 128.0f, 1}, {255 * 0x1p119f, 0, 0, 1}, {0, 0, 0, 1}},
                    3 * sizeof(rst_vec4));
    assert_every_cut_is_refused(file, 10, "truncated Radiance HDR");

    for (rst_float_decoding how = RST_FLOATS_AS_SRGB; how <= RST_FLOATS_AS_LINEAR; how++) {
        const rst_image image =
            rst_image_decode_with(bytes_of(file), &(rst_decode_options){.floats = how}, NULL);
        const rst_color *colors = image.pixels;
        assert_int_equal(image.format, RST_RGBA8_STRAIGHT);
        assert_near(colors[0].g, how == RST_FLOATS_AS_SRGB ? srgb_level(0.5) : 127.5, 0.5);
        assert_true(colors[1].r == 255 && colors[1].a == 255);
        rst_image_destroy(image);
    }
}

static void all_eight_orientations_come_out_upright(void **state)
{
    (void)state;
    static const struct {
        const char *resolution;
        float reds[6];
    } cases[] = {{"-Y 2 +X 3", {1, 2, 3, 4, 5, 6}}, {"-Y 2 -X 3", {3, 2, 1, 6, 5, 4}},
                 {"+Y 2 +X 3", {4, 5, 6, 1, 2, 3}}, {"+Y 2 -X 3", {6, 5, 4, 3, 2, 1}},
                 {"+X 3 -Y 2", {1, 3, 5, 2, 4, 6}}, {"-X 3 -Y 2", {5, 3, 1, 6, 4, 2}},
                 {"+X 3 +Y 2", {2, 4, 6, 1, 3, 5}}, {"-X 3 +Y 2", {6, 4, 2, 5, 3, 1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample *file = start("", cases[i].resolution);
        for (uint8_t red = 1; red <= 6; red++)
            ADD(file, red, 0, 0, 136);
        assert_reds(file, cases[i].reds, 6);
    }
}

static void runs_of_both_kinds_must_fit_their_rows(void **state)
{
    (void)state;
    sample *file = start("", "-Y 1 +X 8");
    ADD(file, 2, 2, 0, 8, 128 + 5, 7, 3, 1, 2, 3, 128 + 8, 0, 128 + 8, 0, 128 + 8, 137);
    assert_reds(file, (float[]){14, 14, 14, 14, 14, 2, 4, 6}, 8);
    assert_every_cut_is_refused(file, 10, "truncated");
    file->bytes[file->size - 2]++;
    assert_refused(file, RST_ERROR_FORMAT, "a run does not fit");
    file->bytes[file->size - 13]++;
    assert_refused(file, RST_ERROR_FORMAT, "wrong length");

    file = start("", "-Y 1 +X 4");
    ADD(file, 5, 0, 0, 136, 1, 1, 1, 3);
    assert_reds(file, (float[]){5, 5, 5, 5}, 4);
    file->bytes[file->size - 1]++;
    assert_refused(file, RST_ERROR_FORMAT, "a run does not fit");
}

static void bad_headers_are_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *variables, *resolution;
        rst_error_code code;
        const char *cause;
    } cases[] = {
        {"FORMAT=32-bit_rle_xyze\n", "-Y 1 +X 1", RST_ERROR_UNSUPPORTED, "XYZ"},
        {"FORMAT=floats\n", "-Y 1 +X 1", RST_ERROR_FORMAT, "FORMAT is unknown"},
        {"EXPOSURE=nan\n", "-Y 1 +X 1", RST_ERROR_FORMAT, "not a finite number"},
        {"", "-Y 1", RST_ERROR_FORMAT, "no size"},
        {"", "-Y 1 +X 99999999999", RST_ERROR_FORMAT, "no size"},
        {"", "-Y 1 +Y 1", RST_ERROR_FORMAT, "axes"},
        {"", "-Y -1 +X 1", RST_ERROR_FORMAT, "its size is 1x-1"},
        {"", "-Y 1 +X 16385", RST_ERROR_LIMIT, "limit of 16384"},
        {"", "-Y 8193 +X 16384", RST_ERROR_LIMIT, "limit of 134217728 pixels"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(start(cases[i].variables, cases[i].resolution), cases[i].code,
                       cases[i].cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exponent_is_exact_and_finite),
        cmocka_unit_test(all_eight_orientations_come_out_upright),
        cmocka_unit_test(runs_of_both_kinds_must_fit_their_rows),
        cmocka_unit_test(bad_headers_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
