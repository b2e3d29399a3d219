// A batch of pixels on its way through the stages, and the maps that it reads.
#ifndef EFFECTS_PBR_SHADER_PIXELS_H
#define EFFECTS_PBR_SHADER_PIXELS_H

#include "arithmetic.h"
#include "effects/pbr/occluder.h"
#include "vertex.h"

// The derivatives of the position, the normal and two sets of texture coordinates.
enum { FIXED_SLOPES = 6, KEPT_SLOPES = FIXED_SLOPES + 4 };

/// Derivatives, found for the whole batch when a vector first needs them.
typedef struct slopes {
    int8_t varyings[KEPT_SLOPES]; ///< Each row's, or RSTI_NONE.
    rst_lane2 rows[KEPT_SLOPES][RST_BATCH_VECTORS];
} slopes;

typedef struct pixels {
    const rsti_pbr_shared *u;
    rst_pixel_batch *batch;
    slopes *slopes;
    rsti_spot spots[RST_BATCH_VECTORS];
    rst_lane curves[RST_BATCH_VECTORS]; ///< What the curve adds to each spot's alpha squared.
    rst_lane_color texels[RST_MAP_COUNT][RST_BATCH_VECTORS]; ///< By slot.
} pixels;

RST_INLINE bool has(const pixels *p, uint32_t features)
{
    return p->u->features & features;
}

RST_INLINE bool has_map(const pixels *p, rst_map_kind map)
{
    return p->u->layout.slots[map] != RSTI_NONE;
}

RST_INLINE const rst_bound_texture *texture_of(const pixels *p, rst_map_kind map)
{
    return p->batch->textures[p->u->layout.slots[map]];
}

RST_INLINE rst_lane_color color_of(const pixels *p, rst_map_kind map, int32_t i)
{
    return p->texels[p->u->layout.slots[map]][i];
}

/// White without the map.
RST_INLINE rst_lane4 texel_of(const pixels *p, rst_map_kind map, int32_t i)
{
    return has_map(p, map) ? rst_lane_color_unpack(color_of(p, map, i))
                           : rst_lane4_splat((rst_vec4){1, 1, 1, 1});
}

RST_INLINE rst_lane3 mapped_color(const pixels *p, rst_map_kind map, int32_t i, rst_vec3 factor)
{
    return tinted(rst_lane4_xyz(texel_of(p, map, i)), factor);
}

__attribute__((noinline, cold)) static void find_slopes(const pixels *p, int32_t varying,
                                                        int32_t row)
{
    rst_differentiate(p->batch, varying, p->slopes->rows[row]);
    p->slopes->varyings[row] = (int8_t)varying;
}

RST_INLINE rst_lane2 derivatives_of(const pixels *p, int32_t varying, int32_t i)
{
    const int32_t row = varying < FIXED_SLOPES ? varying : FIXED_SLOPES + (varying & 3);
    if (p->slopes->varyings[row] != varying) find_slopes(p, varying, row);
    return p->slopes->rows[row][i];
}

// ---- Texture coordinates ----------------------------------------------------------------------

RST_INLINE const rsti_placement *placement_of(const pixels *p, rst_map_kind map)
{
    return rsti_placement_at(p->u, p->u->layout.placements[map]);
}

RST_INLINE int32_t varying_of(const pixels *p, rst_map_kind map)
{
    const rsti_pbr_layout *at = &p->u->layout;
    return at->first_uv +
           2 * (has(p, RSTI_PLACED_PER_PIXEL) ? placement_of(p, map)->set : at->placements[map]);
}

/// The change of a map's coordinates from one pixel to the next.
typedef struct uv_steps {
    rst_lane2 right, down;
} uv_steps;

RST_INLINE uv_steps uv_steps_of(const pixels *p, rst_map_kind map, int32_t i)
{
    const int32_t first = varying_of(p, map);
    const rst_lane2 du = derivatives_of(p, first, i), dv = derivatives_of(p, first + 1, i);
    const uv_steps raw = {{du.x, dv.x}, {du.y, dv.y}};
    if (!has(p, RSTI_PLACED_PER_PIXEL)) return raw;
    return (uv_steps){turn_and_scale(placement_of(p, map), raw.right),
                      turn_and_scale(placement_of(p, map), raw.down)};
}

/// The square of the texels that a pixel spans, along its longer side.
RST_INLINE rst_lane texels_spanned(const uv_steps *steps, const rst_texture_info *size)
{
    const float width = (float)size->width, height = (float)size->height;
    const rst_lane2 right = {steps->right.x * width, steps->right.y * height};
    const rst_lane2 down = {steps->down.x * width, steps->down.y * height};
    return rst_lane_max(right.x * right.x + right.y * right.y, down.x * down.x + down.y * down.y);
}

typedef struct uv_batch {
    rst_lane2 uv[RST_BATCH_VECTORS], right[RST_BATCH_VECTORS], down[RST_BATCH_VECTORS];
} uv_batch;

static void find_coordinates(const pixels *p, rst_map_kind map, uv_batch *found)
{
    const int32_t first = varying_of(p, map);
    rst_interpolate_inside(p->batch, first, 2);
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rst_lane2 uv = rst_lane2_load(p->batch->varyings[i] + first);
        const uv_steps steps = uv_steps_of(p, map, i);
        found->uv[i] = has(p, RSTI_PLACED_PER_PIXEL) ? place(placement_of(p, map), uv) : uv;
        found->right[i] = steps.right;
        found->down[i] = steps.down;
    }
}

// Samples the maps in the slots from `first` up to `end`.
static void sample_maps(pixels *p, int32_t first, int32_t end)
{
    const rsti_pbr_layout *at = &p->u->layout;
    for (int32_t slot = first, count; slot < end; slot += count) {
        const rst_map_kind map = at->maps[slot];
        count = 1;
        if (has(p, RSTI_PLACED_PER_PIXEL)) {
            uv_batch found;
            find_coordinates(p, map, &found);
            rst_sample_gradient(texture_of(p, map), p->batch->count, found.uv, found.right,
                                found.down, p->texels[slot]);
            continue;
        }
        while (slot + count < end && at->placements[at->maps[slot + count]] == at->placements[map])
            count++;
        rst_sample_slots(p->batch, slot, count, varying_of(p, map), &p->texels[slot]);
    }
}

#endif
