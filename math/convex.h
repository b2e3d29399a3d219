// Boxes and frusta as the space behind six planes, which come in opposite pairs. Working from
// planes and edges, never corners, lets a frustum be infinite.
#ifndef MATH_CONVEX_H
#define MATH_CONVEX_H

#include "precise.h"

#include <rastrum/bounds.h>

enum { CONVEX_PLANES = 6, CONVEX_EDGES = 12 };

// The points `origin + direction * t` for t from `start` to `end`, which may be infinite.
typedef struct segment {
    rst_dvec3 origin, direction;
    double start, end;
    int entered; // The plane that last moved `start`, or -1.
} segment;

void rsti_box_planes(rst_box box, rst_plane planes[CONVEX_PLANES]);

// The whole line where two planes meet. False if they do not.
bool rsti_planes_meet(rst_plane a, rst_plane b, segment *line);

// Keeps the part behind all the planes. False if nothing is left.
bool rsti_convex_clip(const rst_plane planes[CONVEX_PLANES], segment *part);

// Returns how many there are.
int rsti_convex_edges(const rst_plane planes[CONVEX_PLANES], segment edges[CONVEX_EDGES]);

bool rsti_convex_intersects(const rst_plane a[CONVEX_PLANES], const rst_plane b[CONVEX_PLANES]);
rst_containment rsti_convex_contains(const rst_plane outer[CONVEX_PLANES],
                                     const rst_plane inner[CONVEX_PLANES]);

// The normals have unit length.
bool rsti_convex_is_within(const rst_plane planes[CONVEX_PLANES], rst_dvec3 point, double distance);

// The corner of a box that lies farthest against a direction.
static inline rst_vec3 hindmost_corner(rst_box box, rst_vec3 direction)
{
    return (rst_vec3){direction.x < 0 ? box.max.x : box.min.x,
                      direction.y < 0 ? box.max.y : box.min.y,
                      direction.z < 0 ? box.max.z : box.min.z};
}

static inline rst_vec3 foremost_corner(rst_box box, rst_vec3 direction)
{
    return hindmost_corner((rst_box){box.max, box.min}, direction);
}

#endif
