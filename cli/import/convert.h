// From a model's bytes, through assimp, to a GLB.
#ifndef CLI_IMPORT_CONVERT_H
#define CLI_IMPORT_CONVERT_H

#include "glb.h"
#include "model_files.h"

/// It uses up the model's bytes, and throws import_failure.
glb_builder convert(model_files &model);

#endif
