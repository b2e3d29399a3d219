// Records the items of a queue into the open pass.
#ifndef SCENE_PAINTER_H
#define SCENE_PAINTER_H

#include "queue.h"

/// The alpha from which a blended surface hides what is behind it.
#define RSTI_OPAQUE_ALPHA 0.998f

/// The part of a camera's picture that a pass holds.
typedef struct rsti_window {
    int32_t width, height; ///< Of the pass.
    rst_viewport viewport; ///< Where the whole picture lies. All zeros: it fills the pass.
    float scale;           ///< The pass's pixels along one of the picture's.
} rsti_window;

static inline rsti_window rsti_whole_window(const rsti_camera *camera)
{
    return (rsti_window){.width = camera->width, .height = camera->height, .scale = 1};
}

/// Which items a painter draws.
typedef enum rsti_choice {
    RSTI_CHOOSE_ALL,
    RSTI_CHOOSE_TRIANGLES,
    RSTI_CHOOSE_OCCLUDERS, ///< Triangles that are not glass.
    RSTI_CHOOSE_NO_GLASS,
    RSTI_CHOOSE_GLASS, ///< Of a volume only the front, whose material stands for the way through.
} rsti_choice;

/// All but the first two fields may change from call to call.
typedef struct rsti_painter {
    rst_context *context;
    const rsti_queue *queue;
    const rsti_lights *lights; ///< Those of the stage, if it is lit.
    rsti_choice choice;
    bool both_sides;
    rst_state state; ///< What each draw starts from.
    rsti_pbr_stage stage;
} rsti_painter;

/// It starts with every item and no light.
void rsti_painter_open(rsti_painter *painter, rst_context *context, const rsti_queue *queue,
                       const rsti_camera *camera, const rsti_window *window);

/// These two need lights.
void rsti_paint_solid(rsti_painter *painter);
void rsti_paint_blended(rsti_painter *painter);

/// Draws one of the queue's lists with any output but light. Blended surfaces are cut at `cutoff`.
void rsti_paint_shapes(rsti_painter *painter, const rsti_items *list, rsti_pbr_output output,
                       float cutoff);

/// The same for both lists, with a cut at a half.
void rsti_paint_all_shapes(rsti_painter *painter, rsti_pbr_output output);

#endif
