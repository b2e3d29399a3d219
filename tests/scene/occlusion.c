// What the qualities above draft hide. Expected values are form factors.
#include "stage.h"

#include <rastrum/environment.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 96 };

typedef struct picture {
    rst_vec4 light[SIZE][SIZE];
} picture;

static rst_material matt(float albedo)
{
    rst_material material = rst_material_default();
    material.base_color = (rst_vec4){albedo, albedo, albedo, 1};
    material.metallic = 0;
    material.specular = (rst_specular){.enabled = true};
    material.two_sided = true;
    return material;
}

static rst_mat4 placed(float scale, rst_mat4 turn, rst_vec3 position)
{
    return rst_mat4_multiply(
        rst_mat4_multiply(rst_mat4_scale((rst_vec3){scale, scale, scale}), turn),
        rst_mat4_translation(position));
}

/// So dark that next to no light bounces.
static void show_square(stage *s, float half_side, rst_mat4 turn, rst_vec3 position)
{
    const rst_material dark = matt(0.01f);
    show(s, s->square, &dark, placed(half_side, turn, position));
}

static void light_evenly(stage *s)
{
    s->settings.studio = 0;
    s->settings.ambient = RST_VEC3_ONE;
}

static picture *draw_with(stage *s, rst_context *context, rst_quality quality)
{
    picture *p = malloc(sizeof *p);
    rst_renderer *renderer = rst_renderer_create(context, NULL);
    assert_true(p && renderer);
    update(s);
    s->settings.quality = quality;
    assert_true(rst_renderer_prepare(renderer, s->scene, &s->settings, SIZE, SIZE, &s->error));
    rst_begin(context, &(rst_pass_desc){{p->light, SIZE, SIZE, 0, RST_RGBA32F}, .reverse_z = true});
    rst_renderer_draw(renderer);
    assert_true(rst_end(context, &s->error));
    rst_renderer_destroy(renderer);
    return p;
}

/// The light at each pixel as a share of the draft's, in x. It is 1 where the draft has none.
static picture *shares(stage *s, rst_quality quality)
{
    picture *draft = draw_with(s, s->context, RST_QUALITY_DRAFT),
            *p = draw_with(s, s->context, quality);
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            p->light[y][x].x =
                draft->light[y][x].x > 0 ? p->light[y][x].x / draft->light[y][x].x : 1;
    free(draft);
    return p;
}

/// Under the stage's initial settings.
static float share_at(const picture *p, double x, double y)
{
    return p->light[(int)((4 - y) * SIZE / 8)][(int)((x + 4) * SIZE / 8)].x;
}

static void assert_open_everywhere(stage *s, double tolerance)
{
    for (rst_quality quality = RST_QUALITY_NORMAL; quality <= RST_QUALITY_BEST; quality++) {
        picture *p = shares(s, quality);
        for (int i = 0; i < SIZE * SIZE; i++)
            assert_near(p->light[i / SIZE][i % SIZE].x, 1, tolerance);
        free(p);
    }
}

static void a_plane_does_not_hide_itself_at_any_slant_scale_or_lens(void **state)
{
    stage *s = *state;
    light_evenly(s);
    const float scales[] = {1, 1e-12f, 1e12f, 1};
    for (int i = 0; i < 4; i++) {
        const float k = scales[i];
        rst_scene_destroy(s->scene);
        s->scene = rst_scene_create(NULL, NULL);
        show_square(s, 30 * k, rst_mat4_from_yaw_pitch_roll(0.3f, -0.25f * (float)i, 0.4f),
                    RST_VEC3_ZERO);
        s->settings.view = rst_mat4_translation((rst_vec3){0, 0, -10 * k});
        s->settings.lens =
            i % 2 ? (rst_lens){.field_of_view = 0.7f, .shift = {0.1f, -0.2f}, .stretch = 1.3f}
                  : (rst_lens){.height = 8 * k};
        assert_open_everywhere(s, 0.01);
    }
}

// From a point on its axis, a square of half side a at height h fills (4 / pi) t atan(t) of the
// sky, weighted by the cosine, where t = a / sqrt(a^2 + h^2).
static void at_best_a_roof_hides_its_form_factor_even_from_behind_the_camera(void **state)
{
    stage *s = *state;
    light_evenly(s);
    show_square(s, 4, RST_MAT4_IDENTITY, RST_VEC3_ZERO);
    show_square(s, 12, RST_MAT4_IDENTITY, (rst_vec3){0, 0, 12});
    s->settings.lens.near_plane = 1, s->settings.lens.far_plane = 20;
    picture *p = shares(s, RST_QUALITY_BEST);
    const double t = sqrt(0.5);
    assert_near(share_at(p, 0, 0), 1 - 4 / RST_PI * t * atan(t), 0.04);
    free(p);
}

// A square from -1 to 1 of `count` by `count` cells, with every `step`th column.
static rst_mesh *make_grid(int count, int step)
{
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const size_t size = (size_t)(6 * count * (count / step)) * sizeof(rst_vec3);
    rst_vec3 *vertices = malloc(size), *next = vertices;
    assert_non_null(vertices);
    for (int y = 0; y < count; y++)
        for (int x = 0; x < count; x += step)
            for (int i = 0; i < 6; i++)
                *next++ = (rst_vec3){2 * (float)(x + corners[i][0]) / (float)count - 1,
                                     2 * (float)(y + corners[i][1]) / (float)count - 1, 0};
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rst_layout_p, {vertices, size}}, NULL);
    free(vertices);
    return mesh;
}

// Both are heavy enough for a coarse copy, in which the slats would shrink.
static void at_best_a_finely_divided_roof_hides_as_much_and_one_of_slats_half(void **state)
{
    stage *s = *state;
    light_evenly(s);
    s->settings.lens.near_plane = 1, s->settings.lens.far_plane = 20;
    const rst_material dark = matt(0.01f);
    for (int step = 1; step <= 2; step++) {
        rst_scene_destroy(s->scene);
        s->scene = rst_scene_create(NULL, NULL);
        show_square(s, 4, RST_MAT4_IDENTITY, RST_VEC3_ZERO);
        rst_mesh *roof = make_grid(800, step);
        show(s, roof, &dark, placed(12, RST_MAT4_IDENTITY, (rst_vec3){0, 0, 12}));
        rst_mesh_release(roof);
        picture *p = shares(s, RST_QUALITY_BEST);
        double mean = 0;
        for (int i = -8; i < 8; i++)
            mean += share_at(p, i / 16.0, i / 16.0) / 16;
        const double t = sqrt(0.5);
        assert_near(mean, 1 - 4 / RST_PI * t * atan(t) / step, 0.04);
        free(p);
    }
}

static void show_wall_at_x_0(stage *s, const rst_material *material)
{
    show_square(s, 50, RST_MAT4_IDENTITY, RST_VEC3_ZERO);
    show(s, s->square, material, placed(50, rst_mat4_rotation_y(RST_PI / 2 - 0.3f), RST_VEC3_ZERO));
    s->settings.lens.near_plane = 1, s->settings.lens.far_plane = 20;
}

// The wall leans away by 0.3 radians, so at its foot (1 + sin 0.3) / 2 of the sky is open.
static void the_foot_of_a_wall_sees_the_part_of_the_sky_that_it_leaves(void **state)
{
    stage *s = *state;
    light_evenly(s);
    const rst_material dark = matt(0.01f);
    show_wall_at_x_0(s, &dark);
    const double open = (1 + sin(0.3)) / 2;
    picture *normal = shares(s, RST_QUALITY_NORMAL), *best = shares(s, RST_QUALITY_BEST);
    assert_near(share_at(normal, 0.1, 0), open, 0.1);
    assert_near(share_at(normal, 3, 0), 1, 0.01);
    assert_near(share_at(best, 1, 0), open, 0.05);
    free(normal), free(best);
}

static void glass_hides_nothing(void **state)
{
    stage *s = *state;
    light_evenly(s);
    rst_material glass = matt(1);
    glass.transmission = 1;
    show_wall_at_x_0(s, &glass);
    for (rst_quality quality = RST_QUALITY_NORMAL; quality <= RST_QUALITY_BEST; quality++) {
        picture *p = shares(s, quality);
        assert_near(share_at(p, 0.2, 0), 1, 0.01);
        free(p);
    }
}

// White surfaces under even light would show no shading at all if every bounce were followed.
static void bounced_light_makes_up_for_most_of_what_white_walls_hide(void **state)
{
    stage *s = *state;
    light_evenly(s);
    const rst_material white = matt(1);
    show(s, s->square, &white, placed(6, RST_MAT4_IDENTITY, RST_VEC3_ZERO));
    show(s, s->square, &white, placed(6, rst_mat4_rotation_y(RST_PI / 2 - 0.3f), RST_VEC3_ZERO));
    for (rst_quality quality = RST_QUALITY_NORMAL; quality <= RST_QUALITY_BEST; quality++) {
        picture *p = shares(s, quality);
        assert_near(share_at(p, 0.2, 0), 0.95, 0.05);
        free(p);
    }
}

// Nearly all the light comes from 45 degrees toward +X from +Z, so a square at z = 2 shades the
// place 2 further toward -X.
static void at_best_a_sun_in_the_environment_casts_a_shadow(void **state)
{
    stage *s = *state;
    static rst_vec4 sky[64][128];
    for (int i = 0; i < 64 * 128; i++) {
        const int x = i % 128, y = i / 128;
        const float light = (x == 79 || x == 80) && (y == 31 || y == 32) ? 1000 : 0.01f;
        sky[y][x] = (rst_vec4){light, light, light, 1};
    }
    rst_environment *environment =
        rst_environment_create(s->context, (rst_image){sky, 128, 64, 0, RST_RGBA32F}, NULL);
    assert_non_null(environment);
    s->settings.environment = environment;
    show_square(s, 4, RST_MAT4_IDENTITY, RST_VEC3_ZERO);
    show_square(s, 0.75f, RST_MAT4_IDENTITY, (rst_vec3){0, 0, 2});
    picture *p = shares(s, RST_QUALITY_BEST);
    assert_near(share_at(p, -2, 0), 0, 0.03);
    assert_near(share_at(p, 2, 0), 1, 0.02);
    assert_near(share_at(p, -2, 1.2), 1, 0.02);
    free(p);
    rst_environment_destroy(environment);
}

static rst_material glowing_green(void)
{
    rst_material material = matt(0);
    material.emissive = (rst_vec3){0, 2, 0};
    return material;
}

// The wall fills (1 - sin 0.3) / 2 of the floor's sky, and is twice as bright as that in green.
static void at_best_a_glowing_wall_lights_the_floor(void **state)
{
    stage *s = *state;
    light_evenly(s);
    const rst_material green = glowing_green();
    show_wall_at_x_0(s, &green);
    picture *p = draw_with(s, s->context, RST_QUALITY_BEST);
    const rst_vec4 lit = p->light[SIZE / 2][SIZE / 2 + 3];
    assert_near((lit.y - lit.x) / 0.01, 2 * (1 - sin(0.3)) / 2, 0.2);
    free(p);
}

// A mirror at 45 degrees turns the view toward +X, where a patch glows from y = 0 to 2.
static void at_best_a_mirror_shows_what_the_camera_sees(void **state)
{
    stage *s = *state;
    light_evenly(s);
    const rst_material green = glowing_green(), mirror = rst_material_from_color(RST_WHITE, 1, 0);
    show(s, s->square, &mirror, placed(2, rst_mat4_rotation_y(RST_PI / 4), (rst_vec3){-2, 0, 0}));
    show(s, s->square, &green, placed(1, rst_mat4_rotation_y(-RST_PI / 4), (rst_vec3){2, 1, 0}));
    picture *p = draw_with(s, s->context, RST_QUALITY_BEST);
    const rst_vec4 patch = p->light[SIZE * 3 / 8][SIZE / 4],
                   sky = p->light[SIZE * 11 / 16][SIZE / 4];
    assert_near(patch.x, 0, 0.1);
    assert_near(patch.y, 2, 0.1);
    assert_near(sky.x, 1, 0.05);
    free(p);
}

// As in the test of the roof: t is the square root of a half.
static void at_best_a_wide_ground_leaves_shadows_their_detail(void **state)
{
    stage *s = *state;
    light_evenly(s);
    show_square(s, 1000, rst_mat4_rotation_x(-RST_PI / 2), RST_VEC3_ZERO);
    show_square(s, 1, rst_mat4_rotation_x(-RST_PI / 2), (rst_vec3){0, 1, 0});
    s->settings.view = rst_mat4_look_at((rst_vec3){0, 1.5f, 6}, RST_VEC3_ZERO, RST_VEC3_UP);
    s->settings.lens = (rst_lens){.field_of_view = 0.7f};
    picture *p = shares(s, RST_QUALITY_BEST);
    assert_near(share_at(p, 0, 0), 1 - 4 / RST_PI * sqrt(0.5) * atan(sqrt(0.5)), 0.1);
    free(p);
}

static void walls_shut_out_ambient_light_but_not_the_studio(void **state)
{
    stage *s = *state;
    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, NULL, NULL);
    const rst_material grey = matt(0.3f);
    show(s, cube, &grey, placed(30, RST_MAT4_IDENTITY, RST_VEC3_ZERO));
    rst_mesh_release(cube);
    s->settings.lens = (rst_lens){.field_of_view = 0.7f};
    picture *studio = shares(s, RST_QUALITY_BEST);
    light_evenly(s);
    picture *ambient = shares(s, RST_QUALITY_BEST);
    assert_near(share_at(studio, 0, 0), 1, 0.05);
    assert_near(share_at(ambient, 0, 0), 0, 0.05);
    free(studio), free(ambient);
}

static void instruction_sets_and_threads_give_the_same_bits(void **state)
{
    stage *s = *state;
    rst_mesh *torus = rst_shape_create(RST_SHAPE_TORUS, NULL, NULL);
    rst_material shiny = rst_material_from_color((rst_color){220, 150, 60, 255}, 0.5f, 0.3f);
    shiny.two_sided = true;
    for (int i = 0; i < 3; i++)
        show(s, torus, &shiny,
             placed(4, rst_mat4_rotation_x((float)i), (rst_vec3){(float)i - 1, 0, 0}));
    rst_mesh_release(torus);
    s->settings.lens = (rst_lens){.field_of_view = 0.6f};
    for (rst_quality quality = RST_QUALITY_NORMAL; quality <= RST_QUALITY_BEST; quality++) {
        picture *first = draw_with(s, s->context, quality);
        for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
            rst_context *context =
                rst_context_create(&(rst_context_desc){2 * (int32_t)isa - 1, isa}, NULL);
            picture *other = draw_with(s, context, quality);
            assert_memory_equal(first, other, sizeof *first);
            free(other);
            rst_context_destroy(context);
        }
        free(first);
    }
}

static void an_empty_scene_and_a_camera_that_faces_away_draw_nothing(void **state)
{
    stage *s = *state;
    assert_open_everywhere(s, 0);
    show_square(s, 1, RST_MAT4_IDENTITY, (rst_vec3){100, 0, 0});
    assert_open_everywhere(s, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_plane_does_not_hide_itself_at_any_slant_scale_or_lens),
        STAGE_TEST(at_best_a_roof_hides_its_form_factor_even_from_behind_the_camera),
        STAGE_TEST(at_best_a_finely_divided_roof_hides_as_much_and_one_of_slats_half),
        STAGE_TEST(the_foot_of_a_wall_sees_the_part_of_the_sky_that_it_leaves),
        STAGE_TEST(glass_hides_nothing),
        STAGE_TEST(bounced_light_makes_up_for_most_of_what_white_walls_hide),
        STAGE_TEST(at_best_a_sun_in_the_environment_casts_a_shadow),
        STAGE_TEST(at_best_a_glowing_wall_lights_the_floor),
        STAGE_TEST(at_best_a_mirror_shows_what_the_camera_sees),
        STAGE_TEST(at_best_a_wide_ground_leaves_shadows_their_detail),
        STAGE_TEST(walls_shut_out_ambient_light_but_not_the_studio),
        STAGE_TEST(instruction_sets_and_threads_give_the_same_bits),
        STAGE_TEST(an_empty_scene_and_a_camera_that_faces_away_draw_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
