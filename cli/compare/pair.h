// What `compare` found for one name.
#ifndef CLI_PAIR_H
#define CLI_PAIR_H

#include <rastrum/compare.h>

/// The library's verdicts as the command words them, and one of its own.
typedef enum outcome {
    OUTCOME_SAME,
    OUTCOME_DIFFERENT,
    OUTCOME_SIZE,
    OUTCOME_NEW,
    OUTCOME_MISSING,
    OUTCOME_UPDATED,
    OUTCOME_SKIPPED,
    OUTCOME_ERROR,
    OUTCOME_COUNT
} outcome;

typedef struct image_pair {
    const char *name, *expected, *actual;
    outcome outcome;
    const char *status; ///< The outcome's word.
    const char *detail; ///< What to say of any outcome but "same".
    rst_baseline_result result;
} image_pair;

#endif
