// Puts transparent surfaces in order at each pixel.
//
// Depth peeling (Everitt, "Interactive order-independent transparency") finds the depths of a
// pixel's surfaces, without shading them. Halfway between each two lies the border of a slab, and
// the colour pass draws the slabs from the farthest on. So every surface is drawn exactly once, and
// blended sample by sample, even where it misses the pixel's centre.
#ifndef SCENE_LAYERS_H
#define SCENE_LAYERS_H

#include "view.h"

enum { RSTI_MOST_LAYERS = 32 };

/// All zeros, or found before.
typedef struct rsti_layers {
    int32_t count; ///< At least 1. The last also holds whatever lay too deep to be told apart.
    int32_t width, height;
    const float *front; ///< Where the first begins. NULL: at the eye.
    /// Reversed depths: those of the nearest surface, and then where each later layer begins.
    float *planes[RSTI_MOST_LAYERS + 1];
    size_t capacities[RSTI_MOST_LAYERS + 1];
} rsti_layers;

/// Finds the layers of the chosen blended items that lie behind `front`, which may be NULL.
bool rsti_layers_of_blended(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                            rsti_choice choice, const float *front, rst_error *error);

/// Records those items, with a painter that has the same choice and window.
void rsti_paint_layers(rsti_painter *painter, const rsti_layers *layers);

/// Finds the layers of glass. Its `front` lies on the nearest glass, or else at the eye.
bool rsti_layers_of_glass(rsti_layers *layers, const rsti_view *view, const rsti_window *window,
                          rst_error *error);

/// `index` counts from the nearest.
rsti_slab rsti_layer_slab(const rsti_layers *layers, int32_t index);

void rsti_layers_release(rsti_layers *layers, const rst_allocator *allocator);

#endif
