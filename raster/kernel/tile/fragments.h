// What coverage leaves for shading. A fragment is the samples of one block that one primitive won.
#ifndef RASTER_KERNEL_TILE_FRAGMENTS_H
#define RASTER_KERNEL_TILE_FRAGMENTS_H

#include "chunk.h"

#define rsti_fragments_compact RST_VARIANT(rsti_fragments_compact)
#define rsti_fragments_count_passed RST_VARIANT(rsti_fragments_count_passed)
#define rsti_fragments_shade RST_VARIANT(rsti_fragments_shade)

enum { RSTI_MAX_FRAGMENTS = RST_LANES == 4 ? 32768 : 16384 };

// Blocks that await shading, in the order of drawing.
typedef struct rsti_fragments {
    uint32_t count;
    bool may_be_hidden;
    uint32_t tags[RSTI_MAX_FRAGMENTS + RST_LANES + 1];
    uint32_t lanes[RSTI_MAX_FRAGMENTS + RST_LANES]; // Those that have a sample.
    // The lanes of each sample, if there are four or the test is late. See rsti_sample_lanes.
    uint16_t sample_pairs[2][RSTI_MAX_FRAGMENTS + RST_LANES][2];
} rsti_fragments;

RST_INLINE uint16_t *rsti_sample_lanes(rsti_fragments *fragments, size_t index, int32_t sample)
{
    return &fragments->sample_pairs[sample / 2][index][sample % 2];
}

// The entries that have fragments, in order. A primitive's rank is its index here. Each run has the
// entry in its high half and the first fragment in its low half, and one more ends the list.
typedef struct rsti_visible {
    uint32_t count;
    // Aligned, because a lone primitive stores at its start over and over, and across two pages
    // that is slow.
    _Alignas(RSTI_CACHE_LINE) uint32_t runs[RSTI_MAX_ENTRIES + 2 * RST_LANES];
} rsti_visible;

_Static_assert(RSTI_MAX_FRAGMENTS <= 0xFFFF && RSTI_MAX_ENTRIES <= 0x7FFF,
               "a run is a positive word");

// shade.c: keeps, of the fragments from `first` to `end`, those that have a sample; they become the
// end of the list. With four samples, this is what sets `lanes`.
void rsti_fragments_compact(rsti_tile *tile, uint32_t first, uint32_t end);

// cover.c: adds the samples of fragments that have just been tested to the chunk's query.
void rsti_fragments_count_passed(rsti_tile *tile, uint32_t first, uint32_t count);

// shade.c: shades and merges all fragments. The entries stay.
void rsti_fragments_shade(rsti_tile *tile);

#endif
