// Text that grows, and indented lines of C.
#ifndef SHADER_COMPILER_TEXT_H
#define SHADER_COMPILER_TEXT_H

#include "failure.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct text {
    char *characters; ///< Ends with a zero. NULL until something is added.
    size_t length, capacity;
    int depth; ///< Of the braces that are open.
} text;

void text_add(text *to, const char *format, ...) PRINTF_LIKE(2);

/// Adds an indented line. One that starts with `}` closes a level; one that ends in `{` opens one.
void text_line(text *to, const char *format, ...) PRINTF_LIKE(2);

/// Never NULL.
const char *text_string(const text *from);

char *formatted(const char *format, ...) PRINTF_LIKE(1);

bool same_string(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);

#endif
