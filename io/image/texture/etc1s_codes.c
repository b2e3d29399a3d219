#include "etc1s_codes.h"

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
    if (!rsti_huffman_build(code, own_lengths, sizeof order)) return false;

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

void rsti_etc1s_read_code(rsti_bit_stream *stream, rsti_huffman *code)
{
    uint8_t lengths[RSTI_MAX_SYMBOLS];
    const uint32_t symbols = rsti_stream_take(stream, 14);
    if ((symbols > 0 && !read_lengths(stream, code, lengths, symbols)) ||
        !rsti_huffman_build(code, lengths, symbols)) {
        rsti_huffman_build(code, lengths, 0);
        stream->invalid = true;
    }
}
