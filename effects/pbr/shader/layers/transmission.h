// KHR_materials_transmission and KHR_materials_dispersion: glass, which shows what lies behind it.
#ifndef EFFECTS_PBR_SHADER_LAYERS_TRANSMISSION_H
#define EFFECTS_PBR_SHADER_LAYERS_TRANSMISSION_H

#include "../surroundings.h"
#include "volume.h"

typedef struct glass {
    rst_lane strength;
    rst_lane3 color;
    rst_lane alpha;
} glass;

// A rough face between like media would scatter nothing.
RST_INLINE rst_lane glass_alpha(const pixels *p, int32_t i)
{
    const float ior = p->u->factors.ior;
    return p->spots[i].alpha * (ior < 1.5f ? 2 * ior - 2 : 1);
}

RST_INLINE glass read_glass(const pixels *p, int32_t i)
{
    return (glass){p->u->factors.transmission * texel_of(p, RST_MAP_TRANSMISSION, i).x,
                   attenuated(p, i, rst_lane4_xyz(p->spots[i].color)), glass_alpha(p, i)};
}

RST_INLINE rst_lane3 with_glass(const glass *g, rst_lane3 diffuse, rst_lane3 behind)
{
    return rst_lane3_lerp(diffuse, rst_lane3_multiply(g->color, behind), g->strength);
}

/// A volume has a far face as well. Of the light between two faces that each reflect a share r,
/// r / (1 + r) leaves by the near one.
RST_INLINE rst_lane3 past_far_face(rst_lane3 behind, rst_lane3 mirrored, rst_lane reflected)
{
    return rst_lane3_lerp(behind, mirrored, reflected / (1 + reflected));
}

// The line of sight inside, by Snell's law. A thin wall does not bend it.
RST_INLINE rst_lane3 refracted(const pixels *p, const rsti_spot *s, float ior)
{
    if (!has(p, RSTI_VOLUME)) return opposite(s->to_eye);
    const float ratio = 1 / ior;
    const rst_lane cosine = rst_lane3_dot(s->normal, s->to_eye);
    const rst_lane inside = rst_lane_sqrt(at_least(1 - ratio * ratio * (1 - cosine * cosine), 0));
    return rst_lane3_add_scaled(rst_lane3_multiply_scalar(s->to_eye, rst_lane_splat(-ratio)),
                                s->normal, ratio * cosine - inside);
}

// How far behind the glass things are is not known. A tenth of the picture's width is assumed, and
// the blur spans twice alpha, in radians, at that distance. Four taps hide the texels of its level.
static void sample_backdrop(const pixels *p, const rst_lane2 *places, rst_lane4 *sums)
{
    static const rst_vec2 offsets[] = {{-0.2f, -0.4f}, {0.4f, -0.2f}, {-0.4f, 0.2f}, {0.2f, 0.4f}};
    const rst_bound_texture *backdrop = p->batch->textures[p->u->layout.backdrop_slot];
    const rst_texture_info size = rst_bound_texture_describe(backdrop);
    const float longer = (float)(size.width > size.height ? size.width : size.height);
    const int32_t count = p->batch->count;
    rst_lane widths[RST_BATCH_VECTORS], levels[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++) {
        widths[i] = glass_alpha(p, i) * (0.2f * longer);
        levels[i] = rst_lane_log2(at_least(widths[i] * 0.5f, 1));
        sums[i] = rst_lane4_splat((rst_vec4){0, 0, 0, 0});
    }
    for (int tap = 0; tap < 4; tap++) {
        rst_lane2 uv[RST_BATCH_VECTORS];
        rst_lane4 texels[RST_BATCH_VECTORS];
        for (int32_t i = 0; i < count; i++)
            uv[i] = (rst_lane2){places[i].x + widths[i] * (offsets[tap].x / (float)size.width),
                                places[i].y + widths[i] * (offsets[tap].y / (float)size.height)};
        rst_sample_at_float(backdrop, count, uv, levels, texels);
        for (int32_t i = 0; i < count; i++)
            sums[i] = rst_lane4_from_lane3(rst_lane3_add_scaled(rst_lane4_xyz(sums[i]),
                                                                rst_lane4_xyz(texels[i]),
                                                                rst_lane_splat(0.25f)),
                                           sums[i].w + texels[i].w * 0.25f);
    }
}

// The backdrop where the line of sight leaves the volume, over the surroundings there.
static void look_through(const pixels *p, float ior, rst_lane3 *behind)
{
    const rsti_pbr_shared *u = p->u;
    const rst_mat4 to_clip = rsti_eye_to_clip(&u->eye, &RSTI_IDENTITY);
    const bool perspective = rsti_eye_is_perspective(&u->eye);
    rst_lane2 places[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rsti_spot *s = &p->spots[i];
        const rst_lane3 inside =
            rst_lane3_add_scaled(s->position, refracted(p, s, ior), thickness_of(p, i));
        const rst_lane4 exit = rst_lane4_transform_lane3(inside, &to_clip);
        const rst_lane3 direction = perspective ? rst_lane3_normalize(inside) : opposite(s->to_eye);
        const rst_lane scale = 0.5f / exit.w;
        places[i] = (rst_lane2){0.5f + exit.x * scale, 0.5f - exit.y * scale};
        behind[i] = light_along(&u->surroundings, direction, glass_alpha(p, i));
    }
    if (u->layout.backdrop_slot == RSTI_NONE) return;
    rst_lane4 seen[RST_BATCH_VECTORS];
    sample_backdrop(p, places, seen);
    for (int32_t i = 0; i < p->batch->count; i++)
        behind[i] = rst_lane3_add_scaled(
            rst_lane3_multiply_scalar(rst_lane4_xyz(seen[i]), rst_lane_splat(1 / u->exposure.gain)),
            behind[i], rst_lane_saturate(1 - seen[i].w));
}

/// The light that comes through toward the eye, before the glass tints it.
__attribute__((noinline)) static void find_light_behind(const pixels *p, rst_lane3 *behind)
{
    const rsti_pbr_factors *f = &p->u->factors;
    look_through(p, f->ior, behind);
    if (f->dispersion == 0) return;
    // From red to blue the index grows by (ior - 1) over the Abbe number.
    const float step = (f->ior - 1) * 0.025f * f->dispersion;
    rst_lane3 other[RST_BATCH_VECTORS];
    look_through(p, f->ior - step > 1 ? f->ior - step : 1, other);
    for (int32_t i = 0; i < p->batch->count; i++)
        behind[i].x = other[i].x;
    look_through(p, f->ior + step, other);
    for (int32_t i = 0; i < p->batch->count; i++)
        behind[i].z = other[i].z;
}

#endif
