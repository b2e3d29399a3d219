// KHR_materials_iridescence: interference in a thin film, summed over the spectrum in Fourier space
// (Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", 2017), with the extension's simplifications.
#ifndef EFFECTS_PBR_SHADER_LAYERS_IRIDESCENCE_H
#define EFFECTS_PBR_SHADER_LAYERS_IRIDESCENCE_H

#include "../ggx.h"
#include "../pixels.h"

typedef struct film {
    rst_lane strength, thickness;
    float ior;
} film;

RST_INLINE film read_film(const pixels *p, int32_t i)
{
    const rst_iridescence *f = &p->u->factors.iridescence;
    const rst_lane thickness =
        f->thinnest + (f->thickest - f->thinnest) * texel_of(p, RST_MAP_IRIDESCENCE_THICKNESS, i).y;
    return (film){rst_lane_keep(thickness > 0, f->strength * texel_of(p, RST_MAP_IRIDESCENCE, i).x),
                  thickness, f->ior};
}

// The Fourier transform of a Gaussian over wave numbers, which are per nanometre.
RST_INLINE rst_lane gaussian_response(rst_lane path, float area, float middle, float variance)
{
    const float halvings = -4 * 9.8696044f * 1.44269504f * variance;
    return area * rst_lane_sin_turns(path * middle + 0.25f) *
           rst_lane_exp2(at_least(path * path * halvings, -40));
}

// The response of the eye's X, Y and Z to a difference of path in nanometres.
RST_INLINE rst_lane3 eye_response(rst_lane path)
{
    return (rst_lane3){gaussian_response(path, 0.846590f, 1.6810e-3f, 4.3278e-9f) +
                           gaussian_response(path, 0.153868f, 2.2399e-3f, 4.5282e-9f),
                       gaussian_response(path, 1.000222f, 1.7953e-3f, 9.3046e-9f),
                       gaussian_response(path, 1.001123f, 2.2084e-3f, 6.6121e-9f)};
}

// One channel of the series: its mean, and the size of its first two waves.
typedef struct waves {
    rst_lane mean, first, second;
    rst_lane sign; ///< Of the first wave, from the half turns of phase at the two faces.
} waves;

RST_INLINE waves waves_over(rst_lane base, float ior, rst_lane outer, rst_lane inner_schlick)
{
    const rst_lane root = rst_lane_sqrt(at_most(base, 0.9999f)), base_ior = (1 + root) / (1 - root);
    const rst_lane amplitude = (base_ior - ior) / (base_ior + ior);
    const rst_lane inner = rst_lane_lerp(amplitude * amplitude, rst_lane_splat(1), inner_schlick);
    const rst_lane round_trip = rst_lane_clamp(outer * inner, 1e-5f, 0.9999f), through = 1 - outer;
    const rst_lane returned = through * through * inner / (1 - round_trip);
    const rst_lane size = 2 * (returned - through);
    return (waves){outer + returned, size * rst_lane_sqrt(round_trip), size * round_trip,
                   rsti_sign_where(base_ior >= ior)};
}

/// What the film reflects over a base that alone would reflect `base` head-on.
__attribute__((noinline)) static void film_reflectance(const film *f, const rst_lane3 *base,
                                                       const rst_lane *cosine, rst_lane3 *result)
{
    static const rst_vec3 to_rgb[3] = {{3.2404542f, -1.5371385f, -0.4985314f},
                                       {-0.9692660f, 1.8760108f, 0.0415560f},
                                       {0.0556434f, -0.2040259f, 1.0572252f}};
    const float amplitude = (f->ior - 1) / (f->ior + 1), head_on = amplitude * amplitude;
    const rst_lane inside =
        rst_lane_sqrt(at_least(1 - (1 - *cosine * *cosine) * (1 / (f->ior * f->ior)), 0));
    const rst_lane outer = head_on + (1 - head_on) * schlick(*cosine), inner = schlick(inside);
    const waves x = waves_over(base->x, f->ior, outer, inner);
    const waves y = waves_over(base->y, f->ior, outer, inner);
    const waves z = waves_over(base->z, f->ior, outer, inner);

    const rst_lane path = at_most(2 * f->ior * f->thickness * inside, 1e6f);
    const rst_lane3 first =
        rst_lane3_multiply(eye_response(path), (rst_lane3){x.sign, y.sign, z.sign});
    rst_lane3 sum = {x.mean, y.mean, z.mean};
    sum = add_product(sum, (rst_lane3){x.first, y.first, z.first}, multiply_by_rows(first, to_rgb));
    sum = add_product(sum, (rst_lane3){x.second, y.second, z.second},
                      multiply_by_rows(eye_response(2 * path), to_rgb));
    *result = rst_lane3_saturate(sum);
}

/// Takes the film's share of `plain`, a Fresnel factor at that cosine.
RST_INLINE rst_lane3 under_film(const film *f, rst_lane3 base, rst_lane cosine, rst_lane3 plain)
{
    rst_lane3 reflected;
    film_reflectance(f, &base, &cosine, &reflected);
    return rst_lane3_lerp(plain, reflected, f->strength);
}

/// The same under even light. `table` is from rsti_ggx_albedo.
RST_INLINE albedo albedo_under_film(const film *f, rst_lane3 base, const rsti_spot *s,
                                    rst_lane2 table, albedo plain)
{
    const rst_lane cosine =
        rst_lane_sqrt(rst_lane_saturate(0.5f + 0.5f * rst_lane3_dot(s->mirror, s->to_eye)));
    rst_lane3 reflected;
    film_reflectance(f, &base, &cosine, &reflected);
    const rst_lane2 flat = {table.x + table.y, rst_lane_splat(0)};
    const albedo filmed = ggx_albedo(reflected, brightest_of(reflected), flat);
    return (albedo){rst_lane3_lerp(plain.once, filmed.once, f->strength),
                    rst_lane3_lerp(plain.again, filmed.again, f->strength)};
}

#endif
