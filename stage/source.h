// A model as it was loaded: its scene, and the files that it came from.
#ifndef STAGE_SOURCE_H
#define STAGE_SOURCE_H

#include "open_model.h"
#include "options/options.h"
#include "text_list.h"

typedef enum severity {
    SEVERITY_NOTE,    ///< The picture is whole.
    SEVERITY_WARNING, ///< It lacks something, or may.
} severity;

/// "note" or "warning".
const char *severity_name(severity level);

/// Receives what there is to say about a model, on the thread that works on it.
typedef struct notice_sink {
    void (*tell)(void *user, severity level, const char *message);
    void *user;
} notice_sink;

typedef struct model_request {
    const char *path;     ///< NULL for `contents` or, without those, for an empty scene.
    const char *root;     ///< Or NULL.
    rst_context *context; ///< Lends its allocator too. It must outlive the source.
    import_limits limits; ///< Those that the context's hooks cannot enforce alone.
    notice_sink notices;
    bool names_only; ///< Only `named` is wanted.
    rst_bytes contents;
    option_style style;          ///< Of the options that messages suggest.
    rst_model_pictures pictures; ///< Optional: the only ones that will be taken.
} model_request;

typedef struct model_source {
    opened_model model;
    text_list files; ///< Those that were read: the model's own path first.
    text_list named; ///< The real paths of all that it names, read or not.
    notice_sink notices;
    option_style style;
} model_source;

/// Close the source even after a failure.
bool model_source_open(model_source *source, const model_request *request, rst_error *error);
void model_source_close(model_source *source);

/// --root.
option root_option(const char **root);

#endif
