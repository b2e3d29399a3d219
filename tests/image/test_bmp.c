// BMP files with a palette, built from Microsoft's description.
#include "samples.h"

#include <string.h>

enum { DATA_START = 10, WIDTH = 18, HEIGHT = 22, CODING = 30, PALETTE = 54, COLORS = 8 };

static sample *start(uint32_t bits, uint32_t width, int32_t height)
{
    static sample file;
    file = (sample){"BM"};
    set_word(&file, DATA_START, PALETTE + 4 * COLORS);
    set_word(&file, 14, 40);
    set_word(&file, WIDTH, width);
    set_word(&file, HEIGHT, (uint32_t)height);
    set_word(&file, 26, bits << 16 | 1);
    set_word(&file, CODING, bits == 8 ? 1 : 2);
    for (uint32_t i = 0; i < COLORS; i++)
        set_word(&file, PALETTE + 4 * i, i << 16 | 0x0A14);
    return &file;
}

// The palette index of each pixel, as a digit, from the top row down.
static void assert_indices(const sample *file, const char *digits)
{
    rst_color expected[32];
    for (size_t i = 0; digits[i]; i++)
        expected[i] = (rst_color){(uint8_t)(digits[i] - '0'), 10, 20, 255};
    assert_reads_as(file, expected, strlen(digits) * sizeof *expected);
}

static void bytes_come_in_runs_lists_and_moves(void **state)
{
    (void)state;
    sample *file = start(8, 5, 4);
    ADD(file, 2, 7, 0, 3, 1, 2, 3, 0, 0, 0); // A run, and a list with its padding.
    ADD(file, 1, 4, 0, 2, 2, 1, 9, 5, 0, 0); // A move, and a run past the row's end.
    ADD(file, 1, 6, 0, 1);
    assert_indices(file, "60000"
                         "00055"
                         "40000"
                         "77123");
    set_word(file, HEIGHT, (uint32_t)-4);
    assert_indices(file, "77123"
                         "40000"
                         "00055"
                         "60000");
    assert_every_cut_is_refused(file, PALETTE, "truncated BMP");
}

static void nibbles_alternate_within_a_run(void **state)
{
    (void)state;
    sample *file = start(4, 10, 1);
    ADD(file, 3, 0x12, 0, 5, 0x34, 0x56, 0x70, 0, 2, 0x21);
    assert_indices(file, "1213456721");
    set_word(file, CODING, 1);
    assert_refused(file, RST_ERROR_FORMAT, "damaged BMP");
}

static void plain_rows_are_padded_and_stray_indices_are_black(void **state)
{
    (void)state;
    static const struct {
        uint32_t bits;
        uint8_t rows[8];
        const char *digits;
    } cases[] = {{1, {0xA0, 0, 0, 0, 0x60}, "011101"},
                 {2, {0x6C, 0, 0, 0, 0xC4}, "301123"},
                 {4, {0x12, 0x30, 0, 0, 0x45, 0x60}, "456123"},
                 {8, {1, 2, 3, 0, 4, 5, 6}, "456123"}};
    sample *file = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file = start(cases[i].bits, 3, 2);
        set_word(file, CODING, 0);
        add_bytes(file, cases[i].rows, 4 + (3 * cases[i].bits + 7) / 8);
        assert_indices(file, cases[i].digits);
        assert_every_cut_is_refused(file, PALETTE, "truncated BMP");
    }
    set_word(file, WIDTH, 1);
    file->bytes[PALETTE + 4 * COLORS] = 200;
    ASSERT_COLORS(file, {4, 10, 20, 255}, {0, 0, 0, 255});
}

static void the_oldest_header_has_colours_of_three_bytes(void **state)
{
    (void)state;
    static sample file = {"BM"};
    set_word(&file, DATA_START, 32);
    ADD(&file, 12, 0, 0, 0, 2, 0, 1, 0, 1, 0, 1, 0);
    ADD(&file, 1, 2, 3, 4, 5, 6, 0x80, 0, 0, 0);
    ASSERT_COLORS(&file, {6, 5, 4, 255}, {3, 2, 1, 255});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_come_in_runs_lists_and_moves),
        cmocka_unit_test(nibbles_alternate_within_a_run),
        cmocka_unit_test(plain_rows_are_padded_and_stray_indices_are_black),
        cmocka_unit_test(the_oldest_header_has_colours_of_three_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
