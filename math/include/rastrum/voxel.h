/// Grids of cubes: the cells along a ray, and the chunks in view.
#ifndef RASTRUM_VOXEL_H
#define RASTRUM_VOXEL_H

#include <rastrum/bounds.h>

RST_BEGIN_DECLS

/// The unit cube whose least corner is at these coordinates.
typedef struct rst_cell {
    int32_t x, y, z;
} rst_cell;

typedef struct rst_voxel_hit {
    rst_cell cell;
    rst_cell face; ///< The outward normal of the face entered; zero in the first cell.
    float distance;
} rst_voxel_hit;

/// The state of a traversal. Its fields are private.
typedef struct rst_voxel_walk {
    double origin[3], direction[3], crossing[3];
    int32_t cell[3];
    float max_distance;
    bool started, finished;
} rst_voxel_walk;

/// Visits, in order, the cell where the ray starts and every cell that it enters up to and at
/// `max_distance`. Each shares a face with the one before; ties go to X, then Y. The walk also
/// ends where coordinates leave 32 bits. A ray that is not finite visits nothing.
///
///     rst_voxel_walk walk = rst_voxel_walk_begin(ray, 8);
///     for (rst_voxel_hit hit; rst_voxel_walk_next(&walk, &hit);) ...
RST_API rst_voxel_walk rst_voxel_walk_begin(rst_ray ray, float max_distance);
RST_API bool rst_voxel_walk_next(rst_voxel_walk *walk, rst_voxel_hit *hit);

/// Finds the first cell of that walk for which `is_solid` holds. A miss leaves `hit` alone.
RST_API bool rst_ray_cast_voxels(rst_ray ray, float max_distance,
                                 bool (*is_solid)(void *user, rst_cell cell), void *user,
                                 rst_voxel_hit *hit);

RST_API bool rst_cell_equals(rst_cell a, rst_cell b);

/// rst_frustum_may_intersect_box for the box from `chunk * size` to `(chunk + 1) * size`.
RST_API bool rst_frustum_may_intersect_chunk(const rst_frustum *frustum, rst_cell chunk,
                                             rst_vec3 size);
/// For worlds too large for floats: the frustum is that of a camera at the origin, and `camera`
/// is where it really stands.
RST_API bool rst_frustum_may_intersect_chunk_relative(const rst_frustum *frustum, rst_cell chunk,
                                                      rst_vec3 size, const double camera[3]);

RST_END_DECLS

#endif
