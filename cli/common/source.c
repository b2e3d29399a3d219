#include "source.h"

#include <math.h>

static void pass_warning_on(void *user, const char *message)
{
    const model_source *source = user;
    source->warnings.warn(source->warnings.user, message);
}

static void keep_file(void *user, const char *path)
{
    model_source *source = user;
    text_list_add(&source->files, path);
}

bool model_source_open(model_source *source, rst_context *context, const char *path,
                       const char *root, warning_sink warnings, rst_error *error)
{
    *source = (model_source){.warnings = warnings};
    text_list_add(&source->files, path);
    const rst_model_options options = {.root = root,
                                       .context = context,
                                       .warn = pass_warning_on,
                                       .note_file = keep_file,
                                       .user = source};
    if (open_model(path, &options, &source->model, error))
        return !source->files.incomplete || rst_fail(error, RST_ERROR_MEMORY, "out of memory");
    if (error && error->code == RST_ERROR_ARGUMENT)
        rst_fail(error, error->code, "%s; give a --root that holds the file", error->message);
    return false;
}

void model_source_close(model_source *source)
{
    rst_scene_destroy(source->model.scene);
    text_list_free(&source->files);
}

static bool is_finite(rst_vec3 point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

bool check_bounds(rst_box bounds, rst_error *error)
{
    return (is_finite(bounds.min) && is_finite(bounds.max)) ||
           rst_fail(error, RST_ERROR_LIMIT,
                    "too large: its transforms move it past the range of floats");
}
