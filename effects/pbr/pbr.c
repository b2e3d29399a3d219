// The public effect.
#include "pbr_draw.h"

#include <rastrum/matrix.h>

// NULL if there is none.
static const char *effect_fault(const rst_pbr_effect *effect)
{
    if (!effect) return "the effect is NULL";
    const rst_mat4 zero = {{{0}}};
    if (rst_mat4_equals(effect->world, zero) || rst_mat4_equals(effect->view, zero) ||
        rst_mat4_equals(effect->projection, zero))
        return "a matrix is all zeros; start from rst_pbr_effect_default()";
    if (effect->light_count > RST_MAX_PBR_LIGHTS) return "more than RST_MAX_PBR_LIGHTS lights";
    if (effect->light_count > 0 && !effect->lights) return "the lights are NULL";
    if (effect->shadow.depth &&
        rst_texture_describe(effect->shadow.depth).format != RST_TEXTURE_DEPTH)
        return "the shadow map is not a depth texture";
    if ((uint32_t)effect->tone_curve > RST_TONE_ACES) return "the tone curve is unknown";
    return NULL;
}

static bool open_stage(rsti_pbr_stage *stage, rst_context *context, const rst_pbr_effect *effect)
{
    const char *fault = effect_fault(effect);
    if (fault) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "pbr: %s", fault);
        return false;
    }
    const rsti_affine view = rsti_affine_from_mat4(&effect->view);
    rsti_stage_open(stage, context, &view, &effect->projection);
    rsti_stage_lighting(stage, effect);
    stage->backdrop = effect->backdrop;
    return true;
}

static void draw(rst_context *context, rsti_pbr_stage *stage, const rst_pbr_effect *effect,
                 const rst_geometry *geometry, const rst_state *state)
{
    const rsti_affine world = rsti_affine_from_mat4(&effect->world);
    rsti_pbr_object object = {.world = &world,
                              .material = &effect->material,
                              .geometry = *geometry,
                              .clockwise =
                                  effect->clockwise || rst_mesh_is_clockwise(geometry->mesh),
                              .srgb_colors = effect->srgb_colors};
    if (state) object.state = *state;
    if (object.state.cull != RST_CULL_AUTO) object.faces = RSTI_FACES_OF_STATE;
    if (effect->material.alpha_mode == RST_ALPHA_BLEND && object.state.blend == RST_BLEND_AUTO) {
        object.state.blend = RST_BLEND_ALPHA;
        if (object.state.depth == RST_DEPTH_AUTO) object.state.depth = RST_DEPTH_READ;
    }
    rsti_draw_pbr_object(context, stage, &object);
}

void rst_draw_pbr(rst_context *context, const rst_pbr_effect *effect, const rst_geometry *geometry,
                  const rst_state *state)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rsti_pbr_stage stage;
    if (!geometry)
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "pbr: the geometry is NULL");
    else if (open_stage(&stage, context, effect))
        draw(context, &stage, effect, geometry, state);
    rst_float_mode_leave(mode);
}

void rst_draw_pbr_background(rst_context *context, const rst_pbr_effect *effect,
                             const rst_state *state)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rsti_pbr_stage stage;
    if (open_stage(&stage, context, effect)) rsti_draw_background(context, &stage, state);
    rst_float_mode_leave(mode);
}

const rst_store_shader *rst_tone_shader(void)
{
    return &rsti_tone_shader;
}
