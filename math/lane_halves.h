// IEEE half floats. Every instruction set gives the same bits: to nearest with ties to even,
// subnormal numbers kept, and one NaN. It takes the default floating-point mode.
#ifndef MATH_LANE_HALVES_H
#define MATH_LANE_HALVES_H

#include "math/lane_moves.h"

// Processors differ in the sign and payload of the NaNs that they make.
RST_INLINE rst_lane rsti_one_nan(rst_lane x)
{
    // NOLINTNEXTLINE(misc-redundant-expression): false only for NaN.
    return rst_lane_select(x == x, x, (rst_lane)rst_lane_int_splat(0x7FC00000));
}

// RST_LANES halves, side by side.
typedef uint16_t rsti_halves __attribute__((vector_size(2 * RST_LANES)));

// A half has a sign, 5 bits of exponent biased by 15 and 10 of fraction; a float has 8 biased by
// 127, and 23. So the fields are 13 bits apart, and the exponents differ by 112.
enum { RSTI_HALF_SHIFT = 13, RSTI_HALF_REBIAS = 112 << 23 };

// From the low 16 bits of each lane, in plain arithmetic.
RST_INLINE rst_lane rsti_widen_low_halves(rst_lane_int halves)
{
    const rst_lane_int size = halves & 0x7FFF;
    // Infinity and NaN need the top exponent, 255 = 31 + 2 * 112.
    const rst_lane_int normal =
        (size << RSTI_HALF_SHIFT) + RSTI_HALF_REBIAS + ((size > 0x7BFF) & RSTI_HALF_REBIAS);
    const rst_lane subnormal = rst_lane_from_int(size) * 0x1p-24f;
    return (rst_lane)(rst_lane_int_select(size < 0x400, (rst_lane_int)subnormal, normal) |
                      (rst_lane_int)((rst_lane_uint)(halves & 0x8000) << 16));
}

// To the low 16 bits of each lane, likewise.
RST_INLINE rst_lane_int rsti_narrow_to_low_halves(rst_lane x)
{
    const rst_lane_int size = (rst_lane_int)rst_lane_min(rst_lane_abs(x), rst_lane_splat(65536));
    // Adding just under half a step, and the last kept bit, rounds ties to even.
    const rst_lane_int normal =
        (size - RSTI_HALF_REBIAS + 0xFFF + (size >> RSTI_HALF_SHIFT & 1)) >> RSTI_HALF_SHIFT;
    // Floats just above a half lie 2^-24 apart, as subnormal halves do, so the addition rounds.
    const rst_lane_int subnormal = (rst_lane_int)((rst_lane)size + 0.5f) & 0xFFFF;
    const rst_lane_int half = rst_lane_int_select((rst_lane)size < 0x1p-14f, subnormal, normal) |
                              ((rst_lane_int)x >> 16 & 0x8000);
    // NOLINTNEXTLINE(misc-redundant-expression): false only for NaN.
    return rst_lane_int_select(x == x, half, rst_lane_int_splat(0x7E00));
}

// Every processor with AVX2 has F16C. Assembly spares those builds a compiler flag.
RST_INLINE rst_lane rsti_halves_widen(rsti_halves halves)
{
#if RST_LANES > 4
    rst_lane floats;
    __asm__("vcvtph2ps %1, %0" : "=v"(floats) : "v"(halves));
    return floats;
#elif defined(RST_NEON)
    return vcvt_f32_f16((float16x4_t)halves);
#else
    return rsti_widen_low_halves(__builtin_convertvector(halves, rst_lane_int));
#endif
}

RST_INLINE rsti_halves rsti_halves_narrow(rst_lane x)
{
#if RST_LANES > 4
    rsti_halves halves;
    __asm__("vcvtps2ph $0, %1, %0" : "=v"(halves) : "v"(rsti_one_nan(x)));
    return halves;
#elif defined(RST_NEON)
    return (rsti_halves)vcvt_f16_f32(rsti_one_nan(x));
#else
    return __builtin_convertvector(rsti_narrow_to_low_halves(x), rsti_halves);
#endif
}

// Eight floats, whatever the number of lanes. The baseline cannot pass it by value.
typedef float rsti_eight __attribute__((vector_size(32)));

// From eight floats, or eight halves.
RST_INLINE void rsti_eight_load(rsti_eight *floats, const uint8_t *source, bool halves)
{
    if (!halves) {
        memcpy(floats, source, sizeof *floats);
        return;
    }
#if RST_LANES > 4
    __asm__("vcvtph2ps %1, %0" : "=v"(*floats) : "m"(*(const uint8_t(*)[16])source));
#else
    rsti_halves parts[2];
    memcpy(parts, source, sizeof parts);
    const rst_lane widened[2] = {rsti_halves_widen(parts[0]), rsti_halves_widen(parts[1])};
    memcpy(floats, widened, sizeof *floats);
#endif
}

// Four halves from each of `quads[indices[0]]`, `quads[indices[4]]` ...
RST_INLINE rsti_halves rsti_halves_gather(const uint8_t *quads, const uint32_t *indices)
{
#define RSTI_QUAD_AT(i) (quads + indices[i] * sizeof(uint64_t))
#if RST_LANES == 16
    return (rsti_halves)_mm256_set_m128i(
        (__m128i)rsti_quad_load_halves(RSTI_QUAD_AT(8), RSTI_QUAD_AT(12)),
        (__m128i)rsti_quad_load_halves(RSTI_QUAD_AT(0), RSTI_QUAD_AT(4)));
#elif RST_LANES == 8
    return (rsti_halves)rsti_quad_load_halves(RSTI_QUAD_AT(0), RSTI_QUAD_AT(4));
#else
    rsti_halves halves;
    memcpy(&halves, RSTI_QUAD_AT(0), sizeof halves);
    return halves;
#endif
#undef RSTI_QUAD_AT
}

// The two halves in each lane: the low one as x.
RST_INLINE rst_lane2 rsti_halves_unpack(rst_lane_int words)
{
#if RST_LANES == 8
    // Each 128 bits become four low halves and four high ones; then the lows come together.
    const rst_lane_int order = {0x05040100, 0x0D0C0908, 0x07060302, 0x0F0E0B0A,
                                0x05040100, 0x0D0C0908, 0x07060302, 0x0F0E0B0A};
    const __m256i sorted =
        _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)words, (__m256i)order), 0xD8);
    return (rst_lane2){rsti_halves_widen((rsti_halves)_mm256_castsi256_si128(sorted)),
                       rsti_halves_widen((rsti_halves)_mm256_extracti128_si256(sorted, 1))};
#elif RST_LANES == 16 || defined(RST_NEON)
    return (rst_lane2){rsti_halves_widen(__builtin_convertvector(words, rsti_halves)),
                       rsti_halves_widen(__builtin_convertvector(words >> 16, rsti_halves))};
#else
    return (rst_lane2){rsti_widen_low_halves(words), rsti_widen_low_halves(words >> 16)};
#endif
}

RST_INLINE rst_lane_uint rsti_low_halves(rst_lane x)
{
#if RST_LANES == 16
    return (rst_lane_uint)_mm512_cvtepu16_epi32((__m256i)rsti_halves_narrow(x));
#elif RST_LANES == 8
    return (rst_lane_uint)_mm256_cvtepu16_epi32((__m128i)rsti_halves_narrow(x));
#elif defined(RST_NEON)
    return vmovl_u16(rsti_halves_narrow(x));
#else
    return (rst_lane_uint)rsti_narrow_to_low_halves(x);
#endif
}

RST_INLINE rst_lane_int rsti_halves_pack(rst_lane low, rst_lane high)
{
    return (rst_lane_int)(rsti_low_halves(low) | rsti_low_halves(high) << 16);
}

#endif
