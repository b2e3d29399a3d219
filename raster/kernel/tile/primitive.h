// A vector of primitives as a tile sees them, for coverage and for interpolation.
#ifndef RASTER_KERNEL_PRIMITIVE_H
#define RASTER_KERNEL_PRIMITIVE_H

#include "tile.h"

typedef struct rsti_primitives {
    rsti_corners at; // Subpixels from the tile's corner.
    rst_lane depth[3], w[3];
    rst_lane area;   // Doubled.
    rst_lane2 first; // Corner 0 in pixels, from the centre of the tile's first pixel.
    // The change of corner 1's and corner 2's weights on the screen, per pixel.
    rst_lane2 steps[2];
} rsti_primitives;

RST_INLINE void rsti_triangle_steps(const rsti_primitives *p, rst_lane2 steps[2])
{
    const rsti_corners *c = &p->at;
    const rst_lane scale = rst_lane_keep(p->area != 0, RSTI_SUBPIXELS / p->area);
    steps[0] = (rst_lane2){rst_lane_from_int(c->y[2] - c->y[0]) * scale,
                           rst_lane_from_int(c->x[0] - c->x[2]) * scale};
    steps[1] = (rst_lane2){rst_lane_from_int(c->y[0] - c->y[1]) * scale,
                           rst_lane_from_int(c->x[1] - c->x[0]) * scale};
}

// Pixels are projected onto the line. One shorter than a pixel counts as that long, or its ends'
// values would be extrapolated without bound.
RST_INLINE void rsti_line_steps(const rsti_primitives *p, rst_lane2 steps[2])
{
    const rst_lane x = rst_lane_from_int(p->at.x[1] - p->at.x[0]),
                   y = rst_lane_from_int(p->at.y[1] - p->at.y[0]);
    const rst_lane scale =
        RSTI_SUBPIXELS /
        rst_lane_max(x * x + y * y, rst_lane_splat(RSTI_SUBPIXELS * RSTI_SUBPIXELS));
    steps[0] = (rst_lane2){x * scale, y * scale};
    steps[1] = (rst_lane2){{0}, {0}};
}

// Four words from one corner of each entry, `offset` bytes into the vertex.
RST_INLINE void rsti_corner_load(rst_lane_int words[4], const rsti_entry *entries, int corner,
                                 size_t offset)
{
#define WORDS_OF(i) rsti_quad_load(entries[i].corners[corner] + offset)
    RSTI_LOAD4(words, WORDS_OF);
#undef WORDS_OF
}

RST_INLINE void rsti_primitives_load(rsti_primitives *p, const rsti_tile *tile,
                                     const rsti_pipeline *pipeline, const rsti_entry *entries)
{
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        rst_lane_int words[4];
        rsti_corner_load(words, entries, k, 0);
        p->at.x[k] = words[0] - tile->box.left * RSTI_SUBPIXELS;
        p->at.y[k] = words[1] - tile->box.top * RSTI_SUBPIXELS;
        p->depth[k] = (rst_lane)words[2];
        p->w[k] = (rst_lane)words[3];
    }
    p->area = rsti_doubled_area(&p->at);
    p->first.x = rst_lane_from_int(p->at.x[0] - RSTI_SUBPIXELS / 2) * (1.0f / RSTI_SUBPIXELS);
    p->first.y = rst_lane_from_int(p->at.y[0] - RSTI_SUBPIXELS / 2) * (1.0f / RSTI_SUBPIXELS);
    if (pipeline->shape == RSTI_TRIANGLE)
        rsti_triangle_steps(p, p->steps);
    else
        rsti_line_steps(p, p->steps);
}

// The change per pixel of a value that corners 1 and 2 add these amounts to.
RST_INLINE rst_lane2 rsti_gradient(const rst_lane2 steps[2], rst_lane second, rst_lane third)
{
    return (rst_lane2){steps[0].x * second + steps[1].x * third,
                       steps[0].y * second + steps[1].y * third};
}

RST_INLINE rst_lane2 rsti_depth_steps(const rsti_primitives *p, const rst_lane2 steps[2])
{
    return rsti_gradient(steps, p->depth[1] - p->depth[0], p->depth[2] - p->depth[0]);
}

// The steps in x and y, and in z the biased depth at the centre of the tile's first pixel.
RST_INLINE rst_lane3 rsti_depth_plane(const rsti_primitives *p, const rsti_pipeline *pipeline)
{
    const rst_lane2 steps = rsti_depth_steps(p, p->steps);
    rst_lane origin = p->depth[0] - (steps.x * p->first.x + steps.y * p->first.y);
    if (pipeline->biased) {
        // A wireframe's edges take the slope of their triangle.
        rst_lane2 of_triangle[2];
        rsti_triangle_steps(p, of_triangle);
        const rst_lane2 slope = pipeline->wireframe ? rsti_depth_steps(p, of_triangle) : steps;
        const rst_lane steepest = rst_lane_max(rst_lane_abs(slope.x), rst_lane_abs(slope.y));
        const rst_state *state = &pipeline->key.state;
        origin += pipeline->depth_sign * (state->depth_bias + state->slope_depth_bias * steepest);
    }
    return (rst_lane3){steps.x, steps.y, origin};
}

#endif
