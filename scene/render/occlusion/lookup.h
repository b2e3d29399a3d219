// Reading a plane of words between its texels.
#ifndef SCENE_OCCLUSION_LOOKUP_H
#define SCENE_OCCLUSION_LOOKUP_H

#include "math/lane_moves.h"

// The two words at each offset.
typedef struct pairs {
    rst_lane_int left, right;
} pairs;

RST_INLINE pairs pairs_at(const void *words, rst_lane_int offsets)
{
    uint32_t list[RST_LANES];
    pairs found;
    rst_lane_int_store(list, offsets);
    rsti_load2(&found.left, &found.right, words, list, sizeof(uint32_t));
    return found;
}

// A place among texels: the first of the four around it, and how far it lies toward the others.
typedef struct between {
    rst_lane_int offset;
    rst_lane2 part;
} between;

RST_INLINE between locate(rst_lane x, rst_lane y, rst_vec2 last, int32_t stride)
{
    x = rst_lane_clamp(x, 0, last.x), y = rst_lane_clamp(y, 0, last.y);
    const rst_lane_int column = rsti_lane_truncate(x), row = rsti_lane_truncate(y);
    return (between){row * stride + column,
                     {x - rst_lane_from_int(column), y - rst_lane_from_int(row)}};
}

#endif
