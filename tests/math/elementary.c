// Our elementary functions against libm's in double precision.
#include "samples.h"

#include <string.h>

static float from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void assert_within_one_ulp(float actual, double exact, float a, float b)
{
    const float rounded = (float)exact;
    const double ulp = fmax(ldexp(1, ilogb(fmax(fabs(exact), DBL_MIN)) - 23), 0x1p-149);
    if (isnan(exact) ? isnan(actual)
                     : !signbit(actual) == !signbit(rounded) &&
                           (actual == rounded || fabs(actual - exact) < ulp))
        return;
    fail_msg("(%a, %a) gives %a, not %a", a, b, actual, exact);
}

static const float special[] = {0,
                                0x1p-149f,
                                FLT_MIN,
                                0.5f,
                                1,
                                0x1.fffffep-1f,
                                0x1.000002p0f,
                                2,
                                2.5f,
                                3,
                                RST_PI_OVER_4,
                                RST_PI_OVER_2,
                                RST_PI,
                                127,
                                128,
                                149,
                                150,
                                0x1p23f + 1,
                                0x1p24f,
                                0x1.f37c8ap95f,
                                FLT_MAX,
                                INFINITY,
                                NAN};

static float special_at(size_t index)
{
    return index % 2 ? -special[index / 2] : special[index / 2];
}

static void check_one_argument(float x)
{
    assert_within_one_ulp(rst_sin(x), sin((double)x), x, 0);
    assert_within_one_ulp(rst_cos(x), cos((double)x), x, 0);
    assert_within_one_ulp(rst_tan(x), tan((double)x), x, 0);
    assert_within_one_ulp(rst_asin(x), asin((double)x), x, 0);
    assert_within_one_ulp(rst_acos(x), acos((double)x), x, 0);
    assert_within_one_ulp(rst_log2(x), log2((double)x), x, 0);
    assert_within_one_ulp(rst_exp2(x), exp2((double)x), x, 0);
}

static void check_two_arguments(float a, float b)
{
    assert_within_one_ulp(rst_atan2(a, b), atan2((double)a, b), a, b);
    assert_within_one_ulp(rst_pow(a, b), pow((double)a, b), a, b);
}

TEST(special_arguments_behave_as_in_libm)
{
    for (size_t i = 0; i < 2 * COUNT_OF(special); i++) {
        check_one_argument(special_at(i));
        for (size_t j = 0; j < 2 * COUNT_OF(special); j++)
            check_two_arguments(special_at(i), special_at(j));
    }
}

TEST(every_magnitude_is_within_one_ulp)
{
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 20011)
        check_one_argument(from_bits((uint32_t)bits));
    for (int quarters = 1; quarters < 20000; quarters++)
        check_one_argument((float)(quarters * acos(0)));
    random_state random = {1};
    for (int i = 0; i < 100000; i++) {
        const float any = from_bits(random_bits(&random)), small = random_float(&random, -2, 2);
        check_two_arguments(any, small);
        check_two_arguments(small, random_float(&random, -200, 200));
        check_two_arguments(1 + small / 1000, random_float(&random, -50000, 50000));
    }
}

TEST(powers_of_two_are_exact)
{
    for (int exponent = -149; exponent < 128; exponent++) {
        assert_near(rst_exp2((float)exponent), ldexp(1, exponent), 0);
        assert_near(rst_log2(ldexpf(1, exponent)), exponent, 0);
    }
    assert_near(rst_pow(-3, 5), -243, 0);
}

TEST(helpers_treat_degenerate_input_as_documented)
{
    assert_true(isnan(rst_wrap_angle(INFINITY)));
    assert_true(fabsf(rst_wrap_angle(FLT_MAX)) <= RST_PI);
    assert_true(isnan(rst_clamp(NAN, 0, 1)));
    assert_near(rst_clamp(5, 2, 1), 2, 0);
    assert_near(rst_min(NAN, 3), 3, 0);
    assert_near(rst_hermite(1e8f, 7, 0.1f, -3, 1), 0.1f, 0);
}

TEST(the_srgb_curve_matches_the_standard)
{
    assert_near(rst_srgb_to_linear(0.5f), 0.21404114, 1e-7);
    assert_near(rst_linear_to_srgb(0.18f), 0.46135613, 1e-7);
    assert_near(rst_linear_to_srgb(0.001f), 0.01292, 1e-8);
    assert_near(rst_srgb_to_linear(1), 1, 0);
    assert_near(rst_linear_to_srgb(1), 1, 0);
    for (int byte = 0; byte < 256; byte++)
        assert_near(255 * rst_linear_to_srgb(rst_srgb_to_linear((float)byte / 255)), byte, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(special_arguments_behave_as_in_libm),
        cmocka_unit_test(every_magnitude_is_within_one_ulp),
        cmocka_unit_test(powers_of_two_are_exact),
        cmocka_unit_test(helpers_treat_degenerate_input_as_documented),
        cmocka_unit_test(the_srgb_curve_matches_the_standard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
