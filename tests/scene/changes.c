// Updates and pictures that skip what has not changed or is not seen, against those that skip
// nothing.
#include "jumble.h"

#include <math.h>
#include <string.h>

enum { RAYS = 40 };

// A failed update keeps nothing, so the next one does all the work.
static void update_afresh(rst_scene *scene)
{
    rst_scene_select_variant(scene, 99);
    assert_false(rst_scene_update(scene, NULL, NULL));
    assert_true(rst_scene_update(scene, NULL, NULL));
}

static void assert_same_worlds(const rst_scene *scene, const rst_scene *expected)
{
    for (int32_t i = 0; i < scene->node_count; i++)
        assert_memory_equal(&scene->nodes[i].world, &expected->nodes[i].world, sizeof(rst_mat4));
}

// A new renderer has no reason to build a hierarchy.
static void assert_same_picture(stage *s, const rst_scene *scene, const rst_scene *expected)
{
    static rst_color colors[2][SIDE][SIDE];
    static uint32_t ids[2][SIDE][SIDE];
    rst_renderer *renderers[] = {s->renderer, rst_renderer_create(s->context, NULL)};
    rst_render_statistics statistics[2];
    for (int i = 0; i < 2; i++) {
        const rst_render_target target = {
            .color = {.pixels = colors[i], .width = SIDE, .height = SIDE},
            .ids = {.pixels = ids[i], .width = SIDE, .height = SIDE, .format = RST_UINT32}};
        assert_true(
            rst_renderer_render(renderers[i], i ? expected : scene, &s->settings, &target, NULL));
        statistics[i] = rst_renderer_statistics(renderers[i]);
    }
    rst_renderer_destroy(renderers[1]);
    assert_memory_equal(colors[0], colors[1], sizeof *colors);
    assert_memory_equal(ids[0], ids[1], sizeof *ids);
    assert_int_equal(statistics[0].drawn, statistics[1].drawn);
    assert_int_equal(statistics[0].culled, statistics[1].culled);
}

static void any_edits_give_what_a_full_update_gives(void **state)
{
    stage *s = *state;
    random_state random = {5};
    for (uint64_t seed = 0; seed < 3; seed++) {
        jumble edited, reference;
        jumble_open(&edited, seed, 150);
        jumble_open(&reference, seed, 150);
        for (int round = 0; round < 60; round++) {
            for (int edits = random_int(&random, 0, 3); edits > 0; edits--) {
                jumble_edit(&edited);
                jumble_edit(&reference);
            }
            assert_true(rst_scene_update(edited.scene, s->context, NULL));
            update_afresh(reference.scene);
            assert_same_worlds(edited.scene, reference.scene);

            rst_ray rays[RAYS];
            rst_hit hits[RAYS], expected[RAYS];
            jumble_rays(reference.scene, &random, rays, RAYS);
            jumble_pick_starved(&reference, rays, RAYS, expected);
            rst_scene_pick_many(edited.scene, NULL, rays, RAYS, hits);
            assert_same_hits(hits, expected, RAYS);

            const rst_vec3 eye = random_vec3(&random, -12, 12);
            s->settings.view = rst_mat4_look_at(eye, random_vec3(&random, -6, 6), RST_VEC3_UP);
            s->settings.lens = round % 2 ? (rst_lens){.height = 3} : (rst_lens){0.3f};
            assert_same_picture(s, edited.scene, reference.scene);
        }
        jumble_close(&edited);
        jumble_close(&reference);
    }
}

static void add_row_of_squares(stage *s, int32_t count)
{
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){s->square, RST_NONE});
    node.part_count = 1;
    for (int32_t i = 0; i < count; i++) {
        node.translation.x = (float)(10 * i);
        rst_scene_add_node(s->scene, &node);
    }
}

static void one_of_many_nodes_is_seen_wherever_it_is_in_the_array(void **state)
{
    stage *s = *state;
    enum { NODES = 40000 };
    add_row_of_squares(s, NODES);
    s->scene->nodes[0].hidden = true;
    rst_context *threads = rst_context_create(&(rst_context_desc){.threads = 2}, NULL);
    for (int32_t node = NODES - 1; node > 0; node -= 3333) {
        s->scene->nodes[node].translation.x = 0;
        assert_true(rst_scene_update(s->scene, threads, NULL));
        render(s);
        assert_int_equal(s->ids[MIDDLE][MIDDLE], node + 1);
        assert_int_equal(rst_renderer_statistics(s->renderer).drawn, 1);
        assert_int_equal(rst_renderer_statistics(s->renderer).culled, NODES - 2);
        s->scene->nodes[node].translation.x = -100;
    }
    rst_context_destroy(threads);
}

static void a_fault_that_comes_after_a_good_update_is_reported_until_it_is_mended(void **state)
{
    stage *s = *state;
    add_row_of_squares(s, 30);
    rst_node copy = s->scene->nodes[0];
    copy.instances = &copy.matrix;
    copy.instance_count = 1;
    const int32_t instanced = rst_scene_add_node(s->scene, &copy);
    rst_node *nodes = s->scene->nodes;
    nodes[4].parent = 9;
    update(s);

    nodes[9].parent = 4;
    assert_update_fails(s, "a cycle");
    assert_update_fails(s, "a cycle");
    nodes[9].parent = RST_NONE;
    update(s);
    nodes[instanced].instances[0].m[3][0] = NAN;
    assert_update_fails(s, "instance 0 is not finite");
    assert_update_fails(s, "instance 0 is not finite");
    assert_false(rst_scene_pick(s->scene, (rst_ray){{0, 0, 1}, {0, 0, -1}}, NULL));
    nodes[instanced].instances[0].m[3][0] = -5;
    update(s);
    assert_true(rst_scene_pick(s->scene, (rst_ray){{-5, 0, 1}, {0, 0, -1}}, NULL));
    assert_true(rst_scene_pick(s->scene, (rst_ray){{130, 0, 1}, {0, 0, -1}}, NULL));
}

static void removing_a_node_that_was_already_blank_takes_its_children(void **state)
{
    stage *s = *state;
    const int32_t group = rst_scene_add_object(s->scene, RST_NONE, NULL, NULL, RST_MAT4_IDENTITY);
    const int32_t child = rst_scene_add_object(s->scene, group, s->square, NULL, RST_MAT4_IDENTITY);
    rst_node *nodes = s->scene->nodes;
    nodes[group].hidden = true;
    update(s);
    assert_true(rst_scene_remove_node(s->scene, group, NULL));
    update(s);
    nodes[child].parent = RST_NONE;
    update(s);
    assert_int_equal(rst_scene_count(s->scene).triangles, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(any_edits_give_what_a_full_update_gives),
        STAGE_TEST(one_of_many_nodes_is_seen_wherever_it_is_in_the_array),
        STAGE_TEST(a_fault_that_comes_after_a_good_update_is_reported_until_it_is_mended),
        STAGE_TEST(removing_a_node_that_was_already_blank_takes_its_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
