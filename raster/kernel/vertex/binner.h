// The first phase of a round, from vertices to primitives sorted by tile.
#ifndef RASTER_KERNEL_BINNER_H
#define RASTER_KERNEL_BINNER_H

#include "direct.h"
#include "raster/assert.h"
#include "raster/clip.h"
#include "raster/forecast.h"
#include "screen.h"

#define rsti_vertices_start RST_VARIANT(rsti_vertices_start)
#define rsti_assemble RST_VARIANT(rsti_assemble)
#define rsti_vertices_shade RST_VARIANT(rsti_vertices_shade)
#define rsti_uniforms_prepare RST_VARIANT(rsti_uniforms_prepare)
#define rsti_piece_bounds_find RST_VARIANT(rsti_piece_bounds_find)
#define rsti_piece_narrow RST_VARIANT(rsti_piece_narrow)
#define rsti_cull RST_VARIANT(rsti_cull)
#define rsti_cull_clipped RST_VARIANT(rsti_cull_clipped)
#define rsti_bins_flush RST_VARIANT(rsti_bins_flush)

enum {
    RSTI_PIECE_VERTICES = RSTI_PIECE_INDICES,
    RSTI_MAX_VERTEX_SIZE = sizeof(rsti_screen_vertex) + RST_MAX_VARYINGS * sizeof(float),
    // Survivors are sorted into bins when there are this many of them or of their sources, between
    // pieces.
    RSTI_BIN_THRESHOLD = 12288,
    RSTI_SOURCE_THRESHOLD = 2048,
    // So one piece may add to them: itself and each clipped primitive as a source, and fewer than
    // RSTI_MAX_CLIPPED survivors for each primitive. Survivors are stored a whole vector at a time.
    RSTI_MAX_SOURCES = RSTI_SOURCE_THRESHOLD + RSTI_PIECE_PRIMITIVES + 1,
    RSTI_MAX_SURVIVORS = RSTI_BIN_THRESHOLD + RSTI_PIECE_PRIMITIVES * RSTI_MAX_CLIPPED + RST_LANES,
    RSTI_MAX_VISITS = 4 * RSTI_BIN_THRESHOLD,
    RSTI_MAX_TILES = (RST_MAX_IMAGE_SIZE / RSTI_TILE_SIZE) * (RST_MAX_IMAGE_SIZE / RSTI_TILE_SIZE),
};

// The current piece. Its vertices are listed in the order in which they are shaded.
typedef struct rsti_open_piece {
    rst_vertex_batch batch;
    rst_lane zeros[RST_BATCH_VECTORS], ones[RST_BATCH_VECTORS];
    rst_lane point_sizes[RST_BATCH_VECTORS];
    rst_lane fetched[RST_SEMANTIC_COUNT * 4][RST_BATCH_VECTORS];
    // What `batch.attributes` was arranged for, and where each wanted attribute lies.
    const rsti_geometry *geometry;
    uint32_t wanted, array_count;
    rst_attribute_array arrays[RST_SEMANTIC_COUNT];
    rst_attribute_array followed; // The one that is prefetched.
    // `fetched` holds all of the listed vertices, so the next draw of this small mesh can use them.
    bool all_fetched;

    uint32_t vertex_count, primitive_count;
    uintptr_t next_indices; // Zero unless the draw goes on.
    // Which of the draw's vertices and instances each of the piece's vertices is.
    uint32_t vertices[RSTI_PIECE_VERTICES + 2 * RST_LANES];
    uint32_t instances[RSTI_PIECE_VERTICES + 2 * RST_LANES];
    int32_t corners[3][RSTI_PIECE_PRIMITIVES + 2 * RST_LANES];
    rst_lane4 positions[RSTI_PIECE_VERTICES / RST_LANES]; // In clip space, for the clipper.
} rsti_open_piece;

// Primitives that survived culling, each as the two halves of an rsti_primitive, with their tiles.
typedef struct rsti_survivors {
    uint32_t count, source_count;
    int32_t packed[2][RSTI_MAX_SURVIVORS];
    int32_t tiles[RSTI_MAX_SURVIVORS]; // A byte each: left, top, right, bottom.
    rsti_vertex_source sources[RSTI_MAX_SOURCES];
    union {
        // While binning: a visit for each tile of each survivor, as tile << 16 | survivor.
        uint32_t visits[RSTI_MAX_TILES + RSTI_MAX_VISITS];
        // While culling: room to gather the vertices that are still needed.
        uint8_t used_vertices[RSTI_PIECE_VERTICES * RSTI_MAX_VERTEX_SIZE];
        rsti_rectangle_search search;
        // While sorting dots.
        uint16_t dot_marks[RSTI_MAX_TILES][4];
    };
} rsti_survivors;

// Writes a survivor of two corners after the last, without counting it.
RST_INLINE void rsti_survivor_put(rsti_survivors *survivors, uint32_t first, uint32_t second,
                                  uint32_t source, int32_t tiles)
{
    RSTI_ASSERT(survivors->count < RSTI_MAX_SURVIVORS && source < RSTI_MAX_SOURCES);
    survivors->packed[0][survivors->count] = (int32_t)(first | second << 16);
    survivors->packed[1][survivors->count] = (int32_t)(first | source << 16);
    survivors->tiles[survivors->count] = tiles;
}

// A box of pixels as survivors' `tiles`. Pixels fit 14 bits, so tiles fit 8: the rows' halves move
// up a byte, between the columns'.
RST_INLINE rst_lane_int rsti_tiles_of(rsti_lane_box box)
{
    const rst_lane_uint columns = (rst_lane_uint)box.left | (rst_lane_uint)box.right << 16;
    const rst_lane_uint rows = (rst_lane_uint)box.top | (rst_lane_uint)box.bottom << 16;
    return (rst_lane_int)((rst_lane_pair)columns >> RSTI_TILE_BITS |
                          (rst_lane_pair)rows >> RSTI_TILE_BITS << 8);
}

// Of the draw in hand.
typedef struct rsti_uniforms {
    const void *for_vertices, *for_pixels;
    // What the shared part of `scratch` was made from.
    const rsti_pipeline *pipeline;
    const void *shared;
    _Alignas(64) uint8_t scratch[RST_MAX_UNIFORM_SIZE];
} rsti_uniforms;

// Primitives of one source, by the positions of their corners among its vertices. The arrays hold
// whole vectors.
typedef struct rsti_assembly {
    const int32_t *corners[3];
    uint32_t count;
    uint32_t source;
} rsti_assembly;

// A worker's scratch for this phase.
typedef struct rsti_binner {
    const rsti_round *round;
    rsti_bin_job *job;
    rsti_stretch stretch;
    rsti_open_piece piece;
    rsti_survivors survivors;
    rsti_dots dots;
    rsti_outlook outlook;
    rsti_uniforms uniforms;
} rsti_binner;

// Marks the job as failed when memory runs out.
RST_INLINE void *rsti_binner_take(rsti_binner *binner, size_t size)
{
    void *memory = rsti_arena_take(binner->round->arena, &binner->stretch, size);
    if (!memory) binner->job->failed = true;
    return memory;
}

void rsti_vertices_start(rsti_open_piece *open);

// Lists the vertices and the primitives' corners.
void rsti_assemble(rsti_open_piece *open, const rsti_geometry *geometry, rsti_piece piece);

// Writes whole vectors of shaded vertices.
void rsti_vertices_shade(rsti_open_piece *open, const rsti_round *round, const rsti_draw *draw,
                         const void *uniforms, uint8_t *vertices);

void rsti_uniforms_prepare(rsti_binner *binner, const rsti_draw *draw);

// measure.c: NULL until the piece has been drawn twice, counting this time if `drawing`.
const rsti_piece_bounds *rsti_piece_bounds_find(const rsti_mesh_data *mesh, uint32_t number,
                                                bool drawing);

// skip.c: leaves of a piece what the round's purpose needs shaded, and is false if that is nothing.
// The draw's uniforms are prepared.
bool rsti_piece_narrow(rsti_binner *binner, const rsti_draw *draw, rsti_piece *piece);

// Adds to the survivors, in order.
void rsti_cull(rsti_binner *binner, const rsti_assembly *primitives);
void rsti_cull_clipped(rsti_binner *binner, const rsti_assembly *primitives, uint32_t index);

// Sorts the survivors by tile into new bins of the job, and empties them.
void rsti_bins_flush(rsti_binner *binner);

#endif
