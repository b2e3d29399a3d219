// The farthest depth of each block of a tile with one sample, by which coverage leaves blocks out.
#ifndef RASTER_KERNEL_TILE_FARTHEST_H
#define RASTER_KERNEL_TILE_FARTHEST_H

#include "tile.h"

#include <float.h>

// Down each column of blocks in turn. A square of blocks may reach past the last one.
typedef struct rsti_farthest {
    _Alignas(64) float depths[RSTI_TILE_BLOCKS + 4 * RSTI_BLOCK_ROWS];
} rsti_farthest;

// A kept depth that is NaN, which nothing passes, does not count.
static inline void rsti_farthest_find(rsti_farthest *farthest, const rsti_tile *tile)
{
    const rst_lane_int *blocks = tile->planes[RSTI_DEPTH][0];
    for (int32_t y = 0; y < RSTI_BLOCK_ROWS; y += 4) {
        for (int32_t x = 0; x < RSTI_BLOCK_COLUMNS; x++) {
            rst_lane_int four[4];
            RSTI_UNROLL
            for (int32_t k = 0; k < 4; k++)
                four[k] = blocks[(y + k) * RSTI_BLOCK_COLUMNS + x];
            rst_lane_int_transpose(four);
            rst_lane most = rst_lane_splat(-FLT_MAX);
            RSTI_UNROLL
            for (int32_t k = 0; k < 4; k++)
                most = rst_lane_max((rst_lane)four[k], most);
            // Each quad now has one row of pixels of the four blocks.
            const rst_lane_int rows = (rst_lane_int)most;
            RSTI_UNROLL
            for (int32_t row = 1; row < RSTI_BLOCK_HEIGHT; row++) {
#define ROW(k) rsti_lane_quad(rows, row)
                most = rst_lane_max((rst_lane)RSTI_JOIN(ROW, 0, 0), most);
#undef ROW
            }
            memcpy(farthest->depths + x * RSTI_BLOCK_ROWS + y, &most, sizeof(rsti_quad));
        }
    }
    memset(farthest->depths + RSTI_TILE_BLOCKS, 0, 4 * RSTI_BLOCK_ROWS * sizeof(float));
}

// The blocks from pixel (x, y) on, four down each column, in which a primitive fails every test of
// less or equal. The bound is coverage's own sum with each term at its least, so it needs no
// margin.
RST_INLINE uint32_t rsti_hidden_blocks(const rsti_farthest *farthest, const rsti_chunk *chunk,
                                       size_t number, int32_t x, int32_t y)
{
    const float across = chunk->depth_x_step[number], down = chunk->depth_y_step[number];
    const rst_lane_int column = rst_lane_index() / 4 * RSTI_BLOCK_WIDTH,
                       row = rst_lane_index() % 4 * RSTI_BLOCK_HEIGHT;
    const rst_lane nearest =
        (rst_lane_from_int(column + (x + (across < 0) * (RSTI_BLOCK_WIDTH - 1))) * across +
         rst_lane_from_int(row + (y + (down < 0) * (RSTI_BLOCK_HEIGHT - 1))) * down) +
        chunk->depth_at_origin[0][number];
    const float *first = farthest->depths + (uint32_t)x / RSTI_BLOCK_WIDTH * RSTI_BLOCK_ROWS +
                         (uint32_t)y / RSTI_BLOCK_HEIGHT;
#define COLUMN(k) rsti_quad_load(first + (k)*RSTI_BLOCK_ROWS)
    return rsti_bits_less((rst_lane)RSTI_JOIN(COLUMN, 0, 1), nearest);
#undef COLUMN
}

#endif
