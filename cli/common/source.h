// A model as it was loaded: its scene, and the files that it came from.
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "open_model.h"
#include "text_list.h"

/// Receives each warning about a model, on the thread that loads it.
typedef struct warning_sink {
    void (*warn)(void *user, const char *message);
    void *user;
} warning_sink;

typedef struct model_source {
    opened_model model;
    text_list files; ///< The model's own path first.
    warning_sink warnings;
} model_source;

/// `root` may be NULL. Close the source even after a failure.
bool model_source_open(model_source *source, rst_context *context, const char *path,
                       const char *root, warning_sink warnings, rst_error *error);
void model_source_close(model_source *source);

/// Refuses a model's bounds if its transforms have carried them past what floats hold.
bool check_bounds(rst_box bounds, rst_error *error);

#endif
