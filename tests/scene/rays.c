// Picking: against geometry worked out here, and with hierarchies against without.
#include "jumble.h"

#include <math.h>
#include <string.h>

enum { RAYS = 300 };

static rst_ray rays[RAYS];
static rst_hit hits[RAYS], expected[RAYS];

// ---- Against a plain reference ----------------------------------------------------------------

// Moller and Trumbore's test. `margin` widens the triangle, or narrows it if negative.
static double plain_distance(const rst_scene_item *item, uint32_t triangle, rst_ray ray,
                             double margin)
{
    rst_vec3 corners[3];
    triangle_corners(item, triangle, corners);
    const rst_dvec3 a = rst_dvec3_from_vec3(corners[0]), way = rst_dvec3_from_vec3(ray.direction);
    const rst_dvec3 ab = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[1]), a);
    const rst_dvec3 ac = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[2]), a);
    const rst_dvec3 offset = rst_dvec3_subtract(rst_dvec3_from_vec3(ray.position), a);
    const rst_dvec3 p = rst_dvec3_cross(way, ac), q = rst_dvec3_cross(offset, ab);
    const double facing = rst_dvec3_dot(ab, p);
    if (item->cull != RST_CULL_NONE && (facing > 0) == item->clockwise) return INFINITY;
    const double u = rst_dvec3_dot(offset, p) / facing, v = rst_dvec3_dot(way, q) / facing;
    const double distance = rst_dvec3_dot(ac, q) / facing;
    const bool within = u >= -margin && v >= -margin && u + v <= 1 + margin;
    return within && distance >= 0 ? distance : INFINITY;
}

static void check_hit(const rst_scene_item *item, rst_ray ray, const rst_hit *hit)
{
    assert_near(plain_distance(item, hit->triangle, ray, 0.01), hit->distance, 1e-3);
    rst_vec3 corners[3];
    triangle_corners(item, hit->triangle, corners);
    const rst_vec3 weights = hit->barycentric;
    const rst_vec3 point =
        rst_vec3_barycentric(corners[0], corners[1], corners[2], weights.y, weights.z);
    assert_near(weights.x + weights.y + weights.z, 1, 1e-6);
    assert_vec3_near(hit->position, point.x, point.y, point.z, 1e-4);
    assert_near(rst_vec3_length(hit->normal), 1, 1e-6);
    assert_true(rst_vec3_dot(hit->normal, ray.direction) < 0);
    for (int i = 1; i < 3; i++)
        assert_near(rst_vec3_dot(hit->normal, rst_vec3_subtract(corners[i], corners[0])), 0, 1e-4);
}

static void each_hit_is_on_its_triangle_with_none_before_it(void **state)
{
    (void)state;
    enum { FEW = 150 };
    jumble j;
    jumble_open(&j, 1, 40);
    jumble_rays(j.scene, &j.random, rays, FEW);
    for (int i = 0; i < FEW; i++) {
        const rst_vec3 goal = rst_vec3_add(rays[i].position, random_vec3(&j.random, -0.1f, 0.1f));
        rays[i].position = random_vec3(&j.random, -9, 9);
        rays[i].direction = rst_vec3_normalize(rst_vec3_subtract(goal, rays[i].position));
    }
    const size_t found = rst_scene_pick_many(j.scene, NULL, rays, FEW, hits);
    assert_in_range(found, FEW / 5, FEW - 1);
    size_t checked = 0;
    for (rst_scene_item item = {0}; rst_scene_next_item(j.scene, &item);) {
        for (int i = 0; i < FEW; i++) {
            const rst_hit *hit = &hits[i];
            for (uint32_t triangle = 0; triangle < triangle_count(&item); triangle++)
                assert_true(plain_distance(&item, triangle, rays[i], -0.01) >=
                            hit->distance - 1e-3);
            if (hit->node != item.node || hit->part != item.part || hit->instance != item.instance)
                continue;
            check_hit(&item, rays[i], hit);
            checked++;
        }
    }
    assert_int_equal(checked, found);
    jumble_close(&j);
}

static void a_miss_and_a_senseless_ray_say_so(void **state)
{
    stage *s = *state;
    const rst_ray tried[] = {{{0.5f, -0.5f, 3}, {0, 0, -2}}, {{5, 0, 3}, {0, 0, -1}},
                             {{0, 0, 3}, {0, 0, 0}},         {{NAN, 0, 3}, {0, 0, -1}},
                             {{0, 0, 3}, {0, NAN, -1}},      {{0, 0, INFINITY}, {0, 0, -1}},
                             {{0, 0, 3}, {0, 0, -INFINITY}}};
    assert_int_equal(rst_scene_pick_many(s->scene, s->context, tried, COUNT_OF(tried), hits), 0);
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    update(s);
    assert_int_equal(rst_scene_pick_many(s->scene, s->context, NULL, 0, NULL), 0);
    assert_int_equal(rst_scene_pick_many(s->scene, s->context, tried, COUNT_OF(tried), hits), 1);
    assert_near(hits[0].distance, 1.5, 0);
    assert_vec3_near(hits[0].barycentric, 0.25, 0.5, 0.25, 0);
    for (size_t i = 1; i < COUNT_OF(tried); i++)
        assert_same_hits(&hits[i], &(rst_hit){RST_NONE, RST_NONE, RST_NONE, 0, INFINITY}, 1);
}

static void of_equally_near_triangles_the_first_wins(void **state)
{
    stage *s = *state;
    rst_mesh *grid = rst_shape_create(RST_SHAPE_PLANE, &(rst_shape_desc){{16, 1, 16}, 16}, NULL);
    rst_mat4 instances[20];
    for (size_t i = 0; i < COUNT_OF(instances); i++)
        instances[i] = at(0, i < 7 ? -1 : 0, 0);
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){grid, RST_NONE});
    rst_scene_add_part(s->scene, &(rst_part){grid, RST_NONE});
    node.part_count = 2;
    node.instances = instances;
    node.instance_count = COUNT_OF(instances);
    for (int i = 0; i < 6; i++) {
        node.hidden = i < 2;
        rst_scene_add_node(s->scene, &node);
    }
    update(s);

    const rst_scene_item flat = {
        .geometry = {.mesh = grid}, .world = RST_MAT4_IDENTITY, .cull = RST_CULL_NONE};
    for (int x = -8; x <= 8; x++) {
        const rst_ray ray = {{(float)x, 3, (float)(x * x % 8)}, {0, -1, 0}};
        uint32_t first = 0;
        while (first < 512 && plain_distance(&flat, first, ray, 0) != 3)
            first++;
        rst_hit hit;
        assert_true(rst_scene_pick(s->scene, ray, &hit));
        assert_true(hit.node == 2 && hit.part == 0 && hit.instance == 7);
        assert_int_equal(hit.triangle, first);
    }
    rst_mesh_release(grid);
}

static void no_ray_slips_between_the_triangles_of_a_fine_mesh(void **state)
{
    stage *s = *state;
    random_state random = {2};
    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, &(rst_shape_desc){.segments = 64}, NULL);
    show(s, cube, NULL, RST_MAT4_IDENTITY);
    for (int round = 0; round < 8; round++) {
        const rst_vec3 centre = random_vec3(&random, 0, (float)(round * round * round));
        s->scene->nodes[0].rotation =
            (rst_quat){(float)(round % 4), 0.3f * (float)(round % 2), 0, 1};
        s->scene->nodes[0].translation = centre;
        update(s);
        rst_scene_item item = {0};
        assert_true(rst_scene_next_item(s->scene, &item));
        for (int i = 0; i < RAYS; i++) {
            rst_vec3 corners[3];
            triangle_corners(&item, random_bits(&random) % triangle_count(&item), corners);
            const rst_vec3 goal = rst_vec3_lerp(corners[0], corners[1], (float)(i % 3) / 2);
            rays[i] = (rst_ray){centre, rst_vec3_subtract(goal, centre)};
        }
        assert_int_equal(rst_scene_pick_many(s->scene, s->context, rays, RAYS, hits), RAYS);
        for (int i = 0; i < RAYS; i++)
            assert_near(hits[i].distance, 1, 1e-3);
    }
    rst_mesh_release(cube);
}

// ---- With hierarchies, and without ------------------------------------------------------------

static void scale_roots(rst_scene *scene, float scale, float offset)
{
    const rst_mat4 change =
        rst_mat4_multiply(at(offset, 0, -offset), rst_mat4_scale_uniform(scale));
    for (rst_node *node = scene->nodes; node < scene->nodes + scene->node_count; node++)
        if (node->parent == RST_NONE) node->matrix = rst_mat4_multiply(node->matrix, change);
    assert_true(rst_scene_update(scene, NULL, NULL));
}

static void hierarchies_change_no_bit_on_any_instruction_set_or_threads(void **state)
{
    (void)state;
    static const float spaces[][2] = {{1, 0}, {1, 1e5f}, {1e-20f, 0}, {1e15f, 0}, {0.3f, 40}};
    for (size_t seed = 0; seed < 2 * COUNT_OF(spaces); seed++) {
        jumble j;
        jumble_open(&j, seed, seed % 2 ? 60 : 6);
        scale_roots(j.scene, spaces[seed / 2][0], spaces[seed / 2][1]);
        jumble_rays(j.scene, &j.random, rays, RAYS);
        const long blocks = j.ledger.live;
        const size_t found = jumble_pick_starved(&j, rays, RAYS, expected);
        assert_true(found > RAYS / 10);
        for (int isa = RST_ISA_BASELINE; isa <= (int)rst_isa_widest(); isa++) {
            const rst_context_desc desc = {.threads = 1 + (isa + (int)seed) % 3,
                                           .isa = (rst_isa)isa};
            rst_context *context = rst_context_create(&desc, NULL);
            assert_int_equal(rst_scene_pick_many(j.scene, context, rays, RAYS, hits), found);
            assert_same_hits(hits, expected, RAYS);
            rst_context_destroy(context);
        }
        assert_true(j.ledger.live > blocks);
        jumble_close(&j);
    }
}

// Meshes whose own numbers strain floats, and one that no cut divides evenly.
static rst_vec3 awkward_corner(random_state *random, int kind, int triangle, int corner)
{
    const rst_vec3 spot = {(float)(triangle % 32), (float)(triangle % 7), (float)(triangle % 129)};
    const rst_vec3 usual = rst_vec3_add(spot, random_vec3(random, -1, 1));
    switch (kind) {
    case 0: return rst_vec3_multiply_scalar(usual, 1e-40f);
    case 1: return rst_vec3_multiply_scalar(usual, 1e30f);
    case 2: return rst_vec3_add(usual, (rst_vec3){1e6f, -3e5f, 0});
    case 3: return triangle == 9 && corner == 0 ? (rst_vec3){1e9f, 0, 0} : usual;
    case 4: return (rst_vec3){(float)(corner == 1), (float)(corner == 2), 0};
    case 5: return rst_vec3_multiply_scalar(usual, exp2f((float)(triangle % 180) - 90));
    default: return (rst_vec3){roundf(usual.x), roundf(usual.y), roundf(usual.x) + roundf(usual.y)};
    }
}

static void hierarchies_change_no_bit_for_awkward_meshes(void **state)
{
    stage *s = *state;
    enum { KINDS = 7, TRIANGLES = 17000, FEW = 40 };
    static rst_vec3 soup[TRIANGLES][3];
    rst_context *threads = rst_context_create(&(rst_context_desc){.threads = 2}, NULL);
    for (int kind = 0; kind < KINDS; kind++) {
        jumble j = {{(uint64_t)kind}};
        // One is large enough to be built on threads.
        const int count = kind == 3 ? TRIANGLES : TRIANGLES / 8;
        for (int i = 0; i < 3 * count; i++)
            soup[i / 3][i % 3] = awkward_corner(&j.random, kind, i / 3, i % 3);
        const rst_bytes vertices = {soup, (size_t)count * sizeof *soup};
        j.meshes[0] =
            rst_mesh_create(&(rst_mesh_desc){.layout = &rst_layout_p, .vertices = vertices}, NULL);
        const rst_allocator allocator = allocator_for(&j.ledger);
        j.scene = rst_scene_create(&allocator, NULL);
        rst_scene_add_object(j.scene, RST_NONE, j.meshes[0], NULL, RST_MAT4_IDENTITY);
        assert_true(rst_scene_update(j.scene, NULL, NULL));
        jumble_rays(j.scene, &j.random, rays, FEW);
        assert_true(jumble_pick_starved(&j, rays, FEW, expected) > 0);
        rst_scene_pick_many(j.scene, kind % 2 ? threads : s->context, rays, FEW, hits);
        assert_same_hits(hits, expected, FEW);
        jumble_close(&j);
    }
    rst_context_destroy(threads);
}

static void pick_one_by_one(void *data, int32_t index)
{
    for (int i = index; i < RAYS; i += 4)
        if (!rst_scene_pick(data, rays[i], &hits[i]))
            hits[i] = expected[i], hits[i].node = RST_NONE;
}

static void threads_may_share_a_scene_whose_hierarchies_are_not_built(void **state)
{
    (void)state;
    rst_context *context = rst_context_create(&(rst_context_desc){.threads = 4}, NULL);
    for (uint64_t seed = 0; seed < 4; seed++) {
        jumble j;
        jumble_open(&j, seed, 60);
        jumble_rays(j.scene, &j.random, rays, RAYS);
        jumble_pick_starved(&j, rays, RAYS, expected);
        rst_parallel_for(context, 4, pick_one_by_one, j.scene);
        assert_same_hits(hits, expected, RAYS);
        jumble_close(&j);
    }
    rst_context_destroy(context);
}

static void any_allocation_may_fail_without_changing_an_answer(void **state)
{
    (void)state;
    enum { FEW = 40 };
    for (long failing = 1, used = 1; failing <= used; failing++) {
        jumble j;
        jumble_open(&j, 3, 20);
        jumble_rays(j.scene, &j.random, rays, FEW);
        jumble_pick_starved(&j, rays, FEW, expected);
        j.ledger.calls = 0;
        j.ledger.failing_call = failing;
        rst_scene_pick_many(j.scene, NULL, rays, FEW, hits);
        assert_same_hits(hits, expected, FEW);
        used = j.ledger.calls;
        jumble_close(&j);
    }
}

static void parts_that_show_one_mesh_share_its_hierarchy(void **state)
{
    (void)state;
    enum { COPIES = 50, TRIANGLES = 12 * 20 * 20 };
    jumble j = {
        .meshes = {rst_shape_create(RST_SHAPE_CUBE, &(rst_shape_desc){.segments = 20}, NULL)}};
    const rst_allocator allocator = allocator_for(&j.ledger);
    j.scene = rst_scene_create(&allocator, NULL);
    for (int i = 0; i < COPIES; i++) {
        rst_scene_add_object(j.scene, RST_NONE, j.meshes[0], NULL, at((float)(2 * i), 0, 0));
        rays[i] = (rst_ray){{(float)(2 * i), 0, 4}, {0, 0, -1}};
    }
    assert_true(rst_scene_update(j.scene, NULL, NULL));
    j.ledger.bytes = 0;
    assert_int_equal(rst_scene_pick_many(j.scene, NULL, rays, COPIES, hits), COPIES);
    assert_in_range(j.ledger.bytes, 36 * TRIANGLES, 100 * TRIANGLES);
    jumble_close(&j);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_hit_is_on_its_triangle_with_none_before_it),
        STAGE_TEST(a_miss_and_a_senseless_ray_say_so),
        STAGE_TEST(of_equally_near_triangles_the_first_wins),
        STAGE_TEST(no_ray_slips_between_the_triangles_of_a_fine_mesh),
        cmocka_unit_test(hierarchies_change_no_bit_on_any_instruction_set_or_threads),
        STAGE_TEST(hierarchies_change_no_bit_for_awkward_meshes),
        cmocka_unit_test(threads_may_share_a_scene_whose_hierarchies_are_not_built),
        cmocka_unit_test(any_allocation_may_fail_without_changing_an_answer),
        cmocka_unit_test(parts_that_show_one_mesh_share_its_hierarchy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
