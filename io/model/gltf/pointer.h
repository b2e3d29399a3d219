// What an animation channel drives: a node's property, or what KHR_animation_pointer points at.
#ifndef MODEL_GLTF_POINTER_H
#define MODEL_GLTF_POINTER_H

#include "gltf.h"

typedef struct gltf_driven {
    gltf_table_id table;
    int32_t index; ///< In that table. RST_NONE: nothing is driven.
    rst_property property;
    gltf_field field; ///< Its count is that of a value's floats, or 0 for all weights.
    float scale;      ///< From the file's values to the scene's.
} gltf_driven;

/// Reads a channel's "target". One that is not understood is a warning.
gltf_driven rsti_gltf_read_target(gltf *g, const cJSON *target);

#endif
