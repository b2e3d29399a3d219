// What one camera sees of a scene, in the order of drawing.
#ifndef SCENE_QUEUE_H
#define SCENE_QUEUE_H

#include "camera.h"
#include "effects/pbr/pbr_draw.h"
#include "effects/sort.h"
#include "lights.h"
#include "near_first.h"
#include "scene/graph/item_tree.h"

#include <rastrum/renderer.h>

typedef struct rsti_items {
    rsti_item *items;
    size_t count, capacity;
} rsti_items;

typedef struct rsti_queue {
    const rsti_store *store;
    rst_material plain, plain_colored; ///< For parts without a material.
    float point_size;
    bool wireframe;

    rsti_selection selection;
    rsti_items solid, blended;
    rsti_near_first near_first; ///< Sorts the solid ones.
    rsti_sort_entry *keys;      ///< Two for each blended item, as sorting needs.
    size_t key_capacity;
    const rsti_sort_entry *back_to_front; ///< Within `keys`.
    rsti_depth_range depths;
    uint64_t culled;
    uint64_t blended_cost,
        glass_cost; ///< Of drawing those once, in primitives. Zero: there is none.
    bool has_unlit; ///< Something may have to escape the tone curve.

    struct rsti_material_levels *levels; ///< By material, if `has_levels`: see levels.h.
    size_t level_capacity;
    bool has_levels;
} rsti_queue;

/// `queue` is all zeros or was filled before.
bool rsti_queue_fill(rsti_queue *queue, const rsti_store *store, const rsti_camera *camera,
                     const rst_render_settings *settings, rst_context *context, rst_error *error);

void rsti_queue_release(rsti_queue *queue, const rst_allocator *allocator);

/// The item's own, or a plain one.
const rst_material *rsti_queue_material(const rsti_queue *queue, rsti_item item);

/// Records the colours of the solid triangles that are not glass. `lights` are those of the stage.
void rsti_queue_draw_solid(const rsti_queue *queue, rst_context *context,
                           const rsti_pbr_stage *stage, const rsti_lights *lights);

/// Records the depth of what keeps light from other surfaces: triangles, unless they are glass,
/// with blended ones cut at an alpha of a half.
void rsti_queue_draw_occluders(const rsti_queue *queue, rst_context *context,
                               const rsti_camera *camera);

#endif
