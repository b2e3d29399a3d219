// The lane headers against doubles, and <rastrum/cpu.h>.
#include "lane_probe.h"
#include "samples.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 15 };

// NaN gives `low`.
static double limit(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

static double tame(double x)
{
    return limit(x, -8, 8);
}

static double ease(double t)
{
    return t * t * (3 - 2 * t);
}

static double channel(double x)
{
    return floorf((float)(limit(x, 0, 1) * 65280));
}

static double modulo(double x, double y)
{
    return fmod(fmod(x, y) + y, y);
}

// Halves have 11 significant bits, in steps of at least 2^-24.
static double nearest_half(double x)
{
    if (!isfinite(x) || x == 0) return x;
    const double step = fmax(ldexp(1, ilogb(x) - 10), 0x1p-24), near = nearbyint(x / step) * step;
    return fabs(near) > 65504 ? x * INFINITY : near;
}

// By Snell's law, x + 2y of a falling ray that leaves with this sine.
static double refracted(double sine)
{
    return sine > 1 ? 0 : sine - 2 * sqrt(1 - sine * sine);
}

static void check_result(lane_operation operation, double a, double b, double c, float actual)
{
    double exact = 0, error = 0;
#define CASE(name, expression, value, allowed) \
    case LANE_##name: exact = (value), error = (allowed); break;
    switch (operation) {
        LANE_OPERATIONS(CASE) // NOLINT(bugprone-branch-clone): `bits` is `keep` by another route
    case LANE_OPERATION_COUNT: break;
    }
#define NAME(name, ...) #name,
    static const char *const names[] = {LANE_OPERATIONS(NAME) "none"};
    if (isnan(exact) ? isnan(actual) : actual == exact || fabs(actual - exact) <= error) return;
    fail_msg("%s(%.9g, %.9g, %.9g) gives %.9g, not %.9g", names[operation], a, b, c, actual, exact);
}

static float awkward_float(random_state *random)
{
    static const float special[] = {
        0,           1,       0.5f,      1.5f,    2.5f,    0.49999997f, 0x1p23f - 0.5f,
        0x1p23f + 1, 0x1p31f, 0x1p-149f, FLT_MIN, FLT_MAX, INFINITY,    NAN};
    const float sign = random_bits(random) & 1 ? 1 : -1, unit = random_float(random, 0, 1);
    switch (random_int(random, 0, 5)) {
    case 0: return sign * special[random_bits(random) % COUNT_OF(special)];
    case 1: return sign * ldexpf(unit, random_int(random, -140, 128));
    case 2: return 1 + sign * ldexpf(unit, random_int(random, -24, -1));
    case 3: return sign * unit * 130;
    case 4: return sign * unit * 8;
    default: return unit;
    }
}

TEST(lanes_keep_their_stated_errors_and_agree_bit_for_bit)
{
    static float inputs[3][COUNT], baseline[COUNT], results[COUNT];
    random_state random = {19};
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++)
        inputs[i % 3][i / 3] = awkward_float(&random);
    for (lane_operation operation = LANE_min; operation < LANE_OPERATION_COUNT; operation++) {
        lane_probes[0]->run(operation, inputs[0], inputs[1], inputs[2], COUNT, baseline);
        for (size_t i = 0; i < COUNT; i++)
            check_result(operation, inputs[0][i], inputs[1][i], inputs[2][i], baseline[i]);
        for (rst_isa isa = RST_ISA_AVX2; isa <= rst_isa_widest(); isa++) {
            lane_probes[isa - RST_ISA_BASELINE]->run(operation, inputs[0], inputs[1], inputs[2],
                                                     COUNT, results);
            for (size_t i = 0; i < COUNT; i++)
                if (!isnan(results[i]) || !isnan(baseline[i]))
                    assert_memory_equal(&results[i], &baseline[i], sizeof(float));
        }
    }
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint64_t bits)
{
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

static uint32_t integer_result(lane_integer_operation operation, uint64_t u, uint64_t v)
{
    const int64_t i = (int32_t)u, j = (int32_t)v;
#define INTEGER_CASE(name, expression, value) \
    case LANE_##name: return (uint32_t)(int64_t)(value);
    switch (operation) {
        LANE_INTEGER_OPERATIONS(INTEGER_CASE)
    case LANE_INTEGER_OPERATION_COUNT: break;
    }
    return 0;
}

static uint32_t awkward_integer(random_state *random)
{
    static const uint32_t special[] = {0, 1, 2, 3, 32, 0x7FFFFFFF, 0x80000000, 0x4F000000};
    const uint32_t size = random_bits(random) & 1
                              ? special[random_bits(random) % COUNT_OF(special)]
                              : random_bits(random) >> random_int(random, 0, 31);
    return random_bits(random) & 1 ? size : 0 - size;
}

TEST(whole_numbers_have_a_result_for_every_operand)
{
    static uint32_t u[COUNT], v[COUNT], results[COUNT];
    random_state random = {23};
    for (size_t i = 0; i < COUNT; i++)
        u[i] = awkward_integer(&random), v[i] = awkward_integer(&random);
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        for (lane_integer_operation operation = LANE_int_abs;
             operation < LANE_INTEGER_OPERATION_COUNT; operation++) {
            lane_probes[isa - RST_ISA_BASELINE]->run_integers(operation, u, v, COUNT, results);
            for (size_t i = 0; i < COUNT; i++)
                if (results[i] != integer_result(operation, u[i], v[i]))
                    fail_msg("operation %d of %#x and %#x gives %#x", (int)operation, u[i], v[i],
                             results[i]);
        }
    }
}

TEST(masks_know_whether_any_or_all_lanes_hold)
{
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        const lane_probe *probe = lane_probes[isa - RST_ISA_BASELINE];
        assert_int_equal(probe->lanes, 4 << (isa - RST_ISA_BASELINE));
        for (int32_t lanes = 0; lanes <= probe->lanes; lanes++)
            assert_int_equal(probe->any_and_all(lanes), lanes == 0             ? 0
                                                        : lanes < probe->lanes ? 1
                                                                               : 3);
    }
}

TEST(instruction_sets_have_names_both_ways)
{
    rst_isa found;
    for (rst_isa isa = RST_ISA_BASELINE; isa <= RST_ISA_AVX512; isa++) {
        assert_true(rst_isa_from_name(rst_isa_name(isa), &found));
        assert_int_equal(found, isa);
    }
    assert_string_equal(rst_isa_name(RST_ISA_AVX2), "avx2");
    assert_string_equal(rst_isa_name(RST_ISA_WIDEST), rst_isa_name(rst_isa_widest()));
    assert_null(rst_isa_name((rst_isa)(RST_ISA_AVX512 + 1)));
    assert_false(rst_isa_from_name("mmx", &found));
}

TEST(the_float_mode_is_made_default_and_then_restored)
{
    volatile float one = 1, tiny = 0x1p-30f, zero = 0, sums[3];
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    sums[0] = one + tiny;
    const rst_float_mode mode = rst_float_mode_enter();
    sums[1] = one + tiny;
    tiny = 0x1p-30f + 1 / (one / zero);
    rst_float_mode_leave(mode);
    sums[2] = one + tiny;
    const int flags = fetestexcept(FE_INEXACT | FE_DIVBYZERO);
    fesetround(FE_TONEAREST);
    assert_true(sums[0] > 1 && sums[1] == 1 && sums[2] > 1);
    assert_int_equal(flags, FE_INEXACT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_keep_their_stated_errors_and_agree_bit_for_bit),
        cmocka_unit_test(whole_numbers_have_a_result_for_every_operand),
        cmocka_unit_test(masks_know_whether_any_or_all_lanes_hold),
        cmocka_unit_test(instruction_sets_have_names_both_ways),
        cmocka_unit_test(the_float_mode_is_made_default_and_then_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
