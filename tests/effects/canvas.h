// A small target with a context for each instruction set that this processor has.
#ifndef TESTS_EFFECTS_CANVAS_H
#define TESTS_EFFECTS_CANVAS_H

#include "check.h"

#include <rastrum/rastrum.h>

enum { CANVAS_WIDTH = 80, CANVAS_HEIGHT = 48 };

typedef struct canvas {
    int context_count;
    rst_context *contexts[RST_ISA_COUNT];
    bool reverse_z;
    rst_color clear;
    rst_color pixels[CANVAS_HEIGHT][CANVAS_WIDTH];
    float depths[CANVAS_HEIGHT][CANVAS_WIDTH];
} canvas;

// cmocka's setup and teardown; the state is a canvas.
int canvas_open(void **state);
int canvas_close(void **state);
#define CANVAS_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_open, canvas_close)

typedef void painter(rst_context *context, const void *subject);

// Runs a pass on every instruction set. Each must succeed and give the same bytes.
void paint(canvas *target, painter *draw, const void *subject);

// A painter of one rst_text.
void draw_text(rst_context *context, const void *text);

// Starts a pass on the first context, and returns that context.
rst_context *canvas_begin(canvas *target);

// Ends that pass, which must fail with this code and with this text in its message.
#define assert_rejected(target, code, text) check_rejected(target, code, text, __FILE__, __LINE__)
void check_rejected(canvas *target, rst_error_code code, const char *text, const char *file,
                    int line);

#define assert_pixel(target, x, y, color) check_pixel(target, x, y, color, __FILE__, __LINE__)
void check_pixel(const canvas *target, int x, int y, rst_color color, const char *file, int line);

// The smallest rectangle that holds every pixel that is not transparent black.
rst_rect painted_bounds(const canvas *target);
void assert_painted_bounds(const canvas *target, rst_rect expected);

rst_texture *texture_of(int32_t width, int32_t height, const rst_color *texels);

#endif
