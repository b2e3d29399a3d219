// Runs each row of a table of cases as a test of its own.
#ifndef TESTS_TABLE_H
#define TESTS_TABLE_H

#include "shell.h"

typedef struct row {
    char file[128], expectation[128], message[512], description[512];
} row;

/// Fails the test unless the last command printed what the row's `message` matches.
void check_message(const row *entry);

/// `check` gets the row as its state. A table of fewer than `least` rows fails too.
int run_table(const char *path, size_t least, CMUnitTestFunction check);

#endif
