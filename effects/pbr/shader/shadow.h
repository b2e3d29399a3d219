// Reads a light's shadow map.
#ifndef EFFECTS_PBR_SHADER_SHADOW_H
#define EFFECTS_PBR_SHADER_SHADOW_H

#include "effects/pbr/uniforms.h"

#include <rastrum/shader.h>

// How much of the light reaches each of `places`, which are texture coordinates and depths.
// Whatever lies beside the map is lit.
static void filter_shadow(const rst_bound_texture *map, const rsti_shadow_lookup *lookup,
                          int32_t count, const rst_lane3 *places, rst_lane *lit)
{
    static const float weights[RSTI_SHADOW_TAPS] = {3, 5, 5, 3};
    const float total = 16 * 16;
    rst_lane3 taps[RST_BATCH_VECTORS];
    rst_lane passed[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        lit[i] = rst_lane_splat(0);
    for (int tap = 0; tap < RSTI_SHADOW_TAPS * RSTI_SHADOW_TAPS; tap++) {
        const int column = tap % RSTI_SHADOW_TAPS, row = tap / RSTI_SHADOW_TAPS;
        const float x = ((float)column - 1.5f) * lookup->step.x;
        const float y = ((float)row - 1.5f) * lookup->step.y;
        for (int32_t i = 0; i < count; i++)
            taps[i] = (rst_lane3){places[i].x + x, places[i].y + y,
                                  rst_lane_clamp(places[i].z, 0, 0.9999f)};
        rst_sample_compare(map, count, taps, passed);
        for (int32_t i = 0; i < count; i++)
            lit[i] += passed[i] * (weights[column] * weights[row] / total);
    }
    for (int32_t i = 0; i < count; i++) {
        const rst_mask inside =
            (rst_lane_abs(places[i].x - 0.5f) <= 0.5f) & (rst_lane_abs(places[i].y - 0.5f) <= 0.5f);
        lit[i] = rst_lane_select(inside, lit[i], rst_lane_splat(1));
    }
}

#endif
