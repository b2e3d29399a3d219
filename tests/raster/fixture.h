// A context with a target, and short ways to draw on it in pixel coordinates.
#ifndef TESTS_RASTER_FIXTURE_H
#define TESTS_RASTER_FIXTURE_H

#include "check.h"
#include "reference.h"

#include <stdlib.h>
#include <string.h>

#define TRANSPARENT ((rst_color){0, 0, 0, 0})
#define BLACK ((rst_color){0, 0, 0, 255})
#define WHITE ((rst_color){255, 255, 255, 255})
#define RED ((rst_color){255, 0, 0, 255})
#define GREEN ((rst_color){0, 255, 0, 255})
#define BLUE ((rst_color){0, 0, 255, 255})
#define ONE_LEVEL ((rst_color){1, 1, 1, 1})

typedef struct canvas {
    rst_context *context;
    int32_t width, height;
    rst_color *colors;
    float *depths;
    uint32_t *ids;
    reference *reference; ///< While a checked pass is open.
    random_state random;  ///< Seeded by the instruction set, so that each tries other cases.
    char note[128];       ///< Names the case in hand, for failures.
} canvas;

extern const rst_vertex_layout vertex_layout;
/// Adds each fragment to the target, without depth test or culling.
extern const rst_state summing;

/// Each test gets a 64x64 canvas with two threads as its state.
#define CANVAS_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_setup, canvas_teardown)
#define RUN_ON_EVERY_ISA(tests) run_on_isas(RST_ISA_BASELINE, tests, COUNT_OF(tests))
#define RUN_ON_WIDEST_ISA(tests) run_on_isas(rst_isa_widest(), tests, COUNT_OF(tests))

int canvas_setup(void **state);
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

/// Opens a pass on the colour image.
void begin(canvas *c, rst_pass_desc pass);
/// Opens a pass on the given images, which `end` compares with the reference renderer's.
void begin_checked(canvas *c, rst_pass_desc pass);
#define end(c) end_pass(c, __FILE__, __LINE__)
void end_pass(canvas *c, const char *file, int line);

rst_vec4 to_vec4(rst_color color);
rst_color random_color(random_state *random);
/// A multiple of `1 / steps`.
double random_step(random_state *random, double low, double high, int32_t steps);

/// The vertex that lands on (x, y), in pixels.
vertex at(const canvas *c, double x, double y, double z, rst_color color);
/// The same place on the screen, at another distance.
vertex with_w(vertex v, float w);
/// Two clockwise triangles, with `uv` from 0 to 1.
void make_quad(const canvas *c, rst_rect rect, double z, rst_color color, vertex quad[6]);
rst_rect whole(const canvas *c);

rst_geometry loose(const vertex *vertices, uint32_t count, rst_primitive primitive);
/// The result points into `d` and `shader`.
rst_draw_desc describe(const drawing *d, rst_shader *shader);
void draw(canvas *c, const drawing *d);
void draw_triangles(canvas *c, const vertex *vertices, uint32_t count, rst_state state);
void draw_rect(canvas *c, rst_rect rect, double z, rst_color color, rst_state state);
void clear(canvas *c, rst_clear_desc desc);
/// Replaces the red channel with the stencil values.
void show_stencil(canvas *c);
/// Runs a whole pass of probe_shader, without culling. Undrawn pixels read as NaN.
void probe(canvas *c, rst_geometry geometry, probe_uniforms what);
float probed(const canvas *c, int32_t x, int32_t y);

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
