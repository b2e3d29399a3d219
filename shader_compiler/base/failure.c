#include "failure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

place current_place;

static void print_error(place where, const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    // Messages quote the shader, which must not be able to drive a terminal.
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F) *c = '?';
    if (where.file)
        fprintf(stderr, "%s:%" PRIu32 ": error: %s\n", where.file, where.line ? where.line : 1,
                message);
    else
        fprintf(stderr, "rastrum-shader: error: %s\n", message);
}

void report_at(place where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(where, format, arguments);
    va_end(arguments);
}

void fail_at(place where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(where, format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_SHADER);
}

void fail_too_large(void)
{
    fail_at(current_place, "the shader is too large once its functions are inlined");
}

void fail_to_run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error((place){0}, format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}
