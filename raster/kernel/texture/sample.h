// What the pixel stage needs from the sampler beyond <rastrum/shader.h>.
#ifndef RASTER_KERNEL_SAMPLE_H
#define RASTER_KERNEL_SAMPLE_H

#include "filter.h"

#define rsti_choose_level RST_VARIANT(rsti_choose_level)
#define rsti_sample_levels RST_VARIANT(rsti_sample_levels)
#define rsti_sample_footprints RST_VARIANT(rsti_sample_footprints)
#define rsti_sample_gradients RST_VARIANT(rsti_sample_gradients)
#define rsti_sample_gradients3 RST_VARIANT(rsti_sample_gradients3)

// Bits, so that a function can accept several. Arrays and volumes are layered.
enum { RSTI_FLAT = 1, RSTI_CUBE = 2, RSTI_LAYERED = 4 };

RST_INLINE uint32_t rsti_shape_of(const rst_bound_texture *texture)
{
    const rst_texture_info *info = &texture->texels->info;
    return info->cube ? RSTI_CUBE : info->layers ? RSTI_LAYERED : RSTI_FLAT;
}

RST_INLINE void rsti_results_clear(rsti_results results, int32_t count)
{
    if (count > 0 && results.floats)
        memset(results.floats, 0, (size_t)count * sizeof *results.floats);
    if (count > 0 && results.colors)
        memset(results.colors, 0, (size_t)count * sizeof *results.colors);
}

// The squared length, in texels, of a change of coordinates.
RST_INLINE rst_lane rsti_squared_texels(const rst_bound_texture *texture, rst_lane2 change)
{
    const rst_lane u = change.x * (float)texture->texels->info.width;
    const rst_lane v = change.y * (float)texture->texels->info.height;
    return u * u + v * v;
}

// The squared length of a pixel's longer side, in texels.
RST_INLINE rst_lane rsti_footprint(const rst_bound_texture *texture, rst_lane2 ddx, rst_lane2 ddy)
{
    return rst_lane_max(rsti_squared_texels(texture, ddx), rsti_squared_texels(texture, ddy));
}

// detail.c: these choose the lookup's levels, and give results in either form. `levels` may be NULL
// for 0. Only gradients can be anisotropic.
void rsti_sample_levels(const rsti_lookup *lookup, const rst_lane *levels, rsti_results results);
void rsti_sample_footprints(const rsti_lookup *lookup, const rst_lane *footprints,
                            rsti_results results);
void rsti_sample_gradients(const rsti_lookup *lookup, const rst_lane2 *ddx, const rst_lane2 *ddy,
                           rsti_results results);

// The levels of pixels that all have one footprint, and one tap.
typedef struct rsti_level_pair {
    int32_t skipped; // As in a lookup.
    int32_t weight;  // Of the next level, in 256ths.
} rsti_level_pair;

rsti_level_pair rsti_choose_level(const rst_bound_texture *texture, float footprint);

// sample.c: rst_sample_gradient3. It reads the gradients only if the texture `needs_level`.
void rsti_sample_gradients3(const rst_bound_texture *texture, int32_t count, const rst_lane3 *uvw,
                            const rst_lane3 *ddx, const rst_lane3 *ddy, rsti_results results);

#endif
