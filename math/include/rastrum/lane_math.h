/// GLSL's functions of floats, beyond those of <rastrum/lane.h>. Every argument has a defined
/// result, with the same bits on every instruction set. NaN gives NaN unless the function says
/// otherwise, and its sign, in which processors differ, never reaches a number.
#ifndef RASTRUM_LANE_MATH_H
#define RASTRUM_LANE_MATH_H

#include <rastrum/lane.h>

// ---- Signs and steps --------------------------------------------------------------------------

RST_INLINE rst_mask rst_lane_is_nan(rst_lane x)
{
    return x != x; // NOLINT(misc-redundant-expression): true only for NaN.
}

RST_INLINE rst_mask rst_lane_is_inf(rst_lane x)
{
    return rst_lane_abs(x) > 0x1.fffffep127f;
}

/// `-x` where the mask holds, otherwise `x`.
RST_INLINE rst_lane rst_lane_negate_where(rst_mask mask, rst_lane x)
{
    return (rst_lane)((rst_lane_int)x ^ (mask & INT32_MIN));
}

/// -1, 0 or 1. NaN gives 0.
RST_INLINE rst_lane rst_lane_sign(rst_lane x)
{
    return rst_lane_keep(x > 0, rst_lane_splat(1)) - rst_lane_keep(x < 0, rst_lane_splat(1));
}

/// 1 from `edge` on, otherwise 0. NaN gives 0.
RST_INLINE rst_lane rst_lane_step(rst_lane edge, rst_lane x)
{
    return rst_lane_keep(x >= edge, rst_lane_splat(1));
}

RST_INLINE rst_lane rst_lane_ceil(rst_lane x)
{
    return -rst_lane_floor(-x);
}

/// Toward zero.
RST_INLINE rst_lane rst_lane_trunc(rst_lane x)
{
    return rst_lane_negate_where((rst_mask)x, rst_lane_floor(rst_lane_abs(x)));
}

/// `x - y * floor(x / y)`, which has the sign of `y`. A `y` of zero gives NaN.
RST_INLINE rst_lane rst_lane_mod(rst_lane x, rst_lane y)
{
    return x - y * rst_lane_floor(x / y);
}

/// As rst_lane_lerp, but an amount of 1 gives exactly `b`.
RST_INLINE rst_lane rst_lane_mix(rst_lane a, rst_lane b, rst_lane amount)
{
    return a * (1 - amount) + b * amount;
}

// ---- Powers -----------------------------------------------------------------------------------

RST_INLINE rst_lane rst_lane_inverse_sqrt(rst_lane x)
{
    return 1 / rst_lane_sqrt(x);
}

/// As rst_lane_pow, but an `x` that is not above zero, or NaN, gives 0.
RST_INLINE rst_lane rst_lane_power(rst_lane x, rst_lane exponent)
{
    return rst_lane_keep(x > 0, rst_lane_pow(x, exponent));
}

/// Relative error under 1e-5. The result is from 2^-125 to 2^127, and NaN gives the least.
RST_INLINE rst_lane rst_lane_exp(rst_lane x)
{
    return rst_lane_exp2(x * 1.44269504f);
}

/// Relative error under 2e-5. Anything below FLT_MIN, or NaN, counts as FLT_MIN.
RST_INLINE rst_lane rst_lane_log(rst_lane x)
{
    return rst_lane_log2(x) * 0.693147181f;
}

// ---- Angles -----------------------------------------------------------------------------------

/// The quotient of rst_lane_sin and rst_lane_cos.
RST_INLINE rst_lane rst_lane_tan(rst_lane radians)
{
    return rst_lane_sin(radians) / rst_lane_cos(radians);
}

/// The angle of the point (x, y), from -pi to pi, with a relative error under 2e-6. The origin
/// gives 0, and two infinities NaN.
RST_INLINE rst_lane rst_lane_atan2(rst_lane y, rst_lane x)
{
    const rst_lane across = rst_lane_abs(x), up = rst_lane_abs(y);
    // In this order the operands pass on a NaN from either.
    const rst_lane longer = rst_lane_max(rst_lane_splat(0x1p-149f), rst_lane_max(up, across));
    const rst_lane t = rst_lane_min(across, up) / longer, t2 = t * t, t4 = t2 * t2;
    const rst_lane series =
        (-0.333284915f + 0.198978675f * t2) +
        t4 * ((-0.13544549f + 0.0848404849f * t2) + t4 * (-0.0377962047f + 0.0081061892f * t2));
    rst_lane angle = t + t * t2 * series;
    angle = rst_lane_select(up > across, 1.57079633f - angle, angle);
    angle = rst_lane_select(x < 0, 3.14159265f - angle, angle);
    return rst_lane_negate_where((rst_mask)y, angle);
}

RST_INLINE rst_lane rst_lane_atan(rst_lane x)
{
    return rst_lane_atan2(x, rst_lane_splat(1));
}

/// For rst_lane_asin and rst_lane_acos, with `x` from -1 to 1: the arc sine of `|x|` up to a half,
/// and from there on half its arc cosine.
RST_INLINE rst_lane rst_lane_small_arc(rst_lane x)
{
    const rst_lane size = rst_lane_abs(x), square = rst_lane_min(x * x, 0.5f - 0.5f * size);
    const rst_lane sine = rst_lane_select(size > 0.5f, rst_lane_sqrt(square), size);
    const rst_lane series = (0.166655632f + 0.0754093651f * square) +
                            square * square * (0.0400071173f + 0.0500110048f * square);
    return sine + sine * square * series;
}

/// Relative error under 1e-6. The argument is clamped to -1..1, NaN to -1.
RST_INLINE rst_lane rst_lane_asin(rst_lane x)
{
    x = rst_lane_clamp(x, -1, 1);
    const rst_lane arc = rst_lane_small_arc(x);
    return rst_lane_negate_where(
        (rst_mask)x, rst_lane_select(rst_lane_abs(x) > 0.5f, 1.57079633f - 2 * arc, arc));
}

/// Likewise.
RST_INLINE rst_lane rst_lane_acos(rst_lane x)
{
    x = rst_lane_clamp(x, -1, 1);
    const rst_lane arc = rst_lane_negate_where((rst_mask)x, rst_lane_small_arc(x));
    const rst_lane from_end = rst_lane_keep(x < 0, rst_lane_splat(3.14159265f)) + 2 * arc;
    return rst_lane_select(rst_lane_abs(x) > 0.5f, from_end, 1.57079633f - arc);
}

// ---- Hyperbolic functions ---------------------------------------------------------------------
// Each is within 2e-5 of the result, plus 2e-7 for the inverses.

/// The argument is clamped to -88..88, NaN to -88.
RST_INLINE rst_lane rst_lane_cosh(rst_lane x)
{
    const rst_lane power = rst_lane_exp(rst_lane_abs(rst_lane_clamp(x, -88, 88)));
    return 0.5f * power + 0.5f / power;
}

/// Likewise.
RST_INLINE rst_lane rst_lane_sinh(rst_lane x)
{
    x = rst_lane_clamp(x, -88, 88);
    const rst_lane size = rst_lane_abs(x), power = rst_lane_exp(size), x2 = x * x;
    // Near zero the two powers cancel, so Taylor's series takes over.
    const rst_lane series = size + size * x2 * (1.0f / 6 + x2 * (1.0f / 120));
    return rst_lane_negate_where((rst_mask)x,
                                 rst_lane_select(size < 0.5f, series, 0.5f * power - 0.5f / power));
}

/// NaN gives -1.
RST_INLINE rst_lane rst_lane_tanh(rst_lane x)
{
    x = rst_lane_clamp(x, -10, 10);
    const rst_lane size = rst_lane_abs(x), x2 = x * x;
    const rst_lane series = size + size * x2 * (-1.0f / 3 + x2 * (2.0f / 15));
    return rst_lane_negate_where(
        (rst_mask)x, rst_lane_select(size < 0.2f, series, 1 - 2 / (rst_lane_exp(2 * size) + 1)));
}

/// For rst_lane_asinh and rst_lane_acosh: `log(x + sqrt(square))`, where `square` is about `x * x`
/// and may have overflowed.
RST_INLINE rst_lane rst_lane_log_with_root(rst_lane x, rst_lane square)
{
    const rst_mask large = x > 4096;
    return rst_lane_log(rst_lane_select(large, x, x + rst_lane_sqrt(square))) +
           rst_lane_keep(large, rst_lane_splat(0.693147181f));
}

/// Infinity counts as FLT_MAX, and NaN as 0.
RST_INLINE rst_lane rst_lane_asinh(rst_lane x)
{
    const rst_lane size = rst_lane_max(rst_lane_abs(x), rst_lane_splat(0));
    return rst_lane_negate_where(x < 0, rst_lane_log_with_root(size, size * size + 1));
}

/// Infinity counts as FLT_MAX. Anything below 1, or NaN, gives 0.
RST_INLINE rst_lane rst_lane_acosh(rst_lane x)
{
    x = rst_lane_max(x, rst_lane_splat(1));
    return rst_lane_log_with_root(x, (x - 1) * (x + 1));
}

/// The argument is clamped to the floats between -1 and 1, NaN to the least.
RST_INLINE rst_lane rst_lane_atanh(rst_lane x)
{
    x = rst_lane_clamp(x, -0x1.fffffep-1f, 0x1.fffffep-1f);
    return 0.5f * rst_lane_log((1 + x) / (1 - x));
}

#endif
