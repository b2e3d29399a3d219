// What a picture may hold besides finished colours: linear light, normals and edges. And how the
// best quality samples it.
#include "stage.h"

#include <math.h>
#include <stdlib.h>

static void a_float_image_holds_exposed_light_without_the_curve(void **state)
{
    stage *s = *state;
    rst_material glow = rst_material_from_color(RST_BLACK, 0, 1);
    glow.emissive = (rst_vec3){20, 1, 0.25f};
    show(s, s->square, &glow, RST_MAT4_IDENTITY);
    s->settings.studio = 0;
    s->settings.exposure = 1;
    for (rst_quality quality = RST_QUALITY_DRAFT; quality <= RST_QUALITY_BEST; quality++) {
        rst_vec4 light[SIDE][SIDE];
        s->settings.quality = quality;
        render_to(s, (rst_render_target){.color = {light, SIDE, SIDE, 0, RST_RGBA32F},
                                         .background = {188, 0, 255, 255}});
        const rst_vec4 lit = light[MIDDLE][MIDDLE], behind = light[0][0];
        assert_vec3_near(((rst_vec3){lit.x, lit.y, lit.z}), 40, 2, 0.5, 1e-4);
        assert_vec3_near(((rst_vec3){behind.x, behind.y, behind.z}), 0.503, 0, 1, 1e-3);
        assert_true(lit.w == 1 && behind.w == 1);
    }
}

static void normals_are_in_view_space_and_need_no_colour(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 0, 0, 1}, rst_mat4_rotation_y(0.5f));
    s->settings.view = rst_mat4_multiply(rst_mat4_rotation_z(RST_PI / 2), s->settings.view);
    render_to(s, (rst_render_target){.normals = {s->colors, SIDE, SIDE}});
    assert_color_near(color_at(s, 0, 0), 127.5, 127.5 * (1 + sin(0.5)), 127.5 * (1 + cos(0.5)), 255,
                      1);
    assert_color_near(color_at(s, 3, 3), 0, 0, 0, 0, 0);
}

// ---- The best quality -------------------------------------------------------------------------

static void the_best_quality_covers_a_pixel_in_eighths_and_keeps_ids_at_its_centre(void **state)
{
    stage *s = *state;
    // Its right edge is three eighths of the way across a pixel.
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, at(3.0f / 32, 0, 0));
    s->settings.quality = RST_QUALITY_BEST;
    render_to(s, (rst_render_target){.color = {s->colors, SIDE, SIDE, 0, RST_BGRA8},
                                     .depth = {s->depths, SIDE, SIDE, 0, RST_FLOAT32},
                                     .ids = {s->ids, SIDE, SIDE, 0, RST_UINT32},
                                     .background = {0, 0, 255, 255}});
    assert_color_near(s->colors[MIDDLE][MIDDLE + 4], 255, 95.6, 95.6, 255, 1);
    assert_color_near(s->colors[MIDDLE][MIDDLE - 4], 255, 159.4, 159.4, 255, 1);
    assert_true(s->ids[MIDDLE][MIDDLE + 4] == 0 && s->ids[MIDDLE][MIDDLE - 4] == 1);
    assert_near(s->depths[MIDDLE][MIDDLE - 4], 10, 1e-4);
}

static void points_keep_their_size_at_the_best_quality(void **state)
{
    stage *s = *state;
    const rst_vec3 point = {0, 0, 0};
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rst_layout_p, RST_BYTES(point)}, NULL);
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){mesh, RST_NONE, RST_POINTS});
    node.part_count = 1;
    rst_scene_add_node(s->scene, &node);
    rst_mesh_release(mesh);
    s->settings.quality = RST_QUALITY_BEST;
    render_to(s, (rst_render_target){.color = {s->colors, SIDE, SIDE}});
    assert_int_equal(covered_pixels(s), 4);
    assert_int_equal(color_at(s, 0, 0).a, 255);
}

// Too wide for one tile. Everything lies on whole pixels, so each has one right colour.
static void tiles_join_without_a_seam(void **state)
{
    enum { WIDTH = 4200, HEIGHT = 8 };
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 0, 0, 0.5f},
               rst_mat4_multiply(rst_mat4_scale((rst_vec3){1500, 100, 1}), at(100, 0, 0)));
    rst_color(*rows)[WIDTH] = calloc(HEIGHT, sizeof *rows);
    for (int variant = 0; variant < 4; variant++) {
        s->settings.quality = variant & 1 ? RST_QUALITY_BEST : RST_QUALITY_DRAFT;
        s->settings.edges = variant & 2;
        s->settings.studio = 0;
        render_to(s, (rst_render_target){.color = {rows, WIDTH, HEIGHT}});
        for (int x = 0; x < WIDTH; x++) {
            const bool inside = x >= 700 && x < 3700;
            const bool on_line =
                s->settings.edges && (x == 699 || x == 700 || x == 3699 || x == 3700);
            if (on_line)
                assert_true(rows[3][x].r < 100 && rows[3][x].a > 100);
            else
                assert_color_near(rows[3][x], inside * 127.5, 0, 0, inside * 127.5, 0.5);
        }
    }
    free(rows);
}

static bool allow_some(void *user, const char *activity, float done)
{
    (void)activity, (void)done;
    int *left = user;
    return (*left)-- > 0;
}

static void the_best_quality_can_be_cancelled_and_the_renderer_used_again(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show_unlit(s, (rst_vec4){1, 0, 0, 0.5f}, at(1, 0, 1));
    s->settings.quality = RST_QUALITY_BEST;
    const rst_render_target target = {.color = {s->colors, SIDE, SIDE}};
    render_to(s, target);
    const stage whole = *s;
    int left = 3;
    rst_context_set_progress(s->context, (rst_progress){allow_some, &left});
    assert_false(rst_renderer_render(s->renderer, s->scene, &s->settings, &target, &s->error));
    assert_int_equal(s->error.code, RST_ERROR_CANCELLED);
    rst_context_set_progress(s->context, (rst_progress){0});
    render_to(s, target);
    assert_memory_equal(whole.colors, s->colors, sizeof s->colors);
}

// ---- Edges ------------------------------------------------------------------------------------

// Two white squares that meet along x = 0, where their normals differ by an angle.
static void show_fold(stage *s, float degrees)
{
    for (int side = -1; side <= 1; side += 2)
        show_unlit(s, (rst_vec4){1, 1, 1, 1},
                   rst_mat4_multiply(sized_at(3, 3 * (float)side, 0, 0),
                                     rst_mat4_rotation_y((float)side * degrees * RST_PI / 360)));
    s->settings.edges = true;
}

// A line is a pixel wide and nine tenths black, and here lies between two pixels.
#define HALF_INKED (255 * 0.55)

static void a_crease_and_an_outline_get_a_line_and_nothing_else_does(void **state)
{
    stage *s = *state;
    show_fold(s, 30);
    render(s);
    for (int x = 0; x < SIDE; x++)
        assert_near(s->colors[MIDDLE][x].g, x == MIDDLE - 1 || x == MIDDLE ? HALF_INKED : 255, 1);
    assert_near(color_at(s, 2, 2.9).g, HALF_INKED, 1);
    assert_color_near(color_at(s, 2, 3.1), 0, 0, 0, 255 - HALF_INKED, 1);
    assert_int_equal(color_at(s, 2, 3.4).a, 0);
}

static void the_facets_of_a_round_shape_get_no_line(void **state)
{
    stage *s = *state;
    show_fold(s, 22.5f);
    render(s);
    for (int x = 0; x < SIDE; x++)
        assert_int_equal(s->colors[MIDDLE][x].g, 255);
}

static void a_step_between_parallel_faces_gets_a_line_in_a_pass_of_the_callers_too(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, sized_at(8, 0, 0, -1));
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, RST_MAT4_IDENTITY);
    s->settings.edges = true;
    s->settings.lens = (rst_lens){.field_of_view = 2 * atanf(0.4f)};
    update(s);
    assert_true(rst_renderer_prepare(s->renderer, s->scene, &s->settings, SIDE, SIDE, NULL));
    rst_begin(s->context, &(rst_pass_desc){.color = {s->colors, SIDE, SIDE}});
    rst_renderer_draw(s->renderer);
    assert_true(rst_end(s->context, NULL));
    for (int x = MIDDLE; x < SIDE; x++)
        assert_near(s->colors[MIDDLE][x].g, x == MIDDLE + 3 || x == MIDDLE + 4 ? HALF_INKED : 255,
                    1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_float_image_holds_exposed_light_without_the_curve),
        STAGE_TEST(normals_are_in_view_space_and_need_no_colour),
        STAGE_TEST(the_best_quality_covers_a_pixel_in_eighths_and_keeps_ids_at_its_centre),
        STAGE_TEST(points_keep_their_size_at_the_best_quality),
        STAGE_TEST(tiles_join_without_a_seam),
        STAGE_TEST(the_best_quality_can_be_cancelled_and_the_renderer_used_again),
        STAGE_TEST(a_crease_and_an_outline_get_a_line_and_nothing_else_does),
        STAGE_TEST(the_facets_of_a_round_shape_get_no_line),
        STAGE_TEST(a_step_between_parallel_faces_gets_a_line_in_a_pass_of_the_callers_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
