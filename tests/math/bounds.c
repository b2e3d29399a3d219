#include "samples.h"

static const rst_box cube = {{-1, -1, -1}, {1, 1, 1}};

// Decided in clip space, without the frustum's planes. A positive margin shrinks the volume.
static bool is_seen(rst_mat4 view_projection, rst_vec3 point, float margin)
{
    const rst_vec4 clip = rst_vec4_transform_vec3(point, view_projection);
    return fabsf(clip.x) < clip.w - margin && fabsf(clip.y) < clip.w - margin && clip.z > margin &&
           clip.z < clip.w - margin;
}

static rst_vec3 point_in(random_state *random, rst_box box)
{
    return rst_vec3_add(box.min, rst_vec3_multiply(rst_box_size(box), random_vec3(random, 0, 1)));
}

TEST(a_transformed_plane_holds_the_transformed_points)
{
    const rst_plane raised =
        rst_plane_transform((rst_plane){{0, 1, 0}, 0}, rst_mat4_translation(VEC3(3, 5, 7)));
    assert_true(rst_plane_equals(raised, (rst_plane){{0, 1, 0}, -5}));
}

TEST(a_ray_enters_a_frustum_from_outside)
{
    const rst_frustum frustum = rst_frustum_from_matrix(rst_mat4_perspective(2, 2, 1, 10));
    float distance;
    assert_true(rst_ray_intersects_frustum((rst_ray){{-9, 0, -4}, {1, 0, 0}}, &frustum, &distance));
    assert_near(distance, 5, 1e-5);
    assert_false(rst_ray_intersects_frustum((rst_ray){{-9, 0, -4}, {-1, 0, 0}}, &frustum, NULL));
    assert_false(rst_ray_intersects_frustum((rst_ray){{-99, 0, -11}, {1, 0, 0}}, &frustum, NULL));
}

TEST(no_test_rejects_a_volume_with_a_visible_point)
{
    random_state random = {7};
    int seen = 0, culled = 0, contained = 0;
    for (int i = 0; i < 7000; i++) {
        const rst_frustum frustum = random_frustum(&random, i),
                          other = random_frustum(&random, i / 7);
        const rst_box box = random_box(&random);
        const rst_sphere sphere = rst_sphere_from_box(box);
        const rst_containment of_box = rst_frustum_contains_box(&frustum, box);
        const rst_containment of_sphere = rst_frustum_contains_sphere(&frustum, sphere);
        const rst_containment of_other = rst_frustum_contains_frustum(&frustum, &other);
        culled += !rst_frustum_may_intersect_box(&frustum, box);
        contained += of_box == RST_CONTAINS;
        for (int k = 0; k < 40; k++) {
            const rst_vec3 point = point_in(&random, box);
            const bool in_other = is_seen(other.matrix, point, 1e-4f);
            if (!is_seen(frustum.matrix, point, -1e-4f)) {
                assert_true(of_box != RST_CONTAINS && of_sphere != RST_CONTAINS);
                assert_false(in_other && of_other == RST_CONTAINS);
            } else if (is_seen(frustum.matrix, point, 1e-4f)) {
                seen++;
                assert_int_equal(rst_frustum_contains_point(&frustum, point), RST_CONTAINS);
                assert_true(rst_frustum_may_intersect_box(&frustum, box));
                assert_true(rst_frustum_may_intersect_sphere(&frustum, sphere));
                assert_true(of_box != RST_DISJOINT && of_sphere != RST_DISJOINT);
                assert_false(in_other && of_other == RST_DISJOINT);
            }
        }
    }
    assert_true(seen > 10000 && culled > 1000 && contained > 10);
}

TEST(infinite_frusta_get_exact_answers)
{
    const rst_frustum endless =
        rst_frustum_from_matrix(rst_mat4_perspective_reverse_z_infinite(RST_PI_OVER_2, 1, 1));
    const rst_frustum narrow = rst_frustum_from_matrix(rst_mat4_perspective(1, 1, 2, INFINITY));
    const rst_frustum finite = rst_frustum_from_matrix(rst_mat4_perspective(2, 2, 1, 1000));
    assert_int_equal(rst_frustum_contains_box(&endless, rst_box_translate(cube, VEC3(0, 0, -1e6f))),
                     RST_CONTAINS);
    assert_int_equal(rst_frustum_contains_frustum(&endless, &narrow), RST_CONTAINS);
    assert_int_equal(rst_frustum_contains_frustum(&narrow, &endless), RST_INTERSECTS);
    assert_int_equal(rst_frustum_contains_frustum(&finite, &narrow), RST_INTERSECTS);
    assert_int_equal(rst_box_contains_frustum(rst_box_expand(cube, 1e9f), &endless),
                     RST_INTERSECTS);
    assert_int_equal(rst_sphere_contains_frustum((rst_sphere){{0, 0, 0}, 1e9f}, &endless),
                     RST_INTERSECTS);
    assert_int_equal(rst_plane_intersects_frustum((rst_plane){{0, 0, 1}, 1e9f}, &endless),
                     RST_PLANE_INTERSECTING);
    assert_int_equal(rst_plane_intersects_frustum((rst_plane){{0, 0, 1}, 0}, &endless),
                     RST_PLANE_BACK);
    assert_true(isinf(rst_sphere_from_frustum(&endless).radius));
    // Off the edge through (10, 10, -10): 1.06 from each of its planes, but 1.22 from the edge.
    const rst_sphere off_edge = {{11.5f, 11.5f, -10}, 1.15f};
    assert_true(rst_frustum_may_intersect_sphere(&endless, off_edge));
    assert_false(rst_frustum_intersects_sphere(&endless, off_edge));
    assert_true(rst_frustum_intersects_sphere(&endless, (rst_sphere){off_edge.center, 1.25f}));
}

TEST(transformed_volumes_enclose_their_sheared_originals)
{
    random_state random = {8};
    for (int i = 0; i < 2000; i++) {
        const rst_mat4 shear = random_matrix(&random);
        const rst_box box = random_box(&random);
        const rst_sphere sphere = rst_sphere_from_box(box),
                         moved = rst_sphere_transform(sphere, shear);
        for (int k = 0; k < 50; k++) {
            const rst_vec3 point =
                rst_ray_at((rst_ray){sphere.center, random_direction(&random)}, sphere.radius);
            assert_true(rst_vec3_distance(rst_vec3_transform(point, shear), moved.center) <=
                        moved.radius + 1e-4f);
        }
        rst_vec3 corners[8];
        rst_box_corners(box, corners);
        rst_vec3_transform_array(corners, 8, shear, corners);
        assert_true(rst_box_equals(rst_box_transform(box, shear), rst_box_from_points(corners, 8)));
    }
}

TEST(a_sphere_contains_all_that_it_was_made_from)
{
    random_state random = {9};
    for (int i = 0; i < 1000; i++) {
        rst_vec3 points[30];
        for (size_t k = 0; k < COUNT_OF(points); k++)
            points[k] = random_vec3(&random, (float)i, (float)i + 3);
        const rst_sphere sphere = rst_sphere_from_points(points, COUNT_OF(points));
        for (size_t k = 0; k < COUNT_OF(points); k++)
            assert_int_equal(rst_sphere_contains_point(sphere, points[k]), RST_CONTAINS);
        const rst_box box = random_box(&random);
        const rst_sphere around = rst_sphere_from_box(box), both = rst_sphere_merge(sphere, around);
        assert_int_equal(rst_sphere_contains_box(around, box), RST_CONTAINS);
        assert_int_equal(rst_sphere_contains_sphere(both, sphere), RST_CONTAINS);
        assert_int_equal(rst_sphere_contains_sphere(both, around), RST_CONTAINS);
    }
}

TEST(touching_counts_as_intersecting)
{
    const rst_sphere ball = {{0, 0, 0}, 5};
    assert_int_equal(rst_sphere_contains_point(ball, VEC3(3, 4, 0)), RST_CONTAINS);
    assert_int_equal(rst_sphere_contains_sphere(ball, (rst_sphere){{6, 8, 0}, 5}), RST_INTERSECTS);
    assert_true(rst_ray_intersects_sphere((rst_ray){{-9, 5, 0}, {1, 0, 0}}, ball, NULL));
    assert_true(rst_ray_intersects_box((rst_ray){{-9, 1, 1}, {1, 0, 0}}, cube, NULL));
}

TEST(an_empty_box_meets_nothing)
{
    const rst_box empty = rst_box_from_points(NULL, 0), everything = {empty.max, empty.min};
    const rst_frustum frustum = rst_frustum_from_matrix(some_projection(0));
    assert_true(rst_box_is_empty(empty) &&
                rst_box_is_empty(rst_box_transform(empty, rst_mat4_rotation_x(1))));
    assert_true(rst_box_equals(rst_box_merge(empty, cube), cube));
    assert_true(rst_box_equals(rst_box_merge_point(cube, VEC3(NAN, NAN, NAN)), cube));
    assert_false(rst_box_intersects_box(everything, empty));
    assert_false(rst_box_intersects_sphere(empty, (rst_sphere){{0, 0, 0}, INFINITY}));
    assert_false(rst_box_intersects_frustum(empty, &frustum));
    assert_int_equal(rst_box_contains_frustum(empty, &frustum), RST_DISJOINT);
    assert_false(rst_frustum_may_intersect_box(&frustum, empty));
    assert_false(rst_ray_intersects_box((rst_ray){{0, 0, 0}, {1, 1, 1}}, empty, NULL));
}

// As shrinking a box too far leaves it.
TEST(a_box_that_is_empty_on_one_axis_meets_nothing)
{
    const rst_box empty = {{0.5f, -1, -6}, {-0.5f, 1, -4}};
    const rst_frustum frustum = rst_frustum_from_matrix(some_projection(0));
    assert_int_equal(rst_box_contains_frustum(empty, &frustum), RST_DISJOINT);
    assert_int_equal(rst_frustum_contains_box(&frustum, empty), RST_DISJOINT);
    assert_int_equal(rst_plane_intersects_box((rst_plane){{0, 1, 0}, 0}, empty), RST_PLANE_FRONT);
    assert_false(rst_ray_intersects_box((rst_ray){{-2, 0, -5}, {1, 0, 0}}, empty, NULL));
    assert_false(rst_box_intersects_sphere(empty, (rst_sphere){{0, 0, -5}, 9}));
}

TEST(degenerate_rays_hit_only_what_they_start_in)
{
    const rst_ray rays[] = {{{0, 0, 0}, {0, 0, 0}},
                            {{0, 3, 0}, {0, 0, 0}},
                            {{0, 0, 0}, {NAN, 0, 0}},
                            {{NAN, 0, 0}, {0, 1, 0}}};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        assert_int_equal(rst_ray_intersects_box(rays[i], cube, NULL), i == 0);
        assert_int_equal(rst_ray_intersects_sphere(rays[i], (rst_sphere){{0, 0, 0}, 1}, NULL),
                         i == 0);
        assert_int_equal(rst_ray_intersects_plane(rays[i], (rst_plane){{0, 1, 0}, 0}, NULL),
                         i == 0);
        assert_false(rst_ray_intersects_triangle(rays[i], VEC3(-1, 1, -1), VEC3(1, 1, -1),
                                                 VEC3(0, 1, 1), NULL, NULL));
    }
}

TEST(a_ray_hits_a_triangle_where_it_was_aimed)
{
    random_state random = {10};
    for (int i = 0; i < 5000; i++) {
        const rst_vec3 a = random_vec3(&random, -1, 1), b = rst_vec3_add(a, VEC3(2, 0, 1)),
                       c = rst_vec3_add(a, VEC3(0, 3, 0));
        const float u = random_float(&random, -0.5f, 1), v = random_float(&random, -0.5f, 1);
        const rst_vec3 eye = random_vec3(&random, -1, 1), from = {eye.x, eye.y, i % 2 ? 6 : -6};
        const rst_vec3 aim = rst_vec3_subtract(rst_vec3_barycentric(a, b, c, u, v), from);
        float distance;
        rst_vec2 weights;
        const bool hit =
            rst_ray_intersects_triangle((rst_ray){from, aim}, a, b, c, &distance, &weights);
        assert_int_equal(hit, u >= 0 && v >= 0 && u + v <= 1);
        assert_false(rst_ray_intersects_triangle((rst_ray){from, rst_vec3_negate(aim)}, a, b, c,
                                                 NULL, NULL));
        assert_false(rst_ray_intersects_triangle((rst_ray){from, aim}, a, b, b, NULL, NULL));
        if (!hit) continue;
        assert_near(distance, 1, 1e-6);
        assert_near(rst_vec2_distance(weights, (rst_vec2){u, v}), 0, 1e-6);
    }
}

TEST(no_ray_slips_between_two_triangles)
{
    random_state random = {11};
    const rst_vec3 a = {0.1f, 0.2f, 0.3f}, b = {1.7f, 1.3f, 0.1f}, left = {0, 2, 0},
                   right = {2, 0, 0};
    for (int i = 0; i < 5000; i++) {
        const rst_vec3 from = random_vec3(&random, 3, 5);
        const rst_ray ray = {
            from, rst_vec3_subtract(rst_vec3_lerp(a, b, random_float(&random, 0.1f, 0.9f)), from)};
        assert_true(rst_ray_intersects_triangle(ray, a, b, left, NULL, NULL) ||
                    rst_ray_intersects_triangle(ray, b, a, right, NULL, NULL));
    }
}

// ---- Voxels -----------------------------------------------------------------------------------

static rst_box cell_box(rst_cell cell)
{
    const rst_vec3 corner = {(float)cell.x, (float)cell.y, (float)cell.z};
    return (rst_box){corner, rst_vec3_add(corner, RST_VEC3_ONE)};
}

static int count_steps(rst_ray ray, float max_distance)
{
    int count = 0;
    rst_voxel_walk walk = rst_voxel_walk_begin(ray, max_distance);
    for (rst_voxel_hit hit; rst_voxel_walk_next(&walk, &hit);)
        count++;
    return count;
}

TEST(a_walk_visits_the_cells_that_brute_force_finds)
{
    random_state random = {12};
    for (int i = 0; i < 300; i++) {
        rst_ray ray = {.position = random_vec3(&random, -2, 2)};
        ray.direction = random_direction(&random);
        if (i % 3 == 0) ray.direction.y = 0;
        int expected = 0;
        float distance, previous = -1;
        for (int k = 0; k < 12 * 12 * 12; k++) {
            const rst_box box = cell_box((rst_cell){k % 12 - 6, k / 12 % 12 - 6, k / 144 - 6});
            expected += rst_ray_intersects_box(ray, box, &distance) && distance <= 4;
        }
        assert_int_equal(count_steps(ray, 4), expected);

        rst_voxel_walk walk = rst_voxel_walk_begin(ray, 4);
        for (rst_voxel_hit hit; rst_voxel_walk_next(&walk, &hit); previous = hit.distance) {
            rst_vec3 normal;
            assert_true(rst_ray_hit_box(ray, cell_box(hit.cell), &distance, &normal));
            assert_near(hit.distance, distance, 1e-6);
            assert_vec3_near(cell_box(hit.face).min, normal, 0);
            assert_true(hit.distance > previous);
        }
    }
}

TEST(degenerate_walks_end)
{
    assert_int_equal(count_steps((rst_ray){{0, 0, 0}, {0, 0, 0}}, INFINITY), 1);
    assert_int_equal(count_steps((rst_ray){{0, 0, 0}, {1, 0, 0}}, NAN), 0);
    assert_int_equal(count_steps((rst_ray){{0, 0, 0}, {INFINITY, 0, 0}}, 1), 0);
    assert_int_equal(count_steps((rst_ray){{0, NAN, 0}, {1, 0, 0}}, 1), 0);
    assert_int_equal(count_steps((rst_ray){{1e20f, 0, 0}, {1, 0, 0}}, 1), 0);
    assert_int_equal(count_steps((rst_ray){{0x1p31f - 128, 0, 0}, {1, 0, 0}}, INFINITY), 128);
    // Through two corners, each of which takes three steps.
    assert_int_equal(count_steps((rst_ray){{0.5f, 0.5f, 0.5f}, {1, 1, 1}}, 2), 7);
}

TEST(chunks_are_culled_alike_far_from_the_origin)
{
    const rst_frustum frustum = rst_frustum_from_matrix(some_projection(0));
    const rst_vec3 size = {2, 4, 2};
    const int32_t away = 1000000000;
    const double camera[3] = {2.0 * away, -4.0 * away, 2.0 * away};
    int visible = 0;
    for (int k = 0; k < 4096; k++) {
        const rst_cell chunk = {k % 16 - 8, k / 16 % 16 - 8, k / 256 - 8};
        const bool expected = rst_frustum_may_intersect_box(
            &frustum, rst_box_transform(cell_box(chunk), rst_mat4_scale(size)));
        assert_int_equal(rst_frustum_may_intersect_chunk(&frustum, chunk, size), expected);
        const rst_cell distant = {chunk.x + away, chunk.y - away, chunk.z + away};
        assert_int_equal(rst_frustum_may_intersect_chunk_relative(&frustum, distant, size, camera),
                         expected);
        visible += expected;
    }
    assert_in_range(visible, 50, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transformed_plane_holds_the_transformed_points),
        cmocka_unit_test(a_ray_enters_a_frustum_from_outside),
        cmocka_unit_test(no_test_rejects_a_volume_with_a_visible_point),
        cmocka_unit_test(infinite_frusta_get_exact_answers),
        cmocka_unit_test(transformed_volumes_enclose_their_sheared_originals),
        cmocka_unit_test(a_sphere_contains_all_that_it_was_made_from),
        cmocka_unit_test(touching_counts_as_intersecting),
        cmocka_unit_test(an_empty_box_meets_nothing),
        cmocka_unit_test(a_box_that_is_empty_on_one_axis_meets_nothing),
        cmocka_unit_test(degenerate_rays_hit_only_what_they_start_in),
        cmocka_unit_test(a_ray_hits_a_triangle_where_it_was_aimed),
        cmocka_unit_test(no_ray_slips_between_two_triangles),
        cmocka_unit_test(a_walk_visits_the_cells_that_brute_force_finds),
        cmocka_unit_test(degenerate_walks_end),
        cmocka_unit_test(chunks_are_culled_alike_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
