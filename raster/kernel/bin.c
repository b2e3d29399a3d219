// Sorts a job's surviving primitives by tile, by counting.
#include "front.h"

#include <float.h>

static rsti_primitive primitive_at(const rsti_survivors *survivors, uint32_t index)
{
    const int32_t words[2] = {survivors->words[0][index], survivors->words[1][index]};
    rsti_primitive primitive;
    memcpy(&primitive, words, sizeof primitive);
    return primitive;
}

// A large primitive's corners in tiles, to find the columns that it crosses in each row.
typedef struct outline {
    float x[3], y[3], slopes[3];
    float reach;
} outline;

static outline outline_of(const rsti_survivors *survivors, rsti_primitive primitive)
{
    const rsti_source *source = &survivors->sources[primitive.source];
    const float unit = 1.0f / (RSTI_TILE_SIZE * RSTI_SUBPIXELS);
    // A pixel more than the primitive's reach absorbs rounding.
    outline shape = {.reach = (float)(source->pipeline->reach + RSTI_SUBPIXELS) * unit};
    for (int k = 0; k < 3; k++) {
        const rsti_screen_vertex *vertex =
            (const rsti_screen_vertex *)(source->vertices + (size_t)primitive.corners[k] *
                                                                source->pipeline->vertex_size);
        shape.x[k] = (float)vertex->x * unit;
        shape.y[k] = (float)vertex->y * unit;
    }
    for (int k = 0; k < 3; k++) {
        const float rise = shape.y[(k + 1) % 3] - shape.y[k];
        shape.slopes[k] = rise != 0 ? (shape.x[(k + 1) % 3] - shape.x[k]) / rise : 0;
    }
    return shape;
}

static void narrow_to_row(const outline *shape, int32_t row, int32_t *left, int32_t *right)
{
    const float top = (float)row - shape->reach, bottom = (float)(row + 1) + shape->reach;
    float least = FLT_MAX, most = -FLT_MAX;
    // Both ends of each edge, pulled along it into the row.
    for (int end = 0; end < 6; end++) {
        const int edge = end / 2, here = (edge + end % 2) % 3, there = (edge + 1 - end % 2) % 3;
        const float y = shape->y[here], other = shape->y[there];
        if ((y < top && other < top) || (y > bottom && other > bottom)) continue;
        const float pulled = y < top ? top : y > bottom ? bottom : y;
        const float x = shape->x[here] + (pulled - y) * shape->slopes[edge];
        least = x < least ? x : least;
        most = x > most ? x : most;
    }
    if (least > most || most + shape->reach < (float)*left) {
        *right = *left - 1;
        return;
    }
    if (least - shape->reach > (float)*left) *left = (int32_t)(least - shape->reach);
    if (most + shape->reach < (float)*right) *right = (int32_t)(most + shape->reach);
}

// With `sorted`, `tile_counts` holds each tile's next place in it.
RST_INLINE void visit(rsti_survivors *survivors, int32_t columns, rsti_primitive *sorted)
{
    uint32_t *counts = survivors->tile_counts;
    const uint32_t count = survivors->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t tiles = (uint32_t)survivors->tiles[i];
        const int32_t left = tiles & 0xFF, top = tiles >> 8 & 0xFF;
        const rsti_primitive primitive = primitive_at(survivors, i);
        if (tiles >> 16 == (tiles & 0xFFFF)) {
            const uint32_t place = counts[top * columns + left]++;
            if (sorted) sorted[place] = primitive;
            continue;
        }
        const int32_t right = tiles >> 16 & 0xFF, bottom = (int32_t)(tiles >> 24);
        const bool large = right > left && bottom > top && right - left + bottom - top > 2;
        outline shape;
        if (large) shape = outline_of(survivors, primitive);
        for (int32_t row = top; row <= bottom; row++) {
            int32_t from = left, to = right;
            if (large) narrow_to_row(&shape, row, &from, &to);
            for (int32_t column = from; column <= to; column++) {
                const uint32_t place = counts[row * columns + column]++;
                if (sorted) sorted[place] = primitive;
            }
        }
    }
}

static void sort_into_segments(rsti_front *front)
{
    rsti_survivors *survivors = &front->survivors;
    const rsti_round *round = front->round;
    uint32_t *counts = survivors->tile_counts;
    memset(counts, 0, (size_t)round->tile_count * sizeof *counts);
    visit(survivors, round->tile_columns, NULL);
    uint64_t total = 0;
    size_t touched = 0;
    for (int32_t tile = 0; tile < round->tile_count; tile++) {
        total += counts[tile];
        touched += counts[tile] != 0;
    }

    const size_t sources_size = survivors->source_count * sizeof(rsti_source);
    rsti_source *sources = rsti_front_take(front, sources_size);
    rsti_segment *segment = rsti_front_take(front, touched * sizeof *segment);
    rsti_primitive *sorted = rsti_front_take(
        front, total > SIZE_MAX / sizeof *sorted ? SIZE_MAX : (size_t)total * sizeof *sorted);
    if (!sources || !segment || !sorted) return;
    memcpy(sources, survivors->sources, sources_size);
    for (uint32_t tile = 0, place = 0; tile < (uint32_t)round->tile_count; tile++) {
        if (!counts[tile]) continue;
        *segment =
            (rsti_segment){front->job->segments, sources, sorted + place, counts[tile], tile};
        counts[tile] = place;
        place += segment->count;
        front->job->segments = segment++;
    }
    visit(survivors, round->tile_columns, sorted);
}

void rsti_bins_flush(rsti_front *front)
{
    if (front->survivors.count && !front->job->failed) sort_into_segments(front);
    front->survivors.count = front->survivors.source_count = 0;
}
