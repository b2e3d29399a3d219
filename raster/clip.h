// Clips one primitive in homogeneous space, against the depth range and the guard band.
#ifndef RASTER_CLIP_H
#define RASTER_CLIP_H

#include "round.h"

// A vertex that cannot be projected has this for `x`, and RSTI_OUTSIDE_ bits for `y`.
enum { RSTI_UNPROJECTED = INT32_MIN };

enum {
    RSTI_OUTSIDE_NEAR = 1,
    RSTI_OUTSIDE_FAR = 2,
    RSTI_OUTSIDE_LEFT = 4,
    RSTI_OUTSIDE_RIGHT = 8,
    RSTI_OUTSIDE_TOP = 16,
    RSTI_OUTSIDE_BOTTOM = 32,
    RSTI_OUTSIDE_NUMBERS = 64, // Infinite or NaN.
};

enum {
    RSTI_CLIP_PLANES = 6,
    RSTI_MAX_CLIPPED = 3 + RSTI_CLIP_PLANES,
    // Vertices are sent here from this many pixels inside the guard band, so that rounding never
    // lets a primitive and its neighbour disagree about a vertex that both keep.
    RSTI_GUARD_MARGIN = 64,
};

// With `depth_clamp` a vertex keeps a depth outside the viewport's range, so that each pixel clamps
// its own. Only this limit holds, which keeps the depth's plane finite: times two coordinates of
// 2^23 subpixels, it is still far below 2^127.
#define RSTI_DEPTH_LIMIT 0x1p40f

typedef struct rsti_clip_corner {
    rst_vec4 position;
    const rsti_screen_vertex *shaded;
} rsti_clip_corner;

// Writes the vertices of what remains, a convex polygon or a line, and returns their number.
// `vertices` has room for RSTI_MAX_CLIPPED.
uint32_t rsti_clip(const rsti_pipeline *pipeline, rst_pass_info pass,
                   const rsti_clip_corner *corners, uint8_t *vertices);

#endif
