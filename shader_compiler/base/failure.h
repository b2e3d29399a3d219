// Errors end the program. No output exists before the translation is complete.
#ifndef SHADER_COMPILER_FAILURE_H
#define SHADER_COMPILER_FAILURE_H

#include <stdint.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/// Exit statuses besides 0.
enum { EXIT_BAD_SHADER = 1, EXIT_TROUBLE = 2 };

typedef struct place {
    const char *file;
    uint32_t line;
} place;

/// What is being translated, for errors that have no better place.
extern place current_place;

/// Prints "FILE:LINE: error: MESSAGE".
void report_at(place where, const char *format, ...) PRINTF_LIKE(2);

/// The same, and exits with EXIT_BAD_SHADER.
_Noreturn void fail_at(place where, const char *format, ...) PRINTF_LIKE(2);

_Noreturn void fail_too_large(void);

/// For bad usage, and files that cannot be read or written. Exits with EXIT_TROUBLE.
_Noreturn void fail_to_run(const char *format, ...) PRINTF_LIKE(1);

#endif
