// The base colour, and where its alpha cuts the surface away.
//
// Filtered alpha cannot be tested against a cutoff: strands thinner than half a pixel would vanish.
// So the finest texels are tested, once for each sample, as if the cut-out were geometry.
#ifndef EFFECTS_PBR_SHADER_CUT_OUT_H
#define EFFECTS_PBR_SHADER_CUT_OUT_H

#include "pixels.h"

static void find_base_colors(pixels *p)
{
    const rsti_pbr_shared *u = p->u;
    for (int32_t i = 0; i < p->batch->count; i++) {
        rst_lane4 color = rst_lane4_splat(u->factors.base_color);
        if (u->layout.color != RSTI_NONE)
            color =
                rst_lane4_multiply(color, rst_lane4_load(p->batch->varyings[i] + u->layout.color));
        // Its alpha is left for cut_out, which needs it apart from the map's.
        p->spots[i].color = rst_lane4_from_lane3(
            rst_lane3_saturate(rst_lane3_multiply(
                rst_lane4_xyz(color), rst_lane4_xyz(texel_of(p, RST_MAP_BASE_COLOR, i)))),
            color.w);
    }
}

// From 0 to 1 in sixteen even steps, with neighbours far apart: Bayer's matrix.
RST_INLINE rst_lane dither(const rst_pixel_input *in)
{
    const rst_lane3 pixel = rst_pixel_position(in);
    const rst_lane_int y = rst_lane_to_int(pixel.y), mixed = rst_lane_to_int(pixel.x) ^ y;
    const rst_lane_int rank = (mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1;
    return (rst_lane_from_int(rank) + 0.5f) * (1.0f / 16);
}

RST_INLINE rst_lane passes(const pixels *p, int32_t i, rst_lane texel_alpha)
{
    return rst_lane_keep(~(p->spots[i].color.w * texel_alpha < p->u->factors.alpha_cutoff),
                         rst_lane_splat(1));
}

// Where the filtered alpha is 0 or 1, so are the texels under it.
RST_INLINE rst_mask is_mixed(const pixels *p, int32_t i)
{
    const rst_lane_int alpha = rst_lane_color_alpha(color_of(p, RST_MAP_BASE_COLOR, i));
    return (alpha > 0) & (alpha < RST_LANE_COLOR_ONE);
}

typedef struct tally {
    rst_lane spanned;       ///< See texels_spanned.
    rst_lane passed, alpha; ///< Sums over the pixel's taps.
} tally;

/// From this square of the texels that a pixel spans, taps are too sparse to see them all.
#define SPARSE 16.0f

RST_INLINE rst_lane middle_of_texel(rst_lane coordinate, int32_t texels)
{
    return (rst_lane_floor(coordinate * (float)texels) + 0.5f) * (1 / (float)texels);
}

// Sparse taps take whole texels, so that their alphas are as solid or clear as those are.
static void tap_finest_texels(const pixels *p, const uv_batch *at, const rst_texture_info *size,
                              rst_vec2 offset, tally *sums)
{
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_color texels[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rst_lane u = at->uv[i].x + at->right[i].x * offset.x + at->down[i].x * offset.y;
        const rst_lane v = at->uv[i].y + at->right[i].y * offset.x + at->down[i].y * offset.y;
        const rst_mask sparse = sums[i].spanned >= SPARSE;
        uv[i] = (rst_lane2){rst_lane_select(sparse, middle_of_texel(u, size->width), u),
                            rst_lane_select(sparse, middle_of_texel(v, size->height), v)};
    }
    rst_sample_at(texture_of(p, RST_MAP_BASE_COLOR), p->batch->count, uv, NULL, texels);
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rst_lane alpha = rst_lane_color_unpack(texels[i]).w;
        sums[i].passed += passes(p, i, alpha);
        sums[i].alpha += alpha;
    }
}

// Four taps would beat against a fine pattern. But the filtered alpha tells by how much their mean
// alpha is off, and where texels are either solid or clear their count is off by just as much.
// Taps that meet any other alpha are taken as they are.
RST_INLINE rst_lane covered_samples(const pixels *p, int32_t i, tally sums)
{
    const rst_lane error = sums.alpha - 4 * texel_of(p, RST_MAP_BASE_COLOR, i).w;
    const rst_lane range = passes(p, i, rst_lane_splat(1)) - passes(p, i, rst_lane_splat(0));
    const rst_lane trust = rst_lane_saturate((sums.spanned - 4) * (1 / (SPARSE - 4))) *
                           rst_lane_saturate(1 - 16 * rst_lane_abs(sums.passed - sums.alpha));
    return rst_lane_clamp(rst_lane_floor(sums.passed - error * range * trust +
                                         dither(&(rst_pixel_input){p->batch, i})),
                          0, 4);
}

__attribute__((noinline)) static void refine_coverage(const pixels *p, rst_lane *coverage)
{
    static const rst_vec2 samples[] = {
        {-0.125f, -0.375f}, {0.375f, -0.125f}, {-0.375f, 0.125f}, {0.125f, 0.375f}};
    const bool multisampled = has(p, RSTI_MULTISAMPLED);
    const rst_texture_info size = rst_bound_texture_describe(texture_of(p, RST_MAP_BASE_COLOR));
    uv_batch at;
    tally sums[RST_BATCH_VECTORS];
    find_coordinates(p, RST_MAP_BASE_COLOR, &at);
    for (int32_t i = 0; i < p->batch->count; i++)
        sums[i] = (tally){.spanned = texels_spanned(&(uv_steps){at.right[i], at.down[i]}, &size)};
    for (int tap = 0; tap < (multisampled ? 4 : 1); tap++)
        tap_finest_texels(p, &at, &size, multisampled ? samples[tap] : (rst_vec2){0, 0}, sums);
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rst_lane refined =
            multisampled ? covered_samples(p, i, sums[i]) * 0.25f : sums[i].passed;
        coverage[i] = rst_lane_select(is_mixed(p, i), refined, coverage[i]);
    }
}

// Leaves each spot's alpha as it is to be written. False if no pixel is left.
static bool settle_alpha(pixels *p)
{
    const int32_t count = p->batch->count;
    if (!has(p, RSTI_CUT_OUT | RSTI_CUT_BLENDED)) {
        for (int32_t i = 0; i < count; i++)
            p->spots[i].color.w =
                has(p, RSTI_BLENDED)
                    ? rst_lane_saturate(p->spots[i].color.w * texel_of(p, RST_MAP_BASE_COLOR, i).w)
                    : rst_lane_splat(1);
        return true;
    }
    rst_lane coverage[RST_BATCH_VECTORS];
    rst_mask mixed = rst_lane_int_splat(0), all_cut = rst_lane_int_splat(-1);
    const bool finely = has(p, RSTI_CUT_OUT) && has_map(p, RST_MAP_BASE_COLOR);
    for (int32_t i = 0; i < count; i++) {
        coverage[i] = passes(p, i, texel_of(p, RST_MAP_BASE_COLOR, i).w);
        if (finely) mixed |= is_mixed(p, i);
    }
    if (rst_mask_any(mixed)) refine_coverage(p, coverage);
    for (int32_t i = 0; i < count; i++) {
        p->spots[i].color.w = coverage[i];
        p->batch->discarded[i] |= coverage[i] == 0;
        all_cut &= p->batch->discarded[i];
    }
    return !rst_mask_all(all_cut);
}

#endif
