// libdeflate is optional. Here it and libspng judge the code that stands in for them.
#include "check.h"
#include "io/image/decode/decoders.h"
#include "io/image/deflate/deflate.h"

#include <libdeflate.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

// From plain_png.c.
extern const rsti_decoder plain_png_decoder;
uint32_t plain_crc32(const void *data, size_t size);
uint32_t plain_adler32(const void *data, size_t size);

enum { ROOM = 1 << 17 };

static uint8_t original[ROOM], packed[2 * ROOM], expected[ROOM], found[ROOM];

// Noise of some alphabet, between repeats of every length and distance.
static size_t make_text(random_state *random, int32_t most)
{
    const int32_t size = random_int(random, 0, most), letters = (1 << random_int(random, 0, 8)) - 1;
    for (int32_t at = 0; at < size;) {
        const int32_t reach = 1 << random_int(random, 0, 15);
        const int32_t back = one_in(random, 2) ? 0 : random_int(random, 0, reach < at ? reach : at);
        for (int32_t left = random_int(random, 1, back ? 300 : 20); left && at < size; left--, at++)
            original[at] = back ? original[at - back] : (uint8_t)random_int(random, 0, letters);
    }
    return (size_t)size;
}

static size_t pack(random_state *random, size_t size)
{
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(random_int(random, 0, 9));
    size = libdeflate_deflate_compress(compressor, original, size, packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    return size;
}

static void checksums_are_those_of_libdeflate(void **state)
{
    (void)state;
    random_state random = {1};
    memset(original, 0xFF, ROOM);
    for (size_t round = 0, size = ROOM; round < 20; round++, size = make_text(&random, 20000)) {
        assert_int_equal(plain_crc32(original, size), libdeflate_crc32(0, original, size));
        assert_int_equal(plain_adler32(original, size), libdeflate_adler32(1, original, size));
    }
}

static void each_reads_what_the_other_writes(void **state)
{
    struct libdeflate_decompressor *inflater = *state;
    random_state random = {2};
    for (int round = 0; round < 100; round++) {
        const size_t size = make_text(&random, round % 4 ? 300 : ROOM),
                     length = pack(&random, size);
        const rsti_inflation done =
            rsti_inflate_plainly((rst_bytes){packed, length + 9}, found, size);
        assert_true(done.status == RSTI_INFLATED && done.taken == length && done.made == size);
        assert_memory_equal(found, original, size);
        assert_int_equal(rsti_inflate_plainly((rst_bytes){packed, length - 1}, found, size).status,
                         RSTI_INFLATE_DAMAGED);
        if (size > 0)
            assert_int_equal(
                rsti_inflate_plainly((rst_bytes){packed, length}, found, size - 1).status,
                RSTI_INFLATE_NEEDS_ROOM);

        size_t own_length;
        uint8_t *own = rsti_zlib_deflate_plainly((rst_bytes){original, size}, &own_length);
        assert_int_equal(
            libdeflate_zlib_decompress(inflater, own, own_length, expected, size, NULL),
            LIBDEFLATE_SUCCESS);
        assert_memory_equal(expected, original, size);
        assert_true(size < 10000 || own_length < size / 2);
        rst_free(NULL, own);
    }
}

// With libdeflate, what it refuses goes on to the plain reader. So only this could tell them apart.
static void no_damaged_stream_is_read_by_libdeflate_alone(void **state)
{
    struct libdeflate_decompressor *inflater = *state;
    random_state random = {3};
    int read = 0;
    for (int round = 0; round < 200; round++) {
        const size_t length = pack(&random, make_text(&random, 2000));
        for (int change = 0; change < 60; change++) {
            uint8_t *byte =
                &packed[random_bits(&random) % (change % 2 || length < 40 ? length : 40)];
            const uint8_t before = *byte;
            *byte ^= (uint8_t)(1 << random_int(&random, 0, 7));
            size_t taken, made;
            const rsti_inflation done =
                rsti_inflate_plainly((rst_bytes){packed, length}, found, 4000);
            if (libdeflate_deflate_decompress_ex(inflater, packed, length, expected, 4000, &taken,
                                                 &made) == LIBDEFLATE_SUCCESS) {
                assert_true(done.status == RSTI_INFLATED && done.taken == taken &&
                            done.made == made);
                assert_memory_equal(found, expected, made);
                read++;
            }
            *byte = before;
        }
    }
    assert_true(read > 1000);
}

// libspng writes noise as a PNG of some kind, and gives the pixels that it reads back.
static rst_bytes make_png(random_state *random, struct spng_ihdr *header)
{
    static const uint8_t kinds[][2] = {{0, 1}, {0, 2},  {0, 4},  {0, 8}, {0, 16},
                                       {2, 8}, {2, 16}, {3, 1},  {3, 2}, {3, 4},
                                       {3, 8}, {4, 8},  {4, 16}, {6, 8}, {6, 16}};
    const uint8_t *kind = kinds[random_bits(random) % COUNT_OF(kinds)], type = kind[0],
                  depth = kind[1];
    *header =
        (struct spng_ihdr){(uint32_t)random_int(random, 1, 20), (uint32_t)random_int(random, 1, 20),
                           depth, type, .interlace_method = one_in(random, 2)};
    const size_t channels = (size_t[]){1, 0, 3, 1, 2, 0, 4}[type];
    const size_t size = (header->width * channels * depth + 7) / 8 * header->height;
    const int32_t most = one_in(random, 2) ? 1 : 255;
    for (size_t i = 0; i < size; i++)
        original[i] = (uint8_t)random_int(random, 0, most);

    spng_ctx *writer = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(writer, SPNG_ENCODE_TO_BUFFER, 1);
    assert_int_equal(spng_set_ihdr(writer, header), 0);
    spng_set_option(writer, SPNG_FILTER_CHOICE,
                    SPNG_FILTER_CHOICE_NONE << random_int(random, 0, 4));
    struct spng_trns key = {.gray = 1, .green = 1};
    if (type == SPNG_COLOR_TYPE_INDEXED) {
        struct spng_plte palette = {(uint32_t)random_int(random, 1, 1 << depth)};
        for (uint32_t i = 0; i < palette.n_entries; i++) {
            memcpy(&palette.entries[i], &(uint32_t){random_bits(random)}, 3);
            key.type3_alpha[i] = (uint8_t)random_bits(random);
        }
        key.n_type3_entries = (uint32_t)random_int(random, 1, (int32_t)palette.n_entries);
        assert_int_equal(spng_set_plte(writer, &palette), 0);
    }
    if (type < 4 && one_in(random, 2)) assert_int_equal(spng_set_trns(writer, &key), 0);
    assert_int_equal(spng_encode_image(writer, original, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE),
                     0);
    rst_bytes file;
    int status;
    file.data = spng_get_png_buffer(writer, &file.size, &status);
    assert_non_null(file.data);
    spng_ctx_free(writer);

    static uint16_t wide[20 * 20 * 4];
    spng_ctx *reader = spng_ctx_new(0);
    spng_set_png_buffer(reader, file.data, file.size);
    assert_int_equal(
        depth == 16
            ? spng_decode_image(reader, wide, sizeof wide, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS)
            : spng_decode_image(reader, expected, ROOM, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
        0);
    spng_ctx_free(reader);
    for (size_t i = 0; depth == 16 && i < COUNT_OF(wide); i++)
        expected[i] = (uint8_t)(wide[i] / 257.0 + 0.5);
    return file;
}

// Gives whether the file is read. Its pixels are then in `found`.
static bool read_both_ways(rst_bytes file, const struct spng_ihdr *header, bool lenient)
{
    const rst_decode_options options = {.lenient = lenient};
    rst_image with = {NULL, (int32_t)header->width, (int32_t)header->height}, without = with;
    rst_error refusal = {0}, plain_refusal = {0};
    const bool read = rsti_png_decoder.decode(file, &options, &with, &refusal);
    assert_int_equal(plain_png_decoder.decode(file, &options, &without, &plain_refusal), read);
    assert_int_equal(plain_refusal.code, refusal.code);
    assert_string_equal(plain_refusal.message, refusal.message);
    const size_t size = (size_t)header->width * header->height * 4;
    if (read) assert_memory_equal(memcpy(found, with.pixels, size), without.pixels, size);
    rst_image_destroy(with);
    rst_image_destroy(without);
    return read;
}

static void every_kind_of_png_gives_the_same_pixels_or_refusal_without_libdeflate(void **state)
{
    (void)state;
    random_state random = {4};
    int outcomes[2] = {0};
    for (int round = 0; round < 600; round++) {
        struct spng_ihdr header;
        const rst_bytes file = make_png(&random, &header);
        assert_true(read_both_ways(file, &header, false));
        assert_memory_equal(found, expected, (size_t)header.width * header.height * 4);

        // Damage to the pixel data, which is the last chunk but one, behind a right checksum.
        uint8_t *type = (uint8_t *)file.data, *sum = type + file.size - 16;
        while (memcmp(type, "IDAT", 4) != 0)
            type++;
        for (int change = 0; change < 3; change++) {
            type[random_int(&random, 4, (int32_t)(sum - type) - 1)] ^=
                (uint8_t)(1 << random_int(&random, 0, 7));
            memcpy(sum,
                   &(uint32_t){__builtin_bswap32(libdeflate_crc32(0, type, (size_t)(sum - type)))},
                   4);
            read_both_ways(file, &header, false);
            outcomes[read_both_ways(file, &header, true)]++;
        }
        free((void *)file.data);
    }
    assert_true(outcomes[false] > 200 && outcomes[true] > 200);
}

int main(void)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksums_are_those_of_libdeflate),
        cmocka_unit_test_prestate(each_reads_what_the_other_writes, inflater),
        cmocka_unit_test_prestate(no_damaged_stream_is_read_by_libdeflate_alone, inflater),
        cmocka_unit_test(every_kind_of_png_gives_the_same_pixels_or_refusal_without_libdeflate),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    libdeflate_free_decompressor(inflater);
    return failed;
}
