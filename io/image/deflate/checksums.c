#include "deflate.h"

#ifdef RSTI_HAS_DEFLATE
#include <libdeflate.h>

uint32_t rsti_crc32(const void *data, size_t size)
{
    return libdeflate_crc32(0, data, size);
}

uint32_t rsti_adler32(const void *data, size_t size)
{
    return libdeflate_adler32(1, data, size);
}
#else
// The remainder is linear, so a byte's is that of its two halves combined.
#define BIT(word) ((word) >> 1 ^ ((word)&1 ? 0xEDB88320u : 0))
#define HIGH(half) BIT(BIT(BIT(BIT(half))))
#define LOW(half) (HIGH(HIGH(half) & 15) ^ HIGH(half) >> 4)
#define FOUR(of, first) of(first), of((first) + 1), of((first) + 2), of((first) + 3)
#define SIXTEEN(of) FOUR(of, 0u), FOUR(of, 4u), FOUR(of, 8u), FOUR(of, 12u)

uint32_t rsti_crc32(const void *data, size_t size)
{
    static const uint32_t low[] = {SIXTEEN(LOW)}, high[] = {SIXTEEN(HIGH)};
    const uint8_t *bytes = data;
    uint32_t remainder = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        remainder ^= bytes[i];
        remainder = remainder >> 8 ^ low[remainder & 15] ^ high[remainder >> 4 & 15];
    }
    return ~remainder;
}

uint32_t rsti_adler32(const void *data, size_t size)
{
    enum { MODULUS = 65521, BYTES_BEFORE_OVERFLOW = 5552 };
    const uint8_t *bytes = data;
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t at = 0; at < size; sum %= MODULUS, sum_of_sums %= MODULUS) {
        const size_t end = size - at < BYTES_BEFORE_OVERFLOW ? size : at + BYTES_BEFORE_OVERFLOW;
        for (; at < end; at++)
            sum_of_sums += sum += bytes[at];
    }
    return sum_of_sums << 16 | sum;
}
#endif
