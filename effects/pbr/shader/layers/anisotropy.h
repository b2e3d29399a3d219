// KHR_materials_anisotropy: a surface that is rougher along its grain than across it.
#ifndef EFFECTS_PBR_SHADER_LAYERS_ANISOTROPY_H
#define EFFECTS_PBR_SHADER_LAYERS_ANISOTROPY_H

#include "../normals.h"
#include "../reflection.h"

/// For its reflection of the surroundings, unless more are asked for.
enum { GRAIN_TAPS = 16 };

__attribute__((noinline)) static void read_grain(const pixels *p, int32_t i, lobe *grain)
{
    const rsti_pbr_factors *f = &p->u->factors;
    const rsti_spot *s = &p->spots[i];
    const rst_lane4 texel = has_map(p, RST_MAP_ANISOTROPY)
                                ? texel_of(p, RST_MAP_ANISOTROPY, i)
                                : rst_lane4_splat((rst_vec4){1, 0.5f, 1, 1});
    const rst_lane x = 2 * texel.x - 1, y = 2 * texel.y - 1, strength = f->anisotropy * texel.z;
    const rst_vec2 turn = f->anisotropy_turn;
    const rst_lane3 turned = {x * turn.x - y * turn.y, x * turn.y + y * turn.x, rst_lane_splat(0)};
    const uv_steps uv = uv_steps_of(p, (rst_map_kind)p->u->layout.tangent_map, i);
    *grain = lobe_toward(s->normal, from_tangent_space(p, i, &uv, turned),
                         rst_lane_lerp(s->alpha, rst_lane_splat(1), strength * strength), s->alpha);
}

/// The round lobe that reflects about as much.
RST_INLINE rst_lane mean_alpha(const lobe *grain)
{
    return (grain->along + grain->across) * 0.5f;
}

/// The extension's BRDF, times pi and the cosine of incidence.
RST_INLINE rst_lane grained_ggx(const lobe *grain, const rsti_spot *s, rst_lane3 to_light,
                                rst_lane3 half, rst_lane incidence)
{
    const rst_lane along = at_least(grain->along, SMOOTHEST_HIGHLIGHT);
    const rst_lane across = at_least(grain->across, SMOOTHEST_HIGHLIGHT);
    const rst_lane3 slope =
        stretched(in_frame(grain, half, rst_lane3_dot(s->normal, half)), 1 / along, 1 / across);
    const rst_lane spread = at_least(rst_lane3_dot(slope, slope), 1);
    const rst_lane masking =
        incidence *
            rst_lane3_length(stretched(in_frame(grain, s->to_eye, s->facing), along, across)) +
        s->facing *
            rst_lane3_length(stretched(in_frame(grain, to_light, incidence), along, across));
    return incidence / (2 * along * across * spread * spread * at_least(masking, 1e-12f));
}

#endif
