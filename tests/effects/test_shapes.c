// Shapes, and debug drawing.
#include "ledger.h"
#include "painting.h"

#include <math.h>

static const rst_vertex_pnt *corner(const rst_mesh *mesh, uint32_t position)
{
    const uint32_t index = rst_mesh_index(mesh, position);
    assert_in_range(index, 0, rst_mesh_vertex_count(mesh) - 1);
    return (const rst_vertex_pnt *)rst_mesh_vertices(mesh).data + index;
}

// Checks winding, normals and the way round of the texture, and returns the enclosed volume.
static double check_triangles(const rst_mesh *mesh, rst_vec3 size)
{
    double volume = 0;
    rst_vec3 reach = RST_VEC3_ZERO;
    for (uint32_t i = 0; i < rst_mesh_index_count(mesh); i++) {
        const uint32_t first = i - i % 3;
        const rst_vertex_pnt *a = corner(mesh, i), *b = corner(mesh, first + (i + 1) % 3),
                             *c = corner(mesh, first + (i + 2) % 3);
        const rst_vec3 outward = rst_vec3_cross(rst_vec3_subtract(c->position, a->position),
                                                rst_vec3_subtract(b->position, a->position));
        assert_near(rst_vec3_dot(rst_vec3_normalize(outward), a->normal), 1, 0.01);
        assert_near(rst_vec3_length(a->normal), 1, 1e-6);
        const rst_vec2 ab = rst_vec2_subtract(b->uv, a->uv), ac = rst_vec2_subtract(c->uv, a->uv);
        assert_true(ab.x * ac.y - ab.y * ac.x > 0);
        assert_true(a->uv.x >= 0 && a->uv.x <= 1 && a->uv.y >= 0 && a->uv.y <= 1);
        volume += rst_vec3_dot(a->position, outward) / 18.0;
        reach = rst_vec3_max(reach, rst_vec3_max(a->position, rst_vec3_negate(a->position)));
    }
    assert_near(rst_vec3_distance(rst_vec3_add(reach, reach), size), 0, 1e-5);
    return volume;
}

static void shapes_have_the_volume_and_normals_of_their_solids(void **state)
{
    (void)state;
    const double pi = 3.14159265358979;
    const struct {
        rst_shape shape;
        rst_vec3 size;
        double volume;
    } rows[] = {{RST_SHAPE_CUBE, {2, 3, 4}, 24},
                {RST_SHAPE_SPHERE, {2, 3, 4}, 24 * pi / 6},
                {RST_SHAPE_CYLINDER, {2, 3, 4}, 24 * pi / 4},
                {RST_SHAPE_TORUS, {4, 1, 6}, 2 * pi * pi * 1.5 * 0.25 * 1.5},
                {RST_SHAPE_PLANE, {2, 0, 4}, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rst_mesh *mesh = rst_shape_create(rows[i].shape, &(rst_shape_desc){rows[i].size, 96}, NULL);
        assert_near(check_triangles(mesh, rows[i].size), rows[i].volume, 0.01 * rows[i].volume);
        rst_mesh_release(mesh);
    }
}

static void closed_shapes_have_no_cracks(void **state)
{
    (void)state;
    for (rst_shape shape = RST_SHAPE_CUBE; shape <= RST_SHAPE_CYLINDER; shape++) {
        rst_mesh *mesh =
            rst_shape_create(shape, &(rst_shape_desc){.segments = shape ? 7 : 3}, NULL);
        const uint32_t count = rst_mesh_index_count(mesh);
        for (uint32_t i = 0; i < count; i++) {
            const rst_vec3 from = corner(mesh, i)->position;
            const rst_vec3 to = corner(mesh, i - i % 3 + (i + 1) % 3)->position;
            int twins = 0;
            for (uint32_t j = 0; j < count; j++)
                twins += rst_vec3_equals(corner(mesh, j)->position, to) &&
                         rst_vec3_equals(corner(mesh, j - j % 3 + (j + 1) % 3)->position, from);
            assert_int_equal(twins, 1);
        }
        rst_mesh_release(mesh);
    }
}

static void bad_shapes_are_refused(void **state)
{
    (void)state;
    static const struct {
        rst_shape shape;
        rst_shape_desc desc;
        const char *message;
    } rows[] = {{(rst_shape)5, {{0}}, "shape 5 is unknown"},
                {RST_SHAPE_SPHERE, {.segments = 2}, "segments 2"},
                {RST_SHAPE_CUBE, {.segments = INT32_MAX}, "segments 2147483647"},
                {RST_SHAPE_CUBE, {{-1}}, "size"},
                {RST_SHAPE_PLANE, {{1, 1, NAN}}, "size"},
                {RST_SHAPE_TORUS, {{1, 0.6f, 1}}, "tube"}};
    rst_error error;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_null(rst_shape_create(rows[i].shape, &rows[i].desc, &error));
        assert_contains(error.message, rows[i].message);
    }
    for (int doomed = 1; doomed <= 3; doomed++) {
        ledger counter = {.failing_call = doomed};
        const rst_shape_desc desc = {.allocator = allocator_for(&counter)};
        assert_null(rst_shape_create(RST_SHAPE_TORUS, &desc, &error));
        assert_int_equal(error.code, RST_ERROR_MEMORY);
        assert_int_equal(counter.live, 0);
    }
}

// ---- Debug drawing ----------------------------------------------------------------------------

// A unit is a pixel, y is down, and the origin is at the centre of pixel (40, 24).
static rst_debug begin_debug(canvas *target)
{
    return (rst_debug){canvas_begin(target),
                       rst_mat4_orthographic_off_center(-40.5f, 39.5f, 23.5f, -24.5f, -500, 500)};
}

static void end_debug(canvas *target, uint64_t line_count)
{
    assert_true(rst_end(target->context, NULL));
    assert_int_equal(rst_context_statistics(target->context).primitives, line_count);
}

static void lines_boxes_spheres_and_frusta_are_outlined(void **state)
{
    rst_debug debug = begin_debug(*state);
    rst_debug_line(&debug, RST_VEC3_ZERO, (rst_vec3){10, 0, 0}, RST_ORANGE);
    end_debug(*state, 1);
    assert_painted_bounds(*state, (rst_rect){40, 24, 10, 1});
    assert_pixel(*state, 45, 24, RST_ORANGE, 0);

    const rst_frustum frustum =
        rst_frustum_from_matrix(rst_mat4_orthographic_off_center(-10, 20, -5, 8, 1, 2));
    for (int i = 0; i < 2; i++) {
        debug = begin_debug(*state);
        if (i == 0) rst_debug_box(&debug, (rst_box){{-10, -5, 1}, {20, 8, 2}}, RST_CYAN);
        if (i == 1) rst_debug_frustum(&debug, &frustum, RST_CYAN);
        end_debug(*state, 12);
        assert_painted_bounds(*state, (rst_rect){30, 19, 31, 14});
        assert_pixel(*state, 60, 25, RST_CYAN, 0);
        assert_pixel(*state, 45, 25, (rst_color){0}, 0);
    }

    debug = begin_debug(*state);
    rst_debug_sphere(&debug, (rst_sphere){{5, 0, 0}, 20}, RST_RED);
    end_debug(*state, 3 * 48);
    assert_painted_bounds(*state, (rst_rect){25, 4, 41, 41});
    assert_pixel(*state, 45 + 14, 24 + 14, RST_RED, 0);
    assert_pixel(*state, 45 + 7, 24 + 7, (rst_color){0}, 0);
}

static void axes_grids_and_normals_point_the_right_way(void **state)
{
    rst_debug debug = begin_debug(*state);
    rst_debug_axes(&debug,
                   rst_mat4_multiply(rst_mat4_rotation_z(RST_PI_OVER_2),
                                     rst_mat4_translation((rst_vec3){5, 0, 0})),
                   20);
    end_debug(*state, 3 * 9);
    assert_pixel(*state, 45, 34, RST_RED, 0);
    assert_pixel(*state, 35, 24, RST_LIME, 0);

    debug = begin_debug(*state);
    debug.to_clip = rst_mat4_multiply(rst_mat4_rotation_x(RST_PI_OVER_2), debug.to_clip);
    rst_debug_grid(&debug, 300, 3, RST_GRAY);
    end_debug(*state, 2 * 301);
    for (int x = 1; x < CANVAS_WIDTH; x++)
        assert_pixel(*state, x, 25, (x - 40) % 3 ? (rst_color){0} : RST_GRAY, 0);

    rst_mesh *plane = rst_shape_create(RST_SHAPE_PLANE, NULL, NULL);
    debug = begin_debug(*state);
    rst_debug_normals(&debug, plane, rst_mat4_scale((rst_vec3){20, 3, 1}), 6, RST_YELLOW);
    end_debug(*state, 4);
    assert_painted_bounds(*state, (rst_rect){30, 24, 21, 6});
    rst_mesh_release(plane);
}

static void bad_debug_calls_are_reported(void **state)
{
    rst_debug debug = begin_debug(*state);
    rst_debug_grid(&debug, 0, 1, RST_RED);
    assert_rejected(*state, RST_ERROR_ARGUMENT, "cells 0");

    const rst_vec3 point = {0, 0, 0};
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rst_layout_p, RST_BYTES(point)}, NULL);
    debug = begin_debug(*state);
    rst_debug_normals(&debug, mesh, RST_MAT4_IDENTITY, 1, RST_RED);
    assert_rejected(*state, RST_ERROR_ARGUMENT, "no RST_NORMAL");
    rst_mesh_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_the_volume_and_normals_of_their_solids),
        cmocka_unit_test(closed_shapes_have_no_cracks),
        cmocka_unit_test(bad_shapes_are_refused),
        CANVAS_TEST(lines_boxes_spheres_and_frusta_are_outlined),
        CANVAS_TEST(axes_grids_and_normals_point_the_right_way),
        CANVAS_TEST(bad_debug_calls_are_reported),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
