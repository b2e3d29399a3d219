// A place among one tile's primitives, which lie in a chain of bins.
#ifndef RASTER_KERNEL_TILE_READER_H
#define RASTER_KERNEL_TILE_READER_H

#include "chunk.h"

typedef struct rsti_reader {
    const rsti_bins *bins; // NULL at the end.
    const rsti_primitive *next, *end;
    int32_t tile;
} rsti_reader;

// At the tile's first primitive in these bins or later ones.
static inline rsti_reader rsti_read_from(const rsti_bins *bins, int32_t tile)
{
    for (; bins; bins = bins->next) {
        const uint32_t place = (uint32_t)tile - bins->first_tile;
        if (place < bins->tile_count && bins->starts[place] != bins->starts[place + 1])
            return (rsti_reader){bins, bins->primitives + bins->starts[place],
                                 bins->primitives + bins->starts[place + 1], tile};
    }
    return (rsti_reader){0};
}

RST_INLINE const rsti_pipeline *rsti_next_pipeline(const rsti_reader *at)
{
    return at->bins->sources[at->next->source].pipeline;
}

RST_INLINE rsti_entry rsti_entry_of(const rsti_vertex_source *source, rsti_primitive primitive,
                                    size_t vertex_size)
{
    return (rsti_entry){{source->vertices + primitive.corners[0] * vertex_size,
                         source->vertices + primitive.corners[1] * vertex_size,
                         source->vertices + primitive.corners[2] * vertex_size},
                        source};
}

// Repeats the entry before `end` for a whole vector.
RST_INLINE void rsti_entries_pad(rsti_entry *end)
{
    const rsti_entry last = end[-1];
    for (int i = 0; i < RST_LANES; i++)
        end[i] = last;
}

#endif
