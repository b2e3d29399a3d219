#include "text.h"

#include "cli/commands.h"
#include "options/options.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *must(void *memory)
{
    if (memory) return memory;
    print_diagnostic(PROGRAM, NULL, "error", "out of memory");
    _Exit(EXIT_TROUBLE);
}

void text_buffer_open(text_buffer *buffer)
{
    buffer->stream = must(open_memstream(&buffer->data, &buffer->size));
}

void text_buffer_close(text_buffer *buffer)
{
    const bool failed = ferror(buffer->stream);
    must(fclose(buffer->stream) != 0 || failed ? NULL : buffer->data);
    buffer->stream = NULL;
}

void must_be_complete(const text_list *list)
{
    if (list->incomplete) must(NULL);
}

char *format_text(const char *format, ...)
{
    text_buffer text;
    text_buffer_open(&text);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(text.stream, format, arguments);
    va_end(arguments);
    text_buffer_close(&text);
    return text.data;
}

static int order_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void sort_text_list(text_list *list)
{
    must_be_complete(list);
    if (list->count > 0) qsort(list->items, list->count, sizeof *list->items, order_bytes);
}
