// Runs a command's tasks on all threads, within its limits, and prints what they say in the order
// of the tasks.
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "options/options.h"
#include "stage/source.h"

typedef struct batch_worker batch_worker;

typedef struct batch_task {
    size_t index;
    const char *name;
    rst_context *context; ///< Its share of the threads. Its hooks enforce the limits.
    FILE *results;        ///< For standard output.
    text_list notices[2]; ///< Those so far, by severity.

    const command_line *line;
    batch_worker *worker;
    FILE *diagnostics;
    int status;
} batch_task;

typedef struct batch_desc {
    char *const *names; ///< One for each task.
    size_t count;
    size_t steps; ///< In each task, for the progress line. Default: 1.
    /// Of each task; zero is no limit. Tasks that run side by side share the memory. One that runs
    /// out of it is run again alone, and what it said the first time is dropped.
    import_limits limits;
    void (*run)(void *user, batch_task *task);
    void *user;
} batch_desc;

/// Returns the highest status of any task.
int run_batch(const command_line *line, const batch_desc *desc);

/// Sets the defaults of --timeout and --max-memory, and adds them to `line`.
void limits_add_options(import_limits *limits, command_line *line);

/// Counts one of the task's steps. Those left over are counted when it ends.
void task_step(batch_task *task);

/// If one of the limits caused `error`, makes it say so.
void task_blame_limits(batch_task *task, rst_error *error);

/// Raises the task's status, and reports an error about `file` (may be NULL) unless `message` is
/// NULL.
void task_fail(batch_task *task, int status, const char *file, const char *message);

// ---- Tasks that are models (model_task.c) -----------------------------------------------------

/// For the task's model. Notices are kept in the task, and printed under its name.
model_request task_request(batch_task *task, const char *root, import_limits limits);

/// Starts the task's line of JSON: `{"model":"...","status":"..."`.
void task_start_json(const batch_task *task, const char *status);

/// Ends it, with `message` (may be NULL) and the notices.
void task_end_json(const batch_task *task, const char *message);

/// Reports an error about the task's model, and with `json` also as its result.
void task_fail_model(batch_task *task, int status, const char *message, bool json);

#endif
