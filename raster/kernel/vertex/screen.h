// Snapped vertices in lanes: what binning and tile setup both work out from them.
#ifndef RASTER_KERNEL_SCREEN_H
#define RASTER_KERNEL_SCREEN_H

#include "math/lane_moves.h"
#include "raster/round.h"

#include <rastrum/shader.h>

#define RSTI_UNROLL _Pragma("GCC unroll 16")

enum { RSTI_CACHE_LINE = 64 };

// Any address will do, so it is worked out as a number.
RST_INLINE void rsti_prefetch(uintptr_t address)
{
    __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
}

// Likewise, but only as far as the second-level cache.
RST_INLINE void rsti_prefetch_far(uintptr_t address)
{
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
}

RST_INLINE int32_t rsti_vectors_for(uint32_t count)
{
    return (int32_t)((count + RST_LANES - 1) / RST_LANES);
}

// The first `count` lanes, or all of them.
RST_INLINE uint32_t rsti_first_lanes(uint32_t count)
{
    return count < RST_LANES ? (1u << count) - 1 : RST_ALL_LANES;
}

// a * b + c * d, exact in `wrapped` wherever `estimate` says that it fits 32 bits.
typedef struct rsti_wide_sum {
    rst_lane_int wrapped;
    rst_lane estimate;
} rsti_wide_sum;

RST_INLINE rsti_wide_sum rsti_sum_of_products(rst_lane_int a, rst_lane_int b, rst_lane_int c,
                                              rst_lane_int d)
{
    return (rsti_wide_sum){
        (rst_lane_int)((rst_lane_uint)a * (rst_lane_uint)b + (rst_lane_uint)c * (rst_lane_uint)d),
        rst_lane_from_int(a) * rst_lane_from_int(b) + rst_lane_from_int(c) * rst_lane_from_int(d)};
}

typedef struct rsti_corners {
    rst_lane_int x[3], y[3];
} rsti_corners;

// Twice the area in square subpixels, positive if clockwise. Its sign is exact: differences stay
// under 2^23 and are exact as floats, so each product is under 2^46 and the estimate is off by less
// than 2^24. Under 2^30 the true value therefore fits `wrapped`; over it the error cannot flip a
// sign.
RST_INLINE rst_lane rsti_doubled_area(const rsti_corners *c)
{
    const rsti_wide_sum area = rsti_sum_of_products(c->x[1] - c->x[0], c->y[2] - c->y[0],
                                                    c->x[0] - c->x[2], c->y[1] - c->y[0]);
    return rst_lane_select(rst_lane_abs(area.estimate) < 0x1p30f, rst_lane_from_int(area.wrapped),
                           area.estimate);
}

typedef struct rsti_lane_box {
    rst_lane_int left, top, right, bottom;
} rsti_lane_box;

// Pixel i has its centre at 256 i + 128, so the first is ceil((least - reach - 128) / 256) and the
// last floor((most + reach - 128) / 256).
RST_INLINE void rsti_pixel_range(const rst_lane_int at[3], int32_t reach, int32_t low, int32_t high,
                                 rst_lane_int *first, rst_lane_int *last)
{
    const rst_lane_int least = rst_lane_int_min(rst_lane_int_min(at[0], at[1]), at[2]);
    const rst_lane_int most = rst_lane_int_max(rst_lane_int_max(at[0], at[1]), at[2]);
    const int32_t half = RSTI_SUBPIXELS / 2;
    *first = rst_lane_int_max((least + (half - 1 - reach)) >> RSTI_SUBPIXEL_BITS,
                              rst_lane_int_splat(low));
    *last =
        rst_lane_int_min((most + (reach - half)) >> RSTI_SUBPIXEL_BITS, rst_lane_int_splat(high));
}

// The pixels of `bounds` whose centres are within `reach` of the corners' box.
RST_INLINE rsti_lane_box rsti_pixel_box(const rsti_corners *c, int32_t reach, rsti_box bounds)
{
    rsti_lane_box box;
    rsti_pixel_range(c->x, reach, bounds.left, bounds.right, &box.left, &box.right);
    rsti_pixel_range(c->y, reach, bounds.top, bounds.bottom, &box.top, &box.bottom);
    return box;
}

// Half the side of points with these values in place of w, in subpixels.
RST_INLINE rst_lane_int rsti_point_reach(const rsti_pipeline *pipeline, rst_lane sizes)
{
    if (!pipeline->sized_points) return rst_lane_int_splat(pipeline->point_reach);
    return rsti_lane_truncate(
        rst_lane_clamp(sizes, 1, RST_MAX_POINT_SIZE) * (RSTI_SUBPIXELS / 2.0f) + 0.5f);
}

// Moves the first two corners of such points to those of their squares, and returns the reach that
// is left to give rsti_pixel_box.
RST_INLINE int32_t rsti_spread_points(rsti_corners *c, const rsti_pipeline *pipeline,
                                      rst_lane sizes)
{
    const rst_lane_int reach = rsti_point_reach(pipeline, sizes);
    c->x[0] -= reach, c->y[0] -= reach, c->x[1] += reach, c->y[1] += reach;
    return pipeline->reach - pipeline->point_reach;
}

#endif
