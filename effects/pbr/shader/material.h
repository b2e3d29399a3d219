// Stacks the layers. From the top: clear coat, sheen, and a mix of metal and dielectric, either
// perhaps under a film. What the dielectric does not reflect is scattered or let through.
//
// `layers` is a constant 0 for the plain material, which leaves only its own sums.
#ifndef EFFECTS_PBR_SHADER_MATERIAL_H
#define EFFECTS_PBR_SHADER_MATERIAL_H

#include "layers/anisotropy.h"
#include "layers/clearcoat.h"
#include "layers/diffuse_transmission.h"
#include "layers/iridescence.h"
#include "layers/sheen.h"
#include "layers/specular_glossiness.h"
#include "layers/transmission.h"

/// Only the layers that are present have values.
typedef struct stack {
    dielectric dielectric;
    coat coat;
    sheen sheen;
    film film;
    lobe grain;
    translucency translucency;
    glass glass;
} stack;

RST_INLINE void read_stack(const pixels *p, int32_t i, uint32_t layers, float spreading, stack *m)
{
    m->dielectric = layers & RSTI_SPECULAR              ? read_specular(p, i)
                    : layers & RSTI_SPECULAR_GLOSSINESS ? read_specular_glossiness(p, i)
                                                        : plain_dielectric(p);
    if (layers & RSTI_CLEARCOAT) m->coat = read_coat(p, i, spreading);
    if (layers & RSTI_SHEEN) m->sheen = read_sheen(p, i);
    if (layers & RSTI_IRIDESCENCE) m->film = read_film(p, i);
    if (layers & RSTI_ANISOTROPY) read_grain(p, i, &m->grain);
    if (layers & RSTI_DIFFUSE_TRANSMISSION) m->translucency = read_translucency(p, i);
    if (layers & RSTI_TRANSMISSION) m->glass = read_glass(p, i);
}

// ---- Under a punctual light -------------------------------------------------------------------

/// How a light meets the base.
typedef struct glint {
    rst_lane3 to_light, half;
    rst_lane incidence, from_behind;
} glint;

RST_INLINE glint glint_of(const rsti_spot *s, uint32_t layers, rst_lane3 to_light)
{
    const rst_lane cosine = rst_lane3_dot(s->normal, to_light);
    const rst_lane incidence = rst_lane_saturate(cosine), from_behind = rst_lane_saturate(-cosine);
    // A light behind the surface shines through as its mirror image in front would be reflected.
    if (layers & (RSTI_TRANSMISSION | RSTI_DIFFUSE_TRANSMISSION))
        to_light = rst_lane3_add_scaled(to_light, s->normal, 2 * from_behind);
    return (glint){to_light, rst_lane3_normalize(rst_lane3_add(to_light, s->to_eye)), incidence,
                   from_behind};
}

RST_INLINE rst_lane round_highlight(const rsti_spot *s, const glint *g)
{
    return ggx(s->normal, g->half, s->facing, g->incidence, s->alpha);
}

RST_INLINE rst_lane3 base_under_light(const stack *m, const rsti_spot *s, uint32_t layers,
                                      bool has_metal, const glint *g, rst_lane highlight)
{
    const rst_lane3 half = g->half;
    const rst_lane incidence = g->incidence, from_behind = g->from_behind;
    const rst_lane to_half = rst_lane_saturate(rst_lane3_dot(s->to_eye, half));
    const rst_lane3 color = rst_lane4_xyz(s->color), head_on = m->dielectric.head_on;
    rst_lane3 clear = rst_lane3_lerp(head_on, grey(m->dielectric.grazing), schlick(to_half));
    if (layers & RSTI_IRIDESCENCE) clear = under_film(&m->film, head_on, to_half, clear);

    rst_lane3 body = rst_lane3_multiply_scalar(color, incidence);
    if (layers & RSTI_DIFFUSE_TRANSMISSION)
        body = with_translucency(&m->translucency, body, grey(from_behind));
    if (layers & RSTI_TRANSMISSION)
        body = with_glass(&m->glass, body,
                          grey(ggx(s->normal, half, s->facing, from_behind, m->glass.alpha)));
    const rst_lane passed = 1 - brightest_of(clear);
    if (!has_metal)
        return rst_lane3_add_scaled(rst_lane3_multiply_scalar(body, passed), clear, highlight);

    rst_lane3 metal = rst_lane3_lerp(color, grey(rst_lane_splat(1)), schlick(to_half));
    if (layers & RSTI_IRIDESCENCE) metal = under_film(&m->film, color, to_half, metal);
    return rst_lane3_add_scaled(rst_lane3_multiply_scalar(body, (1 - s->metallic) * passed),
                                rst_lane3_lerp(clear, metal, s->metallic), highlight);
}

/// The BRDF, times pi and the cosine of incidence.
RST_INLINE rst_lane3 under_light(const stack *m, const rsti_spot *s, uint32_t layers,
                                 rst_lane3 to_light)
{
    const glint g = glint_of(s, layers, to_light);
    const rst_lane highlight = layers & RSTI_ANISOTROPY
                                   ? grained_ggx(&m->grain, s, g.to_light, g.half, g.incidence)
                                   : round_highlight(s, &g);
    rst_lane3 sum = base_under_light(m, s, layers, true, &g, highlight);
    if (layers & RSTI_SHEEN) sum = sheen_under_light(&m->sheen, s, to_light, sum);
    if (layers & RSTI_CLEARCOAT) sum = coat_under_light(&m->coat, s, to_light, sum);
    return sum;
}

// ---- Under the surroundings -------------------------------------------------------------------

/// The mean radiance that each lobe gathers, with what is hidden taken away.
typedef struct gathered {
    rst_lane3 scattered, mirrored;
    rst_lane3 on_back, through, on_sheen, on_coat; ///< Only for the layers that are present.
} gathered;

/// `table` is from rsti_ggx_albedo, for the spot's own alpha.
RST_INLINE rst_lane3 under_surroundings(const stack *m, const rsti_spot *s, uint32_t layers,
                                        bool has_metal, rst_lane2 table, const gathered *light)
{
    if (layers & RSTI_ANISOTROPY)
        table = look_up_albedo(rsti_ggx_albedo, s->facing, rst_lane_sqrt(mean_alpha(&m->grain)));
    const rst_lane3 color = rst_lane4_xyz(s->color), head_on = m->dielectric.head_on;

    albedo a = ggx_albedo(head_on, m->dielectric.grazing, table);
    if (layers & RSTI_IRIDESCENCE) a = albedo_under_film(&m->film, head_on, s, table, a);
    rst_lane passed = 1 - brightest_of(rst_lane3_add(a.once, a.again));
    rst_lane3 body = rst_lane3_multiply(color, light->scattered);
    if (layers & RSTI_DIFFUSE_TRANSMISSION)
        body = with_translucency(&m->translucency, body, light->on_back);
    if (layers & RSTI_TRANSMISSION)
        body = with_glass(&m->glass, body,
                          layers & RSTI_VOLUME
                              ? past_far_face(light->through, light->mirrored, 1 - passed)
                              : light->through);

    if (has_metal) {
        albedo metal = ggx_albedo(color, rst_lane_splat(1), table);
        if (layers & RSTI_IRIDESCENCE) metal = albedo_under_film(&m->film, color, s, table, metal);
        a = (albedo){rst_lane3_lerp(a.once, metal.once, s->metallic),
                     rst_lane3_lerp(a.again, metal.again, s->metallic)};
        passed *= 1 - s->metallic;
    }
    rst_lane3 sum = add_product(rst_lane3_multiply_scalar(body, passed), a.once, light->mirrored);
    sum = add_product(sum, a.again, light->scattered);
    if (layers & RSTI_SHEEN) sum = sheen_under_even_light(&m->sheen, light->on_sheen, sum);
    if (layers & RSTI_CLEARCOAT) sum = rst_lane3_lerp(sum, light->on_coat, coat_albedo(&m->coat));
    return sum;
}

#endif
