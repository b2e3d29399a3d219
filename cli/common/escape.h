// Users' text in JSON, HTML, commands and terminals, where it must stay text.
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <stdio.h>

/// With its quotes. Bytes that are not UTF-8 become U+FFFD.
void print_json_string(FILE *stream, const char *text);

/// `,"key":"text"`
void print_json_field(FILE *stream, const char *key, const char *text);

/// `,"key":["text",...]`
void print_json_list(FILE *stream, const char *key, char *const *texts, size_t count);

/// Safe as content and within a quoted attribute.
void print_html(FILE *stream, const char *text);

/// One word for a POSIX shell. Control characters other than a line's end, and bytes that are not
/// UTF-8, are spelled out, since they would not survive being shown and copied.
void print_shell_word(FILE *stream, const char *text);

/// Without control characters.
void print_plain(FILE *stream, const char *text);

#endif
