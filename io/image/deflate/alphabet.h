// What Deflate's symbols stand for (RFC 1951, section 3.2.5).
#ifndef RASTRUM_IMAGE_ALPHABET_H
#define RASTRUM_IMAGE_ALPHABET_H

#include <stdint.h>

enum { END_OF_BLOCK = 256, FIRST_LENGTH = 257, LONGEST_LENGTH = 285, LITERAL_SYMBOLS = 288 };
enum { FARTHEST_DISTANCE = 29, DISTANCE_SYMBOLS = 32, FIXED_DISTANCE_BITS = 5 };
enum { MIN_MATCH = 3, MAX_MATCH = 258, WINDOW_SIZE = 32768 };
enum { STORED_BLOCK, FIXED_BLOCK, DYNAMIC_BLOCK };

/// Lengths and distances are coded like floats: a symbol holds the exponent and so many leading
/// bits, and the rest follow it as they are.
enum { LENGTH_PRECISION = 2, DISTANCE_PRECISION = 1 };

static inline uint32_t rsti_extra_bits(uint32_t symbol, uint32_t precision)
{
    return symbol >> precision ? (symbol >> precision) - 1 : 0;
}

static inline uint32_t rsti_fixed_literal_bits(uint32_t symbol)
{
    return symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
}

#endif
