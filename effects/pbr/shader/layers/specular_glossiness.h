// KHR_materials_pbrSpecularGlossiness. It is a surface without metal whose reflectance is given
// outright: what that leaves for the diffuse colour is just the extension's 1 - max(specular).
#ifndef EFFECTS_PBR_SHADER_LAYERS_SPECULAR_GLOSSINESS_H
#define EFFECTS_PBR_SHADER_LAYERS_SPECULAR_GLOSSINESS_H

#include "specular.h"

RST_INLINE rst_lane roughness_from_glossiness(const pixels *p, int32_t i)
{
    return 1 - (1 - p->u->factors.roughness) * texel_of(p, RST_MAP_SPECULAR_GLOSSINESS, i).w;
}

RST_INLINE dielectric read_specular_glossiness(const pixels *p, int32_t i)
{
    return (dielectric){
        mapped_color(p, RST_MAP_SPECULAR_GLOSSINESS, i, p->u->factors.specular_color),
        rst_lane_splat(1)};
}

#endif
