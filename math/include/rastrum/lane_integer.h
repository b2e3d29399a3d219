/// Whole numbers in lanes, and floats as bits. Where C's operators would trap or leave the result
/// open, these define it, with the same bits on every instruction set.
#ifndef RASTRUM_LANE_INTEGER_H
#define RASTRUM_LANE_INTEGER_H

#include <rastrum/lane.h>

// ---- Signed -----------------------------------------------------------------------------------

/// INT32_MIN stays as it is.
RST_INLINE rst_lane_int rst_lane_int_abs(rst_lane_int x)
{
    return rst_lane_int_max(x, (rst_lane_int)(0 - (rst_lane_uint)x));
}

RST_INLINE rst_lane_int rst_lane_int_sign(rst_lane_int x)
{
    return (x < 0) - (x > 0);
}

/// Shifts take the low five bits of the count.
RST_INLINE rst_lane_int rst_lane_int_shift_left(rst_lane_int x, rst_lane_int count)
{
    return (rst_lane_int)((rst_lane_uint)x << (rst_lane_uint)(count & 31));
}

RST_INLINE rst_lane_int rst_lane_int_shift_right(rst_lane_int x, rst_lane_int count)
{
    return x >> (count & 31);
}

/// Processors divide whole numbers one at a time, but doubles hold them exactly.
typedef double rst_lane_double __attribute__((vector_size(8 * RST_LANES)));

/// Toward zero. Dividing by zero gives 0, and INT32_MIN / -1 gives INT32_MIN.
RST_INLINE rst_lane_int rst_lane_int_divide(rst_lane_int x, rst_lane_int y)
{
    const rst_mask trivial = (y >= -1) & (y <= 1);
    const rst_lane_int divisor = rst_lane_int_select(trivial, rst_lane_int_splat(1), y);
    const rst_lane_double quotient = __builtin_convertvector(x, rst_lane_double) /
                                     __builtin_convertvector(divisor, rst_lane_double);
    return rst_lane_int_select(trivial, (rst_lane_int)((rst_lane_uint)x * (rst_lane_uint)y),
                               __builtin_convertvector(quotient, rst_lane_int));
}

/// `x - y * (x / y)`, which has the sign of `x`. A `y` of zero gives `x`.
RST_INLINE rst_lane_int rst_lane_int_remainder(rst_lane_int x, rst_lane_int y)
{
    return (rst_lane_int)((rst_lane_uint)x -
                          (rst_lane_uint)y * (rst_lane_uint)rst_lane_int_divide(x, y));
}

// ---- Unsigned ---------------------------------------------------------------------------------

RST_INLINE rst_lane_uint rst_lane_uint_splat(uint32_t value)
{
    return (rst_lane_uint){0} + value;
}

RST_INLINE rst_lane_uint rst_lane_uint_select(rst_mask mask, rst_lane_uint a, rst_lane_uint b)
{
    return (rst_lane_uint)rst_lane_int_select(mask, (rst_lane_int)a, (rst_lane_int)b);
}

RST_INLINE rst_lane_uint rst_lane_uint_min(rst_lane_uint a, rst_lane_uint b)
{
    return rst_lane_uint_select(a < b, a, b);
}

RST_INLINE rst_lane_uint rst_lane_uint_max(rst_lane_uint a, rst_lane_uint b)
{
    return rst_lane_uint_select(a > b, a, b);
}

RST_INLINE rst_lane_uint rst_lane_uint_shift_right(rst_lane_uint x, rst_lane_uint count)
{
    return x >> (count & 31);
}

/// Dividing by zero gives 0.
RST_INLINE rst_lane_uint rst_lane_uint_divide(rst_lane_uint x, rst_lane_uint y)
{
    // Only signed numbers convert quickly. With a divisor from 2 on, the quotient is one too.
    const rst_lane_int low_x = (rst_lane_int)x ^ INT32_MIN;
    const rst_lane_int low_y =
        (rst_lane_int)rst_lane_uint_max(y, rst_lane_uint_splat(2)) ^ INT32_MIN;
    const rst_lane_double quotient = (__builtin_convertvector(low_x, rst_lane_double) + 0x1p31) /
                                     (__builtin_convertvector(low_y, rst_lane_double) + 0x1p31);
    return rst_lane_uint_select(y < 2, x & (0 - y),
                                (rst_lane_uint) __builtin_convertvector(quotient, rst_lane_int));
}

/// A `y` of zero gives `x`.
RST_INLINE rst_lane_uint rst_lane_uint_remainder(rst_lane_uint x, rst_lane_uint y)
{
    return x - y * rst_lane_uint_divide(x, y);
}

/// To the nearest float.
RST_INLINE rst_lane rst_lane_from_uint(rst_lane_uint x)
{
#if RST_LANES == 16
    return __builtin_convertvector(x, rst_lane);
#else
    return rst_lane_from_int((rst_lane_int)(x >> 16)) * 65536 +
           rst_lane_from_int((rst_lane_int)(x & 0xFFFF));
#endif
}

/// Toward zero, saturating. NaN gives 0.
RST_INLINE rst_lane_uint rst_lane_to_uint(rst_lane x)
{
    x = rst_lane_clamp(x, 0, 0x1.fffffep31f);
    const rst_mask high = x >= 0x1p31f;
    const rst_lane rest = x - rst_lane_keep(high, rst_lane_splat(0x1p31f));
    return (rst_lane_uint)(__builtin_convertvector(rest, rst_lane_int) | (high & INT32_MIN));
}

// ---- Tables -----------------------------------------------------------------------------------

/// The four bytes at `base + offsets[i]` in lane i. The offsets must be in range.
RST_INLINE rst_lane_int rst_lane_int_gather_words(const void *base, rst_lane_int offsets)
{
#if RST_LANES == 16
    return (rst_lane_int)_mm512_i32gather_epi32((__m512i)offsets, base, 1);
#elif RST_LANES == 8
    return (rst_lane_int)_mm256_i32gather_epi32(base, (__m256i)offsets, 1);
#else
    int32_t words[RST_LANES];
    for (int i = 0; i < RST_LANES; i++)
        memcpy(&words[i], (const uint8_t *)base + offsets[i], sizeof *words);
    return rst_lane_int_load(words);
#endif
}

/// Likewise for one byte, from 0 to 255.
RST_INLINE rst_lane_int rst_lane_int_gather_bytes(const void *base, rst_lane_int offsets)
{
    int32_t words[RST_LANES];
    for (int i = 0; i < RST_LANES; i++)
        words[i] = ((const uint8_t *)base)[offsets[i]];
    return rst_lane_int_load(words);
}

// ---- Floats as bits ---------------------------------------------------------------------------

/// A cast, but every NaN gives 0x7FC00000: processors differ in the NaNs that they make.
RST_INLINE rst_lane_int rst_lane_to_bits(rst_lane x)
{
    // NOLINTNEXTLINE(misc-redundant-expression): false only for NaN.
    return rst_lane_int_select(x == x, (rst_lane_int)x, rst_lane_int_splat(0x7FC00000));
}

/// Likewise as a float.
RST_INLINE rst_lane rst_lane_canonical(rst_lane x)
{
    return (rst_lane)rst_lane_to_bits(x);
}

/// A half has a sign, 5 bits of exponent biased by 15 and 10 of fraction; a float has 8 biased by
/// 127, and 23. So the fields are 13 bits apart, and the exponents differ by 112.
enum { RST_HALF_SHIFT = 13, RST_HALF_REBIAS = 112 << 23 };

/// From the IEEE half float in the low 16 bits of each lane.
RST_INLINE rst_lane rst_lane_from_half(rst_lane_uint bits)
{
    const rst_lane_int size = (rst_lane_int)bits & 0x7FFF;
    // Infinity and NaN need the top exponent, 255 = 31 + 2 * 112.
    const rst_lane_int normal =
        (size << RST_HALF_SHIFT) + RST_HALF_REBIAS + ((size > 0x7BFF) & RST_HALF_REBIAS);
    const rst_lane subnormal = rst_lane_from_int(size) * 0x1p-24f;
    return (rst_lane)(rst_lane_int_select(size < 0x400, (rst_lane_int)subnormal, normal) |
                      (rst_lane_int)((bits & 0x8000) << 16));
}

/// To the nearest half float, ties to even. Every NaN gives 0x7E00.
RST_INLINE rst_lane_uint rst_lane_to_half(rst_lane x)
{
    const rst_lane_int size = (rst_lane_int)rst_lane_min(rst_lane_abs(x), rst_lane_splat(65536));
    // Adding just under half a step, and the last kept bit, rounds ties to even.
    const rst_lane_int normal =
        (size - RST_HALF_REBIAS + 0xFFF + (size >> RST_HALF_SHIFT & 1)) >> RST_HALF_SHIFT;
    // Floats just above a half lie 2^-24 apart, as subnormal halves do, so the addition rounds.
    const rst_lane_int subnormal = (rst_lane_int)((rst_lane)size + 0.5f) & 0xFFFF;
    const rst_lane_int half = rst_lane_int_select((rst_lane)size < 0x1p-14f, subnormal, normal) |
                              ((rst_lane_int)x >> 16 & 0x8000);
    // NOLINTNEXTLINE(misc-redundant-expression): false only for NaN.
    return (rst_lane_uint)rst_lane_int_select(x == x, half, rst_lane_int_splat(0x7E00));
}

#endif
