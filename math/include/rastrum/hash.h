/// Hashes for tables: the same on every platform, and alike for equal values such as +0 and -0.
/// They are no defence against keys chosen to collide.
#ifndef RASTRUM_HASH_H
#define RASTRUM_HASH_H

#include <rastrum/bounds.h>
#include <rastrum/curve.h>
#include <rastrum/voxel.h>

RST_BEGIN_DECLS

RST_API uint32_t rst_vec2_hash(rst_vec2 v);
RST_API uint32_t rst_vec3_hash(rst_vec3 v);
RST_API uint32_t rst_vec4_hash(rst_vec4 v);
RST_API uint32_t rst_quat_hash(rst_quat q);
RST_API uint32_t rst_mat4_hash(rst_mat4 matrix);
RST_API uint32_t rst_plane_hash(rst_plane plane);
RST_API uint32_t rst_ray_hash(rst_ray ray);
RST_API uint32_t rst_box_hash(rst_box box);
RST_API uint32_t rst_sphere_hash(rst_sphere sphere);
RST_API uint32_t rst_frustum_hash(const rst_frustum *frustum);
RST_API uint32_t rst_point_hash(rst_point point);
RST_API uint32_t rst_rect_hash(rst_rect rect);
RST_API uint32_t rst_color_hash(rst_color color);
RST_API uint32_t rst_viewport_hash(rst_viewport viewport);
RST_API uint32_t rst_cell_hash(rst_cell cell);
RST_API uint32_t rst_curve_key_hash(rst_curve_key key);

RST_END_DECLS

#endif
