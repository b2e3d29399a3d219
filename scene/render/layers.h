// Puts transparent surfaces in order at each pixel.
//
// Depth peeling (Everitt, "Interactive order-independent transparency") finds the depths that part
// a pixel's surfaces, without shading them. The colour pass then draws the slabs between those
// depths, from the farthest on. So every surface is drawn once, and blended sample by sample.
#ifndef SCENE_LAYERS_H
#define SCENE_LAYERS_H

#include "view.h"

enum { RSTI_MOST_LAYERS = 32 };

typedef struct rsti_plane {
    float *values;
    size_t capacity;
} rsti_plane;

/// All zeros, or found before.
typedef struct rsti_layers {
    int32_t count; ///< At least 1. The last also holds whatever lay too deep to be told apart.
    int32_t width, height;
    const float *front;                   ///< Where the first begins. NULL: at the eye.
    rsti_plane borders[RSTI_MOST_LAYERS]; ///< Reversed depths: where each ends.
    rsti_plane spare[2];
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
