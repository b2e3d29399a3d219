// cmocka, with assertions that cannot pass NaN, and seeded random numbers.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <rastrum/types.h>

/// The exit status of a test program that lacks the third-party files it needs.
enum { EXIT_SKIPPED = 77 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define assert_near(actual, expected, tolerance) \
    check_near((double)(actual), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_color(...) check_same_color(__VA_ARGS__, __FILE__, __LINE__)

void check_same_color(rst_color found, rst_color expected, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/// Start from any seed: `random_state random = {7};`
typedef struct random_state {
    uint64_t counter;
} random_state;

uint32_t random_bits(random_state *random);
/// From `low` to `high`, both included.
int32_t random_int(random_state *random, int32_t low, int32_t high);
float random_float(random_state *random, float low, float high);
bool one_in(random_state *random, int32_t count);

#endif
