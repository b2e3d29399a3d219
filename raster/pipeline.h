// A draw's shader, textures and state, checked and put in the form that the kernels read.
// Draws that agree in these usually share one pipeline.
#ifndef RASTER_PIPELINE_H
#define RASTER_PIPELINE_H

#include "outputs.h"
#include "texels.h"

#include <rastrum/draw.h>

enum {
    RSTI_SUBPIXEL_BITS = 8,
    RSTI_SUBPIXELS = 1 << RSTI_SUBPIXEL_BITS,
    // Primitives are clipped this many pixels outside the target, which keeps the steps of their
    // edge functions under 2^23.
    RSTI_GUARD_BAND = 4096,
    // No sample is farther from its pixel's centre, in subpixels along either axis.
    RSTI_SAMPLE_REACH = 96,
};

// Pixels, with both ends included.
typedef struct rsti_box {
    int32_t left, top, right, bottom;
} rsti_box;

// A comparison, as the outcomes that pass.
enum {
    RSTI_LESS = 1,
    RSTI_EQUAL = 2,
    RSTI_GREATER = 4,
    RSTI_ALWAYS = RSTI_LESS | RSTI_EQUAL | RSTI_GREATER,
};

typedef enum rsti_shape {
    RSTI_TRIANGLE,
    RSTI_LINE,      // By the diamond-exit rule.
    RSTI_WIDE_LINE, // A rectangle.
    RSTI_POINT,
    // What the first phase makes of primitives that need no edges. See direct.h.
    RSTI_RECTANGLE,
    RSTI_DOTS,
} rsti_shape;

struct rst_bound_texture {
    rsti_texels *texels;
    rst_sampler sampler;
    uint32_t comparison;
    bool needs_level;         // The result depends on the footprint.
    bool general_path;        // The pipeline's.
    int32_t finest, coarsest; // The levels that may be read.
};

typedef struct rsti_stencil_face {
    uint32_t comparison;
    rst_stencil_operation pass, fail, depth_fail;
    bool writes; // Any of them does more than keep.
} rsti_stencil_face;

// What rst_draw was given, in one piece for comparing.
typedef struct rsti_pipeline_key {
    rst_shader shader;
    rst_state state;
    uint32_t corner_count, texture_count;
    bool writes_id;
} rsti_pipeline_key;

typedef struct rsti_pipeline {
    rsti_pipeline_key key;
    const struct rst_bound_texture *textures[RST_MAX_TEXTURES];
    rst_isa isa;       // The widest that the shader has.
    bool general_path; // The context's.

    // A shaded vertex is an rsti_screen_vertex and its varyings.
    uint32_t varying_count, vertex_size;
    float scale[3], offset[3]; // From x/w, y/w and z/w to subpixels and depth.
    rsti_box bounds;           // The target, viewport and scissor together.
    rsti_shape shape;
    bool wireframe, multisampled;
    bool sized_points;   // Each has its own size, which its shaded vertex holds in place of w.
    int32_t point_reach; // Half the largest point's side, in subpixels.
    float line_reach;    // Half a wide line's width, likewise.
    int32_t reach;       // How far beyond its vertices a primitive can cover a pixel's centre.

    // Tiles hold depth negated in a pass with reverse Z, so that less is always nearer.
    float depth_sign;
    float depth_low, depth_high; // The viewport's range, as tiles hold it.
    uint32_t depth_comparison;
    bool writes_depth, biased;
    bool clamps_depth; // An interpolated depth may lie outside the range.
    bool uses_stencil, writes_id;
    rsti_stencil_face stencil[2]; // Front, back.

    rsti_outputs outputs;
    uint32_t attachments; // A bit for each that the draw reads or writes.

    bool shades;   // Runs the pixel stage.
    bool hides;    // Replaces whatever colour lies under it.
    bool discards; // By the shader, or by alpha to coverage.
    bool late;     // The pixel stage must run before depth and stencil are tested.
    bool reorders; // Late, but any order of drawing gives the same picture.

    // What can be settled before the pixel stage.
    uint32_t early_comparison;
    bool writes_depth_early, claims;

    // In a run of draws that yield, a sample that some occluder of the run is nearer than leaves no
    // trace, whichever comes first: depth only falls, and the last to write it replaces all else.
    // So such a sample may be left out, and an occluder's depth may be written early.
    bool yields;
    bool hideable; // It yields, and draws triangles where their planes are near enough.
    bool occludes; // It is hideable, and writes that depth wherever it is less or equal.
    rst_position_rule position_rule; // The shader's, if pieces may be skipped by it.

    // Its state and its shader allow the direct path for upright rectangles; for small points.
    bool makes_rectangles, makes_dots;
} rsti_pipeline;

// The bytes that a draw supplies.
static inline size_t rsti_parameter_size(const rst_shader *shader)
{
    return shader->prepare || shader->prepare_shared ? shader->parameter_size
                                                     : shader->uniform_size - shader->shared_size;
}

// Fills all but `textures` and `general_path` from `pipeline->key`. Runs in the default
// floating-point mode.
bool rsti_pipeline_build(rsti_pipeline *pipeline, const rsti_attachments *attachments,
                         rst_error *error);

// Does not retain the texels.
bool rsti_texture_bind(struct rst_bound_texture *bound, const rst_texture_slot *slot,
                       rst_error *error);

#endif
