#include "surface.h"

#include <rastrum/basic.h>

rst_basic_effect rst_basic_effect_default(void)
{
    return (rst_basic_effect){RSTI_COMMON_DEFAULTS, .specular_color = {1, 1, 1},
                              .specular_power = 16, .lighting = rsti_default_lighting()};
}

void rst_basic_effect_enable_default_lighting(rst_basic_effect *effect)
{
    effect->lighting_enabled = true;
    effect->lighting = rst_lighting_three_point();
}

void rst_draw_basic(rst_context *context, const rst_basic_effect *effect,
                    const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "BasicEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    const bool lit = effect->lighting_enabled;
    rsti_surface surface;
    rsti_surface_start(&surface, &effect->view, &effect->projection, &effect->fog);
    surface.features.vertex_color = effect->vertex_color_enabled;
    surface.features.texture = effect->texture_enabled;
    surface.features.lit_per_pixel = lit && effect->prefer_per_pixel_lighting;
    surface.specular_color = effect->specular_color;
    surface.specular_power = effect->specular_power;
    if (lit) rsti_surface_light_by(&surface, &effect->lighting);
    rsti_draw_surface(
        context, &(rsti_surface_draw){name, geometry, state, {{effect->texture, effect->sampler}}},
        &surface,
        &(rsti_surface_object){RSTI_OBJECT_FIELDS(effect),
                               .emissive_color = effect->emissive_color});
}
