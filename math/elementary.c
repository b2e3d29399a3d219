// Series summed in double precision, from operations that IEEE 754 defines exactly. Each is cut
// off well below a float's rounding error.
#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

static const double pi = 3.14159265358979323846;
static const double ln2 = 0.69314718055994530942;

static double polynomial(double x, const double *coefficients, size_t count)
{
    double sum = coefficients[count - 1];
#pragma GCC unroll 16
    for (size_t i = count - 1; i > 0; i--)
        sum = sum * x + coefficients[i - 1];
    return sum;
}

#define POLYNOMIAL(x, coefficients) \
    polynomial(x, coefficients, sizeof(coefficients) / sizeof(double))

// ---- Sine, cosine and tangent -----------------------------------------------------------------

typedef struct reduced_angle {
    uint32_t quarter_turns;
    double rest; // Within pi/4 of zero.
} reduced_angle;

// Payne and Hanek, "Radian reduction for trigonometric functions" (1983): only 96 bits of 2/pi
// matter for any one float, since earlier ones add whole turns.
static reduced_angle reduce(float radians)
{
    static const uint32_t two_over_pi[] = {0,          0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                           0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};
    if (fabsf(radians) < RST_PI_OVER_4) return (reduced_angle){0, radians};
    if (!isfinite(radians)) return (reduced_angle){0, NAN};

    uint32_t bits;
    memcpy(&bits, &radians, sizeof bits);
    const uint64_t mantissa = (bits & 0x7FFFFF) | 0x800000;
    const uint32_t first_bit = (bits >> 23 & 0xFF) - 120;
    uint64_t products[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t *word = two_over_pi + first_bit / 32 + i;
        const uint64_t pair = (uint64_t)word[0] << 32 | word[1];
        products[i] = mantissa * (pair << first_bit % 32 >> 32);
    }
    // The whole range of 64 bits is one turn.
    uint64_t turn = (products[0] << 32) + products[1] + (products[2] >> 32);
    if (radians < 0) turn = 0 - turn;
    const uint64_t quarters = (turn + (UINT64_C(1) << 61)) >> 62;
    return (reduced_angle){(uint32_t)quarters,
                           (double)(int64_t)(turn - (quarters << 62)) * (pi * 0x1p-63)};
}

static double sine_of(reduced_angle angle, uint32_t more_quarter_turns)
{
    static const double sine[] = {1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800};
    static const double cosine[] = {1,          -1. / 2,       1. / 24,       -1. / 720,
                                    1. / 40320, -1. / 3628800, 1. / 479001600};
    const uint32_t quarters = angle.quarter_turns + more_quarter_turns;
    const double square = angle.rest * angle.rest;
    const double value =
        quarters & 1 ? POLYNOMIAL(square, cosine) : angle.rest * POLYNOMIAL(square, sine);
    return quarters & 2 ? -value : value;
}

float rst_sin(float radians)
{
    return (float)sine_of(reduce(radians), 0);
}

float rst_cos(float radians)
{
    return (float)sine_of(reduce(radians), 1);
}

float rst_tan(float radians)
{
    const reduced_angle angle = reduce(radians);
    return (float)(sine_of(angle, 0) / sine_of(angle, 1));
}

// ---- Their inverses ---------------------------------------------------------------------------

// x + x^3/3 + x^5/5 ... is artanh(x) if `square` is x^2, and arctan(x) if it is -x^2.
static double odd_series(double x, double square)
{
    static const double terms[] = {1,       1. / 3,  1. / 5,  1. / 7, 1. / 9,
                                   1. / 11, 1. / 13, 1. / 15, 1. / 17};
    return x * POLYNOMIAL(square, terms);
}

// For 0..1. The upper part is measured from 30 degrees, so the series sees at most tan(15).
static double arc_tangent(double x)
{
    const double root3 = 1.73205080756887729353;
    if (x <= 2 - root3) return odd_series(x, -x * x);
    const double rest = (x * root3 - 1) / (x + root3);
    return pi / 6 + odd_series(rest, -rest * rest);
}

static float angle_of(double y, double x)
{
    if (isnan(x) || isnan(y)) return NAN;
    const double rise = fabs(y), run = fabs(x);
    double angle = rise == 0 ? 0 : pi / 4;
    if (rise < run) angle = arc_tangent(rise / run);
    if (rise > run) angle = pi / 2 - arc_tangent(run / rise);
    return (float)copysign(signbit(x) ? pi - angle : angle, y);
}

static double other_leg(double leg)
{
    return sqrt((1 - leg) * (1 + leg));
}

float rst_asin(float sine)
{
    return angle_of(sine, other_leg(sine));
}

float rst_acos(float cosine)
{
    return angle_of(other_leg(cosine), cosine);
}

float rst_atan2(float y, float x)
{
    return angle_of(y, x);
}

// ---- Logarithms and powers --------------------------------------------------------------------

static double logarithm(double x)
{
    if (x == 0) return -INFINITY;
    if (x < 0) return NAN;
    if (!isfinite(x)) return x;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) mantissa *= 2, exponent--;
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent + odd_series(ratio, ratio * ratio) * (2 / ln2);
}

static float power_of_two(double x)
{
    static const double terms[] = {1,          1,           1. / 2,      1. / 6,
                                   1. / 24,    1. / 120,    1. / 720,    1. / 5040,
                                   1. / 40320, 1. / 362880, 1. / 3628800};
    if (isnan(x)) return NAN;
    if (fabs(x) > 200) return x > 0 ? INFINITY : 0;
    const int32_t whole = (int32_t)(x + copysign(0.5, x));
    const uint64_t bits = (uint64_t)(whole + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return (float)(scale * POLYNOMIAL((x - whole) * ln2, terms));
}

float rst_log2(float x)
{
    return (float)logarithm(x);
}

float rst_exp2(float x)
{
    return power_of_two(x);
}

float rst_pow(float base, float exponent)
{
    if (exponent == 0 || base == 1 || (base == -1 && isinf(exponent))) return 1;
    const float size = power_of_two(exponent * logarithm(fabsf(base)));
    if (!signbit(base)) return size;
    if (exponent != truncf(exponent)) return base == 0 || isinf(base) ? size : NAN;
    return exponent / 2 == truncf(exponent / 2) ? size : -size;
}
