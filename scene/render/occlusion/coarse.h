// Coarse copies of heavy opaque parts, which cast their shadows in maps too small to tell.
#ifndef SCENE_OCCLUSION_COARSE_H
#define SCENE_OCCLUSION_COARSE_H

#include "scene/render/queue.h"

struct rsti_painter;

typedef struct rsti_coarse_part {
    rst_mesh *mesh; ///< NULL: the part casts its own shadow.
    double stretch; ///< The most that any of its items lengthens it.
} rsti_coarse_part;

/// All zeros: there are none.
typedef struct rsti_coarse {
    rsti_coarse_part *parts; ///< For each of the scene's.
    int32_t part_count;
    double cell; ///< Detail below this length in the world is lost.
} rsti_coarse;

/// Release `coarse` whatever the result.
bool rsti_coarse_make(rsti_coarse *coarse, const rsti_store *store, double cell,
                      rst_context *context, rst_error *error);

/// Records the depth of those solid items that have a copy, and takes them off `solid`.
void rsti_coarse_paint(const rsti_coarse *coarse, struct rsti_painter *painter, rsti_items *solid);

void rsti_coarse_release(rsti_coarse *coarse, const rst_allocator *allocator);

#endif
