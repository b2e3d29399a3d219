// The camera moves of the viewer, and the command that it prints for them.
#include "cli/common/stage.h"
#include "shell.h"

#include <rastrum/image_file.h>

typedef struct fixture {
    rst_context *context;
    stage *model;
    shot settings;
} fixture;

static void refuse_warning(void *user, const char *message)
{
    (void)user;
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
    shot_finish_options(&f.settings, &line);
    f.settings.size = (image_size){100, 100};
    f.context = command_line_context(&line);
    f.model = stage_open(f.context, path, &f.settings, (warning_sink){refuse_warning}, NULL);
    assert_non_null(f.model);
    return f;
}

static void draw(const fixture *f, const char *path)
{
    static rst_color pixels[100 * 100];
    const rst_image image = {pixels, 100, 100};
    assert_true(stage_begin(f->model, f->context, &f->settings, image, NULL));
    assert_true(rst_end(f->context, NULL) && rst_png_write(path, image, NULL));
}

static void close_stage(const fixture *f)
{
    stage_close(f->model);
    rst_context_destroy(f->context);
}

static void taking_hold_of_any_camera_does_not_move_it(void **state)
{
    (void)state;
    char *starts[][4] = {
        {"--zoom=0.7", "--up=-Z"}, {"--ortho", "--zoom=0.7"}, {"--camera=Wide"}, {"--camera=Flat"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        fixture f = open_stage("slide.gltf", starts[i]);
        draw(&f, "before.png");
        stage_orbit(f.model, &f.settings, 0, 0);
        assert_true(f.settings.placed && !f.settings.camera);
        draw(&f, "after.png");
        assert_true(covered_box("after.png").width > 20);
        expect(0, "rastrum compare before.png after.png --tolerance 1 --max-pixels 5");
        close_stage(&f);
    }
}

static void orbits_and_pans_go_the_stated_way(void **state)
{
    (void)state;
    fixture f = open_stage("cube.gltf", (char *[]){"--view=front", "--ortho", "--zoom=0.4", NULL});
    stage_orbit(f.model, &f.settings, 90, 0);
    assert_true(f.settings.position[0] > 1);
    assert_near(f.settings.position[2], 0, 1e-5);
    stage_pan(f.model, &f.settings, 0.2, 0.1);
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
        {"--ortho", "--shadows", "--wireframe", "--root=."}};
    for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
        fixture f = open_stage(name, starts[i / 2]);
        if (i % 2) stage_orbit(f.model, &f.settings, 17.1, -8.3);
        draw(&f, "seen.png");
        FILE *script = fopen("script", "w");
        shot_print_command(&f.settings, name, "a b.png", script);
        fclose(script);
        expect(0, "sh script && rastrum compare seen.png 'a b.png'");
        close_stage(&f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(taking_hold_of_any_camera_does_not_move_it),
        SHELL_TEST(orbits_and_pans_go_the_stated_way),
        SHELL_TEST(the_printed_command_draws_the_same_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
