// The orders in which sprites and blended parts are drawn.
#ifndef EFFECTS_SORT_H
#define EFFECTS_SORT_H

#include <rastrum/texture.h>

typedef struct rsti_sort_entry {
    uint32_t key, index;
} rsti_sort_entry;

// Keys that grow with depth.
uint32_t rsti_depth_key(float depth);

// Keys that number the textures in the order of their first use. `runs` is at least the number of
// different textures.
bool rsti_key_by_texture(rsti_sort_entry *entries, rst_texture *const *textures, size_t count,
                         size_t runs, const rst_allocator *allocator, rst_error *error);

// A stable sort. The result is in `entries` or in `spare`, which is as long; it returns which.
const rsti_sort_entry *rsti_sort_by_key(rsti_sort_entry *entries, rsti_sort_entry *spare,
                                        size_t count);

#endif
