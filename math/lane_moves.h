// Moving values between lanes, and between lanes and records in memory.
#ifndef MATH_LANE_MOVES_H
#define MATH_LANE_MOVES_H

#include "math/lane_steps.h"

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

// Writes the chosen lanes next to one another, and may spoil the rest of RST_LANES places.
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

// The reverse: the other lanes are zero. It may read RST_LANES places.
RST_INLINE rst_lane_int rsti_load_expanded(const int32_t *places, uint32_t bits)
{
#if RST_LANES == 16
    rst_lane_int packed = rst_lane_int_load(places), zeros = {0};
    // Keeps the load apart, since expanding straight from memory is slower; and hides the zeros,
    // since the zeroing form waits for its destination on Zen 4 and 5.
    __asm__("" : "+v"(packed), "+v"(zeros));
    return (rst_lane_int)_mm512_mask_expand_epi32((__m512i)zeros, (__mmask16)bits, (__m512i)packed);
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

// `table[index]` for indices below RST_LANES. It may read RST_LANES places.
RST_INLINE rst_lane rsti_lane_pick(const float *table, rst_lane_int index)
{
#if RST_LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, _mm512_loadu_ps(table));
#elif RST_LANES == 8
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index);
#elif defined(RST_NEON)
    return (rst_lane)vqtbl1q_u8((uint8x16_t)vld1q_f32(table),
                                (uint8x16_t)(index * 0x04040404 + 0x03020100));
#else
    return (rst_lane){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

// `table[index]` for a table of 16.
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

RST_INLINE int32_t rsti_least_lane(rst_lane_int lanes)
{
    int32_t least = lanes[0];
    for (int i = 1; i < RST_LANES; i++)
        least = lanes[i] < least ? lanes[i] : least;
    return least;
}

RST_INLINE int32_t rsti_greatest_lane(rst_lane_int lanes)
{
    return ~rsti_least_lane(~lanes);
}

// ---- Records of four words --------------------------------------------------------------------

typedef int32_t rsti_quad __attribute__((vector_size(16)));

RST_INLINE rsti_quad rsti_quad_load(const void *address)
{
    rsti_quad quad;
    memcpy(&quad, address, sizeof quad);
    return quad;
}

// Eight bytes from each of two addresses.
RST_INLINE rsti_quad rsti_quad_load_halves(const void *low, const void *high)
{
#ifdef RST_X86
    return (rsti_quad)_mm_loadh_pi((__m128)_mm_loadl_epi64(low), high);
#else
    typedef int64_t halves __attribute__((vector_size(16)));
    int64_t first, second;
    memcpy(&first, low, sizeof first);
    memcpy(&second, high, sizeof second);
    return (rsti_quad)(halves){first, second};
#endif
}

// A vector from the quads `load(first)`, `load(first + step)` ... that it has room for.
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

// Lane i of `words[k]` becomes word k of `load(i)`.
#define RSTI_LOAD4(words, load)             \
    do {                                    \
        (words)[0] = RSTI_JOIN(load, 0, 4); \
        (words)[1] = RSTI_JOIN(load, 1, 4); \
        (words)[2] = RSTI_JOIN(load, 2, 4); \
        (words)[3] = RSTI_JOIN(load, 3, 4); \
        rst_lane_int_transpose(words);      \
    } while (0)

#define rsti_load4 rst_lane_int_gather

// `words[indices[i]]` for each lane i.
RST_INLINE rst_lane_int rsti_load1(const uint32_t *words, const uint32_t *indices)
{
#define RSTI_AT_INDICES(i)                                                     \
    ((rsti_quad){(int32_t)words[indices[i]], (int32_t)words[indices[(i) + 1]], \
                 (int32_t)words[indices[(i) + 2]], (int32_t)words[indices[(i) + 3]]})
    return RSTI_JOIN(RSTI_AT_INDICES, 0, 4);
#undef RSTI_AT_INDICES
}

// Reads two words at `base + offsets[i] * unit` for each lane i.
RST_INLINE void rsti_load2(rst_lane_int *first, rst_lane_int *second, const void *base,
                           const uint32_t *offsets, size_t unit)
{
#define RSTI_AT_OFFSETS(i)                                           \
    rsti_quad_load_halves((const uint8_t *)base + offsets[i] * unit, \
                          (const uint8_t *)base + offsets[(i) + 1] * unit)
    const rst_lane_int low = RSTI_JOIN(RSTI_AT_OFFSETS, 0, 4),
                       high = RSTI_JOIN(RSTI_AT_OFFSETS, 2, 4);
#undef RSTI_AT_OFFSETS
#ifdef RST_X86
    *first = (rst_lane_int)RST_X86(shuffle_ps)((rst_lane)low, (rst_lane)high, 0x88);
    *second = (rst_lane_int)RST_X86(shuffle_ps)((rst_lane)low, (rst_lane)high, 0xDD);
#else
    *first = (rst_lane_int){low[0], low[2], high[0], high[2]};
    *second = (rst_lane_int){low[1], low[3], high[1], high[3]};
#endif
}

// Reads 16 bytes at `base + i * stride` for each lane i.
RST_INLINE void rsti_load4_strided(rst_lane_int words[4], const void *base, size_t stride)
{
#define RSTI_AT_STRIDE(i) rsti_quad_load((const uint8_t *)base + (size_t)(i)*stride)
    RSTI_LOAD4(words, RSTI_AT_STRIDE);
#undef RSTI_AT_STRIDE
}

// Writes lane i of the four vectors as 16 bytes at `base + i * stride`.
RST_INLINE void rsti_store4_strided(void *base, size_t stride, rst_lane_int a, rst_lane_int b,
                                    rst_lane_int c, rst_lane_int d)
{
    rst_lane_int rows[4] = {a, b, c, d};
    rst_lane_int_transpose(rows);
#pragma GCC unroll 16
    for (int i = 0; i < RST_LANES; i++) {
        const rsti_quad quad = rsti_lane_quad(rows[i % 4], i / 4);
        memcpy((uint8_t *)base + (size_t)i * stride, &quad, sizeof quad);
    }
}

#endif
