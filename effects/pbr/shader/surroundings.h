// The light from far away: the studio or a panorama, and what comes evenly from all around.
#ifndef EFFECTS_PBR_SHADER_SURROUNDINGS_H
#define EFFECTS_PBR_SHADER_SURROUNDINGS_H

#include "effects/pbr/uniforms.h"
#include "panorama.h"
#include "studio.h"

RST_INLINE rst_lane2 place_in(const rsti_surroundings *around, rst_lane3 direction)
{
    return panorama_place(multiply_by_rows(direction, around->axes));
}

RST_INLINE rst_lane3 from_panorama(const rsti_surroundings *around, rst_vec3 direction)
{
    const rst_lane3 d = rst_lane3_splat(direction);
    rst_lane3 sum = rst_lane3_multiply_scalar(rst_lane3_splat(around->axes[0]), d.x);
    sum = rst_lane3_add_scaled(sum, rst_lane3_splat(around->axes[1]), d.y);
    return rst_lane3_add_scaled(sum, rst_lane3_splat(around->axes[2]), d.z);
}

RST_INLINE rst_lane3 with_tint_and_ambient(const rsti_surroundings *around, rst_lane3 light)
{
    return rst_lane3_add(tinted(light, around->tint), rst_lane3_splat(around->ambient));
}

RST_INLINE rst_lane3 studio_along(const rsti_surroundings *around, rst_lane3 direction,
                                  const studio_focus *focus)
{
    return with_tint_and_ambient(around, grey(studio(direction, focus)));
}

/// What a GGX lobe around a unit direction gathers.
RST_INLINE rst_lane3 light_along(const rsti_surroundings *around, rst_lane3 direction,
                                 rst_lane alpha)
{
    if (!around->shines) return rst_lane3_splat(around->ambient);
    if (around->panorama)
        return with_tint_and_ambient(
            around, panorama_blurred(around->panorama, place_in(around, direction), alpha));
    const studio_focus focus = focus_studio(alpha);
    return studio_along(around, direction, &focus);
}

/// What a matt white surface shows.
RST_INLINE rst_lane3 light_on(const rsti_surroundings *around, rst_lane3 normal)
{
    if (!around->shines) return rst_lane3_splat(around->ambient);
    return with_tint_and_ambient(around, around->panorama ? panorama_level(around->panorama,
                                                                           place_in(around, normal),
                                                                           rst_lane_int_splat(0))
                                                          : grey(studio_irradiance(normal)));
}

#endif
