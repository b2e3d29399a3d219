// Text in memory. The command exits if there is no room for it.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "stage/text_list.h"

#include <rastrum/base.h>
#include <stdio.h>

/// Returns `memory`, or exits if it is NULL. For bookkeeping; images and models fail one by one.
void *must(void *memory);

/// Likewise exits if the list ran out of memory.
void must_be_complete(const text_list *list);

/// A new string, for free().
char *format_text(const char *format, ...) RST_PRINTF(1);

/// A stream into memory. It must not move while it is open.
typedef struct text_buffer {
    FILE *stream;
    char *data; ///< Valid once closed, for free().
    size_t size;
} text_buffer;

void text_buffer_open(text_buffer *buffer);
void text_buffer_close(text_buffer *buffer);

void sort_text_list(text_list *list);

#endif
