// The bit streams and Huffman codes of Deflate, which KTX2's BasisLZ shares.
#ifndef RASTRUM_IMAGE_HUFFMAN_H
#define RASTRUM_IMAGE_HUFFMAN_H

#include "io/image/bytes.h"

/// Bits from the lowest of each byte up. Past the end there are zeros.
typedef struct rsti_bit_stream {
    rst_bytes bytes;
    uint64_t position;
    bool invalid; ///< Some bits were no code, or made no sense to the caller.
} rsti_bit_stream;

static inline bool rsti_stream_is_sound(const rsti_bit_stream *stream)
{
    return !stream->invalid && stream->position <= (uint64_t)stream->bytes.size * 8;
}

/// At least the next 25 bits.
static inline uint32_t rsti_stream_peek(const rsti_bit_stream *stream)
{
    const uint8_t *bytes = stream->bytes.data;
    const uint64_t first = stream->position / 8;
    uint32_t word = 0;
    if (first + 4 <= stream->bytes.size)
        word = rsti_little32(bytes + first);
    else
        for (uint64_t at = first; at < stream->bytes.size; at++)
            word |= (uint32_t)bytes[at] << 8 * (at - first);
    return word >> stream->position % 8;
}

static inline uint32_t rsti_stream_take(rsti_bit_stream *stream, uint32_t count)
{
    const uint32_t bits = rsti_stream_peek(stream) & ((1u << count) - 1);
    stream->position += count;
    return bits;
}

enum { RSTI_MAX_SYMBOLS = 1 << 14, RSTI_MAX_CODE_BITS = 16, RSTI_QUICK_BITS = 11 };

/// A canonical code: shorter codes come first, then smaller symbols.
typedef struct rsti_huffman {
    /// By the next bits of the stream. The length is 0 for a longer code.
    struct {
        uint16_t symbol, length;
    } quick[1 << RSTI_QUICK_BITS];
    uint16_t counts[RSTI_MAX_CODE_BITS + 1]; ///< Of each length.
    uint16_t symbols[RSTI_MAX_SYMBOLS];      ///< In the order of their codes.
} rsti_huffman;

/// A code goes into the stream with its top bit first.
uint32_t rsti_reversed_bits(uint32_t bits, uint32_t count);

/// False if the lengths ask for more codes than there are.
bool rsti_huffman_build(rsti_huffman *code, const uint8_t *lengths, uint32_t symbols);

uint32_t rsti_huffman_decode_long(rsti_bit_stream *stream, const rsti_huffman *code);

static inline uint32_t rsti_huffman_decode(rsti_bit_stream *stream, const rsti_huffman *code)
{
    const uint32_t next = rsti_stream_peek(stream) & ((1u << RSTI_QUICK_BITS) - 1);
    if (code->quick[next].length == 0) return rsti_huffman_decode_long(stream, code);
    stream->position += code->quick[next].length;
    return code->quick[next].symbol;
}

#endif
