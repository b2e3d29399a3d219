// This decides which streams are read, so it takes every oddity that any version of libdeflate
// does.
#include "alphabet.h"
#include "deflate.h"
#include "huffman.h"

typedef struct inflater {
    rsti_huffman literals, distances;
    bool codes_are_fixed;
} inflater;

typedef struct window {
    uint8_t *bytes;
    size_t made, room;
} window;

// A code of one symbol, or of none, gives that symbol for either bit.
static bool build(rsti_huffman *code, const uint8_t *lengths, uint32_t symbols)
{
    if (!rsti_huffman_build(code, lengths, symbols)) return false;
    const uint32_t used = symbols - code->counts[0];
    if (used > 1 || used != code->counts[1]) return true;
    for (size_t i = 0; i < 1 << RSTI_QUICK_BITS; i++) {
        code->quick[i].symbol = used ? code->symbols[0] : 0;
        code->quick[i].length = 1;
    }
    return true;
}

static void use_fixed_codes(inflater *codes)
{
    if (codes->codes_are_fixed) return;
    uint8_t lengths[LITERAL_SYMBOLS];
    for (uint32_t symbol = 0; symbol < LITERAL_SYMBOLS; symbol++)
        lengths[symbol] = (uint8_t)rsti_fixed_literal_bits(symbol);
    build(&codes->literals, lengths, LITERAL_SYMBOLS);
    memset(lengths, FIXED_DISTANCE_BITS, DISTANCE_SYMBOLS);
    build(&codes->distances, lengths, DISTANCE_SYMBOLS);
    codes->codes_are_fixed = true;
}

static bool read_codes(rsti_bit_stream *stream, inflater *codes)
{
    enum { REPEAT = 16, LONGEST_RUN = 138 };
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    static const struct {
        uint8_t least, bits;
    } runs[] = {{3, 2}, {3, 3}, {11, 7}};
    codes->codes_are_fixed = false;
    const uint32_t literals = FIRST_LENGTH + rsti_stream_take(stream, 5);
    const uint32_t distances = 1 + rsti_stream_take(stream, 5);
    const uint32_t stated = 4 + rsti_stream_take(stream, 4);
    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS + LONGEST_RUN] = {0};
    for (uint32_t i = 0; i < stated; i++)
        lengths[order[i]] = (uint8_t)rsti_stream_take(stream, 3);
    if (!build(&codes->literals, lengths, sizeof order)) return false;

    for (uint32_t done = 0; done < literals + distances;) {
        const uint32_t symbol = rsti_huffman_decode(stream, &codes->literals);
        if (symbol < REPEAT) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        if (symbol == REPEAT && done == 0) return false;
        const uint32_t count =
            runs[symbol - REPEAT].least + rsti_stream_take(stream, runs[symbol - REPEAT].bits);
        memset(lengths + done, symbol == REPEAT ? lengths[done - 1] : 0, count);
        done += count;
    }
    return build(&codes->literals, lengths, literals) &&
           build(&codes->distances, lengths + literals, distances);
}

static uint32_t take_number(rsti_bit_stream *stream, uint32_t symbol, uint32_t precision)
{
    const uint32_t extra = rsti_extra_bits(symbol, precision);
    return (symbol - (extra << precision)) << extra | rsti_stream_take(stream, extra);
}

// The symbols that the standard leaves unused count as the last that it uses.
static rsti_inflate_status read_coded(rsti_bit_stream *stream, const inflater *codes, window *out)
{
    for (;;) {
        const uint32_t symbol = rsti_huffman_decode(stream, &codes->literals);
        if (!rsti_stream_is_sound(stream)) return RSTI_INFLATE_DAMAGED;
        if (symbol == END_OF_BLOCK) return RSTI_INFLATED;
        if (out->made == out->room) return RSTI_INFLATE_NEEDS_ROOM;
        if (symbol < END_OF_BLOCK) {
            out->bytes[out->made++] = (uint8_t)symbol;
            continue;
        }
        const size_t length =
            symbol >= LONGEST_LENGTH
                ? MAX_MATCH
                : MIN_MATCH + take_number(stream, symbol - FIRST_LENGTH, LENGTH_PRECISION);
        const uint32_t place = rsti_huffman_decode(stream, &codes->distances);
        const size_t distance =
            1 + take_number(stream, place < FARTHEST_DISTANCE ? place : FARTHEST_DISTANCE,
                            DISTANCE_PRECISION);
        if (!rsti_stream_is_sound(stream) || distance > out->made) return RSTI_INFLATE_DAMAGED;
        const size_t count = length < out->room - out->made ? length : out->room - out->made;
        uint8_t *to = out->bytes + out->made;
        for (const uint8_t *from = to - distance, *end = from + count; from < end;)
            *to++ = *from++;
        out->made += count;
        if (count < length) return RSTI_INFLATE_NEEDS_ROOM;
    }
}

static rsti_inflate_status read_stored(rsti_bit_stream *stream, window *out)
{
    stream->position = (stream->position + 7) / 8 * 8;
    const size_t length = rsti_stream_take(stream, 16);
    if ((length ^ rsti_stream_take(stream, 16)) != 0xFFFF || !rsti_stream_is_sound(stream))
        return RSTI_INFLATE_DAMAGED;
    const size_t start = (size_t)(stream->position / 8), left = stream->bytes.size - start;
    size_t count = length < left ? length : left;
    if (count > out->room - out->made) count = out->room - out->made;
    if (count > 0)
        memcpy(out->bytes + out->made, (const uint8_t *)stream->bytes.data + start, count);
    out->made += count;
    stream->position += 8 * (uint64_t)count;
    return length > left    ? RSTI_INFLATE_DAMAGED
           : count < length ? RSTI_INFLATE_NEEDS_ROOM
                            : RSTI_INFLATED;
}

static rsti_inflate_status read_block(rsti_bit_stream *stream, inflater *codes, window *out)
{
    const uint32_t type = rsti_stream_take(stream, 2);
    if (type == STORED_BLOCK) return read_stored(stream, out);
    if (type == FIXED_BLOCK)
        use_fixed_codes(codes);
    else if (type != DYNAMIC_BLOCK || !read_codes(stream, codes))
        return RSTI_INFLATE_DAMAGED;
    return read_coded(stream, codes, out);
}

rsti_inflation rsti_inflate_plainly(rst_bytes packed, void *output, size_t room)
{
    inflater *codes = rst_allocate(NULL, 1, sizeof *codes, NULL);
    if (!codes) return (rsti_inflation){RSTI_INFLATE_NO_MEMORY};
    codes->codes_are_fixed = false;
    rsti_bit_stream stream = {packed};
    window out = {output, 0, room};
    rsti_inflate_status status = RSTI_INFLATED;
    for (bool last = false; !last && status == RSTI_INFLATED;) {
        last = rsti_stream_take(&stream, 1);
        status = read_block(&stream, codes, &out);
    }
    rst_free(NULL, codes);
    return (rsti_inflation){status, (size_t)((stream.position + 7) / 8), out.made};
}
