// Keeps outputs from replacing what is not theirs: a file of another format, an input, or a file
// that any of the models names.
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "sitting.h"

#include <pthread.h>

/// Files by their numbers, which no link, mount or letter case can disguise. All zeros is empty.
typedef struct file_set {
    struct guarded_file {
        uint64_t device, inode;
        const char *owner; ///< The model that names it, or NULL for an input itself.
    } * files;
    size_t count, capacity;
} file_set;

/// Starts as all zeros but for the lock.
typedef struct input_guard {
    file_set inputs;
    pthread_mutex_t lock;
    void *claims; ///< A tree of the outputs that have been allowed.
} input_guard;

/// Adds the line's inputs. Of several models it also reads which files each one names.
void input_guard_fill(input_guard *guard, const command_line *line, const shot *settings,
                      import_limits limits);
void input_guard_destroy(input_guard *guard);

/// Whether all of the model's outputs may be written. Any thread may ask.
bool input_guard_allows(input_guard *guard, const sitting *model, rst_error *error);

#endif
