/// Planes, rays, boxes, spheres and frusta, and the tests between every two of them.
/// Volumes are closed: touching is intersecting. The tests are exact up to rounding, except those
/// named `may_intersect`. NaN never traps, but gives no meaningful answer.
#ifndef RASTRUM_BOUNDS_H
#define RASTRUM_BOUNDS_H

#include <rastrum/types.h>

#include <float.h>

RST_BEGIN_DECLS

/// Distances along a ray are in units of its direction's length, which is usually 1.
typedef struct rst_ray {
    rst_vec3 position, direction;
} rst_ray;

typedef struct rst_box {
    rst_vec3 min, max;
} rst_box;

typedef struct rst_sphere {
    rst_vec3 center;
    float radius;
} rst_sphere;

/// Near is the plane at depth 0 and far the one at depth 1, so reverse Z swaps them.
typedef enum rst_frustum_plane {
    RST_FRUSTUM_NEAR,
    RST_FRUSTUM_FAR,
    RST_FRUSTUM_LEFT,
    RST_FRUSTUM_RIGHT,
    RST_FRUSTUM_TOP,
    RST_FRUSTUM_BOTTOM,
    RST_FRUSTUM_PLANE_COUNT
} rst_frustum_plane;

/// Made by rst_frustum_from_matrix, and passed by address for its size.
typedef struct rst_frustum {
    rst_mat4 matrix;
    /// Unit normals point out. A plane at infinity has a zero normal, and -INFINITY as `d`.
    rst_plane planes[RST_FRUSTUM_PLANE_COUNT];
} rst_frustum;

typedef enum rst_containment {
    RST_DISJOINT,
    RST_CONTAINS,   ///< The first volume holds all of the second.
    RST_INTERSECTS, ///< They meet otherwise.
} rst_containment;

/// Where a volume lies.
typedef enum rst_plane_side {
    RST_PLANE_FRONT,
    RST_PLANE_BACK,
    RST_PLANE_INTERSECTING,
} rst_plane_side;

// ---- Planes -----------------------------------------------------------------------------------

/// The points run counter-clockwise, seen from the front. Points in a line give NaN.
RST_API rst_plane rst_plane_from_points(rst_vec3 a, rst_vec3 b, rst_vec3 c);
/// A zero normal gives NaN.
RST_API rst_plane rst_plane_normalize(rst_plane plane);
RST_API float rst_plane_dot(rst_plane plane, rst_vec4 v);
/// With a unit normal, the point's distance in front of the plane.
RST_API float rst_plane_dot_coordinate(rst_plane plane, rst_vec3 point);
RST_API float rst_plane_dot_normal(rst_plane plane, rst_vec3 direction);
/// The plane through the transformed points, not normalized. A singular matrix gives NaN.
RST_API rst_plane rst_plane_transform(rst_plane plane, rst_mat4 matrix);
RST_API rst_plane rst_plane_transform_quat(rst_plane plane, rst_quat rotation);
RST_API bool rst_plane_equals(rst_plane a, rst_plane b);

/// An empty box counts as in front, which is outside for the planes of a frustum.
RST_API rst_plane_side rst_plane_intersects_box(rst_plane plane, rst_box box);
RST_API rst_plane_side rst_plane_intersects_sphere(rst_plane plane, rst_sphere sphere);
RST_API rst_plane_side rst_plane_intersects_frustum(rst_plane plane, const rst_frustum *frustum);

// ---- Rays -------------------------------------------------------------------------------------

RST_API rst_vec3 rst_ray_at(rst_ray ray, float distance);
/// The direction is not normalized afterwards, so distances mean the same in both spaces.
RST_API rst_ray rst_ray_transform(rst_ray ray, rst_mat4 affine);
RST_API bool rst_ray_equals(rst_ray a, rst_ray b);

/// On a hit, `distance` (may be NULL) receives where the ray enters: 0 if it starts inside.
/// A ray without a direction hits only what it starts in, and one with NaN hits nothing.
RST_API bool rst_ray_intersects_plane(rst_ray ray, rst_plane plane, float *distance);
RST_API bool rst_ray_intersects_box(rst_ray ray, rst_box box, float *distance);
RST_API bool rst_ray_intersects_sphere(rst_ray ray, rst_sphere sphere, float *distance);
RST_API bool rst_ray_intersects_frustum(rst_ray ray, const rst_frustum *frustum, float *distance);

/// Also gives the outward normal of the face entered (may be NULL), which is zero from inside.
RST_API bool rst_ray_hit_box(rst_ray ray, rst_box box, float *distance, rst_vec3 *normal);

/// Hits either side, and edges. `weights` (may be NULL) receives those of `b` and `c`, as
/// rst_vec3_barycentric takes them. A triangle without area, or seen edge on, is missed.
RST_API bool rst_ray_intersects_triangle(rst_ray ray, rst_vec3 a, rst_vec3 b, rst_vec3 c,
                                         float *distance, rst_vec2 *weights);

// ---- Boxes ------------------------------------------------------------------------------------

/// Holds nothing, meets nothing and changes nothing in a merge.
// clang-format off
#define RST_BOX_EMPTY \
    RST_LITERAL(rst_box, {FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX})
// clang-format on

/// No points give RST_BOX_EMPTY. NaN coordinates are passed over.
RST_API rst_box rst_box_from_points(const rst_vec3 *points, size_t count);
RST_API rst_box rst_box_from_center_size(rst_vec3 center, rst_vec3 size);
RST_API rst_box rst_box_from_sphere(rst_sphere sphere);
RST_API rst_box rst_box_merge(rst_box a, rst_box b);
RST_API rst_box rst_box_merge_point(rst_box box, rst_vec3 point);
/// On every side.
RST_API rst_box rst_box_expand(rst_box box, float amount);
RST_API rst_box rst_box_translate(rst_box box, rst_vec3 offset);
/// The smallest box around the transformed one. An empty box stays empty.
RST_API rst_box rst_box_transform(rst_box box, rst_mat4 affine);

/// Whether `min` exceeds `max`, or either is NaN, on some axis. A single point is not empty.
RST_API bool rst_box_is_empty(rst_box box);
RST_API rst_vec3 rst_box_center(rst_box box);
RST_API rst_vec3 rst_box_size(rst_box box);
/// Left top, right top, right bottom and left bottom at the greatest Z, then at the least.
RST_API void rst_box_corners(rst_box box, rst_vec3 corners[8]);
RST_API bool rst_box_equals(rst_box a, rst_box b);

RST_API rst_containment rst_box_contains_point(rst_box box, rst_vec3 point);
RST_API rst_containment rst_box_contains_box(rst_box box, rst_box other);
RST_API rst_containment rst_box_contains_sphere(rst_box box, rst_sphere sphere);
RST_API rst_containment rst_box_contains_frustum(rst_box box, const rst_frustum *frustum);
RST_API bool rst_box_intersects_box(rst_box box, rst_box other);
RST_API bool rst_box_intersects_sphere(rst_box box, rst_sphere sphere);
RST_API bool rst_box_intersects_frustum(rst_box box, const rst_frustum *frustum);
RST_API rst_plane_side rst_box_intersects_plane(rst_box box, rst_plane plane);
RST_API bool rst_box_intersects_ray(rst_box box, rst_ray ray, float *distance);

// ---- Spheres ----------------------------------------------------------------------------------

/// Holds every point, but need not be the smallest that does. No points give all zeros.
RST_API rst_sphere rst_sphere_from_points(const rst_vec3 *points, size_t count);
/// An empty box gives all zeros.
RST_API rst_sphere rst_sphere_from_box(rst_box box);
/// An infinite frustum gives an infinite radius.
RST_API rst_sphere rst_sphere_from_frustum(const rst_frustum *frustum);
RST_API rst_sphere rst_sphere_merge(rst_sphere a, rst_sphere b);
/// Encloses the transformed sphere, also under a shear.
RST_API rst_sphere rst_sphere_transform(rst_sphere sphere, rst_mat4 affine);
RST_API bool rst_sphere_equals(rst_sphere a, rst_sphere b);

RST_API rst_containment rst_sphere_contains_point(rst_sphere sphere, rst_vec3 point);
RST_API rst_containment rst_sphere_contains_box(rst_sphere sphere, rst_box box);
RST_API rst_containment rst_sphere_contains_sphere(rst_sphere sphere, rst_sphere other);
RST_API rst_containment rst_sphere_contains_frustum(rst_sphere sphere, const rst_frustum *frustum);
RST_API bool rst_sphere_intersects_box(rst_sphere sphere, rst_box box);
RST_API bool rst_sphere_intersects_sphere(rst_sphere sphere, rst_sphere other);
RST_API bool rst_sphere_intersects_frustum(rst_sphere sphere, const rst_frustum *frustum);
RST_API rst_plane_side rst_sphere_intersects_plane(rst_sphere sphere, rst_plane plane);
RST_API bool rst_sphere_intersects_ray(rst_sphere sphere, rst_ray ray, float *distance);

// ---- Frusta -----------------------------------------------------------------------------------

/// From any view times projection: orthographic, reverse-Z and infinite ones too.
RST_API rst_frustum rst_frustum_from_matrix(rst_mat4 view_projection);
/// Left top, right top, right bottom and left bottom on the near plane, then on the far one.
/// Corners at infinity are not finite.
RST_API void rst_frustum_corners(const rst_frustum *frustum, rst_vec3 corners[8]);
/// Compares the matrices.
RST_API bool rst_frustum_equals(const rst_frustum *a, const rst_frustum *b);

RST_API rst_containment rst_frustum_contains_point(const rst_frustum *frustum, rst_vec3 point);
RST_API rst_containment rst_frustum_contains_box(const rst_frustum *frustum, rst_box box);
RST_API rst_containment rst_frustum_contains_sphere(const rst_frustum *frustum, rst_sphere sphere);
RST_API rst_containment rst_frustum_contains_frustum(const rst_frustum *frustum,
                                                     const rst_frustum *other);
RST_API bool rst_frustum_intersects_box(const rst_frustum *frustum, rst_box box);
RST_API bool rst_frustum_intersects_sphere(const rst_frustum *frustum, rst_sphere sphere);
RST_API bool rst_frustum_intersects_frustum(const rst_frustum *frustum, const rst_frustum *other);
RST_API rst_plane_side rst_frustum_intersects_plane(const rst_frustum *frustum, rst_plane plane);
RST_API bool rst_frustum_intersects_ray(const rst_frustum *frustum, rst_ray ray, float *distance);

/// For culling: false only if the volume is wholly outside one plane. That is much cheaper than
/// the exact test, but keeps some volumes just off an edge, and keeps NaN.
/// <rastrum/batch.h> has array forms, and <rastrum/voxel.h> has chunks.
RST_API bool rst_frustum_may_intersect_box(const rst_frustum *frustum, rst_box box);
RST_API bool rst_frustum_may_intersect_sphere(const rst_frustum *frustum, rst_sphere sphere);

RST_END_DECLS

#endif
