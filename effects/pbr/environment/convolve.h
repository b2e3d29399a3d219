// Blurs a panorama with the GGX lobe of each level.
#ifndef EFFECTS_PBR_ENVIRONMENT_CONVOLVE_H
#define EFFECTS_PBR_ENVIRONMENT_CONVOLVE_H

#include "kernels.h"

#include <rastrum/lane.h>

/// Grids are twice as wide as high, and each is twice as wide as the one before.
enum {
    RSTI_GRIDS = 4,
    RSTI_COARSEST_GRID = 64,
    RSTI_FINEST_GRID = RSTI_COARSEST_GRID << (RSTI_GRIDS - 1)
};

/// The grid whose texels are a little narrower than a blurred level's lobe.
static inline int32_t rsti_grid_of_level(int32_t level)
{
    const int32_t grid = level - (RSTI_BLURRED_LEVELS - RSTI_GRIDS);
    return grid > 0 ? grid : 0;
}

/// The first texel of a level's row, inside the border.
static inline rsti_radiance *rsti_level_row(const rst_environment *environment, int32_t level,
                                            int32_t y)
{
    const ptrdiff_t stride = (ptrdiff_t)environment->widths[level] + 2;
    return environment->texels + (ptrdiff_t)environment->starts[level] + (y + 1) * stride + 1;
}

#if RST_LANES == 4
/// Outside the kernels a vector is one texel.
static inline rst_lane rsti_texel_load(const rst_vec4 *texel)
{
    return rst_lane_load(&texel->x);
}

static inline void rsti_texel_store(rst_vec4 *texel, rst_lane value)
{
    rst_lane_store(&texel->x, value);
}
#endif

/// The angle from the top to the middle of row `y`.
static inline float rsti_row_angle(int32_t y, int32_t height)
{
    return 3.14159265f * ((float)y + 0.5f) / (float)height;
}

/// `flux` is the finest grid: each texel's light (x, y, z) and solid angle (w), in one unit. Fills
/// the environment's cells and its blurred levels, but for their borders.
bool rsti_environment_convolve(rst_environment *environment, rst_context *context,
                               const rsti_environment_kernels *kernels, const rst_vec4 *flux,
                               rst_error *error);

#endif
