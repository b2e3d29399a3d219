// KHR_materials_diffuse_transmission: a share of the diffuse light leaves by the other side.
#ifndef EFFECTS_PBR_SHADER_LAYERS_DIFFUSE_TRANSMISSION_H
#define EFFECTS_PBR_SHADER_LAYERS_DIFFUSE_TRANSMISSION_H

#include "volume.h"

typedef struct translucency {
    rst_lane strength;
    rst_lane3 color;
} translucency;

RST_INLINE translucency read_translucency(const pixels *p, int32_t i)
{
    const rst_diffuse_transmission *f = &p->u->factors.diffuse_transmission;
    return (translucency){
        f->strength * texel_of(p, RST_MAP_DIFFUSE_TRANSMISSION, i).w,
        attenuated(p, i, mapped_color(p, RST_MAP_DIFFUSE_TRANSMISSION_COLOR, i, f->color))};
}

/// `behind` is what a matt white surface would show on the other side.
RST_INLINE rst_lane3 with_translucency(const translucency *t, rst_lane3 diffuse, rst_lane3 behind)
{
    return rst_lane3_lerp(diffuse, rst_lane3_multiply(t->color, behind), t->strength);
}

#endif
