// Reading a texture through lookup_shader.
#ifndef TESTS_RASTER_LOOKUP_H
#define TESTS_RASTER_LOOKUP_H

#include "fixture.h"

typedef struct lookup {
    rst_vec4 uv;        ///< With the reference in z and the level in w.
    rst_vec4 gradients; ///< Rightward in x and y, downward in z and w.
} lookup;

/// Resizes the canvas to one row, in which pixel i is the result of lookup i.
void look_up(canvas *c, rst_texture_slot slot, lookup_kind kind, const lookup *lookups,
             int32_t count);
rst_color look_up_one(canvas *c, rst_texture_slot slot, lookup_kind kind, rst_vec4 uv);

/// Runs a pass that samples at the triangles' interpolated `uv`.
void draw_sampled(canvas *c, rst_texture_slot slot, const vertex *vertices, uint32_t count);

/// A texture whose level n is opaque, with a red of `n * RED_PER_LEVEL`.
enum { RED_PER_LEVEL = 30 };
rst_texture *make_level_texture(int32_t width, int32_t height, bool cube);

#endif
