/// The lane types, and every operation that needs an intrinsic. Include <rastrum/lane.h> instead.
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

// ---- Moving values between lanes --------------------------------------------------------------

#if RST_LANES == 8
// Tables of permutations for each set of lane bits, a hexadecimal digit a lane.
#define RSTI_COUNT8(b) (((b)*0x08040201ull >> 3 & 0x11111111) % 15)
#define RSTI_RANK(b, i) RSTI_COUNT8((b) & ((1 << (i)) - 1))
#define RSTI_FROM_LANE(b, i) (((b) >> (i)&1u) * (i) << 4 * RSTI_RANK(b, i))
#define RSTI_TO_LANE(b, i) (RSTI_RANK(b, i) << 4 * (i))
#define RSTI_ENTRY(f, b) \
    (uint32_t)(f(b, 1) | f(b, 2) | f(b, 3) | f(b, 4) | f(b, 5) | f(b, 6) | f(b, 7))
#define RSTI_4(f, b) \
    RSTI_ENTRY(f, b), RSTI_ENTRY(f, (b) + 1), RSTI_ENTRY(f, (b) + 2), RSTI_ENTRY(f, (b) + 3)
#define RSTI_16(f, b) RSTI_4(f, b), RSTI_4(f, (b) + 4), RSTI_4(f, (b) + 8), RSTI_4(f, (b) + 12)
#define RSTI_64(f, b) \
    RSTI_16(f, b), RSTI_16(f, (b) + 16), RSTI_16(f, (b) + 32), RSTI_16(f, (b) + 48)
#define RSTI_256(f) RSTI_64(f, 0), RSTI_64(f, 64), RSTI_64(f, 128), RSTI_64(f, 192)

RST_INLINE rst_lane_int rsti_permute_by_digits(rst_lane_int value, uint32_t digits)
{
    const rst_lane_int order = rst_lane_int_splat((int32_t)digits) >> rst_lane_index() * 4;
    return (rst_lane_int)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)order);
}
#endif

/// Writes the chosen lanes next to one another, and may spoil the rest of RST_LANES places.
RST_INLINE void rsti_store_compressed(void *places, uint32_t bits, rst_lane_int value)
{
#if RST_LANES == 16
    // Merging into the source: the zeroing form waits for its destination on Zen 4.
    _mm512_storeu_si512(
        places, _mm512_mask_compress_epi32((__m512i)value, (__mmask16)bits, (__m512i)value));
#elif RST_LANES == 8
    static const uint32_t orders[256] = {RSTI_256(RSTI_FROM_LANE)};
    rst_lane_int_store(places, rsti_permute_by_digits(value, orders[bits]));
#else
    const int32_t words[4] = {value[0], value[1], value[2], value[3]};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        memcpy((uint8_t *)places + rsti_bits_count(bits & ((1u << i) - 1)) * sizeof *words,
               &words[i], sizeof *words);
#endif
}

/// The reverse: the other lanes are zero. It may read RST_LANES places.
RST_INLINE rst_lane_int rsti_load_expanded(const int32_t *places, uint32_t bits)
{
#if RST_LANES == 16
    rst_lane_int packed = rst_lane_int_load(places);
    // Keeps the load apart: expanding straight from memory is slower.
    __asm__("" : "+v"(packed));
    return (rst_lane_int)_mm512_maskz_expand_epi32((__mmask16)bits, (__m512i)packed);
#elif RST_LANES == 8
    static const uint32_t orders[256] = {RSTI_256(RSTI_TO_LANE)};
    return rsti_permute_by_digits(rst_lane_int_load(places), orders[bits]) &
           rst_mask_from_bits(bits);
#else
    if (bits == RST_ALL_LANES) return rst_lane_int_load(places);
    return (rst_lane_int){places[0], places[bits & 1], places[rsti_bits_count(bits & 3)],
                          places[rsti_bits_count(bits & 7)]} &
           rst_mask_from_bits(bits);
#endif
}

/// `table[index]` for indices below RST_LANES. It may read RST_LANES places.
RST_INLINE rst_lane rsti_lane_pick(const float *table, rst_lane_int index)
{
#if RST_LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, _mm512_loadu_ps(table));
#elif RST_LANES == 8
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index);
#elif defined(RSTI_NEON)
    return (rst_lane)vqtbl1q_u8((uint8x16_t)vld1q_f32(table),
                                (uint8x16_t)(index * 0x04040404 + 0x03020100));
#else
    return (rst_lane){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/// `table[index]` for a table of 16.
RST_INLINE rst_lane rsti_lane_pick16(const float *table, rst_lane_int index)
{
#if RST_LANES == 16
    return rsti_lane_pick(table, index);
#elif RST_LANES == 8
    return _mm256_blendv_ps(rsti_lane_pick(table, index), rsti_lane_pick(table + 8, index),
                            (rst_lane)(index << 28));
#else
    return (rst_lane){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

// ---- Records of four words --------------------------------------------------------------------

typedef int32_t rsti_quad __attribute__((vector_size(16)));

RST_INLINE rsti_quad rsti_quad_load(const void *address)
{
    rsti_quad quad;
    memcpy(&quad, address, sizeof quad);
    return quad;
}

/// Eight bytes from each of two addresses.
RST_INLINE rsti_quad rsti_quad_load_halves(const void *low, const void *high)
{
#ifdef RSTI_X86
    return (rsti_quad)_mm_loadh_pi((__m128)_mm_loadl_epi64(low), high);
#else
    typedef int64_t halves __attribute__((vector_size(16)));
    int64_t first, second;
    memcpy(&first, low, sizeof first);
    memcpy(&second, high, sizeof second);
    return (rsti_quad)(halves){first, second};
#endif
}

/// A vector from the quads `load(first)`, `load(first + step)` ... that it has room for.
#if RST_LANES == 16
#define RSTI_JOIN(load, first, step)                                                               \
    (rst_lane_int) _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_set_m128i(                     \
                                          (__m128i)load((first) + (step)), (__m128i)load(first))), \
                                      _mm256_set_m128i((__m128i)load((first) + 3 * (step)),        \
                                                       (__m128i)load((first) + 2 * (step))),       \
                                      1)
#elif RST_LANES == 8
#define RSTI_JOIN(load, first, step) \
    (rst_lane_int) _mm256_set_m128i((__m128i)load((first) + (step)), (__m128i)load(first))
#else
#define RSTI_JOIN(load, first, step) (rst_lane_int) load(first)
#endif

RST_INLINE rsti_quad rsti_lane_quad(rst_lane_int value, int index)
{
    const union {
        rst_lane_int whole;
        rsti_quad quads[RST_LANES / 4];
    } parts = {value};
    return parts.quads[index];
}

/// Transposes each 4x4 square of words.
RST_INLINE void rsti_transpose4(rst_lane_int rows[4])
{
#ifdef RSTI_X86
    const RSTI_X86_INT a = (RSTI_X86_INT)rows[0], b = (RSTI_X86_INT)rows[1];
    const RSTI_X86_INT c = (RSTI_X86_INT)rows[2], d = (RSTI_X86_INT)rows[3];
    const RSTI_X86_INT ab_low = RSTI_X86(unpacklo_epi32)(a, b),
                       ab_high = RSTI_X86(unpackhi_epi32)(a, b);
    const RSTI_X86_INT cd_low = RSTI_X86(unpacklo_epi32)(c, d),
                       cd_high = RSTI_X86(unpackhi_epi32)(c, d);
    rows[0] = (rst_lane_int)RSTI_X86(unpacklo_epi64)(ab_low, cd_low);
    rows[1] = (rst_lane_int)RSTI_X86(unpackhi_epi64)(ab_low, cd_low);
    rows[2] = (rst_lane_int)RSTI_X86(unpacklo_epi64)(ab_high, cd_high);
    rows[3] = (rst_lane_int)RSTI_X86(unpackhi_epi64)(ab_high, cd_high);
#else
    const rst_lane_int a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    rows[0] = (rst_lane_int){a[0], b[0], c[0], d[0]};
    rows[1] = (rst_lane_int){a[1], b[1], c[1], d[1]};
    rows[2] = (rst_lane_int){a[2], b[2], c[2], d[2]};
    rows[3] = (rst_lane_int){a[3], b[3], c[3], d[3]};
#endif
}

/// Lane i of `words[k]` becomes word k of `load(i)`. This beats the gather instructions.
#define RSTI_LOAD4(words, load)             \
    do {                                    \
        (words)[0] = RSTI_JOIN(load, 0, 4); \
        (words)[1] = RSTI_JOIN(load, 1, 4); \
        (words)[2] = RSTI_JOIN(load, 2, 4); \
        (words)[3] = RSTI_JOIN(load, 3, 4); \
        rsti_transpose4(words);             \
    } while (0)

/// Reads 16 bytes at `base + offsets[i]` for each lane i.
RST_INLINE void rsti_load4(rst_lane_int words[4], const void *base, const uint32_t *offsets)
{
#define RSTI_AT_OFFSET(i) rsti_quad_load((const uint8_t *)base + offsets[i])
    RSTI_LOAD4(words, RSTI_AT_OFFSET);
#undef RSTI_AT_OFFSET
}

/// `words[indices[i]]` for each lane i.
RST_INLINE rst_lane_int rsti_load1(const uint32_t *words, const uint32_t *indices)
{
#define RSTI_AT_INDICES(i)                                                     \
    ((rsti_quad){(int32_t)words[indices[i]], (int32_t)words[indices[(i) + 1]], \
                 (int32_t)words[indices[(i) + 2]], (int32_t)words[indices[(i) + 3]]})
    return RSTI_JOIN(RSTI_AT_INDICES, 0, 4);
#undef RSTI_AT_INDICES
}

/// Reads two words at `base + offsets[i] * unit` for each lane i.
RST_INLINE void rsti_load2(rst_lane_int *first, rst_lane_int *second, const void *base,
                           const uint32_t *offsets, size_t unit)
{
#define RSTI_AT_OFFSETS(i)                                           \
    rsti_quad_load_halves((const uint8_t *)base + offsets[i] * unit, \
                          (const uint8_t *)base + offsets[(i) + 1] * unit)
    const rst_lane_int low = RSTI_JOIN(RSTI_AT_OFFSETS, 0, 4),
                       high = RSTI_JOIN(RSTI_AT_OFFSETS, 2, 4);
#undef RSTI_AT_OFFSETS
#ifdef RSTI_X86
    *first = (rst_lane_int)RSTI_X86(shuffle_ps)((rst_lane)low, (rst_lane)high, 0x88);
    *second = (rst_lane_int)RSTI_X86(shuffle_ps)((rst_lane)low, (rst_lane)high, 0xDD);
#else
    *first = (rst_lane_int){low[0], low[2], high[0], high[2]};
    *second = (rst_lane_int){low[1], low[3], high[1], high[3]};
#endif
}

/// Reads 16 bytes at `base + i * stride` for each lane i.
RST_INLINE void rsti_load4_strided(rst_lane_int words[4], const void *base, size_t stride)
{
#define RSTI_AT_STRIDE(i) rsti_quad_load((const uint8_t *)base + (size_t)(i)*stride)
    RSTI_LOAD4(words, RSTI_AT_STRIDE);
#undef RSTI_AT_STRIDE
}

/// Writes lane i of the four vectors as 16 bytes at `base + i * stride`.
RST_INLINE void rsti_store4_strided(void *base, size_t stride, rst_lane_int a, rst_lane_int b,
                                    rst_lane_int c, rst_lane_int d)
{
    rst_lane_int rows[4] = {a, b, c, d};
    rsti_transpose4(rows);
#pragma GCC unroll 16
    for (int i = 0; i < RST_LANES; i++) {
        const rsti_quad quad = rsti_lane_quad(rows[i % 4], i / 4);
        memcpy((uint8_t *)base + (size_t)i * stride, &quad, sizeof quad);
    }
}

#endif
