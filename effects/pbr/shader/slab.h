// Discards what lies outside a draw's slab, so that surfaces can be drawn layer by layer.
#ifndef EFFECTS_PBR_SHADER_SLAB_H
#define EFFECTS_PBR_SHADER_SLAB_H

#include "effects/pbr/uniforms.h"
#include "math/lane_moves.h"

#include <rastrum/shader.h>

RST_INLINE rst_lane_int slab_cell(rst_lane pixel, float length, int32_t cells)
{
    return rsti_lane_truncate(rst_lane_clamp(pixel * ((float)cells / length), 0, (float)cells - 1));
}

// A pixel's centre may lie outside its triangle, and so at any depth. Zero would be behind itself.
RST_INLINE rst_lane reversed_depth(const rsti_pbr_shared *u, rst_lane depth)
{
    return rst_lane_clamp(u->depth_start + u->depth_sign * depth, 1e-30f, 1);
}

// With some room, since a pass may round a surface's depth otherwise than the one that stored it.
RST_INLINE rst_mask lies_behind(rst_lane depth, const float *limits, const uint32_t *cells,
                                float room)
{
    return depth < (rst_lane)rsti_load1((const uint32_t *)limits, cells) * (1 - 0x1p-20f) - room;
}

// False if no pixel is left. It then gives them all a colour, as the pass expects.
static bool keep_slab(const rsti_pbr_shared *u, rst_pixel_batch *batch)
{
    const rsti_slab *slab = &u->slab;
    const float room = u->depth_start * 0x1p-22f; // Depths near 1 are coarser than those near 0.
    rst_mask all_outside = rst_lane_int_splat(-1);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 pixel = rst_pixel_position(&in);
        const rst_lane depth = reversed_depth(u, pixel.z);
        uint32_t cells[RST_LANES];
        rst_lane_int_store(cells, slab_cell(pixel.y, u->pass_size.y, slab->height) * slab->width +
                                      slab_cell(pixel.x, u->pass_size.x, slab->width));
        if (slab->nearer) rst_discard(&in, ~lies_behind(depth, slab->nearer, cells, room));
        if (slab->farther) rst_discard(&in, lies_behind(depth, slab->farther, cells, room));
        all_outside &= batch->discarded[in.index];
    }
    if (!rst_mask_all(all_outside)) return true;
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
        rst_write_output(&in, 0, rst_lane4_splat((rst_vec4){0, 0, 0, 0}));
    return false;
}

#endif
