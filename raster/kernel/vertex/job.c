// Runs a job's pieces through the steps of the first phase.
#include "binner.h"

// Where few primitives survive, giving each its own vertices takes less room than keeping them all.
static void keep_used_vertices(rsti_binner *binner, uint8_t *vertices, uint32_t first)
{
    rsti_survivors *survivors = &binner->survivors;
    const rsti_pipeline *pipeline = survivors->sources[survivors->source_count - 1].pipeline;
    const size_t size = pipeline->vertex_size;
    const uint32_t corner_count = pipeline->key.corner_count;
    RSTI_ASSERT((survivors->count - first) * corner_count * size + sizeof(rsti_quad) <=
                sizeof survivors->used_vertices);
    uint32_t count = 0;
    for (uint32_t i = first; i < survivors->count; i++) {
        const uint32_t low = (uint32_t)survivors->packed[0][i],
                       high = (uint32_t)survivors->packed[1][i];
        const uint32_t corners[3] = {low & 0xFFFF, low >> 16, high & 0xFFFF};
        survivors->packed[0][i] = (int32_t)(count | (count + (corner_count > 1)) << 16);
        survivors->packed[1][i] =
            (int32_t)((count + (corner_count > 2 ? 2 : 0)) | (high & 0xFFFF0000));
        for (uint32_t k = 0; k < corner_count; k++, count++)
            for (size_t at = 0; at < size; at += sizeof(rsti_quad))
                memcpy(survivors->used_vertices + count * size + at,
                       vertices + corners[k] * size + at, sizeof(rsti_quad));
    }
    memcpy(vertices, survivors->used_vertices, count * size);
    rsti_arena_shrink(&binner->stretch, vertices, count * size + RSTI_SHADED_PADDING);
}

static void run_piece(rsti_binner *binner, const rsti_draw *draw)
{
    rsti_open_piece *open = &binner->piece;
    rsti_survivors *survivors = &binner->survivors;
    const rsti_pipeline *pipeline = draw->pipeline;
    if (rsti_makes_dots(draw)) {
        rsti_dots_collect(binner, draw);
        return;
    }
    uint8_t *vertices = rsti_binner_take(binner, (size_t)rsti_vectors_for(open->vertex_count) *
                                                         RST_LANES * pipeline->vertex_size +
                                                     RSTI_SHADED_PADDING);
    if (!vertices) return;
    rsti_vertices_shade(open, binner->round, draw, binner->uniforms.for_vertices, vertices);
    // The spare lanes' vertices are not needed again.
    rsti_arena_shrink(&binner->stretch, vertices,
                      (size_t)open->vertex_count * pipeline->vertex_size + RSTI_SHADED_PADDING);

    const uint32_t kept_before = survivors->count, source = survivors->source_count++;
    RSTI_ASSERT(source < RSTI_MAX_SOURCES);
    survivors->sources[source] =
        (rsti_vertex_source){vertices, pipeline, binner->uniforms.for_pixels, false};
    if (pipeline->makes_rectangles && rsti_rectangles_cull(binner, vertices)) return;
    rsti_cull(binner, &(rsti_assembly){{open->corners[0], open->corners[1], open->corners[2]},
                                       open->primitive_count,
                                       source});
    // Clipped primitives took memory after the vertices.
    if (survivors->source_count > source + 1) return;
    const uint32_t kept = survivors->count - kept_before;
    if (kept == 0) {
        survivors->source_count = source;
        rsti_arena_shrink(&binner->stretch, vertices, 0);
    } else if (kept * pipeline->key.corner_count * 3 <= open->vertex_count * 2) {
        keep_used_vertices(binner, vertices, kept_before);
    }
}

// Small draws would otherwise each wait for their records, which the recording thread wrote. They
// mostly lie between the parameters of the draw before and the end of their own.
static void prefetch_draw(const rsti_draw *draw, const rsti_draw *before)
{
    enum { MOST = 4096, MOST_PARAMETERS = 512 };
    const size_t size = rsti_parameter_size(&before->pipeline->key.shader);
    const uintptr_t parameters = (uintptr_t)draw->parameters,
                    after = (uintptr_t)before->parameters + size;
    const uintptr_t end = parameters + (size < MOST_PARAMETERS ? size : MOST_PARAMETERS);
    for (uintptr_t at = parameters - after <= MOST ? after : parameters; at < end;
         at += RSTI_CACHE_LINE)
        rsti_prefetch(at);
    __builtin_prefetch(draw->geometry);
}

static void start(void *scratch, const rsti_round *round)
{
    rsti_binner *binner = scratch;
    binner->round = round;
    binner->stretch = (rsti_stretch){0};
    binner->survivors.count = binner->survivors.source_count = binner->dots.count = 0;
    binner->uniforms.pipeline = NULL;
    binner->outlook.draw = NULL;
    rsti_vertices_start(&binner->piece);
}

static void run(void *scratch, rsti_bin_job *job)
{
    rsti_binner *binner = scratch;
    const rsti_draw *draws = binner->round->draws, *previous = NULL;
    const rsti_geometry *assembled = NULL; // If the open piece is the whole of it.
    const bool drawing = binner->round->purpose == RSTI_TO_DRAW;
    rsti_cursor cursor = job->start;
    binner->job = job;
    for (uint32_t i = 0; i < job->piece_count && !job->failed; i++) {
        const rsti_draw *draw = &draws[cursor.draw];
        rsti_piece piece = rsti_cursor_advance(&cursor, draws);
        if (i + 1 < job->piece_count && &draws[cursor.draw] != draw)
            prefetch_draw(&draws[cursor.draw], draw);
        if (draw != previous) rsti_uniforms_prepare(binner, draw);
        previous = draw;
        const bool taken_as_is = drawing && !rsti_draw_is_foreseeable(draw);
        if (!job->failed && (taken_as_is || rsti_piece_narrow(binner, draw, &piece))) {
            // Many draws of one small mesh need its vertices listed only once.
            if (assembled != draw->geometry) rsti_assemble(&binner->piece, draw->geometry, piece);
            assembled = rsti_piece_is_whole(draw->geometry, piece) ? draw->geometry : NULL;
            run_piece(binner, draw);
        }
        const bool goes_on = i + 1 < job->piece_count && &draws[cursor.draw] == draw;
        if (binner->dots.count >= (goes_on && !job->failed ? RSTI_DOT_THRESHOLD : 1))
            rsti_dots_flush(binner);
        if (binner->survivors.count >= RSTI_BIN_THRESHOLD ||
            binner->survivors.source_count >= RSTI_SOURCE_THRESHOLD)
            rsti_bins_flush(binner);
    }
    rsti_bins_flush(binner);
}

const rsti_bin_kernel RST_VARIANT(rsti_bin_kernel) = {sizeof(rsti_binner), start, run};

RST_VARIANT_TABLE(rsti_bin_kernel, rsti_bin_kernels, rsti_bin_kernel);
