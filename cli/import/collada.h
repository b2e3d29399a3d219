// What assimp drops or misreads in a COLLADA file.
#ifndef CLI_IMPORT_COLLADA_H
#define CLI_IMPORT_COLLADA_H

#include "cameras.h"

#include <assimp/scene.h>

#include <set>
#include <vector>

struct collada_facts {
    std::vector<std::string> named_files; ///< All of its images, used or not.
    camera_table cameras;
    std::set<long> uv_sets; ///< The numbers that its meshes give their texture coordinates.
};

/// Edits the file, before assimp reads it: each use of a camera gets a node of its own, and texts
/// lose their leading spaces, which assimp 5.2 refuses before a number.
collada_facts prepare_collada(std::string &file);

/// A mesh's sets may have any numbers, and 3ds Max starts at 1. assimp 5.2 closes the gaps in the
/// meshes alone, and later versions nowhere. This closes them in the materials too.
void renumber_sets(aiScene &scene, const collada_facts &facts);

#endif
