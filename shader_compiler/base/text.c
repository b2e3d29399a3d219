#include "text.h"

#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void add_formatted(text *to, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (to->length + length >= to->capacity) {
        to->capacity = 2 * to->length + length + 1;
        to->characters = memcpy(NEW(char, to->capacity), text_string(to), to->length);
    }
    vsnprintf(to->characters + to->length, length + 1, format, arguments);
    to->length += length;
}

void text_add(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(to, format, arguments);
    va_end(arguments);
}

void text_line(text *to, const char *format, ...)
{
    to->depth -= format[0] == '}';
    text_add(to, "%*s", 4 * to->depth, "");
    va_list arguments;
    va_start(arguments, format);
    add_formatted(to, format, arguments);
    va_end(arguments);
    to->depth += to->characters[to->length - 1] == '{';
    text_add(to, "\n");
}

const char *text_string(const text *from)
{
    return from->characters ? from->characters : "";
}

char *formatted(const char *format, ...)
{
    text result = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&result, format, arguments);
    va_end(arguments);
    return result.characters;
}

bool same_string(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}
