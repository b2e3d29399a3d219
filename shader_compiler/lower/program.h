// Both stages as graphs, joined to the rasterizer and to each other.
#ifndef SHADER_COMPILER_PROGRAM_H
#define SHADER_COMPILER_PROGRAM_H

#include "front/uniforms.h"
#include "ir/graph.h"

enum { MOST_VARYINGS = 64 };

typedef struct program {
    uniforms uniforms;
    graph *vertex; ///< NULL for a fragment shader alone, whose varyings are a sprite's.
    graph *fragment;
    uint32_t varying_count;
    uint64_t flat_varyings, centroid_varyings; ///< A bit for each varying.
    uint32_t attributes;                       ///< A bit for each rst_semantic.
} program;

/// The graphs are analysed and scheduled. `vertex` may be NULL.
program program_lower(const module *vertex, const module *fragment);

#endif
