/// Rotations as quaternions. Axes, and quaternions that stand for rotations, have unit length.
/// Normalizing or inverting a zero quaternion gives NaN.
#ifndef RASTRUM_QUATERNION_H
#define RASTRUM_QUATERNION_H

#include <rastrum/types.h>

RST_BEGIN_DECLS

#define RST_QUAT_IDENTITY RST_LITERAL(rst_quat, 0, 0, 0, 1)

RST_API rst_quat rst_quat_from_axis_angle(rst_vec3 axis, float radians);
/// Roll about Z, then pitch about X, then yaw about Y.
RST_API rst_quat rst_quat_from_yaw_pitch_roll(float yaw, float pitch, float roll);
/// The upper 3x3 must be a pure rotation; see rst_mat4_decompose for others.
RST_API rst_quat rst_quat_from_rotation_matrix(rst_mat4 matrix);

/// `b`, then `a`: the opposite order to matrices.
RST_API rst_quat rst_quat_multiply(rst_quat a, rst_quat b);
/// `first`, then `second`.
RST_API rst_quat rst_quat_concatenate(rst_quat first, rst_quat second);
/// `a` times the inverse of `b`.
RST_API rst_quat rst_quat_divide(rst_quat a, rst_quat b);
RST_API rst_quat rst_quat_conjugate(rst_quat q);
RST_API rst_quat rst_quat_inverse(rst_quat q);

/// Along the shorter arc, and normalized.
RST_API rst_quat rst_quat_lerp(rst_quat a, rst_quat b, float amount);
/// Along the shorter arc, at a constant speed.
RST_API rst_quat rst_quat_slerp(rst_quat a, rst_quat b, float amount);

RST_API rst_quat rst_quat_add(rst_quat a, rst_quat b);
RST_API rst_quat rst_quat_subtract(rst_quat a, rst_quat b);
RST_API rst_quat rst_quat_multiply_scalar(rst_quat q, float factor);
RST_API rst_quat rst_quat_negate(rst_quat q);
RST_API float rst_quat_dot(rst_quat a, rst_quat b);
RST_API float rst_quat_length(rst_quat q);
RST_API float rst_quat_length_squared(rst_quat q);
RST_API rst_quat rst_quat_normalize(rst_quat q);
/// By component: `q` and its negation are one rotation, but are not equal.
RST_API bool rst_quat_equals(rst_quat a, rst_quat b);

RST_END_DECLS

#endif
