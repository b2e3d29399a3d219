// Drawing whole scenes: culling, lights, and the depth and id images.
#include "stage.h"

#include <math.h>

static void depth_and_ids_see_through_what_is_mostly_clear(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, rst_mat4_scale((rst_vec3){3, 1, 1}));
    show_unlit(s, (rst_vec4){1, 1, 1, 0.49f}, at(-2, 0, 1));
    show_unlit(s, (rst_vec4){1, 1, 1, 0.5f}, at(2, 0, 1));
    render(s);
    assert_int_equal(s->ids[MIDDLE][MIDDLE - 8], 1);
    assert_near(s->depths[MIDDLE][MIDDLE - 8], 10, 1e-5);
    assert_int_equal(s->ids[MIDDLE][MIDDLE + 8], 3);
    assert_near(s->depths[MIDDLE][MIDDLE + 8], 9, 1e-5);
    assert_int_equal(s->ids[0][0], 0);
    assert_near(s->depths[0][0], 0, 0);
}

// Solid parts are drawn from near to far, which must not change who wins where they coincide.
static void of_coinciding_parts_the_later_shows_whatever_their_boxes(void **state)
{
    stage *s = *state;
    // A square at z = 0, and a speck beside it that stretches the box along z.
    const rst_material material = unlit_material(1, 1, 1, 1);
    static const rst_vertex_layout layout = {sizeof(rst_vec3), {{RST_FLOAT3, 0}}};
    random_state random = {15};
    uint32_t expected[SIDE][SIDE] = {{0}};
    int32_t levels[SIDE][SIDE] = {{0}};
    for (int i = 0; i < 60; i++) {
        const float z = random_float(&random, -0.9f, 0.9f);
        const rst_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0},
                                    {0, 1, 0}, {0, 0, z}, {0, 0, z}, {0, 0, z}};
        rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&layout, RST_BYTES(corners)}, NULL);
        const int32_t x = random_int(&random, 0, 12), y = random_int(&random, 0, 12),
                      level = random_int(&random, 1, 3);
        const int32_t node =
            show(s, mesh, &material, at((float)x / 4, (float)y / 4, (float)(2 * level)));
        rst_mesh_release(mesh);
        for (int32_t k = 0; k < 16; k++) {
            const int32_t column = MIDDLE + x + k % 4, row = MIDDLE - 1 - y - k / 4;
            if (level < levels[row][column]) continue;
            levels[row][column] = level;
            expected[row][column] = (uint32_t)node + 1;
        }
    }
    render(s);
    assert_memory_equal(s->ids, expected, sizeof expected);
}

// The plane z = x, from 10 away: along the ray (t, 0, -1), the depth d has 10 - d = t * d.
static void depth_is_the_distance_along_the_axis_at_pixel_centres(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL,
         rst_mat4_multiply(rst_mat4_scale_uniform(7), rst_mat4_rotation_y(-RST_PI_OVER_4)));
    s->settings.lens = (rst_lens){.field_of_view = 0.5f};
    update(s);
    const rst_render_target target = {.color = {s->colors, SIDE, SIDE},
                                      .depth = {s->depths, SIDE, SIDE, 0, RST_FLOAT32}};
    assert_true(rst_renderer_render(s->renderer, s->scene, &s->settings, &target, NULL));
    for (int x = 0; x < SIDE; x++)
        assert_near(s->depths[5][x], 10 / (1 + tan(0.25) * ((x + 0.5) / MIDDLE - 1)), 1e-3);
}

static void ids_agree_with_rays(void **state)
{
    stage *s = *state;
    random_state random = {4};
    for (int i = 0; i < 12; i++) {
        const float x = random_float(&random, -2, 2), y = random_float(&random, -2, 2);
        const rst_mat4 turn = rst_mat4_rotation_y(random_float(&random, -3, 3));
        show_unlit(s, (rst_vec4){1, 1, 1, 1}, rst_mat4_multiply(turn, at(x, y, (float)i / 3)));
    }
    s->settings.lens = (rst_lens){.field_of_view = 0.7f};
    render(s);
    const rst_mat4 projection = rst_renderer_projection(s->renderer, false);
    int hits = 0, disagreements = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const rst_ray ray = rst_camera_ray((rst_viewport){0, 0, SIDE, SIDE, 0, 1},
                                           (rst_vec2){(float)x + 0.5f, (float)y + 0.5f}, projection,
                                           s->settings.view);
        rst_hit hit = {.node = RST_NONE};
        hits += rst_scene_pick(s->scene, ray, &hit);
        disagreements += (uint32_t)(hit.node + 1) != s->ids[y][x];
    }
    assert_true(hits > 200);
    // Snapping moves an edge by up to 1/512 pixel, which a few centres may fall within.
    assert_in_range(disagreements, 0, 2);
}

static void only_what_is_out_of_view_is_culled(void **state)
{
    stage *s = *state;
    // At a distance of 10 this lens sees 4 to each side.
    s->settings.lens = (rst_lens){2 * atanf(0.4f), 0, 1, 30};
    const rst_vec3 seen[] = {{4.8f, 0, 0}, {-4.8f, 0, 0}, {0, 4.8f, 0}, {0, -4.8f, 0}, {0, 0, -19}};
    const rst_vec3 unseen[] = {{6, 0, 0},  {-6, 0, 0},   {0, 6, 0},  {0, -6, 0},
                               {0, 0, 11}, {0, 0, 9.5f}, {0, 0, -21}};
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        show(s, s->square, NULL, rst_mat4_translation(seen[i]));
    for (size_t i = 0; i < COUNT_OF(unseen); i++)
        show(s, s->square, NULL, rst_mat4_translation(unseen[i]));
    render(s);
    assert_int_equal(rst_renderer_statistics(s->renderer).drawn, COUNT_OF(seen));
    assert_int_equal(rst_renderer_statistics(s->renderer).culled, COUNT_OF(unseen));
    assert_int_equal(s->ids[MIDDLE][SIDE - 1], 1);
    assert_int_equal(s->ids[MIDDLE][MIDDLE], 5);
}

static void instances_look_like_so_many_nodes_even_when_mirrored(void **state)
{
    enum { COUNT = 20 * 20 };
    stage *s = *state;
    rst_mat4 instances[COUNT];
    const rst_material material = rst_material_from_color(RST_ORANGE, 0, 0.5f);
    show(s, s->square, &material, RST_MAT4_IDENTITY);
    rst_node node = s->scene->nodes[0];
    for (int i = 0; i < COUNT; i++) {
        const int column = i % 20, row = i / 20;
        const rst_mat4 size =
            rst_mat4_scale((rst_vec3){i > 300 && i % 3 ? -0.125f : 0.125f, 0.125f, 1});
        instances[i] =
            rst_mat4_multiply(size, at((float)column / 4 - 2.375f, (float)row / 4 - 2.375f, 0));
    }
    render(s);
    const rst_color single = color_at(s, 0, 0);
    s->scene->nodes[0].hidden = true;
    node.instances = instances;
    node.instance_count = COUNT;
    rst_scene_add_node(s->scene, &node);
    render(s);
    assert_int_equal(covered_pixels(s), COUNT);
    assert_color_near(color_at(s, 2.4, 2.4), single.r, single.g, single.b, 255, 0);
    assert_color_near(color_at(s, 2.1, 2.4), single.r, single.g, single.b, 255, 0);
}

static void a_part_without_material_takes_the_default_colour_on_both_sides(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, at(-2, 0, 0));
    show(s, s->square, NULL, rst_mat4_multiply(rst_mat4_rotation_y(RST_PI), at(2, 0, 0)));
    render(s);
    const rst_color grey = color_at(s, -2, 0);
    assert_in_range(grey.r, 160, 220);
    assert_color_near(color_at(s, 2, 0), grey.r, grey.r, grey.r, 255, 1);

    s->settings.default_color = RST_RED;
    render(s);
    assert_true(color_at(s, 2, 0).r > 200 && color_at(s, 2, 0).g < 40);
}

static void the_studio_follows_the_camera(void **state)
{
    stage *s = *state;
    const rst_material material = rst_material_from_color(RST_GOLD, 1, 0.3f);
    const rst_mat4 turn = rst_mat4_from_yaw_pitch_roll(2, 1, 0.5f);
    show(s, s->square, &material, rst_mat4_rotation_x(-0.4f));
    render(s);
    const rst_color before = color_at(s, 0, 0);
    s->scene->nodes[0].matrix = rst_mat4_multiply(s->scene->nodes[0].matrix, turn);
    s->settings.view = rst_mat4_multiply(rst_mat4_transpose(turn), s->settings.view);
    render(s);
    assert_color_near(color_at(s, 0, 0), before.r, before.g, before.b, 255, 1);
}

// Fully rough and white, lit and seen head on: 0.96 diffuse and 0.04 / 4 specular.
#define HEAD_ON 0.97

static void a_light_moves_with_its_node_and_is_limited_if_blinding(void **state)
{
    stage *s = *state;
    show_white_wall(s, RST_MAT4_IDENTITY);
    const int32_t holder =
        rst_scene_add_object(s->scene, RST_NONE, NULL, NULL,
                             rst_mat4_multiply(rst_mat4_scale_uniform(2), at(0.125f, -0.125f, 0)));
    rst_light light = rst_light_default(RST_LIGHT_SPOT);
    light.position.z = 1;
    rst_scene_add_light(s->scene, holder, &light);
    render(s);
    assert_near(color_at(s, 0, 0).r, srgb_level(HEAD_ON / 4), 1);

    s->scene->lights[0].light.intensity = 50000;
    render(s);
    assert_in_range(color_at(s, 0, 0).r, 180, 240);
    s->settings.limit_scene_lights = false;
    render(s);
    assert_int_equal(color_at(s, 0, 0).r, 255);
    s->scene->nodes[holder].hidden = true;
    render(s);
    assert_color_near(color_at(s, 0, 0), 0, 0, 0, 255, 0);
}

static void among_many_lights_each_part_gets_its_own(void **state)
{
    stage *s = *state;
    s->settings.limit_scene_lights = false;
    for (int i = 0; i < 64; i++) {
        const int column = i % 8, row = i / 8;
        const rst_mat4 place = at((float)column - 3.375f, (float)row - 3.375f, 0);
        rst_light light = rst_light_default(RST_LIGHT_SPOT);
        light.position.z = 0.5f;
        light.intensity = RST_PI / 8;
        show_white_wall(s, rst_mat4_multiply(rst_mat4_scale_uniform(0.25f), place));
        rst_scene_add_light(s->scene, rst_scene_add_object(s->scene, RST_NONE, NULL, NULL, place),
                            &light);
    }
    render(s);
    for (int y = 1; y < SIDE; y += 4)
        for (int x = 2; x < SIDE; x += 4)
            assert_near(s->colors[y][x].r, srgb_level(HEAD_ON / 2), 1);
}

static void a_wireframe_shows_the_edges_of_back_faces_too(void **state)
{
    stage *s = *state;
    const rst_mat4 turned = rst_mat4_scale((rst_vec3){-3.125f, 3.125f, -1});
    show_unlit(s, (rst_vec4){0, 1, 0, 1}, turned);
    s->settings.wireframe = true;
    render(s);
    assert_color_near(color_at(s, 3.125, 1), 0, 255, 0, 255, 0);
    assert_color_near(color_at(s, 2, 1), 0, 0, 0, 0, 0);
    assert_in_range(covered_pixels(s), 5 * 25 - 5, 5 * 25 + 5);
}

static void points_are_two_pixels_wide_even_at_the_border(void **state)
{
    stage *s = *state;
    const rst_vec3 points[] = {{0, 0, 0}};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_p, .vertices = RST_BYTES(points)}, NULL);
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){mesh, RST_NONE, RST_POINTS});
    node.part_count = 1;
    rst_scene_add_node(s->scene, &node);
    node.translation.x = 4.05f;
    rst_scene_add_node(s->scene, &node);
    rst_mesh_release(mesh);
    render(s);
    assert_int_equal(covered_pixels(s), 4 + 2);
}

static void a_scene_shares_a_pass_with_other_draws_in_either_depth_direction(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 0, 0, 1}, RST_MAT4_IDENTITY);
    s->settings.lens = (rst_lens){.field_of_view = 2 * atanf(0.4f)};
    update(s);
    for (int reverse_z = 0; reverse_z < 2; reverse_z++) {
        assert_true(rst_renderer_prepare(s->renderer, s->scene, &s->settings, SIDE, SIDE, NULL));
        rst_pbr_effect effect = rst_pbr_effect_default();
        effect.material = unlit_material(0, 0, 1, 1);
        effect.world = rst_mat4_multiply(rst_mat4_scale_uniform(2), rst_mat4_rotation_y(0.5f));
        effect.view = s->settings.view;
        effect.projection = rst_renderer_projection(s->renderer, reverse_z);
        rst_begin(s->context,
                  &(rst_pass_desc){.color = {s->colors, SIDE, SIDE}, .reverse_z = reverse_z});
        rst_renderer_draw(s->renderer);
        rst_draw_pbr(s->context, &effect, &(rst_geometry){.mesh = s->square}, NULL);
        assert_true(rst_end(s->context, NULL));
        assert_color_near(color_at(s, -0.5, 0), 0, 0, 255, 255, 0);
        assert_color_near(color_at(s, 0.5, 0), 255, 0, 0, 255, 0);
    }
}

static void assert_render_fails(stage *s, rst_render_target target, const char *message)
{
    assert_false(rst_renderer_render(s->renderer, s->scene, &s->settings, &target, &s->error));
    assert_contains(s->error.message, message);
}

static void bad_requests_are_named_and_an_empty_scene_is_not_one(void **state)
{
    stage *s = *state;
    const rst_render_settings sound = s->settings;
    rst_render_target target = {.color = {s->colors, SIDE, SIDE}, .background = RST_BLUE};
    s->settings.shadows = true;
    assert_true(rst_renderer_render(s->renderer, s->scene, &s->settings, &target, NULL));
    assert_color_near(color_at(s, 0, 0), 0, 0, 255, 255, 0);

    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    assert_render_fails(s, target, "rst_scene_update");
    update(s);
    s->settings.view = rst_mat4_look_at(RST_VEC3_ONE, RST_VEC3_ONE, RST_VEC3_UP);
    assert_render_fails(s, target, "view matrix");
    s->settings = sound, s->settings.lens.height = 0;
    assert_render_fails(s, target, "height");
    s->settings = sound, s->settings.lens = (rst_lens){1, 0, 5, 2};
    assert_render_fails(s, target, "far plane");
    s->settings = sound;
    assert_render_fails(s, (rst_render_target){0}, "no image");
    target.ids = (rst_image){s->ids, SIDE, 1, 0, RST_UINT32};
    assert_render_fails(s, target, "differ in size");
    target = (rst_render_target){.normals = {s->depths, SIDE, SIDE, 0, RST_FLOAT32}};
    assert_render_fails(s, target, "normals cannot be RST_FLOAT32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(depth_and_ids_see_through_what_is_mostly_clear),
        STAGE_TEST(of_coinciding_parts_the_later_shows_whatever_their_boxes),
        STAGE_TEST(depth_is_the_distance_along_the_axis_at_pixel_centres),
        STAGE_TEST(ids_agree_with_rays),
        STAGE_TEST(only_what_is_out_of_view_is_culled),
        STAGE_TEST(instances_look_like_so_many_nodes_even_when_mirrored),
        STAGE_TEST(a_part_without_material_takes_the_default_colour_on_both_sides),
        STAGE_TEST(the_studio_follows_the_camera),
        STAGE_TEST(a_light_moves_with_its_node_and_is_limited_if_blinding),
        STAGE_TEST(among_many_lights_each_part_gets_its_own),
        STAGE_TEST(a_wireframe_shows_the_edges_of_back_faces_too),
        STAGE_TEST(points_are_two_pixels_wide_even_at_the_border),
        STAGE_TEST(a_scene_shares_a_pass_with_other_draws_in_either_depth_direction),
        STAGE_TEST(bad_requests_are_named_and_an_empty_scene_is_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
