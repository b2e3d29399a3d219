// The built-in studio, in eye space: soft boxes before dark walls, between a bright ceiling and a
// grey floor. It is a formula rather than a picture, so there is nothing to bake or filter:
// roughness widens each feature, keeps its energy, and at last leaves what a matt surface gathers.
#ifndef EFFECTS_PBR_SHADER_STUDIO_H
#define EFFECTS_PBR_SHADER_STUDIO_H

#include "arithmetic.h"

typedef struct soft_box {
    rst_vec3 axes[3]; ///< Across it, up it, and toward it.
    float half_width, half_height, brightness;
} soft_box;

// Above the left shoulder, where the renderer has its key light.
static const soft_box key_box = {
    {{0.746f, 0, 0.666f}, {0.441f, 0.751f, -0.494f}, {-0.500f, 0.660f, 0.560f}},
    0.36f,
    0.26f,
    2.6f};
// A tall one to the right.
static const soft_box fill_box = {
    {{0.400f, 0, -0.917f}, {0.092f, 0.995f, 0.040f}, {0.912f, -0.100f, 0.398f}},
    0.17f,
    0.62f,
    1.9f};
// Behind the subject, to draw its outline.
static const soft_box rim_box = {
    {{-0.700f, 0, 0.714f}, {0.143f, 0.980f, 0.140f}, {-0.700f, 0.200f, -0.686f}},
    0.2f,
    0.55f,
    2.6f};

// 1 at `blur` inside an edge and 0 as far outside it. `steepness` is 0.5 / blur.
RST_INLINE rst_lane soft_edge(rst_lane inside, rst_lane steepness)
{
    const rst_lane t = rst_lane_saturate(inside * steepness + 0.5f);
    return t * t * (3 - 2 * t);
}

/// A soft box as some roughness sees it.
typedef struct blurred_box {
    rst_lane width, height, brightness;
} blurred_box;

RST_INLINE blurred_box blur_box(const soft_box *box, rst_lane blur)
{
    const rst_lane width = at_least(blur, box->half_width),
                   height = at_least(blur, box->half_height);
    const float power = box->brightness * box->half_width * box->half_height;
    return (blurred_box){width, height, power / (width * height)};
}

/// All that depends on the roughness alone.
typedef struct studio_focus {
    rst_lane alpha, blur, steepness;
    blurred_box key, fill, rim;
} studio_focus;

RST_INLINE studio_focus focus_studio(rst_lane alpha)
{
    const rst_lane blur = 0.03f + alpha * (2.4f - 1.8f * alpha);
    return (studio_focus){alpha,
                          blur,
                          0.5f / blur,
                          blur_box(&key_box, blur),
                          blur_box(&fill_box, blur),
                          blur_box(&rim_box, blur)};
}

RST_INLINE rst_lane soft_box_light(const soft_box *box, const blurred_box *seen,
                                   const studio_focus *focus, rst_lane3 direction)
{
    const rst_lane ahead = dot_with(direction, box->axes[2]);
    const rst_lane inside = seen->width - rst_lane_abs(dot_with(direction, box->axes[0]));
    const rst_mask reached = (ahead > 0) & (inside > -focus->blur);
    if (!rst_mask_any(reached)) return rst_lane_splat(0);
    const rst_lane below_top = seen->height - rst_lane_abs(dot_with(direction, box->axes[1]));
    return rst_lane_keep(reached, soft_edge(inside, focus->steepness) *
                                      soft_edge(below_top, focus->steepness) *
                                      at_most(ahead * 1.6f, 1) * seen->brightness);
}

/// What a matt surface gathers. Most of the key's light is left to the key light, which can cast
/// shadows.
RST_INLINE rst_lane studio_irradiance(rst_lane3 normal)
{
    const rst_lane fill = 0.5f + 0.5f * dot_with(normal, fill_box.axes[2]);
    const rst_lane rim = 0.5f + 0.5f * dot_with(normal, rim_box.axes[2]);
    return 0.29f + 0.15f * normal.y + 0.1f * normal.z + 0.2f * fill * fill + 0.24f * rim * rim;
}

RST_INLINE rst_lane studio(rst_lane3 direction, const studio_focus *focus)
{
    // The camera usually looks down a little, so the horizon is high in front and low behind.
    const rst_lane height = 0.94f * direction.y + 0.34f * direction.z;
    const rst_lane wall = 0.13f + 0.62f * at_least(height, 0);
    const rst_lane floor = 0.4f + 0.15f * height - 0.16f * direction.x;
    // A pale sweep right behind the subject makes glass look clear.
    const rst_lane behind = at_least(-direction.z, 0), sweep = behind * behind * behind * behind;
    const rst_lane room = rst_lane_lerp(floor, wall, soft_edge(height + 0.08f, focus->steepness));
    const rst_lane sharp = rst_lane_lerp(room, rst_lane_splat(0.85f), sweep) +
                           soft_box_light(&key_box, &focus->key, focus, direction) +
                           soft_box_light(&fill_box, &focus->fill, focus, direction) +
                           soft_box_light(&rim_box, &focus->rim, focus, direction);
    return rst_lane_lerp(sharp, studio_irradiance(direction), focus->alpha);
}

RST_INLINE rst_lane sharp_studio(rst_lane3 direction)
{
    const studio_focus focus = focus_studio(rst_lane_splat(0));
    return studio(direction, &focus);
}

#endif
