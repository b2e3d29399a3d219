// check-math FOLDER: runs every .tsv table in a folder. tables/README.md gives the format.
#include "row.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 4096 };

typedef struct tally {
    size_t passed, failed;
} tally;

typedef struct numbers {
    double values[MAX_VALUES];
    bool is_float[MAX_VALUES];
    size_t count;
} numbers;

static bool parse_numbers(const char *text, numbers *list)
{
    list->count = 0;
    if (strcmp(text, "-") == 0) return true;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        const bool is_float = memchr(text, '.', length) || memchr(text, 'n', length);
        char *end;
        const double value = is_float ? strtof(text, &end) : strtod(text, &end);
        if (end != text + length || list->count == MAX_VALUES) return false;
        list->is_float[list->count] = is_float;
        list->values[list->count++] = value;
        text = end;
    }
    return true;
}

static bool matches(double actual, double expected, bool is_float)
{
    if (isnan(expected)) return isnan(actual);
    if (!is_float || isinf(expected)) return actual == expected;
    return fabs(actual - expected) <= 1e-5 * fmax(1, fabs(expected));
}

// These return NULL for a pass, and otherwise the reason.
static const char *compare(const table_row *row, const char *expected_text)
{
    if (row->result_text.text[0])
        return strcmp(row->result_text.text, expected_text) == 0 ? NULL : "wrong text";
    numbers expected;
    if (!parse_numbers(expected_text, &expected)) return "the expected values are not numbers";
    if (expected.count != row->result_count) return "wrong number of values";
    for (size_t i = 0; i < expected.count; i++)
        if (!matches(row->results[i], expected.values[i], expected.is_float[i]))
            return "wrong value";
    return NULL;
}

static const char *check_line(char *line, table_row *row)
{
    row->operation = strtok(line, "\t");
    row->input_text = strtok(NULL, "\t");
    const char *expected = strtok(NULL, "");
    if (!expected) return "not three fields separated by tabs";

    numbers inputs = {.count = 0};
    if (strcmp(row->operation, "Color.Named") != 0 && !parse_numbers(row->input_text, &inputs))
        return "the inputs are not numbers";
    row->input_count = inputs.count;
    memcpy(row->inputs, inputs.values, sizeof row->inputs);
    if (!run_operation(row)) return "unknown operation";
    if (row->inputs_wanted != row->input_count) return "wrong number of inputs";
    return compare(row, expected);
}

static void report(const char *path, size_t line_number, const table_row *row, const char *reason)
{
    printf("%s:%zu: %s: %s", path, line_number, row->operation, reason);
    if (row->result_count || row->result_text.text[0]) printf("; got %s", row->result_text.text);
    for (size_t i = 0; i < row->result_count && i < MAX_VALUES; i++)
        printf("%s%.9g", i ? " " : "", row->results[i]);
    putchar('\n');
}

static char *trim(char *line)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(line, byte_order_mark, 3) == 0) line += 3;
    for (size_t length = strlen(line); length > 0 && strchr(" \t\r\n", line[length - 1]);)
        line[--length] = 0;
    return line;
}

static bool check_file(const char *path, tally *total)
{
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    char buffer[MAX_LINE];
    for (size_t line_number = 1; fgets(buffer, sizeof buffer, file); line_number++) {
        const bool whole = strchr(buffer, '\n') || feof(file);
        char *line = trim(buffer);
        if (whole && !*line) continue;
        table_row row = {.operation = "?"};
        const char *reason =
            whole ? check_line(line, &row) : "the line is too long, or is not ASCII text";
        if (reason) report(path, line_number, &row, reason);
        *(reason ? &total->failed : &total->passed) += 1;
    }
    const bool complete = !ferror(file);
    fclose(file);
    return complete;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: check-math FOLDER\n", stderr);
        return 2;
    }
    DIR *folder = opendir(argv[1]);
    if (!folder) {
        fprintf(stderr, "check-math: %s: %s\n", argv[1], strerror(errno));
        return 2;
    }
    tally total = {0, 0};
    bool all_read = true;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *extension = strrchr(entry->d_name, '.');
        if (!extension || strcmp(extension, ".tsv") != 0) continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", argv[1], entry->d_name);
        if (check_file(path, &total)) continue;
        fprintf(stderr, "check-math: %s: %s\n", path, strerror(errno));
        all_read = false;
    }
    closedir(folder);

    const bool any_rows = total.passed + total.failed > 0;
    if (!any_rows) fprintf(stderr, "check-math: %s has no rows in .tsv files\n", argv[1]);
    printf("%zu passed, %zu failed\n", total.passed, total.failed);
    if (!any_rows || !all_read) return 2;
    return total.failed > 0;
}
