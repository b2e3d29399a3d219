// Lane operations that only the kernels need: conversions that trust their range, comparisons that
// give bits, and 16-bit arithmetic. Each gives the same bits on every instruction set.
#ifndef MATH_LANE_STEPS_H
#define MATH_LANE_STEPS_H

#include <rastrum/lane.h>

// Toward zero. Platforms agree only on lanes that fit.
RST_INLINE rst_lane_int rsti_lane_truncate(rst_lane x)
{
#ifdef RST_X86
    return (rst_lane_int)RST_X86(cvttps_epi32)(x);
#else
    return __builtin_convertvector(x, rst_lane_int);
#endif
}

// To nearest, ties to even. Platforms agree only on lanes that fit.
RST_INLINE rst_lane_int rsti_lane_nearest(rst_lane x)
{
#ifdef RST_X86
    return (rst_lane_int)RST_X86(cvtps_epi32)(x);
#elif defined(RST_NEON)
    return vcvtnq_s32_f32(x);
#else
    return rsti_lane_truncate(rst_lane_round(x));
#endif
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

// A choice of lanes in the form that the instruction set stores under most cheaply.
#if RST_LANES == 16
typedef __mmask16 rsti_choice;
#else
typedef rst_mask rsti_choice;
#endif

// The lanes where `signs` is not negative and `a <= b`.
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

// For places that are not read again soon: a load cannot take its value from a masked store.
RST_INLINE void rsti_store_chosen(rst_lane_int *place, rsti_choice choice, rst_lane_int value)
{
#if RST_LANES == 16
    _mm512_mask_store_epi32(place, choice, (__m512i)value);
#else
    *place = rsti_chosen_or(choice, value, *place);
#endif
}

// ---- 16-bit arithmetic ------------------------------------------------------------------------

#define rsti_pair_multiply_high rst_lane_pair_multiply_high

// The sum of the two products of signed halves.
RST_INLINE rst_lane_int rsti_pair_dot(rst_lane_int a, rst_lane_int b)
{
#ifdef RST_X86
    return (rst_lane_int)RST_X86(madd_epi16)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#elif defined(RST_WASM)
    return (rst_lane_int)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#else
    const rst_lane_int a_low = (rst_lane_int)((rst_lane_uint)a << 16) >> 16;
    const rst_lane_int b_low = (rst_lane_int)((rst_lane_uint)b << 16) >> 16;
    return a_low * b_low + (a >> 16) * (b >> 16);
#endif
}

RST_INLINE rst_lane_pair rsti_pair_add_saturated(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RST_X86
    return (rst_lane_pair)RST_X86(adds_epu16)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    return vqaddq_u16(a, b);
#else
    return (a + b) | (rst_lane_pair)(a + b < a);
#endif
}

RST_INLINE rst_lane_pair rsti_pair_subtract_saturated(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RST_X86
    return (rst_lane_pair)RST_X86(subs_epu16)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    return vqsubq_u16(a, b);
#else
    return (a - b) & (rst_lane_pair)(a > b);
#endif
}

// Each lane's high half in both halves.
RST_INLINE rst_lane_pair rsti_pair_spread_high(rst_lane_pair pair)
{
#if RST_LANES > 4
    const rst_lane_int order = (rst_lane_index() & 3) * 0x04040404 + 0x03020302;
    return (rst_lane_pair)RST_X86(shuffle_epi8)((RST_X86_INT)pair, (RST_X86_INT)order);
#elif defined(RST_X86)
    return (rst_lane_pair)_mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)pair, 0xF5), 0xF5);
#elif defined(RST_NEON)
    return vtrn2q_u16(pair, pair);
#else
    const rst_lane_uint high = (rst_lane_uint)pair >> 16;
    return (rst_lane_pair)(high | high << 16);
#endif
}

// Byte `index` (0 or 1) of each lane, as both halves.
RST_INLINE rst_lane_pair rsti_pair_spread_byte(rst_lane_int value, int index)
{
#if RST_LANES > 4
    const rst_lane_int order = ((rst_lane_index() & 3) * 4 + index) * 0x10001 | (int32_t)0x80008000;
    return (rst_lane_pair)RST_X86(shuffle_epi8)((RST_X86_INT)value, (RST_X86_INT)order);
#else
    const rst_lane_int byte = value >> 8 * index & 0xFF;
    return (rst_lane_pair)(byte | byte << 16);
#endif
}

// The highest byte of each lane, in all four.
RST_INLINE rst_lane_pair rsti_spread_last_byte(rst_lane_int value)
{
#if RST_LANES > 4
    const rst_lane_int order = (rst_lane_index() & 3) * 0x04040404 + 0x03030303;
    return (rst_lane_pair)RST_X86(shuffle_epi8)((RST_X86_INT)value, (RST_X86_INT)order);
#else
    return rsti_pair_spread_high(((rst_lane_pair)value >> 8) * 257);
#endif
}

// The mean of each byte over four vectors, to nearest.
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
