// Loading a vector as four words from each of some short rows, which may run either way.
#ifndef MATH_LANE_ROWS_H
#define MATH_LANE_ROWS_H

#include "math/lane_moves.h"

typedef struct rsti_row_order {
    rst_lane_int picks;
    ptrdiff_t pitch, lowest;
    bool reversed;
} rsti_row_order;

// Which of its row's four words each lane takes.
RST_INLINE rst_lane_int rsti_word_in_row(bool reversed)
{
    return (rst_lane_index() & 3) ^ (reversed ? 3 : 0);
}

// Each row starts `pitch` words after the one before, which is from -9 to 9.
RST_INLINE rsti_row_order rsti_row_order_of(int32_t pitch, bool reversed)
{
    const int32_t lowest = pitch < 0 ? pitch * (RST_LANES / 4 - 1) : 0;
    const rst_lane_int rows =
        RST_LANES == 16 ? (rst_lane_index() >> 2) * pitch - lowest : rst_lane_int_splat(0);
    return (rsti_row_order){rows + rsti_word_in_row(reversed), pitch, lowest, reversed};
}

// It may read 32 words from the lowest row's start.
RST_INLINE rst_lane_int rsti_load_rows(const uint32_t *first_row, rsti_row_order order)
{
#if RST_LANES == 16
    const uint32_t *words = first_row + order.lowest;
    return (rst_lane_int)_mm512_permutex2var_epi32(_mm512_loadu_si512(words), (__m512i)order.picks,
                                                   _mm512_loadu_si512(words + 16));
#elif RST_LANES == 8
    const __m256i rows =
        _mm256_loadu2_m128i((const void *)(first_row + order.pitch), (const void *)first_row);
    return (rst_lane_int)_mm256_permutevar_ps((__m256)rows, (__m256i)order.picks);
#else
    const rst_lane_int row = rst_lane_int_load(first_row);
    return order.reversed ? (rst_lane_int){row[3], row[2], row[1], row[0]} : row;
#endif
}

#endif
