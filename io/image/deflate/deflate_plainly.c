// stb_image_write has a compressor of this kind, but it writes out of bounds when memory runs out.
#include "alphabet.h"
#include "deflate.h"
#include "huffman.h"

enum { HASH_BITS = 15 };

typedef struct packer {
    uint8_t *next;
    uint64_t bits;
    uint32_t count;
    uint16_t codes[LITERAL_SYMBOLS];
    uint16_t last_seen[1 << HASH_BITS]; ///< The low bits of where four bytes with this hash were.
} packer;

static void put_bits(packer *to, uint32_t bits, uint32_t count)
{
    to->bits |= (uint64_t)bits << to->count;
    for (to->count += count; to->count >= 8; to->count -= 8, to->bits >>= 8)
        *to->next++ = (uint8_t)to->bits;
}

static void make_fixed_codes(packer *to)
{
    for (uint32_t length = 7, code = 0; length <= 9; length++, code *= 2)
        for (uint32_t symbol = 0; symbol < LITERAL_SYMBOLS; symbol++)
            if (rsti_fixed_literal_bits(symbol) == length)
                to->codes[symbol] = (uint16_t)rsti_reversed_bits(code++, length);
}

static void put_symbol(packer *to, uint32_t symbol)
{
    put_bits(to, to->codes[symbol], rsti_fixed_literal_bits(symbol));
}

static uint32_t symbol_of(uint32_t number, uint32_t precision)
{
    const uint32_t extra = 31 - (uint32_t)__builtin_clz(number >> precision | 1);
    return (extra << precision) + (number >> extra);
}

static void put_extra_bits(packer *to, uint32_t number, uint32_t precision)
{
    const uint32_t count = rsti_extra_bits(symbol_of(number, precision), precision);
    put_bits(to, number & ((1u << count) - 1), count);
}

static void put_match(packer *to, uint32_t length, uint32_t distance)
{
    if (length == MAX_MATCH) {
        put_symbol(to, LONGEST_LENGTH);
    } else {
        put_symbol(to, FIRST_LENGTH + symbol_of(length - MIN_MATCH, LENGTH_PRECISION));
        put_extra_bits(to, length - MIN_MATCH, LENGTH_PRECISION);
    }
    const uint32_t symbol = symbol_of(distance - 1, DISTANCE_PRECISION);
    put_bits(to, rsti_reversed_bits(symbol, FIXED_DISTANCE_BITS), FIXED_DISTANCE_BITS);
    put_extra_bits(to, distance - 1, DISTANCE_PRECISION);
}

// Puts a match or a literal, and gives the number of bytes that it stands for.
static size_t put_next(packer *to, const uint8_t *bytes, size_t at, size_t left)
{
    uint32_t length = 0, distance = 0;
    if (left >= 4) {
        uint16_t *seen =
            &to->last_seen[rsti_little32(bytes + at) * 0x9E3779B1u >> (32 - HASH_BITS)];
        distance = (uint16_t)(at - *seen);
        *seen = (uint16_t)at;
    }
    if (distance > 0 && distance <= WINDOW_SIZE)
        while (length < MAX_MATCH && length < left &&
               bytes[at + length] == bytes[at + length - distance])
            length++;
    if (length > MIN_MATCH) {
        put_match(to, length, distance);
        return length;
    }
    put_symbol(to, bytes[at]);
    return 1;
}

uint8_t *rsti_zlib_deflate_plainly(rst_bytes plain, size_t *packed_size)
{
    enum { FASTEST_ZLIB_HEADER = 0x0178, LAST_BLOCK = 1 };
    packer *to = rst_allocate(NULL, 1, sizeof *to, NULL);
    // No byte takes more than nine bits.
    uint8_t *packed = to ? rst_allocate(NULL, plain.size + plain.size / 8 + 16, 1, NULL) : NULL;
    if (packed) {
        memset(to, 0, sizeof *to);
        to->next = packed;
        make_fixed_codes(to);
        put_bits(to, FASTEST_ZLIB_HEADER, 16);
        put_bits(to, LAST_BLOCK | FIXED_BLOCK << 1, 3);
        for (size_t at = 0; at < plain.size;)
            at += put_next(to, plain.data, at, plain.size - at);
        put_symbol(to, END_OF_BLOCK);
        put_bits(to, 0, -to->count % 8);
        put_bits(to, __builtin_bswap32(rsti_adler32(plain.data, plain.size)), 32);
        *packed_size = (size_t)(to->next - packed);
    }
    rst_free(NULL, to);
    return packed;
}
