// A batch of pixels on its way through the stages, and the maps that it reads.
#ifndef EFFECTS_PBR_SHADER_PIXELS_H
#define EFFECTS_PBR_SHADER_PIXELS_H

#include "arithmetic.h"
#include "effects/pbr/occluder.h"
#include "vertex.h"

typedef struct pixels {
    const rsti_pbr_shared *u;
    rst_pixel_batch *batch;
    rsti_spot spots[RST_BATCH_VECTORS];
    rst_lane curves[RST_BATCH_VECTORS]; ///< What the curve adds to each spot's alpha squared.
    rst_lane_color texels[RST_MAP_COUNT][RST_BATCH_VECTORS];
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

/// White without the map.
RST_INLINE rst_lane4 texel_of(const pixels *p, rst_map_kind map, int32_t i)
{
    return has_map(p, map) ? rst_lane_color_unpack(p->texels[map][i])
                           : rst_lane4_splat((rst_vec4){1, 1, 1, 1});
}

RST_INLINE rst_lane3 mapped_color(const pixels *p, rst_map_kind map, int32_t i, rst_vec3 factor)
{
    return tinted(rst_lane4_xyz(texel_of(p, map, i)), factor);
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
    const rst_pixel_input in = {p->batch, i};
    const int32_t first = varying_of(p, map);
    const rst_lane2 du = rst_derivatives(&in, first), dv = rst_derivatives(&in, first + 1);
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

static void sample_map(pixels *p, rst_map_kind map)
{
    if (has(p, RSTI_PLACED_PER_PIXEL)) {
        uv_batch at;
        find_coordinates(p, map, &at);
        rst_sample_gradient(texture_of(p, map), p->batch->count, at.uv, at.right, at.down,
                            p->texels[map]);
    } else {
        rst_sample(p->batch, p->u->layout.slots[map], varying_of(p, map), p->texels[map]);
    }
}

#endif
