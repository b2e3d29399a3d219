#include "cli/common/open_model.h"
#include "loading.h"

#include <rastrum/image_file.h>

#include <stdlib.h>
#include <sys/stat.h>

static rst_scene *import(const char *path, const char *root, rst_error *error)
{
    rst_model_options options = collecting();
    options.root = root;
    opened_model model;
    if (!open_model(path, &options, &model, error)) return NULL;
    assert_string_equal(model.format, "DAE");
    return model.scene;
}

static void refuse(const char *path, const char *cause)
{
    rst_error error;
    assert_null(import(path, NULL, &error));
    assert_contains(error.message, cause);
}

static void write_sign(const char *path, const char *replaced, const char *replacement)
{
    const rst_bytes file = rst_file_read(FILES "sign.dae", NULL);
    text_buffer original = {0}, changed = {0};
    append_bytes(&original, file.data, file.size);
    const char *place = strstr(original.text, replaced);
    append_text(&changed, "%.*s%s%s", (int)(place - original.text), original.text, replacement,
                place + strlen(replaced));
    write_text(path, changed.text);
    rst_bytes_free(file);
    free(original.text);
    free(changed.text);
}

static int use_real_importer(void **state)
{
    (void)state;
    return setenv("PATH", PROGRAM_FOLDER, 1) || unsetenv("RASTRUM_IMPORT_SECONDS");
}

static void collada_arrives_upright_with_its_texture(void **state)
{
    use_real_importer(state);
    write_sign("shop/-sign.dae", "face.png", "../../artist/Face.png");
    write_png("shop/face.png", (rst_color[]){{9, 8, 7, 255}}, 1, 1);
    rst_error error;
    rst_scene *scene = import("shop/-sign.dae", NULL, &error);
    assert_non_null(scene);
    assert_string_equal(warnings, "");
    assert_contains(noted_files, "shop/face.png");
    assert_xyz(bounds_of(scene).max, 2, 3, 0, 1e-6);
    const rst_material *material = &scene->materials[scene->parts->material];
    assert_int_equal(texel(material->maps[RST_MAP_BASE_COLOR].texture, 0, 0).r, 9);
    assert_near(material->metallic, 0, 0);
    for (uint32_t i = 0; i < 6; i++) // The top of the board shows the top of the image.
        assert_near(corner_attribute(scene->parts, i, RST_TEXCOORD).y,
                    1 - corner_attribute(scene->parts, i, RST_POSITION).z / 3, 0);
    rst_scene_destroy(scene);
}

// Blender names a clip after the node that it moves.
static void a_clip_may_share_the_name_of_a_node(void **state)
{
    use_real_importer(state);
    rst_scene *scene = import(FILES "sign.dae", NULL, NULL);
    assert_non_null(scene);
    rst_scene_animate(scene, 0, 1);
    assert_true(rst_scene_update(scene, NULL, NULL));
    assert_near(bounds_of(scene).min.x, 2, 1e-5);
    rst_scene_destroy(scene);
}

static void imported_models_stay_under_the_root(void **state)
{
    use_real_importer(state);
    write_png("above.png", (rst_color[]){{1, 2, 3, 255}}, 1, 1);
    write_sign("shop/greedy.dae", "face.png", "../above.png");
    rst_scene_destroy(import("shop/greedy.dae", NULL, NULL));
    assert_contains(warnings, "outside the root");
    rst_scene *scene = import("shop/greedy.dae", ".", NULL);
    assert_non_null(scene);
    rst_scene_destroy(scene);

    // A LightWave scene makes assimp itself open the files that it names.
    write_text("above.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("shop/greedy.lws", "LWSC\n3\nLoadObjectLayer 1 ../above.obj\n");
    refuse("shop/greedy.lws", "outside the root");
}

static void failures_name_their_cause(void **state)
{
    use_real_importer(state);
    write_sign("broken.dae", "</mesh>", "");
    refuse("broken.dae", "damaged");
    write_text("notes.txt", "Dear reader,\n");
    refuse("notes.txt", "unknown format");
    refuse("absent.fbx", "cannot open");
}

static void use_mock(const char *script)
{
    write_text("mock/rastrum-import", script);
    assert_int_equal(chmod("mock/rastrum-import", 0755), 0);
    assert_int_equal(setenv("PATH", "mock", 1), 0);
}

static void an_importer_that_hangs_crashes_or_is_absent_is_an_error(void **state)
{
    (void)state;
    use_mock("#!/bin/sh\nkill -KILL $$\n");
    refuse(FILES "sign.dae", "crashed with signal 9");
    refuse(INPUTS "ply/cut-header.ply", "end_header");
    use_mock("#!/bin/sh\nexec /bin/sleep 100\n");
    assert_int_equal(setenv("RASTRUM_IMPORT_SECONDS", "0.1", 1), 0);
    refuse(FILES "sign.dae", "time limit of 0.1 seconds");
    assert_int_equal(setenv("PATH", "nowhere", 1), 0);
    refuse(FILES "sign.dae", "not installed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_arrives_upright_with_its_texture),
        cmocka_unit_test(a_clip_may_share_the_name_of_a_node),
        cmocka_unit_test(imported_models_stay_under_the_root),
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(an_importer_that_hangs_crashes_or_is_absent_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
