// Copies a whole tile from a texture's strips to the target's rows.
#include "direct.h"
#include "raster/pixels.h"

RST_INLINE void copy_as(const rsti_tile *tile, const rsti_rectangle *r, rsti_rows to, bool exchange,
                        bool two_strips)
{
    // Each strip holds two runs of four texels, of which one may go on in the next strip.
    const ptrdiff_t to_next_strip = r->column_step * RSTI_STRIP_WIDTH,
                    pitch = r->reversed_y ? -RSTI_STRIP_PITCH : RSTI_STRIP_PITCH;
    const int32_t column = r->column + tile->box.left - r->left;
    ptrdiff_t starts[2], rests[2];
    for (int32_t k = 0; k < 2; k++) {
        const int32_t first = column + 4 * k;
        starts[k] = first + (first >> 3) * to_next_strip;
        rests[k] = starts[k] + ((first & 7) + 4 > RSTI_STRIP_PITCH ? to_next_strip : 0);
    }
    const ptrdiff_t length = to_next_strip + RSTI_STRIP_WIDTH;
    const uint32_t *top = r->texels + (tile->box.top - r->top) * pitch;
    // Going down a cache line's width at a time measured a fifth faster than whole rows.
    enum { LINE = RSTI_CACHE_LINE / 4 };
    for (int32_t left = 0; left < RSTI_TILE_SIZE; left += LINE, top += 2 * length) {
        for (int32_t y = 0; y < to.height; y++) {
            const uint32_t *row = top + y * pitch;
            uint8_t *line = to.start + y * to.stride + left * 4;
            rsti_prefetch((uintptr_t)(row + starts[0]) + (uintptr_t)(2 * length * 4));
            rsti_prefetch((uintptr_t)(row + starts[0]) + (uintptr_t)(3 * length * 4));
            rsti_prefetch((uintptr_t)line + 2 * RSTI_CACHE_LINE);
            RSTI_UNROLL
            for (int32_t x = 0; x < LINE; x += RST_LANES) {
#define START(k) rsti_quad_load(row + (starts[(k) % 2] + (k) / 2 * length))
#define REST(k) rsti_quad_load(row + (rests[(k) % 2] + (k) / 2 * length))
                rst_lane_int texels = RSTI_JOIN(START, x / 4, 1);
                const rst_lane_int run = (rst_lane_index() + x) & 4;
                if (two_strips)
                    texels =
                        rst_lane_int_select(((run + column) & 7) + rsti_lane_x() < RSTI_STRIP_PITCH,
                                            texels, RSTI_JOIN(REST, x / 4, 1));
#undef START
#undef REST
                if (exchange)
                    texels = (rst_lane_int)rsti_exchange_red_and_blue((rst_lane_uint)texels);
                rst_lane_int_store(line + x * 4, texels);
            }
        }
    }
}

bool rsti_rectangle_copy(rsti_tile *tile, const rsti_rectangle *r)
{
    const rsti_box box = tile->box;
    if (!r->texels || r->tinted || r->reversed_x || r->blend != RST_BLEND_OPAQUE ||
        tile->round->suspends || r->left > box.left || r->right < box.left + RSTI_TILE_SIZE - 1 ||
        r->top > box.top || r->bottom < box.bottom)
        return false;
    const rsti_attachment *target = &tile->round->attachments->items[RSTI_FIRST_COLOR];
    const bool exchange = target->holding == RSTI_RED_AND_BLUE_EXCHANGED;
    const rsti_rows rows = rsti_target_open(tile, target);
    if ((r->column + box.left - r->left) & 2)
        copy_as(tile, r, rows, exchange, true);
    else if (exchange)
        copy_as(tile, r, rows, true, false);
    else
        copy_as(tile, r, rows, false, false);
    rsti_target_close(tile, target);
    return true;
}
