// Short ways to draw on a canvas in pixel coordinates. Each test's is 64x64.
#ifndef TESTS_RASTER_FIXTURE_H
#define TESTS_RASTER_FIXTURE_H

#include "canvas.h"
#include "reference.h"

#define TRANSPARENT ((rst_color){0, 0, 0, 0})
#define BLACK ((rst_color){0, 0, 0, 255})
#define WHITE ((rst_color){255, 255, 255, 255})
#define RED ((rst_color){255, 0, 0, 255})
#define GREEN ((rst_color){0, 255, 0, 255})
#define BLUE ((rst_color){0, 0, 255, 255})
#define ONE_LEVEL ((rst_color){1, 1, 1, 1})

extern const rst_vertex_layout vertex_layout;
/// Adds each fragment to the target, without depth test or culling.
extern const rst_state summing;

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

#endif
