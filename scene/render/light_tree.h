// Finds the brightest of many lights at a place, without a look at each.
#ifndef SCENE_LIGHT_TREE_H
#define SCENE_LIGHT_TREE_H

#include "effects/affine.h"
#include "effects/sort.h"

#include <rastrum/pbr.h>

/// What bounds the brightness of a run of lights.
typedef struct rsti_light_group {
    rst_box box;        ///< Around the point and spot lights.
    double intensity;   ///< The greatest of theirs.
    double range;       ///< Likewise; infinite if one has none.
    double directional; ///< The greatest intensity of a directional light.
} rsti_light_group;

/// Group 1 holds all of `order`, and groups 2n and 2n + 1 hold the halves of group n.
typedef struct rsti_light_tree {
    const rst_light *lights;
    uint32_t count;
    rsti_sort_entry *order; ///< Two for each light, as sorting needs.
    rsti_light_group *groups;
    size_t order_capacity, group_capacity;
} rsti_light_tree;

/// Roughly what a light gives to the surfaces of a box in the world.
double rsti_light_brightness(const rst_light *light, const rsti_affine *box);

/// `tree` is all zeros or was built before. It borrows the lights, of which there is at least one.
bool rsti_light_tree_build(rsti_light_tree *tree, const rst_light *lights, size_t count,
                           const rst_allocator *allocator, rst_error *error);

/// Copies the `most` brightest at a box, or all that reach it if they are fewer, and returns how
/// many. `most` is at most RST_MAX_PBR_LIGHTS.
uint32_t rsti_light_tree_choose(const rsti_light_tree *tree, const rsti_affine *box,
                                rst_light *chosen, uint32_t most);

void rsti_light_tree_release(rsti_light_tree *tree, const rst_allocator *allocator);

#endif
