// Drawing with effects on a canvas, and on every instruction set that this processor has.
#ifndef TESTS_EFFECTS_PAINTING_H
#define TESTS_EFFECTS_PAINTING_H

#include "canvas.h"

#include <rastrum/rastrum.h>

enum { CANVAS_WIDTH = 80, CANVAS_HEIGHT = 48 };

typedef void painter(rst_context *context, const void *subject);

// Runs a pass on every instruction set. Each must succeed and give the same bytes.
void paint(canvas *target, painter *draw, const void *subject);
void paint_pass(canvas *target, rst_pass_desc pass, painter *draw, const void *subject);

// A painter of one rst_text.
void draw_text(rst_context *context, const void *text);

// Starts a pass on the canvas, and returns its context.
rst_context *canvas_begin(canvas *target);

// Ends that pass, which must fail with this code and with this text in its message.
#define assert_rejected(target, code, text) check_rejected(target, code, text, __FILE__, __LINE__)
void check_rejected(canvas *target, rst_error_code code, const char *text, const char *file,
                    int line);

float depth_at(const canvas *target, int32_t x, int32_t y);

// The smallest rectangle that holds every pixel that is not transparent black.
rst_rect painted_bounds(const canvas *target);
void assert_painted_bounds(const canvas *target, rst_rect expected);

rst_texture *texture_of(int32_t width, int32_t height, const rst_color *texels);

#endif
