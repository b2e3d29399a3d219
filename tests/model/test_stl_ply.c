#include "loading.h"

#include <math.h>
#include <stdlib.h>

#define FACET(normal, x) \
    "facet " normal " outer loop vertex " x " 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define PLY "ply\nformat ascii 1.0\n"
#define FACES "element face 1\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static rst_model_options as_stl(void)
{
    rst_model_options options = collecting();
    options.format = RST_MODEL_STL;
    return options;
}

// Facet i has its corners at (i + offset, 0, 0), (i + offset, 1, 0) and (i + offset, 0, 1).
static text_buffer binary_stl(const char *header, uint32_t declared, uint32_t count, float offset)
{
    text_buffer file = {0};
    append_text(&file, "%-80s", header);
    append_bytes(&file, &declared, 4);
    for (uint32_t i = 0; i < count; i++) {
        const float x = (float)i + offset, facet[13] = {NAN, 0, 0, x, 0, 0, x, 1, 0, x, 0, 1};
        append_bytes(&file, facet, 50);
    }
    return file;
}

static void binary_stl_may_start_with_anything(void **state)
{
    (void)state;
    const char *const headers[] = {"solid part\nfacet normal", "ply\nformat", "{", "\xFF\xFE"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        text_buffer file = binary_stl(headers[i], 2, 2, 0);
        const rst_scene *scene = load_bytes((rst_bytes){file.text, file.size}, collecting());
        assert_int_equal(rst_scene_count(scene).triangles, 2);
        assert_xyz(scene->up, 0, 0, 1, 0);
        free(file.text);
    }
    text_buffer streamed = binary_stl("solid", 0, 3, 0);
    assert_int_equal(
        corner_count(load_bytes((rst_bytes){streamed.text, streamed.size}, as_stl())->parts), 9);
    free(streamed.text);
}

static const rst_part *load_colored_stl(const char *header, const uint16_t words[3])
{
    text_buffer file = binary_stl(header, 3, 3, 0);
    for (size_t i = 0; i < 3; i++)
        memcpy(file.text + 84 + 50 * i + 48, &words[i], 2);
    const rst_part *part = load_bytes((rst_bytes){file.text, file.size}, as_stl())->parts;
    free(file.text);
    return part;
}

static void stl_colours_count_if_they_are_announced_and_vary(void **state)
{
    (void)state;
    const char *const header = "part COLOR=\x33\x66\x99\xFF";
    const uint16_t words[] = {31, 0x8000 | 31, 31 << 10 | 16 << 5};
    const rst_part *part = load_colored_stl(header, words);
    assert_xyz(corner_attribute(part, 2, RST_COLOR), 1, 0, 0, 1e-6);
    assert_xyz(corner_attribute(part, 3, RST_COLOR), 0.2, 0.4, 0.6, 1e-6);
    assert_xyz(corner_attribute(part, 8, RST_COLOR), 0, 16 / 31.0, 1, 0.5 / 255);
    assert_xyz(corner_attribute(part, 8, RST_POSITION), 2, 0, 1, 0);

    assert_false(has_attribute(load_colored_stl("part", words), RST_COLOR));
    assert_false(has_attribute(load_colored_stl(header, (uint16_t[]){0, 0, 0}), RST_COLOR));
    assert_false(
        has_attribute(load_colored_stl(header, (uint16_t[]){0x8000, 0x8001, 0xFFFF}), RST_COLOR));
}

static void damaged_stl_is_refused(void **state)
{
    (void)state;
    text_buffer lying = binary_stl("solid", UINT32_MAX, 2, 0),
                infinite = binary_stl("", 2, 2, INFINITY);
    refuse_bytes((rst_bytes){lying.text, lying.size}, as_stl(), "facet 3 of 4294967295");
    refuse_bytes((rst_bytes){infinite.text, infinite.size}, as_stl(),
                 "facet 1: a coordinate is not finite");
    free(lying.text);
    free(infinite.text);
    refuse_text("solid\n" FACET("normal 0 0 1", "0") "facet normal 0 0 1 outer loop",
                "line 3: incomplete or truncated");
    refuse_text("solid\n" FACET("normal 0 0 1", "inf"), "line 2: expected a finite");
    refuse_text("solid\nendsolid\n", "no geometry");
}

static void ascii_stl_may_be_untidy(void **state)
{
    (void)state;
    const uint64_t clean = digest(load_text("solid\n" FACET("normal 0 0 1", "0") "endsolid\n"));
    assert_true(digest(load_text("solid facet 1\n" FACET("normal -nan(ind) 1.#QNAN 0",
                                                         "0") "end solid")) == clean);
    assert_true(digest(load_text("solid one line " FACET("normal", "0") "endsolid")) == clean);
    assert_string_equal(warnings, "");
    assert_true(digest(load_text("solid\n" FACET("", "0"))) == clean);
    assert_contains(warnings, "endsolid");
}

static void large_files_keep_their_order_on_threads(void **state)
{
    (void)state;
    enum { COUNT = 70000 };
    text_buffer files[] = {binary_stl("", COUNT, COUNT, 0), {0}, {0}, {0}};
    append_text(&files[1], "solid\n");
    for (size_t f = 2; f < 4; f++)
        append_text(&files[f],
                    "ply\nformat %s 1.0\nelement face %d\nproperty list uchar int vertex_index\n"
                    "element vertex %d\n" XYZ "end_header\n",
                    f == 2 ? "ascii" : "binary_little_endian", COUNT, 3 * COUNT);
    for (int32_t i = 0; i < COUNT; i++) {
        append_text(
            &files[1],
            "facet\nouter loop\nvertex %d 0 0\nvertex %d 1 0\nvertex %d 0 1\nendloop\nendfacet\n",
            i, i, i);
        append_text(&files[2], "3 %d %d %d\n", 3 * i, 3 * i + 1, 3 * i + 2);
        append_text(&files[3], "\3");
        append_bytes(&files[3], (int32_t[]){3 * i, 3 * i + 1, 3 * i + 2}, 12);
    }
    for (int32_t i = 0; i < COUNT; i++) {
        append_text(&files[2], "%d 0 0\n%d 1 0\n%d 0 1\n", i, i, i);
        append_bytes(&files[3], files[0].text + 84 + 50 * i + 12, 36);
    }
    rst_model_options options = {.context =
                                     rst_context_create(&(rst_context_desc){.threads = 3}, NULL)};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        write_bytes("large", (rst_bytes){files[f].text, files[f].size});
        rst_scene *scene = rst_model_load("large", &options, NULL);
        assert_non_null(scene);
        assert_int_equal(corner_count(scene->parts), 3 * COUNT);
        for (uint32_t i = 0; i < 3 * COUNT; i++) {
            const uint32_t triangle = i / 3;
            const rst_vec4 position = corner_attribute(scene->parts, i, RST_POSITION);
            assert_xyz(position, triangle, i % 3 == 1, i % 3 == 2, 0);
        }
        rst_scene_destroy(scene);
        free(files[f].text);
    }
    rst_context_destroy(options.context);
}

// Floats step by 0.5 here.
static void a_stray_does_not_cost_survey_data_its_detail(void **state)
{
    (void)state;
    for (int stray = 0; stray < 40; stray += 13) {
        text_buffer file = {0};
        for (int i = 0; i < 40; i++)
            append_text(&file, "v %s 2 3\nv 5000000.2 0 0\nv 5000000.1 0.1 0\nf -3 -2 -1\n",
                        i == stray ? "1" : "5000000.1");
        const rst_scene *scene = load_text(file.text);
        assert_near(bounds_of(scene).max.x + scene->origin[0], 5000000.2, 1e-6);
        free(file.text);
    }
}

static void survey_coordinates_keep_their_detail(void **state)
{
    (void)state;
    const char *const files[] = {
        "v 5000000.1 0 0\nv 5000000.2 0 0\nv 5000000.1 0.1 0\nf 1 2 3\n",
        "solid\nfacet outer loop vertex 5000000.1 0 0 vertex 5000000.2 0 0 vertex 5000000.1 0.1 0 "
        "endloop endfacet endsolid",
        PLY "element vertex 3\n" XYZ FACES
            "end_header\n5000000.1 0 0\n5000000.2 0 0\n5000000.1 0.1 0\n3 0 1 2\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const rst_scene *scene = load_text(files[i]);
        assert_near(bounds_of(scene).min.x + scene->origin[0], 5000000.1, 1e-6);
        assert_near(bounds_of(scene).max.x + scene->origin[0], 5000000.2, 1e-6);
    }
    text_buffer file = binary_stl("", 2, 2, 5e6f);
    const rst_scene *scene = load_bytes((rst_bytes){file.text, file.size}, as_stl());
    assert_near(scene->origin[0], 5e6, 0);
    assert_near(bounds_of(scene).max.x, 1, 0);
    free(file.text);
    assert_near(load_text("v 10 10 10\nv 11 10 10\nv 10 11 10\nf 1 2 3\n")->origin[0], 0, 0);
}

static void ply_lines_may_be_untidy_anywhere(void **state)
{
    (void)state;
    const char *const endings[] = {"\n", "\r\n", "\r", "\n\n", " \n  ", "\r\n\t\r\n"};
    random_state random = {4};
    for (int32_t round = 0; round < 300; round++) {
        const int32_t count = random_int(&random, 3, 200), odd_line = random_int(&random, 0, count);
        text_buffer file = {0};
        append_text(&file,
                    PLY "element vertex %d\n" XYZ "element face 99\n"
                        "property list uchar int vertex_indices\nend_header\n",
                    count);
        for (int32_t i = 0; i < count; i++)
            append_text(&file, "%d 0 0%s", i, endings[i == odd_line ? round % 6 : round / 6 % 2]);
        for (int32_t i = 0; i < 99; i++)
            append_text(&file, "3 %d 0 1\n", count - 1);
        const rst_part *part = load_text(file.text)->parts;
        assert_string_equal(warnings, "");
        assert_near(corner_attribute(part, 0, RST_POSITION).x, count - 1, 0);
        free(file.text);
    }
}

static void ply_colours_come_in_every_range(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"uchar", "255 51 0"},
                                    {"float", "1 0.2 0"},
                                    {"float", "255 51 0"},
                                    {"ushort", "65535 13107 0"},
                                    {"ushort", "255 51 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *type = cases[i][0];
        text_buffer file = {0};
        append_text(&file,
                    PLY "element vertex 1\n" XYZ
                        "property %s red\nproperty %s green\nproperty %s blue\n"
                        "element face 0\nend_header\n0 0 0 %s\n",
                    type, type, type, cases[i][1]);
        const rst_part *part = load_text(file.text)->parts;
        assert_int_equal(part->primitive, RST_POINTS);
        assert_xyz(corner_attribute(part, 0, RST_COLOR), 1, 0.2, 0, 1e-6);
        free(file.text);
    }
}

static void ply_faces_carry_colours_and_textures(void **state)
{
    (void)state;
    const rst_scene *scene =
        load_text(PLY "element vertex 4\n" XYZ FACES "property uchar red\nproperty uchar green\n"
                      "property uchar blue\nend_header\n" SQUARE "4 0 1 2 3 0 255 51\n");
    assert_int_equal(corner_count(scene->parts), 6);
    assert_xyz(corner_attribute(scene->parts, 5, RST_COLOR), 0, 1, 0.2, 1e-6);

    write_png("b.png", (rst_color[]){{0, 0, 255, 255}}, 1, 1);
    scene = load_text(
        PLY "comment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 4\n" XYZ FACES
            "property list uchar float texcoord\nproperty int texnumber\nend_header\n" SQUARE
            "3 0 1 2 6 0 0 1 0 0.5 0.25 1\n");
    assert_int_equal(
        texel(scene->materials[scene->parts->material].maps[RST_MAP_BASE_COLOR].texture, 0, 0).b,
        255);
    assert_xyz(corner_attribute(scene->parts, 2, RST_TEXCOORD), 0.5, 0.75, 0, 0);
    assert_contains(warnings, "a.png");
}

static void a_ply_file_may_name_hundreds_of_textures(void **state)
{
    (void)state;
    write_png("red.png", (rst_color[]){{255, 0, 0, 255}}, 1, 1);
    write_png("last.png", (rst_color[]){{0, 255, 0, 255}}, 1, 1);
    text_buffer file = {0};
    append_text(&file, PLY);
    for (int i = 0; i < 300; i++)
        append_text(&file, "comment TextureFile %s.png\n", i == 299 ? "last" : "red");
    append_text(&file, "element vertex 4\n" XYZ FACES "property list uchar float texcoord\n"
                       "property int texnumber\nend_header\n" SQUARE "3 0 1 2 6 0 0 1 0 1 1 299\n");
    const rst_scene *scene = load_text(file.text);
    assert_int_equal(scene->parts->material, 299);
    assert_int_equal(texel(scene->materials[299].maps[RST_MAP_BASE_COLOR].texture, 0, 0).g, 255);
    free(file.text);
}

static void ply_strips_and_edges_are_drawn(void **state)
{
    (void)state;
    const rst_part *part =
        load_text(PLY "element vertex 4\n" XYZ
                      "element tristrips 1\nproperty list int int vertex_indices\n"
                      "end_header\n" SQUARE "8 0 1 3 2 -1 0 1 2\n")
            ->parts;
    const uint32_t expected[] = {0, 1, 3, 3, 1, 2, 0, 1, 2};
    assert_int_equal(corner_count(part), COUNT_OF(expected));
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(rst_mesh_index(part->mesh, i), expected[i]);
    assert_int_equal(
        rst_scene_count(load_text(PLY "element vertex 4\n" XYZ
                                      "element edge 2\nproperty int vertex1\n"
                                      "property int vertex2\nend_header\n" SQUARE "0 1\n2 3\n"))
            .lines,
        2);
}

static void normals_without_a_direction_are_replaced(void **state)
{
    (void)state;
#define WITH_NORMALS                                                                               \
    PLY "element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n" FACES \
        "end_header\n"
    const rst_part *part =
        load_text(WITH_NORMALS "0 0 0 0 0 0\n2 0 0 nan 0 0\n0 2 0 0 1 0\n3 0 1 2\n")->parts;
    assert_xyz(corner_attribute(part, 0, RST_NORMAL), 0, 0, 1, 0);
    assert_xyz(corner_attribute(part, 1, RST_NORMAL), 0, 0, 1, 0);
    assert_xyz(corner_attribute(part, 2, RST_NORMAL), 0, 1, 0, 0);
    assert_false(has_attribute(
        load_text(WITH_NORMALS "0 0 0 0 0 0\n2 0 0 0 0 0\n0 2 0 0 0 0\n3 0 1 2\n")->parts,
        RST_NORMAL));
}

static void damaged_ply_is_refused(void **state)
{
    (void)state;
#define HEADER PLY "element vertex 4\n" XYZ FACES "end_header\n"
    refuse_text(HEADER SQUARE, "ends after 0 of 1 \"face\" records");
    refuse_text(HEADER SQUARE "3 0 1", "line 14: incomplete or truncated");
    refuse_text(HEADER SQUARE "3 0 1 4\n", "line 14: vertex index 4 is out of range");
    refuse_text(HEADER SQUARE "2000000000 0 1 2\n", "line 14: a list is longer");
    refuse_text(HEADER "0 0 0\n1 0 0\n1 nan 0\n0 1 0\n3 0 1 2\n",
                "line 14: vertex 2 has a coordinate that is not finite");
    refuse_text(PLY "element vertex -1\nend_header\n", "line 3: expected a count");
    refuse_text(PLY "element vertex 1\nproperty real x\nend_header\n", "line 4: expected a type");
    refuse_text(PLY "element vertex 1\nproperty float a\nend_header\n1\n", "x, y and z");
    refuse_text(PLY "Created by hand\nelemnt face 1\nend_header\n", "line 4: expected \"element\"");
    refuse_text("ply\nformat binary 1.0\nend_header\n", "line 2");
    load_text(HEADER SQUARE "3 0 1 2\n3 0 2 3\n");
    assert_contains(warnings, "more records than its header counts");
}

static void what_draws_nothing_does_not_hide_survey_coordinates(void **state)
{
    (void)state;
#define FAR "5000000.1 0 0\n5000000.2 0 0\n5000000.1 0.1 0\n"
    const char *const files[] = {
        "v 1 2 3\nv 5000000.1 0 0\nv 5000000.2 0 0\nv 5000000.1 0.1 0\no far\nf 2 3 4\n",
        "solid\nfacet outer loop vertex 0 0 0 vertex 0 0 0 vertex 0 0 0 endloop endfacet\n"
        "facet outer loop vertex 5000000.1 0 0 vertex 5000000.2 0 0 vertex 5000000.1 0.1 0 endloop "
        "endfacet\n"
        "facet outer loop vertex 5000000.1 0 0 vertex 5000000.2 0 0 vertex 5000000.1 0 0.1 endloop "
        "endfacet endsolid",
        PLY "element vertex 5\n" XYZ FACES "end_header\n1 2 3\nnan 0 0\n" FAR "3 2 3 4\n",
        PLY "element vertex 5\n" XYZ "end_header\nnan nan nan\n0 0 0\n" FAR};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const rst_scene *scene = load_text(files[i]);
        assert_near(bounds_of(scene).max.x + scene->origin[0], 5000000.2, 1e-6);
        assert_int_equal(scene->part_count, 1);
    }
    assert_near(load_text("v 0 0 0\nv 1 0 0\n")->origin[0], 0, 0);
}

static void a_point_cloud_may_have_holes(void **state)
{
    (void)state;
    const char *const files[] = {
        PLY "element vertex 4\n" XYZ
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "end_header\nnan nan nan 0 0 0\n1 2 3 0 0 0\n0 -inf 0 0 0 0\n4 5 6 255 0 255\n",
        "v nan nan nan\nv 1 2 3 0 0 0 # near\nv 0 1.#INF 0 0 0 0\nv 4 5 6 1 0 1\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const rst_part *part = load_text(files[i])->parts;
        assert_int_equal(corner_count(part), 2);
        assert_xyz(corner_attribute(part, 1, RST_POSITION), 4, 5, 6, 0);
        assert_xyz(corner_attribute(part, 1, RST_COLOR), 1, 0, 1, 0);
        assert_string_equal(warnings, "");
        assert_contains(remarks, "2 points are not finite");
    }
    refuse_text(PLY "element vertex 1\n" XYZ "end_header\nnan 0 0\n", "no geometry");
}

static uint32_t facets_with_tail(uint32_t declared, const char *tail)
{
    text_buffer file = binary_stl("solid", declared, 3, 0);
    append_text(&file, "%s", tail);
    const uint32_t count =
        corner_count(load_bytes((rst_bytes){file.text, file.size}, as_stl())->parts) / 3;
    free(file.text);
    return count;
}

static void a_low_count_is_corrected_but_a_trailer_is_no_facet(void **state)
{
    (void)state;
    assert_int_equal(facets_with_tail(1, ""), 3);
    assert_string_equal(warnings, "");
    assert_int_equal(facets_with_tail(3, "Exported by a program that signs its work at last."), 3);
    assert_int_equal(facets_with_tail(3, "endsolid                                          "), 3);
    assert_string_equal(warnings, "");
    assert_int_equal(facets_with_tail(1, "\n"), 1);
    assert_contains(warnings, "more facets than its header counts");
}

static void stl_keywords_may_be_split_or_joined(void **state)
{
    (void)state;
    const uint64_t clean = digest(load_text("solid\n" FACET("normal 0 0 1", "0") "endsolid\n"));
#define SPACED                                                                                 \
    "solid\nfacet normal 0 0 1 outerloop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 END LOOP end " \
    "facet\n"
    assert_true(digest(load_text(SPACED "end solid")) == clean);
    assert_string_equal(warnings, "");
    load_text(SPACED);
    assert_contains(warnings, "endsolid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_stl_may_start_with_anything),
        cmocka_unit_test(stl_colours_count_if_they_are_announced_and_vary),
        cmocka_unit_test(damaged_stl_is_refused),
        cmocka_unit_test(ascii_stl_may_be_untidy),
        cmocka_unit_test(large_files_keep_their_order_on_threads),
        cmocka_unit_test(a_stray_does_not_cost_survey_data_its_detail),
        cmocka_unit_test(survey_coordinates_keep_their_detail),
        cmocka_unit_test(ply_lines_may_be_untidy_anywhere),
        cmocka_unit_test(ply_colours_come_in_every_range),
        cmocka_unit_test(ply_faces_carry_colours_and_textures),
        cmocka_unit_test(a_ply_file_may_name_hundreds_of_textures),
        cmocka_unit_test(ply_strips_and_edges_are_drawn),
        cmocka_unit_test(normals_without_a_direction_are_replaced),
        cmocka_unit_test(damaged_ply_is_refused),
        cmocka_unit_test(what_draws_nothing_does_not_hide_survey_coordinates),
        cmocka_unit_test(a_point_cloud_may_have_holes),
        cmocka_unit_test(a_low_count_is_corrected_but_a_trailer_is_no_facet),
        cmocka_unit_test(stl_keywords_may_be_split_or_joined),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
