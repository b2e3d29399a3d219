// The shadow maps of a picture's lights, and the floor that catches shadows.
#ifndef SCENE_SHADOWS_H
#define SCENE_SHADOWS_H

#include "floor.h"
#include "sight.h"

/// All zeros, or rendered before.
typedef struct rsti_shadows {
    rsti_shadow_set set;
    rst_texture *maps;
    rsti_floor floor;
    rsti_queue casters;
    rsti_sight sight;
} rsti_shadows;

/// Renders the maps that the settings ask for, and hands them to the lights. `seen` is the camera's
/// queue.
bool rsti_shadows_render(rsti_shadows *shadows, rst_context *context,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         const rsti_queue *seen, rsti_lights *lights, rst_error *error);

void rsti_shadows_release(rsti_shadows *shadows, const rst_allocator *allocator);

#endif
