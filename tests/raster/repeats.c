// rst_draw_again, and the records that draws share.
#include "fixture.h"

/// A first draw, which adds blue to the whole target, and a description that repeats it.
typedef struct repeat {
    paint_uniforms uniforms;
    uint32_t settings;
    rst_geometry geometry;
    rst_state state;
    rst_texture_slot slot;
    rst_vec2 glow; ///< Red and green, which the repeat changes.
    rst_repeat_desc desc;
} repeat;

static rst_mesh *make_cover(canvas *c)
{
    vertex quad[6];
    make_quad(c, whole(c), 0.5, TRANSPARENT, quad);
    return make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(quad)});
}

static void draw_first(canvas *c, repeat *r)
{
    *r = (repeat){.uniforms.glow.z = 10 / 255.0f,
                  .settings = 7,
                  .geometry.mesh = make_cover(c),
                  .state = summing,
                  .slot.texture = make_texture((rst_texture_desc){.image = {&WHITE, 1, 1}}),
                  .glow = {2 / 255.0f, 0}};
    r->desc = (rst_repeat_desc){
        paint_shader.name, RST_BYTES(r->settings), &r->geometry, &r->state, &r->slot, 1,
        RST_BYTES(r->glow)};
    begin(c, (rst_pass_desc){0});
    assert_false(rst_draw_again(c->context, &r->desc));
    rst_draw(c->context, &(rst_draw_desc){&paint_shader, RST_BYTES(r->uniforms), r->geometry,
                                          &r->state, &r->slot, 1, .settings = r->desc.settings});
}

static void release(const repeat *r)
{
    rst_mesh_release(r->geometry.mesh);
    rst_texture_release(r->slot.texture);
}

static void a_repeat_changes_only_the_first_bytes_of_its_own_uniforms(void **state)
{
    canvas *c = *state;
    repeat r;
    draw_first(c, &r);
    assert_true(rst_draw_again(c->context, &r.desc));
    r.glow = (rst_vec2){5 / 255.0f, 40 / 255.0f};
    assert_true(rst_draw_again(c->context, &r.desc));
    r.desc.changes.size = 0;
    assert_true(rst_draw_again(c->context, &r.desc));
    release(&r);
    end(c);
    assert_every_pixel(c, ((rst_color){7, 40, 40, 0}));
    assert_int_equal(rst_context_statistics(c->context).draws, 4);
    assert_int_equal(rst_context_statistics(c->context).primitives, 8);
}

static bool never_same(const void *a, const void *b)
{
    assert_memory_equal(a, b, sizeof(uint32_t));
    return false;
}

// False once `which` is past the last.
static bool make_unlike(canvas *c, repeat *r, int which)
{
    static const paint_uniforms too_much[2];
    switch (which) {
    case 0: r->settings++; break;
    case 1: r->desc.settings.size--; break;
    case 2: r->desc.settings.data = NULL; break;
    case 3: r->desc.name = color_shader.name; break;
    case 4: r->geometry.first = 3; break;
    case 5: r->geometry.count = 3; break;
    case 6: r->geometry.primitive = RST_LINES; break;
    case 7: r->geometry.base_vertex = 1; break;
    case 8: r->geometry.instance_count = 2; break;
    case 9: r->geometry.instance_layout = &vertex_layout; break;
    case 10: r->geometry.vertices = (rst_bytes)RST_BYTES(too_much); break;
    case 11: rst_mesh_release(r->geometry.mesh), r->geometry.mesh = make_cover(c); break;
    case 12: r->desc.geometry = NULL; break;
    case 13: r->state.id = 1; break;
    case 14: r->desc.state = NULL; break;
    case 15: r->slot.sampler.address_v = RST_ADDRESS_CLAMP; break;
    case 16:
        assert_true(rst_texture_update(r->slot.texture, NULL, (rst_image){&RED, 1, 1}, NULL));
        break;
    case 17: r->desc.texture_count = 0; break;
    case 18: r->desc.textures = NULL; break;
    case 19: r->desc.changes = (rst_bytes)RST_BYTES(too_much); break;
    case 20: r->desc.changes.data = NULL; break;
    case 21: r->desc.same = never_same; break;
    default: return false;
    }
    return true;
}

static void any_difference_is_no_repeat_and_draws_nothing(void **state)
{
    canvas *c = *state;
    for (int which = 0, unlike = true; unlike; which++) {
        repeat r;
        note(c, "difference %d", which);
        draw_first(c, &r);
        unlike = make_unlike(c, &r, which);
        expect(c, rst_draw_again(c->context, &r.desc) == !unlike);
        end(c);
        assert_every_pixel(c, (unlike ? (rst_color){0, 0, 10, 0} : (rst_color){2, 0, 20, 0}));
        release(&r);
    }
}

static void a_repeat_reaches_neither_outside_its_pass_nor_past_an_early_round(void **state)
{
    const canvas *given = *state;
    canvas *c = canvas_create(
        &(rst_context_desc){.isa = rst_context_describe(given->context)->isa, .pass_memory = 1}, 8,
        8);
    repeat r;
    draw_first(c, &r);
    assert_false(rst_draw_again(c->context, &r.desc));
    end(c);
    assert_false(rst_draw_again(c->context, &r.desc));
    assert_false(rst_draw_again(c->context, NULL));
    assert_false(rst_draw_again(NULL, &r.desc));
    release(&r);
    canvas_destroy(c);
}

static void other_draws_and_clears_may_come_between_repeats(void **state)
{
    canvas *c = *state;
    repeat r;
    draw_first(c, &r);
    clear(c, (rst_clear_desc){.color = {0, 0, 0, 1}});
    draw_rect(c, whole(c), 0, (rst_color){0, 3, 0, 0}, summing);
    assert_true(rst_draw_again(c->context, &r.desc));

    // The latest geometry is now another, though the settings are still the first draw's.
    r.geometry.count = 3;
    const paint_uniforms dark = {0};
    rst_draw(c->context, &(rst_draw_desc){&paint_shader, RST_BYTES(dark), r.geometry, &summing});
    assert_false(rst_draw_again(c->context, &r.desc));
    release(&r);
    end(c);
    assert_every_pixel(c, ((rst_color){2, 3, 10, 1}));
}

enum { PALETTE_SIZE = 150 };

/// Three times through more textures than the table of pipelines holds, with runs of repeats.
static void draw_in_turns(canvas *c, rst_geometry geometry, rst_texture *const *palette)
{
    random_state random = {9};
    const uint32_t settings = 0;
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 3 * PALETTE_SIZE; i++) {
        rst_texture_slot slot = {palette[i % PALETTE_SIZE]};
        rst_state state = {RST_BLEND_ALPHA, .viewport = {i % 8 * 8, i / 8 % 8 * 8, 8, 8}};
        if (one_in(&random, 2)) state.viewport = (rst_viewport){0, 0, 8, 8};
        if (one_in(&random, 2)) slot.sampler = RST_POINT_CLAMP;
        for (int32_t left = random_int(&random, 1, 4); left > 0; left--) {
            const paint_uniforms paint = {{random_float(&random, 0, 0.1f)}, .textured = true};
            const rst_repeat_desc again = {
                paint_shader.name,    RST_BYTES(settings), &geometry, &state, &slot, 1,
                RST_BYTES(paint.glow)};
            if (rst_draw_again(c->context, &again)) continue;
            rst_draw(c->context, &(rst_draw_desc){&paint_shader, RST_BYTES(paint), geometry, &state,
                                                  &slot, 1, .settings = again.settings});
        }
    }
    end(c);
}

// With the least memory, each draw is a round of its own and shares nothing.
static void draws_that_share_records_equal_draws_that_share_none(void **state)
{
    canvas *c = *state;
    rst_texture *palette[PALETTE_SIZE];
    for (int32_t i = 0; i < PALETTE_SIZE; i++) {
        rst_color texels[2];
        texels[0] = random_color(&c->random), texels[1] = random_color(&c->random);
        texels[0].a = texels[1].a = 200;
        palette[i] = make_texture((rst_texture_desc){{texels, 2, 1}});
    }
    vertex quad[6];
    make_quad(c, whole(c), 0.5, WHITE, quad);
    rst_mesh *mesh = make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(quad)});
    canvas *expected = canvas_create(&(rst_context_desc){1, .pass_memory = 1}, 64, 64);
    draw_in_turns(expected, loose(quad, 6, RST_TRIANGLES), palette);
    expect(c, count_pixels(expected, TRANSPARENT) < 64 * 64 / 8);
    for (size_t memory = 0; memory <= 400000; memory += 400000) {
        const rst_context_desc desc = {2, rst_context_describe(c->context)->isa, memory};
        canvas *sharing = canvas_create(&desc, 64, 64);
        draw_in_turns(sharing, (rst_geometry){mesh}, palette);
        expect(c, same_picture(sharing, expected, false));
        expect(c, (rst_context_statistics(sharing->context).rounds > 1) == (memory > 0));
        canvas_destroy(sharing);
    }
    canvas_destroy(expected);
    rst_mesh_release(mesh);
    for (int32_t i = 0; i < PALETTE_SIZE; i++)
        rst_texture_release(palette[i]);
}

static void bad_settings_are_refused(void **state)
{
    canvas *c = *state;
    static const uint8_t long_settings[RST_MAX_SETTINGS_SIZE + 1];
    const rst_bytes settings[] = {RST_BYTES(long_settings), {NULL, 4}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        rst_error error;
        begin(c, (rst_pass_desc){0});
        rst_draw(c->context, &(rst_draw_desc){&paint_shader, .settings = settings[i]});
        assert_false(rst_end(c->context, &error));
        assert_contains(error.message, "draw 0: settings");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_repeat_changes_only_the_first_bytes_of_its_own_uniforms),
        CANVAS_TEST(any_difference_is_no_repeat_and_draws_nothing),
        CANVAS_TEST(a_repeat_reaches_neither_outside_its_pass_nor_past_an_early_round),
        CANVAS_TEST(other_draws_and_clears_may_come_between_repeats),
        CANVAS_TEST(draws_that_share_records_equal_draws_that_share_none),
        CANVAS_TEST(bad_settings_are_refused),
    };
    return RUN_ON_EVERY_ISA(tests);
}
