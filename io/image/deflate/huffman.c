#include "huffman.h"

uint32_t rsti_reversed_bits(uint32_t bits, uint32_t count)
{
    uint32_t result = 0;
    for (uint32_t i = 0; i < count; i++)
        result |= (bits >> i & 1) << (count - 1 - i);
    return result;
}

bool rsti_huffman_build(rsti_huffman *code, const uint8_t *lengths, uint32_t symbols)
{
    memset(code->quick, 0, sizeof code->quick);
    memset(code->counts, 0, sizeof code->counts);
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        code->counts[lengths[symbol]]++;
    // For each length, its next code and that code's place among the symbols.
    uint32_t codes[RSTI_MAX_CODE_BITS + 2] = {0}, places[RSTI_MAX_CODE_BITS + 2] = {0};
    for (uint32_t length = 1; length <= RSTI_MAX_CODE_BITS; length++) {
        const uint32_t end = codes[length] + code->counts[length];
        if (end > 1u << length) return false;
        codes[length + 1] = 2 * end;
        places[length + 1] = places[length] + code->counts[length];
    }
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        const uint32_t length = lengths[symbol];
        if (length > 0) code->symbols[places[length]++] = (uint16_t)symbol;
        if (length == 0 || length > RSTI_QUICK_BITS) continue;
        // A code starts with its top bit, and whatever follows it gives the same symbol.
        for (uint32_t bits = rsti_reversed_bits(codes[length]++, length);
             bits < 1u << RSTI_QUICK_BITS; bits += 1u << length) {
            code->quick[bits].symbol = (uint16_t)symbol;
            code->quick[bits].length = (uint16_t)length;
        }
    }
    return true;
}

uint32_t rsti_huffman_decode_long(rsti_bit_stream *stream, const rsti_huffman *code)
{
    // `rank` is the bits so far, less the first code of their length.
    uint32_t bits = rsti_stream_peek(stream), rank = 0, shorter = 0;
    for (uint32_t length = 1; length <= RSTI_MAX_CODE_BITS; length++, bits >>= 1) {
        rank = rank * 2 + (bits & 1);
        if (rank < code->counts[length]) {
            stream->position += length;
            return code->symbols[shorter + rank];
        }
        rank -= code->counts[length];
        shorter += code->counts[length];
    }
    stream->invalid = true;
    return 0;
}
