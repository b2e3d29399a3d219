#include "surface.h"

#include <rastrum/dual_texture.h>

rst_dual_texture_effect rst_dual_texture_effect_default(void)
{
    return (rst_dual_texture_effect){RSTI_COMMON_DEFAULTS};
}

void rst_draw_dual_texture(rst_context *context, const rst_dual_texture_effect *effect,
                           const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "DualTextureEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    rsti_surface surface;
    rsti_surface_start(&surface, &effect->view, &effect->projection, &effect->fog);
    surface.features.vertex_color = effect->vertex_color_enabled;
    surface.features.texture = true;
    surface.features.second_texture = true;
    rsti_draw_surface(context,
                      &(rsti_surface_draw){name,
                                           geometry,
                                           state,
                                           {{effect->texture, effect->sampler},
                                            {effect->texture2, effect->sampler2}}},
                      &surface, &(rsti_surface_object){RSTI_OBJECT_FIELDS(effect)});
}
