// Runs a command's tasks on all threads, and prints what they say in the order of the tasks.
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "options/options.h"
#include "source.h"

typedef struct batch batch;

typedef struct batch_task {
    size_t index;
    const char *name;
    rst_context *context; ///< Its share of the threads.
    FILE *results;        ///< For standard output.
    text_list warnings;   ///< Those so far.

    batch *owner;
    FILE *diagnostics;
    size_t steps_done;
    int status;
} batch_task;

typedef struct batch_desc {
    char *const *names; ///< One for each task.
    size_t count;
    size_t steps; ///< In each task, for the progress line. Default: 1.
    void (*run)(void *user, batch_task *task);
    void *user;
} batch_desc;

/// Returns the highest status of any task.
int run_batch(const command_line *line, const batch_desc *desc);

/// Counts one of the task's steps. Those left over are counted when it ends.
void task_step(batch_task *task);

/// Raises the task's status, and reports an error about `file` (may be NULL) unless `message` is
/// NULL.
void task_fail(batch_task *task, int status, const char *file, const char *message);

/// Keeps warnings in the task, and prints them under its name.
warning_sink task_warnings(batch_task *task);

/// Starts the JSON line of a task that is a model: `{"model":"...","status":"..."`.
void task_start_json(const batch_task *task, const char *status);

/// Ends it, with `message` (may be NULL) and the warnings.
void task_end_json(const batch_task *task, const char *message);

/// Reports an error about the task's model, and with `json` also as its result.
void task_fail_model(batch_task *task, int status, const char *message, bool json);

#endif
