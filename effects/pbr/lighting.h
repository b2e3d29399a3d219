// The arithmetic of shading, on vectors of pixels in eye space.
#ifndef SCENE_LIGHTING_H
#define SCENE_LIGHTING_H

#include "pbr_uniforms.h"

#include <rastrum/lane.h>

#define DIELECTRIC_REFLECTANCE 0.04f

/// A point to be lit.
typedef struct spot {
    rst_lane3 position, normal, to_eye;
    rst_lane3 color;
    rst_lane metallic, roughness;
    rst_lane alpha;  ///< The roughness squared.
    rst_lane facing; ///< The cosine between `normal` and `to_eye`, above zero.
} spot;

RST_INLINE rst_lane3 grey(rst_lane value)
{
    return (rst_lane3){value, value, value};
}

RST_INLINE rst_lane at_least(rst_lane x, float low)
{
    return rst_lane_max(x, rst_lane_splat(low));
}

// ---- Punctual lights --------------------------------------------------------------------------

// Appendix B of the glTF 2.0 specification, times pi and the cosine of incidence.
RST_INLINE rst_lane3 reflectance(const spot *s, rst_lane3 to_light)
{
    const rst_lane3 half = rst_lane3_normalize(rst_lane3_add(to_light, s->to_eye));
    const rst_lane incidence = rst_lane_saturate(rst_lane3_dot(s->normal, to_light));
    const rst_lane alpha2 = s->alpha * s->alpha;

    // The cross product gives the sine without the cancellation in 1 - cos^2.
    const rst_lane3 sine = rst_lane3_cross(s->normal, half);
    const rst_lane spread = alpha2 + (1 - alpha2) * rst_lane3_dot(sine, sine);
    const rst_lane masking =
        (incidence + rst_lane_sqrt(alpha2 + (1 - alpha2) * incidence * incidence)) *
        (s->facing + rst_lane_sqrt(alpha2 + (1 - alpha2) * s->facing * s->facing));
    const rst_lane specular = incidence * alpha2 / (spread * spread * masking);

    const rst_lane x = 1 - rst_lane_saturate(rst_lane3_dot(s->to_eye, half)), x2 = x * x;
    const rst_lane grazing = x2 * x2 * x;
    const rst_lane fresnel = DIELECTRIC_REFLECTANCE + (1 - DIELECTRIC_REFLECTANCE) * grazing;
    const rst_lane tinted =
        rst_lane_lerp((1 - fresnel) * incidence, (1 - grazing) * specular, s->metallic);
    const rst_lane white = rst_lane_lerp(fresnel, grazing, s->metallic) * specular;
    return rst_lane3_add_scaled(grey(white), s->color, tinted);
}

// The falloff and cone are those that KHR_lights_punctual recommends.
RST_INLINE rst_lane3 shine(const rsti_pbr_light *light, const spot *s, rst_lane strength)
{
    rst_lane3 to_light = rst_lane3_splat(light->backward);
    if (!light->directional) {
        const rst_lane3 offset = rst_lane3_subtract(rst_lane3_splat(light->position), s->position);
        const rst_lane squared = at_least(rst_lane3_dot(offset, offset), 1e-12f);
        const rst_lane inverse = 1 / rst_lane_sqrt(squared);
        const rst_lane along = rst_lane3_dot(offset, to_light) * inverse;
        const rst_lane cone = rst_lane_saturate(along * light->cone_scale + light->cone_offset);
        const rst_lane ranged = squared * light->inverse_range_squared;
        strength *= rst_lane_saturate(1 - ranged * ranged) * cone * cone * inverse * inverse;
        to_light = rst_lane3_multiply_scalar(offset, inverse);
    }
    return rst_lane3_multiply(reflectance(s, to_light),
                              rst_lane3_multiply_scalar(rst_lane3_splat(light->color), strength));
}

// ---- The studio -------------------------------------------------------------------------------
// A bright ceiling over a dim floor, and round lamps. It is a formula rather than a cube map, so
// there is nothing to bake or filter: roughness just widens each feature and keeps its energy.

// `radius` and `blur` are chords of the unit sphere. The lamp is even out to their difference, and
// fades to nothing at their sum.
RST_INLINE rst_lane lamp(rst_lane3 direction, rst_vec3 centre, float radius, float brightness,
                         rst_lane blur)
{
    const rst_lane chord2 = 2 - 2 * rst_lane3_dot(direction, rst_lane3_splat(centre));
    const rst_lane inner = at_least(radius - blur, 0), outer = radius + blur;
    const rst_lane rim = outer * outer - inner * inner;
    const rst_lane inside = rst_lane_min(at_least(outer * outer - chord2, 0), rim);
    const rst_lane area = inner * inner + rim * (1.0f / 3);
    return brightness * radius * radius * inside * inside / (rim * rim * area);
}

RST_INLINE rst_lane studio(rst_lane3 direction, rst_lane alpha)
{
    const rst_lane blur = 0.03f + alpha * (2.9f - 1.4f * alpha);
    const rst_lane height = direction.y + 0.12f;
    const rst_lane horizon = height / (rst_lane_abs(height) + 0.7f * blur);
    return 0.48f + 0.14f * horizon + 0.17f * direction.y +
           lamp(direction, (rst_vec3){-0.50f, 0.66f, 0.56f}, 0.36f, 1.2f, blur) +
           lamp(direction, (rst_vec3){0.87f, 0.10f, 0.48f}, 0.30f, 1.5f, blur) +
           // A soft patch of floor, which is what upright metal mirrors when seen from above.
           lamp(direction, (rst_vec3){-0.62f, -0.64f, 0.45f}, 0.45f, 0.75f, blur + 0.45f);
}

// What a matt surface gathers. The main lamp is left to the key light, which can cast shadows.
RST_INLINE rst_lane studio_irradiance(rst_lane3 normal)
{
    return 0.42f + rst_lane3_dot(normal, rst_lane3_splat((rst_vec3){0.07f, 0.13f, 0.06f}));
}

RST_INLINE rst_lane channel_from_around(rst_lane color, rst_lane metallic, rst_lane scale,
                                        rst_lane bias, rst_lane mirrored, rst_lane scattered)
{
    const rst_lane head_on = rst_lane_lerp(rst_lane_splat(DIELECTRIC_REFLECTANCE), color, metallic);
    const rst_lane once = head_on * scale + bias;
    const rst_lane kept = (head_on + (1 - head_on) * (1.0f / 21)) * (1 - scale - bias);
    const rst_lane again = once * kept / (1 - kept);
    return once * mirrored + (again + color * (1 - metallic) * (1 - once - again)) * scattered;
}

// The split sum, with Karis's fit of its second factor ("Physically Based Shading on Mobile", 2014)
// and the light that scatters more than once (Fdez-Aguera, JCGT 8(1), 2019), so that no roughness
// loses energy.
RST_INLINE rst_lane3 light_from_around(const rsti_pbr_uniforms *u, const spot *s)
{
    rst_lane3 mirrored = rst_lane3_splat(u->ambient), scattered = mirrored;
    if (u->studio) {
        // A rough surface reflects more from around its normal than from the mirror direction.
        const rst_lane3 mirror =
            rst_lane3_subtract(rst_lane3_multiply_scalar(s->normal, 2 * s->facing), s->to_eye);
        const rst_lane3 dominant = rst_lane3_normalize(rst_lane3_lerp(mirror, s->normal, s->alpha));
        const rst_lane3 tint = rst_lane3_splat(u->environment);
        mirrored = rst_lane3_add_scaled(mirrored, tint, studio(dominant, s->alpha));
        scattered = rst_lane3_add_scaled(scattered, tint, studio_irradiance(s->normal));
    }
    const rst_lane smooth = 1 - s->roughness;
    const rst_lane edge =
        rst_lane_min(smooth * smooth, rst_lane_exp2(-9.28f * s->facing)) * smooth + 0.0425f -
        0.0275f * s->roughness;
    const rst_lane scale = 1.04f - 0.572f * s->roughness - 1.04f * edge;
    const rst_lane bias = 0.022f * s->roughness - 0.04f + 1.04f * edge;
    return (rst_lane3){
        channel_from_around(s->color.x, s->metallic, scale, bias, mirrored.x, scattered.x),
        channel_from_around(s->color.y, s->metallic, scale, bias, mirrored.y, scattered.y),
        channel_from_around(s->color.z, s->metallic, scale, bias, mirrored.z, scattered.z)};
}

// ---- To and from the screen -------------------------------------------------------------------

// Khronos PBR Neutral.
RST_INLINE rst_lane3 neutral_tone(rst_lane3 color)
{
    const float knee = 0.76f, headroom = 1 - knee;
    color = (rst_lane3){rst_lane_clamp(color.x, 0, 1e6f), rst_lane_clamp(color.y, 0, 1e6f),
                        rst_lane_clamp(color.z, 0, 1e6f)};
    const rst_lane least = rst_lane_clamp(rst_lane_min(rst_lane_min(color.x, color.y), color.z), 0,
                                          2 * DIELECTRIC_REFLECTANCE);
    color = rst_lane3_subtract(color, grey(least - 6.25f * least * least));

    const rst_lane peak = rst_lane_max(rst_lane_max(color.x, color.y), color.z);
    const rst_mask bright = peak > knee;
    if (!rst_mask_any(bright)) return color;
    const rst_lane lowered = 1 - headroom * headroom / (peak + (headroom - knee));
    const rst_lane saturation = 1 / (0.15f * (peak - lowered) + 1);
    const rst_lane3 rolled =
        rst_lane3_add_scaled(grey(lowered * (1 - saturation)), color, saturation * lowered / peak);
    return rst_lane3_select(bright, rolled, color);
}

RST_INLINE rst_lane encode_srgb(rst_lane linear)
{
    linear = rst_lane_saturate(linear);
    const rst_lane curve = 1.055f * rst_lane_pow(linear, rst_lane_splat(1 / 2.4f)) - 0.055f;
    return rst_lane_select(linear > 0.0031308f, curve, linear * 12.92f);
}

RST_INLINE rst_lane decode_srgb(rst_lane encoded)
{
    const rst_lane curve = rst_lane_pow((encoded + 0.055f) * (1 / 1.055f), rst_lane_splat(2.4f));
    return rst_lane_select(encoded > 0.04045f, curve, encoded * (1 / 12.92f));
}

#endif
