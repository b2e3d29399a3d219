// The second phase of a round: drawing one tile.
//
// A tile's planes are stored in blocks of one vector, 4 pixels wide. Primitives are taken a chunk
// at a time. Setup gives their edges; coverage finds the blocks that they touch, tests and writes
// depth and stencil there, and lists what passed as fragments. Shading is put off until the list is
// full or the tile ends, and then skips every pixel that a later opaque primitive has claimed.
#ifndef RASTER_KERNEL_TILE_TILE_H
#define RASTER_KERNEL_TILE_TILE_H

#include "batch.h"
#include "fragments.h"
#include "planes.h"
#include "sieve.h"
#include "upright.h"

struct rsti_tile {
    rsti_batch batch; // First, so that a shader's batch leads to its tile.
    const rsti_round *round;
    rsti_box box;    // In the target.
    uint32_t loaded; // A bit for each attachment.
    int32_t samples;
    bool claims_ready;
    int32_t rows_prefetched;
    // The visibility buffer: the order of the last opaque primitive to pass. Orders go on rising
    // from tile to tile, so it needs no clearing.
    rst_lane_int claims[RSTI_MAX_SAMPLES][RSTI_PLANE_BLOCKS];
    rsti_chunk chunk;
    rsti_gradients gradients;
    rsti_upright upright;
    rsti_entries entries;
    rsti_fragments fragments;
    rsti_visible visible;
    rsti_sieve sieve;
    rsti_block_position positions[RSTI_TILE_BLOCKS];
    rst_store_batch store_batch;
    rst_lane_int fills[RSTI_MAX_ATTACHMENTS]; // Cleared pixels, as the targets store them.
    uint8_t staging[RSTI_TILE_SIZE * RSTI_TILE_SIZE * RSTI_LARGEST_PIXEL];
    rsti_plane planes[];
};

RST_INLINE const rsti_block_position *rsti_position_of(const rsti_tile *tile, uint32_t tag)
{
    const size_t scale = sizeof(rst_lane_int) / sizeof(rsti_block_position);
    return (const rsti_block_position *)((const uint8_t *)tile->positions +
                                         rsti_tag_offset(tag) / scale);
}

#endif
