#include "settings.h"
#include "surface.h"

#include <rastrum/dual_texture.h>

rst_dual_texture_effect rst_dual_texture_effect_default(void)
{
    return (rst_dual_texture_effect){RSTI_COMMON_DEFAULTS};
}

static bool same_settings(const void *first, const void *second)
{
    const rst_dual_texture_effect *a = first, *b = second;
    return RSTI_SAME_FIELDS(rst_dual_texture_effect, a, b, view, vertex_color_enabled) &&
           rsti_same_fog(&a->fog, &b->fog);
}

void rst_draw_dual_texture(rst_context *context, const rst_dual_texture_effect *effect,
                           const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "DualTextureEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    const rst_repeat_desc draw =
        RSTI_REQUEST(name, effect, geometry, state, 2, {effect->texture, effect->sampler},
                     {effect->texture2, effect->sampler2});
    if (rsti_draw_surface_again(context, &draw)) return;

    rsti_surface surface = {.features = {.vertex_color = effect->vertex_color_enabled,
                                         .texture = true,
                                         .second_texture = true},
                            RSTI_COMMON_FIELDS(effect)};
    rsti_draw_surface(context, &surface, &draw);
}
