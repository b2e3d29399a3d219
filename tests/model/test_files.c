// Which files a model may reach. Everything here happens inside the test's own folder.
#include "loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void link_anew(const char *target, const char *path)
{
    unlink(path);
    assert_int_equal(symlink(target, path), 0);
}

static int make_tree(void **state)
{
    (void)state;
    const char *const files[] = {"root/models/a.bin",    "root/models/Maps/Wood.png",
                                 "root/models/twin.png", "root/models/Twin.png",
                                 "root/shared.png",      "root-2/private.png"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_text(files[i], "");
    link_anew("../../root-2/private.png", "root/models/leak.png");
    link_anew("../../root-2", "root/models/exit");
    link_anew("Maps", "root/models/alias");
    link_anew("loop", "root/models/loop");
    link_anew("root", "shortcut");
    mkfifo("root/models/pipe", 0600);
    return 0;
}

static void expect_path(const char *root, const char *name, const char *expected)
{
    char path[RST_MAX_PATH], real[RST_MAX_PATH];
    rst_error error;
    if (!rst_model_find_file(root, "root/models", name, path, &error))
        fail_msg("%s: %s", name, error.message);
    assert_non_null(realpath(expected, real));
    assert_string_equal(path, real);
}

static void expect_failure(const char *name, rst_error_code code, const char *cause)
{
    char path[RST_MAX_PATH];
    rst_error error;
    assert_false(rst_model_find_file("root", "root/models", name, path, &error));
    assert_int_equal(error.code, code);
    assert_contains(error.message, cause);
}

static void names_are_found_as_other_systems_write_them(void **state)
{
    (void)state;
    const char *const names[] = {"Maps/Wood.png",
                                 ".\\maps\\\\WOOD.PNG",
                                 "alias/Wood.png",
                                 "../models/Maps/Wood.png",
                                 "C:\\Users\\artist\\Maps\\Wood.png",
                                 "file:///work/Maps/Wood.png",
                                 "file:///C:/Maps%2FW%6Fod.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_path("root/models", names[i], "root/models/Maps/Wood.png");
    write_text("root/models/H\xC3\xB6lzer.png", "");
    expect_path("root", "h\xF6lzer.png", "root/models/H\xC3\xB6lzer.png");
    expect_failure("..%2F..%2Froot-2/private.png", RST_ERROR_ARGUMENT, "outside the root");
    expect_path("root", "twin.png", "root/models/twin.png");
    expect_path("root", "/elsewhere/a.bin", "root/models/a.bin");
    expect_path("root", "D:/art/shared.png", "root/shared.png");
    expect_path("shortcut/", "../shared.png", "root/shared.png");
}

static void nothing_outside_the_root_is_reached(void **state)
{
    (void)state;
    const char *const names[] = {"../../root-2/private.png",
                                 "..\\..\\root-2\\absent.png",
                                 "leak.png",
                                 "LEAK.PNG",
                                 "exit/private.png",
                                 "exit/absent.png",
                                 "C:/x/leak.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_failure(names[i], RST_ERROR_ARGUMENT, "outside the root");
    char absolute[RST_MAX_PATH];
    assert_non_null(realpath("root-2/private.png", absolute));
    expect_failure(absolute, RST_ERROR_IO, "no such file");
    expect_failure("/../root-2/private.png", RST_ERROR_IO, "no such file");
    expect_failure("https://models.invalid/a.bin", RST_ERROR_ARGUMENT, "network scheme");
    expect_failure("pipe", RST_ERROR_IO, "no such file");
    expect_failure("loop", RST_ERROR_IO, "no such file");
    expect_failure("Maps", RST_ERROR_IO, "no such file");
}

#define MODEL "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void every_kind_of_reference_is_confined(void **state)
{
    (void)state;
    write_text("root/models/leaky.mtl", "newmtl m\nmap_Kd leak.png\n");
    const char *const models[] = {
        "mtllib ../shared.png\n" MODEL, "mtllib leaky.mtl\n" MODEL,
        "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"%2e%2e%2Fshared.png\","
        "\"byteLength\":1}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":1}],\"nodes\":[{\"mesh\":0}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}]}"};
    rst_model_options options = collecting();
    options.root = "root/models";
    assert_int_equal(load_bytes(text_bytes(models[0]), options)->material_count, 0);
    assert_contains(warnings, "\"../shared.png\" leads outside the root");
    assert_null(load_bytes(text_bytes(models[1]), options)->materials->maps[0].texture);
    assert_contains(warnings, "\"leak.png\" leads outside the root");
    assert_int_equal(refuse_bytes(text_bytes(models[2]), options, "outside the root"),
                     RST_ERROR_ARGUMENT);
}

static void a_model_in_memory_reads_no_file_without_a_root(void **state)
{
    (void)state;
    write_text("here.mtl", "newmtl m\nmap_Kd here.png\nmap_Ke HERE.png\n");
    write_png("here.png", (rst_color[]){{1, 2, 3, 255}}, 1, 1);
    rst_model_options options = collecting();
    options.root = NULL;
    assert_int_equal(load_bytes(text_bytes("mtllib here.mtl\n" MODEL), options)->material_count, 0);
    assert_string_equal(noted_files, "");

    const rst_material *material = load_text("mtllib here.mtl\n" MODEL)->materials;
    assert_ptr_equal(material->maps[RST_MAP_BASE_COLOR].texture,
                     material->maps[RST_MAP_EMISSIVE].texture);
    char folder[RST_MAX_PATH], expected[3 * RST_MAX_PATH];
    assert_non_null(realpath(".", folder));
    snprintf(expected, sizeof expected, "%s/here.mtl\n%s/here.png\n", folder, folder);
    assert_string_equal(noted_files, expected);
}

static void a_huge_texture_is_refused_by_its_header(void **state)
{
    (void)state;
    // A Targa file: true colour, 30,000 pixels a side.
    const uint8_t header[64] = {[2] = 2, [12] = 0x30, 0x75, 0x30, 0x75, 24};
    write_bytes("huge.tga", (rst_bytes)RST_BYTES(header));
    write_text("huge.mtl", "newmtl m\nmap_Kd huge.tga\n");
    assert_int_equal(refuse_text("mtllib huge.mtl\n" MODEL, "huge.tga"), RST_ERROR_LIMIT);
}

static void the_contents_overrule_a_wrong_name(void **state)
{
    (void)state;
    write_text("points.obj", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty "
                             "float y\nend_header\n0 0\n");
    rst_model_format format;
    rst_scene_destroy(
        rst_model_load("points.obj", &(rst_model_options){.found_format = &format}, NULL));
    assert_int_equal(format, RST_MODEL_PLY);
    assert_int_equal(refuse_text("Dear reader,\n", "not glTF"), RST_ERROR_UNSUPPORTED);
    rst_error error;
    assert_null(rst_model_load("root", NULL, &error));
    assert_contains(error.message, "directory");
}

static bool finds_image(const char *root, const char *model, const char *name)
{
    rst_model_finder *finder =
        rst_model_finder_create(&(rst_model_options){.path = model, .root = root}, NULL);
    char path[RST_MAX_PATH];
    const bool found = rst_model_finder_find(finder, RST_FILE_IMAGE, NULL, name, path, NULL);
    rst_model_finder_destroy(finder);
    return found;
}

static void images_are_also_sought_in_the_usual_folders(void **state)
{
    (void)state;
    const char *const usual[] = {"pack/models/a.png", "pack/models/Textures/b.png",
                                 "pack/MAPS/c.png", "pack/Materials/textures/d.png"};
    write_text("pack/models/m.obj", "");
    link_anew("../pack/models/m.obj", "root/linked.obj");
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        char stale[64];
        snprintf(stale, sizeof stale, "old/place%s", strrchr(usual[i], '/'));
        write_text(usual[i], "");
        assert_true(finds_image(NULL, "pack/models/m.obj", stale));
        assert_true(finds_image(NULL, "root/linked.obj", stale));
        assert_int_equal(finds_image("pack/models", "pack/models/m.obj", stale), i < 2);
    }
    write_text("pack/e.png", "");
    write_text("pack/photos/f.png", "");
    write_text("textures/g.png", "");
    assert_false(finds_image(NULL, "pack/models/m.obj", "../e.png"));
    assert_false(finds_image(NULL, "pack/models/m.obj", "../photos/f.png"));
    assert_false(finds_image(NULL, "pack/models/m.obj", "../../textures/g.png"));
}

// A finder keeps what it has seen of a folder, so a later file is found only by its exact name.
static void a_folder_is_listed_once_for_all_names_in_the_wrong_case(void **state)
{
    (void)state;
    write_text("cases/early.png", "");
    unlink("cases/late.png");
    if (access("cases/EARLY.PNG", F_OK) == 0) skip();
    rst_model_finder *finder = rst_model_finder_create(&(rst_model_options){.root = "cases"}, NULL);
    char path[RST_MAX_PATH];
    assert_true(rst_model_finder_find(finder, RST_FILE_IMAGE, NULL, "EARLY.PNG", path, NULL));
    write_text("cases/late.png", "");
    assert_false(rst_model_finder_find(finder, RST_FILE_IMAGE, NULL, "LATE.PNG", path, NULL));
    assert_true(rst_model_finder_find(finder, RST_FILE_IMAGE, NULL, "late.png", path, NULL));
    rst_model_finder_destroy(finder);
}

static void files_are_named_though_unused_and_without_building(void **state)
{
    (void)state;
    write_text("named.mtl", "newmtl unused\ndisp named.png\n");
    write_text("novel.mtl", "newmtl unused\nmap_new -unheard of named.png\n");
    write_text("named.png", "");
    const char *const models[] = {"mtllib novel.mtl\nv 0 0 0\nf 1 2 3\n",
                                  "{\"extensions\":{\"X\":{\"lights\":[{\"uri\":\"named.png\"}]}}}",
                                  "mtllib named.mtl\nv 0 0 0\nf 1 2 3\n",
                                  ("ply\nformat ascii 1.0\ncomment TextureFile named.png\nelement "
                                   "vertex 1\nproperty float x\nend_header\n"),
                                  "{\"images\":[{\"uri\":\"named.png\"}]}"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        refuse_text(models[i], "");
        assert_contains(named_files, "/named.png\n");
        rst_model_options options = collecting();
        options.names_only = true;
        assert_int_equal(load_bytes(text_bytes(models[i]), options)->part_count, 0);
        assert_contains(named_files, "/named.png\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_found_as_other_systems_write_them),
        cmocka_unit_test(nothing_outside_the_root_is_reached),
        cmocka_unit_test(every_kind_of_reference_is_confined),
        cmocka_unit_test(a_model_in_memory_reads_no_file_without_a_root),
        cmocka_unit_test(a_huge_texture_is_refused_by_its_header),
        cmocka_unit_test(the_contents_overrule_a_wrong_name),
        cmocka_unit_test(images_are_also_sought_in_the_usual_folders),
        cmocka_unit_test(a_folder_is_listed_once_for_all_names_in_the_wrong_case),
        cmocka_unit_test(files_are_named_though_unused_and_without_building),
    };
    return cmocka_run_group_tests(tests, make_tree, forget_scene);
}
