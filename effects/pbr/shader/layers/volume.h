// KHR_materials_volume: what light loses on its way through.
#ifndef EFFECTS_PBR_SHADER_LAYERS_VOLUME_H
#define EFFECTS_PBR_SHADER_LAYERS_VOLUME_H

#include "../pixels.h"

/// In eye space. Zero for a thin wall.
RST_INLINE rst_lane thickness_of(const pixels *p, int32_t i)
{
    if (!has(p, RSTI_VOLUME)) return rst_lane_splat(0);
    return rst_lane_clamp(p->batch->varyings[i][p->u->layout.thickness], 0, 1e15f) *
           texel_of(p, RST_MAP_THICKNESS, i).y;
}

RST_INLINE rst_lane left_after(rst_lane halvings)
{
    return rst_lane_exp2(-at_most(halvings, 40));
}

/// By the law of Beer and Lambert.
RST_INLINE rst_lane3 attenuated(const pixels *p, int32_t i, rst_lane3 color)
{
    if (!has(p, RSTI_VOLUME)) return color;
    const rst_lane3 halvings = tinted(grey(thickness_of(p, i)), p->u->factors.absorption);
    return rst_lane3_multiply(
        color, (rst_lane3){left_after(halvings.x), left_after(halvings.y), left_after(halvings.z)});
}

#endif
