// Occlusion by what the camera sees nearby, found from a picture of distances.
#ifndef SCENE_OCCLUSION_NEARBY_H
#define SCENE_OCCLUSION_NEARBY_H

#include "scene/render/queue.h"

enum {
    RSTI_HORIZON_DIRECTIONS = 8,
    RSTI_HORIZON_STEPS = 7,
    RSTI_HORIZON_PATTERNS = 4, ///< Rows take turns, and smoothing then mixes them.
    RSTI_NEARBY_BORDER = 2,    ///< Rows above and below the grid.
};

/// The distance of a cell that shows nothing.
#define RSTI_EMPTY_DISTANCE 1e20f

/// A grid of square cells over the picture. The cell at (x, y), seen at distance z, lies at
/// `(corner + (x, -y)) * cell * w` in view space, where w is z in a perspective and otherwise 1.
typedef struct rsti_nearby {
    int32_t width, height;
    int32_t margin, stride; ///< Cells before each row, and from row to row.
    bool perspective;
    double unit; ///< The length in the world that these distances count as 1.
    float cell;
    rst_vec2 corner;
    float reach;                     ///< In cells.
    float depth_slope, depth_offset; ///< Of the projection, in `unit`s.
    rst_point taps[RSTI_HORIZON_PATTERNS][RSTI_HORIZON_DIRECTIONS][RSTI_HORIZON_STEPS];

    /// Each points at cell (0, 0). The last two hold the share of the sky that is open.
    float *distances, *rough, *open;
    float *memory;
    size_t capacity;
} rsti_nearby;

/// `reach` is a share of the picture's longer side.
bool rsti_nearby_render(rsti_nearby *nearby, rst_context *context, const rsti_camera *camera,
                        const rsti_queue *seen, float reach, rst_error *error);

void rsti_nearby_release(rsti_nearby *nearby, const rst_allocator *allocator);

/// horizons.c: each step does one row, and needs the step before it to be done in all.
typedef struct rsti_horizon_kernels {
    void (*steps[3])(const rsti_nearby *nearby, int32_t y);
} rsti_horizon_kernels;

extern const rsti_horizon_kernels *const rsti_horizon_variants[RST_ISA_COUNT];

#endif
