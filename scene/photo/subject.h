// The part of a posed scene that is worth framing: what draws something, and is no outlier.
#ifndef SCENE_SUBJECT_H
#define SCENE_SUBJECT_H

#include "scene/graph/store.h"

typedef struct rsti_subject {
    const rsti_store *store;
    rst_context *context;
    rst_box bounds;    ///< Empty if nothing draws.
    uint64_t outliers; ///< How many primitives do not belong to `region`.
    bool confined;     ///< There is a `region`.
    rst_box region;
    bool scattered; ///< It is a few specks, far apart.
    bool partial;   ///< Something may lie beyond `bounds`.

    const rsti_drawable *inspected; ///< The last one that was searched for degenerate triangles.
    bool has_degenerate;
} rsti_subject;

/// Valid until the scene changes.
bool rsti_subject_find(rsti_subject *subject, const rsti_store *store, rst_context *context,
                       rst_error *error);

/// The greatest dot product of any of its vertices, taken into `space`, with each direction.
bool rsti_subject_reach(rsti_subject *subject, const rsti_affine *space,
                        const rst_dvec3 directions[RSTI_DIRECTIONS], double reach[RSTI_DIRECTIONS],
                        rst_error *error);

// ---- Between subject.c, outliers.c and blank.c ------------------------------------------------

/// Sets `bounds`.
bool rsti_subject_bound(rsti_subject *subject, rst_error *error);

/// Confines a subject that has outliers to a region without them.
bool rsti_subject_exclude_outliers(rsti_subject *subject, rst_error *error);

/// Sets `scattered`.
bool rsti_subject_find_scatter(rsti_subject *subject, rst_error *error);

/// `material` may be NULL.
bool rsti_is_invisible(const rst_material *material);

/// The item's drawable and its transform, or NULL if it is invisible or scaled to nothing.
const rsti_drawable *rsti_place_visible_item(const rsti_store *store, rsti_item item,
                                             rsti_affine *world);

/// A triangle, line or point, measured in the world.
typedef struct rsti_primitive {
    rst_box box;
    double size; ///< Its area, its length, or 1.
    /// For a sliver, as one stray vertex makes of a triangle: the area that it would have without
    /// that corner. Otherwise `size`.
    double core_size;
    rst_box core; ///< Around a sliver's short edge, or a line's start. Otherwise `box`.
    rst_vec3 tip; ///< The other end of either.
    bool is_thin; ///< It is a sliver or a line.
} rsti_primitive;

rsti_primitive rsti_measure_primitive(rst_primitive kind, const rst_vec3 corners[3],
                                      const rsti_affine *world);

/// Whether it reaches into the region. A sliver or a line must lie wholly inside.
bool rsti_belongs_to(rst_box region, const rsti_primitive *primitive);

static inline double rsti_diagonal(rst_box box)
{
    return rst_dvec3_length(
        rst_dvec3_subtract(rst_dvec3_from_vec3(box.max), rst_dvec3_from_vec3(box.min)));
}

#endif
