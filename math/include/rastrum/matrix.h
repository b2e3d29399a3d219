/// Matrices for row vectors: `rst_mat4_multiply(a, b)` applies `a` first. Space is right-handed,
/// depth runs from 0 to 1 and angles are radians. Degenerate arguments, such as an empty view
/// volume or an eye at its target, give infinities or NaN. Views and projections are here too.
#ifndef RASTRUM_MATRIX_H
#define RASTRUM_MATRIX_H

#include <rastrum/types.h>

#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
#include <rastrum/matrix_inline.h>
#endif

RST_BEGIN_DECLS

// clang-format off
#define RST_MAT4_IDENTITY \
    RST_LITERAL(rst_mat4, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}})
// clang-format on

// ---- Algebra ----------------------------------------------------------------------------------

/// `a`, then `b`. Where it is inlined, it gives the same bits under any compiler flags.
RST_API rst_mat4 rst_mat4_multiply(rst_mat4 a, rst_mat4 b);
#if defined(RST_SEALS) && RST_SEALS
#define rst_mat4_multiply(...) rst_mat4_multiply_inline(__VA_ARGS__)
#endif
/// `matrix`, then the rotation.
RST_API rst_mat4 rst_mat4_transform(rst_mat4 matrix, rst_quat rotation);
RST_API rst_mat4 rst_mat4_transpose(rst_mat4 matrix);
RST_API float rst_mat4_determinant(rst_mat4 matrix);

/// False if the matrix is singular, or if it or its inverse is not finite; `inverse` is then all
/// NaN. Tiny and huge scales are fine, as the work is done in double precision.
RST_API bool rst_mat4_invert(rst_mat4 matrix, rst_mat4 *inverse);
/// The same without the report: all NaN if there is no inverse.
RST_API rst_mat4 rst_mat4_inverse(rst_mat4 matrix);

/// The inverse transpose of the upper 3x3, which keeps normals at right angles to their surfaces;
/// the rest is the identity's. The 3x3 is NaN if it has no inverse.
RST_API rst_mat4 rst_mat4_normal_matrix(rst_mat4 matrix);

/// The local transform that leaves a child where it is under a new parent.
RST_API rst_mat4 rst_mat4_reparent(rst_mat4 child_world, rst_mat4 parent_world);

/// These work element by element.
RST_API rst_mat4 rst_mat4_add(rst_mat4 a, rst_mat4 b);
RST_API rst_mat4 rst_mat4_subtract(rst_mat4 a, rst_mat4 b);
RST_API rst_mat4 rst_mat4_divide(rst_mat4 a, rst_mat4 b);
RST_API rst_mat4 rst_mat4_multiply_scalar(rst_mat4 matrix, float factor);
RST_API rst_mat4 rst_mat4_divide_scalar(rst_mat4 matrix, float divisor);
RST_API rst_mat4 rst_mat4_negate(rst_mat4 matrix);
RST_API rst_mat4 rst_mat4_lerp(rst_mat4 a, rst_mat4 b, float amount);
RST_API bool rst_mat4_equals(rst_mat4 a, rst_mat4 b);

// ---- Parts ------------------------------------------------------------------------------------

/// Rows 0 to 3 are right, up, backward and the translation. They are not normalized.
RST_API rst_vec3 rst_mat4_right(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_left(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_up(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_down(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_backward(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_forward(rst_mat4 matrix);
RST_API rst_vec3 rst_mat4_get_translation(rst_mat4 matrix);
/// The affine matrix with these rows.
RST_API rst_mat4 rst_mat4_from_rows(rst_vec3 right, rst_vec3 up, rst_vec3 backward,
                                    rst_vec3 translation);

/// Scale, then rotation, then translation.
RST_API rst_mat4 rst_mat4_compose(rst_vec3 scale, rst_quat rotation, rst_vec3 translation);
/// The reverse. A mirror makes the X scale negative. A zero scale or a shear gives false, with the
/// identity as the rotation. The last column is ignored.
RST_API bool rst_mat4_decompose(rst_mat4 matrix, rst_vec3 *scale, rst_quat *rotation,
                                rst_vec3 *translation);

/// For OpenGL, glTF and other users of column vectors. Both are plain copies: see docs/math.md.
RST_API void rst_mat4_to_column_major(rst_mat4 matrix, float values[16]);
RST_API rst_mat4 rst_mat4_from_column_major(const float values[16]);
/// The first three columns: a point's dot product with each gives its X, Y and Z.
RST_API void rst_mat4_pack_3x4(rst_mat4 matrix, rst_vec4 columns[3]);

// ---- Placing objects --------------------------------------------------------------------------

RST_API rst_mat4 rst_mat4_translation(rst_vec3 offset);
RST_API rst_mat4 rst_mat4_scale(rst_vec3 scale);
RST_API rst_mat4 rst_mat4_scale_uniform(float scale);
/// Counter-clockwise, seen from the axis's positive end.
RST_API rst_mat4 rst_mat4_rotation_x(float radians);
RST_API rst_mat4 rst_mat4_rotation_y(float radians);
RST_API rst_mat4 rst_mat4_rotation_z(float radians);
/// The axis has unit length.
RST_API rst_mat4 rst_mat4_from_axis_angle(rst_vec3 axis, float radians);
/// The quaternion has unit length.
RST_API rst_mat4 rst_mat4_from_quat(rst_quat rotation);
/// Roll about Z, then pitch about X, then yaw about Y.
RST_API rst_mat4 rst_mat4_from_yaw_pitch_roll(float yaw, float pitch, float roll);
RST_API rst_mat4 rst_mat4_world(rst_vec3 position, rst_vec3 forward, rst_vec3 up);

/// Turns an object's forward (-Z) to the camera. `camera_forward` may be NULL; it decides when the
/// two are within 0.01 of each other.
RST_API rst_mat4 rst_mat4_billboard(rst_vec3 object, rst_vec3 camera, rst_vec3 camera_up,
                                    const rst_vec3 *camera_forward);
/// The same, turning only about a unit axis. `object_forward` may be NULL; it decides when the
/// camera looks along the axis.
RST_API rst_mat4 rst_mat4_constrained_billboard(rst_vec3 object, rst_vec3 camera, rst_vec3 axis,
                                                const rst_vec3 *camera_forward,
                                                const rst_vec3 *object_forward);
/// Flattens onto a plane with a unit normal, along the direction that points to the light.
/// The result has a W other than 1.
RST_API rst_mat4 rst_mat4_shadow(rst_vec3 light_direction, rst_plane plane);
RST_API rst_mat4 rst_mat4_reflection(rst_plane plane);

// ---- Views and projections --------------------------------------------------------------------

RST_API rst_mat4 rst_mat4_look_at(rst_vec3 eye, rst_vec3 target, rst_vec3 up);
RST_API rst_mat4 rst_mat4_orthographic(float width, float height, float near_plane,
                                       float far_plane);
RST_API rst_mat4 rst_mat4_orthographic_off_center(float left, float right, float bottom, float top,
                                                  float near_plane, float far_plane);

/// In perspective, sizes are those at the near plane, and `far_plane` may be INFINITY.
RST_API rst_mat4 rst_mat4_perspective(float width, float height, float near_plane, float far_plane);
RST_API rst_mat4 rst_mat4_perspective_off_center(float left, float right, float bottom, float top,
                                                 float near_plane, float far_plane);
/// The field of view is vertical, and the aspect ratio is width over height.
RST_API rst_mat4 rst_mat4_perspective_field_of_view(float radians, float aspect_ratio,
                                                    float near_plane, float far_plane);

/// Depth is 1 at the near plane and 0 at the far one, which suits a float's precision.
RST_API rst_mat4 rst_mat4_perspective_reverse_z(float radians, float aspect_ratio, float near_plane,
                                                float far_plane);
RST_API rst_mat4 rst_mat4_perspective_reverse_z_infinite(float radians, float aspect_ratio,
                                                         float near_plane);

/// Left-handed: the camera looks along +Z.
RST_API rst_mat4 rst_mat4_look_at_left_handed(rst_vec3 eye, rst_vec3 target, rst_vec3 up);
RST_API rst_mat4 rst_mat4_perspective_field_of_view_left_handed(float radians, float aspect_ratio,
                                                                float near_plane, float far_plane);

RST_END_DECLS

#endif
