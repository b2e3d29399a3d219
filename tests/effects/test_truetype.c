#include "ledger.h"
#include "painting.h"

#include <rastrum/image_file.h>
#include <rastrum/truetype.h>

#include <stdlib.h>
#include <string.h>

// A font in 16-bit words, with 100 units to the em. 'A' is a rectangle from (10, 0) to (70, 50),
// 'B' is 'A' raised by 20, and the missing glyph is blank. "AB" is kerned by -10.
enum {
    TABLE_COUNT = 8,
    CMAP = 6 + 8 * TABLE_COUNT,
    GLYF = CMAP + 13,
    COMPOUND = GLYF + 17,
    HEAD = COMPOUND + 9,
    HHEA = HEAD + 27,
    HMTX = HHEA + 18,
    KERN = HMTX + 6,
    LOCA = KERN + 12,
    MAXP = LOCA + 4,
    WORD_COUNT = MAXP + 3,
};

typedef struct font_file {
    uint8_t bytes[2 * WORD_COUNT];
} font_file;

static void set_word(font_file *file, int index, int32_t value)
{
    file->bytes[2 * index] = (uint8_t)((uint32_t)value >> 8);
    file->bytes[2 * index + 1] = (uint8_t)value;
}

static font_file sample_font(void)
{
    // clang-format off
    static const int32_t words[WORD_COUNT] = {
        1, 0, TABLE_COUNT,
        [CMAP] = 0, 1, 3, 1, 0, 12, 6, 14, 0, 'A', 2, 1, 2,
        [GLYF] = 1, 10, 0, 70, 50, 3, 0, 0x0101, 0x0101, 10, 0, 60, 0, 0, 50, 0, -50,
        [COMPOUND] = -1, 10, 20, 70, 70, 3, 1, 0, 20,
        [HEAD] = 1, [HEAD + 6] = 0x5F0F, 0x3CF5, 0, 100,
        [HHEA] = 1, 0, 80, -20, 10, [HHEA + 17] = 3,
        [HMTX] = 30, 0, 90, 10, 80, 10,
        [KERN] = 0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -10,
        [LOCA] = 0, 0, COMPOUND - GLYF, HEAD - GLYF,
        [MAXP] = 0, 0x5000, 3};
    // clang-format on
    static const int starts[] = {CMAP, GLYF, HEAD, HHEA, HMTX, KERN, LOCA, MAXP, WORD_COUNT};
    font_file file;
    for (int i = 0; i < WORD_COUNT; i++)
        set_word(&file, i, words[i]);
    for (int i = 0; i < TABLE_COUNT; i++) {
        memcpy(file.bytes + 12 + 16 * i, &"cmapglyfheadhheahmtxkernlocamaxp"[4 * i], 4);
        set_word(&file, 6 + 8 * i + 5, 2 * starts[i]);
        set_word(&file, 6 + 8 * i + 7, 2 * (starts[i + 1] - starts[i]));
    }
    return file;
}

// Draws "AB" with a file; false if either step fails.
static bool try_font(canvas *target, rst_bytes file, const rst_font_desc *desc, rst_error *error)
{
    rst_font *font = rst_truetype_decode(file, desc, error);
    if (!font) return false;
    const rst_text text = rst_text_at(font, "AB?", (rst_vec2){0, 0}, RST_WHITE);
    draw_text(canvas_begin(target), &text);
    rst_font_destroy(font);
    return rst_end(target->context, error);
}

static void glyphs_metrics_and_kerning_come_from_the_file(void **state)
{
    const font_file file = sample_font();
    assert_true(rst_file_write("sample.ttf", (rst_bytes)RST_BYTES(file), NULL));
    rst_font *font = rst_truetype_load("sample.ttf", &(rst_font_desc){20}, NULL);
    assert_non_null(font);
    assert_near(rst_font_measure(font, "AB?\nBA").x, 18 - 2 + 16 + 6, 0);
    assert_near(rst_font_measure(font, "AB?\nBA").y, 2 * 22, 0);

    const rst_text text = rst_text_at(font, "AB?", (rst_vec2){0, 0}, RST_WHITE);
    paint(*state, draw_text, &text);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            const bool inked =
                (x >= 2 && x < 14 && y >= 6 && y < 16) || (x >= 18 && x < 30 && y >= 2 && y < 12);
            assert_pixel(*state, x, y, inked ? RST_WHITE : (rst_color){0}, 0);
        }
    }
    rst_font_destroy(font);
}

static void a_wide_glyph_is_whole_and_its_stated_box_is_not_trusted(void **state)
{
    font_file file = sample_font();
    set_word(&file, GLYF + 3, 12);
    assert_true(try_font(*state, (rst_bytes)RST_BYTES(file), &(rst_font_desc){110}, NULL));
    for (int x = 0; x < CANVAS_WIDTH; x++)
        assert_pixel(*state, x, 40, x >= 11 && x < 77 ? RST_WHITE : (rst_color){0}, 0);
}

// 1,000 units to the em, and PostScript outlines. 'A' is a line from (0, 0) to (500, 0) and a cubic
// back by way of (500, 800) and (0, 800). In GPOS, one lookup kerns AV and TV by -120, by classes
// and behind an extension; a second adds -30 to TV; a third, for VA, is of another feature; and an
// acute accent is placed on 'T'. GSUB makes a ligature of AV.
#define ARCHES SOURCE_DIR "/tests/effects/files/arches.otf"

static rst_font *load_font(const char *path, float size)
{
    rst_error error;
    rst_font *font = rst_truetype_load(path, &(rst_font_desc){size}, &error);
    if (!font) fail_msg("%s: %s", path, error.message);
    return font;
}

// The first character is one byte.
static float kerning_of(const rst_font *font, const char *pair)
{
    return rst_font_measure(font, pair).x - rst_font_measure(font, (char[]){*pair, 0}).x -
           rst_font_measure(font, pair + 1).x;
}

static void a_cubic_outline_covers_its_area(void **state)
{
    canvas *target = *state;
    rst_font *font = load_font(ARCHES, 50);
    const rst_text text = rst_text_at(font, "A", (rst_vec2){0, 0}, RST_WHITE);
    paint(target, draw_text, &text);
    double area = 0;
    for (int i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++)
        area += target->colors[i].a / 255.0;
    // The integral is 3/5 of the control points' box, and the curve rises to 3/4 of its height.
    // Chords cut off up to a tenth of a pixel along its 70 pixels.
    assert_near(area, 0.6 * 25 * 40, 7);
    assert_painted_bounds(target, (rst_rect){0, 10, 25, 30});
    rst_font_destroy(font);
}

static void postscript_outlines_of_lines_are_drawn(void **state)
{
    rst_font *font = load_font(SOURCE_DIR "/tests/reported/font/wedges.otf", 40);
    const rst_text text = rst_text_at(font, "AV", (rst_vec2){0, 0}, RST_WHITE);
    paint(*state, draw_text, &text);
    assert_true(painted_bounds(*state).width > 30);
    assert_near(kerning_of(font, "AV"), 0, 0);
    rst_font_destroy(font);
}

static void every_lookup_of_the_kern_feature_counts_and_nothing_else(void **state)
{
    (void)state;
    rst_font *font = load_font(ARCHES, 100);
    assert_near(kerning_of(font, "AV"), -12, 0);
    assert_near(kerning_of(font, "TV"), -15, 0);
    assert_near(kerning_of(font, "VA"), 0, 0);
    assert_near(kerning_of(font, "T\xCC\x81"), 0, 0);
    rst_font_destroy(font);

    font = load_font(SOURCE_DIR "/tests/reported/font/kerned.ttf", 100);
    assert_near(kerning_of(font, "AV"), -20, 0);
    rst_font_destroy(font);
}

static void damage_is_named(void **state)
{
    static const struct {
        int word;
        int32_t value;
        const char *message;
    } rows[] = {{0, 0x8950, "not a TrueType font"},
                {2, 5000, "table directory"},
                {6, 0, "no cmap table"},
                {6 + 4, 0x7FFF, "cut short"},
                {CMAP + 2, 4, "no map of Unicode"},
                {CMAP + 4, 0xFFFF, "cmap table"},
                {CMAP + 6, 12, "cmap table"},
                {HEAD + 9, 0, "head table"},
                {HHEA + 17, 0, "hhea table"},
                {COMPOUND + 6, 2, "glyph 2 is damaged"},
                {COMPOUND + 6, 3, "glyph 2 is damaged"},
                {LOCA + 1, 0x7000, "glyph 1 is damaged"},
                {GLYF + 5, 0xFFFF, "glyph 1 is damaged"},
                {GLYF + 11, 30000, "glyph 65 exceeds"}};
    rst_error error;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        font_file file = sample_font();
        set_word(&file, rows[i].word, rows[i].value);
        assert_false(try_font(*state, (rst_bytes)RST_BYTES(file), NULL, &error));
        assert_contains(error.message, rows[i].message);
    }
    assert_null(rst_truetype_decode((rst_bytes){"wOF2", 4}, NULL, &error));
    assert_contains(error.message, "WOFF");
    assert_null(rst_truetype_load("absent.ttf", NULL, &error));
    assert_int_equal(error.code, RST_ERROR_IO);
}

// Its 'A' is the first of 50 glyphs, each of which holds the next twice.
static void parts_that_double_at_each_level_are_refused(void **state)
{
    const rst_bytes file = rst_file_read(SOURCE_DIR "/tests/effects/files/doubling.ttf", NULL);
    rst_error error;
    assert_false(try_font(*state, file, NULL, &error));
    assert_contains(error.message, "over 64 parts");
    rst_bytes_free(file);
}

static void every_prefix_is_refused_and_every_changed_byte_survived(void **state)
{
    int drawn = 0;
    for (size_t i = 0; i < sizeof(font_file); i++) {
        font_file file = sample_font();
        rst_error error = {0};
        // A block of its own lets AddressSanitizer see a read past the prefix.
        void *prefix = malloc(i + !i);
        if (!prefix) abort();
        const rst_font *font =
            rst_truetype_decode((rst_bytes){memcpy(prefix, file.bytes, i), i}, NULL, &error);
        free(prefix);
        assert_null(font);
        assert_int_equal(error.code, RST_ERROR_FORMAT);
        file.bytes[i] ^= 0xFF;
        drawn += try_font(*state, (rst_bytes)RST_BYTES(file), NULL, NULL);
    }
    assert_in_range(drawn, 100, sizeof(font_file) - 50);
}

// A glyph that fails ahead of its turn is tried again, so one failure may leave the text whole.
static void any_allocation_may_fail(void **state)
{
    canvas *target = *state;
    const font_file file = sample_font();
    const float size = 110; // Wider than one strip.
    ledger all = {0};
    assert_true(try_font(target, (rst_bytes)RST_BYTES(file),
                         &(rst_font_desc){size, allocator_for(&all)}, NULL));
    static rst_color complete[CANVAS_WIDTH * CANVAS_HEIGHT];
    memcpy(complete, target->colors, sizeof complete);
    assert_true(all.calls > 10);
    for (int i = 0; i < 2 * all.calls; i++) {
        ledger counter = {.failing_call = 1 + i / 2, .keeps_failing = i % 2};
        rst_error error;
        if (try_font(target, (rst_bytes)RST_BYTES(file),
                     &(rst_font_desc){size, allocator_for(&counter)}, &error)) {
            assert_false(counter.keeps_failing);
            assert_memory_equal(target->colors, complete, sizeof complete);
        } else {
            assert_int_equal(error.code, RST_ERROR_MEMORY);
        }
        assert_int_equal(counter.live, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(glyphs_metrics_and_kerning_come_from_the_file),
        CANVAS_TEST(a_wide_glyph_is_whole_and_its_stated_box_is_not_trusted),
        CANVAS_TEST(postscript_outlines_of_lines_are_drawn),
        CANVAS_TEST(a_cubic_outline_covers_its_area),
        cmocka_unit_test(every_lookup_of_the_kern_feature_counts_and_nothing_else),
        CANVAS_TEST(damage_is_named),
        CANVAS_TEST(parts_that_double_at_each_level_are_refused),
        CANVAS_TEST(every_prefix_is_refused_and_every_changed_byte_survived),
        CANVAS_TEST(any_allocation_may_fail),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
