// Lines along creases and outlines, found in a picture of normals and depths.
#ifndef SCENE_EDGES_H
#define SCENE_EDGES_H

#include "view.h"

/// All zeros, or used before.
typedef struct rsti_edges {
    rst_texture *lines;
    uint32_t *memory;
    size_t capacity;
} rsti_edges;

/// Draws the lines over a finished picture of the view.
bool rsti_edges_render(rsti_edges *edges, const rsti_view *view, rst_image color, rst_error *error);

/// For a pass of the caller's: the pass that goes before it, and the draw within it.
bool rsti_edges_prepare(rsti_edges *edges, const rsti_view *view, rst_error *error);
void rsti_edges_draw(const rsti_edges *edges, rst_context *context);

void rsti_edges_release(rsti_edges *edges, const rst_allocator *allocator);

/// Each pointer is at the first sample. Samples within `reach` of the picture may be read, and rows
/// have room for a last whole vector.
typedef struct rsti_edge_samples {
    const uint32_t *normals; ///< As rst_color.
    const float *depths;     ///< Reversed.
    uint32_t *lines;         ///< The result, as rst_color.
    int32_t width, stride;
    int32_t reach;       ///< To the samples that each is compared with: half a line's width.
    rst_vec2 depth_step; ///< Of the camera.
} rsti_edge_samples;

/// creases.c
typedef struct rsti_edge_kernels {
    rst_job *mark_row; ///< Its data is an rsti_edge_samples.
} rsti_edge_kernels;

extern const rsti_edge_kernels *const rsti_edge_variants[RST_ISA_COUNT];

#endif
