// What the pixel stage needs from the sampler beyond <rastrum/shader.h>.
#ifndef RASTER_KERNEL_SAMPLE_H
#define RASTER_KERNEL_SAMPLE_H

#include "raster/kernel/vertex/screen.h"

#define rsti_sample_footprints RST_VARIANT(rsti_sample_footprints)
#define rsti_sample_cube_gradient RST_VARIANT(rsti_sample_cube_gradient)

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

// For a flat texture without anisotropy.
void rsti_sample_footprints(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                            const rst_lane *footprints, rst_lane_color *texels);

void rsti_sample_cube_gradient(const rst_bound_texture *texture, int32_t count,
                               const rst_lane3 *directions, const rst_lane3 *ddx,
                               const rst_lane3 *ddy, rst_lane_color *texels);

#endif
