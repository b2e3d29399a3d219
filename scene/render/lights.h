// The lights of one picture: the studio's and the scene's, in world space.
#ifndef SCENE_LIGHTS_H
#define SCENE_LIGHTS_H

#include "effects/pbr/pbr_draw.h"
#include "light_tree.h"
#include "scene/graph/store.h"

#include <rastrum/renderer.h>

typedef struct rsti_lights {
    rst_light *lights; ///< The first is directional if any is.
    size_t count, capacity;
    rsti_light_tree tree;           ///< Of all but the first, if they are more than a draw takes.
    rst_pbr_effect effect;          ///< The rest of the lighting.
    const rsti_shadow_set *shadows; ///< NULL if no light has any.
    rst_texture *shadow_maps;
} rsti_lights;

/// `lights` is all zeros or was gathered before. It starts without a shadow.
bool rsti_lights_gather(rsti_lights *lights, const rsti_store *store, rst_context *context,
                        const rst_render_settings *settings, rst_error *error);

static inline bool rsti_lights_overflow(const rsti_lights *lights)
{
    return lights->count > RST_MAX_PBR_LIGHTS;
}

static inline bool rsti_is_shadowed(const rsti_lights *lights, size_t index)
{
    return lights->shadows && lights->shadows->runs[index].count > 0;
}

/// Lights a stage with as many as it takes: the first, and the brightest at a box in the world.
void rsti_lights_stage(const rsti_lights *lights, const rsti_affine *box, rsti_pbr_stage *stage);

void rsti_lights_release(rsti_lights *lights, const rst_allocator *allocator);

#endif
