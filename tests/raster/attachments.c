// Colour targets of every format, several at once, in images and in textures.
#include "guarded.h"
#include "scene.h"

#include <math.h>

static const rst_pixel_format formats[] = {RST_RGBA8,   RST_BGRA8,   RST_SRGB8, RST_R8,
                                           RST_RGBA16F, RST_RGBA32F, RST_R32F};

/// Random colours from 0 to 1, against a guard page.
static rst_image noise(random_state *random, rst_point size, rst_pixel_format format)
{
    const size_t count = (size_t)size.x * (size_t)size.y;
    rst_color *colors = allocate(count, sizeof *colors);
    for (size_t i = 0; i < count; i++)
        colors[i] = random_color(random);
    const rst_image image = {guarded_allocate(count * rst_pixel_size(format), GUARD_AFTER), size.x,
                             size.y, 0, format};
    assert_true(rst_image_copy(image, (rst_image){colors, size.x, size.y}, NULL));
    free(colors);
    return image;
}

static bool same_bytes(rst_image a, rst_image b)
{
    return !a.pixels || !memcmp(a.pixels, b.pixels, (size_t)rst_image_packed_size(a));
}

static const squash_uniforms squashing = {0.25f};

/// The same seed gives the same pass, with images of its own.
static rst_pass_desc random_pass(const scene *s)
{
    random_state random = {s->desc.seed + 1};
    const rst_point size = {s->desc.width, s->desc.height};
    rst_pass_desc pass = s->pass;
    if (one_in(&random, 4)) pass.store_shader = &squash_shader, pass.store_uniforms = &squashing;
    pass.stencil = noise(&random, size, RST_R8);
    pass.keep_stencil = one_in(&random, 2);
    for (int32_t i = 0, count = random_int(&random, 1, RST_MAX_COLOR_TARGETS); i < count; i++) {
        rst_color_target *target = &pass.targets[i];
        target->image.format = formats[random_int(&random, 0, COUNT_OF(formats) - 1)];
        target->transient = i > 0 && pass.store_shader && one_in(&random, 2);
        if (!target->transient) target->image = noise(&random, size, target->image.format);
        target->keep = !pass.store_shader && one_in(&random, 3);
        if (one_in(&random, 2)) target->clear = (rst_vec4){2.5f, 0.2f, -1, 0.6f};
    }
    return pass;
}

static void free_images(const rst_pass_desc *pass)
{
    guarded_free(pass->stencil.pixels);
    for (int i = 0; i < RST_MAX_COLOR_TARGETS; i++)
        if (pass->targets[i].image.pixels) guarded_free(pass->targets[i].image.pixels);
}

static void submit_all(canvas *c, const scene *s)
{
    for (int32_t i = 0; i < s->desc.steps; i++)
        scene_submit(c, &s->steps[i], AS_MESHES);
}

static void random_mixes_into_random_targets_match_the_reference(void **state)
{
    canvas *c = *state;
    const char *asked = getenv("TEST_SCENES");
    for (long trial = 0, count = asked ? strtol(asked, NULL, 10) : 40; trial < count; trial++) {
        const uint32_t seed = random_bits(&c->random);
        const scene s =
            scene_create((scene_desc){seed, 40 + (int32_t)(seed % 101), 67, trial % 8 ? 20 : 2, 100,
                                      .for_any_targets = true});
        const rst_pass_desc pass = random_pass(&s);
        resize(c, s.desc.width, s.desc.height);
        note(c, "trial %ld, seed %u", trial, seed);
        begin_checked(c, pass);
        submit_all(c, &s);
        if (trial % 4 == 1)
            clear(c,
                  (rst_clear_desc){&(rst_rect){30, 9, 50, 20}, .value = &(rst_vec4){-3, 0.4f, 9}});
        end(c);
        free_images(&pass);
        scene_destroy(s);
    }
}

static void every_blend_factor_and_function_works_in_every_format(void **state)
{
    canvas *c = *state;
    enum { FACTORS = RST_FACTOR_SOURCE_ALPHA_SATURATION + 1, FUNCTIONS = RST_FUNCTION_MAX + 1 };
    resize(c, 3 * FACTORS * FUNCTIONS, 2 * FACTORS);
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        const rst_image image = noise(&c->random, (rst_point){c->width, c->height}, formats[f]);
        note(c, "format %d", formats[f]);
        begin_checked(c, (rst_pass_desc){image, .keep_color = true});
        for (uint32_t i = 0; i < FACTORS * FACTORS * FUNCTIONS; i++) {
            const rst_blend_equation e = {i % FACTORS, i / FACTORS % FACTORS,
                                          i / FACTORS / FACTORS};
            const rst_rect cell = {3 * (int32_t)(i / FACTORS), 2 * (int32_t)e.source, 3, 2};
            vertex quad[6];
            make_quad(c, cell, 0, random_color(&c->random), quad);
            drawing d = {quad, 6,
                         .state = {RST_BLEND_CUSTOM, e, {e.destination, e.source, e.function}}};
            d.state.blend_constant = random_color(&c->random);
            d.paint.glow = (rst_vec4){(float)(i % 3), -(float)(i % 2), 0, 0};
            draw(c, &d);
        }
        end(c);
        guarded_free(image.pixels);
    }
}

static void an_srgb_target_blends_in_linear_light(void **state)
{
    canvas *c = *state;
    const rst_image image = {c->colors, c->width, c->height, 0, RST_SRGB8};
    rst_begin(c->context, &(rst_pass_desc){image, .clear = BLACK});
    draw_rect(c, whole(c), 0, (rst_color){128, 55, 0, 128}, (rst_state){RST_BLEND_ALPHA});
    end(c);
    // By IEC 61966-2-1, 128/255 of the light is level 187.8, and 55/255 is level 127.9.
    assert_every_pixel(c, ((rst_color){188, 128, 0, 255}));
}

static void kept_pixels_pass_through_a_tile_unchanged(void **state)
{
    canvas *c = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        random_state again = c->random;
        const rst_image image = noise(&c->random, (rst_point){64, 64}, formats[i / 2]);
        const rst_image before = noise(&again, (rst_point){64, 64}, formats[i / 2]);
        note(c, "format %d", image.format);
        rst_begin(c->context,
                  &(rst_pass_desc){image, .keep_color = true, .samples = i % 2 ? 4 : 1});
        draw_rect(c, whole(c), 0, TRANSPARENT, (rst_state){RST_BLEND_ALPHA});
        end(c);
        expect(c, same_bytes(image, before));
        guarded_free(image.pixels), guarded_free(before.pixels);
    }
}

static void floats_overflow_to_infinity_and_can_be_drawn_over(void **state)
{
    canvas *c = *state;
    resize(c, 2, 1);
    uint16_t halves[2][4];
    vertex quad[6];
    make_quad(c, whole(c), 0, TRANSPARENT, quad);
    rst_begin(c->context, &(rst_pass_desc){{halves, 2, 1, 0, RST_RGBA16F}});
    draw(c, &(drawing){quad, 6, .paint.glow = {INFINITY, 1e5f, -2, NAN}});
    draw_rect(c, (rst_rect){1, 0, 1, 1}, 0, WHITE, (rst_state){0});
    end(c);
    assert_memory_equal(halves[0], ((uint16_t[]){0x7C00, 0x7C00, 0xC000, 0x7E00}), 8);
    assert_memory_equal(halves[1], ((uint16_t[]){0x3C00, 0x3C00, 0x3C00, 0x3C00}), 8);
}

static rst_pass_desc drawn_by(const rst_context_desc *desc, const scene *s)
{
    canvas *c = canvas_create(desc, s->desc.width, s->desc.height);
    const rst_pass_desc pass = random_pass(s);
    rst_begin(c->context, &pass);
    submit_all(c, s);
    end(c);
    canvas_destroy(c);
    return pass;
}

static void threads_rounds_and_instruction_sets_give_the_same_bits(void **state)
{
    canvas *c = *state;
    const rst_isa isa = rst_context_describe(c->context)->isa;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const scene s =
            scene_create((scene_desc){seed, 150, 90, 30, 2000, true, .for_any_targets = true});
        const rst_pass_desc plain = drawn_by(&(rst_context_desc){1, RST_ISA_BASELINE}, &s);
        const rst_pass_desc other = drawn_by(
            &(rst_context_desc){3, isa, .allocator = guarded_allocator, .pass_memory = seed % 2},
            &s);
        note(c, "seed %d", (int)seed);
        expect(c, same_bytes(plain.stencil, other.stencil));
        for (int i = 0; i < RST_MAX_COLOR_TARGETS; i++)
            expect(c, same_bytes(plain.targets[i].image, other.targets[i].image));
        free_images(&plain), free_images(&other);
        scene_destroy(s);
    }
}

static bool texture_holds(const rst_texture *texture, rst_texture_region region, rst_image expected)
{
    const rst_image found =
        rst_image_create(expected.width, expected.height, expected.format, NULL);
    const bool same =
        rst_texture_read(texture, &region, found, NULL) && same_bytes(found, expected);
    rst_image_destroy(found);
    return same;
}

static void any_level_layer_or_face_gets_what_an_image_would(void **state)
{
    canvas *c = *state;
    const struct {
        rst_texture_format texture;
        rst_pixel_format image;
    } kinds[] = {{RST_TEXTURE_RGBA8, RST_RGBA8},     {RST_TEXTURE_SRGB8, RST_SRGB8},
                 {RST_TEXTURE_RGBA16F, RST_RGBA16F}, {RST_TEXTURE_RGBA32F, RST_RGBA32F},
                 {RST_TEXTURE_R32F, RST_R32F},       {RST_TEXTURE_R8, RST_R8}};
    for (uint32_t trial = 0; trial < 4 * COUNT_OF(kinds); trial++) {
        const uint32_t shape = trial % 4; // Flat, cube, array or volume.
        const rst_texture_region region = {.level = random_int(&c->random, 0, 1),
                                           .face = shape == 1 ? RST_FACE_NEGATIVE_Y : 0,
                                           .layer = shape > 1};
        const rst_point size = {75, shape == 1 ? 75 : 66};
        const rst_image image = noise(&c->random, size, kinds[trial / 4].image);
        rst_texture *texture =
            make_texture((rst_texture_desc){{NULL, size.x << region.level, size.y << region.level},
                                            kinds[trial / 4].texture,
                                            true,
                                            shape == 1,
                                            .allocator = guarded_allocator,
                                            .layers = shape > 1 ? 6 : 0,
                                            shape == 3});
        const rst_texture_region neighbour = {.level = region.level};
        assert_true(rst_texture_update(texture, &neighbour, image, NULL));
        assert_true(rst_texture_update(texture, &region, image, NULL));

        const scene s =
            scene_create((scene_desc){trial, size.x, size.y, 6, 50, .for_any_targets = true});
        const bool keep = one_in(&c->random, 2);
        resize(c, size.x, size.y);
        note(c, "trial %u", trial);
        rst_pass_desc pass = s.pass;
        pass.targets[0] =
            (rst_color_target){{0}, texture, region.face, region.level, region.layer, .keep = keep};
        rst_begin(c->context, &pass);
        submit_all(c, &s);
        end(c);
        expect(c, shape == 0 || texture_holds(texture, neighbour, image));

        pass.targets[0] = (rst_color_target){image, .keep = keep};
        begin_checked(c, pass);
        submit_all(c, &s);
        end(c);
        expect(c, texture_holds(texture, region, image));
        scene_destroy(s);
        rst_texture_release(texture);
        guarded_free(image.pixels);
    }
}

static void assert_refused(canvas *c, rst_pass_desc pass, const char *cause)
{
    rst_error error;
    rst_begin(c->context, &pass);
    draw_rect(c, whole(c), 0, RED, (rst_state){0});
    assert_false(rst_end(c->context, &error));
    assert_int_equal(error.code, RST_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
}

static void targets_that_do_not_fit_are_refused_by_name(void **state)
{
    canvas *c = *state;
    const rst_image color = color_image(c), other = {c->ids, 64, 64};
    rst_texture *array =
        make_texture((rst_texture_desc){{NULL, 64, 64}, .mipmaps = true, .layers = 2});
    rst_texture *depth = make_texture((rst_texture_desc){{NULL, 64, 64}, RST_TEXTURE_DEPTH});
#define REFUSED(cause, ...) assert_refused(c, (rst_pass_desc){__VA_ARGS__}, cause)
    REFUSED("both color and targets[0]", color, .targets = {{other}});
    REFUSED("targets[2] is given without targets[1]", color, .targets[2] = {other});
    REFUSED("targets[1] is the same as targets[0]", color, .targets[1] = {color});
    REFUSED("targets[1] is the same", .targets = {{.texture = array}, {.texture = array}});
    REFUSED("targets[1].image: size 64x63", color, .targets[1] = {{c->ids, 64, 63}});
    REFUSED("targets[1].image: format RST_UINT32", color,
            .targets[1] = {{c->ids, 64, 64, 0, RST_UINT32}});
    REFUSED("color: format RST_DXT1", {c->ids, 64, 64, 0, RST_DXT1});
    REFUSED("targets[1].texture: size 32x32", color, .targets[1] = {.texture = array, .level = 1});
    REFUSED("level 7", .texture = array, .level = 7);
    REFUSED("layer 2", .targets = {{.texture = array, .layer = 2}});
    REFUSED("face", .targets = {{.texture = array, .face = RST_FACE_NEGATIVE_X}});
    REFUSED("targets[0].texture needs a colour format", .targets = {{.texture = depth}});
    REFUSED("stencil: format must be RST_R8", color, .stencil = other);
    REFUSED("keep_stencil needs", color, .keep_stencil = true);
    REFUSED("targets[1].transient", color, .targets[1].transient = true);
    REFUSED("cannot be kept", color, .keep_color = true, .store_shader = &squash_shader);
#undef REFUSED
    rst_texture_release(array), rst_texture_release(depth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(random_mixes_into_random_targets_match_the_reference),
        CANVAS_TEST(every_blend_factor_and_function_works_in_every_format),
        CANVAS_TEST(an_srgb_target_blends_in_linear_light),
        CANVAS_TEST(kept_pixels_pass_through_a_tile_unchanged),
        CANVAS_TEST(floats_overflow_to_infinity_and_can_be_drawn_over),
        CANVAS_TEST(threads_rounds_and_instruction_sets_give_the_same_bits),
        CANVAS_TEST(any_level_layer_or_face_gets_what_an_image_would),
        CANVAS_TEST(targets_that_do_not_fit_are_refused_by_name),
    };
    return RUN_ON_EVERY_ISA(tests);
}
