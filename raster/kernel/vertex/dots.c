// Turns points of up to 2x2 pixels into dots, and sorts those by tile. A run of dots in one tile
// then survives as one primitive.
#include "binner.h"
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

// As interpolation would leave it: what is not finite becomes NaN, and -0 becomes 0.
RST_INLINE rst_lane interpolated(rst_lane_int value)
{
    return (rst_lane)value + ((rst_lane)value * 0 + 0);
}

// A point has at most one pixel of each parity in x and y. Taking one parity at a time keeps the
// dots of any pixel in their order.
RST_INLINE void collect_as(rsti_binner *binner, const uint8_t *vertices, int32_t parities)
{
    rsti_dots *dots = &binner->dots;
    const rsti_open_piece *open = &binner->piece;
    const int32_t reach = dots->pipeline->point_reach, size = (int32_t)dots->pipeline->vertex_size,
                  tile_columns = binner->round->tile_columns;
    const rsti_box bounds = dots->pipeline->bounds;
    uint32_t count = dots->count;
    for (uint32_t i = 0, end = open->primitive_count; i < end; i += RST_LANES) {
        uint32_t offsets[RST_LANES];
        rst_lane_int_store(offsets, rsti_pair_dot(rst_lane_int_load(open->corners[0] + i),
                                                  rst_lane_int_splat(size)));
        rst_lane_int at[4], color[4];
        rsti_load4(at, vertices, offsets);
        rsti_load4(color, vertices + sizeof(rsti_screen_vertex), offsets);
        // A point that was not projected is beyond the depth range or far outside the target.
        const rst_mask projected = at[0] != RSTI_UNPROJECTED;
        const uint32_t present = rst_mask_bits(projected) & rsti_first_lanes(end - i);
        at[0] &= projected;
        const rsti_lane_box box = rsti_covered_pixels(
            (rsti_lane_box){at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach}, bounds);
        const rst_lane_int bytes = rsti_color_to_bytes(
            rst_lane_color_pack((rst_lane4){interpolated(color[0]), interpolated(color[1]),
                                            interpolated(color[2]), interpolated(color[3])}));
        for (int32_t parity = 0; parity < parities; parity++) {
            const rst_lane_int x = box.left + ((box.left ^ parity) & (parities > 1)),
                               y = box.top + ((box.top ^ parity >> 1) & (parities > 1));
            const uint32_t bits = present & ~rst_mask_bits((box.right - x) | (box.bottom - y));
            rsti_store_compressed(dots->places + count, bits, place_of(x, y, tile_columns));
            rsti_store_compressed(dots->depths + count, bits, (rst_lane_int)interpolated(at[2]));
            rsti_store_compressed(dots->colors + count, bits, bytes);
            count += rsti_bits_count(bits);
        }
    }
    RSTI_ASSERT(count + RST_LANES <= RSTI_MAX_DOTS);
    dots->count = count;
}

void rsti_dots_collect(rsti_binner *binner, const rsti_pipeline *pipeline, const uint8_t *vertices)
{
    binner->dots.pipeline = pipeline;
    if (pipeline->point_reach <= RSTI_SUBPIXELS / 2)
        collect_as(binner, vertices, 1);
    else
        collect_as(binner, vertices, 4);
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

    // Each of these is a tile's count, and then where its next dot goes.
    uint32_t *marks = survivors->visits;
    const rsti_span span = rsti_index_span(places, count);
    const uint32_t first = span.low >> 16, last = span.high >> 16;
    memset(marks + first, 0, (last - first + 1) * sizeof *marks);
    for (uint32_t i = 0; i < count; i++) {
        if (i % 4 == 0) __builtin_prefetch(sorted + i, 1);
        marks[places[i] >> 16]++;
    }
    const uint32_t columns = (uint32_t)binner->round->tile_columns;
    for (uint32_t tile = first, start = 0; tile <= last; tile++) {
        const uint32_t end = start + marks[tile];
        marks[tile] = start;
        if (start == end) continue;
        rsti_survivor_put(survivors, start, end, source,
                          (int32_t)((tile % columns | tile / columns << 8) * 0x10001));
        survivors->count++;
        start = end;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[marks[places[i] >> 16]++] =
            (rsti_dot_pixel){places[i] & 0xFFFF, dots->depths[i], dots->colors[i]};
}
