#include "loading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE POINTS "f 1 2 3\n"

static void any_way_of_saving_the_text_gives_the_same_model(void **state)
{
    (void)state;
    const uint64_t clean = digest(load_text("v 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3\n"));
    const char *const variants[] = {
        "v 0 0 0\rv 1.5 0 0\r# note\rv 0 1 0\rf 1 2 3",
        "# from C:\\models\\\nv 0 0 0\nv +1.5E+000 0 0 1\nV 0 1 0#note\nF -3 -2 -1 # note\n\x1A",
        "v 0,0 0,0 0,0\nv 1,5 0 0\nv 0 1 0\nf 1 2 3\n",
        "v\302\2400 0 0\n\xEF\xBB\xBFv 1.5 0 0\nv 0 1 0\nf 1 2 \\ \r\n3\n",
        "f 1/1/1 2/2/2 3/3/3\nvp 1\nmg 1\nv 0 0 0\nv 15e-1 0 0\nv 0 1 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        assert_true(digest(load_text(variants[i])) == clean);

    text_buffer wide = {0};
    append_text(&wide, "\xFF\xFE");
    for (const char *c = variants[0]; *c; c++)
        append_bytes(&wide, (char[]){*c, 0}, 2);
    write_bytes("wide.obj", (rst_bytes){wide.text, wide.size});
    assert_true(digest(load_path("wide.obj")) == clean);
    free(wide.text);
}

static void numbers_agree_with_the_c_library(void **state)
{
    (void)state;
    enum { COUNT = 5000 };
    static float expected[COUNT];
    random_state random = {1};
    text_buffer file = {0};
    for (size_t i = 0; i < COUNT; i++) {
        char number[128];
        const double value =
            ldexp(random_float(&random, -1, 1), random_int(&random, -120, 120)) / 3;
        snprintf(number, sizeof number, i % 2 ? "%.*e" : "%.*f", random_int(&random, 0, 40), value);
        expected[i] = (float)strtod(number, NULL);
        append_text(&file, "v %s 0 0\n", number);
    }
    const rst_scene *scene = load_text(file.text);
    assert_contains(remarks, "points");
    for (uint32_t i = 0; i < COUNT; i++)
        assert_near(corner_attribute(scene->parts, i, RST_POSITION).x, expected[i], 0);
    free(file.text);
}

static void damage_is_refused_by_its_line(void **state)
{
    (void)state;
    refuse_text(POINTS "f 0 1 2\n", "line 4: vertex index 0");
    refuse_text(POINTS "f 1 2 -4\n", "line 4: vertex index -4 is out of range");
    refuse_text(POINTS "f 1 2 4294967299\n", "index 4294967299 is out of range");
    refuse_text(POINTS "vt 0 0\r\nf 1/1 2/1 3/2\n", "line 5: texture coordinate index 2");
    refuse_text(POINTS "f 1 2 3x\n", "line 4: expected an index, not \"3x\"");
    refuse_text(POINTS "f 1 2", "line 4: incomplete or truncated");
    refuse_text("v 1 2\n" TRIANGLE, "line 1: incomplete");
    refuse_text(TRIANGLE "v 1e39 0 0\n", "line 5: expected a finite coordinate");
    refuse_text(TRIANGLE "v 1.#QNAN0 0 0\n", "line 5: expected a finite coordinate");
    refuse_text(TRIANGLE "v 1, 2, 3\n", "not \"1,\"");
    refuse_text("mtllib a.mtl\n", "no geometry");
    refuse_text(POINTS "surf 0 1 0 1 1 2 3\n", "free-form");
}

static void objects_become_nodes_with_a_part_for_each_kind(void **state)
{
    (void)state;
    const rst_scene *scene =
        load_text(POINTS "vn 0 0 1\nvn nan 0 0\no wheel nut\nf 1//1 2//1 3//1\n"
                         "o axle\nl 1 2 3 1\np 1 2\no wheel nut\nf 1//2 2//1 3//1\n");
    assert_int_equal(scene->node_count, 2);
    assert_string_equal(scene->nodes[0].name, "wheel nut");
    assert_string_equal(scene->nodes[1].name, "axle");
    assert_int_equal(scene->nodes[0].part_count, 2);
    assert_false(has_attribute(&scene->parts[0], RST_NORMAL));
    assert_true(has_attribute(&scene->parts[1], RST_NORMAL));
    const float path[] = {0, 1, 1, 2, 2, 0};
    assert_int_equal(corner_count(&scene->parts[2]), 6);
    for (uint32_t i = 0; i < 6; i++) {
        const rst_vec4 position = corner_attribute(&scene->parts[2], i, RST_POSITION);
        assert_near(position.x + 2 * position.y, path[i], 0);
    }
    assert_int_equal(rst_scene_count(scene).points, 2);
}

// A cube's corner at vertex 1, with faces toward +X, +Y and +Z. Only the last is split there.
#define CORNER(size) \
    "v 0 0 0\nv -" size " 0 0\nv 0 -" size " 0\nv 0 0 -" size "\nv -" size " -" size " 0\n"
#define FACE_X "f 1 3 4\n"
#define FACE_Y "f 1 4 2\n"
#define FACE_Z "f 1 2 5 3\n"

static rst_vec4 normal_at(const rst_scene *scene, int32_t part, uint32_t corner)
{
    return corner_attribute(&scene->parts[part], corner, RST_NORMAL);
}

static void a_smoothing_group_shares_normals_weighted_by_angle(void **state)
{
    (void)state;
    const double third = sqrt(1 / 3.0), half = sqrt(0.5);
    const char *const whole[] = {
        CORNER("1") "s 1\n" FACE_X FACE_Y FACE_Z,
        CORNER("1e30") "s on\n" FACE_X FACE_Y FACE_Z "f 1 1 2\n",
        CORNER("1e-30") "s 7\n" FACE_X "s 2\nf 2 3 4\ns 07 # again\n" FACE_Y "o b\n" FACE_Z};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_xyz(normal_at(load_text(whole[i]), 0, 0), third, third, third, 1e-6);

    const rst_scene *scene = load_text(CORNER("1") "s 1\n" FACE_X "s 2\n" FACE_Y "s 1\n" FACE_Z);
    assert_xyz(normal_at(scene, 0, 0), half, 0, half, 1e-6);
    assert_xyz(normal_at(scene, 0, 3), 0, 1, 0, 1e-6);
    assert_xyz(normal_at(scene, 0, 6), half, 0, half, 1e-6);

    scene = load_text(CORNER("1") FACE_X "s 1\ns off\n" FACE_Y "s 0\n" FACE_Z);
    assert_int_equal(scene->part_count, 1);
    assert_false(has_attribute(scene->parts, RST_NORMAL));

    scene = load_text(CORNER("1") "vn 0 -1 0\ns 1\nf 1//1 3//1 4//1\n" FACE_Y FACE_Z);
    assert_xyz(normal_at(scene, 0, 0), 0, -1, 0, 0);
    assert_xyz(normal_at(scene, 1, 0), 0, half, half, 1e-6);
}

static void the_two_sides_of_a_smoothed_sheet_keep_their_own_normals(void **state)
{
    (void)state;
    const rst_scene *scene = load_text("s 1\n" TRIANGLE "f 3 2 1\n");
    for (uint32_t i = 0; i < 6; i++)
        assert_xyz(normal_at(scene, 0, i), 0, 0, i < 3 ? 1 : -1, 0);
}

static void vertex_colours_may_run_to_1_or_to_255(void **state)
{
    (void)state;
    const rst_scene *scene = load_text("v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_xyz(corner_attribute(scene->parts, 0, RST_COLOR), 1, 0.2, 0, 1e-6);
    assert_xyz(corner_attribute(scene->parts, 1, RST_COLOR), 1, 1, 1, 1e-6);
    scene = load_text("v 0 0 0 1 1 1\nv 1 0 0 255 51 0\nv 0 1 0\nf 1 2 3\n");
    assert_near(corner_attribute(scene->parts, 0, RST_COLOR).x, 1 / 255.0, 1e-6);
    assert_xyz(corner_attribute(scene->parts, 1, RST_COLOR), 1, 0.2, 0, 1e-6);
}

// Triangles tile a simple polygon exactly when none is reversed and their areas add up to its own.
static void check_polygon(const rst_point *outline, size_t count, int32_t scale_exponent)
{
    text_buffer file = {0};
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const rst_point a = outline[i], b = outline[(i + 1) % count];
        area += (double)a.x * b.y - (double)b.x * a.y;
        append_text(&file, "v %.9g 0 %.9g\n", ldexp(a.x, scale_exponent),
                    ldexp(a.y, scale_exponent));
    }
    append_text(&file, "f");
    for (size_t i = 0; i < count; i++)
        append_text(&file, " %zu", i + 1);
    const rst_part *part = load_text(file.text)->parts;
    assert_int_equal(corner_count(part), 3 * (count - 2));
    double total = 0;
    for (uint32_t i = 0; i < corner_count(part); i += 3) {
        const rst_vec4 a = corner_attribute(part, i, RST_POSITION);
        const rst_vec4 b = corner_attribute(part, i + 1, RST_POSITION);
        const rst_vec4 c = corner_attribute(part, i + 2, RST_POSITION);
        total += fabs(((double)b.x - a.x) * ((double)c.z - a.z) -
                      ((double)b.z - a.z) * ((double)c.x - a.x));
    }
    assert_near(ldexp(total, -2 * scale_exponent), fabs(area), 0);
    free(file.text);
}

static void polygons_of_any_shape_and_scale_are_tiled(void **state)
{
    (void)state;
    const rst_point dart[] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    const rst_point repeated[] = {{0, 0}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {0, 0}};
    const rst_point keyhole[] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                                 {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
    for (int32_t exponent = -40; exponent <= 40; exponent += 40) {
        check_polygon(dart, COUNT_OF(dart), exponent);
        check_polygon(repeated, COUNT_OF(repeated), exponent);
        check_polygon(keyhole, COUNT_OF(keyhole), exponent);
    }
    // Skylines above and below an axis, on a coarse grid, are full of corners in line.
    enum { LARGEST = 20000 };
    static rst_point outline[LARGEST];
    random_state random = {2};
    for (int32_t round = 0; round < 500; round++) {
        const int32_t half = round ? random_int(&random, 2, 20) : LARGEST / 2;
        const int32_t start = random_int(&random, 0, half), side = round % 2 ? 1 : -1;
        for (int32_t i = 0; i < 2 * half; i++)
            outline[(start + i) % (2 * half)] =
                (rst_point){i < half ? i : 2 * half - 1 - i,
                            (i < half ? side : -side) * random_int(&random, 1, 4)};
        check_polygon(outline, 2 * (size_t)half, 0);
    }
}

// Some megabytes, so that labels, continued lines and negative indices cross the readers' pieces.
static void a_large_file_is_read_alike_on_any_number_of_threads(void **state)
{
    (void)state;
    enum { COUNT = 30000 };
    text_buffer file = {0};
    for (int i = 0; i < COUNT; i++)
        append_text(
            &file,
            "%sv %d 0 \\\r\n0\r\nv %d 1 0\r\nv %d 0 1\r\nvt %d\r\nf -3/-1 \\\r\n-2/-1 -1/-1\r\n",
            i == 0           ? "g low\ns 1\n"
            : i == COUNT / 2 ? "g high\n"
                             : "",
            i, i, i, i);
    const uint64_t alone = digest(load_text(file.text));
    rst_model_options options = collecting();
    options.context = rst_context_create(&(rst_context_desc){.threads = 3}, NULL);
    const rst_scene *scene = load_bytes(text_bytes(file.text), options);
    assert_true(digest(scene) == alone);
    assert_int_equal(scene->part_count, 2);
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        const uint32_t triangle = i / 3, each = 3 * COUNT / 2;
        assert_xyz(corner_attribute(&scene->parts[i / each], i % each, RST_POSITION), triangle,
                   i % 3 == 1, i % 3 == 2, 0);
        assert_xyz(normal_at(scene, (int32_t)(i / each), i % each), 1, 0, 0, 1e-6);
        assert_near(corner_attribute(&scene->parts[i / each], i % each, RST_TEXCOORD).x, triangle,
                    0);
    }
    append_text(&file, "f 1 2 0\n");
    refuse_bytes(text_bytes(file.text), options, "line 210004:");
    rst_context_destroy(options.context);
    free(file.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_way_of_saving_the_text_gives_the_same_model),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(damage_is_refused_by_its_line),
        cmocka_unit_test(objects_become_nodes_with_a_part_for_each_kind),
        cmocka_unit_test(a_smoothing_group_shares_normals_weighted_by_angle),
        cmocka_unit_test(the_two_sides_of_a_smoothed_sheet_keep_their_own_normals),
        cmocka_unit_test(vertex_colours_may_run_to_1_or_to_255),
        cmocka_unit_test(polygons_of_any_shape_and_scale_are_tiled),
        cmocka_unit_test(a_large_file_is_read_alike_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
