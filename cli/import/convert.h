// From a model's bytes, through assimp, to a GLB.
#ifndef CLI_IMPORT_CONVERT_H
#define CLI_IMPORT_CONVERT_H

#include "glb.h"
#include "model_files.h"

/// These use up the model's bytes, report the files that it names, and throw import_failure.
glb_builder convert(model_files &model);
void name_files(model_files &model);

#endif
