#include "painting.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

// ---- A typeface of blocks, whose layout is known ----------------------------------------------

enum { BLOCK_WIDTH = 3, BLOCK_HEIGHT = 5, OVERSIZED = '!', BROKEN = '?', WIDE = '#' };

static struct {
    uint32_t code_points[32];
    size_t count;
    int renders;
} seen;

static uint32_t find_block(const void *user, uint32_t code_point)
{
    (void)user;
    if (seen.count < COUNT_OF(seen.code_points)) seen.code_points[seen.count++] = code_point;
    return code_point;
}

static float block_advance(const void *user, uint32_t glyph)
{
    (void)user;
    return glyph == ' ' ? 2 : 4.2f;
}

static float block_kerning(const void *user, uint32_t glyph, uint32_t next)
{
    (void)user;
    return glyph == 'A' && next == 'V' ? -1 : 0;
}

static uint8_t block_level(uint32_t glyph)
{
    return (uint8_t)(glyph % 251);
}

static bool render_block(void *user, uint32_t glyph, rst_glyph_image *image, rst_error *error)
{
    (void)user;
    static uint8_t coverage[600 * BLOCK_HEIGHT];
    seen.renders++;
    memset(coverage, block_level(glyph), sizeof(coverage));
    const int32_t width = glyph == ' '         ? 0
                          : glyph == OVERSIZED ? 3000
                          : glyph == WIDE      ? 600
                                               : BLOCK_WIDTH;
    *image = (rst_glyph_image){{1, -BLOCK_HEIGHT, width, BLOCK_HEIGHT}, coverage};
    return glyph != BROKEN || rst_fail(error, RST_ERROR_IO, "the ink ran dry");
}

static rst_font *create_blocks(void)
{
    const rst_glyph_source source = {7, 10, find_block, block_advance, block_kerning, render_block};
    seen.renders = 0;
    return rst_font_create_from_source(&source, NULL, NULL);
}

static void assert_block(const canvas *target, int x, int y, uint32_t glyph)
{
    const uint8_t level = block_level(glyph);
    assert_pixel(target, x, y, ((rst_color){level, level, level, level}), 0);
    assert_pixel(target, x + 2, y + 4, ((rst_color){level, level, level, level}), 0);
}

static void assert_measures(const rst_font *font, const char *text, float width, float height)
{
    assert_near(rst_font_measure(font, text).x, width, 0);
    assert_near(rst_font_measure(font, text).y, height, 0);
}

static void text_follows_advances_kerning_tabs_and_lines(void **state)
{
    rst_font *font = create_blocks();
    const rst_text text = rst_text_at(font, "AV A\r\nB\tC", (rst_vec2){10, 20}, RST_WHITE);
    paint(*state, draw_text, &text);
    assert_block(*state, 11, 22, 'A');
    assert_block(*state, 14, 22, 'V');
    assert_block(*state, 20, 22, 'A');
    assert_block(*state, 11, 32, 'B');
    assert_block(*state, 19, 32, 'C');
    assert_painted_bounds(*state, (rst_rect){11, 22, 12, 15});
    assert_int_equal(seen.renders, 5);

    assert_measures(font, text.string, 13, 20);
    assert_measures(font, "", 0, 0);
    assert_measures(font, "A\n", 4, 20);
    assert_measures(font, "\xEF\xBB\xBF\x01Z\x7F", 4, 10);
    rst_font_destroy(font);
}

static void text_turns_and_scales_about_its_origin(void **state)
{
    rst_text text = rst_text_at(create_blocks(), "ab", (rst_vec2){40, 20}, RST_RED);
    text.origin = (rst_vec2){3.5f, 7.25f};
    text.rotation = RST_PI_OVER_2;
    text.scale = (rst_vec2){3, 1};
    paint(*state, draw_text, &text);
    assert_pixel(*state, 42, 15, ((rst_color){'a', 0, 0, 'a'}), 0);
    assert_pixel(*state, 42, 27, ((rst_color){'b', 0, 0, 'b'}), 0);
    assert_int_equal(painted_bounds(*state).x, 40);
    assert_int_equal(painted_bounds(*state).width, BLOCK_HEIGHT);
    rst_font_destroy(text.font);
}

// The malformed rows are the examples in section 3.9 of the Unicode Standard.
static void utf8_is_decoded_as_unicode_recommends(void **state)
{
    (void)state;
    enum { X = 0xFFFD };
    static const struct {
        const char *bytes;
        uint32_t code_points[12];
    } rows[] = {{"a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xF4\x8F\xBF\xBF",
                 {'a', 0xE9, 0x20AC, 0x1F600, 0x10FFFF}},
                {"\xC0\xAF\xE0\x80\xBF\xF0\x81\x82Z", {X, X, X, X, X, X, X, X, 'Z'}},
                {"\xED\xA0\x80\xED\xBF\xBF\xED\xAFZ", {X, X, X, X, X, X, X, X, 'Z'}},
                {"\xF4\x91\x92\x93\xFFY\x80\xBFZ", {X, X, X, X, X, 'Y', X, X, 'Z'}},
                {"\xE1\x80\xE2\xF0\x91\x92\xF1\xBFZ", {X, X, X, X, 'Z'}},
                {"Z\xF0\x9F\x98", {'Z', X}}};
    rst_font *font = create_blocks();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        memset(&seen, 0, sizeof(seen));
        rst_font_measure(font, rows[i].bytes);
        assert_memory_equal(seen.code_points, rows[i].code_points, sizeof(rows[i].code_points));
    }
    rst_font_destroy(font);
}

static void encode(uint32_t code_point, char bytes[4])
{
    const bool two = code_point < 0x800;
    memset(bytes, 0, 4);
    bytes[0] = (char)(two ? 0xC0 | code_point >> 6 : 0xE0 | code_point >> 12);
    bytes[1] = (char)(0x80 | (code_point >> 6 & 0x3F));
    bytes[two ? 1 : 2] = (char)(0x80 | (code_point & 0x3F));
    if (code_point < 0x80) bytes[0] = (char)code_point, bytes[1] = 0;
}

static void thousands_of_glyphs_keep_their_pictures(void **state)
{
    enum { FIRST = 0x4E00, COUNT = 4000 };
    static char string[3 * COUNT + 2] = "#";
    for (uint32_t i = 0; i < COUNT; i++)
        encode(FIRST + i, string + 1 + 3 * i);
    rst_text text = rst_text_at(create_blocks(), string, (rst_vec2){0, 0}, RST_WHITE);
    paint(*state, draw_text, &text);
    assert_pixel(*state, 4, 2, ((rst_color){WIDE, WIDE, WIDE, WIDE}), 0);
    for (uint32_t i = 0; i < COUNT; i += 97) {
        text.string = string + 1 + 3 * i;
        draw_text(canvas_begin(*state), &text);
        assert_true(rst_end(((canvas *)*state)->context, NULL));
        assert_block(*state, 1, 2, FIRST + i);
        assert_block(*state, 5, 2, FIRST + i + 1);
    }
    assert_int_equal(seen.renders, COUNT + 1);
    rst_font_destroy(text.font);
}

static void faults_in_text_are_reported(void **state)
{
    rst_font *font = create_blocks();
    const struct {
        rst_text text;
        rst_error_code code;
        const char *message;
    } rows[] = {{{NULL, "a"}, RST_ERROR_ARGUMENT, "font is NULL"},
                {{font, NULL}, RST_ERROR_ARGUMENT, "string is NULL"},
                {{font, "!"}, RST_ERROR_LIMIT, "glyph 33 exceeds"},
                {{font, "?"}, RST_ERROR_IO, "the ink ran dry"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        draw_text(canvas_begin(*state), &rows[i].text);
        assert_rejected(*state, rows[i].code, rows[i].message);
    }
    rst_font_destroy(font);

    rst_error error;
    const float sizes[] = {-16, 3, 513, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_null(rst_font_create(&(rst_font_desc){sizes[i]}, &error));
        assert_contains(error.message, "size is outside 4 to 512");
    }
    assert_null(rst_font_create_from_source(&(rst_glyph_source){7, 10}, NULL, &error));
    assert_contains(error.message, "is NULL");
}

// ---- The built-in typeface --------------------------------------------------------------------

static uint64_t picture_of(canvas *target, rst_font *font, const char *string)
{
    const rst_text text = rst_text_at(font, string, (rst_vec2){10, 4}, RST_WHITE);
    draw_text(canvas_begin(target), &text);
    assert_true(rst_end(target->context, NULL));
    uint64_t hash = 0;
    for (int i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++)
        hash = hash * 1000003 + target->colors[i].a;
    return hash;
}

static void every_latin_1_character_has_a_glyph_of_its_own(void **state)
{
    rst_font *font = rst_font_create(&(rst_font_desc){28}, NULL);
    uint64_t pictures[256] = {picture_of(*state, font, " "),
                              picture_of(*state, font, "\xE4\xB8\x80")};
    assert_true(pictures[0] == 0 && pictures[1] != 0);
    size_t count = 2;
    for (uint32_t code_point = '!'; code_point <= 0xFF; code_point++) {
        if ((code_point > '~' && code_point <= 0xA0) || code_point == 0xAD) continue;
        char string[4];
        encode(code_point, string);
        pictures[count] = picture_of(*state, font, string);
        for (size_t i = 0; i < count; i++)
            if (pictures[i] == pictures[count]) fail_msg("U+%04X is not distinct", code_point);
        count++;
        const rst_rect ink = painted_bounds(*state);
        const rst_vec2 size = rst_font_measure(font, string);
        assert_true(ink.x >= 10 - 4 && ink.x + ink.width <= 10 + (int32_t)size.x + 4);
        assert_true(ink.y >= 4 && ink.y + ink.height <= 4 + (int32_t)size.y + 1);
    }
    rst_font_destroy(font);
}

static void capitals_stand_on_the_baseline_and_digits_align(void **state)
{
    for (int32_t size = 8; size <= 40; size++) {
        rst_font *font = rst_font_create(&(rst_font_desc){(float)size}, NULL);
        picture_of(*state, font, "H");
        const rst_rect ink = painted_bounds(*state);
        assert_in_range(ink.y + ink.height - (4 + size), 0, 1);
        assert_near(ink.height, 0.72 * size, 2.6);
        for (char digit[] = "1"; digit[0] <= '9'; digit[0]++)
            assert_near(rst_font_measure(font, digit).x, rst_font_measure(font, "0").x, 0);
        rst_font_destroy(font);
    }
}

static void the_callers_rounding_mode_does_not_change_text(void **state)
{
    uint64_t pictures[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(fesetround(i ? FE_DOWNWARD : FE_TONEAREST), 0);
        rst_font *font = rst_font_create(&(rst_font_desc){17.3f}, NULL);
        pictures[i] = picture_of(*state, font, "S&g@\n%8e?");
        assert_int_equal(fegetround(), i ? FE_DOWNWARD : FE_TONEAREST);
        fesetround(FE_TONEAREST);
        rst_font_destroy(font);
    }
    assert_true(pictures[0] != 0 && pictures[0] == pictures[1]);
}

static void flipped_text_is_the_mirror_image_within_its_measure(void **state)
{
    canvas *target = *state;
    static rst_color upright[CANVAS_HEIGHT][CANVAS_WIDTH];
    rst_text text =
        rst_text_at(rst_font_create(NULL, NULL), "Fjord\nRg", (rst_vec2){14, 7}, RST_WHITE);
    text.origin = (rst_vec2){4, 3};
    const rst_vec2 size = rst_font_measure(text.font, text.string);
    const int across = 2 * 10 + (int)size.x - 1, down = 2 * 4 + (int)size.y - 1;
    assert_true(across < CANVAS_WIDTH && down < CANVAS_HEIGHT);
    paint(target, draw_text, &text);
    assert_true(painted_bounds(target).height > 20);
    memcpy(upright, target->colors, sizeof upright);
    for (int flips = 1; flips < 4; flips++) {
        text.flip_horizontally = flips & 1;
        text.flip_vertically = flips & 2;
        paint(target, draw_text, &text);
        for (int y = 0; y <= down; y++)
            for (int x = 0; x <= across; x++)
                assert_pixel(target, x, y,
                             upright[flips & 2 ? down - y : y][flips & 1 ? across - x : x], 0);
    }
    rst_font_destroy(text.font);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(flipped_text_is_the_mirror_image_within_its_measure),
        CANVAS_TEST(text_follows_advances_kerning_tabs_and_lines),
        CANVAS_TEST(text_turns_and_scales_about_its_origin),
        cmocka_unit_test(utf8_is_decoded_as_unicode_recommends),
        CANVAS_TEST(thousands_of_glyphs_keep_their_pictures),
        CANVAS_TEST(faults_in_text_are_reported),
        CANVAS_TEST(every_latin_1_character_has_a_glyph_of_its_own),
        CANVAS_TEST(capitals_stand_on_the_baseline_and_digits_align),
        CANVAS_TEST(the_callers_rounding_mode_does_not_change_text),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
