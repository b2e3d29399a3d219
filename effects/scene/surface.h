// What a part draws, with the vertices that it really uses.
#ifndef SCENE_SURFACE_H
#define SCENE_SURFACE_H

#include "affine.h"
#include "kernels.h"

#include <rastrum/draw.h>

typedef struct rsti_surface {
    rst_mesh *mesh; ///< Retained.
    rst_primitive primitive;
    uint32_t first, count; ///< Whole primitives. Zero: there are none.
    rsti_points points;    ///< In the mesh, or in `copy`.
    rst_vec3 *copy;
    rst_box box;
} rsti_surface;

/// Reads the geometry's mesh, primitive and range, and checks them. `context` may be NULL.
bool rsti_surface_init(rsti_surface *surface, const rst_geometry *geometry, rst_context *context,
                       const rst_allocator *allocator, rst_error *error);

/// An all-zero surface is fine.
void rsti_surface_release(rsti_surface *surface, const rst_allocator *allocator);

rst_geometry rsti_surface_geometry(const rsti_surface *surface);

uint32_t rsti_surface_primitive_count(const rsti_surface *surface);

enum { RSTI_TRIANGLES_PER_READ = 128 };

/// The corners of at most that many triangles from `first` on, with a strip's all wound alike.
void rsti_surface_triangles(const rsti_surface *surface, uint32_t first, uint32_t count,
                            rst_vec3 (*corners)[3]);

/// As the `reach` kernel, on the threads of `context`, which may be NULL.
bool rsti_points_reach(rsti_points points, rst_context *context,
                       const rst_vec3 directions[RSTI_DIRECTIONS], float reach[RSTI_DIRECTIONS]);

static inline bool rsti_is_triangles(rst_primitive primitive)
{
    return primitive == RST_TRIANGLES || primitive == RST_TRIANGLE_STRIP;
}

#endif
