// A coarse grid of the points that a camera sees, to which shadow maps can be fitted.
#ifndef SCENE_SHADOWS_SIGHT_H
#define SCENE_SHADOWS_SIGHT_H

#include "scene/render/queue.h"

enum { RSTI_SIGHT_SIDE = 96, RSTI_SIGHT_CELLS = RSTI_SIGHT_SIDE * RSTI_SIGHT_SIDE };

typedef struct rsti_sight {
    rsti_camera camera;                ///< With a pixel to a cell.
    float distances[RSTI_SIGHT_CELLS]; ///< Along the view axis. Zero: nothing is seen.
} rsti_sight;

/// `seen` is the camera's queue.
bool rsti_sight_render(rsti_sight *sight, rst_context *context, const rsti_camera *camera,
                       const rsti_queue *seen, rst_error *error);

/// Fills empty cells with a rectangle in the world, given as a flat box.
void rsti_sight_add_floor(rsti_sight *sight, const rsti_affine *floor);

/// In view space.
rst_dvec3 rsti_sight_point(const rsti_sight *sight, int32_t cell, double distance);

#endif
