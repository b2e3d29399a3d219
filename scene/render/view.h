// A scene as one camera sees it, with all that is found before its colours are drawn.
#ifndef SCENE_VIEW_H
#define SCENE_VIEW_H

#include "occlusion/occlusion.h"
#include "painter.h"
#include "shadows/shadows.h"

typedef struct rsti_view {
    rst_context *context;
    rst_quality quality;
    bool shows_environment;
    rsti_camera camera;
    rsti_queue queue;
    rsti_lights lights;
    rsti_shadows shadows;
    rsti_occlusion_maps occlusion;
} rsti_view;

/// Sets the camera, and finds what it sees and in which texture levels. It draws nothing.
bool rsti_view_look(rsti_view *view, const rsti_store *store, const rst_render_settings *settings,
                    int32_t width, int32_t height, rst_error *error);

/// Does that, and runs the passes that find the lighting. `view` has only its context, or was
/// prepared before.
bool rsti_view_prepare(rsti_view *view, const rsti_store *store,
                       const rst_render_settings *settings, int32_t width, int32_t height,
                       rst_error *error);

/// Opens a painter with that lighting.
void rsti_view_open_painter(const rsti_view *view, const rsti_window *window,
                            rsti_painter *painter);

void rsti_view_release(rsti_view *view);

static inline const rst_allocator *rsti_allocator_of(const rst_context *context)
{
    return &rst_context_describe(context)->allocator;
}

#endif
