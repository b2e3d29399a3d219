// Moving a tile's planes from and to where they live between tiles.
#ifndef RASTER_KERNEL_TILE_PLANES_H
#define RASTER_KERNEL_TILE_PLANES_H

#include "blocks.h"

#define rsti_attachment_load RST_VARIANT(rsti_attachment_load)
#define rsti_attachment_store RST_VARIANT(rsti_attachment_store)
#define rsti_attachment_fill RST_VARIANT(rsti_attachment_fill)
#define rsti_target_open RST_VARIANT(rsti_target_open)
#define rsti_target_close RST_VARIANT(rsti_target_close)
#define rsti_fills_prepare RST_VARIANT(rsti_fills_prepare)
#define rsti_target_prefetch RST_VARIANT(rsti_target_prefetch)
#define rsti_samples_resolve RST_VARIANT(rsti_samples_resolve)
#define rsti_cleared_resolve RST_VARIANT(rsti_cleared_resolve)

typedef rst_lane_int rsti_plane[RSTI_MAX_SAMPLES][RSTI_PLANE_BLOCKS];

// Where an attachment comes from, or goes to, in one round.
typedef enum rsti_home {
    RSTI_NOWHERE,      // It starts as its clear value, or is dropped.
    RSTI_TARGET,       // The caller's image or texture.
    RSTI_FRESH_TEXELS, // New storage for a texture whose present texels are in use.
    RSTI_KEPT, // What the pass keeps between rounds: every sample of every plane, unconverted.
} rsti_home;

RST_INLINE rsti_home rsti_home_before(const rsti_round *round, int32_t attachment)
{
    const bool keep = round->attachments->items[attachment].keep;
    return round->resumes ? RSTI_KEPT : keep ? RSTI_TARGET : RSTI_NOWHERE;
}

RST_INLINE rsti_home rsti_home_after(const rsti_round *round, int32_t attachment)
{
    const rsti_attachment *item = &round->attachments->items[attachment];
    if (round->suspends) return RSTI_KEPT;
    return item->opened.fresh ? RSTI_FRESH_TEXELS : item->stored ? RSTI_TARGET : RSTI_NOWHERE;
}

// planes.c
void rsti_attachment_load(rsti_tile *tile, int32_t number);
void rsti_attachment_store(rsti_tile *tile, int32_t number);

typedef struct rsti_rows {
    uint8_t *start;
    ptrdiff_t stride;
    int32_t width, height;
    const rst_format_info *format;
} rsti_rows;

// planes.c: where to write the tile's pixels of a target, in its own format; and what must follow.
rsti_rows rsti_target_open(rsti_tile *tile, const rsti_attachment *attachment);
void rsti_target_close(rsti_tile *tile, const rsti_attachment *attachment);

// planes.c: what nothing was drawn on is filled without passing through the planes, from patterns
// that are prepared once a round. `box` may span several tiles.
void rsti_fills_prepare(rsti_tile *tile);
void rsti_attachment_fill(rsti_tile *tile, int32_t number, rsti_box box);

// planes.c: starts fetching the next few rows of the first colour target, ahead of the store.
void rsti_target_prefetch(rsti_tile *tile);

// resolve.c: leaves what a colour target stores in its first sample. With a store shader, the first
// target must come first, and all must be loaded.
void rsti_samples_resolve(rsti_tile *tile, int32_t attachment);

// resolve.c: the same for its clear value, by plane. This comes first in a round.
void rsti_cleared_resolve(rsti_tile *tile, int32_t attachment, rst_lane_int words[4]);

#endif
