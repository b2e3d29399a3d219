// Batches, messages, JSON, and output that fails.
#include "shell.h"

#include <fcntl.h>
#include <rastrum/image_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cJSON *item_of(const cJSON *object, const char *key, int index)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(object, key), index);
}

static void a_batch_goes_on_and_reports_in_order(void **state)
{
    (void)state;
    expect(1, "rastrum render cube.gltf absent.obj inputs/obj/no-library.obj slide.gltf -s 32 "
              "--view top,iso -o 'a/b/{model}-{view}.png' --json --threads 3");
    static const char *const outputs[] = {
        "a/b/cube-top.png",       "a/b/cube-iso.png",       NULL,
        "a/b/no-library-top.png", "a/b/no-library-iso.png", "a/b/slide-top.png",
        "a/b/slide-iso.png"};
    for (int i = 0; i < (int)COUNT_OF(outputs); i++) {
        const cJSON *line = json_line(i);
        assert_string_equal(json_text(line, "status"), outputs[i] ? "ok" : "error");
        if (!outputs[i]) continue;
        assert_string_equal(json_text(line, "output"), outputs[i]);
        assert_true(exists(outputs[i]));
    }
    assert_contains(printed,
                    "{\"model\":\"cube.gltf\",\"status\":\"ok\",\"output\":\"a/b/cube-top.png\","
                    "\"view\":\"top\",\"frame\":0,\"triangles\":12,\"warnings\":[]}\n");
    assert_contains(json_text(json_line(2), "message"), "No such file");
    assert_contains(item_of(json_line(3), "warnings", 0)->valuestring, "left-behind.mtl");
    assert_ptr_equal(strstr(complained, "rastrum: absent.obj: error: "), complained);
    assert_contains(complained, "\nrastrum: inputs/obj/no-library.obj: warning: ");
    assert_false(exists("a/b/absent-top.png"));

    expect(0, "rastrum render slide.gltf -s 32 --view iso -o - | cmp - a/b/slide-iso.png");
}

static void strict_fails_on_a_warning_and_quiet_hides_it(void **state)
{
    (void)state;
    expect_error(1, "left-behind.mtl",
                 "rastrum render inputs/obj/no-library.obj -o out.png --strict -q");
    expect(0, "rastrum render inputs/obj/no-library.obj -o out.png -s 8 -q");
    assert_string_equal(complained, "");
    expect(0, "rastrum render cube.gltf -o out.png -s 8 --strict");
}

static void root_widens_what_may_be_read(void **state)
{
    (void)state;
    expect_error(1, "--root", "rastrum render inputs/gltf/inner/dot-dot.gltf -o out.png");
    expect(0, "rastrum render inputs/gltf/inner/dot-dot.gltf -o out.png -s 8 --root inputs");
    expect(0, "rastrum info inputs/gltf/inner/dot-dot.gltf --root inputs/gltf");
}

static void write_spot_with_its_texture(void)
{
    expect(0, "cp inputs/png/clean.png spot.png && echo 'newmtl a\nmap_Kd spot.png' >spot.mtl &&"
              "echo 'mtllib spot.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1' "
              ">spot.obj");
}

static void a_models_own_texture_is_not_overwritten(void **state)
{
    (void)state;
    write_spot_with_its_texture();
    expect_error(2, "spot.png is one of the model's own files",
                 "rastrum render spot.obj -o '{name}.png'");
    expect(0, "cmp spot.png inputs/png/clean.png");
}

static void another_models_texture_is_not_overwritten(void **state)
{
    (void)state;
    write_spot_with_its_texture();
    expect(0, "mv spot.obj cow.obj && mkdir other && cp cube.gltf other/spot.gltf && ln -s . here");
    const char *cause = "spot.png is one of the files of cow.obj";
    expect_error(2, cause, "rastrum render other/spot.gltf cow.obj -o {name}.png --threads 1");
    expect_error(2, cause, "rastrum render cow.obj other/spot.gltf -o here/{name}.png -s 8");
    expect_error(2, cause, "rastrum render cow.obj other/spot.gltf -o new/{name} --ids {name}.png");
    expect(0, "sed s,spot,../spot, cow.obj >other/cow.obj");
    expect_error(2, "spot.png is one of the files of other/cow.obj",
                 "rastrum render other/spot.gltf other/cow.obj --root . -o {name}.png -s 16");
    expect(0, "cmp spot.png inputs/png/clean.png");
    // An earlier picture that no model reads is replaced.
    assert_int_equal(load_picture("cow.png").width, 16);
}

static void failed_output_is_trouble_and_loses_nothing(void **state)
{
    (void)state;
    expect(0, "mkdir shots && cp inputs/png/clean.png shots/cube.png");
    expect_error(2, "cannot write shots/cube.png: File too large",
                 "ulimit -f 1 && rastrum render cube.gltf -o shots/cube.png");
    expect(0, "ls -A shots && cmp shots/cube.png inputs/png/clean.png");
    assert_string_equal(printed, "cube.png\n");

    expect_error(2, "cannot write cube.gltf/a/out.png",
                 "rastrum render cube.gltf -s 8 -o cube.gltf/a/out.png");
    expect(2, "rastrum render absent.obj cube.gltf -s 8 -o 'cube.gltf/{name}.png'");

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(dup2(ends[1], 9), 9);
    expect_error(2, "standard output: Broken pipe", "rastrum render cube.gltf -s 8 -o - >&9");
    expect_error(2, "standard output", "rastrum info cube.gltf >&9");
    close(ends[1]);
    close(9);
}

static void a_failure_among_frames_keeps_the_earlier_files_and_names_the_last(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 5; threads += 2) {
        expect(0, "rm -rf f && mkdir -p f/0002.pfm && cp inputs/png/clean.png f/0003.png");
        expect(2,
               "rastrum render cube.gltf -s 8 --turntable 6 -o f/{frame}.png "
               "--depth f/{frame}.pfm --json --threads %d",
               threads);
        assert_contains(complained, "cannot write f/0002.pfm: Is a directory; "
                                    "wrote 5 of 12 files, up to f/0002.png\n");
        assert_string_equal(json_text(json_line(1), "output"), "f/0001.png");
        assert_string_equal(json_text(json_line(2), "status"), "error");
        expect(0, "echo f/* && cmp f/0003.png inputs/png/clean.png");
        assert_string_equal(printed, "f/0000.pfm f/0000.png f/0001.pfm f/0001.png f/0002.pfm "
                                     "f/0002.png f/0003.png\n");
    }
}

static void a_terminal_gets_progress_but_no_png(void **state)
{
    (void)state;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    expect(2, "rastrum render cube.gltf -o - >%s", ptsname(terminal));
    assert_contains(complained, "terminal");
    expect(0, "rastrum render *.gltf -s 8 -o '{name}.png' --threads 1 2>%s", ptsname(terminal));
    char shown[512] = "";
    for (size_t size = 0;;) {
        const ssize_t count = read(terminal, shown + size, sizeof shown - 1 - size);
        if (count <= 0) break;
        size += (size_t)count;
    }
    close(terminal);
    assert_contains(shown, "[1/2] cube.gltf");
    assert_contains(shown, "[2/2] slide.gltf");
    expect(0, "rastrum render *.gltf -s 8 -o '{name}.png'");
    assert_string_equal(complained, "");
}

static void odd_names_stay_text(void **state)
{
    (void)state;
    const char *name = "name=$(printf 'a\"\\\\\\n\\033{view}\\303\\251\\377.gltf')";
    expect(1, "%s; rastrum render \"$name\" -o out.png --json", name);
    assert_string_equal(json_text(json_line(0), "model"),
                        "a\"\\\n\033{view}\xC3\xA9\xEF\xBF\xBD.gltf");
    assert_contains(complained, "rastrum: a\"\\??{view}");

    expect(0, "cp cube.gltf '{view}.gltf' && cp cube.gltf ...gltf && mkdir in &&"
              "rastrum render '{view}.gltf' ...gltf -s 8 -o 'in/{name}/a.png'");
    assert_true(exists("in/{view}/a.png") && exists("in/...gltf/a.png") && !exists("a.png"));
}

static void a_packed_models_name_loses_both_extensions(void **state)
{
    (void)state;
    expect(0, "cp \"$PROJECT/tests/reported/stl/packed.stl.gz\" a.1.stl.GZ &&"
              "rastrum render a.1.stl.GZ -s 8 -o {name}.png");
    assert_true(exists("a.1.png"));
}

static rst_image_format format_of(const char *path)
{
    const rst_bytes file = rst_file_read(path, NULL);
    const rst_image_format format = rst_image_format_of_bytes(file);
    rst_bytes_free(file);
    return format;
}

static void the_extension_chooses_the_format(void **state)
{
    (void)state;
    expect(0, "for to in a.png a.JPG a; do rastrum render cube.gltf -s 64 -o $to || exit; done");
    assert_int_equal(format_of("a"), RST_IMAGE_PNG);
    assert_int_equal(format_of("a.JPG"), RST_IMAGE_JPEG);
    if (!rst_image_reads_webp()) return;
    expect(0, "rastrum render cube.gltf -s 64 -o a.webp");
    assert_int_equal(format_of("a.webp"), RST_IMAGE_WEBP);
    const rst_color middle = pixel_at(load_picture("a.png"), 30, 40);
    assert_color(pixel_at(load_picture("a.webp"), 30, 40), middle);
}

// The container's specification puts a frame's milliseconds 20 bytes after its chunk's name.
static void assert_animation(const char *path, int frames, int milliseconds)
{
    const rst_bytes file = rst_file_read(path, NULL);
    const uint8_t *bytes = file.data;
    for (size_t at = 0; at + 22 < file.size; at++) {
        if (memcmp(bytes + at, "ANMF", 4) != 0) continue;
        assert_int_equal(bytes[at + 20] | bytes[at + 21] << 8, milliseconds);
        frames--;
    }
    assert_int_equal(frames, 0);
    rst_bytes_free(file);
}

static void frames_to_one_webp_are_an_animation(void **state)
{
    (void)state;
    if (!rst_image_reads_webp()) skip();
    expect(0, "rastrum render cube.gltf -s 32 --turntable 5 --view front,iso -o {view}.webp --json "
              "--threads 3");
    assert_string_equal(json_text(json_line(1), "output"), "iso.webp");
    assert_animation("front.webp", 5, 800);
    assert_animation("iso.webp", 5, 800);
    expect(0, "rastrum render slide.gltf -s 32 --frames 4 -o clip.webp --ids {frame}.png");
    assert_animation("clip.webp", 4, 500);
    assert_true(exists("0000.png") && exists("0003.png"));
    expect(0, "rastrum render slide.gltf -s 32 --frames 4 -o clip.webp --fps 25");
    assert_animation("clip.webp", 4, 40);
}

static void info_describes_models(void **state)
{
    (void)state;
    expect(0, "rastrum info slide.gltf");
    static const char *const lines[] = {
        "format     glTF, +Y up\n", "triangles  2\n",    "bounds     (-1, -1, 0) to (1, 1, 0)\n",
        "0    square, 1 part\n",    "0    Slide, 2 s\n", "0    Wide, perspective, 90 degrees\n",
        "1    Flat, orthographic\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(printed, lines[i]);

    expect(1, "rastrum info slide.gltf inputs/obj/clean-textured.obj inputs/stl/cut.stl "
              "inputs/stl/clean.stl cube.gltf --json");
    assert_near(json_number(item_of(json_line(0), "clips", 0), "duration"), 2, 0);
    assert_string_equal(json_text(item_of(json_line(0), "cameras", 1), "name"), "Flat");
    assert_near(json_number(item_of(json_line(1), "textures", 0), "width"), 8, 0);
    assert_null(item_of(json_line(1), "textures", 1));
    assert_string_equal(json_text(json_line(2), "status"), "error");
    assert_near(json_number(json_line(3), "triangles"), 44, 0);
    assert_string_equal(json_text(json_line(3), "up"), "+Z");
    assert_string_equal(json_text(item_of(json_line(4), "nodes", 3), "name"), "-Y");
}

static void a_model_past_the_range_of_floats_is_refused(void **state)
{
    (void)state;
    // The square spans -1 to 1, so its right edge lands at 6e38; floats end at 3.4e38.
    expect(0, "sed 's/\"name\": *\"square\"/\"matrix\":[3e38,0,0,0,0,1,0,0,0,0,1,0,3e38,0,0,1]/' "
              "slide.gltf >vast.gltf");
    expect_error(1, "range of floats", "rastrum render vast.gltf -o out.png");
    expect_error(1, "range of floats", "rastrum info vast.gltf --json");
    assert_string_equal(json_text(json_line(0), "status"), "error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_batch_goes_on_and_reports_in_order),
        SHELL_TEST(strict_fails_on_a_warning_and_quiet_hides_it),
        SHELL_TEST(root_widens_what_may_be_read),
        SHELL_TEST(a_models_own_texture_is_not_overwritten),
        SHELL_TEST(another_models_texture_is_not_overwritten),
        SHELL_TEST(failed_output_is_trouble_and_loses_nothing),
        SHELL_TEST(a_failure_among_frames_keeps_the_earlier_files_and_names_the_last),
        SHELL_TEST(a_terminal_gets_progress_but_no_png),
        SHELL_TEST(odd_names_stay_text),
        SHELL_TEST(a_packed_models_name_loses_both_extensions),
        SHELL_TEST(the_extension_chooses_the_format),
        SHELL_TEST(frames_to_one_webp_are_an_animation),
        SHELL_TEST(info_describes_models),
        SHELL_TEST(a_model_past_the_range_of_floats_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
