// How far a camera must back away from what it aims at, to see it whole.
#ifndef MATH_FIT_H
#define MATH_FIT_H

#include <rastrum/dvec3.h>

#include <stdbool.h>

enum { RSTI_FIT_DIRECTIONS = 6 };

/// From a distance d, a point in the camera's axes is inside the right edge while
/// x <= half_width * (d - z), so that d >= x / half_width + z: one dot product for each edge.
/// Without perspective z has no say, and d scales the picture. The last two directions give a size
/// to something thin that points straight at the camera.
static inline void rsti_fit_directions(double half_width, double half_height, bool perspective,
                                       rst_dvec3 directions[RSTI_FIT_DIRECTIONS])
{
    const double x = 1 / half_width, y = 1 / half_height, z = perspective ? 1 : 0;
    directions[0] = (rst_dvec3){x, 0, z};
    directions[1] = (rst_dvec3){-x, 0, z};
    directions[2] = (rst_dvec3){0, y, z};
    directions[3] = (rst_dvec3){0, -y, z};
    directions[4] = (rst_dvec3){0, 0, perspective ? 1.25 : 1e-3};
    directions[5] = (rst_dvec3){0, 0, -1e-3};
}

/// The least such d, given the greatest dot product of any point with each of those directions.
static inline double rsti_fit_of(const double reach[RSTI_FIT_DIRECTIONS])
{
    double greatest = 0;
    for (int d = 0; d < RSTI_FIT_DIRECTIONS; d++)
        if (reach[d] > greatest) greatest = reach[d];
    return greatest;
}

#endif
