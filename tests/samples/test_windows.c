// The viewer and a sample in real windows, driven as a person would drive them.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include "desktop.h"
#include "player.h"

#include <rastrum/compare.h>
#include <rastrum/image_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const sample sample_spaces;

static const char rastrum[] = BIN_DIR "/rastrum", spaces[] = BIN_DIR "/sample-spaces";
static const char lighthouse[] = SOURCE_DIR "/samples/models/lighthouse.obj";

// A window shows this grey where a picture is transparent.
#define RENDER(...)                                                                                \
    assert_int_equal(finish_program(START(rastrum, "render", "-o", "expected.png", "-b", "383838", \
                                          __VA_ARGS__)),                                           \
                     0)

static void write_text(const char *path, const char *text)
{
    assert_true(rst_file_write(path, (rst_bytes){text, strlen(text)}, NULL));
}

static void assert_same_files(const char *expected_path, const char *actual_path)
{
    const rst_image expected = rst_image_read(expected_path, NULL);
    const rst_image actual = rst_image_read(actual_path, NULL);
    rst_error error;
    if (!rst_image_compare(expected, actual, NULL, NULL, &error)) fail_msg("%s", error.message);
    rst_image_destroy(expected);
    rst_image_destroy(actual);
}

static program view(const char *model, const char *title)
{
    RENDER(model, "--size", "240x180", "--shadows");
    program viewer = START(rastrum, "view", model, "--size", "240x180", "--shadows");
    await_window(&viewer, title);
    await_picture_file(viewer, "expected.png");
    return viewer;
}

static void run_printed_command(program viewer)
{
    char script[8192];
    snprintf(script, sizeof script, "PATH=\"$0:$PATH\"; %.8000s", read_output(viewer));
    assert_int_equal(finish_program(START("sh", "-c", script, BIN_DIR)), 0);
}

static void the_viewer_shows_what_render_draws_after_keys_and_a_resize(void **state)
{
    (void)state;
    const program viewer = view(lighthouse, "lighthouse.obj");

    xdotool(viewer, "key 3");
    RENDER(lighthouse, "--shadows", "--size", "240x180", "--view", "right");
    await_picture_file(viewer, "expected.png");

    xdotool(viewer, "key 7 5 e windowsize WINDOW 151 260");
    RENDER(lighthouse, "--shadows", "--size", "151x260", "--view", "top", "--ortho", "--wireframe");
    await_picture_file(viewer, "expected.png");

    xdotool(viewer, "key Return");
    RENDER(lighthouse, "--shadows", "--size", "151x260");
    await_picture_file(viewer, "expected.png");

    await_rest(viewer);
    ask_to_close(viewer);
    assert_int_equal(finish_program(viewer), 0);
}

static void the_printed_command_draws_the_view_that_the_mouse_left(void **state)
{
    (void)state;
    const char *const gestures[] = {
        "mousemove 100 80 mousedown 1 mousemove 130 70 mouseup 1",
        "mousemove 100 80 mousedown 3 mousemove 80 95 mouseup 3",
        "click 4",
    };
    const char *const pictures[] = {"lighthouse-1.png", "lighthouse-2.png", "lighthouse-3.png",
                                    "lighthouse-4.png", "lighthouse-5.png"};
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        remove(pictures[i]);

    program viewer = START(rastrum, "view", lighthouse, "--size", "240x180", "-b", "navy");
    await_window(&viewer, "lighthouse.obj");
    for (size_t i = 0; i <= COUNT_OF(gestures); i++) {
        if (i > 0) xdotool(viewer, gestures[i - 1]);
        xdotool(viewer, "key F12");
        await_picture_file(viewer, pictures[i]);
        if (i > 0) await_change(viewer, pictures[i - 1]);
    }
    xdotool(viewer, "key Escape");
    assert_int_equal(finish_program(viewer), 0);
    run_printed_command(viewer);
    assert_same_files(pictures[3], pictures[4]);
}

// A triangle that turns a quarter of the way round in a minute, down through its floor.
static const char turning_triangle[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
    "\"animations\":[{\"samplers\":[{\"input\":1,\"output\":2}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"rotation\"}}]}],"
    "\"buffers\":[{\"uri\":\"turning.bin\",\"byteLength\":76}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":76}],\"accessors\":["
    "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
    "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},"
    "{\"bufferView\":0,\"byteOffset\":44,\"componentType\":5126,\"count\":2,\"type\":\"VEC4\"}]}";

static void space_plays_and_pauses_a_clip(void **state)
{
    (void)state;
    const struct {
        rst_vec3 positions[3];
        float times[2];
        rst_quat rotations[2];
    } buffer = {
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {0, 60}, {{0, 0, 0, 1}, {0, 0, -0.70711f, 0.70711f}}};
    assert_true(rst_file_write("turning.bin", (rst_bytes)RST_BYTES(buffer), NULL));
    write_text("turning.gltf", turning_triangle);
    remove("turning-1.png");
    remove("turning-2.png");

    const program viewer = view("turning.gltf", "turning.gltf");
    xdotool(viewer, "key space");
    await_change(viewer, "expected.png");
    xdotool(viewer, "key space");
    await_rest(viewer);
    xdotool(viewer, "key F12 Escape");
    assert_int_equal(finish_program(viewer), 0);
    assert_contains(read_output(viewer), "--time");
    run_printed_command(viewer);
    assert_same_files("turning-1.png", "turning-2.png");
}

static void a_dropped_model_opens_and_a_bad_one_changes_nothing(void **state)
{
    (void)state;
    write_text("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    program viewer = view("wedge.obj", "wedge.obj");

    drop_file(viewer, SOURCE_DIR "/samples/models/absent.obj");
    await_window(&viewer, "the dropped file failed");
    await_picture_file(viewer, "expected.png");
    assert_contains(read_errors(viewer), "absent.obj: error");

    drop_file(viewer, lighthouse);
    await_window(&viewer, "lighthouse.obj");
    RENDER(lighthouse, "--shadows", "--size", "240x180");
    await_picture_file(viewer, "expected.png");
    xdotool(viewer, "key Escape");
    assert_int_equal(finish_program(viewer), 0);
    assert_contains(read_output(viewer), "lighthouse.obj");
}

// The window must show what the same sample draws here, given this input directly.
static void await_frame(program running, sample_player *twin, rst_point size, sample_input input)
{
    const rst_image image = rst_image_create(size.x, size.y, RST_RGBA8, NULL);
    twin->host.input = input;
    assert_true(sample_draw(twin, image));
    await_picture(running, image);
    rst_image_destroy(image);
}

static void a_sample_follows_drags_keys_and_a_resize(void **state)
{
    (void)state;
    rst_context *context = rst_context_create(NULL, NULL);
    sample_player twin;
    assert_true(sample_start(&twin, &sample_spaces, context));
    twin.host.time = 2;
    program running = START(spaces, "--size", "320x200", "--time", "2");
    await_window(&running, "spaces");

    xdotool(running, "key h");
    await_frame(running, &twin, (rst_point){320, 200}, (sample_input){0});
    xdotool(running, "mousemove 100 80 mousedown 1 mousemove 150 105 mouseup 1");
    await_frame(running, &twin, (rst_point){320, 200}, (sample_input){.drag = {0.25f, 0.125f}});
    xdotool(running, "windowsize WINDOW 201 240");
    await_frame(running, &twin, (rst_point){201, 240}, (sample_input){0});

    // Held for long enough, this key narrows the lens to its limit.
    xdotool(running, "keydown q");
    twin.host.elapsed = 100;
    await_frame(running, &twin, (rst_point){201, 240}, (sample_input){.held = {['q'] = true}});
    xdotool(running, "keyup q key Escape");
    assert_int_equal(finish_program(running), 0);
    sample_stop(&twin);
    rst_context_destroy(context);
}

static void without_a_display_the_error_names_the_way_out(void **state)
{
    (void)state;
    // SDL's own choice where there is none. Asking for it keeps off the tester's real desktop.
    const char headless[] = "SDL_VIDEODRIVER=offscreen";
    const program demo = START("env", headless, spaces);
    assert_int_equal(finish_program(demo), 2);
    assert_contains(read_errors(demo), "no display");
    assert_contains(read_errors(demo), "--png");

    const program viewer = START("env", "-u", "DISPLAY", rastrum, "view", lighthouse);
    assert_int_equal(finish_program(viewer), 2);
    assert_contains(read_errors(viewer), "no display");
    assert_string_equal(read_output(viewer), "");

    assert_int_equal(finish_program(START("env", headless, spaces, "--png", "still.png")), 0);
    assert_same_files(SOURCE_DIR "/screenshots/spaces.png", "still.png");
}

int main(void)
{
    if (finish_program(START("sh", "-c", "command -v Xvfb && command -v xdotool")) != 0) {
        print_message("skipped: these tests need Xvfb and xdotool\n");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewer_shows_what_render_draws_after_keys_and_a_resize),
        cmocka_unit_test(the_printed_command_draws_the_view_that_the_mouse_left),
        cmocka_unit_test(space_plays_and_pauses_a_clip),
        cmocka_unit_test(a_dropped_model_opens_and_a_bad_one_changes_nothing),
        cmocka_unit_test(a_sample_follows_drags_keys_and_a_resize),
        cmocka_unit_test(without_a_display_the_error_names_the_way_out),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
