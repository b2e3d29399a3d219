/// Values as text in XNA's form, such as {X:1.5 Y:-2}, whatever the locale. Floats have up to seven
/// digits, or are NaN, Infinity or -Infinity; negative zero is 0.
#ifndef RASTRUM_TO_STRING_H
#define RASTRUM_TO_STRING_H

#include <rastrum/bounds.h>
#include <rastrum/curve.h>
#include <rastrum/voxel.h>

RST_BEGIN_DECLS

/// Returned by value, so `puts(rst_vec3_to_string(v).text)` works. A pointer to `text` lasts only
/// to the end of that expression, unless the struct is stored.
typedef struct rst_string {
    char text[576]; ///< Has room for any value.
} rst_string;

RST_API rst_string rst_vec2_to_string(rst_vec2 v);
RST_API rst_string rst_vec3_to_string(rst_vec3 v);
RST_API rst_string rst_vec4_to_string(rst_vec4 v);
RST_API rst_string rst_quat_to_string(rst_quat q);
RST_API rst_string rst_mat4_to_string(rst_mat4 matrix);
RST_API rst_string rst_plane_to_string(rst_plane plane);
RST_API rst_string rst_ray_to_string(rst_ray ray);
RST_API rst_string rst_box_to_string(rst_box box);
RST_API rst_string rst_sphere_to_string(rst_sphere sphere);
RST_API rst_string rst_frustum_to_string(const rst_frustum *frustum);
RST_API rst_string rst_point_to_string(rst_point point);
RST_API rst_string rst_rect_to_string(rst_rect rect);
RST_API rst_string rst_color_to_string(rst_color color);
RST_API rst_string rst_viewport_to_string(rst_viewport viewport);
RST_API rst_string rst_cell_to_string(rst_cell cell);
RST_API rst_string rst_curve_key_to_string(rst_curve_key key);

RST_END_DECLS

#endif
