// Storing, updating and reading textures, and the mip levels made from them.
#include "guarded.h"
#include "lookup.h"

#include <math.h>

static rst_image random_image(canvas *c, int32_t width, int32_t height, guard_side side)
{
    rst_color *texels = guarded_allocate(4 * (size_t)width * (size_t)height, side);
    for (int32_t i = 0; i < width * height; i++)
        texels[i] = random_color(&c->random);
    return (rst_image){texels, width, height};
}

/// Leaves a whole level in the canvas.
static void read_level(canvas *c, const rst_texture *texture, int32_t level, rst_cube_face face)
{
    const rst_texture_info info = rst_texture_describe(texture);
    resize(c, info.width >> level ? info.width >> level : 1,
           info.height >> level ? info.height >> level : 1);
    assert_true(
        rst_texture_read(texture, &(rst_texture_region){0, 0, level, face}, color_image(c), NULL));
}

static const rst_point sizes[] = {{1, 1},  {2, 1},   {3, 5},   {8, 8},
                                  {9, 17}, {64, 16}, {67, 50}, {1, 100}};

static void a_texture_gives_back_its_texels(void **state)
{
    canvas *c = *state;
    for (size_t trial = 0; trial < 2 * COUNT_OF(sizes); trial++) {
        const rst_point size = sizes[trial / 2];
        const rst_image image = random_image(c, size.x, size.y, trial % 2);
        const rst_texture_format format = trial % 2 ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8;
        rst_texture *texture = make_texture((rst_texture_desc){image, format, trial % 3});
        assert_ptr_equal(rst_texture_retain(texture), texture);
        rst_texture_release(texture);

        const rst_texture_info info = rst_texture_describe(texture);
        assert_true(info.width == size.x && info.height == size.y && info.format == format &&
                    !info.cube);
        assert_int_equal(info.levels, trial % 3 ? 1 + (int)log2(fmax(size.x, size.y)) : 1);
        const rst_image copy = random_image(c, size.x, size.y, !(trial % 2));
        assert_true(rst_texture_read(texture, NULL, copy, NULL));
        assert_memory_equal(copy.pixels, image.pixels, 4 * (size_t)size.x * (size_t)size.y);
        rst_texture_release(texture);
        guarded_free(image.pixels), guarded_free(copy.pixels);
    }
    assert_null(rst_texture_retain(NULL));
    rst_texture_release(NULL);
}

static void a_texture_without_pixels_starts_as_zeros(void **state)
{
    canvas *c = *state;
    rst_texture *cube = make_texture((rst_texture_desc){
        {NULL, 9, 9}, .mipmaps = true, .cube = true, .allocator = guarded_allocator});
    for (int32_t i = 0; i < 4 * 6; i++) {
        read_level(c, cube, i / 6, (rst_cube_face)(i % 6));
        assert_every_pixel(c, TRANSPARENT);
    }
    rst_texture_release(cube);
}

static void images_are_converted_on_the_way_in_and_out(void **state)
{
    canvas *c = *state;
    rst_color rows[] = {{200, 100, 50, 51}, WHITE, {10, 20, 30, 255}};
    const struct {
        rst_pixel_format format;
        bool keep_straight;
        rst_color stored;
    } cases[] = {{RST_RGBA8, false, {200, 100, 50, 51}},
                 {RST_BGRA8, false, {50, 100, 200, 51}},
                 {RST_RGBA8_STRAIGHT, false, {40, 20, 10, 51}},
                 {RST_RGBA8_STRAIGHT, true, {200, 100, 50, 51}}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const rst_image upside_down = {&rows[2], 1, 2, -8, cases[i / 2].format};
        rst_texture *texture =
            make_texture((rst_texture_desc){i % 2 ? (rst_image){NULL, 1, 2} : upside_down,
                                            .keep_straight = cases[i / 2].keep_straight});
        if (i % 2) assert_true(rst_texture_update(texture, NULL, upside_down, NULL));
        note(c, "case %zu", i);
        rst_color out;
        assert_true(rst_texture_read(texture, &(rst_texture_region){0, 1},
                                     (rst_image){&out, 1, 1, 0, upside_down.format}, NULL));
        expect(c, same_color(out, rows[0], 0));
        look_up_one(c, (rst_texture_slot){texture, RST_POINT_CLAMP}, LOOKUP_LEVEL,
                    (rst_vec4){0, 1});
        assert_every_pixel(c, cases[i / 2].stored);
        rst_texture_release(texture);
    }
}

static void each_level_averages_four_texels_of_the_one_before(void **state)
{
    canvas *c = *state;
    const rst_image image = random_image(c, 128, 16, GUARD_AFTER);
    rst_texture *texture = make_texture((rst_texture_desc){image, .mipmaps = true});
    canvas *finer = canvas_create(NULL, 1, 1);
    for (int32_t level = 1; level < 8; level++) {
        read_level(finer, texture, level - 1, 0);
        read_level(c, texture, level, 0);
        const uint8_t *from = (const uint8_t *)finer->colors, *to = (const uint8_t *)c->colors;
        const int32_t row = 4 * finer->width, below = finer->height > 1 ? row : 0;
        for (int32_t i = 0; i < 4 * c->width * c->height; i++) {
            const uint8_t *first = from + i / 4 / c->width * 2 * row + i / 4 % c->width * 8 + i % 4;
            assert_near(to[i], (first[0] + first[4] + first[below] + first[below + 4]) / 4.0, 0.5);
        }
    }
    canvas_destroy(finer);
    rst_texture_release(texture);
    guarded_free(image.pixels);
}

static void an_odd_size_loses_no_row_or_column_from_its_levels(void **state)
{
    canvas *c = *state;
    rst_color texels[9];
    for (int i = 0; i < 9; i++)
        texels[i] =
            (rst_color){i % 3 == 2 ? 255 : 0, i / 3 == 2 ? 255 : 0, i % 3 == 0 ? 255 : 0, 255};
    rst_texture *texture = make_texture((rst_texture_desc){{texels, 3, 3}, .mipmaps = true});
    read_level(c, texture, 1, 0);
    assert_pixel(c, 0, 0, ((rst_color){85, 85, 85, 255}), 1);
    rst_texture_release(texture);
}

static void srgb_levels_average_light_and_not_codes(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_texture(
        (rst_texture_desc){{(rst_color[]){BLACK, WHITE}, 2, 1}, RST_TEXTURE_SRGB8, true});
    read_level(c, texture, 1, 0);
    assert_pixel(c, 0, 0, ((rst_color){188, 188, 188, 255}), 1);
    rst_texture_release(texture);
    for (int code = 0; code < 256; code++) {
        const rst_color color = {(uint8_t)code, 0, 255, 255};
        texture = make_texture((rst_texture_desc){
            {(rst_color[]){color, color, color}, 3, 1}, RST_TEXTURE_SRGB8, true});
        read_level(c, texture, 1, 0);
        assert_every_pixel(c, color);
        rst_texture_release(texture);
    }
}

static void srgb_decoding_leaves_alpha_alone(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_texture(
        (rst_texture_desc){{&(rst_color){128, 0, 255, 128}, 1, 1, 0, RST_RGBA8_STRAIGHT},
                           RST_TEXTURE_SRGB8,
                           .keep_straight = true});
    look_up_one(c, (rst_texture_slot){texture}, LOOKUP_LEVEL, (rst_vec4){0});
    assert_every_pixel(c, ((rst_color){55, 0, 255, 128}));
    rst_texture_release(texture);
}

/// Sampling reaches whatever copies the storage keeps of border texels.
static void assert_textures_alike(canvas *c, rst_texture *a, rst_texture *b)
{
    const rst_texture_info info = rst_texture_describe(a);
    canvas *other = canvas_create(&(rst_context_desc){1}, 1, 1);
    for (int32_t level = 0; level < info.levels; level++) {
        read_level(c, a, level, 0), read_level(other, b, level, 0);
        expect(c, same_picture(c, other, false));
    }
    lookup lookups[2000];
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        rst_vec4 *uv = &lookups[i].uv;
        uv->x = random_float(&c->random, -1, 1), uv->y = random_float(&c->random, -1, 1);
        uv->z = random_float(&c->random, -1, 1), uv->w = random_float(&c->random, -1, 5);
    }
    const lookup_kind kind = info.cube ? LOOKUP_CUBE : LOOKUP_LEVEL;
    look_up(c, (rst_texture_slot){a}, kind, lookups, COUNT_OF(lookups));
    look_up(other, (rst_texture_slot){b}, kind, lookups, COUNT_OF(lookups));
    expect(c, same_picture(c, other, false));
    canvas_destroy(other);
}

static void updating_a_region_equals_replacing_the_whole(void **state)
{
    canvas *c = *state;
    for (size_t trial = 0; trial < 12 * COUNT_OF(sizes); trial++) {
        rst_point size = sizes[trial / 12];
        const bool cube = trial % 3 == 2;
        if (cube) size.y = size.x;
        const rst_image image = random_image(c, size.x, size.y, GUARD_AFTER);
        const rst_texture_desc desc = {image, trial % 3 == 1, true, cube};
        rst_texture *patched = make_texture(desc), *replaced = make_texture(desc);

        rst_rect rect;
        rect.x = random_int(&c->random, 0, size.x - 1),
        rect.y = random_int(&c->random, 0, size.y - 1);
        rect.width = random_int(&c->random, 1, size.x - rect.x);
        rect.height = random_int(&c->random, 1, size.y - rect.y);
        const rst_image patch = random_image(c, rect.width, rect.height, trial % 2);
        assert_true(rst_image_copy(rst_image_crop(image, rect), patch, NULL));
        assert_true(
            rst_texture_update(patched, &(rst_texture_region){rect.x, rect.y}, patch, NULL));
        assert_true(rst_texture_update(replaced, NULL, image, NULL));

        note(c, "trial %zu: %dx%d at (%d, %d)", trial, rect.width, rect.height, rect.x, rect.y);
        read_level(c, patched, 0, 0);
        assert_memory_equal(c->colors, image.pixels, 4 * (size_t)size.x * (size_t)size.y);
        assert_textures_alike(c, patched, replaced);
        rst_texture_release(patched), rst_texture_release(replaced);
        guarded_free(image.pixels), guarded_free(patch.pixels);
    }
}

static void updating_a_level_remakes_the_smaller_ones_only(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_level_texture(8, 8, false);
    assert_true(rst_texture_update(texture, &(rst_texture_region){.level = 2},
                                   (rst_image){(rst_color[]){BLUE, BLUE, BLUE, BLUE}, 2, 2}, NULL));
    const rst_color expected[] = {BLACK, {RED_PER_LEVEL, 0, 0, 255}, BLUE, BLUE};
    for (int32_t level = 0; level < 4; level++) {
        read_level(c, texture, level, 0);
        assert_every_pixel(c, expected[level]);
    }
    rst_texture_release(texture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_texture_gives_back_its_texels),
        CANVAS_TEST(a_texture_without_pixels_starts_as_zeros),
        CANVAS_TEST(images_are_converted_on_the_way_in_and_out),
        CANVAS_TEST(each_level_averages_four_texels_of_the_one_before),
        CANVAS_TEST(an_odd_size_loses_no_row_or_column_from_its_levels),
        CANVAS_TEST(srgb_levels_average_light_and_not_codes),
        CANVAS_TEST(srgb_decoding_leaves_alpha_alone),
        CANVAS_TEST(updating_a_region_equals_replacing_the_whole),
        CANVAS_TEST(updating_a_level_remakes_the_smaller_ones_only),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
