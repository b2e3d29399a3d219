// The backdrop: a picture of what lies behind the nearest glass, for that glass to show.
#ifndef SCENE_GLASS_H
#define SCENE_GLASS_H

#include "layers.h"

/// All zeros, or rendered before.
typedef struct rsti_glass {
    rst_texture *backdrop; ///< NULL if there is no glass.
    rst_texture *picture, *depth;
    rsti_layers panes, blended;
} rsti_glass;

/// `background` is linear and premultiplied. Where it is transparent, glass shows the surroundings.
bool rsti_glass_render(rsti_glass *glass, const rsti_view *view, rst_vec4 background,
                       rst_error *error);

void rsti_glass_release(rsti_glass *glass, const rst_allocator *allocator);

#endif
