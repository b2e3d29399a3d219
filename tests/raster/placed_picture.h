// Pictures of placed_shader, to be drawn with shortcuts and by the general path.
#ifndef TESTS_RASTER_PLACED_PICTURE_H
#define TESTS_RASTER_PLACED_PICTURE_H

#include "canvas.h"
#include "placed_shader.h"

enum { MOST_DRAWS = 160, MOST_INSTANCES = 3 };

typedef struct placed_draw {
    rst_geometry geometry;
    placed_uniforms uniforms;
    rst_state state;
    bool counts;
    rst_vec4 columns[MOST_INSTANCES][3]; ///< If `uniforms.instanced`.
} placed_draw;

typedef struct picture {
    rst_pass_desc pass; ///< Without images.
    bool depth_alone;
    placed_draw draws[MOST_DRAWS];
    int32_t count;
} picture;

/// Vertices that were shaded, by the general path and at last with shortcuts.
typedef struct effort {
    uint64_t general, quick;
} effort;

/// A bare rst_vec3 for each vertex, and a packed matrix for each instance.
extern const rst_vertex_layout POSITIONS, COLUMNS;

/// The draw gets a colour of its own, and its number from 1 as its id.
placed_draw *add(picture *p, rst_mesh *mesh, rst_mat4 to_clip);

/// Fails unless colours, depths, ids, stencil and queries are those of the general path. Meshes are
/// measured as they are drawn, so shortcuts are compared in several passes. The last stays in `c`.
effort compare(canvas *c, const picture *p, int passes);

int32_t count_id(const canvas *c, uint32_t id);

#endif
