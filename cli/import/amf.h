// What assimp misreads in an AMF file.
#ifndef CLI_IMPORT_AMF_H
#define CLI_IMPORT_AMF_H

#include <assimp/scene.h>

#include <string>

/// Edits the file, before assimp reads it: a material without a colour, which slicers write and
/// assimp crashes on, gets transparent black.
void prepare_amf(std::string &file);

/// assimp gives transparent black to every vertex that has no colour. This takes that away again.
void drop_unset_colors(aiScene &scene);

#endif
