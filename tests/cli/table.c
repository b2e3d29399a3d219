#include "table.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

void check_message(const row *entry)
{
    if (!strcmp(entry->message, "-")) return;
    regex_t pattern;
    assert_int_equal(regcomp(&pattern, entry->message, REG_EXTENDED | REG_ICASE | REG_NOSUB), 0);
    const bool found =
        !regexec(&pattern, printed, 0, NULL, 0) || !regexec(&pattern, complained, 0, NULL, 0);
    regfree(&pattern);
    if (!found) fail_msg("%s: no /%s/ in: %s%s", entry->file, entry->message, printed, complained);
}

int run_table(const char *path, size_t least, CMUnitTestFunction check)
{
    enum { MAX_ROWS = 200 };
    static row rows[MAX_ROWS];
    static struct CMUnitTest tests[MAX_ROWS];
    FILE *table = fopen(path, "r");
    if (!table) return 1;
    const bool has_heading = fscanf(table, "%*[^\n] ") == 0;
    size_t count = 0;
    for (row *next = rows; count < MAX_ROWS &&
                           fscanf(table, "%127[^\t]\t%127[^\t]\t%511[^\t]\t%511[^\n] ", next->file,
                                  next->expectation, next->message, next->description) == 4;
         next++)
        tests[count++] = (struct CMUnitTest){next->file, check, NULL, NULL, next};
    const bool complete = has_heading && feof(table) && count >= least;
    fclose(table);
    return !complete || _cmocka_run_group_tests("cases", tests, count, enter_empty_folder, NULL);
}
