// Runs another program under a time limit, and collects what it prints.
#ifndef STAGE_RUN_PROGRAM_H
#define STAGE_RUN_PROGRAM_H

#include <rastrum/context.h>
#include <rastrum/memory.h>

typedef struct program_output {
    char *text; ///< Followed by a zero, or NULL if nothing came. Free it with rst_free(NULL, ...).
    size_t size, capacity;
} program_output;

typedef struct program_desc {
    char *const *arguments; ///< Ends with NULL. The first is looked for on PATH.
    double seconds;
    rst_context *context; ///< Optional: its progress hook can cancel the program.
    const char *activity; ///< What that hook is told.
} program_desc;

typedef struct program_result {
    program_output output, messages; ///< Standard output and standard error.
    int status;                      ///< As from waitpid.
    bool absent, timed_out;
} program_result;

/// True once the program has ended or been stopped at its time limit. Free the result's texts in
/// either case. On Linux the program cannot outlive this process. Threads may call it at once.
bool run_program(const program_desc *desc, program_result *result, rst_error *error);

#endif
