// KHR_materials_specular and KHR_materials_ior: how what is not metal reflects.
#ifndef EFFECTS_PBR_SHADER_LAYERS_SPECULAR_H
#define EFFECTS_PBR_SHADER_LAYERS_SPECULAR_H

#include "../pixels.h"

typedef struct dielectric {
    rst_lane3 head_on;
    rst_lane grazing;
} dielectric;

RST_INLINE dielectric plain_dielectric(const pixels *p)
{
    return (dielectric){grey(rst_lane_splat(p->u->factors.reflectance)), rst_lane_splat(1)};
}

RST_INLINE dielectric read_specular(const pixels *p, int32_t i)
{
    const rsti_pbr_factors *f = &p->u->factors;
    const rst_lane strength = f->specular * texel_of(p, RST_MAP_SPECULAR, i).w;
    const rst_lane3 color = mapped_color(p, RST_MAP_SPECULAR_COLOR, i, f->specular_color);
    const rst_lane3 head_on =
        rst_lane3_saturate(rst_lane3_multiply_scalar(color, rst_lane_splat(f->reflectance)));
    return (dielectric){rst_lane3_multiply_scalar(head_on, strength), strength};
}

#endif
