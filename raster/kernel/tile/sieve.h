// Drops a tile's hidden triangles before they are covered, by the farthest depth of each cell.
#ifndef RASTER_KERNEL_TILE_SIEVE_H
#define RASTER_KERNEL_TILE_SIEVE_H

#include "reader.h"

#define rsti_tile_is_deep RST_VARIANT(rsti_tile_is_deep)
#define rsti_gather_sifted RST_VARIANT(rsti_gather_sifted)
#define rsti_tile_survey RST_VARIANT(rsti_tile_survey)

// The triangles that are not yet known to be hidden, in the order of drawing.
typedef struct rsti_sieve {
    uint32_t count;
    _Alignas(64) int32_t entries[RSTI_MAX_ENTRIES + RST_LANES];
    int32_t cells[RSTI_MAX_ENTRIES + RST_LANES];  // A bit for each that the triangle's box meets.
    float nearest[RSTI_MAX_ENTRIES + RST_LANES];  // No sample in the tile gets a lesser depth.
    float areas[RSTI_MAX_ENTRIES + RST_LANES];    // About how many pixels are still to be covered.
    float priority[RSTI_MAX_ENTRIES + RST_LANES]; // As an occluder: least first. FLT_MAX: never.
} rsti_sieve;

// Whether the primitives from here on cover the tile so many times over that sifting pays.
bool rsti_tile_is_deep(rsti_tile *tile, rsti_reader at);

// Gives entries to those of the next hideable primitives that may show, whatever their pipelines,
// and may write depth that they will write again. The depth plane must be loaded; `drawn_on` says
// that it may hold more than its clear value.
void rsti_gather_sifted(rsti_tile *tile, rsti_reader *at, bool drawn_on);

// Draws the depth of the tile's occluders, and puts the farthest of each cell in the survey.
void rsti_tile_survey(rsti_tile *tile, rsti_reader at);

#endif
