// A context with a target, and assertions about its pixels.
#ifndef TESTS_CANVAS_H
#define TESTS_CANVAS_H

#include "check.h"

#include <rastrum/draw.h>
#include <stdlib.h>
#include <string.h>

typedef struct canvas {
    rst_context *context;
    int32_t width, height;
    rst_color *colors;
    float *depths;
    uint32_t *ids;
    struct reference *reference; ///< While a checked pass of the raster tests is open.
    random_state random;         ///< Seeded by the instruction set, so that each tries other cases.
    char note[128];              ///< Names the case in hand, for failures.
} canvas;

/// The test gets a canvas as its state.
#define CANVAS_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_setup, canvas_teardown)
#define RUN_ON_EVERY_ISA(tests) run_on_isas(RST_ISA_BASELINE, tests, COUNT_OF(tests))
#define RUN_ON_WIDEST_ISA(tests) run_on_isas(rst_isa_widest(), tests, COUNT_OF(tests))

/// Each suite defines this, to give its tests a canvas_for_test of the size that they expect.
int canvas_setup(void **state);
/// With two threads, on the instruction set under test.
canvas *canvas_for_test(int32_t width, int32_t height);
int canvas_teardown(void **state);
/// The environment's TEST_FILTER, a pattern such as `*lines*`, picks some of the tests.
int run_on_isas(rst_isa narrowest, const struct CMUnitTest *tests, size_t count);

/// Zeroed, and never NULL.
void *allocate(size_t count, size_t size);

canvas *canvas_create(const rst_context_desc *desc, int32_t width, int32_t height);
void canvas_destroy(canvas *c);
/// Fills the new images with a pattern that no test expects.
void resize(canvas *c, int32_t width, int32_t height);
void note(canvas *c, const char *format, ...) RST_PRINTF(2);

rst_image color_image(const canvas *c);
/// `pass` with the canvas's colour image, and with its depth and ids too.
rst_pass_desc with_color(const canvas *c, rst_pass_desc pass);
rst_pass_desc with_all_images(const canvas *c, rst_pass_desc pass);

rst_rect whole(const canvas *c);
rst_color pixel(const canvas *c, int32_t x, int32_t y);
bool same_color(rst_color a, rst_color b, int tolerance);
int32_t count_pixels(const canvas *c, rst_color color);
/// Whether the colours, and optionally depths and ids, are the same bits. Prints a difference.
bool same_picture(const canvas *a, const canvas *b, bool all_images);

#define expect(c, condition) check_case(c, condition, #condition, __FILE__, __LINE__)
#define assert_pixel(c, x, y, color, tolerance) \
    check_pixels(c, (rst_rect){x, y, 1, 1}, color, tolerance, __FILE__, __LINE__)
#define assert_every_pixel(c, color) check_pixels(c, whole(c), color, 0, __FILE__, __LINE__)
void check_case(const canvas *c, bool holds, const char *text, const char *file, int line);
void check_pixels(const canvas *c, rst_rect rect, rst_color color, int tolerance, const char *file,
                  int line);

/// Fails the test unless it can be made.
rst_texture *make_texture(rst_texture_desc desc);
rst_mesh *make_mesh(rst_mesh_desc desc);

#endif
