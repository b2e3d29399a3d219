// Reads a light's shadow maps.
#ifndef EFFECTS_PBR_SHADER_SHADOW_H
#define EFFECTS_PBR_SHADER_SHADOW_H

#include "effects/pbr/uniforms.h"

#include <rastrum/shader.h>

/// Where a batch's points fall on the maps.
typedef struct shadow_places {
    rst_lane3 at[RST_BATCH_VECTORS];    ///< Texture coordinates and depth.
    rst_lane layers[RST_BATCH_VECTORS]; ///< -1 beside all maps.
} shadow_places;

RST_INLINE void place_on_maps(const rsti_shadow_view *views, rsti_shadow_run run,
                              rst_lane3 position, rst_lane3 normal, shadow_places *places,
                              int32_t i)
{
    rst_lane3 found = rst_lane3_splat((rst_vec3){0, 0, 0});
    rst_lane layer = rst_lane_splat(-1);
    for (int32_t index = run.first; index < run.first + run.count; index++) {
        const rsti_shadow_view *view = &views[index];
        const rst_lane lift = rst_lane4_transform_lane3(position, &view->to_map).w * view->lift;
        const rst_lane4 lifted =
            rst_lane4_transform_lane3(rst_lane3_add_scaled(position, normal, lift), &view->to_map);
        const rst_lane3 at = rst_lane3_multiply_scalar(rst_lane4_xyz(lifted), 1 / lifted.w);
        const rst_mask inside = (lifted.w > 0) & (rst_lane_abs(at.x - 0.5f) <= view->reach) &
                                (rst_lane_abs(at.y - 0.5f) <= view->reach);
        found = rst_lane3_select(inside, at, found);
        layer = rst_lane_select(inside, rst_lane_splat((float)index), layer);
    }
    places->at[i] = (rst_lane3){found.x, found.y, rst_lane_clamp(found.z, 0, 0.9999f)};
    places->layers[i] = layer;
}

// How much of the light reaches each place. Whatever lies beside the maps is lit.
static void filter_shadow(const rst_bound_texture *maps, rst_vec2 step, int32_t count,
                          const shadow_places *places, rst_lane *lit)
{
    static const float weights[RSTI_SHADOW_TAPS] = {3, 5, 5, 3};
    const float total = 16 * 16;
    const bool layered = rst_bound_texture_describe(maps).layers > 0;
    rst_lane3 taps[RST_BATCH_VECTORS];
    rst_lane passed[RST_BATCH_VECTORS];
    rst_mask any_inside = rst_lane_int_splat(0);
    for (int32_t i = 0; i < count; i++) {
        lit[i] = rst_lane_splat(0);
        any_inside |= places->layers[i] >= 0;
    }
    const int tap_count = rst_mask_any(any_inside) ? RSTI_SHADOW_TAPS * RSTI_SHADOW_TAPS : 0;
    for (int tap = 0; tap < tap_count; tap++) {
        const int column = tap % RSTI_SHADOW_TAPS, row = tap / RSTI_SHADOW_TAPS;
        const float x = ((float)column - 1.5f) * step.x, y = ((float)row - 1.5f) * step.y;
        for (int32_t i = 0; i < count; i++)
            taps[i] = (rst_lane3){places->at[i].x + x, places->at[i].y + y, places->at[i].z};
        if (layered)
            rst_sample_compare_layers(maps, count, taps, places->layers, passed);
        else
            rst_sample_compare(maps, count, taps, passed);
        for (int32_t i = 0; i < count; i++)
            lit[i] += passed[i] * (weights[column] * weights[row] / total);
    }
    for (int32_t i = 0; i < count; i++)
        lit[i] = rst_lane_select(places->layers[i] >= 0, lit[i], rst_lane_splat(1));
}

#endif
