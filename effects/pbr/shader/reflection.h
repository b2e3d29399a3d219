// A reflection of the surroundings, gathered from many directions. One blurred lookup makes every
// lobe round, but true ones stretch at grazing angles and along a grain, and end at the horizon.
#ifndef EFFECTS_PBR_SHADER_REFLECTION_H
#define EFFECTS_PBR_SHADER_REFLECTION_H

#include "effects/pbr/occluder.h"
#include "ggx.h"
#include "surroundings.h"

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

// The taps are a Fibonacci spiral over the visible normals (Dupuy and Benyoub, "Sampling Visible
// GGX Normals with Spherical Caps", 2023). Each is blurred to meet its neighbours, and the lobe is
// narrowed to make up for that.
__attribute__((noinline)) static void gather_reflection(const rsti_surroundings *around,
                                                        const rsti_spot *s, const lobe *l,
                                                        int32_t taps, rst_lane3 *result)
{
    const float share = 1 / (float)taps;
    const rst_lane blur =
        rst_lane_max(rst_lane_sqrt(l->along * l->across * share), l->along * (1.5f * share));
    const rst_lane along = rst_lane_sqrt(at_least(l->along * l->along - blur * blur, 0));
    const rst_lane across = rst_lane_sqrt(at_least(l->across * l->across - blur * blur, 0));
    const rst_lane3 eye = in_frame(l, s->to_eye, s->facing);
    const rst_lane3 pole = rst_lane3_normalize(stretched(eye, along, across));
    const rst_lane head_on =
        rst_lane_lerp(rst_lane_splat(0.04f), brightest_of(rst_lane4_xyz(s->color)), s->metallic);

    const rst_vec2 golden = {-0.737368878f, 0.675490294f};
    rst_vec2 turn = {0, 1};
    rst_lane3 sum = grey(rst_lane_splat(0));
    rst_lane total = rst_lane_splat(0);
    for (int32_t tap = 0; tap < taps; tap++) {
        const rst_lane rise = (1 - ((float)tap + 0.5f) * share) * (1 + pole.z), z = rise - pole.z;
        const rst_lane ring = rst_lane_sqrt(at_least(1 - z * z, 0));
        const rst_lane3 half = rst_lane3_normalize(stretched(
            (rst_lane3){ring * turn.x + pole.x, ring * turn.y + pole.y, rise}, along, across));
        const rst_lane cosine = rst_lane3_dot(eye, half);
        const rst_lane3 light =
            rst_lane3_subtract(rst_lane3_multiply_scalar(half, 2 * cosine), eye);
        const rst_lane incidence = at_least(light.z, 1e-6f);
        const rst_lane weight =
            (head_on + 1e-3f + (1 - head_on) * schlick(cosine)) * incidence /
            (incidence + rst_lane3_length(stretched(light, l->along, l->across)));
        rst_lane3 direction = rst_lane3_multiply_scalar(s->normal, light.z);
        direction = rst_lane3_add_scaled(direction, l->tangent, light.x);
        direction = rst_lane3_add_scaled(direction, l->bitangent, light.y);
        sum = rst_lane3_add_scaled(sum, light_along(around, direction, blur), weight);
        total += weight;
        turn = (rst_vec2){turn.x * golden.x - turn.y * golden.y,
                          turn.x * golden.y + turn.y * golden.x};
    }
    *result = rst_lane3_multiply_scalar(sum, 1 / total);
}

#endif
