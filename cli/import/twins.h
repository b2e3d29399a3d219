// SketchUp and others write both sides of a surface as faces of their own, each with its material.
// Drawn two-sided, as other faces are, the two would fight for every pixel.
#ifndef CLI_IMPORT_TWINS_H
#define CLI_IMPORT_TWINS_H

#include <assimp/scene.h>

#include <vector>

/// For each face of each mesh, whether it has a reversed twin wherever the mesh is shown.
std::vector<std::vector<bool>> find_twinned_faces(const aiScene &scene);

#endif
