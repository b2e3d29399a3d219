#include "check.h"

#include <math.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (actual == expected || fabs(actual - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_same_color(rst_color found, rst_color expected, const char *file, int line)
{
    if (memcmp(&found, &expected, sizeof found) == 0) return;
    print_error("%d %d %d %d is not %d %d %d %d\n", found.r, found.g, found.b, found.a, expected.r,
                expected.g, expected.b, expected.a);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

// The high half of a 64-bit linear congruential generator (Knuth's MMIX constants), mixed once.
uint32_t random_bits(random_state *random)
{
    random->counter = random->counter * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (random->counter ^ random->counter >> 29) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(mixed >> 32);
}

int32_t random_int(random_state *random, int32_t low, int32_t high)
{
    const uint64_t span = (uint64_t)((int64_t)high - low) + 1;
    return (int32_t)(low + (int64_t)(random_bits(random) * span >> 32));
}

float random_float(random_state *random, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(random) >> 8) * 0x1p-24f);
}

bool one_in(random_state *random, int32_t count)
{
    return random_int(random, 1, count) == 1;
}
