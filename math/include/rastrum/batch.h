/// Array forms, run on the widest instruction set. Each gives the same bits as its single form,
/// and touches nothing past `count`.
#ifndef RASTRUM_BATCH_H
#define RASTRUM_BATCH_H

#include <rastrum/bounds.h>

RST_BEGIN_DECLS

/// `results` may be the input array itself, but must not overlap it otherwise.
RST_API void rst_vec2_transform_array(const rst_vec2 *points, size_t count, rst_mat4 matrix,
                                      rst_vec2 *results);
RST_API void rst_vec2_transform_normal_array(const rst_vec2 *directions, size_t count,
                                             rst_mat4 matrix, rst_vec2 *results);
RST_API void rst_vec3_transform_array(const rst_vec3 *points, size_t count, rst_mat4 matrix,
                                      rst_vec3 *results);
RST_API void rst_vec3_transform_normal_array(const rst_vec3 *directions, size_t count,
                                             rst_mat4 matrix, rst_vec3 *results);
RST_API void rst_vec4_transform_array(const rst_vec4 *vectors, size_t count, rst_mat4 matrix,
                                      rst_vec4 *results);
RST_API void rst_vec2_transform_quat_array(const rst_vec2 *vectors, size_t count, rst_quat rotation,
                                           rst_vec2 *results);
RST_API void rst_vec3_transform_quat_array(const rst_vec3 *vectors, size_t count, rst_quat rotation,
                                           rst_vec3 *results);
RST_API void rst_vec4_transform_quat_array(const rst_vec4 *vectors, size_t count, rst_quat rotation,
                                           rst_vec4 *results);

/// The arrays must not overlap.
RST_API void rst_vec4_transform_vec3_array(const rst_vec3 *points, size_t count, rst_mat4 matrix,
                                           rst_vec4 *results);

/// These return how many of `visible` are true.
RST_API size_t rst_frustum_may_intersect_box_array(const rst_frustum *frustum, const rst_box *boxes,
                                                   size_t count, bool *visible);
RST_API size_t rst_frustum_may_intersect_sphere_array(const rst_frustum *frustum,
                                                      const rst_sphere *spheres, size_t count,
                                                      bool *visible);

RST_END_DECLS

#endif
