#include "check.h"
#include "player.h"

#include <rastrum/compare.h>
#include <rastrum/image_file.h>
#include <stdio.h>

static void assert_still(const sample *still, const rst_context_desc *desc, rst_image expected)
{
    rst_error error;
    const rst_point size = sample_still_size(still);
    const rst_image actual = rst_image_create(size.x, size.y, RST_RGBA8, &error);
    rst_context *context = rst_context_create(desc, &error);
    const bool same = actual.pixels && context &&
                      sample_draw_still(still, context, still->time, actual, &error) &&
                      rst_image_compare(expected, actual, NULL, NULL, &error);
    rst_context_destroy(context);
    rst_image_destroy(actual);
    if (!same)
        fail_msg("%s on %s with %d threads: %s; see ./dev screenshots", still->name,
                 rst_isa_name(desc->isa), desc->threads, error.message);
}

static void the_still_is_its_screenshot_on_any_instruction_set_and_threads(void **state)
{
    const sample *still = *state;
    char path[4096];
    snprintf(path, sizeof path, "%s/screenshots/%s.png", SOURCE_DIR, still->name);
    rst_error error;
    const rst_image expected = rst_image_read(path, &error);
    if (!expected.pixels) fail_msg("%s: %s", path, error.message);

    const int32_t threads[] = {1, 2, 7};
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++)
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_still(still, &(rst_context_desc){.threads = threads[i], .isa = isa}, expected);
    // The gallery looks the same on any page.
    for (int32_t i = 0; expected.pixels && i < expected.width * expected.height; i++)
        assert_int_equal(((const rst_color *)expected.pixels)[i].a, 255);
    rst_image_destroy(expected);
}

// As a window does when it is resized. Each frame starts from pixels that no sample would leave.
static void the_sample_fills_a_target_of_any_shape(void **state)
{
    enum { LONG_SIDE = 97 };
    const rst_point sizes[] = {{1, 1}, {LONG_SIDE, 2}, {3, LONG_SIDE}, {LONG_SIDE, 61}};
    rst_context *context = rst_context_create(NULL, NULL);
    sample_player player;
    assert_true(sample_start(&player, *state, context));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        rst_color pixels[LONG_SIDE * LONG_SIDE] = {{0}};
        player.host.time = 1000 * (float)i;
        if (!sample_draw(&player, (rst_image){pixels, sizes[i].x, sizes[i].y, 0, RST_BGRA8}))
            fail_msg("%dx%d: %s", sizes[i].x, sizes[i].y, player.host.error.message);
        for (int32_t pixel = 0; pixel < sizes[i].x * sizes[i].y; pixel++)
            assert_int_equal(pixels[pixel].a, 255);
    }
    sample_stop(&player);
    rst_context_destroy(context);
}

int main(void)
{
    int failures = 0;
    for (const sample *const *each = all_samples; *each; each++) {
        void *state = (void *)*each;
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(
                the_still_is_its_screenshot_on_any_instruction_set_and_threads, state),
            cmocka_unit_test_prestate(the_sample_fills_a_target_of_any_shape, state),
        };
        print_message("sample-%s\n", (*each)->name);
        failures += cmocka_run_group_tests_name((*each)->name, tests, NULL, NULL);
    }
    return failures != 0;
}
