// Files are built here from Microsoft's description of DDS.
#include "ledger.h"
#include "samples.h"

#include <math.h>
#include <string.h>

enum { HEIGHT = 12, WIDTH = 16, DEPTH = 24, LEVELS = 28, CODE = 84, SHAPE = 112 };
enum { DIMENSION = 132, FLAGS = 136, LAYERS = 140, ALPHA_MODE = 144 };
enum { ALPHA = 1, ONLY_ALPHA = 2, HAS_CODE = 4, RGB = 0x40, GREY = 0x20000, SIGNED = 0x80000 };
enum { CUBE = 0xFE00, VOLUME = 0x200000, DXGI_RGBA8 = 28 };

// `format` is the flags, the code, the bits and four masks.
static sample *start(uint32_t width, uint32_t height, const uint32_t format[7])
{
    static sample file;
    file = (sample){"DDS \x7C", 128};
    set_word(&file, WIDTH, width);
    set_word(&file, HEIGHT, height);
    set_word(&file, 76, 32);
    memcpy(file.bytes + 80, format, 7 * sizeof *format);
    return &file;
}

static sample *start_coded(uint32_t width, uint32_t height, const char code[4])
{
    sample *file = start(width, height, (uint32_t[7]){HAS_CODE});
    memcpy(file->bytes + CODE, code, 4);
    return file;
}

static sample *start_10(uint32_t width, uint32_t height, uint32_t format)
{
    sample *file = start_coded(width, height, "DX10");
    add_bytes(file, (uint32_t[]){format, 3, 0, 1, 0}, 20);
    return file;
}

static void masks_of_any_width_round_to_nearest(void **state)
{
    (void)state;
    static const struct {
        uint32_t format[7];
        uint8_t texel[4];
        rst_color color;
    } cases[] = {
        {{RGB | ALPHA, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, {1, 2, 3, 4}, {3, 2, 1, 4}},
        {{RGB | ALPHA, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {1, 2, 3, 4}, {1, 2, 3, 4}},
        {{RGB, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, {1, 2, 3, 0}, {3, 2, 1, 255}},
        {{RGB, 0, 24, 0xFF0000, 0xFF00, 0xFF}, {1, 2, 3}, {3, 2, 1, 255}},
        // 3/31, 32/63 and 31/31.
        {{RGB, 0, 16, 0xF800, 0x7E0, 0x1F}, {0x1F, 0x1C}, {25, 130, 255, 255}},
        {{RGB | ALPHA, 0, 16, 0xF00, 0xF0, 0xF, 0xF000}, {0x21, 0x43}, {51, 34, 17, 68}},
        {{RGB | ALPHA, 0, 16, 0x7C00, 0x3E0, 0x1F, 0x8000}, {0x00, 0x7C}, {255, 0, 0, 0}},
        // 1023/1023, 0, 512/1023 and 1/3.
        {{RGB | ALPHA, 0, 32, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000},
         {0xFF, 0x03, 0x00, 0x60},
         {255, 0, 128, 85}},
        {{RGB, 0, 32, 0xFFFF, 0xFFFF0000}, {128, 0, 129, 0}, {0, 1, 0, 255}},
        {{RGB, 0, 8, 0xFF}, {77}, {77, 77, 77, 255}},
        {{GREY, 0, 8, 0xFF}, {77}, {77, 77, 77, 255}},
        {{GREY | ALPHA, 0, 16, 0xFF, 0, 0, 0xFF00}, {77, 9}, {77, 77, 77, 9}},
        {{GREY, 0, 8, 0xFF000000, 0xFF000000, 0xFF000000}, {77}, {77, 77, 77, 255}},
        {{GREY | ALPHA, 0, 16, 0xFF, 0xFF, 0xFF, 0xFF000000}, {77, 9}, {77, 77, 77, 9}},
        {{ONLY_ALPHA, 0, 8, 0, 0, 0, 0xFF}, {77}, {0, 0, 0, 77}},
        {{SIGNED, 0, 16, 0xFF, 0xFF00}, {127, 0}, {255, 128, 0, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample *file = start(1, 1, cases[i].format);
        add_bytes(file, cases[i].texel, cases[i].format[2] / 8);
        assert_reads_as(file, &cases[i].color, sizeof(rst_color));
    }
}

static void rows_are_packed_unless_the_size_shows_padding(void **state)
{
    (void)state;
    sample *file = start(1, 2, (uint32_t[7]){RGB, 0, 24, 0xFF, 0xFF00, 0xFF0000});
    ADD(file, 1, 2, 3, 4, 5, 6);
    ASSERT_COLORS(file, {1, 2, 3, 255}, {4, 5, 6, 255});
    ADD(file, 7, 8);
    ASSERT_COLORS(file, {1, 2, 3, 255}, {5, 6, 7, 255});
}

static void dxt_blocks_are_cut_to_the_size(void **state)
{
    (void)state;
    // Red, blue and the two thirds between them; then blue, red and a hole.
    sample *file = start_coded(7, 1, "DXT1");
    ADD(file, 0, 0xF8, 0x1F, 0, 0xE4, 0, 0, 0, 0x1F, 0, 0, 0xF8, 0x34, 0, 0, 0);
    ASSERT_COLORS(file, {255, 0, 0, 255}, {0, 0, 255, 255}, {170, 0, 85, 255}, {85, 0, 170, 255},
                  {0, 0, 255, 255}, {255, 0, 0, 255}, {0, 0, 0, 0});

    file = start_coded(2, 1, "DXT3");
    ADD(file, 0xF5, 0, 0, 0, 0, 0, 0, 0, 0, 0xF8, 0, 0, 0x02 | 0x01, 0, 0, 0);
    ASSERT_COLORS(file, {85, 0, 0, 85}, {255, 0, 0, 255});
    file->bytes[CODE + 3] = '2'; // The same, premultiplied.
    ASSERT_COLORS(file, {255, 0, 0, 85}, {255, 0, 0, 255});

    file = start_10(3, 1, 78);
    ADD(file, 210, 70, 0x88, 0, 0, 0, 0, 0, 0xE0, 0x07, 0, 0, 0, 0, 0, 0);
    ASSERT_COLORS(file, {0, 255, 0, 210}, {0, 255, 0, 70}, {0, 255, 0, 190});
    set_word(file, ALPHA_MODE, 3);
    ASSERT_COLORS(file, {0, 255, 0, 255}, {0, 255, 0, 255}, {0, 255, 0, 255});
}

static void one_channel_is_grey_and_two_may_be_a_normal(void **state)
{
    (void)state;
    // The indices 2, 6 and 7: of eight steps if the ends descend, else of six and the extremes.
    sample *file = start_coded(3, 1, "ATI1");
    ADD(file, 210, 70, 0xF2, 1, 0, 0, 0, 0);
    ASSERT_COLORS(file, {190, 190, 190, 255}, {110, 110, 110, 255}, {90, 90, 90, 255});
    memcpy(file->bytes + CODE, "ATI2", 4);
    ADD(file, 70, 210, 0xF2, 1, 0, 0, 0, 0);
    ASSERT_COLORS(file, {190, 98, 0, 255}, {110, 0, 0, 255}, {90, 255, 0, 255});

    const rst_image normals =
        rst_image_decode_with(bytes_of(file), &(rst_decode_options){.normal_map = true}, NULL);
    const rst_color *found = normals.pixels;
    const double x = 190 / 127.5 - 1, y = 98 / 127.5 - 1;
    assert_near(found[0].b, 127.5 * (1 + sqrt(1 - x * x - y * y)), 0.5);
    assert_int_equal(found[1].b, 128);
    rst_image_destroy(normals);
}

static void bc7_equals_another_decoder(void **state)
{
    (void)state;
    assert_int_equal(checksum_of_texture(SAMPLE("bc7-modes.dds")), 0x13DB2366);
}

static void floats_stay_floats_if_they_are_finite(void **state)
{
    (void)state;
    sample *file = start(1, 1, (uint32_t[7]){HAS_CODE, 113});
    add_bytes(file, (uint16_t[]){0x4900, 0xBC00, 0x3400, 0x3800}, 8);
    assert_reads_as(file, (float[]){10, -1, 0.25f, 0.5f}, 16);
    rst_texture *texture = rst_texture_decode(bytes_of(file), NULL, NULL);
    assert_int_equal(rst_texture_describe(texture).format, RST_TEXTURE_RGBA16F);
    float texel[4];
    assert_true(rst_texture_read(texture, NULL, (rst_image){texel, 1, 1, 0, RST_RGBA32F}, NULL));
    assert_memory_equal(texel, ((float[]){10, -1, 0.25f, 0.5f}), sizeof texel);
    rst_texture_release(texture);
    set_word(file, CODE, 112);
    assert_reads_as(file, (float[]){10, -1, 0, 1}, 16);
    set_word(file, 128, 0x7C00);
    assert_refused(file, RST_ERROR_FORMAT, "damaged DDS: it holds a value that is not finite");

    file = start_10(1, 1, 41);
    add_bytes(file, &(float){1e30f}, 4);
    assert_reads_as(file, (float[]){1e30f, 1e30f, 1e30f, 1}, 16);
    set_word(file, 148, 0x7FC00000);
    assert_refused(file, RST_ERROR_FORMAT, "not finite");
}

// Red tells the level, and green the face or layer.
static void add_surface(sample *file, int32_t side, int32_t level, int32_t surface)
{
    for (int32_t i = 0; i < (side >> level) * (side >> level); i++)
        ADD(file, (uint8_t)(10 * level), (uint8_t)(10 * surface), 0, 255);
}

static void assert_surface(const rst_texture *texture, rst_texture_region place, int32_t level)
{
    rst_color texel;
    assert_true(rst_texture_read(texture, &place, (rst_image){&texel, 1, 1}, NULL));
    assert_int_equal(texel.r, 10 * level);
    assert_int_equal(texel.g, 10 * ((int32_t)place.face + place.layer));
}

static const uint32_t plain[7] = {RGB | ALPHA, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000};

// Two levels of the three that 4x4 texels have.
static sample *with_chains(sample *file, int32_t count)
{
    set_word(file, LEVELS, 2);
    for (int32_t i = 0; i < 2 * count; i++)
        add_surface(file, 4, i % 2, i / 2);
    return file;
}

static void check_chains(const sample *file, bool cube, int32_t count)
{
    rst_texture *texture = rst_texture_decode(bytes_of(file), NULL, NULL);
    assert_non_null(texture);
    const rst_texture_info info = rst_texture_describe(texture);
    assert_true(info.levels == 3 && info.cube == cube && !info.volume);
    assert_int_equal(info.layers, cube || count == 1 ? 0 : count);
    for (int32_t i = 0; i < 3 * count; i++) {
        const rst_texture_region place = {
            .level = i % 3, .face = (rst_cube_face)(cube ? i / 3 : 0), .layer = cube ? 0 : i / 3};
        assert_surface(texture, place, place.level > 0);
    }
    rst_texture_release(texture);
    assert_every_cut_is_refused(file, 4, "truncated DDS");
}

static void faces_and_layers_each_hold_their_levels(void **state)
{
    (void)state;
    check_chains(with_chains(start(4, 4, plain), 1), false, 1);
    sample *file = with_chains(start(4, 4, plain), 6);
    set_word(file, SHAPE, CUBE);
    check_chains(file, true, 6);
    file = with_chains(start_10(4, 4, DXGI_RGBA8), 6);
    set_word(file, FLAGS, 4);
    check_chains(file, true, 6);
    file = with_chains(start_10(4, 4, DXGI_RGBA8), 5);
    set_word(file, LAYERS, 5);
    check_chains(file, false, 5);
}

static void a_volume_holds_the_layers_of_each_level(void **state)
{
    (void)state;
    for (int modern = 0; modern < 2; modern++) {
        sample *file = modern ? start_10(4, 4, DXGI_RGBA8) : start(4, 4, plain);
        set_word(file, modern ? DIMENSION : SHAPE, modern ? 4 : VOLUME);
        set_word(file, DEPTH, 5);
        set_word(file, LEVELS, 3);
        for (int32_t level = 0; level < 3; level++)
            for (int32_t layer = 0; layer < 5 >> level; layer++)
                add_surface(file, 4, level, layer);
        rst_texture *texture = rst_texture_decode(bytes_of(file), NULL, NULL);
        assert_non_null(texture);
        assert_true(rst_texture_describe(texture).volume);
        for (int32_t level = 0; level < 3; level++)
            for (int32_t layer = 0; layer < 5 >> level; layer++)
                assert_surface(texture, (rst_texture_region){.level = level, .layer = layer},
                               level);
        rst_texture_release(texture);
        assert_every_cut_is_refused(file, 4, "truncated DDS");
    }
}

static void a_lenient_reading_needs_only_the_first_surface(void **state)
{
    (void)state;
    const sample *file = with_chains(start(4, 4, plain), 1);
    const rst_decode_options lenient = {.lenient = true};
    const rst_image image = rst_image_decode_with((rst_bytes){file->bytes, 192}, &lenient, NULL);
    assert_non_null(image.pixels);
    rst_image_destroy(image);
    assert_null(rst_image_decode_with((rst_bytes){file->bytes, 191}, &lenient, NULL).pixels);
}

static void options_choose_the_texture_for_any_file(void **state)
{
    (void)state;
    sample *file = start(2, 1, plain);
    ADD(file, 200, 100, 0, 51, 0, 0, 0, 0);
    const rst_bytes png =
        rst_png_encode((rst_image){file->bytes + 128, 2, 1, 0, RST_RGBA8_STRAIGHT}, NULL);
    for (int i = 0; i < 4; i++) {
        ledger calls = {0};
        const bool chosen = i % 2;
        const rst_texture_load_options options = {chosen, chosen, chosen, allocator_for(&calls)};
        rst_texture *texture = rst_texture_decode(i < 2 ? png : bytes_of(file), &options, NULL);
        const rst_texture_info info = rst_texture_describe(texture);
        assert_int_equal(info.format, chosen ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8);
        assert_int_equal(info.levels, chosen ? 2 : 1);
        rst_color texel;
        assert_true(rst_texture_read(texture, NULL, (rst_image){&texel, 1, 1}, NULL));
        assert_int_equal(texel.r, chosen ? 200 : 40);
        assert_true(calls.live > 0);
        rst_texture_release(texture);
        assert_int_equal(calls.live, 0);
    }
    rst_bytes_free(png);
}

static void a_header_that_cannot_be_followed_is_refused_by_name(void **state)
{
    (void)state;
    static const damage cases[] = {
        {4, 120, RST_ERROR_FORMAT, "damaged DDS: its header"},
        {WIDTH, 0, RST_ERROR_FORMAT, "damaged DDS: its size is zero"},
        {WIDTH, 16384, RST_ERROR_FORMAT, "truncated DDS"},
        {HEIGHT, UINT32_MAX, RST_ERROR_LIMIT, "DDS's size 4x4294967295 exceeds"},
        {LEVELS, 4, RST_ERROR_FORMAT, "more levels"},
        {LEVELS, UINT32_MAX, RST_ERROR_FORMAT, "more levels"},
        {SHAPE, VOLUME, RST_ERROR_FORMAT, "its depth is zero"},
        {SHAPE, 0x600, RST_ERROR_UNSUPPORTED, "lacks some of its faces"},
        {80, 0, RST_ERROR_FORMAT, "no format"},
        {80, 0x20, RST_ERROR_UNSUPPORTED, "a palette"},
        {88, 12, RST_ERROR_FORMAT, "no format"},
        {88, 16, RST_ERROR_FORMAT, "mask"},
        {92, 0x101, RST_ERROR_FORMAT, "mask"},
    };
    assert_each_damage_is_refused(with_chains(start(4, 4, plain), 1), cases, COUNT_OF(cases));
    assert_refused(start_coded(4, 4, "UYVY"), RST_ERROR_UNSUPPORTED, "DDS with UYVY texels");
    assert_refused(start_10(4, 4, 95), RST_ERROR_UNSUPPORTED, "DDS with BC6H texels");
    assert_refused(start_10(4, 4, 103), RST_ERROR_UNSUPPORTED, "DXGI_FORMAT 103");
    sample *file = start_10(16384, 16384, DXGI_RGBA8);
    set_word(file, LAYERS, 2);
    assert_refused(file, RST_ERROR_LIMIT, "limit of 268435456 pixels");
    set_word(file, LAYERS, 2049);
    assert_refused(file, RST_ERROR_LIMIT, "2049 layers");
    file = start(4, 2, plain);
    set_word(file, SHAPE, CUBE);
    assert_refused(file, RST_ERROR_FORMAT, "not squares");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_of_any_width_round_to_nearest),
        cmocka_unit_test(rows_are_packed_unless_the_size_shows_padding),
        cmocka_unit_test(dxt_blocks_are_cut_to_the_size),
        cmocka_unit_test(one_channel_is_grey_and_two_may_be_a_normal),
        cmocka_unit_test(bc7_equals_another_decoder),
        cmocka_unit_test(floats_stay_floats_if_they_are_finite),
        cmocka_unit_test(faces_and_layers_each_hold_their_levels),
        cmocka_unit_test(a_volume_holds_the_layers_of_each_level),
        cmocka_unit_test(a_lenient_reading_needs_only_the_first_surface),
        cmocka_unit_test(options_choose_the_texture_for_any_file),
        cmocka_unit_test(a_header_that_cannot_be_followed_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
