// The line on a terminal that says how far a batch has come: `[3/29] Fox.glb: drawing 40%`.
#ifndef CLI_PROGRESS_LINE_H
#define CLI_PROGRESS_LINE_H

#include <stdbool.h>
#include <stddef.h>

/// For one thread at a time.
typedef struct progress_line {
    bool enabled;
    size_t steps_done, steps;
    bool showing;
} progress_line;

/// Without an `activity`, a job of one step shows nothing.
void progress_line_show(progress_line *line, const char *path, const char *activity, float done);

/// Call before printing anything else.
void progress_line_erase(progress_line *line);

#endif
