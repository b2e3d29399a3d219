// The comparison of one PNG file with its baseline.
#ifndef CLI_PAIR_H
#define CLI_PAIR_H

#include <rastrum/compare.h>
#include <rastrum/context.h>

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_DIFFERENT,
    VERDICT_SIZE,
    VERDICT_NEW,
    VERDICT_MISSING,
    VERDICT_UPDATED,
    VERDICT_ERROR,
    VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];

typedef struct pair_rules {
    int32_t tolerance;
    struct pixel_allowance {
        double amount;
        bool percent;
    } allowance;
    bool update;
    bool wants_picture;
} pair_rules;

typedef struct pair_side {
    const char *path;
    bool absent;
    rst_bytes file;
    rst_image image; ///< No pixels if the file is absent or unreadable.
    rst_error error;
} pair_side;

typedef struct image_pair {
    pair_side expected, actual;
    verdict verdict;
    char detail[sizeof(rst_error)]; ///< What to say of any verdict but "same".
    const char *culprit;            ///< The file that an error is about, or NULL.
    bool compared;                  ///< Both were read, and are of one size.
    rst_difference difference;
    rst_bytes picture; ///< A PNG of the differences, if wanted and there are too many.
} image_pair;

/// Judges a pair of which only the two paths are set. With `update`, it writes the baseline.
void pair_judge(image_pair *pair, const pair_rules *rules, rst_context *context);

/// Turns the verdict into an error.
void pair_fail(image_pair *pair, const char *culprit, const rst_error *error);

void pair_free(const image_pair *pair);

#endif
