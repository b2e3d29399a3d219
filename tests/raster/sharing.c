// Shared uniforms, and the records that draws share.
#include "fixture.h"

#include <stdatomic.h>

static atomic_int preparations;

// The hooks take bytes, and make floats of them.
static void prepare_glow(const void *shared, void *uniforms)
{
    preparations++;
    ((split_uniforms *)uniforms)->glow = to_vec4(*(const rst_color *)shared);
}

static void prepare_tint(const void *parameters, void *uniforms)
{
    ((split_uniforms *)uniforms)->tint = to_vec4(*(const rst_color *)parameters);
}

enum { PREPARES = 1, PREPARES_SHARED = 2, PIXELS_SHARE = 4, WAYS = 8 };

static void draw_split(canvas *c, int way, rst_rect rect, rst_color tint, rst_color glow)
{
    vertex quad[6];
    make_quad(c, rect, 0.5, tint, quad);
    const rst_vec4 tints = to_vec4(tint), glows = to_vec4(glow);
    rst_shader shader = split_shader;
    rst_draw_desc desc = {&shader, RST_BYTES(tints), loose(quad, 6, RST_TRIANGLES),
                          .shared_uniforms = RST_BYTES(glows)};
    if (way & PREPARES) shader.prepare = prepare_tint, desc.uniforms = (rst_bytes)RST_BYTES(tint);
    if (way & PREPARES_SHARED)
        shader.prepare_shared = prepare_glow, desc.shared_uniforms = (rst_bytes)RST_BYTES(glow);
    shader.parameter_size = desc.uniforms.size;
    shader.shared_size = desc.shared_uniforms.size;
    shader.pixel_reads_only_shared = way & PIXELS_SHARE;
    rst_draw(c->context, &desc);
    if (c->reference) reference_draw(c->reference, &(drawing){quad, 6, .paint.glow = glows});
}

static void each_draw_sees_its_own_and_its_shared_uniforms(void **state)
{
    canvas *c = *state;
    begin_checked(c, with_color(c, (rst_pass_desc){0}));
    rst_color glow = TRANSPARENT;
    for (int32_t i = 0, way = 0; i < 1500; i++) {
        if (one_in(&c->random, 5)) way = random_int(&c->random, 0, WAYS - 1);
        if (one_in(&c->random, 5)) glow.g = (uint8_t)random_int(&c->random, 0, 200);
        if (one_in(&c->random, 20)) draw_rect(c, (rst_rect){i % 64, 0, 1, 9}, 0.5, RED, summing);
        draw_split(c, way, (rst_rect){i % 39, i / 39, 3, 3}, random_color(&c->random), glow);
    }
    end(c);
}

static void shared_uniforms_are_prepared_once_for_a_run(void **state)
{
    canvas *c = *state;
    preparations = 0;
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 64; i++)
        draw_split(c, PREPARES_SHARED, (rst_rect){i, 0, 1, 64}, RED, BLUE);
    end(c);
    assert_every_pixel(c, ((rst_color){255, 0, 255, 255}));
    assert_in_range(preparations, 1, rst_context_describe(c->context)->threads);
}

enum { PALETTE_SIZE = 150 };

/// Three times through more textures than the table of pipelines holds, with runs of like draws.
static void draw_in_turns(canvas *c, rst_geometry geometry, rst_texture *const *palette)
{
    random_state random = {9};
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 3 * PALETTE_SIZE; i++) {
        rst_texture_slot slot = {palette[i % PALETTE_SIZE]};
        rst_state state = {RST_BLEND_ALPHA, .viewport = {i % 8 * 8, i / 8 % 8 * 8, 8, 8}};
        if (one_in(&random, 2)) state.viewport = (rst_viewport){0, 0, 8, 8};
        if (one_in(&random, 2)) slot.sampler = RST_POINT_CLAMP;
        for (int32_t left = random_int(&random, 1, 4); left > 0; left--) {
            const paint_uniforms paint = {{random_float(&random, 0, 0.1f)}, .textured = true};
            rst_draw(c->context,
                     &(rst_draw_desc){&paint_shader, RST_BYTES(paint), geometry, &state, &slot, 1});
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

static void shared_uniforms_that_do_not_fit_are_refused(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0.5, WHITE, quad);
    static const rst_vec4 zero;
    for (int fault = 0; fault < 7; fault++) {
        rst_shader shader = split_shader;
        rst_draw_desc desc = {&shader, RST_BYTES(zero), loose(quad, 6, RST_TRIANGLES),
                              .shared_uniforms = RST_BYTES(zero)};
        const char *message = fault < 2 ? "shared_uniforms has" : "shader.shared_size";
        switch (fault) {
        case 0: desc.shared_uniforms.size--; break;
        case 1: desc.shared_uniforms.data = NULL; break;
        case 2: shader.shared_size = shader.uniform_size + 1; break;
        case 3: shader.shared_size = 0, shader.pixel_reads_only_shared = true; break;
        case 4: shader.shared_size = 0, shader.prepare_shared = prepare_glow; break;
        case 5: shader.shared_size = SIZE_MAX, shader.prepare_shared = prepare_glow; break;
        default:
            shader.parameter_size = shader.uniform_size + 1, shader.prepare_shared = prepare_glow;
            message = "shader.parameter_size";
        }
        rst_error error;
        begin(c, (rst_pass_desc){0});
        rst_draw(c->context, &desc);
        assert_false(rst_end(c->context, &error));
        assert_contains(error.message, message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(each_draw_sees_its_own_and_its_shared_uniforms),
        CANVAS_TEST(shared_uniforms_are_prepared_once_for_a_run),
        CANVAS_TEST(draws_that_share_records_equal_draws_that_share_none),
        CANVAS_TEST(shared_uniforms_that_do_not_fit_are_refused),
    };
    return RUN_ON_EVERY_ISA(tests);
}
