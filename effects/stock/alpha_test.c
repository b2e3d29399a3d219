#include "surface.h"

#include <rastrum/alpha_test.h>

rst_alpha_test_effect rst_alpha_test_effect_default(void)
{
    return (rst_alpha_test_effect){RSTI_COMMON_DEFAULTS, .alpha_function = RST_COMPARE_GREATER};
}

static bool find_range(rst_compare function, int32_t reference, rsti_alpha_range *range)
{
    // Any reference beyond these compares with every byte as they do.
    const int16_t below = -1, above = 256;
    const int16_t at = (int16_t)(reference < below ? below : reference > above ? above : reference);
    switch (function) {
    case RST_COMPARE_ALWAYS: *range = (rsti_alpha_range){below, above, false}; return true;
    case RST_COMPARE_NEVER: *range = (rsti_alpha_range){below, above, true}; return true;
    case RST_COMPARE_GREATER_EQUAL: *range = (rsti_alpha_range){at, above, false}; return true;
    case RST_COMPARE_LESS: *range = (rsti_alpha_range){at, above, true}; return true;
    case RST_COMPARE_EQUAL: *range = (rsti_alpha_range){at, at, false}; return true;
    case RST_COMPARE_NOT_EQUAL: *range = (rsti_alpha_range){at, at, true}; return true;
    case RST_COMPARE_LESS_EQUAL: *range = (rsti_alpha_range){below, at, false}; return true;
    case RST_COMPARE_DEFAULT:
    case RST_COMPARE_GREATER: *range = (rsti_alpha_range){below, at, true}; return true;
    }
    return false;
}

void rst_draw_alpha_test(rst_context *context, const rst_alpha_test_effect *effect,
                         const rst_geometry *geometry, const rst_state *state)
{
    const char *name = "AlphaTestEffect";
    if (!rsti_check_effect(context, name, effect, geometry)) return;
    rsti_surface surface;
    rsti_surface_start(&surface, &effect->view, &effect->projection, &effect->fog);
    surface.features.vertex_color = effect->vertex_color_enabled;
    surface.features.texture = true;
    surface.features.alpha_test = effect->alpha_function != RST_COMPARE_ALWAYS;
    if (!find_range(effect->alpha_function, effect->reference_alpha, &surface.alpha_range)) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "%s: alpha_function %d is unknown", name,
                        (int)effect->alpha_function);
        return;
    }
    rsti_draw_surface(
        context, &(rsti_surface_draw){name, geometry, state, {{effect->texture, effect->sampler}}},
        &surface, &(rsti_surface_object){RSTI_OBJECT_FIELDS(effect)});
}
