// The colours of a view.
#ifndef SCENE_PICTURE_H
#define SCENE_PICTURE_H

#include "glass.h"

/// All zeros, or used before.
typedef struct rsti_picture {
    rsti_glass glass;
    rsti_layers blended;
    rst_texture *fine; ///< A tile of a supersampled picture.
} rsti_picture;

/// Runs all the passes that fill the target's `color`.
bool rsti_picture_render(rsti_picture *picture, const rsti_view *view,
                         const rst_render_target *target, rst_error *error);

/// For a pass of the caller's: the passes that go before it, and the draws within it.
bool rsti_picture_prepare(rsti_picture *picture, const rsti_view *view, rst_error *error);
void rsti_picture_draw(const rsti_picture *picture, const rsti_view *view,
                       const rsti_window *window);

void rsti_picture_release(rsti_picture *picture, const rst_allocator *allocator);

#endif
