// The second phase of a round: drawing one tile.
//
// A tile's planes are stored in blocks of one vector, 4 pixels wide. Primitives are taken a chunk
// at a time. Setup gives their edges; coverage finds the blocks that they touch, tests and writes
// depth and stencil there, and lists what passed as fragments. Shading is put off until the list is
// full or the tile ends, and then skips every pixel that a later opaque primitive has claimed.
#ifndef RASTER_KERNEL_TILE_H
#define RASTER_KERNEL_TILE_H

#include "raster/kernel/vertex/screen.h"

#define rsti_plane_load RST_VARIANT(rsti_plane_load)
#define rsti_plane_store RST_VARIANT(rsti_plane_store)
#define rsti_plane_fill_target RST_VARIANT(rsti_plane_fill_target)
#define rsti_target_prefetch RST_VARIANT(rsti_target_prefetch)
#define rsti_chunk_setup RST_VARIANT(rsti_chunk_setup)
#define rsti_chunk_cover RST_VARIANT(rsti_chunk_cover)
#define rsti_fragments_compact RST_VARIANT(rsti_fragments_compact)
#define rsti_fragments_shade RST_VARIANT(rsti_fragments_shade)
#define rsti_fragments_test_late RST_VARIANT(rsti_fragments_test_late)
#define rsti_fragments_merge RST_VARIANT(rsti_fragments_merge)
#define rsti_gradients_compute RST_VARIANT(rsti_gradients_compute)
#define rsti_batch_locate RST_VARIANT(rsti_batch_locate)
#define rsti_upright_sample RST_VARIANT(rsti_upright_sample)
#define rsti_slots_sort RST_VARIANT(rsti_slots_sort)

enum {
    RSTI_BLOCK_WIDTH = 4,
    RSTI_BLOCK_HEIGHT = RST_LANES / RSTI_BLOCK_WIDTH,
    RSTI_BLOCK_COLUMNS = RSTI_TILE_SIZE / RSTI_BLOCK_WIDTH,
    RSTI_BLOCK_ROWS = RSTI_TILE_SIZE / RSTI_BLOCK_HEIGHT,
    RSTI_TILE_BLOCKS = RSTI_BLOCK_COLUMNS * RSTI_BLOCK_ROWS,
    // The odd length keeps one block's planes and samples in different cache sets.
    RSTI_PLANE_BLOCKS = RSTI_TILE_BLOCKS + 5 * 16 / RST_LANES,

    RSTI_CHUNK_SIZE = 64,
    RSTI_MAX_SLOTS = 4096,
    RSTI_MAX_FRAGMENTS = RST_LANES == 4 ? 32768 : 16384,
    RSTI_BATCH_PIXELS = RST_BATCH_VECTORS * RST_LANES,
};

// A block of a primitive is one word: the block's offset into a plane, in bytes, and the
// primitive's number above it.
RST_INLINE size_t rsti_word_offset(uint32_t word)
{
    return word & 0xFFFF;
}

RST_INLINE size_t rsti_word_number(uint32_t word)
{
    return word >> 16;
}

RST_INLINE rst_lane_int *rsti_block(rst_lane_int *plane, uint32_t word)
{
    return (rst_lane_int *)((uint8_t *)plane + rsti_word_offset(word));
}

// The offset of the block whose first pixel this is. It is a macro so as to take lanes too.
#define RSTI_BLOCK_OFFSET(x, y) (((y)*RSTI_TILE_SIZE + (x)*RSTI_BLOCK_HEIGHT) * 4)

// A block's first pixel, in the forms that loops add to their lanes' places.
typedef struct rsti_block_place {
    int32_t pair;  // x and y as 16-bit halves.
    int32_t bytes; // x and y as the low bytes.
    float x, y;
} rsti_block_place;

// Each lane's place in its block.
RST_INLINE rst_lane_int rsti_lane_x(void)
{
    return rst_lane_index() & (RSTI_BLOCK_WIDTH - 1);
}

RST_INLINE rst_lane_int rsti_lane_y(void)
{
    return rst_lane_index() >> 2;
}

// A wireframe triangle takes a slot per edge.
typedef struct rsti_slot {
    const uint8_t *corners[3];
    const rsti_source *source;
} rsti_slot;

// The primitives that fragments may still refer to.
typedef struct rsti_slots {
    // Room is left to repeat the last one for a whole vector, and to prefetch a chunk ahead.
    _Alignas(64) rsti_slot items[RSTI_MAX_SLOTS + 2 * RSTI_CHUNK_SIZE];
    uint32_t count;
    int32_t first_order; // A primitive's place in the order of drawing is this plus its slot.
    uint16_t original[RSTI_MAX_SLOTS]; // The slot before sorting, while `reordered`.
    bool reordered;
} rsti_slots;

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

// Consecutive slots of one pipeline, set up for coverage.
typedef struct rsti_chunk {
    _Alignas(64) rsti_edges edges[4];
    float depth_x_step[RSTI_CHUNK_SIZE], depth_y_step[RSTI_CHUNK_SIZE];
    float depth_at_origin[RSTI_MAX_SAMPLES][RSTI_CHUNK_SIZE];
    int32_t first_pixel[RSTI_CHUNK_SIZE], last_pixel[RSTI_CHUNK_SIZE]; // Pairs of x and y.
    int32_t back_facing[RSTI_CHUNK_SIZE];
    const rsti_pipeline *pipeline;
    uint32_t first_slot, count;
    rsti_edge_form form;
    rsti_box bounds; // The pipeline's, within the tile.
    bool scissored;  // They leave out part of the tile.
} rsti_chunk;

// Blocks that await shading, in the order of drawing. Words hold slots.
typedef struct rsti_fragments {
    uint32_t count;
    bool may_be_hidden;
    uint32_t words[RSTI_MAX_FRAGMENTS + RST_LANES + 1];
    uint32_t lanes[RSTI_MAX_FRAGMENTS + RST_LANES]; // Those that have a sample.
    // The lanes of each sample, if there are four or the test is late. See rsti_sample_lanes.
    uint16_t sample_pairs[2][RSTI_MAX_FRAGMENTS + RST_LANES][2];
} rsti_fragments;

RST_INLINE uint16_t *rsti_sample_lanes(rsti_fragments *fragments, size_t index, int32_t sample)
{
    return &fragments->sample_pairs[sample / 2][index][sample % 2];
}

// The slots that have fragments, in order. Each word has a slot above its first fragment, and one
// more ends the list.
typedef struct rsti_visible {
    uint32_t count;
    uint32_t words[RSTI_MAX_SLOTS + 2 * RST_LANES];
} rsti_visible;

// Rows of the gradient table. With p a pixel's offset from corner 0 and q = 1 + p.Q, a varying is
// its value at corner 0 plus p.G / q.
enum {
    RSTI_CORNER_X,
    RSTI_CORNER_Y,
    RSTI_Q_X,
    RSTI_Q_Y,
    RSTI_ALONG_X, // For lines: the G of the way from the start (0) to the end (1).
    RSTI_ALONG_Y,
    RSTI_VARYING_ROWS, // Three for each varying: the value and G.
    RSTI_DEPTH_ROWS = RSTI_VARYING_ROWS + 3 * RST_MAX_VARYINGS, // Two steps and the origin's depth.
    RSTI_FACING_ROW = RSTI_DEPTH_ROWS + 3,
    RSTI_GRADIENT_ROWS
};

// A column for each of a run of visible primitives of one pipeline.
typedef struct rsti_gradients {
    _Alignas(64) float rows[RSTI_GRADIENT_ROWS][RSTI_BATCH_PIXELS + 3 * 16];
    uint32_t first, end; // Places in rsti_visible.
    bool affine;         // Q is zero in every column.
    bool has_depth;      // The depth and facing rows are filled, which is done on demand.
} rsti_gradients;

enum { RSTI_CACHED_SAMPLINGS = 8 };

// Pixels packed from fragments, whichever primitives they belong to.
typedef struct rsti_batch {
    rst_pixel_batch shader; // First, so that the shader's calls can find the rest.
    // Each has x and y as its low bytes, and its primitive's place in rsti_visible above them.
    _Alignas(64) int32_t pixels[RSTI_BATCH_PIXELS + 2 * RST_LANES];
    // A vector's primitives are within RST_LANES columns of its first, so one permutation picks
    // them.
    int32_t first_column[RST_BATCH_VECTORS];
    rst_lane_int picks[RST_BATCH_VECTORS];
    rst_lane2 offsets[RST_BATCH_VECTORS]; // From corner 0, over q.
    rst_lane inverse_q[RST_BATCH_VECTORS];
    const rsti_pipeline *pipeline;
    uint32_t first_fragment, fragment_count;
    uint32_t last_fragment; // The end of those that this batch and the next few share out.
    bool single;            // All of one primitive.
    bool by_blocks; // Single, and each vector is one fragment's block, so `pixels` is not filled.
    bool located;   // The columns, picks and offsets are filled.

    int32_t cached_count, cached_keys[RSTI_CACHED_SAMPLINGS];
    rst_lane_color cached[RSTI_CACHED_SAMPLINGS][RST_BATCH_VECTORS];
} rsti_batch;

typedef enum rsti_upright_form {
    RSTI_UPRIGHT_UNTRIED,
    RSTI_UPRIGHT_UNFIT,
    RSTI_UPRIGHT_RUNS,
    RSTI_UPRIGHT_TABLE,
} rsti_upright_form;

// A tile's rows at a texel to a pixel, one more for the filter, and room to round up.
enum { RSTI_UPRIGHT_ROWS = RSTI_TILE_SIZE + 4 };

// What upright.c has worked out for the primitive in hand.
typedef struct rsti_upright {
    rsti_upright_form form;
    const rst_bound_texture *texture;
    int32_t first_varying;
    // Cache lines to fetch ahead: a run in each of some strips.
    struct rsti_read_ahead {
        uintptr_t run, step;
        int32_t line, run_lines;
        int32_t lines_left, lines_per_batch;
    } ahead;
    union {
        // The four texels in a row of a block are consecutive words, from one start or the other.
        struct rsti_upright_runs {
            const uint32_t *words;
            uint32_t rows[RSTI_TILE_SIZE];
            uint32_t starts[RSTI_BLOCK_COLUMNS][2];
            rst_mask from_first[RSTI_BLOCK_COLUMNS];
        } runs;
        // Rows of texels, filtered across. Each column of blocks has four words for each row.
        struct rsti_upright_table {
            rst_lane_int picks[RSTI_BLOCK_ROWS];
            rst_lane_pair weights[RSTI_BLOCK_ROWS];
            int32_t starts[RSTI_BLOCK_ROWS];
            int32_t pitch;
            _Alignas(64) int32_t halves[2][RSTI_TILE_SIZE * RSTI_UPRIGHT_ROWS + 2 * RST_LANES];
        } table;
    };
} rsti_upright;

typedef struct rsti_tile {
    rsti_batch batch; // First, for the same reason.
    const rsti_round *round;
    rsti_box box;    // In the target.
    uint32_t loaded; // A bit for each plane.
    int32_t samples;
    bool claims_ready;
    int32_t rows_prefetched;
    rst_lane_int planes[RSTI_PLANE_COUNT][RSTI_MAX_SAMPLES][RSTI_PLANE_BLOCKS];
    // The visibility buffer: the order of the last opaque primitive to pass. Orders go on rising
    // from tile to tile, so it needs no clearing.
    rst_lane_int claims[RSTI_MAX_SAMPLES][RSTI_PLANE_BLOCKS];
    rsti_chunk chunk;
    rsti_gradients gradients;
    rsti_upright upright;
    rsti_slots slots;
    rsti_fragments fragments;
    rsti_visible visible;
    rsti_block_place places[RSTI_TILE_BLOCKS];
} rsti_tile;

RST_INLINE const rsti_block_place *rsti_place_of(const rsti_tile *tile, uint32_t word)
{
    const size_t scale = sizeof(rst_lane_int) / sizeof(rsti_block_place);
    return (const rsti_block_place *)((const uint8_t *)tile->places +
                                      rsti_word_offset(word) / scale);
}

// The pixels of a block, in the tile.
RST_INLINE rst_lane2 rsti_block_pixels(const rsti_block_place *place)
{
    return (rst_lane2){rst_lane_from_int(rsti_lane_x()) + place->x,
                       rst_lane_from_int(rsti_lane_y()) + place->y};
}

// tile_memory.c. A plane that was never loaded is stored without passing through the tile.
void rsti_plane_load(rsti_tile *tile, rsti_plane plane);
void rsti_plane_store(rsti_tile *tile, rsti_plane plane);
void rsti_plane_fill_target(rsti_tile *tile, rsti_plane plane, rsti_box box);

// tile_memory.c: starts fetching the next few rows of the colour target, ahead of the store.
void rsti_target_prefetch(rsti_tile *tile);

// order.c: sorts the slots from near to far, keeping each draw's together.
void rsti_slots_sort(rsti_slots *slots);

// setup.c: fills the chunk from its pipeline, first slot and count.
void rsti_chunk_setup(rsti_tile *tile);

// cover.c: turns the chunk into fragments.
void rsti_chunk_cover(rsti_tile *tile);

// late.c: tests and writes depth and stencil for a batch that has been shaded, leaving the samples
// that passed in `sample_pairs`.
void rsti_fragments_test_late(rsti_tile *tile);

// shade.c: keeps, of the fragments from `first` to `end`, those that have a sample; they become the
// end of the list. With four samples, this is what sets `lanes`.
void rsti_fragments_compact(rsti_tile *tile, uint32_t first, uint32_t end);

// shade.c: shades and merges all fragments. The slots stay.
void rsti_fragments_shade(rsti_tile *tile);

// gradients.c: fills the table from its `first` to its `end`; the depth rows only if `depth`.
void rsti_gradients_compute(rsti_tile *tile, bool depth);

// interpolate.c: finds the offsets of the batch's pixels.
void rsti_batch_locate(rsti_tile *tile);

// upright.c: rst_sample for a batch of blocks. False if the texture does not lie square to them.
bool rsti_upright_sample(rsti_tile *tile, const rst_bound_texture *texture, int32_t first_varying,
                         rst_lane_color *colors);

// blend.c: writes the batch's colours to the tile.
void rsti_fragments_merge(rsti_tile *tile);

#endif
