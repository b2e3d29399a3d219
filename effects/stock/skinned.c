#include "surface.h"

#include <rastrum/skinned.h>

static const char name[] = "SkinnedEffect";

rst_skinned_effect rst_skinned_effect_default(void)
{
    return (rst_skinned_effect){RSTI_COMMON_DEFAULTS, .weights_per_vertex = 4,
                                .specular_color = {1, 1, 1}, .specular_power = 16,
                                .lighting = rsti_default_lighting()};
}

static bool read_skin(rst_context *context, const rst_skinned_effect *effect, rsti_skin *skin)
{
    const unsigned weights = effect->weights_per_vertex, count = effect->bone_count;
    if (weights != 1 && weights != 2 && weights != 4) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "%s: weights_per_vertex %u is not 1, 2 or 4",
                        name, weights);
        return false;
    }
    if (count > RST_SKINNED_MAX_BONES) {
        rst_reject_draw(context, RST_ERROR_LIMIT, "%s: bone_count %u exceeds %d", name, count,
                        RST_SKINNED_MAX_BONES);
        return false;
    }
    if ((effect->bones != NULL) != (count != 0)) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "%s: bones is %s but bone_count is %u", name,
                        effect->bones ? "set" : "NULL", count);
        return false;
    }

    skin->count = effect->bones ? count : RST_SKINNED_MAX_BONES;
    for (uint32_t i = 0; i < skin->count; i++)
        rst_mat4_pack_3x4(effect->bones ? effect->bones[i] : RST_MAT4_IDENTITY,
                          skin->columns + 3 * i);
    return true;
}

// A fourth component that a format lacks would read as 1, so weights end with their format.
static uint32_t limit_weights(uint32_t count, rst_attribute_format format)
{
    const bool two = format == RST_FLOAT2 || format == RST_HALF2 || format == RST_UNORM16X2 ||
                     format == RST_SNORM16X2 || format == RST_UINT16X2 || format == RST_SINT16X2;
    const bool one = format == RST_FLOAT1 || format == RST_SINT32X1;
    const uint32_t components = one ? 1 : two ? 2 : format == RST_FLOAT3 ? 3 : 4;
    return count < components ? count : components;
}

void rst_draw_skinned(rst_context *context, const rst_skinned_effect *effect,
                      const rst_geometry *geometry, const rst_state *state)
{
    rsti_skinned_object skinned;
    if (!rsti_check_effect(context, name, effect, geometry) ||
        !read_skin(context, effect, &skinned.skin))
        return;
    skinned.skin.weights_per_vertex =
        limit_weights(effect->weights_per_vertex, rst_geometry_format(geometry, RST_BONE_WEIGHTS));
    skinned.object =
        (rsti_surface_object){RSTI_OBJECT_FIELDS(effect), .emissive_color = effect->emissive_color};
    rsti_surface surface;
    rsti_surface_start(&surface, &effect->view, &effect->projection, &effect->fog);
    surface.features.texture = true;
    surface.features.lit_per_pixel = effect->prefer_per_pixel_lighting;
    surface.specular_color = effect->specular_color;
    surface.specular_power = effect->specular_power;
    rsti_surface_light_by(&surface, &effect->lighting);
    rsti_draw_skinned_surface(
        context, &(rsti_surface_draw){name, geometry, state, {{effect->texture, effect->sampler}}},
        &surface, &skinned);
}
