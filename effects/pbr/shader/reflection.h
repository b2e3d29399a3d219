// A reflection of the surroundings, gathered from many directions. One blurred lookup makes every
// lobe round, but true ones stretch at grazing angles and along a grain, and end at the horizon.
// A lobe narrower than the panorama's patches takes a row of lookups, and a wider one sums those.
#ifndef EFFECTS_PBR_SHADER_REFLECTION_H
#define EFFECTS_PBR_SHADER_REFLECTION_H

#include "effects/pbr/occluder.h"
#include "ggx.h"
#include "surroundings.h"

#include <math.h>

/// A GGX lobe with a roughness for each of two directions at right angles to the normal.
typedef struct lobe {
    rst_lane3 tangent, bitangent;
    rst_lane along, across; ///< Their alphas. The first is not the smaller.
} lobe;

/// One whose tangent is `direction`, as nearly as the normal allows, or any if that gives none.
RST_INLINE lobe lobe_toward(rst_lane3 normal, rst_lane3 direction, rst_lane along, rst_lane across)
{
    const rst_lane3 side = rst_lane3_cross(normal, direction);
    const rst_lane zero = rst_lane_splat(0), length = rst_lane3_dot(side, side);
    const rst_lane3 any =
        rst_lane3_select(rst_lane_abs(normal.x) < 0.7f, (rst_lane3){zero, normal.z, -normal.y},
                         (rst_lane3){-normal.z, zero, normal.x});
    const rst_lane3 bitangent =
        rst_lane3_normalize(rst_lane3_select((length > 1e-10f) & (length < 1e10f), side, any));
    return (lobe){rst_lane3_cross(bitangent, normal), bitangent, along, across};
}

RST_INLINE rst_lane3 in_frame(const lobe *l, rst_lane3 v, rst_lane height)
{
    return (rst_lane3){rst_lane3_dot(v, l->tangent), rst_lane3_dot(v, l->bitangent), height};
}

RST_INLINE rst_lane3 stretched(rst_lane3 v, rst_lane along, rst_lane across)
{
    return (rst_lane3){v.x * along, v.y * across, v.z};
}

// ---- Narrow lobes -----------------------------------------------------------------------------

// A lobe's reflection as a round blur that is drawn out along a line.
typedef struct streak {
    rst_lane blur;  ///< An alpha.
    rst_lane3 lean; ///< The slope of the microfacets along the line, times their alpha.
} streak;

// Slopes across the plane of incidence turn the reflection less, by the cosine. The spread that
// results is an ellipse: its narrower axis gives the blur, and what is left over the line.
RST_INLINE streak streak_of(const rsti_spot *s, const lobe *l)
{
    const lobe plane = lobe_toward(s->normal, s->to_eye, l->along, l->across);
    const rst_lane3 grain = in_frame(&plane, l->tangent, s->facing);
    const rst_lane least = l->across * l->across, extra = l->along * l->along - least;
    const rst_lane xx = least + extra * grain.x * grain.x;
    const rst_lane yy = (least + extra * grain.y * grain.y) * s->facing * s->facing;
    const rst_lane xy = extra * grain.x * grain.y * s->facing, skew = (xx - yy) * 0.5f;
    const rst_lane radius = rst_lane_sqrt(skew * skew + xy * xy);
    const rst_lane x = rst_lane_sqrt(at_least(radius + skew, 0));
    const rst_lane y = at_most(rst_lane_sqrt(at_least(radius - skew, 0)) / s->facing, 1);
    return (streak){rst_lane_sqrt(at_least((xx + yy) * 0.5f - radius, 0)),
                    rst_lane3_add_scaled(rst_lane3_multiply_scalar(plane.tangent, x),
                                         plane.bitangent, rst_lane_select(xy < 0, -y, y))};
}

// Along one axis GGX's slopes are u / sqrt(1 - u^2), for even u from -1 to 1. Each tap is blurred
// enough to meet its neighbours, so that a small lamp leaves a streak and not a row of copies. Such
// long-tailed lobes add up to more than their squares say, so the line is shortened. The factors
// are those that come nearest to a sum over a thousand directions.
RST_INLINE rst_lane3 gather_streak(const rsti_surroundings *around, const rsti_spot *s,
                                   const lobe *l, rst_lane head_on, int32_t taps)
{
    const streak line = streak_of(s, l);
    const rst_lane length = rst_lane3_length(line.lean);
    const float step = 2 / (float)taps;
    rst_lane3 sum = grey(rst_lane_splat(0));
    rst_lane total = rst_lane_splat(0);
    for (int32_t tap = 0; tap < taps; tap++) {
        const float u = ((float)tap + 0.5f) * step - 1, secant = 1 / sqrtf(1 - u * u);
        const rst_lane3 slope =
            rst_lane3_add_scaled(s->normal, line.lean, rst_lane_splat(0.75f * u * secant));
        const rst_lane3 half = rst_lane3_normalize(slope);
        const rst_lane cosine = at_least(rst_lane3_dot(s->to_eye, half), 0);
        const rst_lane3 to_light =
            rst_lane3_subtract(rst_lane3_multiply_scalar(half, 2 * cosine), s->to_eye);
        const rst_lane upright = rst_lane3_dot(s->normal, half);
        const rst_lane gap = length * upright * upright * (0.25f * step * secant * secant * secant);
        const rst_lane blur = at_most(rst_lane_sqrt(line.blur * line.blur + gap * gap), 1);

        const rst_lane incidence = at_least(rst_lane3_dot(s->normal, to_light) + blur * 0.5f, 0);
        const rst_lane unshadowed =
            incidence /
            (incidence + rst_lane_sqrt(incidence * incidence + l->along * l->across) + 1e-6f);
        const rst_lane weight =
            (head_on + (1 - head_on) * schlick(cosine)) * unshadowed * cosine / upright + 1e-9f;
        const rst_lane3 direction =
            rst_lane3_normalize(rst_lane3_lerp(to_light, s->normal, 0.5f * blur));
        sum = rst_lane3_add_scaled(sum, light_along(around, direction, blur), weight);
        total += weight;
    }
    return rst_lane3_multiply_scalar(sum, 1 / total);
}

// ---- Wide lobes -------------------------------------------------------------------------------

// The BRDF itself weighs each patch, widened by the patch's own size. Its masking is Hammon's fit
// ("PBR Diffuse Lighting for GGX+Smith Microsurfaces", 2017).
RST_INLINE rst_lane3 gather_patches(const rsti_surroundings *around, const rsti_patches *patches,
                                    const rsti_spot *s, const lobe *l, rst_lane head_on)
{
    const rst_lane3 normal = multiply_by_rows(s->normal, around->axes);
    const rst_lane3 tangent = multiply_by_rows(l->tangent, around->axes);
    const rst_lane3 bitangent = multiply_by_rows(l->bitangent, around->axes);
    const rst_lane3 eye = in_frame(l, s->to_eye, s->facing);
    const rst_lane along2 = l->along * l->along, across2 = l->across * l->across;
    const rst_lane alpha = (l->along + l->across) * 0.5f;
    const rst_lane masking_base = alpha * s->facing,
                   masking_slope = alpha + 2 * s->facing * (1 - alpha);
    rst_lane3 sum = grey(rst_lane_splat(0));
    rst_lane total = rst_lane_splat(1e-12f);
    for (int32_t i = 0; i < patches->count; i++) {
        const rsti_distant_light *patch = &patches->lights[i];
        const rst_lane incidence = at_least(dot_with(normal, patch->toward), 0);
        if (!rst_mask_any(incidence > 0)) continue;
        // The half vector, not yet of unit length.
        const rst_lane x = dot_with(tangent, patch->toward) + eye.x;
        const rst_lane y = dot_with(bitangent, patch->toward) + eye.y, z = incidence + eye.z;
        const rst_lane xx = x * x, yy = y * y, zz = z * z, length2 = xx + yy + zz;
        // A disc's directions have a variance of a quarter of its radius squared, slopes have a
        // quarter of that, and alpha squared is twice theirs.
        const float wider = 0.125f * patch->radius * patch->radius;
        const rst_lane a2 = along2 + wider, b2 = across2 + wider, area2 = a2 * b2;
        const rst_lane spread = xx * b2 + yy * a2 + zz * area2, peak = area2 * length2;
        const rst_lane fresnel = head_on + (1 - head_on) * schlick(0.5f * rst_lane_sqrt(length2));
        const rst_lane weight =
            peak * length2 * rst_lane_sqrt(area2) * fresnel * incidence /
            at_least(spread * spread * (masking_base + masking_slope * incidence), 1e-30f);
        sum = rst_lane3_add_scaled(sum, rst_lane3_splat(patch->irradiance), weight);
        total += weight * patch->solid_angle;
    }
    return with_tint_and_ambient(around, rst_lane3_multiply_scalar(sum, 1 / total));
}

/// From this many taps up, the finer patches are taken.
enum { MANY_TAPS = 8 };

__attribute__((noinline)) static void gather_reflection(const rsti_surroundings *around,
                                                        const rsti_spot *s, const lobe *l,
                                                        int32_t taps, rst_lane3 *result)
{
    const rst_lane color = at_least(brightest_of(rst_lane4_xyz(s->color)), 0.04f);
    const rst_lane head_on = rst_lane_lerp(rst_lane_splat(0.04f), color, s->metallic);
    rst_lane wide = rst_lane_splat(0);
    *result = grey(wide);
    if (around->panorama) {
        const rsti_patches *patches =
            taps >= MANY_TAPS ? &around->panorama->fine : &around->panorama->coarse;
        // The narrower axis counts most: across it, patches would show as blots.
        const float radius = 2 / sqrtf((float)patches->count);
        wide = rst_lane_smooth_step(rst_lane_splat(0.35f * radius), rst_lane_splat(0.9f * radius),
                                    rst_lane_sqrt(l->across * rst_lane_sqrt(l->along * l->across)));
        if (rst_mask_any(wide > 0))
            *result =
                rst_lane3_multiply_scalar(gather_patches(around, patches, s, l, head_on), wide);
    }
    if (rst_mask_any(wide < 1))
        *result =
            rst_lane3_add_scaled(*result, gather_streak(around, s, l, head_on, taps), 1 - wide);
}

#endif
