#include "huffman.h"

static uint32_t reversed(uint32_t bits, uint32_t count)
{
    uint32_t result = 0;
    for (uint32_t i = 0; i < count; i++)
        result |= (bits >> i & 1) << (count - 1 - i);
    return result;
}

// False if the lengths ask for more codes than there are.
static bool build(rsti_huffman *code, const uint8_t *lengths, uint32_t symbols)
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
        for (uint32_t bits = reversed(codes[length]++, length); bits < 1u << RSTI_QUICK_BITS;
             bits += 1u << length) {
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

// The lengths are themselves in a code, with four symbols for runs. `code` holds that one
// meanwhile.
static bool read_lengths(rsti_bit_stream *stream, rsti_huffman *code, uint8_t *lengths,
                         uint32_t symbols)
{
    static const uint8_t order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                    11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    static const struct run {
        uint8_t least, bits;
        bool repeats; ///< The last length, rather than zero.
    } runs[] = {{3, 3}, {11, 7}, {3, 2, true}, {7, 7, true}};
    uint8_t own_lengths[sizeof order] = {0};
    const uint32_t stated = rsti_stream_take(stream, 5);
    if (stated > sizeof order) return false;
    for (uint32_t i = 0; i < stated; i++)
        own_lengths[order[i]] = (uint8_t)rsti_stream_take(stream, 3);
    if (!build(code, own_lengths, sizeof order)) return false;

    for (uint32_t done = 0; done < symbols;) {
        const uint32_t symbol = rsti_huffman_decode(stream, code);
        if (symbol <= RSTI_MAX_CODE_BITS) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        const struct run run = runs[symbol - RSTI_MAX_CODE_BITS - 1];
        const uint32_t count = run.least + rsti_stream_take(stream, run.bits);
        if (count > symbols - done || (run.repeats && done == 0)) return false;
        memset(lengths + done, run.repeats ? lengths[done - 1] : 0, count);
        done += count;
    }
    return true;
}

void rsti_huffman_read(rsti_bit_stream *stream, rsti_huffman *code)
{
    uint8_t lengths[RSTI_MAX_SYMBOLS];
    const uint32_t symbols = rsti_stream_take(stream, 14);
    if ((symbols > 0 && !read_lengths(stream, code, lengths, symbols)) ||
        !build(code, lengths, symbols)) {
        build(code, lengths, 0);
        stream->invalid = true;
    }
}
