#include "surface.h"

#include <rastrum/environment_map.h>

rst_environment_map_effect rst_environment_map_effect_default(void)
{
    return (rst_environment_map_effect){RSTI_COMMON_DEFAULTS, .environment_map_amount = 1,
                                        .fresnel_factor = 1, .lighting = rsti_default_lighting()};
}

void rst_draw_environment_map(rst_context *context, const rst_environment_map_effect *effect,
                              const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "EnvironmentMapEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    rsti_surface surface;
    rsti_surface_start(&surface, &effect->view, &effect->projection, &effect->fog);
    surface.features.texture = true;
    surface.features.reflection = true;
    surface.specular_color = effect->environment_map_specular;
    surface.reflection_amount = effect->environment_map_amount;
    surface.fresnel_factor = effect->fresnel_factor;
    rsti_surface_light_by(&surface, &effect->lighting);
    rsti_draw_surface(
        context,
        &(rsti_surface_draw){name,
                             geometry,
                             state,
                             {{effect->texture, effect->sampler},
                              {effect->environment_map, effect->environment_sampler}}},
        &surface,
        &(rsti_surface_object){RSTI_OBJECT_FIELDS(effect),
                               .emissive_color = effect->emissive_color});
}
