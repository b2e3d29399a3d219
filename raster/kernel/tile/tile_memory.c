// Moves planes between a tile's blocks and images' rows.
#include "raster/pixels.h"
#include "tile.h"

typedef enum conversion {
    UNCHANGED,
    EXCHANGE_RED_AND_BLUE,
    NEGATE_DEPTH,
    CLAMP_DEPTH,
    NEGATE_AND_CLAMP_DEPTH,
} conversion;

RST_INLINE rst_lane_int convert(rst_lane_int words, conversion how)
{
    switch (how) {
    case EXCHANGE_RED_AND_BLUE:
        return (rst_lane_int)rsti_exchange_red_and_blue((rst_lane_uint)words);
    case NEGATE_DEPTH: return words ^ INT32_MIN;
    case CLAMP_DEPTH: return (rst_lane_int)rst_lane_saturate((rst_lane)words);
    case NEGATE_AND_CLAMP_DEPTH:
        return (rst_lane_int)rst_lane_saturate((rst_lane)(words ^ INT32_MIN));
    default: return words;
    }
}

// Between the tile's form and the caller's, in which the clear values are given too.
static conversion conversion_of(const rsti_round *round, rsti_plane plane, rst_pixel_format format,
                                bool storing)
{
    if (plane != RSTI_PLANE_DEPTH) return format == RST_BGRA8 ? EXCHANGE_RED_AND_BLUE : UNCHANGED;
    if (round->target.pass.reverse_z) return storing ? NEGATE_AND_CLAMP_DEPTH : NEGATE_DEPTH;
    return storing ? CLAMP_DEPTH : UNCHANGED;
}

static rst_lane_int cleared(const rsti_round *round, rsti_plane plane)
{
    return convert(rst_lane_int_splat((int32_t)round->clear_words[plane]),
                   conversion_of(round, plane, RST_RGBA8, false));
}

typedef struct rows {
    uint8_t *start;
    ptrdiff_t stride;
    int32_t width, height;
} rows;

static rows rows_of(rst_image image, rsti_box box)
{
    const ptrdiff_t stride = rsti_image_stride(image);
    return (rows){(uint8_t *)image.pixels + box.top * stride +
                      box.left * (ptrdiff_t)sizeof(int32_t),
                  stride, box.right - box.left + 1, box.bottom - box.top + 1};
}

// The first four pixels of a row; the next four are in the next block.
RST_INLINE rsti_quad *row_quads(rst_lane_int *blocks, int32_t y)
{
    return (rsti_quad *)rsti_block(blocks,
                                   (uint32_t)RSTI_BLOCK_OFFSET(0, y - y % RSTI_BLOCK_HEIGHT)) +
           y % RSTI_BLOCK_HEIGHT;
}

static void read_rows(rst_lane_int *blocks, rows from, conversion how)
{
    const bool whole = from.width == RSTI_TILE_SIZE;
    int32_t padded[RSTI_TILE_SIZE] = {0};
    if (from.height < RSTI_TILE_SIZE) memset(blocks, 0, RSTI_TILE_BLOCKS * sizeof *blocks);
    for (int32_t y = 0; y < from.height; y++) {
        const uint8_t *row = from.start + y * from.stride;
        if (!whole) row = memcpy(padded, row, (size_t)from.width * sizeof *padded);
        rsti_quad *quads = row_quads(blocks, y);
        RSTI_UNROLL
        for (int32_t x = 0; x < RSTI_TILE_SIZE / 4; x++)
            quads[x * RSTI_BLOCK_HEIGHT] = rsti_quad_load(row + (size_t)x * sizeof *quads);
    }
    for (int32_t i = 0; how != UNCHANGED && i < RSTI_TILE_BLOCKS; i++)
        blocks[i] = convert(blocks[i], how);
}

RST_INLINE void write_rows_as(rst_lane_int *blocks, rows to, conversion how)
{
    const bool whole = to.width == RSTI_TILE_SIZE;
    int32_t padded[RSTI_TILE_SIZE];
    for (int32_t y = 0; y < to.height; y++) {
        uint8_t *row = to.start + y * to.stride, *out = whole ? row : (uint8_t *)padded;
        const rsti_quad *quads = row_quads(blocks, y);
#define QUAD(i) quads[(i)*RSTI_BLOCK_HEIGHT]
        RSTI_UNROLL
        for (int32_t x = 0; x < RSTI_TILE_SIZE; x += RST_LANES)
            rst_lane_int_store(out + (size_t)x * sizeof *padded,
                               convert(RSTI_JOIN(QUAD, x / 4, 1), how));
#undef QUAD
        if (!whole) memcpy(row, padded, (size_t)to.width * sizeof *padded);
    }
}

static void write_rows(rst_lane_int *blocks, rows to, conversion how)
{
    if (how == UNCHANGED)
        write_rows_as(blocks, to, UNCHANGED);
    else if (how == EXCHANGE_RED_AND_BLUE)
        write_rows_as(blocks, to, EXCHANGE_RED_AND_BLUE);
    else
        write_rows_as(blocks, to, how == CLAMP_DEPTH ? CLAMP_DEPTH : NEGATE_AND_CLAMP_DEPTH);
}

void rsti_plane_load(rsti_tile *tile, rsti_plane plane)
{
    const rsti_plane_link *link = &tile->round->from[plane];
    const rst_lane_int clear = cleared(tile->round, plane);
    tile->loaded |= 1u << plane;
    for (int32_t sample = 0; sample < tile->samples; sample++) {
        rst_lane_int *blocks = tile->planes[plane][sample];
        if (link->kind == RSTI_LINK_NONE) {
            RSTI_UNROLL
            for (int32_t i = 0; i < RSTI_TILE_BLOCKS; i++)
                blocks[i] = clear;
        } else if (link->kind == RSTI_LINK_KEPT) {
            read_rows(blocks, rows_of(link->images[sample], tile->box), UNCHANGED);
        } else if (sample == 0) {
            read_rows(blocks, rows_of(link->images[0], tile->box),
                      conversion_of(tile->round, plane, link->images[0].format, false));
        } else {
            memcpy(blocks, tile->planes[plane][0], RSTI_TILE_BLOCKS * sizeof *blocks);
        }
    }
}

void rsti_target_prefetch(rsti_tile *tile)
{
    enum { ROWS = 4 };
    const rsti_plane_link *link = &tile->round->to[RSTI_PLANE_COLOR];
    const int32_t first = tile->rows_prefetched;
    tile->rows_prefetched += ROWS;
    if (link->kind != RSTI_LINK_CALLER) return;
    const rows target = rows_of(link->images[0], tile->box);
    for (int32_t y = first; y < first + ROWS && y < target.height; y++) {
        RSTI_UNROLL
        for (uintptr_t at = 0; at < RSTI_TILE_SIZE * sizeof(int32_t); at += RSTI_CACHE_LINE)
            rsti_prefetch((uintptr_t)(target.start + y * target.stride) + at);
    }
}

static void resolve(rst_lane_int (*samples)[RSTI_PLANE_BLOCKS])
{
    for (int32_t i = 0; i < RSTI_TILE_BLOCKS; i++) {
        const rst_lane_int colors[4] = {samples[0][i], samples[1][i], samples[2][i], samples[3][i]};
        samples[0][i] = rsti_average_bytes(colors);
    }
}

void rsti_plane_store(rsti_tile *tile, rsti_plane plane)
{
    const rsti_plane_link *link = &tile->round->to[plane];
    if (link->kind == RSTI_LINK_KEPT) {
        for (int32_t sample = 0; sample < tile->samples; sample++)
            write_rows(tile->planes[plane][sample], rows_of(link->images[sample], tile->box),
                       UNCHANGED);
        return;
    }
    if (plane == RSTI_PLANE_COLOR && tile->samples > 1) resolve(tile->planes[plane]);
    write_rows(tile->planes[plane][0], rows_of(link->images[0], tile->box),
               conversion_of(tile->round, plane, link->images[0].format, true));
}

static void fill_rows(rows to, rst_lane_int words)
{
    for (int32_t y = 0; y < to.height; y++) {
        uint8_t *row = to.start + y * to.stride;
        int32_t x = 0;
        for (; x + RST_LANES <= to.width; x += RST_LANES)
            rst_lane_int_store(row + (size_t)x * sizeof(int32_t), words);
        for (const int32_t word = words[0]; x < to.width; x++)
            memcpy(row + (size_t)x * sizeof word, &word, sizeof word);
    }
}

void rsti_plane_fill_target(rsti_tile *tile, rsti_plane plane, rsti_box box)
{
    const rsti_plane_link *link = &tile->round->to[plane];
    const rst_lane_int clear = cleared(tile->round, plane);
    if (link->kind == RSTI_LINK_CALLER)
        fill_rows(rows_of(link->images[0], box),
                  convert(clear, conversion_of(tile->round, plane, link->images[0].format, true)));
    for (int32_t sample = 0; link->kind == RSTI_LINK_KEPT && sample < tile->samples; sample++)
        fill_rows(rows_of(link->images[sample], box), clear);
}
