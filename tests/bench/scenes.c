// The benchmark's scenes give the same pixels on every instruction set and thread count.
#include "check.h"
#include "scene_drawing.h"

// Odd, so that the last tiles and vectors are partial.
enum { WIDTH = 483, HEIGHT = 271, PIXELS = WIDTH * HEIGHT };

/// `filler` is what the image holds beforehand, so that a pixel left unwritten shows.
static rst_image draw(scene_drawing *drawing, rst_isa isa, int32_t threads, int filler)
{
    rst_error error;
    rst_context *context = rst_context_create(&(rst_context_desc){threads, isa}, &error);
    const rst_image image = rst_image_create(WIDTH, HEIGHT, RST_RGBA8, &error);
    assert_non_null(context);
    assert_non_null(image.pixels);
    memset(image.pixels, filler, PIXELS * sizeof(rst_color));
    if (!scene_drawing_frame(drawing, context, image, &error)) fail_msg("%s", error.message);
    rst_context_destroy(context);
    return image;
}

static int32_t count_unlike(const rst_color *pixels, const void *others, size_t other_stride)
{
    int32_t count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += memcmp(&pixels[i], (const char *)others + i * other_stride, sizeof *pixels) != 0;
    return count;
}

static void pixels_are_the_same_everywhere(void **state)
{
    static const int32_t thread_counts[] = {1, 2, 7};
    scn_scene scene;
    scene_drawing drawing;
    assert_true(scn_create(&scene, *state, 11, 0.05f));
    scn_set_frame(&scene, 5);
    assert_true(scene_drawing_create(&drawing, &scene, NULL));

    const rst_image first = draw(&drawing, RST_ISA_BASELINE, 1, 0);
    assert_in_range(count_unlike(first.pixels, &scene.clear_color, 0), PIXELS / 200, PIXELS);
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
            const rst_image image = draw(&drawing, isa, thread_counts[i], 0xA5);
            const int32_t unlike = count_unlike(image.pixels, first.pixels, sizeof(rst_color));
            if (unlike)
                fail_msg("%d pixels differ on %s with %d threads", unlike, rst_isa_name(isa),
                         thread_counts[i]);
            rst_image_destroy(image);
        }
    }
    rst_image_destroy(first);
    scene_drawing_destroy(&drawing);
    scn_destroy(&scene);
}

int main(void)
{
    struct CMUnitTest tests[SCN_SCENE_COUNT];
    for (int i = 0; i < SCN_SCENE_COUNT; i++)
        tests[i] = (struct CMUnitTest){.name = scn_name(i),
                                       .test_func = pixels_are_the_same_everywhere,
                                       .initial_state = (void *)scn_name(i)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
