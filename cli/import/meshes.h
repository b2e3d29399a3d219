// Turns one of assimp's meshes into a glTF mesh.
#ifndef CLI_IMPORT_MESHES_H
#define CLI_IMPORT_MESHES_H

#include "materials.h"

/// Returns the mesh's index in the GLB, or none if it draws nothing. `twinned` is its entry from
/// find_twinned_faces. A vertex that no bone holds gets the joint after the last bone.
std::optional<size_t> write_mesh(const aiMesh &mesh, const std::vector<bool> &twinned,
                                 material_writer &materials, glb_builder &glb);

#endif
