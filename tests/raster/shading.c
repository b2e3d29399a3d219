// What a shader is given, and what becomes of its results.
#include "fixture.h"

#include <math.h>

static void halfway_between_w_1_and_w_3_a_varying_has_gone_a_quarter(void **state)
{
    canvas *c = *state;
    vertex v[] = {at(c, 0.5, 0, 0, RED), with_w(at(c, 60.5, 0, 1, RED), 3), at(c, 0.5, 99, 0, RED)};
    v[1].uv.x = 1;
    probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){PROBE_VARYING, 0, RST_TEXCOORD});
    assert_near(probed(c, 30, 5), 0.25, 1e-6);
    probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){PROBE_DEPTH});
    assert_near(probed(c, 30, 5), 0.5, 1e-6);
}

static void colours_and_depths_match_the_reference_under_perspective(void **state)
{
    canvas *c = *state;
    resize(c, 140, 90);
    vertex v[3 * 300];
    for (int trial = 0; trial < 24; trial++) {
        const double size = trial < 8 ? 4 : trial < 16 ? 30 : 500;
        const uint32_t count = size < 10 ? 900 : size < 100 ? 60 : 9;
        for (uint32_t i = 0; i < count; i += 3) {
            const double x = random_int(&c->random, 0, 140), y = random_int(&c->random, 0, 90);
            for (uint32_t k = i; k < i + 3; k++) {
                const double dx = random_step(&c->random, -size, size, 256);
                const double dy = random_step(&c->random, -size, size, 256);
                const double z = random_float(&c->random, 0.01f, 0.99f);
                v[k] = at(c, x + dx, y + dy, z, random_color(&c->random));
                if (trial % 4) v[k] = with_w(v[k], random_float(&c->random, 0.1f, 4));
            }
        }
        note(c, "trial %d", trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
        draw(c, &(drawing){v,
                           count,
                           RST_TRIANGLES,
                           {.depth_compare = RST_COMPARE_ALWAYS, .cull = RST_CULL_NONE},
                           {.glow.x = trial % 2 ? 0.1f : 0}});
        end(c);
    }
}

static void a_multisampled_pixel_is_shaded_at_its_centre(void **state)
{
    canvas *c = *state;
    const vertex v[] = {at(c, 3.25, 2, 0.25, BLACK), at(c, 12, 4.5, 0.5, RED),
                        at(c, 5, 11.75, 0.75, GREEN)};
    begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = 4}));
    draw_triangles(c, v, 3, (rst_state){.id = 3});
    end(c);
}

static void a_constant_varying_stays_constant(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 30; trial++) {
        const double reach = trial % 2 ? 150 : 1e6;
        const float value = random_float(&c->random, -1000, 1000);
        vertex v[] = {at(c, -3, -5, 0.5, RED), at(c, reach, -1, trial % 3 ? 0.5 : -0.01, RED),
                      at(c, -2, reach, 0.5, RED)};
        for (int i = 0; i < 3; i++)
            v[i] = with_w(v[i], random_float(&c->random, 0.1f, 4)), v[i].uv.y = value;
        probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){PROBE_VARYING, 1, RST_TEXCOORD});
        for (int32_t i = 0; i < 64 * 64; i++)
            assert_near(probed(c, i % 64, i / 64), value, 0);
    }
}

/// A triangle over the whole target, on which `uv.x` is (x + 2y) / q, with q = 1 + (3x + y) / 200.
static void make_slope(const canvas *c, vertex v[3])
{
    static const rst_point corners[] = {{0, 0}, {200, 0}, {0, 200}};
    for (int i = 0; i < 3; i++) {
        const rst_point p = corners[i];
        const float q = 1 + (float)(3 * p.x + p.y) / 200;
        v[i] = with_w(at(c, p.x, p.y, p.x / 400.0, RED), 1 / q);
        v[i].uv.x = (float)(p.x + 2 * p.y) / q;
    }
}

static double on_slope(double x, double y)
{
    return (x + 2 * y) / (1 + (3 * x + y) / 200);
}

static void every_varying_arrives_with_its_derivatives(void **state)
{
    canvas *c = *state;
    resize(c, 70, 20);
    vertex v[3];
    make_slope(c, v);
    const double h = 1e-3;
    for (int32_t varying = 0; varying < RST_MAX_VARYINGS; varying += varying ? 1 : 5)
        for (probe_subject subject = PROBE_VARYING; subject <= PROBE_DDY; subject++) {
            probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){subject, varying, RST_TEXCOORD});
            for (int32_t i = 0; i < 70 * 20; i++) {
                const div_t place = div(i, 70);
                const double x = place.rem + 0.5, y = place.quot + 0.5;
                const double expected[] = {on_slope(x, y) + varying,
                                           (on_slope(x + h, y) - on_slope(x - h, y)) / (2 * h),
                                           (on_slope(x, y + h) - on_slope(x, y - h)) / (2 * h)};
                assert_near(probed(c, place.rem, place.quot), expected[subject], 1e-4);
            }
        }
}

static void a_pixel_knows_its_centre_and_depth(void **state)
{
    canvas *c = *state;
    resize(c, 70, 67);
    vertex v[3];
    make_slope(c, v);
    for (probe_subject subject = PROBE_X; subject <= PROBE_DEPTH; subject++) {
        probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){subject});
        for (int32_t y = 0; y < 67; y++)
            for (int32_t x = 0; x < 70; x++) {
                const double expected[] = {x + 0.5, y + 0.5, (x + 0.5) / 400};
                assert_near(probed(c, x, y), expected[subject - PROBE_X],
                            subject == PROBE_DEPTH ? 1e-6 : 0);
            }
    }
}

static void only_counter_clockwise_triangles_face_away(void **state)
{
    canvas *c = *state;
    // Specks that alternate in winding, so that one vector holds both.
    vertex v[3 * 32];
    for (int i = 0; i < 32; i++) {
        v[3 * i] = at(c, 2 * i + 0.25, 0.25, 0, RED);
        v[3 * i + 1 + i % 2] = at(c, 2 * i + 2, 0.25, 0, RED);
        v[3 * i + 2 - i % 2] = at(c, 2 * i + 0.25, 2, 0, RED);
    }
    probe(c, loose(v, COUNT_OF(v), RST_TRIANGLES), (probe_uniforms){PROBE_FACING});
    for (int i = 0; i < 32; i++)
        assert_near(probed(c, 2 * i, 0), i % 2 == 0, 0);

    const vertex ends[] = {at(c, 9.5, 9.5, 0, RED), at(c, 2.5, 9.5, 0, RED),
                           at(c, 2.5, 20, 0, RED)};
    for (rst_primitive primitive = RST_LINE_STRIP; primitive <= RST_POINTS; primitive++) {
        probe(c, loose(ends, 3, primitive), (probe_uniforms){PROBE_FACING});
        assert_near(probed(c, 9, 9), 1, 0);
        assert_near(probed(c, 2, 9), 1, 0);
    }
}

static void flat_varyings_come_from_the_first_vertex_of_each_primitive(void **state)
{
    canvas *c = *state;
    vertex v[12];
    for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_POINTS; primitive++)
        for (int trial = 0; trial < 4; trial++) {
            for (int i = 0; i < 12; i++)
                v[i] = with_w(at(c, 3 + 5 * i, i % 2 ? 5 : 50, 0.5, random_color(&c->random)),
                              (float)(1 << i % 3));
            note(c, "primitive %d, trial %d", primitive, trial);
            begin_checked(c, with_color(c, (rst_pass_desc){0}));
            draw(c, &(drawing){v,
                               12,
                               primitive,
                               {.cull = RST_CULL_NONE, .wireframe = trial >= 2},
                               {.holes = trial % 2},
                               .flat = true});
            end(c);
        }
}

static void colours_are_clamped_and_nan_stores_zero(void **state)
{
    canvas *c = *state;
    const rst_vec4 colors[] = {{NAN, 2, -1, 1}, {-INFINITY, INFINITY, NAN, 1e30f}};
    for (int trial = 0; trial < 8; trial++) {
        vertex quad[6];
        make_quad(c, whole(c), 0, RED, quad);
        for (int i = 0; i < 6; i++)
            quad[i].color = colors[trial % 2];
        note(c, "trial %d", trial);
        begin(c, (rst_pass_desc){.clear = BLUE});
        // An infinity cannot be interpolated, only passed on.
        draw(c, &(drawing){quad, 6, .state.blend = trial & 2 ? RST_BLEND_ALPHA : RST_BLEND_OPAQUE,
                           .paint.glow.w = trial & 4 ? 1.0f : 0, .flat = trial % 2});
        end(c);
        assert_every_pixel(c, GREEN);
    }
}

static void colours_round_to_the_nearest_level(void **state)
{
    canvas *c = *state;
    resize(c, 255, 1);
    vertex points[255];
    for (int i = 0; i < 255; i++) {
        const float level = (float)i;
        points[i] = at(c, i + 0.5, 0.5, 0, RED);
        points[i].color = (rst_vec4){level / 255, (level + 0.49f) / 255, (level + 0.51f) / 255, 1};
    }
    begin(c, (rst_pass_desc){0});
    draw(c, &(drawing){points, 255, RST_POINTS});
    end(c);
    for (uint8_t i = 0; i < 255; i++)
        assert_pixel(c, i, 0, ((rst_color){i, i, (uint8_t)(i + 1), 255}), 0);
}

static void a_discarded_pixel_writes_no_colour_depth_id_or_stencil(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, (rst_rect){3, 2, 50, 40}, 0.5, GREEN, quad);
    const rst_stencil marking = {.front = {RST_COMPARE_NOT_EQUAL, RST_STENCIL_INCREMENT,
                                           RST_STENCIL_INVERT, RST_STENCIL_DECREMENT},
                                 .reference = 9};
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = samples}));
        clear(c, (rst_clear_desc){&(rst_rect){0, 0, 20, 64}, .stencil = 9});
        clear(c, (rst_clear_desc){&(rst_rect){40, 0, 24, 64}, .depth = &(float){0.25f}});
        draw(c, &(drawing){quad, 6, .state = {.stencil = marking, .id = 5}, .paint.holes = 0x135});
        show_stencil(c);
        end(c);
    }
}

static void a_written_depth_is_clamped_tested_and_stored(void **state)
{
    canvas *c = *state;
    const float depths[] = {-1, 0.125f, 0.375f, 0.5f, 0.625f, 7};
    for (size_t trial = 0; trial < 4 * COUNT_OF(depths); trial++) {
        // The triangles' own depth would give the opposite result.
        const float depth = depths[trial / 4];
        vertex quad[6];
        make_quad(c, whole(c), depth > 0.5f ? 0 : 1, RED, quad);
        for (int i = 0; i < 6; i++)
            quad[i].uv.z = depth;
        drawing d = {quad, 6, .paint.writes_depth = true};
        if (trial & 1) d.state.viewport = (rst_viewport){0, 0, 64, 64, 0.25f, 0.75f};
        note(c, "depth %g, trial %zu", depth, trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial & 2 ? 4 : 1}));
        draw_rect(c, (rst_rect){0, 0, 30, 64}, 0.5, BLUE, (rst_state){0});
        draw(c, &d);
        end(c);
        assert_pixel(c, 5, 5, depth > 0.5f ? BLUE : RED, 0);
    }
}

static void a_draw_keeps_its_own_copy_of_everything(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, BLACK, quad);
    uint16_t indices[] = {0, 1, 2, 3, 4, 5};
    rst_vertex_layout layout = vertex_layout;
    drawing d = {quad, 6, .paint.glow.x = 1};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry.layout = &layout;
    desc.geometry.indices16 = (rst_bytes)RST_BYTES(indices);

    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &desc);
    memset(quad, 0xFF, sizeof quad), memset(indices, 0xFF, sizeof indices);
    memset(&layout, 0xFF, sizeof layout), memset(&d, 0xFF, sizeof d);
    memset(&shader, 0xFF, sizeof shader), memset(&desc, 0xFF, sizeof desc);
    end(c);
    assert_every_pixel(c, RED);
}

static void glow_from_color(const void *parameters, void *uniforms)
{
    *(paint_uniforms *)uniforms = (paint_uniforms){to_vec4(*(const rst_color *)parameters)};
}

static void each_draw_prepares_uniforms_from_its_own_parameters(void **state)
{
    canvas *c = *state;
    rst_shader shader = paint_shader;
    shader.prepare = glow_from_color, shader.parameter_size = sizeof(rst_color);
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 64 * 64; i++) {
        const rst_color color = {(uint8_t)(i % 64), (uint8_t)(i / 64), 7, 255};
        vertex quad[6];
        make_quad(c, (rst_rect){color.r, color.g, 1, 1}, 0, TRANSPARENT, quad);
        rst_draw(c->context,
                 &(rst_draw_desc){&shader, RST_BYTES(color), loose(quad, 6, RST_TRIANGLES)});
    }
    end(c);
    for (uint8_t y = 0; y < 64; y++)
        for (uint8_t x = 0; x < 64; x++)
            assert_pixel(c, x, y, ((rst_color){x, y, 7, 255}), 0);
}

static void a_shader_built_for_the_baseline_alone_mixes_with_others(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, (rst_rect){10, 10, 40, 40}, 0.25, RED, quad);
    const drawing d = {quad, 6, .paint.holes = 5};
    rst_shader shader;
    const rst_draw_desc desc = describe(&d, &shader);
    shader.code[1] = shader.code[2] = NULL;

    begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
    draw_rect(c, whole(c), 0.5, BLUE, (rst_state){0});
    rst_draw(c->context, &desc);
    reference_draw(c->reference, &d);
    draw_rect(c, (rst_rect){0, 0, 20, 20}, 0, GREEN, (rst_state){0});
    end(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(halfway_between_w_1_and_w_3_a_varying_has_gone_a_quarter),
        CANVAS_TEST(colours_and_depths_match_the_reference_under_perspective),
        CANVAS_TEST(a_multisampled_pixel_is_shaded_at_its_centre),
        CANVAS_TEST(a_constant_varying_stays_constant),
        CANVAS_TEST(every_varying_arrives_with_its_derivatives),
        CANVAS_TEST(a_pixel_knows_its_centre_and_depth),
        CANVAS_TEST(only_counter_clockwise_triangles_face_away),
        CANVAS_TEST(flat_varyings_come_from_the_first_vertex_of_each_primitive),
        CANVAS_TEST(colours_are_clamped_and_nan_stores_zero),
        CANVAS_TEST(colours_round_to_the_nearest_level),
        CANVAS_TEST(a_discarded_pixel_writes_no_colour_depth_id_or_stencil),
        CANVAS_TEST(a_written_depth_is_clamped_tested_and_stored),
        CANVAS_TEST(a_draw_keeps_its_own_copy_of_everything),
        CANVAS_TEST(each_draw_prepares_uniforms_from_its_own_parameters),
        CANVAS_TEST(a_shader_built_for_the_baseline_alone_mixes_with_others),
    };
    return RUN_ON_EVERY_ISA(tests);
}
