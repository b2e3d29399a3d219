// The soft shadow around a model's foot: how much of an even sky it hides from each point of the
// floor, judged by the heights of its underside and its top.
#ifndef SCENE_SHADOWS_CONTACT_H
#define SCENE_SHADOWS_CONTACT_H

#include "scene/render/queue.h"

/// All zeros, or rendered before.
typedef struct rsti_contact {
    rst_texture *hidden; ///< RST_TEXTURE_R32F, and zero along its border.
    float *memory;
    size_t capacity;
} rsti_contact;

/// `above` looks down on the floor, whose square is its picture and its far plane. Its size in
/// pixels does not count. `casters` is its queue.
bool rsti_contact_render(rsti_contact *contact, rst_context *context, const rsti_camera *above,
                         const rsti_queue *casters, rst_error *error);

void rsti_contact_release(rsti_contact *contact, const rst_allocator *allocator);

enum {
    RSTI_CONTACT_SIDE = 160,
    RSTI_CONTACT_REACH = 80, ///< Cells. Each row of heights has as many empty ones before it.
    RSTI_CONTACT_STRIDE = RSTI_CONTACT_SIDE + RSTI_CONTACT_REACH,
    RSTI_CONTACT_DIRECTIONS = 24,
    RSTI_CONTACT_STEPS = 20,
    RSTI_CONTACT_PATTERNS = 4, ///< Rows take turns, and smoothing then mixes them.
};

typedef struct rsti_contact_tap {
    int16_t x, y;
    float nearness; ///< 1 over the distance.
} rsti_contact_tap;

/// Each plane points at cell (0, 0).
typedef struct rsti_contact_grid {
    float *bottoms, *tops; ///< Depths from 0 on the floor to 1, or 1 and 0 where empty.
    float *rough, *hidden;
    float height;    ///< Of a depth of 1, in cells.
    float half_step; ///< The root of the ratio from one tap's distance to the next's.
    rsti_contact_tap taps[RSTI_CONTACT_PATTERNS][RSTI_CONTACT_DIRECTIONS][RSTI_CONTACT_STEPS];
} rsti_contact_grid;

/// contact_rows.c: each does a row of an rsti_contact_grid.
typedef struct rsti_contact_kernels {
    rst_job *look_around, *smooth;
} rsti_contact_kernels;

extern const rsti_contact_kernels *const rsti_contact_variants[RST_ISA_COUNT];

#endif
