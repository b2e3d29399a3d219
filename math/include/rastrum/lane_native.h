/// The lane types, and the arithmetic that needs intrinsics. Include <rastrum/lane.h> instead.
/// Each operation gives the same bits on every instruction set.
#ifndef RASTRUM_LANE_NATIVE_H
#define RASTRUM_LANE_NATIVE_H

#include <rastrum/base.h>

#include <string.h>

// The width is set by definition, never from __AVX2__, which a host's -march=native turns on in
// every file.
#ifndef RST_LANES
#define RST_LANES 4
#endif

// For code with intrinsics of its own, at most one of RST_X86, RST_NEON and RST_WASM is defined.
// RST_X86(add_ps) is that intrinsic at this build's width, and RST_X86_INT its integer type.
#if RST_LANES == 16
#include <immintrin.h>
#define RST_X86(operation) _mm512_##operation
#define RST_X86_INT __m512i
#elif RST_LANES == 8
#include <immintrin.h>
#define RST_X86(operation) _mm256_##operation
#define RST_X86_INT __m256i
#elif defined(__SSE2__)
#include <emmintrin.h>
#define RST_X86(operation) _mm_##operation
#define RST_X86_INT __m128i
#elif defined(__aarch64__)
#include <arm_neon.h>
#define RST_NEON
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define RST_WASM
#endif

#define RST_INLINE static inline __attribute__((always_inline, unused))

// Clang does not warn of `rst_lane3 c = {1, 0.5f, 0}`, but with its own kind of vector it is right.
#ifdef __clang__
#define RST_OF_LANES __attribute__((ext_vector_type(RST_LANES)))
#else
#define RST_OF_LANES __attribute__((vector_size(4 * RST_LANES)))
#endif

/// RST_LANES floats. C's operators apply lane by lane, with a lane or a float on either side.
typedef float rst_lane RST_OF_LANES;
typedef int32_t rst_lane_int RST_OF_LANES;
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
#elif defined(RST_X86)
    return (uint32_t)RST_X86(movemask_ps)((rst_lane)mask);
#elif defined(RST_NEON)
    return vaddvq_u32((uint32x4_t)((mask >> 31) & (rst_mask){1, 2, 4, 8}));
#elif defined(RST_WASM)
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
#ifdef RST_X86
    return RST_X86(min_ps)(a, b);
#else
    return rst_lane_select(a < b, a, b);
#endif
}

/// `a > b ? a : b`, so NaN in either gives `b`.
RST_INLINE rst_lane rst_lane_max(rst_lane a, rst_lane b)
{
#ifdef RST_X86
    return RST_X86(max_ps)(a, b);
#else
    return rst_lane_select(a > b, a, b);
#endif
}

RST_INLINE rst_lane_int rst_lane_int_min(rst_lane_int a, rst_lane_int b)
{
#if RST_LANES > 4
    return (rst_lane_int)RST_X86(min_epi32)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    return vminq_s32(a, b);
#else
    return rst_lane_int_select(a < b, a, b);
#endif
}

RST_INLINE rst_lane_int rst_lane_int_max(rst_lane_int a, rst_lane_int b)
{
#if RST_LANES > 4
    return (rst_lane_int)RST_X86(max_epi32)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    return vmaxq_s32(a, b);
#else
    return rst_lane_int_select(a > b, a, b);
#endif
}

RST_INLINE rst_lane rst_lane_sqrt(rst_lane x)
{
#ifdef RST_X86
    return RST_X86(sqrt_ps)(x);
#elif defined(RST_NEON)
    return vsqrtq_f32(x);
#elif defined(RST_WASM)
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

// Unoptimised, GCC's own roundscale macro draws this warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

/// To the nearest whole number, ties to even.
RST_INLINE rst_lane rst_lane_round(rst_lane x)
{
#if RST_LANES == 16
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif RST_LANES == 8
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(RST_NEON)
    return vrndnq_f32(x);
#elif defined(RST_WASM)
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
#elif defined(RST_NEON)
    return vrndmq_f32(x);
#elif defined(RST_WASM)
    return (rst_lane)wasm_f32x4_floor((v128_t)x);
#else
    const rst_lane nearest = rst_lane_round(x);
    return nearest - (rst_lane)((nearest > x) & (rst_mask)rst_lane_splat(1));
#endif
}

#pragma GCC diagnostic pop

RST_INLINE rst_lane rst_lane_from_int(rst_lane_int x)
{
    return __builtin_convertvector(x, rst_lane);
}

// ---- 16-bit arithmetic ------------------------------------------------------------------------

/// (a * b) >> 16
RST_INLINE rst_lane_pair rst_lane_pair_multiply_high(rst_lane_pair a, rst_lane_pair b)
{
#ifdef RST_X86
    return (rst_lane_pair)RST_X86(mulhi_epu16)((RST_X86_INT)a, (RST_X86_INT)b);
#elif defined(RST_NEON)
    return vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (uint16x8_t)vmull_high_u16(a, b));
#else
    const rst_lane_uint x = (rst_lane_uint)a, y = (rst_lane_uint)b;
    return (rst_lane_pair)((x & 0xFFFF) * (y & 0xFFFF) >> 16 |
                           ((x >> 16) * (y >> 16) & 0xFFFF0000));
#endif
}

/// Truncates, and clamps from 0 to `most`, which is below 65536. NaN gives 0.
RST_INLINE rst_lane_pair rst_lane_pair_from_floats(rst_lane low, rst_lane high, float most)
{
    const rst_lane limit = rst_lane_splat(most);
#if RST_LANES > 4
    // NaN passes the minimum and converts to INT32_MIN, and packing turns negatives into zero.
    const RST_X86_INT packed =
        RST_X86(packus_epi32)(RST_X86(cvttps_epi32)(rst_lane_min(limit, low)),
                              RST_X86(cvttps_epi32)(rst_lane_min(limit, high)));
    const rst_lane_int order = (rst_lane_index() & 3) * 0x02020202 + 0x09080100;
    return (rst_lane_pair)RST_X86(shuffle_epi8)(packed, (RST_X86_INT)order);
#else
    const rst_lane zero = {0};
    const rst_lane_uint first = (rst_lane_uint) __builtin_convertvector(
        rst_lane_min(rst_lane_max(low, zero), limit), rst_lane_int);
    const rst_lane_uint second = (rst_lane_uint) __builtin_convertvector(
        rst_lane_min(rst_lane_max(high, zero), limit), rst_lane_int);
    return (rst_lane_pair)(first | second << 16);
#endif
}

// ---- Records of four words --------------------------------------------------------------------

/// Transposes each 4x4 square of words: that of lanes 0 to 3, that of lanes 4 to 7 ...
RST_INLINE void rst_lane_int_transpose(rst_lane_int rows[4])
{
#ifdef RST_X86
    const RST_X86_INT a = (RST_X86_INT)rows[0], b = (RST_X86_INT)rows[1];
    const RST_X86_INT c = (RST_X86_INT)rows[2], d = (RST_X86_INT)rows[3];
    const RST_X86_INT ab_low = RST_X86(unpacklo_epi32)(a, b),
                      ab_high = RST_X86(unpackhi_epi32)(a, b);
    const RST_X86_INT cd_low = RST_X86(unpacklo_epi32)(c, d),
                      cd_high = RST_X86(unpackhi_epi32)(c, d);
    rows[0] = (rst_lane_int)RST_X86(unpacklo_epi64)(ab_low, cd_low);
    rows[1] = (rst_lane_int)RST_X86(unpackhi_epi64)(ab_low, cd_low);
    rows[2] = (rst_lane_int)RST_X86(unpacklo_epi64)(ab_high, cd_high);
    rows[3] = (rst_lane_int)RST_X86(unpackhi_epi64)(ab_high, cd_high);
#else
    const rst_lane_int a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    rows[0] = (rst_lane_int){a[0], b[0], c[0], d[0]};
    rows[1] = (rst_lane_int){a[1], b[1], c[1], d[1]};
    rows[2] = (rst_lane_int){a[2], b[2], c[2], d[2]};
    rows[3] = (rst_lane_int){a[3], b[3], c[3], d[3]};
#endif
}

/// Fills lanes i to i + 3 from the 16 bytes at `base + offsets[i]`, for i = 0, 4, 8 ...
RST_INLINE rst_lane_int rst_lane_int_load_records(const void *base, const uint32_t *offsets)
{
    const uint8_t *bytes = base;
#if RST_LANES == 4
    return rst_lane_int_load(bytes + offsets[0]);
#else
    const __m256i low =
        _mm256_loadu2_m128i((const void *)(bytes + offsets[4]), (const void *)(bytes + offsets[0]));
#if RST_LANES == 8
    return (rst_lane_int)low;
#else
    const __m256i high = _mm256_loadu2_m128i((const void *)(bytes + offsets[12]),
                                             (const void *)(bytes + offsets[8]));
    return (rst_lane_int)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#endif
#endif
}

/// Lane i of `words[k]` becomes word k at `base + offsets[i]`. This beats the gather instructions.
RST_INLINE void rst_lane_int_gather(rst_lane_int words[4], const void *base,
                                    const uint32_t *offsets)
{
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        words[k] = rst_lane_int_load_records(base, offsets + k);
    rst_lane_int_transpose(words);
}

#endif
