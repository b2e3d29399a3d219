// Panoramas: where they lie, what materials gather from them, and what is refused.
#include "card.h"
#include "ledger.h"
#include "specification.h"

#include <string.h>

enum { WIDTH = 192, HEIGHT = WIDTH / 2 };

typedef triple sky(triple direction);

static rst_vec4 texels[HEIGHT][WIDTH];
static const rst_image panorama = {texels, WIDTH, HEIGHT, 0, RST_RGBA32F};

static triple direction_of(int x, int y)
{
    const double around = 2 * PI * ((x + 0.5) / WIDTH - 0.5), down = PI * (y + 0.5) / HEIGHT;
    return (triple){{cos(around) * sin(down), cos(down), sin(around) * sin(down)}};
}

static void paint(sky *shine)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const triple c = shine(direction_of(x, y));
            texels[y][x] = (rst_vec4){(float)c.v[0], (float)c.v[1], (float)c.v[2], 1};
        }
}

static rst_environment *create(stage *s, sky *shine)
{
    paint(shine);
    rst_environment *environment = rst_environment_create(s->context, panorama, &s->error);
    if (!environment) fail_msg("%s", s->error.message);
    return environment;
}

static triple compass(triple direction)
{
    return combine(1, direction, 1, (triple){{1, 1, 1}});
}

// A blue sky over dark ground, and a red lamp that holds about half of the light.
static triple outdoors(triple direction)
{
    const double lamp = 60 * exp(80 * (dot(direction, unit((triple){{1, 1, 2}})) - 1));
    return (triple){{0.1 + lamp, 0.2, 0.3 + fmax(direction.v[1], 0)}};
}

static void init_lit_card(card *c, const rst_environment *environment)
{
    init_card(c);
    c->effect.light_count = 0;
    c->effect.environment = RST_VEC3_ONE;
    c->effect.panorama = environment;
}

// ---- Where it lies ----------------------------------------------------------------------------

static void the_background_shows_each_direction_as_the_panorama_is_turned(void **state)
{
    stage *s = *state;
    random_state random = {1};
    rst_environment *environment = create(s, compass);
    for (int round = 0; round < 24; round++) {
        rst_pbr_effect effect = rst_pbr_effect_default();
        const rst_vec3 forward = random_vec3(&random, -1, 1),
                       axis = rst_vec3_normalize(random_vec3(&random, -1, 1));
        effect.view =
            rst_mat4_look_at(RST_VEC3_ONE, rst_vec3_add(RST_VEC3_ONE, forward), RST_VEC3_UP);
        effect.projection = rst_mat4_perspective(2, 2, 1, 10);
        effect.panorama = environment;
        if (round % 2) effect.panorama_rotation = rst_quat_from_axis_angle(axis, (float)round);
        light_picture picture;
        rst_begin(s->context, &(rst_pass_desc){.color = {picture, SIDE, SIDE, 0, RST_RGBA32F},
                                               .reverse_z = round % 3 == 0});
        rst_draw_pbr_background(s->context, &effect, NULL);
        assert_true(rst_end(s->context, NULL));

        const rst_mat4 to_panorama =
            rst_mat4_multiply(rst_mat4_inverse(effect.view),
                              rst_mat4_from_axis_angle(axis, round % 2 ? -(float)round : 0));
        for (int i = 0; i < SIDE * SIDE; i += 5) {
            const int x = i % SIDE, y = i / SIDE;
            const rst_vec3 ray = {(float)x + 0.5f - MIDDLE, MIDDLE - 0.5f - (float)y, -MIDDLE};
            assert_radiance(widen(rst_vec4_xyz(picture[y][x])),
                            compass(unit(widen(rst_vec3_transform_normal(ray, to_panorama)))),
                            2e-3);
        }
    }
    rst_environment_destroy(environment);
}

static void a_renderer_stands_the_panorama_on_the_scenes_ground(void **state)
{
    stage *s = *state;
    rst_environment *environment = create(s, compass);
    s->settings.environment = environment;
    s->settings.environment_exposure = -1;
    s->settings.show_environment = true;
    s->settings.tone_curve = RST_TONE_NONE;
    // The camera looks along -Z, and a quarter turn brings the panorama's +X there.
    s->settings.environment_rotation = RST_PI_OVER_2;
    render(s);
    assert_color_near(color_at(s, 0, 0), 255, srgb_level(0.5), srgb_level(0.5), 255, 2);
    s->scene->up = (rst_vec3){0, 0, -1};
    render(s);
    assert_color_near(color_at(s, 0, 0), srgb_level(0.5), 255, srgb_level(0.5), 255, 2);
    rst_environment_destroy(environment);
}

// ---- What is gathered -------------------------------------------------------------------------

// Every texel as a light.
static triple integrate(const rst_material *material, triple normal)
{
    directions d = {normal, unit(combine(1, (triple){{1, 0, 0}}, -normal.v[0], normal)),
                    .to_eye = {{0, 0, 1}}};
    triple sum = {{0}};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            d.to_light = direction_of(x, y);
            if (dot(d.to_light, normal) <= 0) continue;
            const double size = 2 * PI / WIDTH * PI / HEIGHT * sin(PI * (y + 0.5) / HEIGHT);
            const triple response = specified_response(material, d), light = outdoors(d.to_light);
            for (int c = 0; c < 3; c++)
                sum.v[c] += size * response.v[c] * light.v[c];
        }
    return sum;
}

static void check_gathered(stage *s, rst_material material, float lean, double tolerance)
{
    random_state random = {2};
    rst_environment *environment = create(s, outdoors);
    card c;
    init_lit_card(&c, environment);
    c.effect.material = material;
    for (int round = 0; round < 6; round++) {
        const rst_vec3 normal = {random_float(&random, -lean, lean),
                                 random_float(&random, -lean, lean), 1};
        give_normals(&c, normal);
        assert_radiance(radiance(s, &c, NULL), integrate(&material, unit(widen(normal))),
                        tolerance);
    }
    rst_environment_destroy(environment);
}

static void a_matt_surface_gathers_by_the_cosine(void **state)
{
    rst_material matt = rst_material_default();
    matt.specular = (rst_specular){.enabled = true};
    check_gathered(*state, matt, 2, 0.02);
}

// These metals are dark, so that little of their light bounces twice, as the specification's never
// does.
static void a_metal_seen_head_on_gathers_by_its_lobe(void **state)
{
    for (int i = 0; i < 3; i++)
        check_gathered(*state, rst_material_from_color(RST_DIM_GRAY, 1, 0.2f + 0.15f * (float)i),
                       0.15f, 0.12);
}

static void a_brushed_metal_gathers_by_its_lobe_from_any_side(void **state)
{
    rst_material metal = rst_material_from_color(RST_DIM_GRAY, 1, 0.35f);
    metal.anisotropy = (rst_anisotropy){0.6f, 1};
    check_gathered(*state, metal, 1, 0.2);
}

// A mirror that faces the camera shows each roughness of the panorama as it is turned.
static void blurring_keeps_the_light_of_a_single_texel(void **state)
{
    stage *s = *state;
    memset(texels, 0, sizeof texels);
    texels[HEIGHT / 2][WIDTH / 2].x = 1e4f;
    rst_environment *environment = rst_environment_create(s->context, panorama, NULL);
    const double light = 1e4 * (2 * PI / WIDTH) * (PI / HEIGHT);
    const triple sun = direction_of(WIDTH / 2, HEIGHT / 2);
    card c;
    init_lit_card(&c, environment);
    for (int level = 1; level < 5; level++) {
        const double alpha = 1.0 / (1 << level);
        c.effect.material = rst_material_from_color(RST_WHITE, 1, (float)sqrt(alpha));
        enum { STEPS = 96 };
        double sum = 0;
        for (int i = 0; i < STEPS; i++) {
            // Rings around the sun, closer together near it.
            const double t = (i + 0.5) / STEPS, angle = PI * t * t;
            const triple to =
                combine(cos(angle), sun, sin(angle), unit(cross(sun, (triple){{0, 1, 1}})));
            const rst_vec3 from = {(float)to.v[0], (float)to.v[1], (float)to.v[2]};
            c.effect.panorama_rotation =
                rst_quat_normalize((rst_quat){from.y, -from.x, 0, 1 + from.z});
            sum += radiance(s, &c, NULL).v[0] * 2 * PI * sin(angle) * 2 * PI * t / STEPS;
        }
        assert_near(sum / light, 1, 0.06);
    }
    rst_environment_destroy(environment);
}

static void an_even_panorama_of_any_size_is_even_light(void **state)
{
    static const rst_point sizes[] = {{1, 1}, {3, 50}, {67, 5}, {5000, 3}};
    static rst_vec4 even[15000];
    stage *s = *state;
    for (size_t i = 0; i < COUNT_OF(even); i++)
        even[i] = (rst_vec4){3, 0.5f, -1, 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        rst_environment *environment = rst_environment_create(
            NULL, (rst_image){even, sizes[i].x, sizes[i].y, 0, RST_RGBA32F}, NULL);
        card c;
        init_lit_card(&c, environment);
        for (int round = 0; round < 30; round++) {
            give_normals(&c, (rst_vec3){(float)(round % 3), (float)(round % 7) - 3, 1});
            c.effect.material =
                rst_material_from_color(RST_WHITE, (float)(round % 2), (float)(round % 5) / 4);
            c.effect.material.anisotropy.strength = round < 15 ? 0 : 0.7f;
            assert_radiance(radiance(s, &c, NULL), ((triple){{3, 0.5, 0}}), 2e-3);
        }
        rst_environment_destroy(environment);
    }
}

static void bytes_are_srgb_whatever_their_format_says(void **state)
{
    static const rst_pixel_format formats[] = {RST_RGBA8, RST_RGBA8_STRAIGHT, RST_SRGB8};
    rst_color texel = {255, 128, 30, 255};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        rst_environment *environment =
            rst_environment_create(NULL, (rst_image){&texel, 1, 1, 0, formats[i]}, NULL);
        card c;
        init_lit_card(&c, environment);
        c.effect.material = rst_material_default();
        assert_color_near(draw(*state, &c), 255, 128, 30, 255, 0);
        rst_environment_destroy(environment);
    }
}

// ---- Bad input --------------------------------------------------------------------------------

static void what_is_not_finite_light_is_refused(void **state)
{
    stage *s = *state;
    for (int i = 0; i < 2; i++) {
        paint(compass);
        texels[HEIGHT - 1][WIDTH - 1].z = i ? INFINITY : NAN;
        assert_null(rst_environment_create(s->context, panorama, &s->error));
        assert_contains(s->error.message, "not finite");
    }
    assert_null(rst_environment_create(s->context, (rst_image){0}, &s->error));
    assert_contains(s->error.message, "environment");
    assert_null(rst_environment_create(NULL, (rst_image){texels, 2, 2, 0, RST_UINT32}, &s->error));
    assert_null(rst_environment_create(NULL, (rst_image){texels, 1 << 20, 1 << 19, 0, RST_RGBA32F},
                                       &s->error));
}

static bool refuse(void *user, const char *activity, float done)
{
    (void)user, (void)activity, (void)done;
    return false;
}

static void filtering_can_be_cancelled(void **state)
{
    stage *s = *state;
    paint(compass);
    rst_context_set_progress(s->context, (rst_progress){refuse, NULL});
    assert_null(rst_environment_create(s->context, panorama, &s->error));
    assert_int_equal(s->error.code, RST_ERROR_CANCELLED);
}

static triple blinding(triple direction)
{
    return (triple){{direction.v[1] > 0 ? 3e38 : 0, 0, 1e-40}};
}

static void the_brightest_floats_give_white_and_not_nan(void **state)
{
    rst_environment *environment = create(*state, blinding);
    card c;
    init_lit_card(&c, environment);
    c.effect.material.anisotropy.strength = 0.5f;
    c.effect.tone_curve = RST_TONE_ACES;
    assert_color_near(draw(*state, &c), 255, 255, 255, 255, 2);
    rst_environment_destroy(environment);
}

static void running_out_of_memory_leaves_nothing_behind(void **state)
{
    (void)state;
    paint(compass);
    ledger book = {0};
    rst_context *context = rst_context_create(
        &(rst_context_desc){.threads = 1, .allocator = allocator_for(&book)}, NULL);
    const long live = book.live;
    rst_environment *environment = NULL;
    int failures = -1;
    while (!environment) {
        rst_error error;
        book.failing_call = book.calls + ++failures + 1;
        environment = rst_environment_create(context, panorama, &error);
        if (!environment) assert_int_equal(error.code, RST_ERROR_MEMORY);
        rst_environment_destroy(environment);
        assert_int_equal(book.live, live);
    }
    assert_true(failures > 0);
    rst_context_destroy(context);
}

// ---- The same everywhere ----------------------------------------------------------------------

static void every_layer_gives_the_same_bits_on_any_instruction_set_and_threads(void **state)
{
    static const rst_color bumps[] = {
        {150, 120, 240, 255}, {90, 140, 230, 40}, {128, 60, 220, 200}, {128, 128, 255, 0}};
    paint(outdoors);
    light_picture first = {0}, picture;
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        stage s = {.context = rst_context_create(
                       &(rst_context_desc){.isa = isa, .threads = (int32_t)isa}, NULL)};
        rst_environment *environment = rst_environment_create(s.context, panorama, NULL);
        card c;
        init_lit_card(&c, environment);
        give_normals(&c, RST_VEC3_UNIT_Z);
        for (int i = 0; i < 4; i++)
            c.vertices[i].normal = rst_vec3_add(c.vertices[i].position, (rst_vec3){0, 0, 2});
        c.effect.light_count = 1;
        rst_material *m = &c.effect.material;
        m->metallic = m->transmission = m->dispersion = m->volume.thickness = 0.5f;
        m->clearcoat.strength = m->sheen.color.x = m->iridescence.strength = 0.5f;
        m->anisotropy.strength = m->diffuse_transmission.strength = m->sheen.roughness = 0.4f;
        m->alpha_mode = RST_ALPHA_MASK;
        for (rst_map_kind kind = 0; kind < RST_MAP_COUNT; kind++)
            set_map(&c, kind, bumps, 2, 2)->sampler = RST_LINEAR_WRAP;
        radiance(&s, &c, isa == RST_ISA_BASELINE ? first : picture);
        if (isa != RST_ISA_BASELINE) assert_memory_equal(picture, first, sizeof first);
        release_maps(&c);
        rst_environment_destroy(environment);
        rst_context_destroy(s.context);
    }
    assert_true(first[0][0].w + first[8][8].x > 0);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_background_shows_each_direction_as_the_panorama_is_turned),
        STAGE_TEST(a_renderer_stands_the_panorama_on_the_scenes_ground),
        STAGE_TEST(a_matt_surface_gathers_by_the_cosine),
        STAGE_TEST(a_metal_seen_head_on_gathers_by_its_lobe),
        STAGE_TEST(a_brushed_metal_gathers_by_its_lobe_from_any_side),
        STAGE_TEST(blurring_keeps_the_light_of_a_single_texel),
        STAGE_TEST(an_even_panorama_of_any_size_is_even_light),
        STAGE_TEST(bytes_are_srgb_whatever_their_format_says),
        STAGE_TEST(what_is_not_finite_light_is_refused),
        STAGE_TEST(filtering_can_be_cancelled),
        STAGE_TEST(the_brightest_floats_give_white_and_not_nan),
        cmocka_unit_test(running_out_of_memory_leaves_nothing_behind),
        cmocka_unit_test(every_layer_gives_the_same_bits_on_any_instruction_set_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
