// KHR_materials_sheen: fibres that stand on the surface (Estevez and Kulla, "Production Friendly
// Microfacet Sheen BRDF", 2017). What they reflect does not reach the base.
#ifndef EFFECTS_PBR_SHADER_LAYERS_SHEEN_H
#define EFFECTS_PBR_SHADER_LAYERS_SHEEN_H

#include "../ggx.h"
#include "../pixels.h"
#include "../surroundings.h"

typedef struct sheen {
    rst_lane3 color;
    rst_lane roughness;
    rst_lane albedo; ///< Toward the eye, if it were white.
} sheen;

RST_INLINE sheen read_sheen(const pixels *p, int32_t i)
{
    const rst_sheen *f = &p->u->factors.sheen;
    const rst_lane roughness = f->roughness * texel_of(p, RST_MAP_SHEEN_ROUGHNESS, i).w;
    return (sheen){mapped_color(p, RST_MAP_SHEEN_COLOR, i, f->color), roughness,
                   look_up_albedo(rsti_sheen_albedo, p->spots[i].facing, roughness).x};
}

RST_INLINE rst_lane sheen_fit(const rst_lane k[5], rst_lane cosine)
{
    return k[0] / (1 + k[1] * rst_lane_pow(cosine, k[2])) + k[3] * cosine + k[4];
}

// `middle` is the fit at a half, about which it is mirrored.
RST_INLINE rst_lane sheen_lambda(const rst_lane k[5], rst_lane middle, rst_lane cosine)
{
    const rst_lane fit = sheen_fit(k, rst_lane_min(cosine, 1 - cosine));
    return rst_lane_exp2(1.44269504f * rst_lane_select(cosine < 0.5f, fit, 2 * middle - fit));
}

// The BRDF of white sheen, times pi and the cosine of incidence.
RST_INLINE rst_lane sheen_lobe(const sheen *fibres, const rsti_spot *s, rst_lane3 to_light)
{
    static const float fit[5][2] = RSTI_SHEEN_FIT;
    const rst_lane roughness = at_least(fibres->roughness, RSTI_SMOOTHEST_SHEEN);
    const rst_lane alpha = roughness * roughness, inverse = 1 / alpha;
    rst_lane k[5];
    for (int i = 0; i < 5; i++)
        k[i] = fit[i][0] + (fit[i][1] - fit[i][0]) * (1 - alpha) * (1 - alpha);
    const rst_lane middle = sheen_fit(k, rst_lane_splat(0.5f));

    const rst_lane3 half = rst_lane3_normalize(rst_lane3_add(to_light, s->to_eye));
    const rst_lane3 sine = rst_lane3_cross(s->normal, half);
    const rst_lane incidence = rst_lane_saturate(rst_lane3_dot(s->normal, to_light));
    // The floor keeps later products clear of slow subnormal numbers.
    const rst_lane density =
        (2 + inverse) * at_least(rst_lane_pow(rst_lane3_dot(sine, sine), inverse * 0.5f), 1e-12f);
    const rst_lane masking =
        1 + sheen_lambda(k, middle, s->facing) + sheen_lambda(k, middle, incidence);
    return rst_lane_keep(incidence > 0, density / (8 * s->facing * masking));
}

RST_INLINE rst_lane3 sheen_under_light(const sheen *fibres, const rsti_spot *s, rst_lane3 to_light,
                                       rst_lane3 below)
{
    const rst_lane toward_light =
        look_up_albedo(rsti_sheen_albedo, facing_of(s->normal, to_light), fibres->roughness).x;
    const rst_lane left =
        1 - brightest_of(fibres->color) * rst_lane_max(fibres->albedo, toward_light);
    return rst_lane3_add_scaled(rst_lane3_multiply_scalar(below, left), fibres->color,
                                sheen_lobe(fibres, s, to_light));
}

__attribute__((noinline)) static void gather_sheen(const rsti_surroundings *around,
                                                   rst_lane roughness, const rsti_spot *s,
                                                   rst_lane3 *result)
{
    // A smoother lobe would fall between the patches.
    const sheen fibres = {.roughness = at_least(roughness, 0.5f)};
    const rsti_patches *patches = &around->panorama->coarse;
    rst_lane3 sum = grey(rst_lane_splat(0));
    rst_lane total = rst_lane_splat(1e-12f);
    for (int32_t i = 0; i < patches->count; i++) {
        const rsti_distant_light *patch = &patches->lights[i];
        const rst_lane3 to_light = from_panorama(around, patch->toward);
        // A patch sinks below the horizon little by little.
        const rst_lane weight = sheen_lobe(&fibres, s, to_light) *
                                rst_lane_saturate(4 * rst_lane3_dot(s->normal, to_light));
        sum = rst_lane3_add_scaled(sum, rst_lane3_splat(patch->irradiance), weight);
        total += weight * patch->solid_angle;
    }
    *result = with_tint_and_ambient(around, rst_lane3_multiply_scalar(sum, 1 / total));
}

/// The mean of the surroundings over its lobe.
RST_INLINE rst_lane3 light_on_sheen(const pixels *p, const sheen *fibres, const rsti_spot *s)
{
    const rsti_surroundings *around = &p->u->surroundings;
    if (around->panorama && p->u->reflection_taps >= 2) {
        rst_lane3 light;
        gather_sheen(around, fibres->roughness, s, &light);
        return light;
    }
    // Fibres mirror light from near the horizon, and most from the side of the eye.
    return light_on(
        around, rst_lane3_normalize(rst_lane3_add_scaled(s->to_eye, s->normal, 0.5f - s->facing)));
}

RST_INLINE rst_lane3 sheen_under_even_light(const sheen *fibres, rst_lane3 light, rst_lane3 below)
{
    return rst_lane3_add_scaled(
        rst_lane3_multiply_scalar(below, 1 - brightest_of(fibres->color) * fibres->albedo),
        rst_lane3_multiply(fibres->color, light), fibres->albedo);
}

#endif
