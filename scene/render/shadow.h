// The shadow map of a directional light, and the floor that catches the shadow.
#ifndef SCENE_SHADOW_H
#define SCENE_SHADOW_H

#include "painter.h"

typedef struct rsti_shadows {
    rst_texture *map;
    rsti_queue casters;
    rsti_affine floor;    ///< A flat box in the world.
    float floor_darkness; ///< Zero: there is no floor.
} rsti_shadows;

/// Renders the map for the first of `lights`, if it is directional, and hands it to them.
/// `shadows` is all zeros or was rendered before.
bool rsti_shadows_render(rsti_shadows *shadows, rst_context *context, const rsti_store *store,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         rsti_lights *lights, rst_error *error);

/// The stage has been lit by those lights.
void rsti_shadows_draw_floor(const rsti_shadows *shadows, const rsti_painter *painter);

void rsti_shadows_release(rsti_shadows *shadows, const rst_allocator *allocator);

#endif
