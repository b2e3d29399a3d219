// Splits polygons into triangles.
#ifndef MODEL_POLYGON_H
#define MODEL_POLYGON_H

#include "loader.h"

#include <math.h>

/// Positions are the first three floats of each `stride` bytes.
typedef struct rsti_positions {
    const void *data;
    size_t stride, count;
} rsti_positions;

static inline const float *rsti_position(rsti_positions positions, size_t index)
{
    return (const float *)((const uint8_t *)positions.data + index * positions.stride);
}

static inline bool rsti_is_finite_position(const float position[3])
{
    return isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]);
}

/// `corners` ends with `count` corners (3 or more) of `words` uint32_t each, the first of which is
/// the index of a position. Replaces them with the corners of count - 2 triangles that keep the
/// polygon's winding and stay inside it. A convex polygon becomes a fan from its first corner.
/// `work` is memory that a thread reuses from polygon to polygon. `context` (may be NULL) can
/// cancel. Exported for rastrum-import.
bool rsti_triangulate(rst_context *context, const rst_allocator *allocator, rsti_array *work,
                      rsti_positions positions, rsti_array *corners, size_t count, size_t words,
                      rst_error *error);

/// A hash of a polygon's positions, with corners as above. It is the same from any first corner and
/// negated by reversing them, so the marks of faces that all have reversed twins sum to zero.
uint64_t rsti_winding_mark(rsti_positions positions, const uint32_t *corners, size_t count,
                           size_t words);

/// The cross product of a triangle's edges, in doubles since floats overflow at unusual scales.
void rsti_triangle_normal(const float *a, const float *b, const float *c, double normal[3]);

#endif
