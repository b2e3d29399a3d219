// KTX 2.0, "BasisLZ/ETC1S Bitstream Specification". A block is two indices. Its endpoint is a
// palette of four shades of one colour, and its selector says which of them each texel takes.
#include "etc1s.h"
#include "blocks.h"
#include "etc1s_codes.h"

enum { MAX_ROW_BLOCKS = RST_MAX_IMAGE_SIZE / 4, HISTORY_BITS = 13, LEAST_RUN = 3 };
enum { PREDICTION_CODE, ENDPOINT_CODE, SELECTOR_CODE, RUN_CODE, CODE_COUNT };

typedef struct palette {
    uint8_t shades[4][4];
} palette;

struct rsti_etc1s {
    rsti_huffman codes[CODE_COUNT];
    uint32_t endpoint_count, selector_count, history_size;
    uint32_t *selectors; ///< Two bits for each texel. They lie after the endpoints.
    // Room for decoding a slice.
    uint16_t history[1 << HISTORY_BITS];      ///< Selectors of late, the most used near the front.
    uint16_t endpoints_above[MAX_ROW_BLOCKS]; ///< Up to the present block, those of its own row.
    uint8_t lower_predictions[MAX_ROW_BLOCKS / 2]; ///< For the odd row of each 2x2 blocks.
    palette endpoints[];
};

static palette shades_of(const uint32_t color[3], uint32_t contrast)
{
    // ETC1's modifiers, each taken both ways.
    static const int32_t small[] = {2, 5, 9, 13, 18, 24, 33, 47},
                         large[] = {8, 17, 29, 42, 60, 80, 106, 183};
    const int32_t steps[] = {-large[contrast], -small[contrast], small[contrast], large[contrast]};
    palette result;
    for (int shade = 0; shade < 4; shade++) {
        for (int channel = 0; channel < 3; channel++) {
            const int32_t value = rsti_widen_to_byte(color[channel], 5) + steps[shade];
            result.shades[shade][channel] = (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
        }
        result.shades[shade][3] = 255;
    }
    return result;
}

// Each is a difference from the last. A channel's code goes by how bright it was.
static bool read_endpoints(rsti_etc1s *books, rsti_bit_stream stream)
{
    enum { CONTRAST_CODE = 3 };
    for (int i = 0; i < CODE_COUNT; i++)
        rsti_etc1s_read_code(&stream, &books->codes[i]);
    const bool grey = rsti_stream_take(&stream, 1);
    uint32_t contrast = 0, color[3] = {16, 16, 16};
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        contrast = (contrast + rsti_huffman_decode(&stream, &books->codes[CONTRAST_CODE])) % 8;
        for (int channel = 0; channel < 3; channel++) {
            const rsti_huffman *code = &books->codes[(color[channel] > 9) + (color[channel] > 21)];
            color[channel] = grey && channel > 0
                                 ? color[0]
                                 : (color[channel] + rsti_huffman_decode(&stream, code)) % 32;
        }
        books->endpoints[i] = shades_of(color, contrast);
    }
    return rsti_stream_is_sound(&stream);
}

// Row by row, either plainly or as the bits that changed since the last selector.
static bool read_selectors(rsti_etc1s *books, rsti_bit_stream stream)
{
    if (rsti_stream_take(&stream, 2) != 0) return false;
    const bool plain = rsti_stream_take(&stream, 1);
    if (!plain) rsti_etc1s_read_code(&stream, books->codes);
    for (uint32_t i = 0; i < books->selector_count; i++) {
        const bool coded = !plain && i > 0;
        uint32_t selector = coded ? books->selectors[i - 1] : 0;
        for (int row = 0; row < 4; row++)
            selector ^= (coded ? rsti_huffman_decode(&stream, books->codes) & 0xFF
                               : rsti_stream_take(&stream, 8))
                        << 8 * row;
        books->selectors[i] = selector;
    }
    return rsti_stream_is_sound(&stream);
}

static bool read_codes(rsti_etc1s *books, rsti_bit_stream stream)
{
    for (int i = 0; i < CODE_COUNT; i++)
        rsti_etc1s_read_code(&stream, &books->codes[i]);
    books->history_size = rsti_stream_take(&stream, HISTORY_BITS);
    return rsti_stream_is_sound(&stream);
}

rsti_etc1s *rsti_etc1s_create(const rsti_etc1s_sections *sections, rst_error *error)
{
    const uint32_t endpoints = sections->endpoint_count, selectors = sections->selector_count;
    rsti_etc1s *books = rst_allocate(
        NULL, sizeof *books + endpoints * sizeof(palette) + selectors * sizeof(uint32_t), 1, error);
    if (!books) return NULL;
    books->endpoint_count = endpoints;
    books->selector_count = selectors;
    books->selectors = (uint32_t *)(void *)(books->endpoints + endpoints);
    if (endpoints > 0 && selectors > 0 &&
        read_endpoints(books, (rsti_bit_stream){sections->endpoints}) &&
        read_selectors(books, (rsti_bit_stream){sections->selectors}) &&
        read_codes(books, (rsti_bit_stream){sections->codes}))
        return books;
    rst_free(NULL, books);
    rst_fail(error, RST_ERROR_FORMAT, "damaged KTX2: its ETC1S codebooks are corrupt");
    return NULL;
}

typedef struct slice_reader {
    rsti_etc1s *books;
    rsti_bit_stream stream;
    uint32_t predictions, prediction_run; ///< Of the last 2x2 blocks, and how many more repeat it.
    uint32_t endpoint, endpoint_above;    ///< Of the last block.
    uint32_t selector_run, history_next;
} slice_reader;

// In groups of `bits`, the lowest first, each with a bit that says whether another follows.
static uint32_t read_run(rsti_bit_stream *stream, uint32_t bits)
{
    uint32_t length = 0;
    for (uint32_t shift = 0; shift < 28; shift += bits) {
        length |= rsti_stream_take(stream, bits) << shift;
        if (!rsti_stream_take(stream, 1)) return length + LEAST_RUN;
    }
    stream->invalid = true;
    return LEAST_RUN;
}

// One symbol holds two bits for each of 2x2 blocks.
static uint32_t read_prediction(slice_reader *reader, int32_t x, int32_t y)
{
    enum { RUN_SYMBOL = 256 };
    uint8_t *lower = &reader->books->lower_predictions[x / 2];
    if (x % 2 == 0 && y % 2 == 0) {
        if (reader->prediction_run == 0) {
            const uint32_t symbol =
                rsti_huffman_decode(&reader->stream, &reader->books->codes[PREDICTION_CODE]);
            reader->prediction_run = symbol == RUN_SYMBOL ? read_run(&reader->stream, 4) : 1;
            if (symbol != RUN_SYMBOL) reader->predictions = symbol;
        }
        reader->prediction_run--;
        *lower = (uint8_t)(reader->predictions >> 4);
    }
    return (y % 2 ? *lower : reader->predictions) >> 2 * (x % 2) & 3;
}

static const palette *read_endpoint(slice_reader *reader, int32_t x, int32_t y)
{
    enum { AS_LEFT, AS_ABOVE, AS_ABOVE_LEFT, BY_DIFFERENCE };
    rsti_etc1s *books = reader->books;
    const uint32_t prediction = read_prediction(reader, x, y);
    const uint32_t above_left = reader->endpoint_above;
    reader->endpoint_above = y > 0 ? books->endpoints_above[x] : 0;
    if (prediction == BY_DIFFERENCE)
        reader->endpoint = (reader->endpoint +
                            rsti_huffman_decode(&reader->stream, &books->codes[ENDPOINT_CODE])) %
                           books->endpoint_count;
    else if ((x == 0 && prediction != AS_ABOVE) || (y == 0 && prediction != AS_LEFT))
        reader->stream.invalid = true;
    else if (prediction != AS_LEFT)
        reader->endpoint = prediction == AS_ABOVE ? reader->endpoint_above : above_left;
    books->endpoints_above[x] = (uint16_t)reader->endpoint;
    return &books->endpoints[reader->endpoint];
}

// The symbols are the selectors, then the places in the history, then a run of its first place.
static uint32_t read_selector_symbol(slice_reader *reader)
{
    enum { LONG_RUN = 63 };
    const rsti_etc1s *books = reader->books;
    if (reader->selector_run == 0) {
        const uint32_t symbol = rsti_huffman_decode(&reader->stream, &books->codes[SELECTOR_CODE]);
        if (symbol != books->selector_count + books->history_size) return symbol;
        const uint32_t run = rsti_huffman_decode(&reader->stream, &books->codes[RUN_CODE]);
        reader->selector_run = run == LONG_RUN ? read_run(&reader->stream, 7) : run + LEAST_RUN;
    }
    reader->selector_run--;
    return books->selector_count;
}

// New selectors go round the back half of the history. Each use halves the way to the front.
static uint32_t read_selector(slice_reader *reader)
{
    rsti_etc1s *books = reader->books;
    const uint32_t symbol = read_selector_symbol(reader);
    if (symbol < books->selector_count) {
        books->history[reader->history_next++] = (uint16_t)symbol;
        if (reader->history_next >= books->history_size)
            reader->history_next = books->history_size / 2;
        return books->selectors[symbol];
    }
    const uint32_t place = symbol - books->selector_count;
    if (place >= books->history_size) {
        reader->stream.invalid = true;
        return 0;
    }
    const uint16_t index = books->history[place];
    books->history[place] = books->history[place / 2];
    books->history[place / 2] = index;
    return books->selectors[index];
}

static void store_alpha(rst_image image, int32_t x, int32_t y, const rsti_block *block)
{
    for (int32_t row = 0; row < 4 && y + row < image.height; row++) {
        rst_color *texels = (rst_color *)image.pixels + (ptrdiff_t)(y + row) * image.width + x;
        for (int32_t column = 0; column < 4 && x + column < image.width; column++)
            texels[column].a = block->texels[4 * row + column][1];
    }
}

bool rsti_etc1s_decode(rsti_etc1s *books, rst_bytes slice, bool as_alpha, rst_image image)
{
    slice_reader reader = {books, {slice}, .history_next = books->history_size / 2};
    memset(books->history, 0, books->history_size * sizeof *books->history);
    for (int32_t y = 0; y < image.height && rsti_stream_is_sound(&reader.stream); y += 4) {
        for (int32_t x = 0; x < image.width; x += 4) {
            const palette *colors = read_endpoint(&reader, x / 4, y / 4);
            const uint32_t selector = read_selector(&reader);
            rsti_block block;
            for (int i = 0; i < RSTI_BLOCK_TEXELS; i++)
                memcpy(block.texels[i], colors->shades[selector >> 2 * i & 3], 4);
            if (as_alpha)
                store_alpha(image, x, y, &block);
            else
                rsti_store_block(image, x, y, &block);
        }
    }
    return rsti_stream_is_sound(&reader.stream);
}
