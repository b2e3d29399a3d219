// Blending, depth, stencil, viewports, scissors and clears.
#include "fixture.h"

#include <math.h>

/// Each channel is 0, 255 or anything, about as often.
static rst_color telling_color(random_state *random)
{
    uint8_t channels[4];
    for (int i = 0; i < 4; i++) {
        const int32_t level = random_int(random, -128, 383);
        channels[i] = (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level);
    }
    return (rst_color){channels[0], channels[1], channels[2], channels[3]};
}

/// Blends random colours over random colours, in a whole block of pixels and in single ones.
static void check_blend(canvas *c, rst_state state)
{
    resize(c, 16, 4);
    for (int i = 0; i < 64; i++)
        c->colors[i] = telling_color(&c->random);
    vertex points[32];
    for (int i = 0; i < 32; i++)
        points[i] = at(c, i % 8 + 0.5, (i >> 3) + 0.5, 0, telling_color(&c->random));
    state.blend_constant = telling_color(&c->random);
    rst_pass_desc pass = with_color(c, (rst_pass_desc){.keep_color = true});
    pass.samples = random_int(&c->random, 0, 3) ? 1 : 4;
    pass.color.format = random_int(&c->random, 0, 3) ? RST_RGBA8 : RST_BGRA8;
    begin_checked(c, pass);
    draw(c, &(drawing){points, 32, RST_POINTS, state});
    draw_rect(c, (rst_rect){8, 0, 8, 4}, 0, telling_color(&c->random), state);
    end(c);
}

enum { FACTORS = RST_FACTOR_SOURCE_ALPHA_SATURATION + 1, FUNCTIONS = RST_FUNCTION_MAX + 1 };
enum { EQUATIONS = FACTORS * FACTORS * FUNCTIONS };

static rst_blend_equation equation_number(uint32_t n)
{
    return (rst_blend_equation){n % FACTORS, n / FACTORS % FACTORS, n / FACTORS / FACTORS};
}

static void every_blend_equation_follows_its_formula(void **state)
{
    canvas *c = *state;
    for (uint32_t n = 0; n < 2 * EQUATIONS; n++) {
        // Alpha takes the same equation, and then each of the others.
        const uint32_t color = n % EQUATIONS, alpha = n < EQUATIONS ? n : (n * 331 + 7) % EQUATIONS;
        note(c, "equations %u and %u", color, alpha);
        check_blend(c,
                    (rst_state){RST_BLEND_CUSTOM, equation_number(color), equation_number(alpha)});
    }
}

static void every_preset_works_under_every_write_mask(void **state)
{
    canvas *c = *state;
    for (rst_blend blend = RST_BLEND_AUTO; blend <= RST_BLEND_STRAIGHT_ALPHA; blend++)
        for (uint32_t trial = 0; trial < 64; trial++) {
            note(c, "blend %d keeping %u", blend, trial % 16);
            const rst_blend_equation custom = equation_number(random_bits(&c->random) % EQUATIONS);
            check_blend(c, (rst_state){blend, custom, custom, .keep_channels = trial % 16});
        }
}

static void blending_is_exact_at_the_extremes(void **state)
{
    canvas *c = *state;
    const rst_blend_equation product = {RST_FACTOR_DESTINATION_COLOR, RST_FACTOR_ZERO};
    const struct {
        rst_state state;
        rst_color under, over, result;
    } cases[] = {
        {{RST_BLEND_CUSTOM, product, product}, WHITE, WHITE, WHITE},
        {{RST_BLEND_ADDITIVE}, {200, 200, 0, 200}, {100, 55, 54, 255}, {255, 255, 54, 255}},
        {{RST_BLEND_STRAIGHT_ALPHA}, BLACK, {255, 255, 255, 64}, {64, 64, 64, 255}},
        {{RST_BLEND_ALPHA}, {1, 127, 254, 255}, TRANSPARENT, {1, 127, 254, 255}},
        {{RST_BLEND_NON_PREMULTIPLIED}, {1, 127, 254, 255}, {255, 9, 0, 0}, {1, 127, 254, 255}},
        {{RST_BLEND_ALPHA}, WHITE, {1, 127, 254, 255}, {1, 127, 254, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        note(c, "case %zu", i);
        begin(c, (rst_pass_desc){.clear = cases[i].under});
        for (int repeat = 0; repeat < (cases[i].over.a ? 1 : 50); repeat++)
            draw_rect(c, whole(c), 0, cases[i].over, cases[i].state);
        end(c);
        assert_every_pixel(c, cases[i].result);
    }
}

static void anything_blended_over_an_opaque_pixel_leaves_it_opaque(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, TRANSPARENT, quad);
    for (int i = 0; i < 6; i++) {
        const float alpha = quad[i].uv.x * 0.97f + quad[i].uv.y * 0.03f;
        quad[i].color = (rst_vec4){alpha, alpha, alpha, alpha};
    }
    begin(c, (rst_pass_desc){.clear = WHITE});
    for (int i = 0; i < 10; i++)
        draw_triangles(c, quad, 6, (rst_state){RST_BLEND_ALPHA});
    end(c);
    assert_every_pixel(c, WHITE);
}

static void every_depth_comparison_and_mode_works_in_both_directions(void **state)
{
    canvas *c = *state;
    resize(c, 30, 20);
    const float stored[] = {0, nextafterf(0.5f, 0), 0.5f, nextafterf(0.5f, 1), 1};
    for (uint32_t trial = 0; trial < 9 * 3 * 16; trial++) {
        const uint32_t variant = trial / 27;
        const rst_state tested = {.depth_compare = trial % 9,
                                  .depth = trial / 9 % 3,
                                  .blend = variant & 1 ? RST_BLEND_ADDITIVE : RST_BLEND_OPAQUE,
                                  .id = 2};
        note(c, "compare %d, mode %d, variant %u", tested.depth_compare, tested.depth, variant);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.reverse_z = variant & 2,
                                                            .samples = variant & 4 ? 4 : 1}));
        for (int32_t i = 0; i < 5; i++)
            draw_rect(c, (rst_rect){5 * i, 0, 5, 20}, stored[i], BLUE, (rst_state){.id = 1});
        for (int32_t i = 0; i < 3; i++) {
            vertex quad[6];
            make_quad(c, (rst_rect){0, 6 * i, 30, 6}, i / 2.0, RED, quad);
            draw(c, &(drawing){quad, 6, .state = tested, .paint.holes = variant & 8 ? 8 : 0});
        }
        end(c);
    }
}

static void a_mesh_drawn_twice_passes_an_equal_test_everywhere(void **state)
{
    canvas *c = *state;
    resize(c, 150, 100);
    vertex mesh[3 * 200] = {at(c, 0, 0, 0.9, RED), at(c, 1e5, 0, 0.99, RED),
                            at(c, 0, 400, 0.8, RED)};
    for (size_t i = 3; i < COUNT_OF(mesh); i++) {
        const float reach = i < 30 ? 200 : 12;
        const size_t triangle = i / 3;
        const double x = (double)(triangle * 37 % 150) + random_float(&c->random, -reach, reach);
        const double y = (double)(triangle * 23 % 100) + random_float(&c->random, -reach, reach);
        const vertex v = at(c, x, y, random_float(&c->random, -0.1f, 1.1f), RED);
        mesh[i] = with_w(v, random_float(&c->random, 0.1f, 4));
    }
    // The second time takes each of the other ways through the rasterizer.
    for (int variant = 0; variant < 16; variant++) {
        drawing again = {mesh, COUNT_OF(mesh), .paint.glow.y = 1};
        again.state =
            (rst_state){.blend = variant & 1 ? RST_BLEND_ALPHA : RST_BLEND_OPAQUE,
                        .depth_compare = RST_COMPARE_EQUAL,
                        .stencil.front.pass = variant & 2 ? RST_STENCIL_INVERT : RST_STENCIL_KEEP};
        again.paint.holes = variant & 4 ? 1 << HOLE_PERIOD : 0;
        note(c, "variant %d", variant);
        begin(c, (rst_pass_desc){.samples = variant & 8 ? 4 : 1});
        draw_triangles(c, mesh, COUNT_OF(mesh), (rst_state){0});
        draw(c, &again);
        end(c);
        assert_every_pixel(c, ((rst_color){255, 255, 0, 255}));
    }
}

static void depth_bias_adds_a_constant_and_the_steeper_slope(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 32; trial++) {
        const double across = random_float(&c->random, -0.2f, 0.2f);
        const double down = random_float(&c->random, -0.2f, 0.2f);
        const vertex v[] = {at(c, 0.5, 0.5, 0.5, RED), at(c, 50.5, 0.5, 0.5 + across, RED),
                            with_w(at(c, 0.5, 40.5, 0.5 + down, RED), 2)};
        const rst_state biased = {
            .depth_bias = trial & 1 ? random_float(&c->random, -0.1f, 0.1f) : 0,
            .slope_depth_bias = trial & 2 ? random_float(&c->random, -9, 9) : 0};
        begin_checked(c, with_all_images(c, (rst_pass_desc){.reverse_z = trial & 4,
                                                            .samples = trial & 8 ? 4 : 1}));
        draw_triangles(c, v, 3, biased);
        end(c);
        const double slope = fmax(fabs(across) / 50, fabs(down) / 40);
        if (!(trial & 8))
            assert_near(c->depths[0], 0.5 + biased.depth_bias + biased.slope_depth_bias * slope,
                        1e-6);
    }
}

/// Columns hold stencil values; the lower rows fail the depth test; each row has both windings.
static void check_stencil(canvas *c, rst_stencil stencil, uint32_t variant)
{
    static const uint8_t stored[] = {0, 1, 0x59, 0x5A, 0x5B, 0xA5, 254, 255};
    resize(c, 3 * COUNT_OF(stored), 8);
    begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = variant & 1 ? 4 : 1}));
    for (int32_t i = 0; i < 8; i++)
        clear(c, (rst_clear_desc){&(rst_rect){3 * i, 0, 3, 8}, .stencil = stored[i]});
    clear(c, (rst_clear_desc){&(rst_rect){0, 4, 24, 4}, .depth = &(float){0.25f},
                              .keep_stencil = true});
    vertex quads[4][6];
    for (int32_t i = 0; i < 4; i++)
        make_quad(c, i % 2 ? (rst_rect){24, 2 * i, -24, 2} : (rst_rect){0, 2 * i, 24, 2}, 0.5,
                  GREEN, quads[i]);
    draw(c, &(drawing){(const vertex *)quads, 24,
                       .state = {.keep_channels = variant % 8 == 2 ? RST_CHANNEL_ALL : 0,
                                 .depth = variant % 3,
                                 .stencil = stencil,
                                 .cull = RST_CULL_NONE}});
    show_stencil(c);
    end(c);
}

static rst_stencil_face random_face(random_state *random)
{
    const uint32_t bits = random_bits(random);
    return (rst_stencil_face){(bits >> 9) % 9, bits & 7, bits >> 3 & 7, bits >> 6 & 7};
}

static void every_stencil_comparison_and_operation_works(void **state)
{
    canvas *c = *state;
    for (uint32_t n = 0; n < 9 * 8 * 3; n++) {
        rst_stencil stencil = {
            .front.compare = n % 9, .back = random_face(&c->random), .reference = 0x5A};
        rst_stencil_operation *outcomes[] = {&stencil.front.pass, &stencil.front.fail,
                                             &stencil.front.depth_fail};
        *outcomes[n / 72] = n / 9 % 8;
        note(c, "compare %u, operation %u on outcome %u", n % 9, n / 9 % 8, n / 72);
        check_stencil(c, stencil, 0);
    }
}

static void two_sided_stencil_works_under_random_masks(void **state)
{
    canvas *c = *state;
    for (uint32_t trial = 0; trial < 480; trial++) {
        const rst_color bytes = telling_color(&c->random);
        rst_stencil stencil = {
            .two_sided = true, .reference = bytes.r, .ignore_bits = bytes.g, .keep_bits = bytes.b};
        if (trial % 5) stencil.front = random_face(&c->random);
        stencil.back = random_face(&c->random);
        note(c, "trial %u", trial);
        check_stencil(c, stencil, trial);
    }
}

static void stencil_starts_at_zero_in_every_pass(void **state)
{
    canvas *c = *state;
    begin(c, (rst_pass_desc){0});
    clear(c, (rst_clear_desc){.stencil = 77});
    show_stencil(c);
    end(c);
    assert_every_pixel(c, ((rst_color){77, 0, 0, 0}));
    begin(c, (rst_pass_desc){.keep_color = true});
    show_stencil(c);
    end(c);
    assert_every_pixel(c, TRANSPARENT);
}

static const rst_rect awkward_rects[] = {{5, 3, 20, 9},
                                         {63, 62, 2, 3},
                                         {64, 64, 64, 64},
                                         {1, 1, 1, 1},
                                         {0, 0, 0, 0},
                                         {9, 9, 0, 5},
                                         {30, 30, -10, 10},
                                         {30, 30, -10, -10},
                                         {-7, -9, 20, 20},
                                         {90, 60, 500, 500},
                                         {100, 0, 10, 10},
                                         {0, -10, 10, 10},
                                         {-9999, -9999, 99999, 99999},
                                         {10, 20, INT32_MAX, INT32_MAX},
                                         {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX},
                                         {INT32_MAX, 0, INT32_MAX, 10},
                                         {-1, -1, INT32_MIN, INT32_MIN}};

static void a_scissor_keeps_its_rectangle_only(void **state)
{
    canvas *c = *state;
    resize(c, 100, 70);
    for (size_t trial = 0; trial < 8 * COUNT_OF(awkward_rects); trial++) {
        rst_state cut = trial & 1 ? summing : (rst_state){0};
        cut.scissor = awkward_rects[trial / 8], cut.scissor_enabled = trial % 8 != 7;
        cut.no_antialiasing = trial & 4, cut.point_size = 30, cut.id = 4;
        const vertex ends[] = {at(c, 0.5, 1, 0, GREEN), at(c, 70.5, 69, 0, GREEN)};
        note(c, "rectangle %zu, variant %zu", trial / 8, trial % 8);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial & 2 ? 4 : 1}));
        draw_rect(c, whole(c), 0.5, RED, cut);
        draw(c, &(drawing){ends, 2, trial % 8 < 4 ? RST_POINTS : RST_LINES, cut});
        end(c);
        if (trial == 0) assert_int_equal(count_pixels(c, TRANSPARENT), 100 * 70 - 20 * 9);
    }
}

static void a_viewport_maps_and_confines_drawing(void **state)
{
    canvas *c = *state;
    resize(c, 100, 70);
    const rst_viewport viewports[] = {{7, 3, 32, 16},
                                      {61, 50, 64, 64, 0.25f, 0.5f},
                                      {-40, -9, 128, 32},
                                      {-1000, -900, 2048, 2048, 0.5f, 1},
                                      {99, 69, 1, 1},
                                      {100, 0, 16, 16},
                                      {0, 0, 64, 64, 0.5f, 0.5f},
                                      {-8000, -8000, 16384, 16384}};
    const vertex large[] = {{{-1.5f, 1.5f, 0.25f, 1}, to_vec4(BLUE)},
                            {{4, 1.5f, 0.25f, 1}, to_vec4(BLUE)},
                            {{-1.5f, -4, 0.25f, 1}, to_vec4(BLUE)}};
    const vertex small[] = {{{-0.75f, 0.5f, 0, 1}, to_vec4(RED)},
                            {{0.5f, 0.875f, 0.125f, 1}, to_vec4(GREEN)},
                            {{0, -0.5f, 0.1875f, 1}, to_vec4(BLACK)}};
    for (size_t trial = 0; trial < 4 * COUNT_OF(viewports); trial++) {
        const rst_state mapped = {.viewport = viewports[trial / 4],
                                  .scissor_enabled = trial & 1,
                                  .scissor = {10, 5, 70, 60},
                                  .id = 1};
        note(c, "viewport %zu, variant %zu", trial / 4, trial % 4);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial & 2 ? 4 : 1}));
        draw_triangles(c, large, 3, mapped);
        draw_triangles(c, small, 3, mapped);
        end(c);
        if (trial == 0) assert_int_equal(count_pixels(c, TRANSPARENT), 100 * 70 - 32 * 16);
    }
}

static void a_clear_respects_its_rectangle_and_masks(void **state)
{
    canvas *c = *state;
    resize(c, 100, 70);
    for (uint32_t trial = 0; trial < 128; trial++) {
        const size_t rect = trial % (COUNT_OF(awkward_rects) + 2);
        note(c, "trial %u", trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.reverse_z = trial % 3 == 0,
                                                            .samples = trial % 7 ? 1 : 4}));
        draw_rect(c, (rst_rect){2, 2, 90, 66}, 0.5, (rst_color){10, 20, 30, 40},
                  (rst_state){.stencil.front.pass = RST_STENCIL_INCREMENT, .id = 8});
        clear(c,
              (rst_clear_desc){.rect = rect < COUNT_OF(awkward_rects) ? &awkward_rects[rect] : NULL,
                               .color = {50, 60, 70, 80},
                               .depth = trial & 64 ? &(float){0.75f} : NULL,
                               .stencil = 2,
                               .keep_channels = trial % 16,
                               .keep_depth = trial & 16,
                               .keep_stencil = trial & 32});
        rst_state where_cleared = summing;
        where_cleared.stencil = (rst_stencil){.front.compare = RST_COMPARE_EQUAL, .reference = 2};
        draw_rect(c, (rst_rect){0, 0, 100, 8}, 0, ONE_LEVEL, where_cleared);
        end(c);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_blend_equation_follows_its_formula),
        CANVAS_TEST(every_preset_works_under_every_write_mask),
        CANVAS_TEST(blending_is_exact_at_the_extremes),
        CANVAS_TEST(anything_blended_over_an_opaque_pixel_leaves_it_opaque),
        CANVAS_TEST(every_depth_comparison_and_mode_works_in_both_directions),
        CANVAS_TEST(a_mesh_drawn_twice_passes_an_equal_test_everywhere),
        CANVAS_TEST(depth_bias_adds_a_constant_and_the_steeper_slope),
        CANVAS_TEST(every_stencil_comparison_and_operation_works),
        CANVAS_TEST(two_sided_stencil_works_under_random_masks),
        CANVAS_TEST(stencil_starts_at_zero_in_every_pass),
        CANVAS_TEST(a_scissor_keeps_its_rectangle_only),
        CANVAS_TEST(a_viewport_maps_and_confines_drawing),
        CANVAS_TEST(a_clear_respects_its_rectangle_and_masks),
    };
    return RUN_ON_EVERY_ISA(tests);
}
