// Folds a camera and its lighting into the shaders' uniforms.
#include "pbr_draw.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <string.h>

void rsti_stage_open(rsti_pbr_stage *stage, const rst_context *context, const rsti_affine *view,
                     const rst_mat4 *projection)
{
    memset(stage, 0, offsetof(rsti_pbr_stage, shared.entries));
    stage->shared.eye = rsti_make_eye(view, projection);

    const rst_pass_info pass = rst_pass_describe(context);
    const rst_format_info *format = rst_format_describe(pass.format);
    const bool linear = pass.has_store_shader || format->type != RST_CHANNELS_BYTE;
    stage->samples = pass.samples;
    stage->shared.pass_size = (rst_vec2){(float)pass.width, (float)pass.height};
    stage->shared.depth_sign = pass.reverse_z ? 1 : -1;
    stage->shared.depth_start = pass.reverse_z ? 0 : 1;
    stage->shared.exposure =
        (rsti_exposure){.gain = 1,
                        .brightest = format->type == RST_CHANNELS_HALF ? 65504 : 1e18f,
                        .encoding = linear         ? RSTI_ENCODE_LINEAR
                                    : format->srgb ? RSTI_ENCODE_TONED
                                                   : RSTI_ENCODE_SRGB};
}

static rsti_pbr_light fold_light(const rst_light *light, const rsti_eye *eye)
{
    const bool directional = light->type == RST_LIGHT_DIRECTIONAL;
    const double intensity = light->intensity / RST_PI / (directional ? 1 : eye->unit * eye->unit);
    const rst_dvec3 forward =
        rsti_transform_direction(rst_dvec3_from_vec3(light->direction), &eye->from_world);
    const double inverse_range = light->range > 0 ? eye->unit / light->range : 0;
    rsti_pbr_light folded = {
        .type = light->type,
        .color = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(rst_dvec3_from_vec3(light->color),
                                                             rsti_smaller(intensity, 1e30))),
        .position = rst_dvec3_to_vec3(
            rsti_transform_point(rst_dvec3_from_vec3(light->position), &eye->from_world)),
        .backward = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(rst_dvec3_normalize(forward), -1)),
        .inverse_range_squared = (float)(inverse_range * inverse_range),
        .cone_offset = 1};
    if (light->type == RST_LIGHT_SPOT) {
        const float outer = rst_cos(light->outer_cone);
        folded.cone_scale = 1 / rst_max(rst_cos(light->inner_cone) - outer, 0.001f);
        folded.cone_offset = -outer * folded.cone_scale;
    }
    return folded;
}

static double texels_in_a_unit(const rst_mat4 *to_clip, int column, int32_t size)
{
    const rst_dvec3 slope = {to_clip->m[0][column], to_clip->m[1][column], to_clip->m[2][column]};
    return rst_dvec3_length(slope) * size / 2;
}

rsti_shadow_view rsti_shadow_view_of(const rst_mat4 *to_clip, int32_t width, int32_t height,
                                     float softness)
{
    const double texel =
        1 / rsti_smaller(texels_in_a_unit(to_clip, 0, width), texels_in_a_unit(to_clip, 1, height));
    const float step = softness / (0.5f * (RSTI_SHADOW_TAPS - 1));
    // Lifted this far, a point is above its own plane at every tap, however the plane slopes.
    rsti_shadow_view view = {*to_clip,
                             (float)(texel * 1.42 * (softness + 1)),
                             0.5f,
                             {step / (float)width, step / (float)height}};
    for (int i = 0; i < 4; i++) {
        float *row = view.to_map.m[i];
        row[0] = 0.5f * (row[3] + row[0]);
        row[1] = 0.5f * (row[3] - row[1]);
    }
    return view;
}

static void fold_shadow(rsti_pbr_shared *u, const rst_shadow *shadow)
{
    const rsti_affine world_to_clip = rsti_affine_from_mat4(&shadow->view_projection);
    rsti_affine from_eye = RSTI_IDENTITY;
    rsti_affine_invert(&u->eye.from_world, &from_eye);
    from_eye = rsti_affine_multiply(&from_eye, &world_to_clip);
    const rst_mat4 to_clip = rsti_affine_to_mat4(&from_eye);
    const rst_texture_info map = rst_texture_describe(shadow->depth);
    u->shadow = rsti_shadow_view_of(&to_clip, map.width, map.height, shadow->softness);
}

static void fold_surroundings(rsti_pbr_shared *u, const rst_pbr_effect *effect)
{
    rsti_surroundings *around = &u->surroundings;
    around->panorama = effect->panorama;
    around->tint = effect->environment;
    around->ambient = effect->ambient;
    around->shines = !rst_vec3_equals(effect->environment, RST_VEC3_ZERO);
    if (!effect->panorama) return;
    const rsti_affine turned =
        rsti_affine_compose(RST_VEC3_ONE, effect->panorama_rotation, RST_VEC3_ZERO);
    for (int i = 0; i < 3; i++)
        around->axes[i] = rst_dvec3_to_vec3(
            rst_dvec3_normalize(rsti_transform_direction(turned.rows[i], &u->eye.from_world)));
}

void rsti_stage_lighting(rsti_pbr_stage *stage, const rst_pbr_effect *effect)
{
    rsti_pbr_shared *u = &stage->shared;
    fold_surroundings(u, effect);
    u->exposure.gain = effect->exposure == 0 ? 1 : rst_exp2(effect->exposure);
    u->exposure.curve = effect->tone_curve;
    u->light_count = (int32_t)effect->light_count;
    for (uint32_t i = 0; i < effect->light_count; i++)
        u->entries[i].light = fold_light(&effect->lights[i], &u->eye);
    stage->shadow_map = effect->light_count > 0 ? effect->shadow.depth : NULL;
    u->shadow_set = NULL;
    if (stage->shadow_map) fold_shadow(u, &effect->shadow);
}

void rsti_stage_shadows(rsti_pbr_stage *stage, const rsti_shadow_set *set, rst_texture *maps)
{
    stage->shared.shadow_set = set;
    stage->shadow_map = maps;
}
