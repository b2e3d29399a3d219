// assimp reads coordinates as floats, which lose the detail of a model that lies far from zero.
#ifndef CLI_IMPORT_PRECISION_H
#define CLI_IMPORT_PRECISION_H

#include <assimp/scene.h>

/// Warns if the rounding is large enough to see.
void check_precision(const aiScene &scene);

#endif
