// What a mesh keeps of the triangles in each run of RSTI_PIECE_INDICES indices.
#ifndef RASTER_PIECE_BOUNDS_H
#define RASTER_PIECE_BOUNDS_H

#include <rastrum/types.h>

// Fewer triangles are about as quick to shade as to judge.
enum { RSTI_FEWEST_FORESEEN = 128 };

typedef struct rsti_piece_bounds {
    bool is_finite; // Otherwise the rest means nothing.
    rst_vec3 low, high;
    float longest_edge;

    // With n = (second - first) x (third - first), for each triangle whose corners differ:
    rst_vec3 axis;
    float cosine;   // n . axis >= cosine |n|. Unless it is positive, the cone means nothing.
    float thinness; // The perimeter <= thinness |n|.
} rsti_piece_bounds;

// A facet says the same of one triangle, in a word. The low three bytes are 127 n / |n|, signed,
// and the top one is the exponent of a float that is at least its thinness. Zero: two corners are
// equal. Its normal is off by sqrt(3) / 254 and by 2^-10, which leaves 2^-13 of this for a test's
// rounding.
#define RSTI_FACET_ERROR 0x1.04p-7

#endif
