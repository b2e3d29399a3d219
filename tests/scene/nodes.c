// The tree of nodes, and questions about it.
#include "stage.h"

#include <rastrum/basic.h>

#include <math.h>

static rst_vec3 world_point(const stage *s, int32_t node, rst_vec3 local)
{
    return rst_vec3_transform(local, s->scene->nodes[node].world);
}

static rst_node random_node(random_state *random, int32_t parent)
{
    rst_node node = rst_node_default();
    const rst_vec3 axis = random_vec3(random, -1, 1);
    node.parent = parent;
    node.scale = random_vec3(random, 0.7f, 1.4f);
    node.rotation = (rst_quat){axis.x, axis.y, axis.z, random_float(random, -1, 1)};
    node.translation = random_vec3(random, -2, 2);
    return node;
}

static void a_child_applies_its_own_transform_first(void **state)
{
    stage *s = *state;
    rst_node child = rst_node_default(), parent = rst_node_default();
    child.parent = 1;
    child.scale = (rst_vec3){2, 1, 1};
    child.translation = (rst_vec3){1, 0, 0};
    parent.rotation = (rst_quat){0, 0, 3, 3}; // A quarter turn about Z, not of unit length.
    parent.translation = (rst_vec3){0, 0, 5};
    assert_int_equal(rst_scene_add_node(s->scene, &child), 0);
    assert_int_equal(rst_scene_add_node(s->scene, &parent), 1);
    update(s);
    assert_vec3_near(world_point(s, 0, (rst_vec3){1, 0, 0}), 0, 3, 5, 1e-6);
    assert_vec3_near(rst_vec3_transform((rst_vec3){1, 0, 0}, rst_node_local(&child)), 3, 0, 0, 0);
}

static void a_deep_chain_in_the_worst_order_needs_no_stack(void **state)
{
    stage *s = *state;
    enum { DEPTH = 50000 };
    rst_node node = rst_node_default();
    node.translation.x = 1;
    for (int32_t i = 0; i < DEPTH; i++) {
        node.parent = i + 1 < DEPTH ? i + 1 : RST_NONE;
        rst_scene_add_node(s->scene, &node);
    }
    update(s);
    assert_vec3_near(world_point(s, 0, RST_VEC3_ZERO), DEPTH, 0, 0, 0);
}

static void names_are_copied_and_found(void **state)
{
    stage *s = *state;
    char name[] = "wheel";
    rst_node node = rst_node_default();
    node.name = NULL;
    rst_scene_add_node(s->scene, &node);
    node.name = name;
    rst_scene_add_node(s->scene, &node);
    name[0] = 'x';
    assert_string_equal(s->scene->nodes[0].name, "");
    assert_int_equal(rst_scene_find_node(s->scene, "wheel"), 1);
    assert_int_equal(rst_scene_find_node(s->scene, name), RST_NONE);
}

static void a_node_may_be_cloned_from_the_scenes_own_array(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    for (int i = 0; i < 40; i++)
        rst_scene_add_node(s->scene, &s->scene->nodes[i]);
    update(s);
    assert_int_equal(rst_scene_count(s->scene).triangles, 82);
}

static void a_broken_tree_is_named_and_can_be_mended(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    rst_node *nodes = s->scene->nodes;
    const rst_node sound = nodes[1];
    nodes[0].parent = 1;

    nodes[1].parent = 0;
    assert_update_fails(s, "cycle");
    assert_int_equal(rst_scene_count(s->scene).triangles, 0);
    nodes[1].parent = 2;
    assert_update_fails(s, "node 1: parent 2 does not exist");
    nodes[1] = sound, nodes[1].part_count = INT32_MAX;
    assert_update_fails(s, "parts from 1 do not exist");
    nodes[1] = sound, nodes[1].skin = 0;
    assert_update_fails(s, "skin 0 does not exist");
    nodes[1] = sound, nodes[1].translation.y = NAN;
    assert_update_fails(s, "node 1: the transform is not finite");
    nodes[1] = sound, s->scene->parts[0].material = 0;
    assert_update_fails(s, "part 0: material 0 does not exist");

    s->scene->parts[0].material = RST_NONE;
    update(s);
    assert_int_equal(rst_scene_count(s->scene).triangles, 4);
}

static int32_t add_points(stage *s, rst_bytes positions, rst_bytes indices, uint32_t first,
                          uint32_t count)
{
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_p, .vertices = positions, .indices = indices}, NULL);
    rst_node node = rst_node_default();
    node.first_part =
        rst_scene_add_part(s->scene, &(rst_part){mesh, RST_NONE, RST_POINTS, first, count});
    node.part_count = 1;
    rst_mesh_release(mesh);
    return rst_scene_add_node(s->scene, &node);
}

static void the_first_failed_addition_is_reported_by_the_update(void **state)
{
    stage *s = *state;
    const rst_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, INFINITY, 0}};
    const uint32_t indices[] = {0, 3};
    const rst_bytes vertices = RST_BYTES(points), none = {0};

    assert_int_equal(add_points(s, vertices, (rst_bytes)RST_BYTES(indices), 0, 0), RST_NONE);
    assert_int_equal(add_points(s, vertices, none, 0, 2), RST_NONE);
    assert_update_fails(s, "part 0: index 3 exceeds 3 vertices");
    add_points(s, vertices, none, 0, 0);
    assert_update_fails(s, "a position is not finite");
    add_points(s, vertices, none, 2, UINT32_MAX);
    assert_update_fails(s, "exceeds the mesh's 3");
    assert_int_equal(add_points(s, vertices, none, 0, 2), 0);
    update(s);
}

static void an_object_that_fails_leaves_no_material_behind(void **state)
{
    stage *s = *state;
    const rst_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}};
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rst_layout_p, RST_BYTES(corners)}, NULL);
    const rst_material material = rst_material_default();
    assert_int_equal(rst_scene_add_object(s->scene, RST_NONE, mesh, &material, RST_MAT4_IDENTITY),
                     RST_NONE);
    rst_mesh_release(mesh);
    assert_update_fails(s, "a position is not finite");
    assert_int_equal(s->scene->material_count + s->scene->part_count + s->scene->node_count, 0);
}

static void reparenting_keeps_the_place_in_the_world(void **state)
{
    stage *s = *state;
    random_state random = {3};
    enum { NODES = 8 };
    for (int32_t i = 0; i < NODES; i++) {
        const rst_node node = random_node(&random, random_int(&random, -1, i - 1));
        rst_scene_add_node(s->scene, &node);
    }
    update(s);
    const rst_vec3 probe = {1, -2, 3};
    rst_vec3 before[NODES];
    for (int32_t i = 0; i < NODES; i++)
        before[i] = world_point(s, i, probe);

    int moved = 0;
    for (int round = 0; round < 40; round++) {
        const int32_t node = random_int(&random, 0, NODES - 1);
        const int32_t parent = random_int(&random, -1, NODES - 1);
        if (rst_scene_reparent(s->scene, node, parent, &s->error)) {
            assert_int_equal(s->scene->nodes[node].parent, parent);
            moved++;
        } else {
            assert_contains(s->error.message, "cycle");
        }
    }
    assert_in_range(moved, 10, 39);
    update(s);
    for (int32_t i = 0; i < NODES; i++)
        assert_vec3_near(world_point(s, i, probe), before[i].x, before[i].y, before[i].z, 1e-4);
}

static void a_flat_parent_is_refused_but_a_tiny_one_is_not(void **state)
{
    stage *s = *state;
    const int32_t node = show(s, s->square, NULL, rst_mat4_translation((rst_vec3){1, 2, 3}));
    const int32_t flat = show(s, s->square, NULL, rst_mat4_scale((rst_vec3){1, 0, 1}));
    const int32_t tiny = show(s, s->square, NULL, rst_mat4_scale_uniform(0x1p-60f));
    assert_false(rst_scene_reparent(s->scene, node, flat, &s->error));
    assert_contains(s->error.message, "singular");
    assert_false(rst_scene_reparent(s->scene, node, 7, &s->error));
    assert_int_equal(s->scene->nodes[node].parent, RST_NONE);
    assert_true(rst_scene_reparent(s->scene, node, tiny, NULL));
    update(s);
    assert_vec3_near(world_point(s, node, (rst_vec3){1, 0, 0}), 2, 2, 3, 0);
}

static void bounds_hold_exactly_the_vertices_in_use(void **state)
{
    stage *s = *state;
    const rst_vec3 points[] = {{1, 2, 3}, {90, 90, 90}, {-1, 0, 5}};
    const uint32_t indices[] = {1, 0, 2, 2, 0};
    rst_box box;
    assert_false(rst_scene_bounds(s->scene, NULL, &box));
    add_points(s, (rst_bytes)RST_BYTES(points), (rst_bytes)RST_BYTES(indices), 1, 4);
    add_points(s, (rst_bytes)RST_BYTES(points), (rst_bytes)RST_BYTES(indices), 1, 2);
    const int32_t group = rst_scene_add_object(s->scene, RST_NONE, NULL, NULL, RST_MAT4_IDENTITY);
    rst_scene_add_object(s->scene, group, s->square, NULL, rst_mat4_scale_uniform(50));
    s->scene->nodes[group].hidden = true;
    update(s);
    assert_true(rst_scene_bounds(s->scene, NULL, &box));
    assert_vec3_near(box.min, -1, 0, 3, 0);
    assert_vec3_near(box.max, 1, 2, 5, 0);
    assert_int_equal(rst_scene_count(s->scene).points, 6);
}

static void a_vertex_counts_once_in_each_part_that_uses_it(void **state)
{
    stage *s = *state;
    const rst_vec3 points[9] = {[4] = {1, 0, 0}, [5] = {90, 0, 0}, [8] = {0, 2, 0}};
    // A run of vertices; some with gaps between; a fault; the gaps' ends again.
    const uint32_t indices[] = {2, 3, 4, 2, 4, 3, 8, 4, 8, 6, 4, 5, 7, 9, 4, 6, 8};
    const rst_bytes vertices = RST_BYTES(points), all = RST_BYTES(indices);
    add_points(s, vertices, all, 0, 6);
    update(s);
    assert_int_equal(rst_scene_count(s->scene).vertices, 3);
    add_points(s, vertices, all, 6, 5);
    update(s);
    assert_int_equal(rst_scene_count(s->scene).vertices, 3 + 3);
    add_points(s, vertices, all, 11, 3);
    assert_update_fails(s, "index 9 exceeds");
    add_points(s, vertices, all, 14, 3);
    update(s);
    assert_int_equal(rst_scene_count(s->scene).vertices, 3 + 3 + 3);
    rst_box box;
    assert_true(rst_scene_bounds(s->scene, NULL, &box));
    assert_vec3_near(box.max, 1, 2, 0, 0);
}

// Sizes on both sides of the vector widths, and one that is shared among jobs.
static void bounds_and_fits_match_a_loop_over_the_vertices(void **state)
{
    static const uint32_t sizes[] = {2, 4, 5, 16, 17, 33, 140001};
    stage *s = *state;
    random_state random = {11};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        rst_vec3 *points = test_malloc(sizes[i] * sizeof *points);
        for (uint32_t p = 0; p < sizes[i]; p++)
            points[p] = random_vec3(&random, -1, 1);
        points[sizes[i] - 1].x = 3;
        const int32_t index =
            add_points(s, (rst_bytes){points, sizes[i] * sizeof *points}, (rst_bytes){0}, 0, 0);
        rst_node *node = &s->scene->nodes[index];
        const rst_node pose = random_node(&random, RST_NONE);
        node->matrix = rst_node_local(&pose);
        update(s);

        const double distance =
            rst_scene_fit(s->scene, s->context, RST_MAT4_IDENTITY, 0.5f, 2, 0.9f);
        const double height = rst_scene_fit(s->scene, s->context, RST_MAT4_IDENTITY, 0, 0.5f, 0.9f);
        rst_box expected = {{99, 99, 99}, {-99, -99, -99}}, box;
        double in_perspective = 0, in_parallel = 0;
        for (uint32_t p = 0; p < sizes[i]; p++) {
            const rst_vec3 v = world_point(s, index, points[p]);
            const double x = fabsf(v.x), y = fabsf(v.y);
            expected = (rst_box){rst_vec3_min(expected.min, v), rst_vec3_max(expected.max, v)};
            in_perspective = fmax(in_perspective, fmax(x / 2, y) / (distance - v.z) / tan(0.25));
            in_parallel = fmax(in_parallel, fmax(x * 2, y) / (height / 2));
        }
        assert_true(rst_scene_bounds(s->scene, s->context, &box));
        assert_vec3_near(box.min, expected.min.x, expected.min.y, expected.min.z, 1e-5);
        assert_vec3_near(box.max, expected.max.x, expected.max.y, expected.max.z, 1e-5);
        assert_near(in_perspective, 0.9, 1e-5);
        assert_near(in_parallel, 0.9, 1e-5);
        node->hidden = true;
        test_free(points);
    }
}

static void a_cameras_view_ignores_its_nodes_scale(void **state)
{
    stage *s = *state;
    rst_node node = rst_node_default();
    node.scale = (rst_vec3){2, 3, 4};
    node.rotation = (rst_quat){0, 1, 0, 1}; // On +X, looking back at the origin.
    node.translation = (rst_vec3){5, 0, 0};
    rst_scene_add_camera(s->scene,
                         &(rst_scene_camera){"side", rst_scene_add_node(s->scene, &node)});
    update(s);
    const rst_mat4 view = rst_scene_camera_view(s->scene, 0);
    assert_vec3_near(rst_vec3_transform((rst_vec3){0, 1, -2}, view), 2, 1, -5, 1e-6);
}

static void a_ray_finds_the_nearest_front(void **state)
{
    stage *s = *state;
    const rst_material one_sided = rst_material_default();
    show(s, s->square, NULL, rst_mat4_translation((rst_vec3){0, 0, -3}));
    const int32_t mirrored = show(s, s->square, &one_sided, rst_mat4_scale((rst_vec3){-2, 2, 1}));
    show(s, s->square, NULL, rst_mat4_translation((rst_vec3){0, 0, 9}));
    update(s);

    rst_hit hit;
    assert_true(rst_scene_pick(s->scene, (rst_ray){{0.5f, 0.25f, 4}, {0, 0, -2}}, &hit));
    assert_int_equal(hit.node, mirrored);
    assert_int_equal(hit.triangle, 1);
    assert_near(hit.distance, 2, 1e-6);
    assert_vec3_near(hit.position, 0.5, 0.25, 0, 1e-6);
    assert_vec3_near(hit.normal, 0, 0, 1, 1e-6);

    // From behind, the one-sided square is not there, and the two-sided one faces the ray.
    assert_true(rst_scene_pick(s->scene, (rst_ray){{0, 0, -1}, {0, 0, 1}}, &hit));
    assert_near(hit.distance, 10, 1e-6);
    assert_vec3_near(hit.normal, 0, 0, -1, 1e-6);
    assert_false(rst_scene_pick(s->scene, (rst_ray){{2.1f, 0, 4}, {0, 0, -1}}, &hit));
    assert_false(rst_scene_pick(s->scene, (rst_ray){{0, 0, 4}, {0, 0, 0}}, &hit));
}

static void no_ray_escapes_from_inside_a_closed_shape(void **state)
{
    stage *s = *state;
    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, &(rst_shape_desc){.segments = 4}, NULL);
    show(s, cube, NULL, rst_mat4_from_yaw_pitch_roll(0.3f, 0.7f, 1.1f));
    update(s);
    for (uint32_t i = 0; i < rst_mesh_vertex_count(cube); i++) {
        const rst_vec3 corner =
            world_point(s, 0, rst_vec4_xyz(rst_mesh_attribute(cube, i, RST_POSITION)));
        rst_hit hit;
        assert_true(rst_scene_pick(s->scene, (rst_ray){{0, 0, 0}, corner}, &hit));
        assert_near(hit.distance, 1, 1e-5);
    }
    rst_mesh_release(cube);
}

static void instances_are_counted_bounded_and_picked(void **state)
{
    stage *s = *state;
    const rst_vec3 strip[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_p, .vertices = RST_BYTES(strip)}, NULL);
    const rst_material material = rst_material_default();
    rst_mat4 instances[] = {RST_MAT4_IDENTITY, rst_mat4_translation((rst_vec3){3, 0, 0})};
    rst_node node = rst_node_default();
    node.first_part =
        rst_scene_add_part(s->scene, &(rst_part){mesh, rst_scene_add_material(s->scene, &material),
                                                 RST_TRIANGLE_STRIP});
    node.part_count = 1;
    node.scale.x = 2;
    node.instances = instances;
    node.instance_count = 2;
    rst_scene_add_node(s->scene, &node);
    rst_mesh_release(mesh);
    update(s);

    rst_box box;
    rst_hit hit;
    assert_int_equal(rst_scene_count(s->scene).triangles, 4);
    assert_true(rst_scene_bounds(s->scene, NULL, &box));
    assert_vec3_near(box.max, 8, 1, 0, 0);
    assert_true(rst_scene_pick(s->scene, (rst_ray){{7.8f, 0.9f, 1}, {0, 0, -1}}, &hit));
    assert_int_equal(hit.instance, 1);
    assert_int_equal(hit.triangle, 1);
}

static void items_show_what_the_renderer_shows(void **state)
{
    stage *s = *state;
    const rst_material one_sided = unlit_material(1, 1, 1, 1);
    const int32_t hidden = show(s, s->square, NULL, RST_MAT4_IDENTITY);
    rst_scene_add_object(s->scene, hidden, s->square, NULL, RST_MAT4_IDENTITY);
    s->scene->nodes[hidden].hidden = true;
    show(s, s->square, NULL, rst_mat4_translation((rst_vec3){0, 3, 0}));
    // As it is, mirrored, and turned away.
    rst_mat4 instances[] = {RST_MAT4_IDENTITY, rst_mat4_scale((rst_vec3){-1, 1, 1}),
                            rst_mat4_rotation_y(RST_PI)};
    for (int i = 0; i < 3; i++)
        instances[i] = rst_mat4_multiply(instances[i],
                                         rst_mat4_translation((rst_vec3){3 * (float)i - 3, 0, 0}));
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(
        s->scene, &(rst_part){s->square, rst_scene_add_material(s->scene, &one_sided)});
    node.part_count = 1;
    node.translation.y = -2;
    node.instances = instances;
    node.instance_count = 3;
    rst_scene_add_node(s->scene, &node);
    render(s);
    assert_int_equal(covered_pixels(s), 3 * 8 * 8);

    uint32_t ids[SIDE][SIDE];
    rst_basic_effect effect = rst_basic_effect_default();
    effect.view = s->settings.view;
    effect.projection = rst_renderer_projection(s->renderer, false);
    rst_begin(s->context, &(rst_pass_desc){.ids = {ids, SIDE, SIDE, 0, RST_UINT32}});
    int32_t count = 0;
    for (rst_scene_item item = {0}; rst_scene_next_item(s->scene, &item); count++) {
        assert_ptr_equal(item.material, count == 0 ? NULL : &s->scene->materials[0]);
        assert_int_equal(item.clockwise, item.instance == 1);
        effect.world = item.world;
        rst_draw_basic(s->context, &effect, &item.geometry,
                       &(rst_state){.cull = item.cull, .id = (uint32_t)item.node + 1});
    }
    assert_true(rst_end(s->context, NULL));
    assert_int_equal(count, 4);
    assert_memory_equal(ids, s->ids, sizeof ids);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_child_applies_its_own_transform_first),
        STAGE_TEST(a_deep_chain_in_the_worst_order_needs_no_stack),
        STAGE_TEST(names_are_copied_and_found),
        STAGE_TEST(a_node_may_be_cloned_from_the_scenes_own_array),
        STAGE_TEST(a_broken_tree_is_named_and_can_be_mended),
        STAGE_TEST(the_first_failed_addition_is_reported_by_the_update),
        STAGE_TEST(an_object_that_fails_leaves_no_material_behind),
        STAGE_TEST(reparenting_keeps_the_place_in_the_world),
        STAGE_TEST(a_flat_parent_is_refused_but_a_tiny_one_is_not),
        STAGE_TEST(bounds_hold_exactly_the_vertices_in_use),
        STAGE_TEST(a_vertex_counts_once_in_each_part_that_uses_it),
        STAGE_TEST(bounds_and_fits_match_a_loop_over_the_vertices),
        STAGE_TEST(a_cameras_view_ignores_its_nodes_scale),
        STAGE_TEST(a_ray_finds_the_nearest_front),
        STAGE_TEST(no_ray_escapes_from_inside_a_closed_shape),
        STAGE_TEST(instances_are_counted_bounded_and_picked),
        STAGE_TEST(items_show_what_the_renderer_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
