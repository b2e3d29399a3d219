/// The lane types, and the arithmetic that needs intrinsics. Include <rastrum/lane.h> instead.
/// Each operation gives the same bits on every instruction set. `rsti_` names are internal.
#ifndef RASTRUM_LANE_NATIVE_H
#define RASTRUM_LANE_NATIVE_H

#include <rastrum/base.h>

#include <string.h>

// The width is set by definition, never from __AVX2__, which a host's -march=native turns on in
// every file.
#ifndef RST_LANES
#define RST_LANES 4
#endif

#if RST_LANES == 16
#include <immintrin.h>
#define RSTI_X86(operation) _mm512_##operation
#define RSTI_X86_INT __m512i
#elif RST_LANES == 8
#include <immintrin.h>
#define RSTI_X86(operation) _mm256_##operation
#define RSTI_X86_INT __m256i
#elif defined(__SSE2__)
#include <emmintrin.h>
#define RSTI_X86(operation) _mm_##operation
#define RSTI_X86_INT __m128i
#elif defined(__aarch64__)
#include <arm_neon.h>
#define RSTI_NEON
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define RSTI_WASM
#endif

#define RST_INLINE static inline __attribute__((always_inline, unused))

/// RST_LANES floats. C's operators apply lane by lane, with a lane or a float on either side.
typedef float rst_lane __attribute__((vector_size(4 * RST_LANES)));
typedef int32_t rst_lane_int __attribute__((vector_size(4 * RST_LANES)));
typedef uint32_t rst_lane_uint __attribute__((vector_size(4 * RST_LANES)));
/// Two 16-bit numbers in each lane.
typedef uint16_t rst_lane_pair __attribute__((vector_size(4 * RST_LANES)));
/// What a comparison gives: all ones in the lanes where it holds. Combine with & | ~.
typedef rst_lane_int rst_mask;

/// Bit i stands for lane i.
#define RST_ALL_LANES ((1u << RST_LANES) - 1)

RST_INLINE rst_lane_int rst_lane_int_splat(int32_t value)
{
    return (rst_lane_int){0} + value;
}

RST_INLINE rst_lane rst_lane_splat(float value)
{
    return value - (rst_lane){0};
}

/// Reads RST_LANES values from any address.
RST_INLINE rst_lane_int rst_lane_int_load(const void *address)
{
    rst_lane_int value;
    memcpy(&value, address, sizeof value);
    return value;
}

RST_INLINE void rst_lane_int_store(void *address, rst_lane_int value)
{
    memcpy(address, &value, sizeof value);
}

/// 0, 1, 2 ... A shader's result must not depend on it.
RST_INLINE rst_lane_int rst_lane_index(void)
{
    static const int32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return rst_lane_int_load(indices);
}

/// The sign bit of each lane.
RST_INLINE uint32_t rst_mask_bits(rst_mask mask)
{
#if RST_LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(RSTI_X86)
    return (uint32_t)RSTI_X86(movemask_ps)((rst_lane)mask);
#elif defined(RSTI_NEON)
    return vaddvq_u32((uint32x4_t)((mask >> 31) & (rst_mask){1, 2, 4, 8}));
#elif defined(RSTI_WASM)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    const rst_mask bits = (mask >> 31) & (rst_mask){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

RST_INLINE rst_mask rst_mask_from_bits(uint32_t bits)
{
#if RST_LANES == 16
    return (rst_mask)_mm512_movm_epi32((__mmask16)bits);
#else
    static const int32_t weights[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (rst_lane_int_load(weights) & (int32_t)bits) == rst_lane_int_load(weights);
#endif
}

/// `a` where the mask holds, otherwise `b`.
RST_INLINE rst_lane_int rst_lane_int_select(rst_mask mask, rst_lane_int a, rst_lane_int b)
{
#if RST_LANES == 16
    return (rst_lane_int)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)a, (__m512i)b, 0xCA);
#elif RST_LANES == 8
    return (rst_lane_int)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)mask);
#else
    return (mask & a) | (~mask & b);
#endif
}

RST_INLINE rst_lane rst_lane_select(rst_mask mask, rst_lane a, rst_lane b)
{
    return (rst_lane)rst_lane_int_select(mask, (rst_lane_int)a, (rst_lane_int)b);
}

/// `a < b ? a : b`, so NaN in either gives `b`.
RST_INLINE rst_lane rst_lane_min(rst_lane a, rst_lane b)
{
#ifdef RSTI_X86
    return RSTI_X86(min_ps)(a, b);
#else
    return rst_lane_select(a < b, a, b);
#endif
}

/// `a > b ? a : b`, so NaN in either gives `b`.
RST_INLINE rst_lane rst_lane_max(rst_lane a, rst_lane b)
{
#ifdef RSTI_X86
    return RSTI_X86(max_ps)(a, b);
#else
    return rst_lane_select(a > b, a, b);
#endif
}

RST_INLINE rst_lane_int rst_lane_int_min(rst_lane_int a, rst_lane_int b)
{
#if RST_LANES > 4
    return (rst_lane_int)RSTI_X86(min_epi32)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    return vminq_s32(a, b);
#else
    return rst_lane_int_select(a < b, a, b);
#endif
}

RST_INLINE rst_lane_int rst_lane_int_max(rst_lane_int a, rst_lane_int b)
{
#if RST_LANES > 4
    return (rst_lane_int)RSTI_X86(max_epi32)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    return vmaxq_s32(a, b);
#else
    return rst_lane_int_select(a > b, a, b);
#endif
}

RST_INLINE rst_lane rst_lane_sqrt(rst_lane x)
{
#ifdef RSTI_X86
    return RSTI_X86(sqrt_ps)(x);
#elif defined(RSTI_NEON)
    return vsqrtq_f32(x);
#elif defined(RSTI_WASM)
    return (rst_lane)wasm_f32x4_sqrt((v128_t)x);
#else
    return (rst_lane){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]),
                      __builtin_sqrtf(x[3])};
#endif
}

RST_INLINE rst_lane rst_lane_abs(rst_lane x)
{
    return (rst_lane)((rst_lane_int)x & INT32_MAX);
}

/// To the nearest whole number, ties to even.
RST_INLINE rst_lane rst_lane_round(rst_lane x)
{
#if RST_LANES == 16
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif RST_LANES == 8
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(RSTI_NEON)
    return vrndnq_f32(x);
#elif defined(RSTI_WASM)
    return (rst_lane)wasm_f32x4_nearest((v128_t)x);
#else
    // Adding 2^23 leaves no room for a fraction; larger numbers have none.
    const rst_lane size = rst_lane_abs(x);
    const rst_lane shift = (rst_lane)((size < 0x1p23f) & (rst_mask)rst_lane_splat(0x1p23f));
    return (rst_lane)((rst_lane_int)(size + shift - shift) | ((rst_lane_int)x & INT32_MIN));
#endif
}

RST_INLINE rst_lane rst_lane_floor(rst_lane x)
{
#if RST_LANES == 16
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif RST_LANES == 8
    return _mm256_round_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif defined(RSTI_NEON)
    return vrndmq_f32(x);
#elif defined(RSTI_WASM)
    return (rst_lane)wasm_f32x4_floor((v128_t)x);
#else
    const rst_lane nearest = rst_lane_round(x);
    return nearest - (rst_lane)((nearest > x) & (rst_mask)rst_lane_splat(1));
#endif
}

/// Toward zero. Platforms agree only on lanes that fit.
RST_INLINE rst_lane_int rsti_lane_truncate(rst_lane x)
{
#ifdef RSTI_X86
    return (rst_lane_int)RSTI_X86(cvttps_epi32)(x);
#else
    return __builtin_convertvector(x, rst_lane_int);
#endif
}

/// To nearest, ties to even. Platforms agree only on lanes that fit.
RST_INLINE rst_lane_int rsti_lane_nearest(rst_lane x)
{
#ifdef RSTI_X86
    return (rst_lane_int)RSTI_X86(cvtps_epi32)(x);
#elif defined(RSTI_NEON)
    return vcvtnq_s32_f32(x);
#else
    return rsti_lane_truncate(rst_lane_round(x));
#endif
}

RST_INLINE rst_lane rst_lane_from_int(rst_lane_int x)
{
    return __builtin_convertvector(x, rst_lane);
}

// ---- Comparisons that give lane bits ----------------------------------------------------------

RST_INLINE uint32_t rsti_bits_less(rst_lane a, rst_lane b)
{
#if RST_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#else
    return rst_mask_bits(a < b);
#endif
}

RST_INLINE uint32_t rsti_bits_equal(rst_lane a, rst_lane b)
{
#if RST_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
#else
    return rst_mask_bits(a == b);
#endif
}

RST_INLINE uint32_t rsti_bits_int_greater(rst_lane_int a, rst_lane_int b)
{
#if RST_LANES == 16
    return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
#else
    return rst_mask_bits(a > b);
#endif
}

RST_INLINE uint32_t rsti_bits_count(uint32_t bits)
{
#if RST_LANES == 4
    return (uint32_t)(0x4332322132212110u >> 4 * bits) & 7;
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

/// A choice of lanes in the form that the instruction set stores under most cheaply.
#if RST_LANES == 16
typedef __mmask16 rsti_choice;
#else
typedef rst_mask rsti_choice;
#endif

/// The lanes where `signs` is not negative and `a <= b`.
RST_INLINE rsti_choice rsti_choose_less_equal(rst_lane_int signs, rst_lane a, rst_lane b)
{
#if RST_LANES == 16
    const __mmask16 inside = _mm512_cmpge_epi32_mask((__m512i)signs, _mm512_setzero_si512());
    return _mm512_mask_cmp_ps_mask(inside, a, b, _CMP_LE_OQ);
#else
    return ~(signs >> 31) & (a <= b);
#endif
}

RST_INLINE rsti_choice rsti_choose_bits(uint32_t bits)
{
#if RST_LANES == 16
    return (__mmask16)bits;
#else
    return rst_mask_from_bits(bits);
#endif
}

RST_INLINE uint32_t rsti_choice_bits(rsti_choice choice)
{
#if RST_LANES == 16
    return choice;
#else
    return rst_mask_bits(choice);
#endif
}

RST_INLINE rst_lane_int rsti_chosen_or(rsti_choice choice, rst_lane_int chosen, rst_lane_int other)
{
#if RST_LANES == 16
    return (rst_lane_int)_mm512_mask_mov_epi32((__m512i)other, choice, (__m512i)chosen);
#else
    return rst_lane_int_select(choice, chosen, other);
#endif
}

/// For places that are not read again soon: a load cannot take its value from a masked store.
RST_INLINE void rsti_store_chosen(rst_lane_int *place, rsti_choice choice, rst_lane_int value)
{
#if RST_LANES == 16
    _mm512_mask_store_epi32(place, choice, (__m512i)value);
#else
    *place = rsti_chosen_or(choice, value, *place);
#endif
}

// ---- 16-bit arithmetic ------------------------------------------------------------------------

/// (a * b) >> 16
RST_INLINE rst_lane_pair rsti_pair_multiply_high(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RSTI_X86
    return (rst_lane_pair)RSTI_X86(mulhi_epu16)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    return vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (uint16x8_t)vmull_high_u16(a, b));
#else
    const rst_lane_uint x = (rst_lane_uint)a, y = (rst_lane_uint)b;
    return (rst_lane_pair)((x & 0xFFFF) * (y & 0xFFFF) >> 16 |
                           ((x >> 16) * (y >> 16) & 0xFFFF0000));
#endif
}

/// The sum of the two products of signed halves.
RST_INLINE rst_lane_int rsti_pair_dot(rst_lane_int a, rst_lane_int b)
{
#ifdef RSTI_X86
    return (rst_lane_int)RSTI_X86(madd_epi16)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#elif defined(RSTI_WASM)
    return (rst_lane_int)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#else
    const rst_lane_int a_low = (rst_lane_int)((rst_lane_uint)a << 16) >> 16;
    const rst_lane_int b_low = (rst_lane_int)((rst_lane_uint)b << 16) >> 16;
    return a_low * b_low + (a >> 16) * (b >> 16);
#endif
}

RST_INLINE rst_lane_pair rsti_pair_add_saturated(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RSTI_X86
    return (rst_lane_pair)RSTI_X86(adds_epu16)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    return vqaddq_u16(a, b);
#else
    return (a + b) | (rst_lane_pair)(a + b < a);
#endif
}

RST_INLINE rst_lane_pair rsti_pair_subtract_saturated(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RSTI_X86
    return (rst_lane_pair)RSTI_X86(subs_epu16)((RSTI_X86_INT)a, (RSTI_X86_INT)b);
#elif defined(RSTI_NEON)
    return vqsubq_u16(a, b);
#else
    return (a - b) & (rst_lane_pair)(a > b);
#endif
}

/// Truncates, and clamps from 0 to `most`, which is below 65536. NaN gives 0.
RST_INLINE rst_lane_pair rsti_pair_from_floats(rst_lane low, rst_lane high, float most)
{
    const rst_lane limit = rst_lane_splat(most);
#if RST_LANES > 4
    // NaN passes the minimum and converts to INT32_MIN, and packing turns negatives into zero.
    const RSTI_X86_INT packed =
        RSTI_X86(packus_epi32)((RSTI_X86_INT)rsti_lane_truncate(rst_lane_min(limit, low)),
                               (RSTI_X86_INT)rsti_lane_truncate(rst_lane_min(limit, high)));
    const rst_lane_int order = (rst_lane_index() & 3) * 0x02020202 + 0x09080100;
    return (rst_lane_pair)RSTI_X86(shuffle_epi8)(packed, (RSTI_X86_INT)order);
#else
    const rst_lane zero = {0};
    const rst_lane_uint first =
        (rst_lane_uint)rsti_lane_truncate(rst_lane_min(rst_lane_max(low, zero), limit));
    const rst_lane_uint second =
        (rst_lane_uint)rsti_lane_truncate(rst_lane_min(rst_lane_max(high, zero), limit));
    return (rst_lane_pair)(first | second << 16);
#endif
}

/// Each lane's high half in both halves.
RST_INLINE rst_lane_pair rsti_pair_spread_high(rst_lane_pair pair)
{
#if RST_LANES > 4
    const rst_lane_int order = (rst_lane_index() & 3) * 0x04040404 + 0x03020302;
    return (rst_lane_pair)RSTI_X86(shuffle_epi8)((RSTI_X86_INT)pair, (RSTI_X86_INT)order);
#elif defined(RSTI_X86)
    return (rst_lane_pair)_mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)pair, 0xF5), 0xF5);
#elif defined(RSTI_NEON)
    return vtrn2q_u16(pair, pair);
#else
    const rst_lane_uint high = (rst_lane_uint)pair >> 16;
    return (rst_lane_pair)(high | high << 16);
#endif
}

/// Byte `index` (0 or 1) of each lane, as both halves.
RST_INLINE rst_lane_pair rsti_pair_spread_byte(rst_lane_int value, int index)
{
#if RST_LANES > 4
    const rst_lane_int order = ((rst_lane_index() & 3) * 4 + index) * 0x10001 | (int32_t)0x80008000;
    return (rst_lane_pair)RSTI_X86(shuffle_epi8)((RSTI_X86_INT)value, (RSTI_X86_INT)order);
#else
    const rst_lane_int byte = value >> 8 * index & 0xFF;
    return (rst_lane_pair)(byte | byte << 16);
#endif
}

/// The mean of each byte over four vectors, to nearest.
RST_INLINE rst_lane_int rsti_average_bytes(const rst_lane_int values[4])
{
    rst_lane_pair low = (rst_lane_pair){0} + 2, high = low;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        low += (rst_lane_pair)values[i] & 0xFF;
        high += (rst_lane_pair)values[i] >> 8;
    }
    return (rst_lane_int)(low >> 2 | high >> 2 << 8);
}

#endif
