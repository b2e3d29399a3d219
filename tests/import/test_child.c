// rastrum-import as a process: what it may read and take, and how it ends.
#include "importing.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIGN IMPORT_FILES "sign.dae"

static const import_limits usual = {0};

static void imported_models_stay_under_the_root(void **state)
{
    (void)state;
    write_png("above.png", (rst_color[]){{1, 2, 3, 255}}, 1, 1);
    write_variant(SIGN, "inner/greedy.dae", "face.png", "../above.png", NULL);
    assert_null(import("inner/greedy.dae")->materials->maps[RST_MAP_BASE_COLOR].texture);
    assert_contains(warnings, "outside the root");
    assert_contains(named_files, "/above.png");

    const rst_model_options with_root = collecting();
    opened_model model;
    assert_true(open_model("inner/greedy.dae", &with_root, usual, &model, NULL));
    assert_string_equal(model.format, "DAE");
    assert_non_null(model.scene->materials->maps[RST_MAP_BASE_COLOR].texture);
    rst_scene_destroy(model.scene);

    // A LightWave scene makes assimp itself open the files that it names.
    write_text("above.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("inner/greedy.lws", "LWSC\n3\nLoadObjectLayer 1 ../above.obj\n");
    assert_int_equal(refuse_import("inner/greedy.lws", usual, "outside the root"),
                     RST_ERROR_ARGUMENT);
}

static void files_can_be_named_without_a_conversion(void **state)
{
    (void)state;
    write_png("named/face.png", (rst_color[]){{1, 2, 3, 255}}, 1, 1);
    write_variant(SIGN, "named/broken.dae", "</mesh>", "", NULL);
    write_text("named/plain.ac",
               "AC3Db\nOBJECT poly\ntexture \"face.png\"\nnumvert 3\n0 0 0\n1 0 0\n"
               "0 1 0\nnumsurf 1\nSURF 0x0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n");
    static const char *const models[] = {"named/broken.dae", "named/plain.ac"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        rst_model_options options = collecting();
        options.names_only = true;
        opened_model model;
        assert_true(open_model(models[i], &options, usual, &model, NULL));
        assert_int_equal(model.scene->part_count, 0);
        assert_contains(named_files, "named/face.png");
        rst_scene_destroy(model.scene);
    }
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    write_variant(SIGN, "broken.dae", "</mesh>", "", NULL);
    assert_int_equal(refuse_import("broken.dae", usual, "XML"), RST_ERROR_FORMAT);
    write_text("notes.txt", "Dear reader,\n");
    assert_int_equal(refuse_import("notes.txt", usual, "unknown format"), RST_ERROR_UNSUPPORTED);
    assert_int_equal(refuse_import("absent.fbx", usual, "cannot open"), RST_ERROR_IO);
}

static bool amf_has_colors(const char *material)
{
    write_variant(REPORTED "amf/clean.amf", "material.amf", "</amf>", material, "<volume>",
                  "<volume materialid='7'>", NULL);
    return has_attribute(import("material.amf")->parts, RST_COLOR);
}

static void an_amf_is_black_only_if_it_says_so(void **state)
{
    (void)state;
    assert_false(has_attribute(import(REPORTED "amf/clean.amf")->parts, RST_COLOR));
    assert_false(amf_has_colors("<material id='7'/></amf>"));
    assert_false(
        amf_has_colors("<material id='7'><metadata type='name'>PLA</metadata></material></amf>"));
    assert_true(amf_has_colors(
        "<material id='7'><color><r>0</r><g>0</g><b>0</b></color></material></amf>"));
}

static void a_packed_file_is_unpacked(void **state)
{
    (void)state;
    const uint64_t plain = digest(import(REPORTED "amf/clean.amf"));
    assert_int_equal(digest(import(REPORTED "amf/packed.amf")), plain);

    const uint64_t binary = digest(import(IMPORT_FILES "studio.fbx"));
    assert_int_equal(system("PATH=/usr/bin:/bin gzip <'" IMPORT_FILES "studio.fbx' >s.fbx.gz"), 0);
    assert_int_equal(digest(import("s.fbx.gz")), binary);
}

// A sanitizer reserves more memory than any limit would leave it, so there the importer sets none.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#ifndef SANITIZED
static void the_importer_keeps_to_a_memory_limit(void **state)
{
    (void)state;
    text_buffer points = {0};
    append_text(&points, "OFF\n1500000 1 0\n");
    for (int i = 0; i < 1500000; i++)
        append_bytes(&points, "0 1 2\n", 6);
    append_text(&points, "3 0 1 2\n");
    write_text("many.off", points.text);
    free(points.text);
    assert_int_equal(refuse_import("many.off", (import_limits){.memory = 24 << 20}, "--max-memory"),
                     RST_ERROR_LIMIT);
}
#endif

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
    refuse_import(SIGN, usual, "crashed with signal 9");
    refuse_import(INPUTS "ply/cut-header.ply", usual, "end_header");
    use_mock("#!/bin/sh\nexec /bin/sleep 100\n");
    assert_int_equal(refuse_import(SIGN, (import_limits){.seconds = 0.05}, "raise --timeout"),
                     RST_ERROR_LIMIT);
    assert_int_equal(setenv("RASTRUM_IMPORT_SECONDS", "0.1", 1), 0);
    refuse_import(SIGN, usual, "time limit of 0.1 seconds");
    assert_int_equal(setenv("PATH", "nowhere", 1), 0);
    refuse_import(SIGN, usual, "not installed");
}

static bool go_on_unless_importing(void *user, const char *activity, float done)
{
    (void)user, (void)done;
    return strcmp(activity, "importing") != 0;
}

static void the_progress_hook_can_stop_the_importer(void **state)
{
    (void)state;
    use_mock("#!/bin/sh\nexec /bin/sleep 100\n");
    rst_context *context =
        rst_context_create(&(rst_context_desc){.progress = {go_on_unless_importing}}, NULL);
    opened_model model;
    rst_error error;
    assert_false(open_model(SIGN, &(rst_model_options){.context = context}, usual, &model, &error));
    assert_int_equal(error.code, RST_ERROR_CANCELLED);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    rst_context_destroy(context);
}

#ifdef __linux__
// The mock holds a pipe open for as long as it lives.
static void the_importer_dies_with_the_program_that_ran_it(void **state)
{
    (void)state;
    use_mock("#!/bin/sh\nexec 3>alive\necho >&3\nexec /bin/sleep 100\n");
    unlink("alive");
    assert_int_equal(mkfifo("alive", 0600), 0);
    const pid_t program = fork();
    if (program == 0) _exit(open_model(SIGN, NULL, usual, &(opened_model){0}, NULL));
    assert_true(program > 0);
    struct pollfd alive = {.fd = open("alive", O_RDONLY), .events = POLLIN};
    char byte;
    assert_int_equal(read(alive.fd, &byte, 1), 1);
    assert_int_equal(kill(program, SIGKILL), 0);
    assert_int_equal(waitpid(program, NULL, 0), program);
    assert_int_equal(poll(&alive, 1, 30000), 1);
    assert_true(alive.revents & POLLHUP);
    close(alive.fd);
}
#endif

int run_child_tests(void)
{
    const struct CMUnitTest tests[] = {
        IMPORT_TEST(imported_models_stay_under_the_root),
        IMPORT_TEST(files_can_be_named_without_a_conversion),
        IMPORT_TEST(failures_name_their_cause),
        IMPORT_TEST(an_amf_is_black_only_if_it_says_so),
        IMPORT_TEST(a_packed_file_is_unpacked),
#ifndef SANITIZED
        IMPORT_TEST(the_importer_keeps_to_a_memory_limit),
#endif
        IMPORT_TEST(an_importer_that_hangs_crashes_or_is_absent_is_an_error),
        IMPORT_TEST(the_progress_hook_can_stop_the_importer),
#ifdef __linux__
        IMPORT_TEST(the_importer_dies_with_the_program_that_ran_it),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
