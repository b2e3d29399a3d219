// A model as it was loaded: its scene, and the files that it came from.
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "open_model.h"

/// Receives each warning about a model, on the thread that loads it.
typedef struct warning_sink {
    void (*warn)(void *user, const char *message);
    void *user;
} warning_sink;

/// Copies of strings. All zeros is empty.
typedef struct text_list {
    char **items;
    size_t count, capacity;
    bool incomplete; ///< Memory ran out.
} text_list;

void text_list_add(text_list *list, const char *text);
void text_list_free(text_list *list);

typedef struct model_source {
    opened_model model;
    text_list files; ///< The model's own path first.
    warning_sink warnings;
} model_source;

/// `root` may be NULL. Close the source even after a failure.
bool model_source_open(model_source *source, rst_context *context, const char *path,
                       const char *root, warning_sink warnings, rst_error *error);
void model_source_close(model_source *source);

/// Whether two paths lead to one file or folder.
bool is_same_file(const char *a, const char *b);

#endif
