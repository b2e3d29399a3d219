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
    float cosine;     // n . axis >= cosine |n|. Unless it is positive, these mean nothing.
    float least_area; // |n| >= least_area.
    float thinness;   // The perimeter <= thinness |n|.
} rsti_piece_bounds;

#endif
