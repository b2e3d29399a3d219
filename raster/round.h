// What the scheduler and the kernels share. A round draws a run of recorded draws in two phases:
// jobs shade vertices and sort primitives into tiles, then each tile is drawn on its own.
// A pass is one round unless memory is short.
#ifndef RASTER_ROUND_H
#define RASTER_ROUND_H

#include "geometry.h"
#include "pipeline.h"
#include "progress.h"

enum { RSTI_TILE_BITS = 6, RSTI_TILE_SIZE = 1 << RSTI_TILE_BITS };
// Hidden work is found by the farthest depth in each square of this size.
enum { RSTI_CELL_BITS = 4, RSTI_CELL_SIZE = 1 << RSTI_CELL_BITS };

typedef struct rsti_draw {
    const rsti_pipeline *pipeline;
    const rsti_geometry *geometry;
    const void *parameters; // The draw's own `uniforms`.
    const void *shared;     // Its `shared_uniforms`; equal addresses mean equal bytes.
} rsti_draw;

// A place in the recorded draws.
typedef struct rsti_cursor {
    size_t draw;
    uint32_t instance, primitive;
} rsti_cursor;

// Returns the piece at the cursor and moves past it.
static inline rsti_piece rsti_cursor_advance(rsti_cursor *cursor, const rsti_draw *draws)
{
    const rsti_geometry *geometry = draws[cursor->draw].geometry;
    const rsti_piece piece = rsti_piece_at(geometry, cursor->instance, cursor->primitive);
    cursor->primitive += piece.primitive_count;
    if (cursor->primitive < geometry->primitive_count) return piece;
    cursor->primitive = 0;
    cursor->instance += piece.instance_count;
    if (cursor->instance == geometry->instance_count)
        *cursor = (rsti_cursor){cursor->draw + 1, 0, 0};
    return piece;
}

// Work is measured in primitives, and a piece costs about this many more.
enum { RSTI_PIECE_COST = 24 };

static inline uint32_t rsti_piece_cost(rsti_piece piece)
{
    return piece.primitive_count * piece.instance_count + RSTI_PIECE_COST;
}

// Shaded vertices are read and written 16 bytes at a time, so their arrays end with this much room.
enum { RSTI_SHADED_PADDING = 12 };

// Followed by its varyings.
typedef struct rsti_screen_vertex {
    int32_t x, y; // Subpixels.
    float depth, w;
} rsti_screen_vertex;

// The shaded vertices of a piece, or of one clipped primitive.
typedef struct rsti_vertex_source {
    const uint8_t *vertices;
    const rsti_pipeline *pipeline;
    const void *uniforms; // NULL if the pixel stage reads none.
    bool outline;         // Wireframe draws only the first edge of each triangle.
} rsti_vertex_source;

typedef struct rsti_primitive {
    uint16_t corners[3]; // Lines and points repeat their first.
    uint16_t source;
} rsti_primitive;

// Consecutive primitives, sorted by tile. Each tile looks its own up in every one of these, so that
// no serial step has to gather them.
typedef struct rsti_bins {
    struct rsti_bins *next; // In the order of drawing.
    const rsti_vertex_source *sources;
    const rsti_primitive *primitives;
    uint32_t first_tile, tile_count; // No others have any.
    bool large;        // On the whole, its primitives are big enough to reach several tiles.
    uint32_t starts[]; // For each of those tiles, and one more for the end of the last.
} rsti_bins;

typedef struct rsti_bin_job {
    rsti_cursor start;
    uint32_t piece_count;
    rsti_bins *first, *last;               // The result.
    bool failed;                           // For lack of memory, or by cancelling.
    uint32_t occluder_cost, hideable_cost; // The result of scouting.
} rsti_bin_job;

// What the occluders among a run of draws that yield will hide, found before any is drawn.
typedef struct rsti_survey {
    const rsti_draw *first, *end;
    float *farthest; // For each cell, in rows.
    size_t stride;
} rsti_survey;

typedef enum rsti_purpose {
    RSTI_TO_DRAW,
    RSTI_TO_SCOUT,  // Jobs only add up what a survey would cost and might save.
    RSTI_TO_SURVEY, // Jobs bin only occluders, and tiles fill in the survey.
} rsti_purpose;

typedef struct rsti_round {
    const rsti_attachments *attachments;
    int32_t tile_columns, tile_count;
    rst_isa isa;
    const rsti_draw *draws;
    rsti_arena *arena;
    rsti_watch *watch; // NULL without a progress hook.
    // A pass of several rounds keeps an image of words for each sample of each plane between them.
    bool resumes, suspends; // Another round came before; will come after.
    uint32_t *kept;
    const rsti_bins *bins;
    rsti_purpose purpose;
    const rsti_survey *survey; // NULL without one.
} rsti_round;

// The kernels for one instruction set. Each worker has a scratch area for binning and one for
// tiles, which it readies at the start of a round.
typedef struct rsti_bin_kernel {
    size_t scratch_size;
    void (*start)(void *scratch, const rsti_round *round);
    void (*run)(void *scratch, rsti_bin_job *job);
} rsti_bin_kernel;

typedef struct rsti_tile_kernel {
    size_t scratch_size, plane_size; // The scratch has room for the pass's planes at its end.
    void (*start)(void *scratch, const rsti_round *round);
    void (*run)(void *scratch, int32_t tile);
} rsti_tile_kernel;

// By `isa - RST_ISA_BASELINE`; NULL where this platform has none.
extern const rsti_bin_kernel *const rsti_bin_kernels[RST_ISA_COUNT];
extern const rsti_tile_kernel *const rsti_tile_kernels[RST_ISA_COUNT];

#endif
