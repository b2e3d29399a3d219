// Textures that share the finding of their texels, and those that lack their finest levels.
#include "guarded.h"
#include "lookup.h"
#include "raster/context_state.h"
#include "slots_shader.h"

enum { MOST_TEXELS = 192, TRIANGLES = 6 };

static rst_color texels[MOST_TEXELS * MOST_TEXELS];

static rst_texture_desc noise(canvas *c, rst_point size, rst_texture_format format)
{
    for (int32_t i = 0; i < size.x * size.y; i++)
        texels[i] = random_color(&c->random);
    return (rst_texture_desc){
        {texels, size.x, size.y}, format, true, .allocator = guarded_allocator};
}

static rst_sampler any_sampler(random_state *random)
{
    rst_sampler s = {0};
    s.anisotropy = one_in(random, 3) ? 1 : random_int(random, 2, RST_MAX_ANISOTROPY);
    s.address_u = (rst_address)random_int(random, 0, one_in(random, 8) ? 3 : 2);
    s.address_v = one_in(random, 4) ? RST_ADDRESS_CLAMP : s.address_u;
    if (one_in(random, 6)) s.min_filter = RST_FILTER_POINT;
    if (one_in(random, 6)) s.mag_filter = RST_FILTER_POINT;
    if (one_in(random, 4)) s.mip_filter = (rst_mip_filter)random_int(random, 1, 2);
    if (one_in(random, 4)) s.level_bias = random_float(random, -1, 1);
    if (one_in(random, 6)) s.finest_level = 1;
    return s;
}

// Large and small, in perspective, and from magnified to far minified.
static void make_triangles(canvas *c, vertex vertices[3 * TRIANGLES])
{
    random_state *random = &c->random;
    const float spread = random_float(random, 0.05f, 4);
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        const float reach = i < 6 ? 60 : 8;
        const double x = 32 + random_float(random, -reach, reach);
        const double y = 32 + random_float(random, -reach, reach);
        vertices[i] = with_w(at(c, x, y, 0.5, WHITE), random_float(random, 1, 5));
        vertices[i].uv.x = random_float(random, -spread, spread);
        vertices[i].uv.y = random_float(random, -spread, spread);
    }
}

static void draw_slots(canvas *c, const vertex *vertices, const rst_texture_slot *slots,
                       slots_uniforms uniforms, int32_t samples)
{
    begin(c, (rst_pass_desc){.samples = samples});
    rst_draw(c->context, &(rst_draw_desc){&slots_shader, RST_BYTES(uniforms),
                                          loose(vertices, 3 * TRIANGLES, RST_TRIANGLES),
                                          &(rst_state){.cull = RST_CULL_NONE}, slots, MOST_SLOTS});
    end(c);
}

// Most are like their neighbours, and the others differ in one respect.
static void fill_slots(canvas *c, rst_texture_slot slots[MOST_SLOTS])
{
    random_state *random = &c->random;
    rst_point size;
    size.x = random_int(random, 1, 70), size.y = random_int(random, 1, 70);
    const rst_sampler usual = any_sampler(random);
    for (int i = 0; i < MOST_SLOTS; i++) {
        rst_texture_desc desc = noise(c, size, (rst_texture_format)random_int(random, 0, 1));
        slots[i].sampler = usual;
        const int32_t oddity = random_int(random, 0, 29);
        if (oddity == 0) desc.image.width = (size.x + 1) / 2;
        if (oddity == 1) desc.format = RST_TEXTURE_RGBA16F;
        if (oddity == 2) desc.format = RST_TEXTURE_R8;
        if (oddity == 3) desc.mipmaps = false;
        if (oddity == 4) desc.first_level = 1;
        if (oddity == 5) slots[i].sampler.level_bias += 0.5f;
        if (oddity == 6) slots[i].sampler = any_sampler(random);
        slots[i].texture = oddity == 7 ? NULL : make_texture(desc);
    }
}

static void slots_sampled_together_equal_those_sampled_singly(void **state)
{
    canvas *c = *state;
    canvas *expected = canvas_create(&(rst_context_desc){1, RST_ISA_BASELINE}, c->width, c->height);
    expected->context->general_path = true;
    for (int trial = 0; trial < 80; trial++) {
        rst_texture_slot slots[MOST_SLOTS];
        vertex vertices[3 * TRIANGLES];
        fill_slots(c, slots);
        make_triangles(c, vertices);
        slots_uniforms uniforms = {trial % 3 - 1, MOST_SLOTS - trial % 4, false};
        const int32_t samples = trial % 5 ? 1 : 4;
        note(c, "trial %d", trial);
        draw_slots(c, vertices, slots, uniforms, samples);
        uniforms.singly = true;
        draw_slots(expected, vertices, slots, uniforms, samples);
        expect(c, same_picture(c, expected, false));
        for (int i = 0; i < MOST_SLOTS; i++)
            rst_texture_release(slots[i].texture);
    }
    canvas_destroy(expected);
}

static void a_texture_without_its_finest_levels_draws_as_one_told_not_to_use_them(void **state)
{
    canvas *c = *state;
    random_state *random = &c->random;
    canvas *expected = canvas_create(rst_context_describe(c->context), c->width, c->height);
    const rst_texture_format formats[] = {RST_TEXTURE_RGBA8, RST_TEXTURE_SRGB8, RST_TEXTURE_R8,
                                          RST_TEXTURE_RGBA16F, RST_TEXTURE_RGBA32F};
    for (int trial = 0; trial < 50; trial++) {
        const int32_t level = random_int(random, 1, 5), most = MOST_TEXELS >> level;
        rst_point size;
        size.x = random_int(random, 1, most) << level, size.y = random_int(random, 1, most)
                                                                << level;
        rst_texture_desc desc = noise(c, size, formats[trial % 5]);
        rst_texture_slot full[MOST_SLOTS] = {{make_texture(desc), any_sampler(random)}};
        desc.first_level = level;
        const rst_texture_slot coarse[MOST_SLOTS] = {{make_texture(desc), full[0].sampler}};
        full[0].sampler.finest_level = level;
        assert_int_equal(rst_texture_describe(coarse[0].texture).first_level, level);

        vertex vertices[3 * TRIANGLES];
        make_triangles(c, vertices);
        note(c, "trial %d", trial);
        draw_slots(c, vertices, coarse, (slots_uniforms){0, 1, false}, 1);
        draw_slots(expected, vertices, full, (slots_uniforms){0, 1, false}, 1);
        expect(c, same_picture(c, expected, false));
        rst_texture_release(full[0].texture), rst_texture_release(coarse[0].texture);
    }
    canvas_destroy(expected);
}

static int32_t first_level_of(rst_texture_desc desc)
{
    desc.first_level = INT32_MAX;
    rst_texture *texture = make_texture(desc);
    const int32_t level = rst_texture_describe(texture).first_level;
    rst_texture_release(texture);
    return level;
}

static void levels_are_left_out_only_while_they_halve_evenly(void **state)
{
    (void)state;
    assert_int_equal(first_level_of((rst_texture_desc){{NULL, 256, 128}, .mipmaps = true}), 5);
    assert_int_equal(first_level_of((rst_texture_desc){{NULL, 256, 12}, .mipmaps = true}), 2);
    assert_int_equal(first_level_of((rst_texture_desc){{NULL, 255, 256}, .mipmaps = true}), 0);
    assert_int_equal(first_level_of((rst_texture_desc){{NULL, 2, 2}, .mipmaps = true}), 1);
    assert_int_equal(first_level_of((rst_texture_desc){{NULL, 256, 256}}), 0);
    assert_int_equal(
        first_level_of((rst_texture_desc){{texels, 8, 8}, .mipmaps = true, .cube = true}), 3);
    assert_int_equal(first_level_of((rst_texture_desc){
                         {NULL, 8, 8}, .mipmaps = true, .layers = 8, .volume = true}),
                     0);
}

static void a_level_that_is_not_kept_is_refused_by_name(void **state)
{
    canvas *c = *state;
    rst_texture_desc desc = noise(c, (rst_point){8, 8}, RST_TEXTURE_RGBA8);
    desc.first_level = 1;
    rst_texture *texture = make_texture(desc);
    const rst_image corner = {texels, 2, 2};
    rst_error error;
    assert_false(rst_texture_read(texture, NULL, corner, &error));
    assert_non_null(strstr(error.message, "level 0 is not kept"));
    assert_false(rst_texture_update(texture, NULL, corner, NULL));
    assert_true(rst_texture_update(texture, &(rst_texture_region){.level = 1}, corner, NULL));
    rst_begin(c->context, &(rst_pass_desc){.texture = texture});
    assert_false(rst_end(c->context, &error));
    assert_non_null(strstr(error.message, "level 0 is not kept"));
    rst_texture_release(texture);
    desc.first_level = -1;
    assert_null(rst_texture_create(&desc, &error));
    assert_non_null(strstr(error.message, "first_level -1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(slots_sampled_together_equal_those_sampled_singly),
        CANVAS_TEST(a_texture_without_its_finest_levels_draws_as_one_told_not_to_use_them),
        CANVAS_TEST(levels_are_left_out_only_while_they_halve_evenly),
        CANVAS_TEST(a_level_that_is_not_kept_is_refused_by_name),
    };
    return RUN_ON_EVERY_ISA(tests);
}
