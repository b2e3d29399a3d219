// Turns points of up to 2x2 pixels into dots, and sorts those by tile. A run of dots in one tile
// then survives as one primitive.
#include "projection.h"
#include "raster/kernel/tile/blend.h"
#include "raster/kernel/tile/blocks.h"

RST_INLINE rst_lane_int place_of(rst_lane_int x, rst_lane_int y, int32_t tile_columns)
{
    const rst_lane_pair pixel = (rst_lane_pair)((rst_lane_uint)x | (rst_lane_uint)y << 16);
    const rst_lane_uint tile = (rst_lane_uint)rsti_pair_dot(
        (rst_lane_int)(pixel >> RSTI_TILE_BITS), rst_lane_int_splat(1 | tile_columns << 16));
    const rst_lane_int block = RSTI_BLOCK_OFFSET(x & (RSTI_TILE_SIZE - RSTI_BLOCK_WIDTH),
                                                 y & (RSTI_TILE_SIZE - RSTI_BLOCK_HEIGHT));
    const rst_lane_int lane =
        (y & (RSTI_BLOCK_HEIGHT - 1)) * RSTI_BLOCK_WIDTH + (x & (RSTI_BLOCK_WIDTH - 1));
    return (rst_lane_int)(tile << 16) | ((block >> 2) + lane);
}

// As interpolation would leave it: what is not finite becomes NaN.
RST_INLINE rst_lane interpolated(rst_lane value)
{
    return value + value * 0;
}

enum { AHEAD = 2 * RSTI_BATCH_VERTICES };

// Points mostly follow one another in memory, also from piece to piece.
RST_INLINE void prefetch_points(const rsti_open_piece *open, uint32_t first)
{
    const uintptr_t stride = open->followed.stride;
    const uintptr_t start =
        (uintptr_t)open->followed.values.data + ((uintptr_t)open->vertices[0] + first) * stride;
    const uintptr_t step = stride > RSTI_CACHE_LINE ? stride : RSTI_CACHE_LINE;
    for (uintptr_t at = 0; at < RST_LANES * stride; at += step)
        rsti_prefetch(start + at);
}

// A point has at most one pixel of each parity in x and y. Taking one parity at a time keeps the
// dots of any pixel in their order.
RST_INLINE void collect_as(rsti_binner *binner, uint32_t first, int32_t parities)
{
    rsti_dots *dots = &binner->dots;
    const rsti_open_piece *open = &binner->piece;
    const rsti_pipeline *pipeline = dots->pipeline;
    const int32_t reach = pipeline->point_reach, tile_columns = binner->round->tile_columns;
    const rsti_band band = rsti_band_of(binner->round->attachments->pass);
    const rsti_box bounds = pipeline->bounds;
    uint32_t count = dots->count;
    for (int32_t i = 0; i < open->batch.count; i++, first += RST_LANES) {
        prefetch_points(open, first + AHEAD);
        // The clipper would keep nothing of a point that is not inside.
        const rsti_projected at = rsti_project(open->batch.positions[i], pipeline, band);
        const uint32_t present =
            rst_mask_bits(at.inside) & rsti_first_lanes(open->vertex_count - first);
        const rst_lane_int across = rsti_lane_nearest(rst_lane_keep(at.inside, at.x)),
                           down = rsti_lane_nearest(rst_lane_keep(at.inside, at.y));
        const rsti_lane_box box = rsti_covered_pixels(
            (rsti_lane_box){across - reach, down - reach, across + reach, down + reach}, bounds);
        const rst_lane *color = open->batch.varyings[i];
        const rst_lane_int bytes = rsti_color_to_bytes(
            rst_lane_color_pack((rst_lane4){interpolated(color[0]), interpolated(color[1]),
                                            interpolated(color[2]), interpolated(color[3])}));
        for (int32_t parity = 0; parity < parities; parity++) {
            const rst_lane_int x = box.left + ((box.left ^ parity) & (parities > 1)),
                               y = box.top + ((box.top ^ parity >> 1) & (parities > 1));
            const uint32_t bits = present & ~rst_mask_bits((box.right - x) | (box.bottom - y));
            rsti_store_compressed(dots->places + count, bits, place_of(x, y, tile_columns));
            // Adding 0 turns -0 into 0, as evaluating a depth plane does.
            rsti_store_compressed(dots->depths + count, bits, (rst_lane_int)(at.depth + 0));
            rsti_store_compressed(dots->colors + count, bits, bytes);
            count += rsti_bits_count(bits);
        }
    }
    RSTI_ASSERT(count + RST_LANES <= RSTI_MAX_DOTS);
    dots->count = count;
}

void rsti_dots_collect(rsti_binner *binner, const rsti_draw *draw)
{
    rsti_open_piece *open = &binner->piece;
    RSTI_ASSERT(open->vertex_count == open->primitive_count);
    binner->dots.pipeline = draw->pipeline;
    for (uint32_t first = 0; first < open->vertex_count; first += RSTI_BATCH_VERTICES) {
        rsti_batch_shade(open, binner->round, draw, binner->uniforms.for_vertices, first);
        if (draw->pipeline->point_reach <= RSTI_SUBPIXELS / 2)
            collect_as(binner, first, 1);
        else
            collect_as(binner, first, 4);
    }
}

RST_INLINE rsti_dot_pixel dot_at(const rsti_dots *dots, uint32_t index)
{
    return (rsti_dot_pixel){dots->places[index] & 0xFFFF, dots->depths[index], dots->colors[index]};
}

void rsti_dots_flush(rsti_binner *binner)
{
    _Static_assert((int)RSTI_MAX_DOTS <= RSTI_MAX_SURVIVORS, "each dot may be alone in its tile");
    rsti_dots *dots = &binner->dots;
    rsti_survivors *survivors = &binner->survivors;
    const uint32_t count = dots->count, *places = dots->places;
    dots->count = 0;
    if (survivors->count + count >= RSTI_MAX_SURVIVORS) rsti_bins_flush(binner);
    rsti_dot_pixel *sorted = rsti_binner_take(binner, count * sizeof *sorted);
    if (!sorted) return;
    const uint32_t source = survivors->source_count++;
    survivors->sources[source] =
        (rsti_vertex_source){(const uint8_t *)sorted, &rsti_dot_pipeline, dots->pipeline};

    // Each mark is a tile's count, and then where its next dot goes. Neighbouring dots mostly share
    // a tile, and would wait for each other's mark, so the parts of the list take turns.
    enum { PARTS = sizeof *survivors->dot_marks / sizeof(uint16_t) };
    _Static_assert(RSTI_MAX_DOTS <= UINT16_MAX, "a mark holds any place");
    uint16_t(*marks)[PARTS] = survivors->dot_marks;
    const rsti_span span = rsti_index_span(places, count);
    const uint32_t first = span.low >> 16, last = span.high >> 16, length = count / PARTS;
    memset(marks + first, 0, (last - first + 1) * sizeof *marks);
    for (uint32_t i = 0; i < length; i++) {
        __builtin_prefetch(sorted + i * PARTS, 1);
        RSTI_UNROLL
        for (uint32_t part = 0; part < PARTS; part++)
            marks[places[part * length + i] >> 16][part]++;
    }
    for (uint32_t i = PARTS * length; i < count; i++)
        marks[places[i] >> 16][PARTS - 1]++;

    const uint32_t columns = (uint32_t)binner->round->tile_columns;
    for (uint32_t tile = first, end = 0; tile <= last; tile++) {
        const uint32_t start = end;
        RSTI_UNROLL
        for (uint32_t part = 0; part < PARTS; part++) {
            const uint32_t taken = marks[tile][part];
            marks[tile][part] = (uint16_t)end;
            end += taken;
        }
        if (start == end) continue;
        rsti_survivor_put(survivors, start, end, source,
                          (int32_t)((tile % columns | tile / columns << 8) * 0x10001));
        survivors->count++;
    }

    for (uint32_t i = 0; i < length; i++) {
        RSTI_UNROLL
        for (uint32_t part = 0; part < PARTS; part++)
            sorted[marks[places[part * length + i] >> 16][part]++] =
                dot_at(dots, part * length + i);
    }
    for (uint32_t i = PARTS * length; i < count; i++)
        sorted[marks[places[i] >> 16][PARTS - 1]++] = dot_at(dots, i);
}
