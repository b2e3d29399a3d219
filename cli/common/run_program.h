// Runs another program under a time limit, and collects what it prints.
#ifndef CLI_RUN_PROGRAM_H
#define CLI_RUN_PROGRAM_H

#include <rastrum/memory.h>

typedef struct program_output {
    char *text; ///< Followed by a zero, or NULL if nothing came. Free it with rst_free(NULL, ...).
    size_t size, capacity;
} program_output;

typedef struct program_result {
    program_output output, messages; ///< Standard output and standard error.
    int status;                      ///< As from waitpid.
    bool timed_out;
} program_result;

/// Returns 0 once the program has ended or been stopped, and otherwise an errno value. Free the
/// result's texts in either case. Threads may call it at once.
int run_program(char *const arguments[], double seconds, program_result *result);

#endif
