// KHR_materials_clearcoat: varnish of index 1.5 over everything else, emission included.
#ifndef EFFECTS_PBR_SHADER_LAYERS_CLEARCOAT_H
#define EFFECTS_PBR_SHADER_LAYERS_CLEARCOAT_H

#include "../ggx.h"
#include "../normals.h"

typedef struct coat {
    rst_lane3 normal;
    rst_lane strength, alpha, facing;
    rst_lane cover; ///< The share of a punctual or emitted light that it takes from what is below.
} coat;

#define COAT_REFLECTANCE 0.04f

/// `spreading` multiplies the spread of the curve.
RST_INLINE coat read_coat(const pixels *p, int32_t i, float spreading)
{
    const rst_clearcoat *f = &p->u->factors.clearcoat;
    bumped b = {p->spots[i].smooth_normal, rst_lane_splat(0)};
    if (has_map(p, RST_MAP_CLEARCOAT_NORMAL)) {
        const rst_texture_info size =
            rst_bound_texture_describe(texture_of(p, RST_MAP_CLEARCOAT_NORMAL));
        b = bump(p, i, RST_MAP_CLEARCOAT_NORMAL, &size, f->normal_scale);
    }
    const rst_lane roughness = f->roughness * texel_of(p, RST_MAP_CLEARCOAT_ROUGHNESS, i).y;
    coat c = {.normal = b.normal,
              .strength = f->strength * texel_of(p, RST_MAP_CLEARCOAT, i).x,
              .alpha = widened(roughness * roughness,
                               b.spread + spreading * spread_of_curve(p, i, roughness)),
              .facing = facing_of(b.normal, p->spots[i].to_eye)};
    c.cover = c.strength * (COAT_REFLECTANCE + (1 - COAT_REFLECTANCE) * schlick(c.facing));
    return c;
}

RST_INLINE rst_lane3 coat_under_light(const coat *c, const rsti_spot *s, rst_lane3 to_light,
                                      rst_lane3 below)
{
    const rst_lane3 half = rst_lane3_normalize(rst_lane3_add(to_light, s->to_eye));
    const rst_lane incidence = rst_lane_saturate(rst_lane3_dot(c->normal, to_light));
    return rst_lane3_lerp(below, grey(ggx(c->normal, half, c->facing, incidence, c->alpha)),
                          c->cover);
}

/// The share of even light that it reflects.
RST_INLINE rst_lane coat_albedo(const coat *c)
{
    const albedo a =
        ggx_albedo(grey(rst_lane_splat(COAT_REFLECTANCE)), rst_lane_splat(1),
                   look_up_albedo(rsti_ggx_albedo, c->facing, rst_lane_sqrt(c->alpha)));
    return c->strength * (a.once.x + a.again.x);
}

#endif
