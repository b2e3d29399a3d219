// Painting the tile's entries, when they are rectangles or runs of dots. No fragment may be
// waiting.
#ifndef RASTER_KERNEL_TILE_DIRECT_H
#define RASTER_KERNEL_TILE_DIRECT_H

#include "raster/direct.h"
#include "tile.h"

#define rsti_rectangles_paint RST_VARIANT(rsti_rectangles_paint)
#define rsti_rectangle_copy RST_VARIANT(rsti_rectangle_copy)
#define rsti_dots_paint RST_VARIANT(rsti_dots_paint)

// Both load the attachments that they need.
void rsti_rectangles_paint(rsti_tile *tile);
void rsti_dots_paint(rsti_tile *tile);

// For a tile that holds nothing else: copies the rectangle's texels to the target, without passing
// through the planes. False, having done nothing, unless they replace the whole tile as they are.
bool rsti_rectangle_copy(rsti_tile *tile, const rsti_rectangle *rectangle);

// Loads those that are not loaded yet. `wanted` has a bit for each.
RST_INLINE void rsti_attachments_need(rsti_tile *tile, uint32_t wanted)
{
    for (wanted &= ~tile->loaded; wanted; wanted &= wanted - 1)
        rsti_attachment_load(tile, __builtin_ctz(wanted));
}

// The first colour target's only plane.
RST_INLINE rst_lane_int *rsti_color_blocks(rsti_tile *tile)
{
    return tile->planes[tile->round->attachments->items[RSTI_FIRST_COLOR].plane][0];
}

#endif
