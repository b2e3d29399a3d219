// The pixels that the shader is working on, and the gradients from which they are interpolated.
#ifndef RASTER_KERNEL_TILE_BATCH_H
#define RASTER_KERNEL_TILE_BATCH_H

#include "blocks.h"
#include "raster/kernel/texture/filter.h"

#define rsti_gradients_compute RST_VARIANT(rsti_gradients_compute)
#define rsti_gradients_find_ranges RST_VARIANT(rsti_gradients_find_ranges)
#define rsti_batch_locate RST_VARIANT(rsti_batch_locate)
#define rsti_fragments_test_late RST_VARIANT(rsti_fragments_test_late)
#define rsti_outputs_begin RST_VARIANT(rsti_outputs_begin)
#define rsti_outputs_end RST_VARIANT(rsti_outputs_end)
#define rsti_merge_bytes RST_VARIANT(rsti_merge_bytes)
#define rsti_merge_floats RST_VARIANT(rsti_merge_floats)

enum { RSTI_BATCH_PIXELS = RST_BATCH_VECTORS * RST_LANES };

// Rows of the gradient table. With p a pixel's offset from corner 0 and q = 1 + p.Q, a varying is
// its value at corner 0 plus p.G / q.
enum {
    RSTI_CORNER_X,
    RSTI_CORNER_Y,
    RSTI_Q_X,
    RSTI_Q_Y,
    RSTI_ALONG_X, // For lines: the G of the way from the start (0) to the end (1).
    RSTI_ALONG_Y,
    RSTI_POINT_SIZE_ROW, // For points.
    RSTI_VARYING_ROWS,   // Three for each varying: the value and G.
    RSTI_DEPTH_ROWS = RSTI_VARYING_ROWS + 3 * RST_MAX_VARYINGS, // Two steps and the origin's depth.
    RSTI_FACING_ROW = RSTI_DEPTH_ROWS + 3,
    RSTI_RANGE_ROWS, // Two for each varying: the least and greatest in the primitive.
    RSTI_GRADIENT_ROWS = RSTI_RANGE_ROWS + 2 * RST_MAX_VARYINGS
};

// A column for each of a run of visible primitives of one pipeline.
typedef struct rsti_gradients {
    _Alignas(64) float rows[RSTI_GRADIENT_ROWS][RSTI_BATCH_PIXELS + 3 * 16];
    uint32_t first, end; // Ranks.
    bool affine;         // Q is zero in every column.
    bool has_depth;      // The depth and facing rows are filled, which is done on demand.
    uint64_t ranged;     // A bit for each varying whose range is filled, likewise.
} rsti_gradients;

enum { RSTI_CACHED_SAMPLINGS = 32 };

// Pixels packed from fragments, whichever primitives they belong to.
typedef struct rsti_batch {
    rst_pixel_batch shader; // First, so that the shader's calls can find the rest.
    // Each has x and y as its low bytes, and its primitive's rank above them.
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

    // Where the latest sampling of a single level found its texels. The texture is NULL if none
    // has.
    const rst_bound_texture *placed_texture;
    int32_t placed_first;
    rsti_places places;

    // What rst_texel has sampled. Their odd size keeps the entries from sharing cache sets.
    int32_t cached_count;
    struct rsti_cached_sampling {
        rst_sampled_texels texels;
        _Alignas(64) rsti_result_room room;
    } cached[RSTI_CACHED_SAMPLINGS];
} rsti_batch;

// gradients.c: fills the table from its `first` to its `end`; the depth rows only if `depth`.
void rsti_gradients_compute(rsti_tile *tile, bool depth);

// Fills the ranges of the varyings whose bits are set.
void rsti_gradients_find_ranges(rsti_tile *tile, uint64_t varyings);

// interpolate.c: finds the offsets of the batch's pixels.
void rsti_batch_locate(rsti_tile *tile);

// late.c: tests and writes depth and stencil for a batch that has been shaded, leaving the samples
// that passed in `sample_pairs`.
void rsti_fragments_test_late(rsti_tile *tile);

// output.c: readies the batch for the pixel stage; then tests it, if late, and merges it.
void rsti_outputs_begin(rsti_batch *batch);
void rsti_outputs_end(rsti_tile *tile);

// blend_bytes.c and blend_floats.c: write the batch's `colors`, or these values, to one target.
void rsti_merge_bytes(rsti_tile *tile, const rsti_output *output);
void rsti_merge_floats(rsti_tile *tile, const rsti_output *output, const rst_lane4 *values);

#endif
