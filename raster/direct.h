// Upright rectangles and small points need no edges, gradients or pixel stage. The first phase
// leaves them in these forms, which a tile paints straight into its planes.
#ifndef RASTER_DIRECT_H
#define RASTER_DIRECT_H

#include "pipeline.h"

// One colour, or a texel to each pixel times one colour.
typedef struct rsti_rectangle {
    uint16_t left, right, top, bottom; // Pixels, with both ends included.
    int32_t red_blue, green_alpha;     // As in a lane of rst_lane_color.
    // The top row's place in the texture's first strip, or NULL for a fill.
    const uint32_t *texels;
    uint16_t column;      // Of the left pixel's texel, counted from the border.
    uint16_t column_step; // See rsti_strip_length.
    bool reversed_x, reversed_y;
    bool tinted;
    uint8_t blend; // An rst_blend.
} rsti_rectangle;

// One pixel of an opaque point.
typedef struct rsti_dot_pixel {
    uint32_t word; // Its place in a plane of its tile.
    float depth;
    uint32_t color;
} rsti_dot_pixel;

// In the bins these stand in for the draws' own pipelines, with the records above as vertices. A
// rectangle is a primitive's first corner. Dots run from its first corner up to its second, and
// their source's `uniforms` is the draw's pipeline.
extern const rsti_pipeline rsti_rectangle_pipeline, rsti_dot_pipeline;

// Sets `makes_rectangles` and `makes_dots` from the rest of the pipeline.
void rsti_direct_paths_choose(rsti_pipeline *pipeline, rst_pass_info pass);

#endif
