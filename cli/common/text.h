// Text in memory, and users' text in JSON, HTML and terminals.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "text_list.h"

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

/// With its quotes. Bytes that are not UTF-8 become U+FFFD.
void print_json_string(FILE *stream, const char *text);

/// `,"key":"text"`
void print_json_field(FILE *stream, const char *key, const char *text);

/// `,"key":["text",...]`
void print_json_list(FILE *stream, const char *key, char *const *texts, size_t count);

/// Safe as content and within a quoted attribute.
void print_html(FILE *stream, const char *text);

/// Without control characters.
void print_plain(FILE *stream, const char *text);

#endif
