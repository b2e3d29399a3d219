// Callers' index arrays, and the form in which the kernels read them.
#ifndef RASTER_INDICES_H
#define RASTER_INDICES_H

#include "math/lane_moves.h"
#include <rastrum/memory.h>

enum {
    // Draws are cut into pieces at multiples of this many indices.
    RSTI_PIECE_INDICES = 3072,
    // Our copies end with this many zeros, since kernels read whole vectors of primitives.
    RSTI_INDEX_PADDING = 64,
};

typedef struct rsti_index_array {
    const uint8_t *data; // NULL: not indexed.
    uint32_t count;
    uint32_t width; // Bytes.
} rsti_index_array;

// Both ends are included.
typedef struct rsti_span {
    uint32_t low, high;
} rsti_span;

#define RSTI_EMPTY_SPAN ((rsti_span){UINT32_MAX, 0})

static inline rsti_span rsti_span_union(rsti_span a, rsti_span b)
{
    return (rsti_span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

bool rsti_index_array_check(rst_bytes indices, rst_bytes indices16, rsti_index_array *array,
                            rst_error *error);

// Widens `count` indices from `first` on into `copy`.
void rsti_index_array_copy(uint32_t *copy, rsti_index_array array, uint32_t first, uint32_t count);

static inline void rsti_indices_pad(uint32_t *indices, uint32_t count)
{
    memset(indices + count, 0, RSTI_INDEX_PADDING * sizeof *indices);
}

// `count` is at least 1, and the indices are padded.
RST_INLINE rsti_span rsti_index_span(const uint32_t *indices, uint32_t count)
{
    // Flipping the top bit lets signed comparisons order unsigned numbers.
    const rst_lane_int first = rst_lane_int_splat((int32_t)indices[0]);
    rst_lane_int low = first ^ INT32_MIN, high = low;
    for (uint32_t i = 0; i < count; i += RST_LANES) {
        rst_lane_int index = rst_lane_int_load(indices + i);
        if (i + RST_LANES > count)
            index = rst_lane_int_select(rst_lane_index() < (int32_t)(count - i), index, first);
        low = rst_lane_int_min(low, index ^ INT32_MIN);
        high = rst_lane_int_max(high, index ^ INT32_MIN);
    }
    return (rsti_span){(uint32_t)(rsti_least_lane(low) ^ INT32_MIN),
                       (uint32_t)(rsti_greatest_lane(high) ^ INT32_MIN)};
}

#endif
