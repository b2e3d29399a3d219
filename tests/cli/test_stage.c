// The camera moves of the viewer, and the command that it prints for them.
#include "cli/view/command.h"
#include "shell.h"
#include "stage/stage.h"

#include <rastrum/image_file.h>

typedef struct fixture {
    rst_context *context;
    stage model;
    shot settings;
} fixture;

static void refuse_warning(void *user, severity level, const char *message)
{
    (void)user, (void)level;
    fail_msg("%s", message);
}

static fixture open_stage(const char *path, char **arguments)
{
    fixture f;
    command_line line = {.program = "test"};
    int count = 0;
    while (arguments[count])
        count++;
    shot_add_options(&f.settings, &line);
    command_line_parse(&line, count, arguments);
    assert_true(shot_finish_options(&f.settings, &line, NULL));
    f.settings.size = (image_size){100, 100};
    f.context = command_line_context(&line);
    const model_request request = {path, f.settings.root, f.context, .notices = {refuse_warning}};
    assert_true(stage_open(&f.model, &request, &f.settings, NULL));
    assert_true(stage_frame(&f.model, &f.settings, (rst_series){0}, NULL));
    return f;
}

static void draw(const fixture *f, const char *path)
{
    static rst_color pixels[100 * 100];
    const rst_image image = {pixels, 100, 100};
    const rst_render_target target = shot_target(&f->settings, image);
    assert_true(rst_photographer_take(f->model.photographer, &f->settings.photo, &target, NULL));
    assert_true(rst_png_write(path, image, NULL));
}

static void close_stage(fixture *f)
{
    stage_close(&f->model);
    rst_context_destroy(f->context);
}

static void taking_hold_of_any_camera_does_not_move_it(void **state)
{
    (void)state;
    char *starts[][4] = {{"--zoom=0.7", "--up=-Z"},
                         {"--ortho", "--zoom=0.7"},
                         {"--camera=Wide"},
                         {"--camera=Flat"},
                         {"--fov=80"},
                         {"--camera=Wide", "--intrinsics=90,110,40,55"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        fixture f = open_stage("slide.gltf", starts[i]);
        draw(&f, "before.png");
        rst_photographer_orbit(f.model.photographer, &f.settings.photo, 0, 0);
        assert_true(f.settings.photo.viewpoint == RST_VIEWPOINT_PLACED);
        draw(&f, "after.png");
        // Wide, which is 5:1, shows the square 5 pixels across.
        assert_true(covered_box("after.png").width > (i == 2 ? 4 : 20));
        expect(0, "rastrum compare before.png after.png --tolerance 1 --max-pixels 5");
        close_stage(&f);
    }
}

static void orbits_and_pans_go_the_stated_way(void **state)
{
    (void)state;
    fixture f = open_stage("cube.gltf", (char *[]){"--view=front", "--ortho", "--zoom=0.4", NULL});
    rst_photographer_orbit(f.model.photographer, &f.settings.photo, 90, 0);
    assert_true(f.settings.photo.position[0] > 1);
    assert_near(f.settings.photo.position[2], 0, 1e-5);
    rst_photographer_pan(f.model.photographer, &f.settings.photo, 0.2, 0.1);
    f.settings.samples = 1;
    draw(&f, "out.png");
    const rst_rect box = covered_box("out.png");
    assert_memory_equal(&box, (&(rst_rect){52, 22, 36, 36}), sizeof box);
    close_stage(&f);
}

static void the_printed_command_draws_the_same_pixels(void **state)
{
    (void)state;
    const char *name = "-it's $(a) `b`.gltf";
    assert_int_equal(rename("slide.gltf", name), 0);
    char *starts[][8] = {
        {"--view=back", "--elevation=-12.3", "--zoom=0.9", "--up=-X", "-b", "10203080"},
        {"--camera=Flat", "--time=0.1", "--color=red", "--exposure=-0.5", "--samples=1"},
        {"--ortho", "--shadows", "--wireframe", "--root=."},
        {"--fov=70", "--file-lights=off", "--tone-curve=aces", "--quality=draft", "--edges", "-b",
         "environment"},
        {"--intrinsics=90,110,40,55", "--zoom=0.8"}};
    for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
        fixture f = open_stage(name, starts[i / 2]);
        if (i % 2) rst_photographer_orbit(f.model.photographer, &f.settings.photo, 17.1, -8.3);
        draw(&f, "seen.png");
        FILE *script = fopen("script", "w");
        print_render_command(&f.settings, name, "a b.png", script);
        fclose(script);
        expect(0, "sh script && rastrum compare seen.png 'a b.png'");
        close_stage(&f);
    }
}

static void one_call_gives_the_commands_picture(void **state)
{
    (void)state;
    static const char *const models[] = {"cube.gltf", "inputs/stl/clean.stl",
                                         "inputs/obj/clean-textured.obj"};
    rst_context *context = rst_context_create(NULL, NULL);
    const rst_image image = rst_image_create(120, 90, RST_RGBA8, NULL);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        rst_scene *scene = rst_model_load(models[i], NULL, NULL);
        assert_true(rst_photograph(context, scene, NULL, image, NULL));
        assert_true(rst_png_write("library.png", image, NULL));
        expect(0, "rastrum render %s -s 120x90 -o - | cmp - library.png", models[i]);
        rst_scene_destroy(scene);
    }
    rst_image_destroy(image);
    rst_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(taking_hold_of_any_camera_does_not_move_it),
        SHELL_TEST(one_call_gives_the_commands_picture),
        SHELL_TEST(orbits_and_pans_go_the_stated_way),
        SHELL_TEST(the_printed_command_draws_the_same_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
