// How a tile's pixels lie in memory. A plane holds one word for each sample, in blocks of one
// vector: 4 pixels wide and 1, 2 or 4 high. Blocks run from left to right, then down.
#ifndef RASTER_KERNEL_TILE_BLOCKS_H
#define RASTER_KERNEL_TILE_BLOCKS_H

#include "raster/assert.h"
#include "raster/kernel/vertex/screen.h"

typedef struct rsti_tile rsti_tile;

enum {
    RSTI_BLOCK_WIDTH = 4,
    RSTI_BLOCK_HEIGHT = RST_LANES / RSTI_BLOCK_WIDTH,
    RSTI_BLOCK_COLUMNS = RSTI_TILE_SIZE / RSTI_BLOCK_WIDTH,
    RSTI_BLOCK_ROWS = RSTI_TILE_SIZE / RSTI_BLOCK_HEIGHT,
    RSTI_TILE_BLOCKS = RSTI_BLOCK_COLUMNS * RSTI_BLOCK_ROWS,
    // A tile's words take 16 KiB, a multiple of the 4 KiB after which cache sets repeat. Five more
    // cache lines put one block's samples and planes in different sets.
    RSTI_PLANE_BLOCKS = RSTI_TILE_BLOCKS + 5 * 16 / RST_LANES,
};

// A tag names one block of one primitive. Its low half is the block's offset into a plane, in
// bytes, and its high half the primitive's entry.
_Static_assert(RSTI_TILE_BLOCKS * sizeof(rst_lane_int) <= 0x10000, "an offset must fit a tag");

RST_INLINE size_t rsti_tag_offset(uint32_t tag)
{
    return tag & 0xFFFF;
}

RST_INLINE size_t rsti_tag_entry(uint32_t tag)
{
    return tag >> 16;
}

RST_INLINE rst_lane_int *rsti_block(rst_lane_int *blocks, uint32_t tag)
{
    RSTI_ASSERT(rsti_tag_offset(tag) < RSTI_TILE_BLOCKS * sizeof *blocks);
    return (rst_lane_int *)((uint8_t *)blocks + rsti_tag_offset(tag));
}

// The offset of the block whose first pixel this is: y rows of the tile lie above it, and x columns
// of the block's height before it. It is a macro so as to take lanes too.
#define RSTI_BLOCK_OFFSET(x, y) (((y)*RSTI_TILE_SIZE + (x)*RSTI_BLOCK_HEIGHT) * 4)

// A block's first pixel, in the forms that loops add to their lanes' own.
typedef struct rsti_block_position {
    int32_t pair;  // x and y as 16-bit halves.
    int32_t bytes; // x and y as the low bytes.
    float x, y;
} rsti_block_position;

// Each lane's pixel within its block.
RST_INLINE rst_lane_int rsti_lane_x(void)
{
    return rst_lane_index() & (RSTI_BLOCK_WIDTH - 1);
}

RST_INLINE rst_lane_int rsti_lane_y(void)
{
    return rst_lane_index() >> 2;
}

// The pixels of a block, in the tile.
RST_INLINE rst_lane2 rsti_block_pixels(const rsti_block_position *position)
{
    return (rst_lane2){rst_lane_from_int(rsti_lane_x()) + position->x,
                       rst_lane_from_int(rsti_lane_y()) + position->y};
}

#endif
