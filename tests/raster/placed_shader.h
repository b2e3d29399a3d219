// A shader that declares its matrix, so that pieces of its meshes may be skipped.
#ifndef TESTS_RASTER_PLACED_SHADER_H
#define TESTS_RASTER_PLACED_SHADER_H

#include <rastrum/draw.h>

typedef struct placed_uniforms {
    uint64_t *shaded; ///< Optional: counts the vertices that are shaded, with spare lanes.
    rst_vec4 color;
    bool instanced; ///< Needs RST_POSITION_BY_INSTANCE_AND_MATRIX.
    bool holes;     ///< Discards every third column. Needs `.discards`.
    rst_mat4 to_clip;
} placed_uniforms;

/// Needs only RST_POSITION. The colour varies with it, so that each triangle has its own.
RST_DECLARE_SHADER(placed_shader);

#endif
