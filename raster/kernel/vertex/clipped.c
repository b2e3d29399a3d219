// Sends a primitive through the clipper, and culls what is left of it.
#include "binner.h"

static rsti_clip_corner clip_corner(const rsti_binner *binner, const rsti_vertex_source *source,
                                    int32_t vertex)
{
    const rst_lane4 *vector = &binner->piece.positions[vertex / RST_LANES];
    const int32_t lane = vertex % RST_LANES;
    return (rsti_clip_corner){
        {vector->x[lane], vector->y[lane], vector->z[lane], vector->w[lane]},
        (const rsti_screen_vertex *)(source->vertices +
                                     (size_t)vertex * source->pipeline->vertex_size)};
}

// What is left of the primitive becomes a source of its own, whose vertices need no more clipping.
void rsti_cull_clipped(rsti_binner *binner, const rsti_assembly *primitives, uint32_t index)
{
    rsti_survivors *survivors = &binner->survivors;
    rsti_vertex_source source = survivors->sources[primitives->source];
    const rsti_pipeline *pipeline = source.pipeline;
    rsti_clip_corner corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = clip_corner(binner, &source, primitives->corners[k][index]);
    _Alignas(16) uint8_t clipped[RSTI_MAX_CLIPPED * RSTI_MAX_VERTEX_SIZE];
    const int32_t count =
        (int32_t)rsti_clip(pipeline, binner->round->attachments->pass, corners, clipped);
    if (!count) return;

    // A fan, or for a wireframe each edge with the next vertex, which gives the edge its facing.
    _Static_assert(RSTI_MAX_CLIPPED <= 16 && RST_LANES <= 16, "whole vectors of corners fit");
    int32_t fan[3][16] = {{0}};
    const int32_t made = pipeline->wireframe ? count : count > 2 ? count - 2 : 1;
    for (int32_t i = 0; i < made; i++) {
        fan[0][i] = pipeline->wireframe ? i : 0;
        fan[1][i] = (i + 1) % count;
        fan[2][i] = (i + 2) % count;
    }
    source.vertices = clipped;
    source.outline = true;
    const uint32_t kept_before = survivors->count, added = survivors->source_count;
    RSTI_ASSERT(added < RSTI_MAX_SOURCES);
    survivors->sources[added] = source;
    rsti_cull(binner, &(rsti_assembly){{fan[0], fan[1], fan[2]}, (uint32_t)made, added});
    if (survivors->count == kept_before) return;

    const size_t size = (size_t)count * pipeline->vertex_size;
    uint8_t *vertices = rsti_binner_take(binner, size + RSTI_SHADED_PADDING);
    survivors->sources[survivors->source_count++].vertices = vertices;
    if (vertices) memcpy(vertices, clipped, size);
}
