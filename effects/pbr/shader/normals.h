// Which way a surface faces, and how much that varies within a pixel.
#ifndef EFFECTS_PBR_SHADER_NORMALS_H
#define EFFECTS_PBR_SHADER_NORMALS_H

#include "pixels.h"

// The change of three varyings from one pixel to the next.
typedef struct footprint {
    rst_lane3 right, down;
} footprint;

RST_INLINE footprint footprint_of(const pixels *p, int32_t first, int32_t i)
{
    const rst_lane2 x = derivatives_of(p, first, i), y = derivatives_of(p, first + 1, i);
    const rst_lane2 z = derivatives_of(p, first + 2, i);
    return (footprint){{x.x, y.x, z.x}, {x.y, y.y, z.y}};
}

// The triangle's own normal on the side that is seen.
RST_INLINE rst_lane3 flat_normal(const pixels *p, int32_t i, rst_lane3 to_eye)
{
    if (p->u->flip == RSTI_FLIP_AWAY) return to_eye;
    const footprint f = footprint_of(p, p->u->layout.position, i);
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_cross(f.down, f.right));
    const rst_lane sign = rsti_sign_where(rst_lane3_dot(normal, to_eye) < 0);
    return rst_lane3_select(is_unit(normal), rst_lane3_multiply_scalar(normal, sign), to_eye);
}

RST_INLINE void find_smooth_normal(pixels *p, int32_t i)
{
    const rsti_pbr_shared *u = p->u;
    rsti_spot *s = &p->spots[i];
    s->side = rst_lane_splat(1);
    const bool two_sided = u->flip == RSTI_FLIP_CLOCKWISE || u->flip == RSTI_FLIP_COUNTER_CLOCKWISE;
    if (two_sided) {
        const rst_mask clockwise = rst_front_facing(&(rst_pixel_input){p->batch, i});
        s->side = rsti_sign_where(u->flip == RSTI_FLIP_CLOCKWISE ? clockwise : ~clockwise);
    }
    if (u->layout.normal == RSTI_NONE) {
        s->smooth_normal = flat_normal(p, i, s->to_eye);
        return;
    }

    const rst_lane3 given =
        rst_lane3_normalize(rst_lane3_load(p->batch->varyings[i] + u->layout.normal));
    const rst_lane facing = rst_lane3_dot(given, s->to_eye);
    if (u->flip == RSTI_FLIP_AWAY) s->side = rsti_sign_where(facing < 0);
    s->smooth_normal = rst_lane3_multiply_scalar(given, s->side);

    // Files hold zero normals, and two-sided faces that are wound against their normals.
    const rst_mask missing = ~is_unit(given);
    const rst_mask away = (facing * s->side < 0) & rst_lane_int_splat(two_sided ? -1 : 0);
    if (!rst_mask_any(missing | away)) return;
    const rst_lane3 flat = flat_normal(p, i, s->to_eye);
    const rst_lane sign = rsti_sign_where(away & (rst_lane3_dot(s->smooth_normal, flat) < -0.6f));
    s->side *= sign;
    s->smooth_normal =
        rst_lane3_select(missing, flat, rst_lane3_multiply_scalar(s->smooth_normal, sign));
}

// Fills each spot's position, direction to the eye, smooth normal and side.
static void orient(pixels *p)
{
    const bool perspective = rsti_eye_is_perspective(&p->u->eye);
    for (int32_t i = 0; i < p->batch->count; i++) {
        rsti_spot *s = &p->spots[i];
        s->position = rst_lane3_load(p->batch->varyings[i] + p->u->layout.position);
        s->to_eye = perspective ? opposite(rst_lane3_normalize(s->position))
                                : rst_lane3_splat((rst_vec3){0, 0, 1});
    }
    for (int32_t i = 0; i < p->batch->count; i++)
        find_smooth_normal(p, i);
}

// ---- Tangents and normal maps -----------------------------------------------------------------

// The direction of growing u, with the sign that makes `cross(normal, tangent)` point up the image.
RST_INLINE rst_lane4 derive_tangent(const pixels *p, int32_t i, const uv_steps *uv,
                                    rst_lane3 normal)
{
    const footprint f = footprint_of(p, p->u->layout.position, i);
    const rst_lane inverse = 1 / (uv->right.x * uv->down.y - uv->down.x * uv->right.y);
    const rst_lane3 along_u = rst_lane3_add_scaled(
        rst_lane3_multiply_scalar(f.right, uv->down.y * inverse), f.down, -uv->right.y * inverse);
    const rst_lane3 along_v = rst_lane3_add_scaled(
        rst_lane3_multiply_scalar(f.down, uv->right.x * inverse), f.right, -uv->down.x * inverse);
    const rst_mask downward = rst_lane3_dot(rst_lane3_cross(normal, along_u), along_v) > 0;
    return rst_lane4_from_lane3(along_u, rsti_sign_where(downward));
}

// A vector of tangent space, on the side that is seen. Not unit, and not finite if there is no
// tangent.
RST_INLINE rst_lane3 from_tangent_space(const pixels *p, int32_t i, const uv_steps *uv, rst_lane3 v)
{
    const rsti_spot *s = &p->spots[i];
    const int32_t tangent = p->u->layout.tangent;
    const rst_lane3 front = rst_lane3_multiply_scalar(s->smooth_normal, s->side);
    const rst_lane4 given = tangent != RSTI_NONE ? rst_lane4_load(p->batch->varyings[i] + tangent)
                                                 : derive_tangent(p, i, uv, front);
    const rst_lane3 across = rst_lane3_normalize(rst_lane3_cross(front, rst_lane4_xyz(given)));
    rst_lane3 sum = rst_lane3_multiply_scalar(front, v.z);
    sum = rst_lane3_add_scaled(sum, rst_lane3_cross(across, front), v.x);
    sum = rst_lane3_add_scaled(sum, across, v.y * rsti_sign_where(given.w < 0));
    return rst_lane3_multiply_scalar(sum, s->side);
}

// A pixel's normals spread, and a highlight narrower than that would sparkle. The spread is added
// to the square of GGX's alpha, which is about twice the variance of the slope along one axis.

// From the surface's curve (Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing",
// 2019), with the variance of a square pixel: a twelfth of the step squared. Roughness 0.5
// outweighs that on any ball of a few pixels, which saves finding the step.
RST_INLINE rst_lane spread_of_curve(const pixels *p, int32_t i, rst_lane roughness)
{
    if (p->u->layout.normal == RSTI_NONE || !rst_mask_any(roughness < 0.5f))
        return rst_lane_splat(0);
    const footprint f = footprint_of(p, p->u->layout.normal, i);
    const rst_lane steps = rst_lane3_dot(f.right, f.right) + rst_lane3_dot(f.down, f.down);
    return rst_lane_clamp(steps * (1.0f / 12), 0, 0.06f) *
           rst_lane_saturate((0.5f - roughness) * 8);
}

/// A light of no size needs this many times that spread for its highlight to stay steady.
#define SPREAD_FOR_LIGHTS 3.0f

// From a normal map (Toksvig, "Mipmapping Normal Maps", 2005): the mean of unit normals falls short
// of unit length by their variance. Bytes fall short a little anyway, and some maps are not unit at
// all, so it counts only where texels have been averaged.
RST_INLINE rst_lane spread_of_map(rst_lane3 mean, rst_lane spanned, float scale)
{
    const float rounding = 0.014f;
    return rst_lane_saturate((1 - rounding - rst_lane3_dot(mean, mean)) * (scale * scale)) *
           rst_lane_saturate((spanned - 1) * (1.0f / 3));
}

typedef struct bumped {
    rst_lane3 normal;
    rst_lane spread;
} bumped;

// `size` is the map's.
RST_INLINE bumped bump(const pixels *p, int32_t i, rst_map_kind map, const rst_texture_info *size,
                       float scale)
{
    const rst_lane4 texel = rst_lane_color_unpack(color_of(p, map, i));
    const rst_lane3 mean = {2 * texel.x - 1, 2 * texel.y - 1, 2 * texel.z - 1};
    const uv_steps uv = uv_steps_of(p, map, i);
    const rst_lane3 normal = rst_lane3_normalize(
        from_tangent_space(p, i, &uv, (rst_lane3){mean.x * scale, mean.y * scale, mean.z}));
    return (bumped){rst_lane3_select(is_unit(normal), normal, p->spots[i].smooth_normal),
                    spread_of_map(mean, texels_spanned(&uv, size), scale)};
}

RST_INLINE rst_lane widened(rst_lane alpha, rst_lane spread)
{
    const rst_mask spreads = spread > 0;
    if (!rst_mask_any(spreads)) return alpha;
    return rst_lane_select(spreads, rst_lane_sqrt(at_most(alpha * alpha + spread, 1)), alpha);
}

#endif
