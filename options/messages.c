// What the programs tell their users: diagnostics, the version, and suggestions.
#include "options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 8192, MAX_NAME = 40 };

void make_printable(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        // Terminals obey U+0080 to U+009F too.
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) at[0] = at[1] = '?';
        if (iscntrl(*at)) *at = '?';
    }
}

void write_diagnostic(FILE *stream, const char *program, const char *file, const char *severity,
                      const char *message)
{
    char line[MAX_LINE];
    snprintf(line, sizeof line, "%s: %.4096s%s%s: %s", program, file ? file : "", file ? ": " : "",
             severity, message);
    make_printable(line);
    fprintf(stream, "%s\n", line);
}

void print_diagnostic(const char *program, const char *file, const char *severity,
                      const char *message)
{
    write_diagnostic(stderr, program, file, severity, message);
}

void append_choice(rst_error *error, const char *name, size_t index, size_t count)
{
    const char *separator = index == 0 ? " " : index + 1 < count ? ", " : " or ";
    if (error) rst_fail(error, error->code, "%s%s%s", error->message, separator, name);
}

void command_line_fail(const command_line *line, const char *format, ...)
{
    char message[MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_diagnostic(line->program, NULL, "error", message);
    exit(EXIT_TROUBLE);
}

void print_version(const char *program)
{
    printf("%s %s\ninstruction sets:", program, RST_VERSION);
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++)
        printf(" %s", rst_isa_name(isa));
    putchar('\n');
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Insertions, deletions, changes and exchanges of neighbours, ignoring case.
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = least(strlen(a), MAX_NAME), columns = least(strlen(b), MAX_NAME);
    size_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            const bool changed = tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]);
            cost[i][j] =
                least(cost[i - 1][j - 1] + changed, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *nearest_name(const char *typed, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    const size_t length = strlen(typed);
    size_t best = length < 5 ? 2 : 3;
    for (size_t i = 0; i < count; i++) {
        const size_t shared = least(length, strlen(names[i]));
        const bool starts_alike = shared >= 3 && !strncmp(typed, names[i], shared);
        const size_t distance = least(edit_distance(typed, names[i]), starts_alike ? 1 : SIZE_MAX);
        if (distance >= best) continue;
        best = distance;
        nearest = names[i];
    }
    return nearest;
}
