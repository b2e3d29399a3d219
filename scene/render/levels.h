// The rule by which a picture does without the finest levels of textures that are far too large for
// it. See rst_renderer_finest_levels.
#ifndef SCENE_LEVELS_H
#define SCENE_LEVELS_H

#include "queue.h"

typedef struct rsti_material_levels {
    bool seen;
    uint32_t coarse_maps; ///< Bits `1 << map`: those whose finest level is not 0.
    uint64_t triangles;   ///< Of the items so far, while there are such maps.
    uint8_t finest[RST_MAP_COUNT];
} rsti_material_levels;

/// Fills the `levels` of a queue that was filled for this camera.
bool rsti_levels_choose(rsti_queue *queue, const rsti_camera *camera, rst_quality quality,
                        const rst_allocator *allocator, rst_error *error);

/// Lowers each of `levels` to what the queue's picture samples.
void rsti_levels_report(const rsti_queue *queue, rst_quality quality,
                        uint8_t (*levels)[RST_MAP_COUNT]);

/// For an item's draw. NULL if all levels may be sampled.
static inline const uint8_t *rsti_levels_of(const rsti_queue *queue, rsti_item item)
{
    if (!queue->has_levels) return NULL;
    const rst_material *material = rsti_item_material(queue->store, item);
    return material ? queue->levels[material - queue->store->scene.materials].finest : NULL;
}

#endif
