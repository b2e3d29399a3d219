#include "settings.h"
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

static bool same_settings(const void *first, const void *second)
{
    const rst_basic_effect *a = first, *b = second;
    return RSTI_SAME_FIELDS(rst_basic_effect, a, b, view, lighting.ambient_color) &&
           rsti_same_lights(&a->lighting, &b->lighting) && rsti_same_fog(&a->fog, &b->fog);
}

void rst_draw_basic(rst_context *context, const rst_basic_effect *effect,
                    const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "BasicEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    const rst_repeat_desc draw = RSTI_REQUEST(
        name, effect, geometry, state, effect->texture_enabled, {effect->texture, effect->sampler});
    if (rsti_draw_surface_again(context, &draw)) return;

    const bool lit = effect->lighting_enabled;
    rsti_surface surface = {
        .features = {.vertex_color = effect->vertex_color_enabled,
                     .texture = effect->texture_enabled,
                     .lit = lit,
                     .lit_per_pixel = lit && effect->prefer_per_pixel_lighting,
                     .specular =
                         lit && rsti_has_highlights(&effect->lighting, effect->specular_color)},
        RSTI_COMMON_FIELDS(effect),
        .emissive_color = effect->emissive_color,
        .specular_color = effect->specular_color,
        .specular_power = effect->specular_power,
        .lighting = effect->lighting};
    rsti_draw_surface(context, &surface, &draw);
}
