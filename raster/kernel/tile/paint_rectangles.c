// Paints rectangles in runs of blocks: a fill along its rows, and texels down their strips.
#include "blend.h"
#include "direct.h"
#include "math/lane_rows.h"

// Without optimisation no copy would lose its unused branches, and they would take minutes to
// build.
#ifdef __OPTIMIZE__
#define SPECIALISED RST_INLINE
#else
#define SPECIALISED static
#endif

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
    uintptr_t ahead; // Bytes to the texels that are fetched for a later run.
} brush;

SPECIALISED void paint_block(rst_lane_int *block, rsti_choice lanes, const brush *b, rst_blend mode,
                             paint what, bool two_strips)
{
    if (what == FILL) {
        const rst_lane_int filled = rsti_layer_over(rsti_layer_of(b->color, mode), *block, mode);
        *block = rsti_chosen_or(lanes, filled, *block);
        return;
    }
    rst_lane_int texels = rsti_load_rows(b->texels, b->order);
    if (two_strips)
        texels = rsti_chosen_or(b->from_next_strip,
                                rsti_load_rows(b->texels + b->to_next_strip, b->order), texels);
    rsti_prefetch((uintptr_t)b->texels + b->ahead);
    if (mode != RST_BLEND_OPAQUE) texels = rsti_chosen_or(lanes, texels, rst_lane_int_splat(0));
    const rsti_layer layer =
        what == TEXELS
            ? rsti_layer_of_bytes(texels, mode)
            : rsti_layer_of(rst_lane_color_multiply(rsti_widen_texel(texels, false), b->color),
                            mode);
    if (mode != RST_BLEND_OPAQUE)
        *block = rsti_layer_over(layer, *block, mode);
    else
        rsti_store_chosen(block, lanes,
                          what == TEXELS ? texels : rsti_layer_over(layer, *block, mode));
}

// `side` has the lanes that the rectangle takes across the run.
SPECIALISED void paint_run(rst_lane_int *blocks, reach along, uint32_t side, brush b,
                           rst_blend mode, paint what, bool two_strips)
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

SPECIALISED void paint_as(rst_lane_int *blocks, rsti_box tile, const rsti_rectangle *r,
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
        // A strip's two runs fetch alternate cache lines of the next strip, if it is wanted.
        const bool goes_on = reversed ? strip > least >> 3 : end < most;
        const ptrdiff_t onward = reversed ? -b.to_next_strip : b.to_next_strip;
        b.ahead = (uintptr_t)((goes_on ? onward * 4 : 0) + (x & 1) * RSTI_CACHE_LINE);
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

static const rsti_rectangle *rectangle_of(const rsti_entry *entry)
{
    return (const rsti_rectangle *)entry->corners[0];
}

// ---- Hidden rectangles ------------------------------------------------------------------------

// A tile as 16 x 16 cells of 4 x 4 pixels, with a row of them in each lane.
enum { CELL_BITS = 2, CELLS = RSTI_TILE_SIZE >> CELL_BITS, CELL_VECTORS = CELLS / RST_LANES };

// The cells from `left` up to but not including `right`, and likewise down; they may lie outside.
RST_INLINE rst_lane_int cells_in(int32_t left, int32_t top, int32_t right, int32_t bottom,
                                 int32_t vector)
{
    const rst_lane_int rows = rst_lane_index() + vector * RST_LANES;
    const uint32_t columns = ~0u << greater(left, 0) & ~(~0u << lesser(right, CELLS));
    return (((top - 1 - rows) & (rows - bottom)) >> 31) & (int32_t)columns;
}

// Keeps at the end of the entries those that later opaque ones do not hide, and returns the first.
static uint32_t drop_hidden(rsti_tile *tile)
{
    const rsti_box box = tile->box;
    const int32_t last = (1 << CELL_BITS) - 1;
    rsti_entry *entries = tile->entries.items;
    uint32_t kept = tile->entries.count;
    while (kept && rectangle_of(&entries[kept - 1])->blend != RST_BLEND_OPAQUE)
        kept--;
    if (!kept) return 0;

    rst_lane_int open[CELL_VECTORS];
    for (int32_t k = 0; k < CELL_VECTORS; k++)
        open[k] = cells_in(0, 0, ((box.right - box.left) >> CELL_BITS) + 1,
                           ((box.bottom - box.top) >> CELL_BITS) + 1, k);
    for (uint32_t i = kept; i--;) {
        const rsti_rectangle *r = rectangle_of(&entries[i]);
        // A cell that the target's edge cuts is covered by what reaches that edge.
        const int32_t left = r->left - box.left, top = r->top - box.top,
                      right = r->right >= box.right ? RSTI_TILE_SIZE : r->right + 1 - box.left,
                      bottom = r->bottom >= box.bottom ? RSTI_TILE_SIZE : r->bottom + 1 - box.top;
        const int32_t opaque = -(r->blend == RST_BLEND_OPAQUE);
        rst_lane_int shown = {0}, any_open = {0};
        RSTI_UNROLL
        for (int32_t k = 0; k < CELL_VECTORS; k++) {
            shown |=
                open[k] & cells_in(left >> CELL_BITS, top >> CELL_BITS, (right + last) >> CELL_BITS,
                                   (bottom + last) >> CELL_BITS, k);
            open[k] &= ~cells_in((left + last) >> CELL_BITS, (top + last) >> CELL_BITS,
                                 (right >> CELL_BITS) & opaque, bottom >> CELL_BITS, k);
            any_open |= open[k];
        }
        entries[kept - 1].corners[0] = (const uint8_t *)r;
        kept -= rsti_bits_int_greater(shown, rst_lane_int_splat(0)) != 0;
        if (rsti_bits_int_greater(any_open, rst_lane_int_splat(0))) continue;
        // Nothing of the target shows either, so it need not be loaded or cleared.
        tile->loaded |= 1u << RSTI_FIRST_COLOR;
        break;
    }
    return kept;
}

// The start of the first strip that the tile reads; painting fetches the others.
RST_INLINE void prefetch_texels(const rsti_rectangle *r, rsti_box tile)
{
    enum { LINES = 10 };
    if (!r->texels || r->reversed_y) return;
    const int32_t skipped = greater(tile.left - r->left, 0);
    const int32_t column = r->column + (r->reversed_x ? -skipped : skipped);
    const uint32_t *first = r->texels + greater(tile.top - r->top, 0) * RSTI_STRIP_PITCH + column +
                            (ptrdiff_t)(column & -RSTI_STRIP_WIDTH) * r->column_step;
    RSTI_UNROLL
    for (uintptr_t line = 0; line < LINES; line++)
        rsti_prefetch((uintptr_t)first + line * RSTI_CACHE_LINE);
}

void rsti_rectangles_paint(rsti_tile *tile)
{
    const rsti_box box = tile->box;
    const uint32_t first = drop_hidden(tile);
    rsti_attachments_need(tile, 1u << RSTI_FIRST_COLOR);
    rst_lane_int *blocks = rsti_color_blocks(tile);
    for (uint32_t i = first; i < tile->entries.count; i++) {
        if (tile->rows_prefetched < RSTI_TILE_SIZE) rsti_target_prefetch(tile);
        prefetch_texels(rectangle_of(&tile->entries.items[i + 1]), box);
        paint_rectangle(blocks, box, rectangle_of(&tile->entries.items[i]));
    }
}
