// rst_baseline_check on a picture in memory. The tests of `rastrum compare` give it files.
#include "samples.h"

#include <rastrum/compare.h>
#include <stdio.h>
#include <unistd.h>

static rst_color pixels[4];

static rst_baseline_desc start(void)
{
    const char *const leftovers[] = {"base/a.png", "base", "diff/a.png", "diff"};
    for (size_t i = 0; i < COUNT_OF(leftovers); i++)
        remove(leftovers[i]);
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (rst_color){10, 20, 30, 51};
    return (rst_baseline_desc){"base/a.png", {pixels, 2, 2}, .difference = "diff/a.png"};
}

static rst_baseline_result assert_verdict(rst_baseline_desc desc, rst_verdict verdict)
{
    rst_baseline_result result;
    rst_error error = {0};
    const bool passed = rst_baseline_check(&desc, &result, &error);
    assert_int_equal(result.verdict, verdict);
    assert_int_equal(passed, verdict <= RST_VERDICT_REPLACED);
    assert_int_equal(error.code == RST_ERROR_MISMATCH, !passed && verdict != RST_VERDICT_ERROR);
    assert_int_equal(access("diff/a.png", F_OK) == 0, verdict == RST_VERDICT_DIFFERENT);
    return result;
}

static void a_picture_is_new_then_the_same_then_different(void **state)
{
    (void)state;
    rst_baseline_desc desc = start(), updating = desc;
    updating.update = true;
    assert_verdict(desc, RST_VERDICT_NEW);
    assert_int_not_equal(access("base", F_OK), 0);
    assert_verdict(updating, RST_VERDICT_ADDED);
    assert_verdict(updating, RST_VERDICT_SAME);

    // One level, at a fifth of full alpha, is five in the file.
    pixels[3].g++;
    const rst_baseline_result result = assert_verdict(desc, RST_VERDICT_DIFFERENT);
    assert_true(result.compared && result.difference.pixels == 1);
    assert_int_equal(result.difference.max_difference, 5);
    assert_null(result.difference_file.data);
    assert_verdict(updating, RST_VERDICT_REPLACED);
    assert_verdict(desc, RST_VERDICT_SAME);
    desc.image.height = 1;
    assert_int_equal(assert_verdict(desc, RST_VERDICT_SIZE).expected.height, 2);
}

static void the_files_can_be_kept_for_a_report(void **state)
{
    (void)state;
    rst_baseline_desc desc = start();
    desc.update = true;
    assert_true(rst_baseline_check(&desc, NULL, NULL));
    pixels[0].a = 255;
    desc.update = false;
    desc.keep_files = true;
    rst_baseline_result result = assert_verdict(desc, RST_VERDICT_DIFFERENT);
    const rst_bytes files[] = {result.expected.file, result.actual.file, result.difference_file};
    const rst_color first_pixels[] = {{50, 100, 150, 51}, {10, 20, 30, 255}, {255, 0, 0, 255}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const rst_image image = rst_png_decode(files[i], NULL);
        assert_non_null(image.pixels);
        assert_memory_equal(image.pixels, &first_pixels[i], sizeof(rst_color));
        rst_image_destroy(image);
    }
    rst_baseline_result_free(&result);
}

static void a_bad_call_is_no_mismatch(void **state)
{
    (void)state;
    const rst_baseline_desc good = start();
    rst_baseline_desc bad[] = {good, good, good, good, good};
    bad[0].baseline = NULL;
    bad[1].file = "a.png";
    bad[2].image.format = RST_FLOAT32;
    bad[3].max_percent = 101;
    bad[4].difference = "./base/a.png";
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_verdict(bad[i], RST_VERDICT_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_new_then_the_same_then_different),
        cmocka_unit_test(the_files_can_be_kept_for_a_report),
        cmocka_unit_test(a_bad_call_is_no_mismatch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
