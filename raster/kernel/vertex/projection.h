// From clip space to the screen.
#ifndef RASTER_KERNEL_VERTEX_PROJECTION_H
#define RASTER_KERNEL_VERTEX_PROJECTION_H

#include "binner.h"

#define rsti_batch_shade RST_VARIANT(rsti_batch_shade)

enum { RSTI_BATCH_VERTICES = 128 };
_Static_assert(RSTI_BATCH_VERTICES <= RST_BATCH_VECTORS * RST_LANES, "a batch holds them");

// vertex.c: fetches and shades the piece's vertices from `first` on, as far as its batch holds
// them.
void rsti_batch_shade(rsti_open_piece *open, const rsti_round *round, const rsti_draw *draw,
                      const void *uniforms, uint32_t first);

// What needs no clipping, in subpixels.
typedef struct rsti_band {
    float low, high[2];
} rsti_band;

RST_INLINE rsti_band rsti_band_of(rst_pass_info pass)
{
    enum { BAND = RSTI_GUARD_BAND - RSTI_GUARD_MARGIN };
    return (rsti_band){-BAND * RSTI_SUBPIXELS,
                       {(float)((pass.width + BAND) * RSTI_SUBPIXELS),
                        (float)((pass.height + BAND) * RSTI_SUBPIXELS)}};
}

typedef struct rsti_projected {
    rst_lane x, y, depth;
    rst_mask inside; // The band and the depth range. Elsewhere the rest means nothing.
} rsti_projected;

RST_INLINE rsti_projected rsti_project(rst_lane4 p, const rsti_pipeline *pipeline, rsti_band band)
{
    const rst_lane x = p.x / p.w * pipeline->scale[0] + pipeline->offset[0];
    const rst_lane y = p.y / p.w * pipeline->scale[1] + pipeline->offset[1];
    const rst_lane depth = p.z / p.w * pipeline->scale[2] + pipeline->offset[2];
    const rst_mask within_depths = pipeline->key.state.depth_clamp
                                       ? (p.w > 0) & (rst_lane_abs(depth) <= RSTI_DEPTH_LIMIT)
                                       : (p.z >= 0) & (p.z <= p.w);
    return (rsti_projected){x, y, depth,
                            within_depths & (p.w <= 0x1.fffffep127f) & (x >= band.low) &
                                (x <= band.high[0]) & (y >= band.low) & (y <= band.high[1])};
}

#endif
