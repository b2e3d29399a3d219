// Puts solid items in order from near to far, so that less is drawn only to be covered. Where two
// surfaces coincide the later shows, so items that may touch keep their order, and no pixel
// changes.
#ifndef SCENE_NEAR_FIRST_H
#define SCENE_NEAR_FIRST_H

#include "scene/graph/store.h"

// Instances of one part stay together, since they share a draw.
typedef struct rsti_item_group {
    float low[3], high[3]; ///< In view space.
    size_t count;
    uint8_t key;
} rsti_item_group;

typedef struct rsti_near_first {
    rsti_item_group *groups;
    size_t count, capacity;
    rsti_item last;
    rsti_item *spare;
    size_t spare_capacity;
} rsti_near_first;

/// Notes the next item. `box` is in view space; lines and points are `wide`, and reach beyond it.
bool rsti_near_first_add(rsti_near_first *order, rsti_item item, const rsti_affine *box, bool wide,
                         const rst_allocator *allocator, rst_error *error);

/// `items` are those that were noted.
bool rsti_near_first_sort(rsti_near_first *order, rsti_item *items, size_t count,
                          const rst_allocator *allocator, rst_error *error);

void rsti_near_first_release(rsti_near_first *order, const rst_allocator *allocator);

#endif
