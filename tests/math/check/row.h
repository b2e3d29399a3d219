// One row of a table: an operation, its inputs, and what rastrum makes of them.
#ifndef CHECK_ROW_H
#define CHECK_ROW_H

#include <rastrum/math.h>

enum { MAX_VALUES = 256 };

typedef struct table_row {
    const char *operation;
    const char *input_text; // For the operations that take a name.
    double inputs[MAX_VALUES];
    size_t input_count;
    size_t inputs_wanted; // One past the last that the operation asked for.
    double results[MAX_VALUES];
    size_t result_count; // May exceed MAX_VALUES; the rest are dropped.
    rst_string result_text;
    float distance; // Where a ray's hit is received.
} table_row;

// False if the operation is unknown.
bool run_operation(table_row *row);

#endif
