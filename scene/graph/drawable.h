// What a part draws, with the vertices that it really uses.
#ifndef SCENE_DRAWABLE_H
#define SCENE_DRAWABLE_H

#include "effects/affine.h"
#include "effects/pbr/pbr_draw.h"
#include "kernels.h"

#include <rastrum/scene.h>

#include <math.h>

typedef struct rsti_drawable {
    rst_mesh *mesh; ///< Retained.
    rst_primitive primitive;
    uint32_t first, count; ///< Whole primitives. Zero: there are none.
    rsti_points points;    ///< Each once: in the mesh, or in `copy`.
    rst_vec3 *copy;
    rst_box box;
} rsti_drawable;

/// Room for a mark or a number on each vertex, all zeros between uses. Many small parts may share
/// one large mesh, and sharing this too keeps the work for each in proportion to its own size.
typedef struct rsti_marks {
    void *zeros;
    size_t capacity; ///< In bytes.
} rsti_marks;

/// Checks the part's mesh, primitive and range.
bool rsti_drawable_init(rsti_drawable *drawable, const rst_part *part, rsti_marks *marks,
                        const rst_allocator *allocator, rst_error *error);

/// Lists the `points.count` vertices of the mesh that the drawable uses, in order. If the mesh is
/// indexed, `indices` receives the drawable's `count` as places in that list.
bool rsti_drawable_renumber(const rsti_drawable *drawable, uint32_t *vertices, uint32_t *indices,
                            rsti_marks *marks, const rst_allocator *allocator, rst_error *error);

/// `rest` as the whole of `mesh`, whose vertices are so numbered. `context` may be NULL.
bool rsti_drawable_init_posed(rsti_drawable *drawable, const rsti_drawable *rest, rst_mesh *mesh,
                              rst_context *context, const rst_allocator *allocator,
                              rst_error *error);

/// An all-zero drawable is fine.
void rsti_drawable_release(rsti_drawable *drawable, const rst_allocator *allocator);

rst_geometry rsti_drawable_geometry(const rsti_drawable *drawable);

uint32_t rsti_drawable_primitive_count(const rsti_drawable *drawable);

enum { RSTI_TRIANGLES_PER_READ = 128 };

/// The corners of at most that many triangles from `first` on, with a strip's all wound alike.
void rsti_drawable_triangles(const rsti_drawable *drawable, uint32_t first, uint32_t count,
                             rst_vec3 (*corners)[3]);

/// The same for any primitive. A line or a point repeats its last corner.
void rsti_drawable_corners(const rsti_drawable *drawable, uint32_t first, uint32_t count,
                           rst_vec3 (*corners)[3]);

/// Sets `box` from `points`. It fails for one that is not finite.
bool rsti_drawable_find_box(rsti_drawable *drawable, rst_context *context, rst_error *error);

/// As the `reach` kernel, on the threads of `context`, which may be NULL.
bool rsti_points_reach(rsti_points points, rst_context *context,
                       const rst_vec3 directions[RSTI_DIRECTIONS], float reach[RSTI_DIRECTIONS]);

static inline rst_dvec3 rsti_magnitudes(rst_dvec3 v)
{
    return (rst_dvec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double rsti_greatest_magnitude(rst_dvec3 v)
{
    return rsti_larger(rsti_larger(fabs(v.x), fabs(v.y)), fabs(v.z));
}

/// The greatest magnitude of any coordinate in it.
static inline double rsti_box_radius(rst_box box)
{
    return rsti_larger(rsti_greatest_magnitude(rst_dvec3_from_vec3(box.min)),
                       rsti_greatest_magnitude(rst_dvec3_from_vec3(box.max)));
}

static inline bool rsti_mesh_has(const rst_mesh *mesh, rst_semantic semantic)
{
    return rst_mesh_layout(mesh)->attributes[semantic].format != RST_ABSENT;
}

#endif
