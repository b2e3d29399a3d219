// The lights of KHR_lights_punctual, with the falloff and cone that it recommends.
#ifndef EFFECTS_PBR_SHADER_PUNCTUAL_H
#define EFFECTS_PBR_SHADER_PUNCTUAL_H

#include "arithmetic.h"
#include "effects/pbr/uniforms.h"

typedef struct ray {
    rst_lane3 to_light;
    rst_lane strength; ///< Multiplies the light's colour.
} ray;

RST_INLINE ray ray_from(const rsti_pbr_light *light, rst_lane3 position)
{
    const rst_lane3 backward = rst_lane3_splat(light->backward);
    if (light->type == RST_LIGHT_DIRECTIONAL) return (ray){backward, rst_lane_splat(1)};
    const rst_lane3 offset = rst_lane3_subtract(rst_lane3_splat(light->position), position);
    const rst_lane squared = at_least(rst_lane3_dot(offset, offset), 1e-12f);
    const rst_lane inverse = 1 / rst_lane_sqrt(squared);
    const rst_lane along = rst_lane3_dot(offset, backward) * inverse;
    const rst_lane cone = rst_lane_saturate(along * light->cone_scale + light->cone_offset);
    const rst_lane ranged = squared * light->inverse_range_squared;
    return (ray){rst_lane3_multiply_scalar(offset, inverse),
                 rst_lane_saturate(1 - ranged * ranged) * cone * cone * inverse * inverse};
}

#endif
