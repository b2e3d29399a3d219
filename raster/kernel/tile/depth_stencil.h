// The depth and stencil tests in full, for one sample of one block.
#ifndef RASTER_KERNEL_DEPTH_STENCIL_H
#define RASTER_KERNEL_DEPTH_STENCIL_H

#include "tile.h"

// Depth at the block's pixels, before the origin's depth for a sample is added.
RST_INLINE rst_lane rsti_depth_rise(const rsti_chunk *chunk, size_t number,
                                    const rsti_block_position *position)
{
    const rst_lane2 pixels = rsti_block_pixels(position);
    return pixels.x * chunk->depth_x_step[number] + pixels.y * chunk->depth_y_step[number];
}

RST_INLINE uint32_t rsti_passing(uint32_t comparison, uint32_t less, uint32_t equal)
{
    return (comparison & RSTI_LESS ? less : 0) | (comparison & RSTI_EQUAL ? equal : 0) |
           (comparison & RSTI_GREATER ? ~(less | equal) : 0);
}

RST_INLINE uint32_t rsti_depth_passing(uint32_t comparison, rst_lane depth, rst_lane stored)
{
    return rsti_passing(comparison, rsti_bits_less(depth, stored), rsti_bits_equal(depth, stored));
}

RST_INLINE void rsti_stencil_apply(rst_lane_int *place, uint32_t lanes,
                                   rst_stencil_operation operation, const rst_stencil *stencil)
{
    const rst_lane_int old = *place;
    rst_lane_int changed;
    switch (operation) {
    case RST_STENCIL_KEEP: return;
    case RST_STENCIL_ZERO: changed = rst_lane_int_splat(0); break;
    case RST_STENCIL_REPLACE: changed = rst_lane_int_splat(stencil->reference); break;
    case RST_STENCIL_INCREMENT: changed = old + 1; break;
    case RST_STENCIL_DECREMENT: changed = old - 1; break;
    case RST_STENCIL_INCREMENT_SATURATE: changed = old - (old < 0xFF); break;
    case RST_STENCIL_DECREMENT_SATURATE: changed = old + (old > 0); break;
    default: changed = ~old; break;
    }
    *place = rsti_chosen_or(rsti_choose_bits(lanes),
                            old ^ ((old ^ changed) & (0xFF ^ stencil->keep_bits)), old);
}

RST_INLINE void rsti_write_id(rsti_tile *tile, const rsti_pipeline *pipeline, uint32_t tag,
                              int32_t sample, rsti_choice chosen)
{
    if (pipeline->writes_id)
        rsti_store_chosen(rsti_block(tile->planes[RSTI_IDS][sample], tag), chosen,
                          rst_lane_int_splat((int32_t)pipeline->key.state.id));
}

// Returns the lanes that pass, having written depth, stencil and ids.
RST_INLINE uint32_t rsti_test_and_write(rsti_tile *tile, size_t number, uint32_t tag,
                                        int32_t sample, uint32_t lanes, rst_lane depth)
{
    const rsti_pipeline *pipeline = tile->chunk.pipeline;
    rst_lane_int *stored = rsti_block(tile->planes[RSTI_DEPTH][sample], tag);
    uint32_t passed = lanes;
    if (pipeline->depth_comparison != RSTI_ALWAYS)
        passed &= rsti_depth_passing(pipeline->depth_comparison, depth, (rst_lane)*stored);

    if (pipeline->uses_stencil) {
        const rst_stencil *stencil = &pipeline->key.state.stencil;
        const rsti_stencil_face *face = &pipeline->stencil[tile->chunk.back_facing[number] & 1];
        rst_lane_int *place = rsti_block(tile->planes[RSTI_STENCIL][sample], tag);
        const rst_lane_int value = *place & ~stencil->ignore_bits;
        const rst_lane_int reference =
            rst_lane_int_splat(stencil->reference & ~stencil->ignore_bits);
        const uint32_t less = rsti_bits_int_greater(value, reference),
                       greater = rsti_bits_int_greater(reference, value);
        const uint32_t allowed = lanes & rsti_passing(face->comparison, less, ~(less | greater));
        if (face->writes) {
            rsti_stencil_apply(place, lanes & ~allowed, face->fail, stencil);
            rsti_stencil_apply(place, allowed & ~passed, face->depth_fail, stencil);
            rsti_stencil_apply(place, allowed & passed, face->pass, stencil);
        }
        passed &= allowed;
    }

    const rsti_choice chosen = rsti_choose_bits(passed);
    if (pipeline->writes_depth) *stored = rsti_chosen_or(chosen, (rst_lane_int)depth, *stored);
    rsti_write_id(tile, pipeline, tag, sample, chosen);
    return passed;
}

// A biased or unclipped depth, or one from a shader, may lie outside the viewport's range.
RST_INLINE rst_lane rsti_depth_clamp(rst_lane depth, const rsti_pipeline *pipeline)
{
    return rst_lane_clamp(depth, pipeline->depth_low, pipeline->depth_high);
}

#endif
