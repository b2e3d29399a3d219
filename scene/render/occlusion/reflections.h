// Follows a smooth surface's reflection through the picture of distances, to what it shows.
#ifndef SCENE_OCCLUSION_REFLECTIONS_H
#define SCENE_OCCLUSION_REFLECTIONS_H

#include "effects/pbr/occluder.h"
#include "effects/pbr/shader/arithmetic.h"
#include "lookup.h"
#include "nearby.h"

enum { REFLECTED_RAYS = 3, RAY_STEPS = 40, RAY_HALVINGS = 4 };
// So that the last step ends about a picture's width away.
#define RAY_GROWTH 1.15f

typedef struct probe {
    rst_lane_int cell;
    rst_lane behind; ///< How far the point lies behind what the cell shows.
    rst_lane inside; ///< 1 well within the picture, falling to 0 at its edges.
} probe;

RST_INLINE probe probe_at(const rsti_nearby *nearby, rst_lane3 at)
{
    const rst_vec2 last = {(float)nearby->camera.width - 1, (float)nearby->camera.height - 1};
    const rst_lane per_cell =
        1 /
        (nearby->cell * (nearby->camera.perspective ? at_least(-at.z, 1e-9f) : rst_lane_splat(1)));
    const rst_lane x = at.x * per_cell - nearby->corner.x, y = nearby->corner.y - at.y * per_cell;
    const rst_lane_int cell = locate(x + 0.5f, y + 0.5f, last, nearby->stride).offset;
    const rst_lane room = rst_lane_min(rst_lane_min(x, last.x - x), rst_lane_min(y, last.y - y));
    return (probe){cell, -at.z - (rst_lane)pairs_at(nearby->distances, cell).left,
                   rst_lane_saturate(room * (8 / nearby->reach))};
}

/// The light that the ray meets, times in w how sure that is.
RST_INLINE rst_lane4 follow_ray(const rsti_nearby *nearby, rst_lane3 start, rst_lane3 way,
                                rst_lane first_step)
{
    rst_lane before = {0}, length = first_step;
    rst_mask met = {0};
    for (int step = 0; step < RAY_STEPS && !rst_mask_all(met); step++) {
        const probe p = probe_at(nearby, rst_lane3_add_scaled(start, way, length));
        // Much further behind, the ray has passed at the back of something.
        met |= (p.behind > 0) & (p.behind < 0.3f * length + first_step) & (p.inside > 0);
        before = rst_lane_select(met, before, length);
        length = rst_lane_select(met, length, length * RAY_GROWTH);
    }
    if (!rst_mask_any(met)) return (rst_lane4){0};
    for (int i = 0; i < RAY_HALVINGS; i++) {
        const rst_lane middle = 0.5f * (before + length);
        const rst_mask behind =
            probe_at(nearby, rst_lane3_add_scaled(start, way, middle)).behind > 0;
        length = rst_lane_select(behind, middle, length);
        before = rst_lane_select(behind, before, middle);
    }
    const probe p = probe_at(nearby, rst_lane3_add_scaled(start, way, length));
    const rst_lane sure =
        p.inside * rst_lane_saturate(1.5f - p.behind / (first_step + 0.04f * length));
    rst_lane light[3];
    for (int c = 0; c < 3; c++)
        light[c] = rst_lane_keep(met, sure * (rst_lane)pairs_at(nearby->light[c], p.cell).left);
    return rst_lane4_from_lane3(rst_lane3_load(light), rst_lane_keep(met, sure));
}

// The four pixels that are averaged into one take different rays of a spiral around the mirror
// direction. A rough surface would need more, so it gets none.
__attribute__((noinline)) static rst_lane4
reflected_light(const rsti_nearby *nearby, const rsti_occluder_batch *batch, int32_t index)
{
    const rsti_spot *s = &batch->spots[index];
    const rst_lane weight = rst_lane_saturate(2 - 10 * s->alpha) * (1.0f / REFLECTED_RAYS);
    rst_lane4 sum = {0};
    if (!rst_mask_any(weight > 0)) return sum;
    const rst_lane3 at = rst_lane3_multiply_scalar(
        s->position, rst_lane_splat((float)(batch->shared->eye.unit / nearby->unit)));
    const rst_lane cell = nearby->cell * (nearby->camera.perspective ? -at.z : rst_lane_splat(1));
    const rst_lane3 start = rst_lane3_add_scaled(at, s->smooth_normal, 2 * cell);
    const rst_lane3 side = rst_lane3_normalize(
        rst_lane3_cross(s->mirror, rst_lane3_splat((rst_vec3){0.13f, 0.99f, 0.05f})));
    const rst_lane3 up = rst_lane3_cross(side, s->mirror);
    const rst_lane3 pixel = rst_pixel_position(&(rst_pixel_input){batch->pixels, index});
    const rst_lane turn =
        rst_lane_from_int((rst_lane_to_int(pixel.x) & 1) + 2 * (rst_lane_to_int(pixel.y) & 1));
    // Rays that lie far apart would each show a glint of their own.
    const rst_lane brightest = nearby->brightest / (1 + 100 * s->alpha);
    for (int ray = 0; ray < REFLECTED_RAYS; ray++) {
        const rst_lane number = turn + 4 * (float)ray;
        const rst_lane radius =
            2.5f * s->alpha * rst_lane_sqrt((number + 0.5f) / (4 * REFLECTED_RAYS));
        rst_lane3 way =
            rst_lane3_add_scaled(s->mirror, side, radius * rst_lane_cos(2.3999632f * number));
        way = rst_lane3_add_scaled(way, up, radius * rst_lane_sin(2.3999632f * number));
        const rst_lane4 found =
            follow_ray(nearby, start, way,
                       cell * (nearby->reach / 64) * (1 + number * (0.0375f / REFLECTED_RAYS)));
        const rst_lane3 light = {rst_lane_min(found.x, brightest), rst_lane_min(found.y, brightest),
                                 rst_lane_min(found.z, brightest)};
        sum = rst_lane4_from_lane3(rst_lane3_add_scaled(rst_lane4_xyz(sum), light, weight),
                                   sum.w + found.w * weight);
    }
    return sum;
}

#endif
