// IEEE half floats. Every instruction set gives the same bits: to nearest with ties to even,
// subnormal numbers kept, and one NaN. It takes the default floating-point mode.
#ifndef MATH_LANE_HALVES_H
#define MATH_LANE_HALVES_H

#include "math/lane_moves.h"

#include <rastrum/lane_integer.h>

// RST_LANES halves, side by side.
typedef uint16_t rsti_halves __attribute__((vector_size(2 * RST_LANES)));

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
    return rst_lane_from_half(__builtin_convertvector(halves, rst_lane_uint));
#endif
}

RST_INLINE rsti_halves rsti_halves_narrow(rst_lane x)
{
#if RST_LANES > 4
    rsti_halves halves;
    __asm__("vcvtps2ph $0, %1, %0" : "=v"(halves) : "v"(rst_lane_canonical(x)));
    return halves;
#elif defined(RST_NEON)
    return (rsti_halves)vcvt_f16_f32(rst_lane_canonical(x));
#else
    return __builtin_convertvector(rst_lane_to_half(x), rsti_halves);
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
    return (rst_lane2){rst_lane_from_half((rst_lane_uint)words),
                       rst_lane_from_half((rst_lane_uint)words >> 16)};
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
    return rst_lane_to_half(x);
#endif
}

RST_INLINE rst_lane_int rsti_halves_pack(rst_lane low, rst_lane high)
{
    return (rst_lane_int)(rsti_low_halves(low) | rsti_low_halves(high) << 16);
}

#endif
