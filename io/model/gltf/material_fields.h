// Where a glTF material keeps each number and map. The reader and animation pointers share it.
#ifndef MODEL_GLTF_MATERIAL_FIELDS_H
#define MODEL_GLTF_MATERIAL_FIELDS_H

#include "gltf.h"

/// Paths start at the material, and read as JSON pointers do. The list ends with a NULL path.
extern const gltf_field rsti_gltf_material_fields[];

/// The path of each map's textureInfo.
extern const char *const rsti_gltf_map_paths[RST_MAP_COUNT];

/// From a textureInfo to the fields of an rst_material_map.
extern const gltf_field rsti_gltf_map_fields[];

/// A factor of `emissive` that the scene keeps no field for.
#define GLTF_EMISSIVE_STRENGTH "extensions/KHR_materials_emissive_strength/emissiveStrength"

float rsti_gltf_emissive_strength(gltf *g, const cJSON *material);

#endif
