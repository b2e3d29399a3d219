// Reads the gradient table for one vector of a batch. Loops over these are compiled twice: for one
// primitive, whose gradients are plain numbers, and for several.
#ifndef RASTER_KERNEL_VARYING_H
#define RASTER_KERNEL_VARYING_H

#include "tile.h"

// Where one vector's gradients are in the table.
typedef struct rsti_column {
    const float *start;
    rst_lane_int picks;
    bool single;
} rsti_column;

enum { RSTI_ROW_LENGTH = sizeof((rsti_gradients *)0)->rows[0] / sizeof(float) };

RST_INLINE rsti_tile *rsti_tile_of(rst_pixel_batch *batch)
{
    return (rsti_tile *)batch;
}

RST_INLINE rsti_column rsti_column_of(const rsti_tile *tile, int32_t vector, bool single)
{
    const rsti_batch *batch = &tile->batch;
    return (rsti_column){(const float *)tile->gradients.rows +
                             batch->first_column[single ? 0 : vector],
                         single ? rst_lane_int_splat(0) : batch->picks[vector], single};
}

RST_INLINE rst_lane rsti_cell(rsti_column c, int32_t row)
{
    const float *values = c.start + (ptrdiff_t)row * RSTI_ROW_LENGTH;
    return c.single ? rst_lane_splat(*values) : rsti_lane_pick(values, c.picks);
}

RST_INLINE rst_lane2 rsti_cell_pair(rsti_column c, int32_t row)
{
    return (rst_lane2){rsti_cell(c, row), rsti_cell(c, row + 1)};
}

RST_INLINE rst_lane rsti_dot(rst_lane2 a, rst_lane2 b)
{
    return a.x * b.x + a.y * b.y;
}

typedef struct rsti_varying {
    rst_lane base;
    rst_lane2 gradient;
} rsti_varying;

RST_INLINE rsti_varying rsti_varying_at(rsti_column c, int32_t index)
{
    const int32_t row = RSTI_VARYING_ROWS + 3 * index;
    return (rsti_varying){rsti_cell(c, row), rsti_cell_pair(c, row + 1)};
}

RST_INLINE rst_lane rsti_value_of(rsti_varying v, rst_lane2 offset)
{
    return v.base + rsti_dot(offset, v.gradient);
}

// The derivatives times q, by the quotient rule.
RST_INLINE rst_lane2 rsti_scaled_derivatives(rsti_varying v, rst_lane2 q, rst_lane2 offset)
{
    const rst_lane change = rsti_dot(offset, v.gradient);
    return (rst_lane2){v.gradient.x - change * q.x, v.gradient.y - change * q.y};
}

RST_INLINE rst_lane rsti_inverse_q(const rsti_tile *tile, int32_t vector)
{
    return tile->gradients.affine ? rst_lane_splat(1) : tile->batch.inverse_q[vector];
}

RST_INLINE bool rsti_has_varyings(const rst_pixel_batch *batch, int32_t first, int32_t count)
{
    return first >= 0 && count >= 0 && count <= batch->varying_count - first;
}

// With several samples, a triangle is also shaded at pixels whose centres lie outside it. If so,
// this readies rsti_range_at for some varyings.
RST_INLINE bool rsti_may_overshoot(rsti_tile *tile, int32_t first, int32_t count)
{
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    if (!pipeline->multisampled || pipeline->shape != RSTI_TRIANGLE || !count) return false;
    const uint64_t missing = (UINT64_MAX >> (64 - count) << first) & ~tile->gradients.ranged;
    if (missing) rsti_gradients_find_ranges(tile, missing);
    return true;
}

// The least value as x, and the greatest as y.
RST_INLINE rst_lane2 rsti_range_at(rsti_column c, int32_t index)
{
    return rsti_cell_pair(c, RSTI_RANGE_ROWS + 2 * index);
}

// A value beyond the range bounces back by a quarter of its excess. Merely clamped, it would land
// on the edge of an atlas's cell, where a rounded coordinate or a later transform tips it over.
RST_INLINE rst_lane rsti_confine(rst_lane value, rst_lane2 range)
{
    const rst_lane clamped = rst_lane_min(rst_lane_max(value, range.x), range.y);
    return rst_lane_min(rst_lane_max(clamped + (clamped - value) * 0.25f, range.x), range.y);
}

RST_INLINE rst_lane2 rsti_pixels_in_tile(const rsti_tile *tile, int32_t vector, bool by_blocks)
{
    const rsti_batch *batch = &tile->batch;
    if (by_blocks)
        return rsti_block_pixels(
            rsti_position_of(tile, tile->fragments.tags[batch->first_fragment + (uint32_t)vector]));
    const rst_lane_int words = rst_lane_int_load(batch->pixels + vector * RST_LANES);
    return (rst_lane2){rst_lane_from_int(words & 0xFF),
                       rst_lane_from_int((rst_lane_int)((rst_lane_pair)words >> 8) & 0xFF)};
}

// Many batches never ask for their offsets.
RST_INLINE void rsti_need_offsets(rsti_tile *tile)
{
    if (!tile->batch.located) rsti_batch_locate(tile);
}

#endif
