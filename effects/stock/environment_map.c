#include "settings.h"
#include "surface.h"

#include <rastrum/environment_map.h>

rst_environment_map_effect rst_environment_map_effect_default(void)
{
    return (rst_environment_map_effect){RSTI_COMMON_DEFAULTS, .environment_map_amount = 1,
                                        .fresnel_factor = 1, .lighting = rsti_default_lighting()};
}

static bool same_settings(const void *first, const void *second)
{
    const rst_environment_map_effect *a = first, *b = second;
    return RSTI_SAME_FIELDS(rst_environment_map_effect, a, b, view, lighting.ambient_color) &&
           rsti_same_lights(&a->lighting, &b->lighting) && rsti_same_fog(&a->fog, &b->fog);
}

void rst_draw_environment_map(rst_context *context, const rst_environment_map_effect *effect,
                              const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "EnvironmentMapEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    const rst_repeat_desc draw =
        RSTI_REQUEST(name, effect, geometry, state, 2, {effect->texture, effect->sampler},
                     {effect->environment_map, effect->environment_sampler});
    if (rsti_draw_surface_again(context, &draw)) return;

    rsti_surface surface = {.features = {.texture = true, .reflection = true, .lit = true},
                            RSTI_COMMON_FIELDS(effect),
                            .emissive_color = effect->emissive_color,
                            .specular_color = effect->environment_map_specular,
                            .reflection_amount = effect->environment_map_amount,
                            .fresnel_factor = effect->fresnel_factor,
                            .lighting = effect->lighting};
    rsti_draw_surface(context, &surface, &draw);
}
