// Affine transforms in double precision. Scenes come at any scale and far from the origin, where
// float determinants underflow and float products of translations cancel.
#ifndef SCENE_AFFINE_H
#define SCENE_AFFINE_H

#include <rastrum/bounds.h>
#include <rastrum/dvec3.h>

/// For row vectors: three axes, then the translation.
typedef struct rsti_affine {
    rst_dvec3 rows[4];
} rsti_affine;

#define RSTI_IDENTITY ((rsti_affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})

static inline double rsti_larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double rsti_smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline rst_dvec3 rsti_transform_direction(rst_dvec3 v, const rsti_affine *a)
{
    return rst_dvec3_add(rst_dvec3_add(rst_dvec3_multiply_scalar(a->rows[0], v.x),
                                       rst_dvec3_multiply_scalar(a->rows[1], v.y)),
                         rst_dvec3_multiply_scalar(a->rows[2], v.z));
}

static inline rst_dvec3 rsti_transform_point(rst_dvec3 v, const rsti_affine *a)
{
    return rst_dvec3_add(rsti_transform_direction(v, a), a->rows[3]);
}

/// The power of two nearest below `size`, by which scaling is exact. 1 for zero or no number.
double rsti_power_of_two(double size);

/// The last column is ignored.
rsti_affine rsti_affine_from_mat4(const rst_mat4 *matrix);
rst_mat4 rsti_affine_to_mat4(const rsti_affine *a);
void rsti_affine_columns(const rsti_affine *a, rst_vec4 columns[3]);

/// A zero quaternion counts as no rotation.
rsti_affine rsti_affine_compose(rst_vec3 scale, rst_quat rotation, rst_vec3 translation);

/// A frame at `position` with unit axes at right angles: +Z along `z`, and +Y as near to `up` as
/// can be. Degenerate directions still give a frame.
rsti_affine rsti_affine_frame(rst_dvec3 position, rst_dvec3 z, rst_dvec3 up);

rsti_affine rsti_affine_multiply(const rsti_affine *first, const rsti_affine *second);

/// `a`, followed by a uniform scale.
rsti_affine rsti_affine_scaled(const rsti_affine *a, double factor);

double rsti_affine_determinant(const rsti_affine *a);

/// The inverse transpose of the axes times the determinant, which exists even if that is zero.
rsti_affine rsti_affine_cofactors(const rsti_affine *a);

/// False if the axes are dependent, to the precision of the floats that they came from.
bool rsti_affine_invert(const rsti_affine *a, rsti_affine *inverse);

/// The greatest magnitude among the axes' components.
double rsti_affine_size(const rsti_affine *a);

/// Whether every element is finite as a float.
bool rsti_affine_is_finite(const rsti_affine *a);

/// A transformed box, as the transform that takes the cube from -1 to 1 there.
rsti_affine rsti_affine_box(rst_box box, const rsti_affine *a);

/// The greatest dot product of `direction` with a point of such a box.
double rsti_box_reach(const rsti_affine *box, rst_dvec3 direction);

#endif
