/// Lines that show what is otherwise invisible. Each call records a few draws at once.
#ifndef RASTRUM_DEBUG_H
#define RASTRUM_DEBUG_H

#include <rastrum/bounds.h>
#include <rastrum/draw.h>

RST_BEGIN_DECLS

/// Where the lines go: `rst_debug debug = {context, rst_mat4_multiply(view, projection)};`
typedef struct rst_debug {
    rst_context *context;
    rst_mat4 to_clip;       ///< Put a world matrix in front to draw in an object's own space.
    const rst_state *state; ///< NULL: the defaults. RST_DEPTH_NONE shows lines through solids.
} rst_debug;

RST_API void rst_debug_line(const rst_debug *debug, rst_vec3 from, rst_vec3 to, rst_color color);

/// A line between each pair of `count` points: the quick way to draw very many.
RST_API void rst_debug_lines(const rst_debug *debug, const rst_vec3 *points, size_t count,
                             rst_color color);

RST_API void rst_debug_arrow(const rst_debug *debug, rst_vec3 from, rst_vec3 to, rst_color color);

/// Red, green and blue arrows along the x, y and z axes of `world`.
RST_API void rst_debug_axes(const rst_debug *debug, rst_mat4 world, float length);

enum { RST_MAX_GRID_CELLS = 1 << 16 };

/// A square about the origin in the plane y = 0, with `cells` cells along each side.
RST_API void rst_debug_grid(const rst_debug *debug, int32_t cells, float cell_size,
                            rst_color color);

RST_API void rst_debug_box(const rst_debug *debug, rst_box box, rst_color color);

/// Three great circles.
RST_API void rst_debug_sphere(const rst_debug *debug, rst_sphere sphere, rst_color color);

/// Edges that reach a far plane at infinity are left out.
RST_API void rst_debug_frustum(const rst_debug *debug, const rst_frustum *frustum, rst_color color);

/// A line of `length` along each vertex's RST_NORMAL, for a mesh that `world` places.
RST_API void rst_debug_normals(const rst_debug *debug, const rst_mesh *mesh, rst_mat4 world,
                               float length, rst_color color);

RST_END_DECLS

#endif
