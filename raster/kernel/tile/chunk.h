// A tile's primitives on their way to coverage: as entries, then a chunk at a time as edges.
#ifndef RASTER_KERNEL_TILE_CHUNK_H
#define RASTER_KERNEL_TILE_CHUNK_H

#include "blocks.h"

#define rsti_entries_sort RST_VARIANT(rsti_entries_sort)
#define rsti_chunk_setup RST_VARIANT(rsti_chunk_setup)
#define rsti_chunk_cover RST_VARIANT(rsti_chunk_cover)

enum { RSTI_CHUNK_SIZE = 64, RSTI_MAX_ENTRIES = 4096 };

// A primitive that reaches the tile. A wireframe triangle takes an entry per edge.
typedef struct rsti_entry {
    const uint8_t *corners[3];
    const rsti_vertex_source *source;
} rsti_entry;

// The primitives that fragments may still refer to.
typedef struct rsti_entries {
    // Room is left to repeat the last one for a whole vector, and to prefetch a chunk ahead.
    _Alignas(64) rsti_entry items[RSTI_MAX_ENTRIES + 2 * RSTI_CHUNK_SIZE];
    uint32_t count;
    int32_t first_order; // A primitive's place in the order of drawing is this plus its entry.
    uint16_t original[RSTI_MAX_ENTRIES]; // The entry before sorting, while `reordered`.
    bool reordered;
} rsti_entries;

// An edge function is `x_step * x + y_step * y + at_origin`, and is negative outside. The steps
// are a pair of 16-bit halves, plus 256 times another pair if the chunk is wide.
typedef struct rsti_edges {
    int32_t steps[RSTI_CHUNK_SIZE], high_steps[RSTI_CHUNK_SIZE];
    int32_t at_best_corner[RSTI_CHUNK_SIZE]; // The origin's value for a block's innermost sample.
    int32_t at_origin[RSTI_MAX_SAMPLES][RSTI_CHUNK_SIZE];
} rsti_edges;

typedef enum rsti_edge_form {
    RSTI_NO_EDGES, // Every primitive covers the whole tile.
    RSTI_THREE_EDGES,
    RSTI_FOUR_EDGES,
    RSTI_THREE_WIDE_EDGES, // With high steps.
    RSTI_FOUR_WIDE_EDGES,
} rsti_edge_form;

// Consecutive entries of one pipeline, set up for coverage.
typedef struct rsti_chunk {
    _Alignas(64) rsti_edges edges[4];
    float depth_x_step[RSTI_CHUNK_SIZE], depth_y_step[RSTI_CHUNK_SIZE];
    float depth_at_origin[RSTI_MAX_SAMPLES][RSTI_CHUNK_SIZE];
    int32_t first_pixel[RSTI_CHUNK_SIZE], last_pixel[RSTI_CHUNK_SIZE]; // Pairs of x and y.
    int32_t back_facing[RSTI_CHUNK_SIZE];
    const rsti_pipeline *pipeline;
    uint32_t first_entry, count;
    rsti_edge_form form;
    uint64_t whole;  // A bit for each primitive that covers the whole tile.
    rsti_box bounds; // The pipeline's, within the tile.
    bool scissored;  // They leave out part of the tile.
} rsti_chunk;

// order.c: sorts the entries from near to far, keeping each draw's together.
void rsti_entries_sort(rsti_entries *entries);

// setup.c: fills the chunk from its pipeline, first entry and count.
void rsti_chunk_setup(rsti_tile *tile);

// cover.c: turns the chunk into fragments.
void rsti_chunk_cover(rsti_tile *tile);

#endif
