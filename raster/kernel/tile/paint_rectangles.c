// Paints rectangles in runs of blocks: a fill along its rows, and texels down their strips.
#include "blend.h"
#include "direct.h"
#include "math/lane_rows.h"
#include "raster/kernel/srgb.h"

typedef enum paint { FILL, TEXELS, TINTED_TEXELS } paint;

// What a rectangle takes of a tile along one axis: some blocks, and of the first and the last only
// some lanes.
typedef struct reach {
    int32_t first, last;
    uint32_t first_lanes, last_lanes;
} reach;

RST_INLINE reach reach_across(int32_t left, int32_t right)
{
    const uint32_t each_row = RST_ALL_LANES / 15;
    return (reach){left >> 2, right >> 2, (15u << (left & 3) & 15) * each_row,
                   (15u >> (~right & 3)) * each_row};
}

RST_INLINE reach reach_down(uint32_t top, uint32_t bottom)
{
    return (reach){(int32_t)(top / RSTI_BLOCK_HEIGHT), (int32_t)(bottom / RSTI_BLOCK_HEIGHT),
                   RST_ALL_LANES << top % RSTI_BLOCK_HEIGHT * RSTI_BLOCK_WIDTH & RST_ALL_LANES,
                   RST_ALL_LANES >> ~bottom % RSTI_BLOCK_HEIGHT * RSTI_BLOCK_WIDTH};
}

RST_INLINE uint32_t lanes_at(reach r, int32_t block)
{
    return (block == r.first ? r.first_lanes : RST_ALL_LANES) &
           (block == r.last ? r.last_lanes : RST_ALL_LANES);
}

// Where the colours of a run come from. The constant arguments `what` and `two_strips` say which
// parts are in use.
typedef struct brush {
    rst_lane_color color;
    rsti_row_order order;
    rsti_choice from_next_strip;
    const uint32_t *texels;
    ptrdiff_t to_next_strip;
} brush;

RST_INLINE void paint_block(rst_lane_int *block, rsti_choice lanes, const brush *b, rst_blend mode,
                            paint what, bool two_strips)
{
    rst_lane_int texels = {0};
    if (what != FILL) texels = rsti_load_rows(b->texels, b->order);
    if (two_strips)
        texels = rsti_chosen_or(b->from_next_strip,
                                rsti_load_rows(b->texels + b->to_next_strip, b->order), texels);
    rst_lane_color color = what == FILL ? b->color : rsti_widen_texel(texels, false);
    if (what == TINTED_TEXELS) color = rst_lane_color_multiply(color, b->color);
    if (mode == RST_BLEND_OPAQUE)
        rsti_store_chosen(block, lanes, what == TEXELS ? texels : rsti_color_to_bytes(color));
    else
        *block = rsti_chosen_or(lanes, rsti_blend_preset(color, *block, mode), *block);
}

// `side` has the lanes that the rectangle takes across the run.
RST_INLINE void paint_run(rst_lane_int *blocks, reach along, uint32_t side, brush b, rst_blend mode,
                          paint what, bool two_strips)
{
    const ptrdiff_t step = what == FILL ? 1 : RSTI_BLOCK_COLUMNS;
    rst_lane_int *block = blocks + along.first * step, *last = blocks + along.last * step;
    const rsti_choice middle = rsti_choose_bits(side);
    rsti_choice lanes = middle & rsti_choose_bits(along.first_lanes);
    for (; block < last; block += step, lanes = middle) {
        paint_block(block, lanes, &b, mode, what, two_strips);
        if (what != FILL) b.texels += b.order.pitch * RSTI_BLOCK_HEIGHT;
    }
    paint_block(block, lanes & rsti_choose_bits(along.last_lanes), &b, mode, what, two_strips);
}

RST_INLINE int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

RST_INLINE int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

RST_INLINE void paint_as(rst_lane_int *blocks, rsti_box tile, const rsti_rectangle *r,
                         rst_blend mode, paint what)
{
    const int32_t left = r->left - tile.left, top = r->top - tile.top, width = r->right - r->left;
    const reach across = reach_across(greater(left, 0), lesser(r->right, tile.right) - tile.left),
                down = reach_down((uint32_t)greater(top, 0),
                                  (uint32_t)(lesser(r->bottom, tile.bottom) - tile.top));
    brush b = {{(rst_lane_pair)rst_lane_int_splat(r->red_blue),
                (rst_lane_pair)rst_lane_int_splat(r->green_alpha)}};
    if (what == FILL) {
        for (int32_t y = down.first; y <= down.last; y++)
            paint_run(blocks + y * RSTI_BLOCK_COLUMNS, across, lanes_at(down, y), b, mode, FILL,
                      false);
        return;
    }

    // A block's lanes outside the rectangle read any texels, or the storage's margin.
    const bool reversed = r->reversed_x;
    b.order = rsti_row_order_of(r->reversed_y ? -RSTI_STRIP_PITCH : RSTI_STRIP_PITCH, reversed);
    b.to_next_strip = r->column_step * RSTI_STRIP_WIDTH;
    const uint32_t *row = r->texels + (down.first * RSTI_BLOCK_HEIGHT - top) * b.order.pitch;
    const int32_t least = r->column - (reversed ? width : 0), most = least + width;
    const int32_t skipped = across.first * RSTI_BLOCK_WIDTH - left;
    int32_t column = r->column + (reversed ? -skipped - (RSTI_BLOCK_WIDTH - 1) : skipped);
    for (int32_t x = across.first; x <= across.last; x++) {
        const int32_t strip = greater(column, least) >> 3, end = (strip + 1) * RSTI_STRIP_WIDTH;
        b.texels = row + (column + strip * b.to_next_strip);
        // A strip ends with a copy of the next one's first column.
        if (lesser(column + RSTI_BLOCK_WIDTH - 1, most) <= end) {
            paint_run(blocks + x, down, lanes_at(across, x), b, mode, what, false);
        } else {
            b.from_next_strip = rsti_choose_bits(rsti_bits_int_greater(
                rsti_word_in_row(reversed), rst_lane_int_splat(end - column)));
            paint_run(blocks + x, down, lanes_at(across, x), b, mode, what, true);
        }
        column += reversed ? -RSTI_BLOCK_WIDTH : RSTI_BLOCK_WIDTH;
    }
}

RST_INLINE void paint_by_kind(rst_lane_int *blocks, rsti_box tile, const rsti_rectangle *r,
                              rst_blend mode)
{
    if (!r->texels)
        paint_as(blocks, tile, r, mode, FILL);
    else if (r->tinted)
        paint_as(blocks, tile, r, mode, TINTED_TEXELS);
    else
        paint_as(blocks, tile, r, mode, TEXELS);
}

static void paint_rectangle(rst_lane_int *blocks, rsti_box tile, const rsti_rectangle *r)
{
#define CASE(mode) \
    case mode: paint_by_kind(blocks, tile, r, mode); break
    switch (r->blend) {
        CASE(RST_BLEND_ALPHA);
        CASE(RST_BLEND_ADDITIVE);
        CASE(RST_BLEND_NON_PREMULTIPLIED);
        CASE(RST_BLEND_STRAIGHT_ALPHA);
    default: paint_by_kind(blocks, tile, r, RST_BLEND_OPAQUE); break;
    }
#undef CASE
}

static const rsti_rectangle *rectangle_at(const rsti_tile *tile, uint32_t entry)
{
    return (const rsti_rectangle *)tile->entries.items[entry].corners[0];
}

static bool hides(const rsti_rectangle *r, rsti_box box)
{
    return (r->blend == RST_BLEND_OPAQUE) & (r->left <= box.left) & (r->right >= box.right) &
           (r->top <= box.top) & (r->bottom >= box.bottom);
}

void rsti_rectangles_paint(rsti_tile *tile)
{
    const rsti_box box = tile->box;
    const uint32_t count = tile->entries.count;
    uint32_t first = count - 1;
    while (first && !hides(rectangle_at(tile, first), box))
        first--;
    if (hides(rectangle_at(tile, first), box)) tile->loaded |= 1u << RSTI_FIRST_COLOR;
    rsti_attachments_need(tile, 1u << RSTI_FIRST_COLOR);
    rst_lane_int *blocks = rsti_color_blocks(tile);
    for (uint32_t i = first; i < count; i++) {
        if (tile->rows_prefetched < RSTI_TILE_SIZE) rsti_target_prefetch(tile);
        paint_rectangle(blocks, box, rectangle_at(tile, i));
    }
}
