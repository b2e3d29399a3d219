// A glTF primitive: checked on the loading thread, and decoded on any.
#ifndef MODEL_GLTF_PRIMITIVE_H
#define MODEL_GLTF_PRIMITIVE_H

#include "gltf.h"
#include "io/model/draft.h"

typedef enum gltf_mode {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} gltf_mode;

/// Positions, normals and tangents; each may be NULL.
typedef struct gltf_target {
    const gltf_accessor *deltas[3];
} gltf_target;

typedef struct gltf_primitive {
    const cJSON *json;
    int32_t mesh_index, number, material;
    gltf_mode mode;
    const gltf_accessor *attributes[RST_SEMANTIC_COUNT], *indices; ///< Each may be NULL.
    const gltf_target *targets;
    size_t target_count;
    rst_bytes draco;
    int32_t draco_ids[RST_SEMANTIC_COUNT]; ///< RST_NONE for an attribute that is stored plainly.

    rst_mesh *mesh;           ///< Decoding sets this and the next.
    gltf_selection selection; ///< Where the mesh's vertices are in the accessors. It owns its list.
} gltf_primitive;

/// Strips, fans and loops become plain lists.
static inline rst_primitive rsti_gltf_list_of(gltf_mode mode)
{
    return mode == GLTF_POINTS ? RST_POINTS : mode < GLTF_TRIANGLES ? RST_LINES : RST_TRIANGLES;
}

static inline size_t rsti_gltf_corners_each(gltf_mode mode)
{
    return rsti_corners_each(rsti_gltf_list_of(mode));
}

/// How many points, lines or triangles a primitive makes.
size_t rsti_gltf_shape_count(const gltf_primitive *primitive);

bool rsti_gltf_decode_primitive(const rst_allocator *allocator, gltf_primitive *primitive,
                                rst_error *error);

/// Gives a decoded primitive's part its morph targets.
bool rsti_gltf_add_targets(rsti_loader *loader, const gltf_primitive *primitive, int32_t part);

#endif
