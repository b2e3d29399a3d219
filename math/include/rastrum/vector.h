/// Vectors of two, three and four floats. Functions named as in <rastrum/scalar.h> apply that one
/// to each component. Normalizing a zero vector gives NaN. Normals to reflect about, and
/// quaternions to rotate by, have unit length. Array forms are in <rastrum/batch.h>.
#ifndef RASTRUM_VECTOR_H
#define RASTRUM_VECTOR_H

#include <rastrum/types.h>

RST_BEGIN_DECLS

// ---- Two components ---------------------------------------------------------------------------

#define RST_VEC2_ZERO RST_LITERAL(rst_vec2, 0, 0)
#define RST_VEC2_ONE RST_LITERAL(rst_vec2, 1, 1)
#define RST_VEC2_UNIT_X RST_LITERAL(rst_vec2, 1, 0)
#define RST_VEC2_UNIT_Y RST_LITERAL(rst_vec2, 0, 1)

RST_API rst_vec2 rst_vec2_add(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_subtract(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_multiply(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_multiply_scalar(rst_vec2 v, float factor);
RST_API rst_vec2 rst_vec2_divide(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_divide_scalar(rst_vec2 v, float divisor);
RST_API rst_vec2 rst_vec2_negate(rst_vec2 v);
RST_API rst_vec2 rst_vec2_min(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_max(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_clamp(rst_vec2 v, rst_vec2 min, rst_vec2 max);
RST_API float rst_vec2_dot(rst_vec2 a, rst_vec2 b);
RST_API float rst_vec2_length(rst_vec2 v);
RST_API float rst_vec2_length_squared(rst_vec2 v);
RST_API float rst_vec2_distance(rst_vec2 a, rst_vec2 b);
RST_API float rst_vec2_distance_squared(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_normalize(rst_vec2 v);
RST_API rst_vec2 rst_vec2_lerp(rst_vec2 a, rst_vec2 b, float amount);
RST_API rst_vec2 rst_vec2_smooth_step(rst_vec2 a, rst_vec2 b, float amount);
RST_API rst_vec2 rst_vec2_barycentric(rst_vec2 a, rst_vec2 b, rst_vec2 c, float u, float v);
RST_API rst_vec2 rst_vec2_catmull_rom(rst_vec2 a, rst_vec2 b, rst_vec2 c, rst_vec2 d, float amount);
RST_API rst_vec2 rst_vec2_hermite(rst_vec2 a, rst_vec2 tangent_a, rst_vec2 b, rst_vec2 tangent_b,
                                  float amount);
RST_API bool rst_vec2_equals(rst_vec2 a, rst_vec2 b);
RST_API rst_vec2 rst_vec2_reflect(rst_vec2 v, rst_vec2 normal);
/// As the point (x, y, 0, 1), without a divide.
RST_API rst_vec2 rst_vec2_transform(rst_vec2 point, rst_mat4 matrix);
/// As a direction: the translation is left out.
RST_API rst_vec2 rst_vec2_transform_normal(rst_vec2 direction, rst_mat4 matrix);
RST_API rst_vec2 rst_vec2_transform_quat(rst_vec2 v, rst_quat rotation);

// ---- Three components -------------------------------------------------------------------------

#define RST_VEC3_ZERO RST_LITERAL(rst_vec3, 0, 0, 0)
#define RST_VEC3_ONE RST_LITERAL(rst_vec3, 1, 1, 1)
#define RST_VEC3_UNIT_X RST_LITERAL(rst_vec3, 1, 0, 0)
#define RST_VEC3_UNIT_Y RST_LITERAL(rst_vec3, 0, 1, 0)
#define RST_VEC3_UNIT_Z RST_LITERAL(rst_vec3, 0, 0, 1)
#define RST_VEC3_RIGHT RST_LITERAL(rst_vec3, 1, 0, 0)
#define RST_VEC3_LEFT RST_LITERAL(rst_vec3, -1, 0, 0)
#define RST_VEC3_UP RST_LITERAL(rst_vec3, 0, 1, 0)
#define RST_VEC3_DOWN RST_LITERAL(rst_vec3, 0, -1, 0)
#define RST_VEC3_FORWARD RST_LITERAL(rst_vec3, 0, 0, -1)
#define RST_VEC3_BACKWARD RST_LITERAL(rst_vec3, 0, 0, 1)

RST_API rst_vec3 rst_vec3_add(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_subtract(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_multiply(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_multiply_scalar(rst_vec3 v, float factor);
RST_API rst_vec3 rst_vec3_divide(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_divide_scalar(rst_vec3 v, float divisor);
RST_API rst_vec3 rst_vec3_negate(rst_vec3 v);
RST_API rst_vec3 rst_vec3_min(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_max(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_clamp(rst_vec3 v, rst_vec3 min, rst_vec3 max);
RST_API float rst_vec3_dot(rst_vec3 a, rst_vec3 b);
RST_API float rst_vec3_length(rst_vec3 v);
RST_API float rst_vec3_length_squared(rst_vec3 v);
RST_API float rst_vec3_distance(rst_vec3 a, rst_vec3 b);
RST_API float rst_vec3_distance_squared(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_normalize(rst_vec3 v);
RST_API rst_vec3 rst_vec3_lerp(rst_vec3 a, rst_vec3 b, float amount);
RST_API rst_vec3 rst_vec3_smooth_step(rst_vec3 a, rst_vec3 b, float amount);
RST_API rst_vec3 rst_vec3_barycentric(rst_vec3 a, rst_vec3 b, rst_vec3 c, float u, float v);
RST_API rst_vec3 rst_vec3_catmull_rom(rst_vec3 a, rst_vec3 b, rst_vec3 c, rst_vec3 d, float amount);
RST_API rst_vec3 rst_vec3_hermite(rst_vec3 a, rst_vec3 tangent_a, rst_vec3 b, rst_vec3 tangent_b,
                                  float amount);
RST_API bool rst_vec3_equals(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_cross(rst_vec3 a, rst_vec3 b);
RST_API rst_vec3 rst_vec3_reflect(rst_vec3 v, rst_vec3 normal);
/// As the point (x, y, z, 1), without a divide.
RST_API rst_vec3 rst_vec3_transform(rst_vec3 point, rst_mat4 matrix);
/// As a point, divided by the resulting W. A zero W gives infinities or NaN.
RST_API rst_vec3 rst_vec3_transform_coordinate(rst_vec3 point, rst_mat4 matrix);
/// As a direction: the translation is left out. Under uneven scales, a surface's normal needs
/// rst_vec3_transform_surface_normal instead.
RST_API rst_vec3 rst_vec3_transform_normal(rst_vec3 direction, rst_mat4 matrix);
/// By rst_mat4_normal_matrix, then normalized.
RST_API rst_vec3 rst_vec3_transform_surface_normal(rst_vec3 normal, rst_mat4 matrix);
RST_API rst_vec3 rst_vec3_transform_quat(rst_vec3 v, rst_quat rotation);

// ---- Four components --------------------------------------------------------------------------

#define RST_VEC4_ZERO RST_LITERAL(rst_vec4, 0, 0, 0, 0)
#define RST_VEC4_ONE RST_LITERAL(rst_vec4, 1, 1, 1, 1)
#define RST_VEC4_UNIT_X RST_LITERAL(rst_vec4, 1, 0, 0, 0)
#define RST_VEC4_UNIT_Y RST_LITERAL(rst_vec4, 0, 1, 0, 0)
#define RST_VEC4_UNIT_Z RST_LITERAL(rst_vec4, 0, 0, 1, 0)
#define RST_VEC4_UNIT_W RST_LITERAL(rst_vec4, 0, 0, 0, 1)

RST_API rst_vec4 rst_vec4_add(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_subtract(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_multiply(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_multiply_scalar(rst_vec4 v, float factor);
RST_API rst_vec4 rst_vec4_divide(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_divide_scalar(rst_vec4 v, float divisor);
RST_API rst_vec4 rst_vec4_negate(rst_vec4 v);
RST_API rst_vec4 rst_vec4_min(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_max(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_clamp(rst_vec4 v, rst_vec4 min, rst_vec4 max);
RST_API float rst_vec4_dot(rst_vec4 a, rst_vec4 b);
RST_API float rst_vec4_length(rst_vec4 v);
RST_API float rst_vec4_length_squared(rst_vec4 v);
RST_API float rst_vec4_distance(rst_vec4 a, rst_vec4 b);
RST_API float rst_vec4_distance_squared(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_normalize(rst_vec4 v);
RST_API rst_vec4 rst_vec4_lerp(rst_vec4 a, rst_vec4 b, float amount);
RST_API rst_vec4 rst_vec4_smooth_step(rst_vec4 a, rst_vec4 b, float amount);
RST_API rst_vec4 rst_vec4_barycentric(rst_vec4 a, rst_vec4 b, rst_vec4 c, float u, float v);
RST_API rst_vec4 rst_vec4_catmull_rom(rst_vec4 a, rst_vec4 b, rst_vec4 c, rst_vec4 d, float amount);
RST_API rst_vec4 rst_vec4_hermite(rst_vec4 a, rst_vec4 tangent_a, rst_vec4 b, rst_vec4 tangent_b,
                                  float amount);
RST_API bool rst_vec4_equals(rst_vec4 a, rst_vec4 b);
RST_API rst_vec4 rst_vec4_from_vec2(rst_vec2 v, float z, float w);
RST_API rst_vec4 rst_vec4_from_vec3(rst_vec3 v, float w);
RST_API rst_vec3 rst_vec4_xyz(rst_vec4 v);
RST_API rst_vec4 rst_vec4_transform(rst_vec4 v, rst_mat4 matrix);
/// These take a missing Z as 0 and a missing W as 1, and keep the resulting W.
RST_API rst_vec4 rst_vec4_transform_vec2(rst_vec2 point, rst_mat4 matrix);
RST_API rst_vec4 rst_vec4_transform_vec3(rst_vec3 point, rst_mat4 matrix);
/// W is kept.
RST_API rst_vec4 rst_vec4_transform_quat(rst_vec4 v, rst_quat rotation);
/// W is 1.
RST_API rst_vec4 rst_vec4_transform_vec2_quat(rst_vec2 point, rst_quat rotation);
RST_API rst_vec4 rst_vec4_transform_vec3_quat(rst_vec3 point, rst_quat rotation);

RST_END_DECLS

#endif
