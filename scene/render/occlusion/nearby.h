// What the camera sees near each point: how much of the sky that hides, and the light that it
// sends.
#ifndef SCENE_OCCLUSION_NEARBY_H
#define SCENE_OCCLUSION_NEARBY_H

#include "scene/render/queue.h"

enum {
    RSTI_HORIZON_PATTERNS = 4, ///< Rows take turns, and smoothing then mixes them.
    RSTI_MOST_HORIZON_TAPS = 16 * 14,
    RSTI_NEARBY_BORDER = 1, ///< Rows above and below the grid.
};

/// The distance of a cell that shows nothing.
#define RSTI_EMPTY_DISTANCE 1e20f

/// The planes of a result: the share of the sky that is hidden, and that share times the red, green
/// and blue light of what hides it.
enum { RSTI_HIDDEN, RSTI_HIDING_LIGHT, RSTI_NEARBY_PLANES = RSTI_HIDING_LIGHT + 3 };

/// A grid of square cells over the picture. The cell at (x, y), seen at distance z, lies at
/// `(corner + (x, -y)) * cell * w` in view space, where w is z in a perspective and otherwise 1.
typedef struct rsti_nearby {
    rsti_camera camera; ///< With a pixel for each cell.
    int32_t stride;     ///< It leaves room for taps beyond either end of a row.
    double unit;        ///< The length in the world that these distances count as 1.
    float cell;
    rst_vec2 corner;
    float depth_slope, depth_offset; ///< Of the projection, in `unit`s.

    float reach; ///< In cells.
    int32_t directions, steps;
    rst_point taps[RSTI_HORIZON_PATTERNS][RSTI_MOST_HORIZON_TAPS];

    int32_t plane_count; ///< Of the result: 1 without light.
    /// Each points at cell (0, 0).
    float *distances, *light[3], *rough[RSTI_NEARBY_PLANES], *result[RSTI_NEARBY_PLANES];
    /// With light: for the caller to draw the cells' radiance into, and the most of it that counts.
    rst_image picture;
    float brightest;
    float *memory;
    size_t capacity;
} rsti_nearby;

/// Lays out the grid, and draws its distances. With light it looks further and more closely.
bool rsti_nearby_start(rsti_nearby *nearby, rst_context *context, const rsti_camera *camera,
                       const rsti_queue *seen, bool with_light, rst_error *error);

/// In a perspective, and before it is finished: about the median distance of what the cells show,
/// in the world. Infinite if they show nothing.
double rsti_nearby_median(const rsti_nearby *nearby);

/// Fills `result`.
void rsti_nearby_finish(const rsti_nearby *nearby, rst_context *context);

/// Of what the cells show, by its area in the world. Call it once they are finished, with light.
rst_vec3 rsti_nearby_mean_light(const rsti_nearby *nearby);

void rsti_nearby_release(rsti_nearby *nearby, const rst_allocator *allocator);

/// One step over all rows.
typedef struct rsti_sweep rsti_sweep;
struct rsti_sweep {
    const rsti_nearby *nearby;
    void (*step)(const rsti_sweep *sweep, int32_t y);
    float *const *from, *const *to; ///< For smoothing.
    int32_t spacing;
};

/// horizons.c. Each needs the one before it to be done in all rows.
typedef struct rsti_horizon_kernels {
    void (*find_distances)(const rsti_sweep *sweep, int32_t y);
    void (*find_horizons)(const rsti_sweep *sweep, int32_t y);
    void (*smooth)(const rsti_sweep *sweep, int32_t y);
} rsti_horizon_kernels;

extern const rsti_horizon_kernels *const rsti_horizon_variants[RST_ISA_COUNT];

#endif
