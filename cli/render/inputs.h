// Keeps one model's output in a batch from replacing a file that another model reads.
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "outputs.h"

/// The outputs that exist already, and which of them are also inputs.
typedef struct input_guard {
    text_list places;     ///< Canonical paths, sorted.
    const char **readers; ///< For each place: the first model that reads it, or NULL.
} input_guard;

/// Only loading tells which files a model reads, so this loads those of the line's models that
/// have an existing output under their root. `places` is from check_output_names; `root` may be
/// NULL.
input_guard input_guard_create(const text_list *places, const command_line *line, const char *root);
void input_guard_destroy(input_guard *guard);

/// A model that reads the output `path`, or NULL.
const char *input_guard_reader(const input_guard *guard, const char *path);

#endif
