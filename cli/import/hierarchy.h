// Turns assimp's nodes, skins and clips, and the file's cameras, into glTF's.
#ifndef CLI_IMPORT_HIERARCHY_H
#define CLI_IMPORT_HIERARCHY_H

#include "cameras.h"
#include "glb.h"

#include <assimp/scene.h>

#include <optional>

/// `meshes` holds what write_mesh returned for each of the scene's.
void write_hierarchy(const aiScene &scene, const std::vector<std::optional<size_t>> &meshes,
                     const camera_table &cameras, glb_builder &glb);

#endif
