// Opens a model of any format.
#ifndef STAGE_OPEN_MODEL_H
#define STAGE_OPEN_MODEL_H

#include <rastrum/model.h>

typedef struct opened_model {
    rst_scene *scene; ///< Destroy it with rst_scene_destroy.
    char format[16];  ///< "glTF", "GLB", "OBJ", "STL", "PLY", "FBX", "3MF", ...
} opened_model;

/// What `rastrum-import` may take. Zero fields leave it the limits that suit the file's size.
typedef struct import_limits {
    double seconds;
    uint64_t memory; ///< In bytes. It can only lower the limit.
} import_limits;

/// Loads the library's own formats in this process. Any other goes through `rastrum-import`, which
/// is looked for beside this program and then on PATH, and is stopped at a time limit or by the
/// progress hook of `options->context`.
/// Threads may call this at once, each with a context of its own or with none.
bool open_model(const char *path, const rst_model_options *options, import_limits limits,
                opened_model *model, rst_error *error);

/// The path of the program `name` beside this one or, if it is not there, `name` itself, for
/// execvp.
void find_program(const char *name, char path[RST_MAX_PATH]);

#endif
