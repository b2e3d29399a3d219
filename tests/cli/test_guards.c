// Careless commands lose no file, blank pictures fail, and limits stop one model only.
#include "shell.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REPORTED "\"$PROJECT\"/tests/reported/"

static void a_file_of_another_format_is_never_replaced(void **state)
{
    (void)state;
    expect(0,
           "for n in a.part b.part; do cp inputs/obj/clean.obj $n; done && cp a.part notes.png &&"
           "rastrum render cube.gltf -s 8 -o picture.jpg && cp picture.jpg jpeg.png");
    static const char *const outputs[] = {"*.part", "notes.png cube.gltf", "jpeg.png cube.gltf",
                                          "absent/../notes.png cube.gltf",
                                          "out.png --ids notes.png cube.gltf"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        char command[128];
        snprintf(command, sizeof command, "rastrum render -o %s", outputs[i]);
        expect_error(2, "choose another output", command);
    }
    expect(0, "cmp a.part b.part && cmp notes.png b.part && cmp jpeg.png picture.jpg");

    expect(0, ": >empty.png && mkfifo pipe && { cat pipe >piped.png & } &&"
              "for to in empty.png empty.png pipe /dev/null picture.jpg; do "
              "rastrum render cube.gltf -s 8 -o $to || exit; done; wait; cmp empty.png piped.png");
}

static void no_input_and_no_named_file_is_replaced(void **state)
{
    (void)state;
    expect(0, "mkdir models maps && cp inputs/png/clean.png maps/crate.png && cd models &&"
              "echo 'newmtl a\nmap_Ks ../maps/crate.png' >a.mtl && cp ../cube.gltf crate.gltf &&"
              "echo 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3' >box.obj");
    expect_error(2, "crate.png is one of the model's own files",
                 "rastrum render -q models/box.obj -o maps/crate.png");
    expect_error(2, "crate.png is one of the files of models/box.obj",
                 "rastrum render -q models/crate.gltf models/box.obj -s 8 -o maps/{name}.png");
    expect(2, "cp maps/crate.png cube.png && rastrum render cube.gltf cube.png -o {name}.png");
    expect(2, "cp cube.png cube.2.png && rastrum render cube.gltf cube.2.png -o {name}.2.png");
    assert_contains(complained, "cube.2.png is one of the inputs");
    expect(0, "for f in maps/crate.png cube*.png; do cmp $f inputs/png/clean.png || exit; done");
}

static void rare_statements_and_outside_libraries_guard_their_files(void **state)
{
    (void)state;
    expect(0, "mkdir models far && echo 'newmtl a\nKd 1 0 0\nmap_Kd Secret.png' >far/a.mtl &&"
              "cp inputs/png/clean.png far/secret.png && ln -s ../far/a.mtl models/link.mtl");
    static const char *const statements[] = {
        "mtllib ../far/a.mtl",        "mtllib $PWD/far/a.mtl",
        "mtllib lost.mtl link.mtl",   "maplib lost.mpl ../far/a.mtl",
        "maplib ../far/secret.png",   "usemap ../far/secret.png # old",
        "call ../far/secret.png 1 2", "shadow_obj ../far/secret.png",
        "trace_obj ../far/secret.png"};
    expect(0, "echo 'usemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3' >plain.obj &&"
              "rastrum render plain.obj -s 8 -o plain.png");
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        expect(0, "echo \"%s\" | cat - plain.obj >models/secret.obj", statements[i]);
        expect(2, "rastrum render models/secret.obj --root models -o far/secret.png");
        assert_contains(complained, "one of the model's own files");
        expect(2, "rastrum render models/secret.obj cube.gltf -s 8 -o far/{name}.png");
        expect(0, "cmp far/secret.png inputs/png/clean.png &&"
                  "rastrum render models/secret.obj -s 8 -o - | cmp - plain.png");
    }
    expect(0, "echo 'mtllib ../far/a.mtl' | cat - plain.obj >models/b.obj &&"
              "rastrum info models/b.obj --json 2>&1 && rastrum render models/b.obj -s 8 -o b.png "
              "--json 2>&1");
    assert_null(strstr(printed, "ecret"));
}

static void parts_that_are_all_specks_are_a_warning(void **state)
{
    (void)state;
    expect(0, "echo 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 90 0 0\nv 91 0 0\nv 90 1 0\nf 1 2 3\nf 4 5 6' "
              ">two.obj && rastrum render two.obj -s 256 --quality draft -o two.png");
    assert_contains(complained, "so far apart");
}

static void a_model_fails_if_no_picture_shows_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"slide.gltf --camera-position 0,0,5 --camera-focal-point 0,0,9 -b white", "faces away"},
        {"slide.gltf --color 00000000", "material is invisible"},
        {"slide.gltf --view top", "edge on"},
        {"cube.gltf --ortho --camera-position 9,0,5 --camera-focal-point 9,0,0", "faces away"},
        {REPORTED "obj/clear.obj --shadows", "material is invisible"},
        {REPORTED "gltf/avatar.vrm --camera-position 0,0,90 --camera-focal-point 0,0,99", "away"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "rastrum render -s 32 -o out.png %s", cases[i][0]);
        expect_error(1, cases[i][1], command);
    }
    // One picture is enough, and so is a model that fills the picture evenly.
    expect(0, "rastrum render slide.gltf -s 32 --view top,front -o {view}.png &&"
              "rastrum render slide.gltf -s 32 --view front -o - | cmp - front.png &&"
              "rastrum render slide.gltf -s 32 --view front --ortho --zoom 50 -o even.png");
    assert_int_equal(covered_box("top.png").width, 0);
}

static void a_guessed_cut_out_never_erases_a_model_of_one_texel(void **state)
{
    (void)state;
    expect(0,
           "rastrum render cube.gltf -s 32 -o map.png && echo 'newmtl a\nmap_Kd map.png' >a.mtl &&"
           "echo 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1' "
           ">a.obj && rastrum render a.obj -s 32 -o out.png");
    assert_true(covered_box("out.png").height > 20);
}

static void outliers_are_a_warning_for_a_fitted_camera(void **state)
{
    (void)state;
    expect(0, "rastrum render " REPORTED "ply/stray.ply -s 100 -o stray.png --json");
    assert_contains(printed, "\"warnings\":[\"framed without 1 stray");
    assert_true(covered_box("stray.png").width > 70);
    expect_error(1, "stray", "rastrum render " REPORTED "ply/stray.ply -o out.png --strict -q");
    expect(0, "rastrum render " REPORTED "ply/stray.ply -o out.png -s 32 --strict "
              "--camera-position 0,0,90 --camera-focal-point 0,0,0");
}

static void a_timeout_stops_one_model(void **state)
{
    (void)state;
    expect(1, "rastrum render " REPORTED "heavy/instances.gltf cube.gltf -s 1024 -o {name}.png "
              "--quality draft --timeout 3 --threads 2 --json");
    assert_contains(json_text(json_line(0), "message"), "--timeout after 3 seconds");
    assert_string_equal(json_text(json_line(1), "status"), "ok");
    assert_true(exists("cube.png") && !exists("instances.png"));
}

static void the_limits_hold_for_a_stream_that_never_ends(void **state)
{
    (void)state;
    expect_error(1, "--timeout", "mkfifo idle.obj && rastrum info idle.obj --timeout 0.1");
    expect_error(1, "--max-memory", "rastrum info /dev/zero --max-memory 20M");
    expect(0, "mkfifo late.gltf && { { sleep 0.2; cat cube.gltf >late.gltf; } & } && rastrum info "
              "late.gltf");
}

static void a_long_model_shows_its_progress_on_a_terminal(void **state)
{
    (void)state;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    // A slow build may hear of no progress between the line's delay and a short timeout.
    char shown[16384] = "";
    for (int halves = 3; halves <= 24 && !strstr(shown, "\033[K"); halves *= 2) {
        expect(1, "rastrum render " REPORTED "heavy/instances.gltf -o out.png --timeout %g 2>%s",
               halves / 2.0, ptsname(terminal));
        memset(shown, 0, sizeof shown);
        assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    }
    close(terminal);
    assert_contains(shown, "\r\033[Kinstances.gltf: ");
    assert_contains(shown, "%\r\033[Krastrum: ");
}

static void a_memory_limit_stops_one_model(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 3; threads += 2) {
        expect(1,
               "rm -f *.png; rastrum render cube.gltf " REPORTED "heavy/instances.gltf slide.gltf "
               "-s 32 -o {name}.png --max-memory 40M --json --threads %d",
               threads);
        assert_contains(json_text(json_line(1), "message"),
                        "--max-memory: it needs more than the 40");
        assert_string_equal(json_text(json_line(2), "output"), "slide.png");
        assert_string_equal(strchr(complained, '\n'), "\n");
        assert_true(exists("cube.png") && exists("slide.png"));
    }
    expect_error(1, "--max-memory", "rastrum render cube.gltf -s 4096 -o out.png --max-memory 40M");
    expect_error(1, "--max-memory",
                 "rastrum info " REPORTED "heavy/instances.gltf --max-memory 9M");
}

static void models_that_fit_one_at_a_time_all_succeed(void **state)
{
    (void)state;
    // Each picture takes 16 of the 30 MiB.
    expect(0, "for n in a b c; do cp cube.gltf $n.gltf; done; rastrum render ?.gltf -s 2048 "
              "--quality draft --samples 1 -o {name}.bmp --max-memory 30M --threads 3 --json && "
              "cmp a.bmp c.bmp");
    assert_string_equal(json_text(json_line(2), "output"), "c.bmp");
    assert_string_equal(complained, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_file_of_another_format_is_never_replaced),
        SHELL_TEST(no_input_and_no_named_file_is_replaced),
        SHELL_TEST(rare_statements_and_outside_libraries_guard_their_files),
        SHELL_TEST(parts_that_are_all_specks_are_a_warning),
        SHELL_TEST(a_model_fails_if_no_picture_shows_it),
        SHELL_TEST(a_guessed_cut_out_never_erases_a_model_of_one_texel),
        SHELL_TEST(outliers_are_a_warning_for_a_fitted_camera),
        SHELL_TEST(a_timeout_stops_one_model),
        SHELL_TEST(the_limits_hold_for_a_stream_that_never_ends),
        SHELL_TEST(a_long_model_shows_its_progress_on_a_terminal),
        SHELL_TEST(a_memory_limit_stops_one_model),
        SHELL_TEST(models_that_fit_one_at_a_time_all_succeed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
