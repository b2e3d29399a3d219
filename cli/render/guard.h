// Keeps outputs from replacing what is not theirs: a file of another format, an input, or a file
// that any of the models names.
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "cli/common/source.h"
#include "outputs.h"

/// The files that a command line stands on. All zeros is empty.
typedef struct input_guard {
    struct guarded_file {
        uint64_t device, inode;
        const char *owner; ///< The model that names it, or NULL for an input itself.
    } * files;             ///< Sorted.
    size_t count, capacity;
} input_guard;

/// Adds the line's inputs. Of several models it also reads which files each one names.
void input_guard_fill(input_guard *guard, const command_line *line, const shot *settings,
                      import_limits limits);
void input_guard_destroy(input_guard *guard);

/// Whether all of the outputs of the model in `source` may be written.
bool input_guard_allows(const input_guard *guard, const output_plan *plan,
                        const model_source *source, rst_error *error);

#endif
