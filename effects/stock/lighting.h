// Lights and fog, for the vertex stage and the pixel stage alike.
#ifndef EFFECTS_SHADERS_LIGHTING_H
#define EFFECTS_SHADERS_LIGHTING_H

#include "uniforms.h"

#include <rastrum/lane.h>

RST_INLINE rst_lane toward(const rsti_light_uniforms *light, rst_lane3 direction)
{
    return rst_lane3_dot(direction, rst_lane3_splat(light->to_light));
}

// `normal` and `to_eye` have unit length, here and below.
RST_INLINE rst_lane3 diffuse_light(const rsti_surface_uniforms *u, rst_lane3 normal)
{
    rst_lane3 sum = rst_lane3_splat(u->unlit);
    for (int i = 0; i < u->light_count; i++)
        sum = rst_lane3_add_scaled(sum, rst_lane3_splat(u->diffuse[i]),
                                   rst_lane_max(toward(&u->lights[i], normal), rst_lane_splat(0)));
    return sum;
}

// Blinn's half vector is V + L, whose squared length is 1 + L.L + 2 V.L. Raising the squared
// cosine to half the power saves the square root, and faint highlights need no division either.
RST_INLINE rst_lane3 specular_light(const rsti_surface_uniforms *u, rst_lane3 normal,
                                    rst_lane3 to_eye)
{
    const rst_lane facing_eye = rst_lane3_dot(normal, to_eye);
    rst_lane3 sum = rst_lane3_splat((rst_vec3){0, 0, 0});
    for (int i = 0; i < u->specular_light_count; i++) {
        const rsti_light_uniforms *light = &u->lights[i];
        const rst_lane facing_light = toward(light, normal);
        const rst_lane along = facing_eye + facing_light, along_squared = along * along;
        const rst_lane length_squared = light->length_squared_plus_one + 2 * toward(light, to_eye);
        const rst_mask shines = (facing_light >= 0) & (along > 0) &
                                (along_squared > length_squared * u->faint_cosine_squared);
        if (!rst_mask_any(shines)) continue;
        const rst_lane cosine_squared = along_squared / rst_lane_max(length_squared, along_squared);
        const rst_lane strength = rst_lane_pow(cosine_squared, rst_lane_splat(u->half_power));
        sum = rst_lane3_select(
            shines, rst_lane3_add_scaled(sum, rst_lane3_splat(light->specular), strength), sum);
    }
    return sum;
}

RST_INLINE rst_lane fog_amount(const rsti_surface_uniforms *u, rst_lane3 position)
{
    const rst_lane4 plane = rst_lane4_splat(u->fog_plane);
    return rst_lane_saturate(rst_lane3_dot(position, rst_lane4_xyz(plane)) + plane.w);
}

RST_INLINE rst_lane3 fogged(const rsti_surface_uniforms *u, rst_lane3 color, rst_lane alpha,
                            rst_lane amount)
{
    const rst_lane3 fog = rst_lane3_multiply_scalar(rst_lane3_splat(u->fog_color), alpha);
    return rst_lane3_lerp(color, fog, amount);
}

#endif
