#include "escape.h"

#include "options/options.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The length of the UTF-8 sequence at `text`, or 0 (The Unicode Standard, table 3-7).
static size_t sequence_length(const unsigned char *text)
{
    const unsigned lead = text[0];
    if (lead < 0x80) return 1;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0xC2 || lead > 0xF4 || text[1] < low || text[1] > high) return 0;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xC0) != 0x80) return 0;
    return length;
}

static void print_escaped(FILE *stream, const char *text, const char *special, bool as_html)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = sequence_length(at);
        if (length == 0)
            fputs("\xEF\xBF\xBD", stream);
        else if (*at >= ' ' && !strchr(special, *at))
            fwrite(at, 1, length, stream);
        else if (as_html)
            fprintf(stream, "&#%d;", *at);
        else
            fprintf(stream, *at < ' ' ? "\\u%04x" : "\\%c", *at);
        at += length ? length : 1;
    }
}

void print_json_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    print_escaped(stream, text, "\"\\", false);
    fputc('"', stream);
}

void print_json_field(FILE *stream, const char *key, const char *text)
{
    fprintf(stream, ",\"%s\":", key);
    print_json_string(stream, text);
}

void print_json_list(FILE *stream, const char *key, char *const *texts, size_t count)
{
    fprintf(stream, ",\"%s\":[", key);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) fputc(',', stream);
        print_json_string(stream, texts[i]);
    }
    fputc(']', stream);
}

void print_html(FILE *stream, const char *text)
{
    print_escaped(stream, text, "&<>\"'", true);
}

void print_shell_word(FILE *stream, const char *text)
{
    bool plain = *text != '\0';
    for (const char *at = text; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("+,-./:_", *at));
    if (!plain) fputc('\'', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = sequence_length(at);
        if (length == 0 || (iscntrl(*at) && *at != '\n'))
            fprintf(stream, "'\"$(printf '\\%03o')\"'", *at);
        else if (*at == '\'')
            fputs("'\\''", stream);
        else
            fwrite(at, 1, length, stream);
        at += length ? length : 1;
    }
    if (!plain) fputc('\'', stream);
}

void print_plain(FILE *stream, const char *text)
{
    char *copy = must(strdup(text));
    make_printable(copy);
    fputs(copy, stream);
    free(copy);
}
