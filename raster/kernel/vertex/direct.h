// The first phase's part of the direct paths: finding rectangles, and turning points into dots.
#ifndef RASTER_KERNEL_VERTEX_DIRECT_H
#define RASTER_KERNEL_VERTEX_DIRECT_H

#include "raster/direct.h"
#include "screen.h"

#define rsti_rectangles_cull RST_VARIANT(rsti_rectangles_cull)
#define rsti_dots_collect RST_VARIANT(rsti_dots_collect)
#define rsti_dots_flush RST_VARIANT(rsti_dots_flush)

enum {
    RSTI_SEARCH_ROOM = RSTI_PIECE_PRIMITIVES + 2 * RST_LANES,
    // Dots are sorted by tile when there are this many, between pieces. A point makes up to four.
    RSTI_DOT_THRESHOLD = 16384,
    RSTI_MAX_DOTS = RSTI_DOT_THRESHOLD + 4 * RSTI_PIECE_PRIMITIVES + RST_LANES,
};

// The search of one piece. A half is a triangle with an upright right angle, whose corners are
// named for their places: at the angle, across from it, and above or below it.
typedef struct rsti_rectangle_search {
    // For each triangle: x and y of the angle, and of the corner that would complete the rectangle.
    int32_t angles[2][RSTI_SEARCH_ROOM], missing[2][RSTI_SEARCH_ROOM];
    // Its vertices as 16-bit halves: angle and across; below, and then the triangle's own number.
    int32_t vertices[2][RSTI_SEARCH_ROOM];
    // The same of both halves, wherever one follows the other.
    int32_t pairs[2][2][RSTI_SEARCH_ROOM];
    uint32_t pair_count, count;
    // What was found. One that covers no pixel has no tiles.
    rsti_rectangle rectangles[RSTI_PIECE_PRIMITIVES / 2];
    struct rsti_rectangle_place {
        uint16_t first_triangle;
        bool visible;
        int32_t tiles;
    } places[RSTI_PIECE_PRIMITIVES / 2];
} rsti_rectangle_search;

// The pixels of one draw's points that await sorting.
typedef struct rsti_dots {
    uint32_t count;
    const rsti_pipeline *pipeline;
    uint32_t places[RSTI_MAX_DOTS]; // tile << 16 | word
    float depths[RSTI_MAX_DOTS];
    uint32_t colors[RSTI_MAX_DOTS];
} rsti_dots;

// Sorting costs as much for each tile as for each dot, which a few points do not repay.
RST_INLINE bool rsti_makes_dots(const rsti_draw *draw)
{
    enum { FEWEST_POINTS = 64 };
    return draw->pipeline->makes_dots &&
           draw->geometry->primitive_count * draw->geometry->instance_count >= FEWEST_POINTS;
}

// The pixels of `bounds` that a box in subpixels covers, by the top-left rule.
RST_INLINE rsti_lane_box rsti_covered_pixels(rsti_lane_box box, rsti_box bounds)
{
    const int32_t round_up = RSTI_SUBPIXELS / 2 - 1;
    return (rsti_lane_box){rst_lane_int_max((box.left + round_up) >> RSTI_SUBPIXEL_BITS,
                                            rst_lane_int_splat(bounds.left)),
                           rst_lane_int_max((box.top + round_up) >> RSTI_SUBPIXEL_BITS,
                                            rst_lane_int_splat(bounds.top)),
                           rst_lane_int_min(((box.right + round_up) >> RSTI_SUBPIXEL_BITS) - 1,
                                            rst_lane_int_splat(bounds.right)),
                           rst_lane_int_min(((box.bottom + round_up) >> RSTI_SUBPIXEL_BITS) - 1,
                                            rst_lane_int_splat(bounds.bottom))};
}

struct rsti_binner;

// rectangles.c: rsti_cull for the open piece, whose source is the latest, with each rectangle in
// place of its two triangles. False, having done nothing, if there is none.
bool rsti_rectangles_cull(struct rsti_binner *binner, uint8_t *vertices);

// dots.c: shades the open piece's points and adds them to the dots; sorts those into survivors.
void rsti_dots_collect(struct rsti_binner *binner, const rsti_draw *draw);
void rsti_dots_flush(struct rsti_binner *binner);

#endif
