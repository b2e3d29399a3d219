// Framing, and telling why a picture is blank.
#include "stage.h"

#include <rastrum/photo.h>

#include <math.h>
#include <stdlib.h>

static rst_shot front_shot(void)
{
    rst_shot shot = rst_shot_default();
    shot.azimuth = shot.elevation = 0;
    return shot;
}

static rst_mesh *mesh_of(const rst_vec3 *positions, size_t count)
{
    return rst_mesh_create(&(rst_mesh_desc){.layout = &rst_layout_p,
                                            .vertices = {positions, count * sizeof *positions}},
                           NULL);
}

static void show_primitives(stage *s, rst_primitive primitive, const rst_vec3 *positions,
                            size_t count)
{
    const rst_part part = {mesh_of(positions, count), RST_NONE, primitive};
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &part);
    node.part_count = 1;
    rst_scene_add_node(s->scene, &node);
    rst_mesh_release(part.mesh);
}

static rst_mat4 placed(float scale, float x, float y, float z)
{
    return rst_mat4_multiply(rst_mat4_scale((rst_vec3){scale, scale, scale}),
                             rst_mat4_translation((rst_vec3){x, y, z}));
}

static rst_framing photograph(stage *s, const rst_shot *shot)
{
    update(s);
    rst_photographer *photographer = rst_photographer_create(s->context, s->scene, NULL);
    const rst_render_target target = {.color = {s->colors, SIDE, SIDE}, .samples = 1};
    assert_true(rst_photographer_take(photographer, shot, &target, NULL));
    const rst_framing framing = rst_photographer_framing(photographer);
    rst_photographer_destroy(photographer);
    return framing;
}

// Nine tenths of 32 pixels reach from 1.6 to 30.4, which holds 28 centres.
static void assert_frames_the_square(stage *s, uint64_t outliers)
{
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        rst_shot shot = front_shot();
        shot.orthographic = orthographic;
        const rst_framing framing = photograph(s, &shot);
        assert_vec3_near(framing.bounds.min, -1, -1, 0, 0);
        assert_vec3_near(framing.bounds.max, 1, 1, 0, 0);
        assert_int_equal(framing.outliers, outliers);
        assert_int_equal(covered_pixels(s), 28 * 28);
    }
}

static void what_draws_nothing_is_not_framed(void **state)
{
    stage *s = *state;
    enum { COUNT = 3 * 40 };
    rst_vec3
        corners[COUNT] = {[33] = {-1, -1, 0}, {1, -1, 0}, {1, 1, 0},           [60] = {3, 3, 3},
                          {4, 4, 4},          {6, 6, 6},  [114] = {-1, -1, 0}, {1, 1, 0},
                          {-1, 1, 0},         {-3, 0, 0}, {-3, 0, 0},          {0, 2, 0}};
    show_primitives(s, RST_TRIANGLES, corners, COUNT);
    rst_context *usual = s->context;
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        s->context = rst_context_create(&(rst_context_desc){.isa = isa}, NULL);
        assert_frames_the_square(s, 0);
        rst_context_destroy(s->context);
    }
    s->context = usual;

    rst_material clear = unlit_material(1, 1, 1, 0);
    clear.alpha_mode = RST_ALPHA_BLEND;
    show(s, s->square, &clear, placed(1, 2, 0, 0));
    clear.alpha_mode = RST_ALPHA_MASK;
    clear.base_color.w = 0.4f;
    show(s, s->square, &clear, placed(1, 0, 2, 0));
    show(s, s->square, NULL, placed(0, 0, -3, 0));
    show(s, s->square, NULL, rst_mat4_scale((rst_vec3){4, 0, 0}));
    assert_frames_the_square(s, 0);
}

static void far_specks_are_left_out_and_counted(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show(s, s->square, NULL, placed(0.1f, 40, 0, 0));
    assert_frames_the_square(s, 2);
    show_primitives(s, RST_POINTS, (const rst_vec3[]){{0, 1e20f, -1e25f}}, 1);
    show_primitives(s, RST_LINES, (const rst_vec3[]){{-90, 0, 0}, {-90, 0.1f, 0}}, 2);
    assert_frames_the_square(s, 4);
}

static void a_speck_of_many_triangles_is_still_a_speck(void **state)
{
    stage *s = *state;
    enum { TRIANGLES = 70000 };
    static rst_vec3 corners[3 * TRIANGLES];
    for (int i = 0; i < 3 * TRIANGLES; i++)
        corners[i] =
            (rst_vec3){100 + 0.001f * (float)(i % 3 == 1), 0.001f * (float)(i % 3 == 2), 0};
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show_primitives(s, RST_TRIANGLES, corners, 3 * TRIANGLES);
    assert_frames_the_square(s, TRIANGLES);
}

static void a_spike_is_left_out_but_a_long_strip_is_not(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show_primitives(s, RST_TRIANGLES, (const rst_vec3[]){{0, 0, 0}, {0.1f, 0, 0}, {0, 0, -900}}, 3);
    assert_frames_the_square(s, 1);

    // Its forty slivers make it 4 wide.
    for (int i = 0; i < 20; i++)
        show(s, s->square, NULL,
             rst_mat4_multiply(rst_mat4_scale((rst_vec3){500, 0.1f, 1}),
                               placed(1, 500, 0.2f * (float)i, 0)));
    const rst_shot shot = front_shot();
    assert_near(photograph(s, &shot).bounds.max.x, 1000, 0);
}

static void strays_in_a_cloud_are_left_out(void **state)
{
    stage *s = *state;
    enum { GRID = 41, COUNT = GRID * GRID };
    static rst_vec3 points[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int column = i % GRID, row = i / GRID;
        points[i] = (rst_vec3){(float)column / 20 - 1, (float)row / 20 - 1, 0};
    }
    for (int i = 0; i < 30; i++)
        points[500 + 7 * i] = (rst_vec3){(float)(50 + i), 0, (float)(-100 * i)};
    show_primitives(s, RST_POINTS, points, COUNT);
    const rst_shot shot = front_shot();
    const rst_framing framing = photograph(s, &shot);
    assert_vec3_near(framing.bounds.min, -1, -1, 0, 0);
    assert_vec3_near(framing.bounds.max, 1, 1, 0, 0);
    assert_int_equal(framing.outliers, 30);
}

static void assert_bounds_the_square(stage *s, uint64_t outliers)
{
    const rst_shot shot = front_shot();
    const rst_framing framing = photograph(s, &shot);
    assert_vec3_near(framing.bounds.min, -1, -1, 0, 0);
    assert_vec3_near(framing.bounds.max, 1, 1, 0, 0);
    assert_int_equal(framing.outliers, outliers);
    assert_false(framing.scattered);
}

static void a_heap_of_points_counts_as_one(void **state)
{
    enum { GRID = 21, CLOUD = GRID * GRID, HEAP = 1500 };
    static rst_vec3 points[CLOUD + HEAP];
    for (int i = 0; i < CLOUD + HEAP; i++) {
        const int column = i % GRID, row = i / GRID;
        points[i] = i < CLOUD ? (rst_vec3){(float)column / 10 - 1, (float)row / 10 - 1, 0}
                              : (rst_vec3){-40, 7, 0};
    }
    show_primitives(*state, RST_POINTS, points, CLOUD + HEAP);
    assert_bounds_the_square(*state, HEAP);
}

static void a_stray_vertex_of_most_facets_is_left_out(void **state)
{
    stage *s = *state;
    const rst_vec3 ring[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, stray = {150, 0, -30};
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    for (int i = 0; i < 4; i++) {
        rst_vec3 corners[3];
        corners[i % 3] = stray;
        corners[(i + 1) % 3] = ring[i];
        corners[(i + 2) % 3] = ring[(i + 1) % 4];
        show_primitives(s, RST_TRIANGLES, corners, 3);
    }
    assert_bounds_the_square(s, 4);
}

static void a_line_to_a_stray_point_is_left_out(void **state)
{
    stage *s = *state;
    const rst_vec3 ends[] = {{-1, -1, 0}, {1, 1, 0}, {1, -1, 0},
                             {-1, 1, 0},  {1, 1, 0}, {500, 90, 0}};
    show_primitives(s, RST_LINES, ends, COUNT_OF(ends));
    assert_bounds_the_square(s, 1);
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show_primitives(s, RST_LINES, (const rst_vec3[]){{0, -700, 0}, {0, 0, 0}}, 2);
    assert_bounds_the_square(s, 2);
}

static void the_farther_a_stray_the_larger_it_may_be(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    const int32_t stray = show(s, s->square, NULL, placed(0.125f, 12, 0, 0));
    assert_frames_the_square(s, 2);
    s->scene->nodes[stray].matrix = placed(0.375f, 120, 0, 0);
    assert_frames_the_square(s, 2);
    s->scene->nodes[stray].matrix = placed(0.375f, 60, 0, 0);
    const rst_shot shot = front_shot();
    assert_int_equal(photograph(s, &shot).outliers, 0);
}

static void a_corrupt_facet_of_any_magnitude_is_left_out(void **state)
{
    stage *s = *state;
    const rst_vec3 far = {1e30f, 1e30f, 1e30f};
    const rst_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0},
                                {-1, 1, 0},  far,        far,       far};
    show_primitives(s, RST_TRIANGLES, corners, COUNT_OF(corners));
    assert_frames_the_square(s, 0);
    const rst_shot shot = rst_shot_default();
    photograph(s, &shot);
    assert_true(covered_pixels(s) > 300);
}

static void what_is_near_or_large_is_no_outlier(void **state)
{
    stage *s = *state;
    const rst_shot shot = front_shot();
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    const int32_t other = show(s, s->square, NULL, RST_MAT4_IDENTITY);
    static const float scales_and_places[][2] = {{0.125f, 8}, {0.5f, 500}, {500, 0}};
    for (size_t i = 0; i < COUNT_OF(scales_and_places); i++) {
        const float scale = scales_and_places[i][0], x = scales_and_places[i][1];
        s->scene->nodes[other].matrix = placed(scale, x, 0, 0);
        const rst_framing framing = photograph(s, &shot);
        assert_near(framing.bounds.max.x, x + scale, 0);
        assert_int_equal(framing.outliers, 0);
        assert_int_equal(framing.scattered, x == 500);
    }
}

static void the_front_and_any_up_are_honoured(void **state)
{
    stage *s = *state;
    const rst_material one_sided = unlit_material(1, 1, 1, 1);
    const int32_t node = show(s, s->square, &one_sided, rst_mat4_rotation_y(RST_PI));
    const rst_shot shot = front_shot();
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 0);
    s->scene->front = (rst_vec3){0, 0, -1};
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 28 * 28);

    s->scene->nodes[node].matrix = rst_mat4_rotation_x(0.5f);
    s->scene->front = (rst_vec3){0};
    s->scene->up = (rst_vec3){0, 3 * cosf(0.5f), 3 * sinf(0.5f)};
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 28 * 28);
}

static void a_placed_camera_sees_through_its_field_of_view_or_intrinsics(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    rst_shot shot = rst_shot_default();
    shot.viewpoint = RST_VIEWPOINT_PLACED;
    shot.position[2] = 4;
    shot.field_of_view = 90;
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 8 * 8);

    // A unit at a depth of 4 is fx / 4 pixels: columns 2 to 13, and rows 18 to 21.
    shot.intrinsics = (rst_intrinsics){24, 8, 8, 20};
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 12 * 4);
    assert_true(s->colors[18][2].a && s->colors[21][13].a);

    // Fitted, nine tenths of the 8 pixels to the left edge hold 7 centres, and a third as much 2.
    shot.viewpoint = RST_VIEWPOINT_FITTED;
    shot.azimuth = shot.elevation = 0;
    photograph(s, &shot);
    assert_int_equal(covered_pixels(s), 14 * 4);
}

// A NULL `cause` expects to see something.
static void expect_blank(stage *s, const rst_shot *shot, const char *cause)
{
    update(s);
    rst_photographer *photographer = rst_photographer_create(s->context, s->scene, NULL);
    assert_true(rst_photographer_frame(photographer, shot, (rst_series){0}, 160, 160, NULL));
    assert_int_equal(rst_photographer_sees(photographer, shot, &s->error), !cause);
    rst_photographer_destroy(photographer);
    if (!cause) return;
    assert_int_equal(s->error.code, RST_ERROR_BLANK);
    assert_contains(s->error.message, cause);
}

static void a_blank_picture_has_a_cause(void **state)
{
    stage *s = *state;
    rst_shot shot = front_shot();
    shot.render.shadows = true;
    expect_blank(s, &shot, "hidden or empty");
    const rst_material white = unlit_material(1, 1, 1, 1);
    const int32_t node = show(s, s->square, &white, RST_MAT4_IDENTITY);
    rst_material *material = s->scene->materials;
    expect_blank(s, &shot, NULL);

    shot.azimuth = 160;
    expect_blank(s, &shot, "culled");
    assert_false(material->two_sided);
    shot.azimuth = 90;
    expect_blank(s, &shot, "edge on");
    shot.viewpoint = RST_VIEWPOINT_PLACED;
    shot.position[2] = 5;
    shot.focal_point[2] = 6;
    expect_blank(s, &shot, "faces away");

    shot = front_shot();
    s->scene->nodes[node].scale = (rst_vec3){0};
    expect_blank(s, &shot, "scale is 0");
    s->scene->nodes[node].scale = (rst_vec3){1, 1, 1};
    material->alpha_mode = RST_ALPHA_BLEND;
    material->base_color.w = 0;
    expect_blank(s, &shot, "opacity is 0");
    material->base_color.w = 0.0015f; // Too faint, though a second face behind it would show.
    show(s, s->square, NULL, rst_mat4_rotation_y(RST_PI));
    s->scene->parts[1].material = 0;
    expect_blank(s, &shot, "alpha of its texture or colour");
    material = s->scene->materials;
    material->base_color.w = 1;
    material->maps[RST_MAP_BASE_COLOR].texture =
        make_texture(&(rst_color){0}, 1, 1, RST_TEXTURE_SRGB8);
    expect_blank(s, &shot, "alpha of its texture");
}

static void *allocate_until(void *allowance, size_t size)
{
    return (*(int *)allowance)-- > 0 ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void running_out_of_memory_is_an_error(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    update(s);
    const rst_shot shot = front_shot();
    bool seen = false;
    for (int allowed = 0; !seen; allowed++) {
        int allowance = allowed;
        const rst_context_desc desc = {1, .allocator = {allocate_until, release, &allowance}};
        rst_context *context = rst_context_create(&desc, &s->error);
        rst_photographer *photographer =
            context ? rst_photographer_create(context, s->scene, &s->error) : NULL;
        const rst_render_target target = {.color = {s->colors, SIDE, SIDE}};
        seen = photographer && rst_photographer_take(photographer, &shot, &target, &s->error) &&
               rst_photographer_sees(photographer, &shot, &s->error);
        if (!seen) assert_int_equal(s->error.code, RST_ERROR_MEMORY);
        rst_photographer_destroy(photographer);
        rst_context_destroy(context);
    }
}

static void a_bad_shot_names_its_field(void **state)
{
    stage *s = *state;
    rst_shot shots[7];
    for (size_t i = 0; i < COUNT_OF(shots); i++)
        shots[i] = rst_shot_default();
    shots[0].azimuth = NAN;
    shots[1].viewpoint = RST_VIEWPOINT_PLACED;
    shots[2].viewpoint = RST_VIEWPOINT_CAMERA;
    shots[3].field_of_view = 180;
    shots[4].zoom = 0;
    shots[5].intrinsics.fx = 1;
    shots[6].clip = 0;
    static const char *const fields[] = {"azimuth", "focal_point", "camera", "field_of_view",
                                         "zoom",    "intrinsics",  "clip"};
    const rst_image image = {s->colors, SIDE, SIDE};
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        assert_false(rst_photograph(s->context, s->scene, &shots[i], image, &s->error));
        assert_contains(s->error.message, fields[i]);
    }
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    assert_false(rst_photograph(s->context, s->scene, NULL, image, &s->error));
    assert_contains(s->error.message, "rst_scene_update");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(what_draws_nothing_is_not_framed),
        STAGE_TEST(far_specks_are_left_out_and_counted),
        STAGE_TEST(a_speck_of_many_triangles_is_still_a_speck),
        STAGE_TEST(a_spike_is_left_out_but_a_long_strip_is_not),
        STAGE_TEST(strays_in_a_cloud_are_left_out),
        STAGE_TEST(a_heap_of_points_counts_as_one),
        STAGE_TEST(a_stray_vertex_of_most_facets_is_left_out),
        STAGE_TEST(a_line_to_a_stray_point_is_left_out),
        STAGE_TEST(the_farther_a_stray_the_larger_it_may_be),
        STAGE_TEST(a_corrupt_facet_of_any_magnitude_is_left_out),
        STAGE_TEST(what_is_near_or_large_is_no_outlier),
        STAGE_TEST(the_front_and_any_up_are_honoured),
        STAGE_TEST(a_placed_camera_sees_through_its_field_of_view_or_intrinsics),
        STAGE_TEST(a_blank_picture_has_a_cause),
        STAGE_TEST(running_out_of_memory_is_an_error),
        STAGE_TEST(a_bad_shot_names_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
