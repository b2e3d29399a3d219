// The tone curves, in the material's shader and as the last step of a pass.
#include "card.h"

static void init_glow(card *c, rst_vec3 light, rst_tone_curve curve)
{
    init_card(c);
    c->effect.light_count = 0;
    c->effect.material.emissive = light;
    c->effect.tone_curve = curve;
}

// Draws the cards in order, with the tone curve last.
static rst_color draw_linear(stage *s, const card *cards, size_t count, rst_color background)
{
    const rst_tone_uniforms tone = {cards->effect.tone_curve, background};
    rst_begin(s->context, &(rst_pass_desc){.targets = {{.image = {s->colors, SIDE, SIDE}},
                                                       {.image.format = RST_R8, .transient = true}},
                                           .samples = 4,
                                           .store_shader = rst_tone_shader(),
                                           .store_uniforms = &tone});
    for (size_t i = 0; i < count; i++) {
        const rst_geometry geometry = geometry_of(&cards[i]);
        rst_draw_pbr(s->context, &cards[i].effect, &geometry, NULL);
    }
    if (!rst_end(s->context, &s->error)) fail_msg("%s", s->error.message);
    return s->colors[MIDDLE][MIDDLE];
}

static void aces_is_stephen_hills_fit(void **state)
{
    static const triple into[] = {{{0.59719, 0.35458, 0.04823}},
                                  {{0.07600, 0.90834, 0.01566}},
                                  {{0.02840, 0.13383, 0.83777}}};
    static const triple back[] = {{{1.60475, -0.53108, -0.07367}},
                                  {{-0.10208, 1.10813, -0.00605}},
                                  {{-0.00327, -0.07276, 1.07602}}};
    random_state random = {1};
    for (int round = 0; round < 100; round++) {
        card c;
        init_glow(&c, random_vec3(&random, 0, 1), RST_TONE_ACES);
        c.effect.exposure = random_float(&random, -6, 5);
        triple w;
        for (int i = 0; i < 3; i++) {
            const double v = dot(into[i], widen(c.effect.material.emissive)) *
                             exp2((double)c.effect.exposure) / 0.6;
            w.v[i] =
                (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
        }
        assert_color_near(draw(*state, &c), srgb_level(dot(back[0], w)),
                          srgb_level(dot(back[1], w)), srgb_level(dot(back[2], w)), 255, 0.6);
    }
}

static void an_opaque_surface_looks_the_same_wherever_the_curve_is_applied(void **state)
{
    stage *s = *state;
    random_state random = {2};
    for (int round = 0; round < 30; round++) {
        card c;
        init_glow(&c, random_vec3(&random, 0, 2), (rst_tone_curve)(round % 3));
        c.effect.material.unlit = round % 2;
        const rst_color direct = draw(s, &c);
        assert_color_near(draw_linear(s, &c, 1, RST_BLUE), direct.r, direct.g, direct.b, 255, 1);

        const rst_geometry geometry = geometry_of(&c);
        rst_begin(s->context, &(rst_pass_desc){.color = {s->colors, SIDE, SIDE, 0, RST_SRGB8}});
        rst_draw_pbr(s->context, &c.effect, &geometry, NULL);
        assert_true(rst_end(s->context, NULL));
        assert_color_near(s->colors[MIDDLE][MIDDLE], direct.r, direct.g, direct.b, 255, 1);
    }
}

static void with_the_curve_last_surfaces_blend_in_linear_light(void **state)
{
    card cards[2];
    init_glow(&cards[0], (rst_vec3){0, 1, 0.1f}, RST_TONE_NONE);
    init_glow(&cards[1], (rst_vec3){3, 0, 0.1f}, RST_TONE_NONE);
    cards[1].effect.material.alpha_mode = RST_ALPHA_BLEND;
    cards[1].effect.material.base_color.w = 0.25f;
    assert_color_near(draw_linear(*state, cards, 2, RST_BLUE), srgb_level(0.75), srgb_level(0.75),
                      srgb_level(0.1), 255, 0.6);
    // Alone, it lies over the background as a saved picture would.
    assert_color_near(draw_linear(*state, &cards[1], 1, RST_BLUE), 63.75, 0,
                      srgb_level(0.1) / 4 + 191.25, 255, 0.6);
}

static void a_float_target_gets_exposed_light_without_the_curve(void **state)
{
    card c;
    init_glow(&c, (rst_vec3){100, 1, 0.01f}, RST_TONE_ACES);
    c.effect.exposure = 1;
    assert_radiance(radiance(*state, &c, NULL), ((triple){{200, 2, 0.02}}), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(aces_is_stephen_hills_fit),
        STAGE_TEST(an_opaque_surface_looks_the_same_wherever_the_curve_is_applied),
        STAGE_TEST(with_the_curve_last_surfaces_blend_in_linear_light),
        STAGE_TEST(a_float_target_gets_exposed_light_without_the_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
