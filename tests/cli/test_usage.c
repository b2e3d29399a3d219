// Help, options, conflicts and the environment.
#include "shell.h"

#include <rastrum/cpu.h>
#include <stdio.h>
#include <string.h>

static void bad_render_options_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--szie 5", "rastrum: error: unknown option --szie; did you mean --size?\n"},
        {"--colour=red", "unknown option --colour; did you mean --color?"},
        {"--wire", "did you mean --wireframe?"},
        {"-ortho", "did you mean --ortho?"},
        {"--banana", "unknown option --banana; see --help"},
        {"-x", "unknown option -x"},
        {"--size", "--size needs a value"},
        {"--background --ortho", "--background needs a value"},
        {"--ortho=yes", "--ortho takes no value"},
        {"-s 0", "from 1 to 16384"},
        {"-s 5x16385", "from 1 to 16384"},
        {"-s 5x", "such as 640x480"},
        {"-s 99999999999999999999", "such as 640x480"},
        {"--view side", "expected default, front, right, back, left, top, bottom or iso"},
        {"--view top,", "expected default"},
        {"--view top,top", "top is named twice"},
        {"--azimuth nan", "expected a number"},
        {"--elevation 1,5", "expected a number"},
        {"--up W", "expected +X, -X, +Y, -Y, +Z or -Z"},
        {"--zoom 0", "from 0.001"},
        {"--exposure 1e9", "from -30 to 30"},
        {"--samples 2", "expected 1 or 4"},
        {"-b wite", "did you mean White?"},
        {"--color 12345", "RRGGBB"},
        {"--color 1,2,256", "from 0 to 255"},
        {"--color 1,2", "R,G,B"},
        {"--color 1,2,3,4,5", "R,G,B"},
        {"--frames 0", "from 1 to 100000"},
        {"--turntable -3", "from 1 to 100000"},
        {"--threads -1", "from 0 to 256"},
        {"--root absent", "no such folder"},
        {"--animation ''", "expected a name"},
        {"--camera-position 1,2", "three numbers"},
        {"--camera-position 1,2,3", "together"},
        {"--camera-focal-point 1,2,3", "together"},
        {"--camera-position 1,2,3 --camera-focal-point 1,2,3", "equals"},
        {"--camera 0 --view top", "--camera conflicts with --view"},
        {"--camera 0 --azimuth 1", "--camera conflicts with --azimuth"},
        {"--camera 0 --elevation 1", "--camera conflicts with --elevation"},
        {"--camera 0 --ortho", "--camera conflicts with --ortho"},
        {"--camera 0 --zoom 2", "--camera conflicts with --zoom"},
        {"--camera 0 --turntable 2", "--camera conflicts with --turntable"},
        {"--camera 0 --camera-position 1,2,3", "--camera conflicts with --camera-position"},
        {"--camera-position 1,2,3 --view top", "--camera-position conflicts with --view"},
        {"--camera-position 1,2,3 --azimuth 5", "conflicts with --azimuth"},
        {"--camera-position 1,2,3 --camera-focal-point 0,0,0 --turntable 2", "with --turntable"},
        {"--frames 2 --time 1", "--frames conflicts with --time"},
        {"--frames 2 --turntable 2", "--frames conflicts with --turntable"},
        {"-o - --json", "--json conflicts"},
        {"-o - --view top,iso", "two images would go to standard output"},
        {"--view top,iso", "put {view} in the name"},
        {"--turntable 2", "put {frame} in the name"},
        {"cube.gltf", "put {name} in the name"},
        {"--size 640 480", "\"480\" is taken as a model"},
        {"inputs/obj/clean.obj inputs/stl/clean.stl -o '{name}.png'", "clean.png"},
        {"--ids absent/../out.png", "two images"},
        {"-o '{nmae}.png'", "unknown field {nmae}"},
        {"-o shots/", "'shots/{name}.png'"},
        {"-o cube.gltf", "must end in .png, .jpg"},
        {"-o out.GIF", "must end in .png, .jpg"},
        {"--ids ids.jpg", "must end in .png"},
        {"--turntable 2 -o a.webp --ids ids.png", "put {frame} in the name"},
        {"--turntable 2 -o {frame}.webp --fps 5", "--fps needs"},
        {"--fov 180", "from 0.01 to 179"},
        {"--fov 40 --camera 0", "--camera conflicts with --fov"},
        {"--intrinsics 1,2,3", "fx,fy,cx,cy"},
        {"--intrinsics 0,2,3,4", "fx,fy,cx,cy"},
        {"--intrinsics 1,2,3,4 --ortho", "--intrinsics conflicts with --ortho"},
        {"--file-lights dim", "full, limited or off"},
        {"--tone-curve filmic", "neutral, none or aces"},
        {"--environment-rotation 90", "needs --environment"},
        {"--environment absent.hdr", "absent.hdr: error: "},
        {"--environment cube.gltf", "cube.gltf: error: "},
        {"--variant all", "needs {variant}"},
        {"--quality high", "draft, normal or best"},
        {"--timeout 0", "above 0"},
        {"--max-memory 2X", "such as 500M"},
        {"--max-memory 512", "at least 1M"},
        {"--depth depth.exr", "must end in .pfm or .png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "rastrum render slide.gltf -o out.png %s", cases[i][0]);
        expect_error(2, cases[i][1], command);
        assert_string_equal(printed, "");
    }
}

static void bad_commands_are_named(void **state)
{
    (void)state;
    expect_error(2, "did you mean render?", "rastrum rendr cube.gltf");
    expect_error(2, "choose render, compare, view or info", "rastrum paint");
    expect_error(2, "rastrum render cube.gltf -o OUT.png", "rastrum cube.gltf");
    expect_error(2, "no model", "rastrum render -o out.png");
    expect_error(2, "add -o", "rastrum render cube.gltf");
    expect_error(2, "no model", "rastrum info");
    expect_error(2, "give EXPECTED, ACTUAL", "rastrum compare a.png");
    expect_error(2, "give EXPECTED, ACTUAL", "rastrum compare a b c d");
    expect_error(2, "from 0 to 255", "rastrum compare a b --tolerance 256");
    expect_error(2, "such as 20 or 0.1%", "rastrum compare a b --max-pixels 0.5");
    expect_error(2, "such as 20 or 0.1%", "rastrum compare a b --max-pixels 101%");
    expect_error(2, "rastrum-view", "cp \"$(command -v rastrum)\" . && PATH= ./rastrum view a.obj");
    expect(2, "rastrum");
    assert_contains(complained, "usage: rastrum render");
}

static void options_take_every_usual_form(void **state)
{
    (void)state;
    static const char *const forms[] = {"render cube.gltf -o out.png --size 30x20",
                                        "render --size=30,20 -oout.png cube.gltf",
                                        "render -s30X20 --output=out.png -- -cube.gltf",
                                        "render -s 9 cube.gltf -s 30x20 -o out.png",
                                        "--threads 1 -q render cube.gltf -s 30x20 -o out.png"};
    expect(0, "cp cube.gltf ./-cube.gltf");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        expect(0, "rm -f out.png && rastrum %s", forms[i]);
        assert_true(!*printed && !*complained);
        const rst_image image = load_picture("out.png");
        assert_true(image.width == 30 && image.height == 20);
    }
}

static void help_has_examples_and_fits_a_terminal(void **state)
{
    (void)state;
    static const char *const forms[] = {"--help", "help", "render -h", "help compare",
                                        "info a --help"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        expect(0, "rastrum %s", forms[i]);
        assert_contains(printed, "Examples:\n  rastrum ");
        for (const char *line = printed; *line; line += strcspn(line, "\n") + 1)
            assert_in_range(strcspn(line, "\n"), 0, 80);
    }
}

static void every_option_is_in_both_manuals(void **state)
{
    (void)state;
    expect(0,
           "for command in render compare info; do rastrum $command --help; done |"
           "grep -o -e '--[a-z-]*' | sort -u >options && test $(wc -l <options) -gt 30 &&"
           "sed 's/\\\\-/-/g' \"$PROJECT/cli/rastrum.1\" >manual && while read -r option; do"
           "  grep -qe \"$option\" manual && grep -qe \"$option\" \"$PROJECT/docs/command.md\" ||"
           "  echo \"$option\"; done <options");
    assert_string_equal(printed, "");
}

static void threads_and_instruction_sets_change_no_pixel(void **state)
{
    (void)state;
    const char *render = "rastrum render inputs/obj/clean-textured.obj -s 200 --shadows -o";
    expect(0, "%s first.png --threads 1", render);
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        expect(0, "rastrum compare --version");
        assert_contains(printed, "rastrum " RST_VERSION);
        assert_contains(printed, rst_isa_name(isa));
        expect(0, "RASTRUM_ISA=%s RASTRUM_THREADS=7 %s next.png && cmp first.png next.png",
               rst_isa_name(isa), render);
    }
    expect_error(2, "RASTRUM_ISA \"mmx\"", "RASTRUM_ISA=mmx rastrum info cube.gltf");
    expect_error(2, "RASTRUM_THREADS \"all\"", "RASTRUM_THREADS=all rastrum info cube.gltf");
    expect(0, "RASTRUM_THREADS=all RASTRUM_ISA= rastrum info cube.gltf --threads 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(bad_render_options_are_named),
        SHELL_TEST(bad_commands_are_named),
        SHELL_TEST(options_take_every_usual_form),
        SHELL_TEST(help_has_examples_and_fits_a_terminal),
        SHELL_TEST(every_option_is_in_both_manuals),
        SHELL_TEST(threads_and_instruction_sets_change_no_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
