// What `render` draws. The models are described in models/README.md.
#include "shell.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POSITIVE_X = 1, NEGATIVE_X, POSITIVE_Y, NEGATIVE_Y, POSITIVE_Z, NEGATIVE_Z };

static void assert_box(const char *path, rst_rect expected)
{
    const rst_rect box = covered_box(path);
    if (memcmp(&box, &expected, sizeof box) != 0)
        fail_msg("%s covers %dx%d at %d, %d", path, box.width, box.height, box.x, box.y);
}

static void expect_box(const char *arguments, rst_rect expected)
{
    expect(0, "rastrum render -s 100 --samples 1 -o out.png %s", arguments);
    assert_box("out.png", expected);
}

// Of a 100x100 file, counting rows from the top.
static float depth_at(long x, long y)
{
    static const char header[] = "Pf\n100 100\n-1.0\n";
    char found[sizeof header] = "";
    float depth = NAN;
    FILE *file = fopen("depth.pfm", "rb");
    assert_non_null(file);
    assert_int_equal(fread(found, sizeof header - 1, 1, file), 1);
    assert_string_equal(found, header);
    fseek(file, ((99 - y) * 100 + x) * 4, SEEK_CUR);
    assert_int_equal(fread(&depth, sizeof depth, 1, file), 1);
    fclose(file);
    return depth;
}

static void views_and_up_axes_face_the_right_side(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        uint8_t face;
    } cases[] = {{"--view front", POSITIVE_Z},
                 {"--view right", POSITIVE_X},
                 {"--view back", NEGATIVE_Z},
                 {"--view left", NEGATIVE_X},
                 {"--view top", POSITIVE_Y},
                 {"--view BOTTOM", NEGATIVE_Y},
                 {"--azimuth -80", NEGATIVE_X},
                 {"--view right --elevation -70", NEGATIVE_Y},
                 {"--up +Z --view top", POSITIVE_Z},
                 {"--up z --view front", NEGATIVE_Y},
                 {"--up -Z --view front", POSITIVE_Y},
                 {"--up +X --view right", NEGATIVE_Y},
                 {"--up -X --view right", POSITIVE_Y},
                 {"--up -Y --view right", NEGATIVE_X},
                 {"--up -Y --view front", POSITIVE_Z},
                 {"--camera-position 0,9,0 --camera-focal-point 0,0,0", POSITIVE_Y},
                 {"--up Z --camera-position 0,0,0 --camera-focal-point -5,0,0", NEGATIVE_X}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(0, "rastrum render cube.gltf -s 21 -o out.png --ids ids.png %s", cases[i].options);
        if (pixel_at(load_picture("ids.png"), 10, 10).r != cases[i].face)
            fail_msg("%s shows another face", cases[i].options);
    }
    expect(0, "rastrum render cube.gltf -s 100 -o out.png --ids ids.png --view iso --ortho");
    const rst_image ids = load_picture("ids.png");
    assert_color(pixel_at(ids, 50, 48), (rst_color){POSITIVE_Y, 0, 0, 255});
    assert_color(pixel_at(ids, 48, 51), (rst_color){POSITIVE_Z, 0, 0, 255});
    assert_color(pixel_at(ids, 51, 51), (rst_color){POSITIVE_X, 0, 0, 255});
    assert_color(pixel_at(ids, 0, 0), (rst_color){0, 0, 0, 255});
}

static void the_default_view_is_35_degrees_round_and_25_up(void **state)
{
    (void)state;
    // The square's width is 2 cos 35 = 1.638, and its height 2 cos 25 + 2 sin 35 sin 25 = 2.297.
    expect(0, "rastrum render slide.gltf -s 1000 --ortho -o out.png");
    const rst_rect box = covered_box("out.png");
    assert_near(box.height, 900, 2);
    assert_near(box.width, 900 * 1.638 / 2.297, 2);
}

static void an_stl_stands_on_z(void **state)
{
    (void)state;
    expect(0, "for up in '' --up=+Z --up=+Y; do "
              "rastrum render inputs/stl/clean.stl -s 64 -o \"a$up.png\" $up; done &&"
              "cmp a.png a--up=+Z.png && ! cmp a.png a--up=+Y.png");
}

static void a_model_fills_nine_tenths_of_the_tighter_side(void **state)
{
    (void)state;
    expect_box("cube.gltf --view front", (rst_rect){5, 5, 90, 90});
    expect_box("cube.gltf --view top --ortho", (rst_rect){5, 5, 90, 90});
    expect_box("slide.gltf --view back -s 200x100", (rst_rect){55, 5, 90, 90});
    expect_box("slide.gltf --view front -s 40x100 --ortho", (rst_rect){2, 32, 36, 36});
    expect_box("cube.gltf --view front -s 200 --zoom 0.5", (rst_rect){55, 55, 90, 90});
    expect_box("cube.gltf --view front -s 200 --zoom 0.5 --ortho", (rst_rect){55, 55, 90, 90});
}

static void file_and_placed_cameras_see_what_they_should(void **state)
{
    (void)state;
    // It sees 40 units across and 8 down, and a picture of another shape adds to one of them.
    expect_box("slide.gltf --camera Wide -s 480x80", (rst_rect){230, 30, 20, 20});
    expect_box("slide.gltf --camera Wide -s 160x80", (rst_rect){76, 36, 8, 8});
    expect_box("slide.gltf --camera 1", (rst_rect){25, 25, 50, 50});
    // From 2 / tan(15 degrees) away the view is 4 high, with or without perspective.
    const char *placed = "slide.gltf --camera-position 1,1,7.4641 --camera-focal-point 1,1,0";
    expect_box(placed, (rst_rect){0, 50, 50, 50});
    expect(0, "rastrum render -s 100 --samples 1 -o out.png --ortho %s", placed);
    assert_box("out.png", (rst_rect){0, 50, 50, 50});

    expect_box("slide.gltf --camera-position 0,0,4 --camera-focal-point 0,0,0 --fov 90 -s 80",
               (rst_rect){30, 30, 20, 20});
    expect_box("slide.gltf --camera-position 0,0,4 --camera-focal-point 0,0,0 "
               "--intrinsics 40,80,20,70",
               (rst_rect){10, 50, 20, 40});
    expect_box("slide.gltf --view front --fov 100", (rst_rect){5, 5, 90, 90});

    expect_error(1, "slide.gltf: error: no camera \"2\"; choose Wide or Flat",
                 "rm out.png; rastrum render slide.gltf -o out.png --camera 2");
    expect_error(1, "the model has none", "rastrum render cube.gltf -o out.png --camera 0");
}

static void depth_is_the_distance_along_the_view_axis(void **state)
{
    (void)state;
    expect(0, "rastrum render slide.gltf -s 100 -o out.png --depth depth.pfm "
              "--camera-position 0,1,8 --camera-focal-point 0,1,0");
    assert_near(depth_at(50, 55), 8, 1e-4);
    assert_near(depth_at(70, 90), 8, 1e-4);
    assert_near(depth_at(50, 45), 0, 0);

    expect(0, "rastrum render cube.gltf -s 100 -o out.png --depth depth.png --view iso --ortho");
    const rst_image grey = load_picture("depth.png");
    assert_color(pixel_at(grey, 0, 0), (rst_color){0, 0, 0, 255});
    assert_in_range(pixel_at(grey, 50, 50).r, 250, 255);
    assert_in_range(pixel_at(grey, 50, 10).r, 1, 128);
}

static void clips_play_and_clamp(void **state)
{
    (void)state;
    expect_box("slide.gltf --camera Flat --time 0.5", (rst_rect){50, 25, 50, 50});
    expect_box("slide.gltf --camera Flat --animation Slide --time -3", (rst_rect){25, 25, 50, 50});
    expect_box("slide.gltf --camera Wide -s 400x80 --time 99", (rst_rect){230, 30, 20, 20});
    expect_box("slide.gltf --view front --animation 0 --time 1", (rst_rect){5, 5, 90, 90});
    expect_error(1, "no animation \"run\"; choose Slide",
                 "rm out.png; rastrum render slide.gltf -o out.png --animation run");
}

static void one_fit_serves_all_frames(void **state)
{
    (void)state;
    // At 0, 1/4, 2/4 and 3/4 of the clip the square spans -1 to 4, which gets 90 pixels.
    expect(0,
           "rastrum render slide.gltf -s 100 --samples 1 --view front --frames 4 -o '{frame}.png'");
    assert_box("0000.png", (rst_rect){5, 32, 36, 36});
    assert_box("0003.png", (rst_rect){59, 32, 36, 36});
    assert_false(exists("0004.png"));

    // At 45 degrees the cube is 2 sqrt(2) wide, so its face gets 90 / sqrt(2) = 63.6 pixels.
    expect(0, "rastrum render cube.gltf -s 100 --samples 1 --view front,top --ortho --turntable 8 "
              "-o '{view}/{frame}.png' --ids 'ids-{view}-{frame}.png' --threads 3");
    assert_box("front/0000.png", (rst_rect){18, 18, 64, 64});
    assert_box("front/0001.png", (rst_rect){5, 18, 90, 64});
    assert_box("top/0006.png", (rst_rect){18, 18, 64, 64});
    assert_int_equal(pixel_at(load_picture("ids-front-0002.png"), 50, 50).r, POSITIVE_X);
    assert_int_equal(pixel_at(load_picture("ids-top-0002.png"), 50, 50).r, POSITIVE_Y);
}

static rst_color square_with(const char *options, int32_t x, int32_t y)
{
    expect(0, "rastrum render slide.gltf -s 50 --view front -o out.png %s", options);
    return pixel_at(load_picture("out.png"), x, y);
}

static void appearance_options_show(void **state)
{
    (void)state;
    assert_color(square_with("", 0, 0), (rst_color){0});
    assert_color(square_with("-b cornflowerblue", 0, 0), (rst_color){100, 149, 237, 255});
    assert_color(square_with("-b 'light grey'", 0, 0), (rst_color){211, 211, 211, 255});
    assert_color(square_with("-b '#1020Fe'", 0, 0), (rst_color){16, 32, 254, 255});
    assert_color(square_with("-b ffffff80", 0, 0), (rst_color){255, 255, 255, 128});

    const rst_color grey = square_with("", 25, 15), green = square_with("--color lime", 25, 15);
    assert_true(grey.a == 255 && grey.r > 100 && grey.r < 250);
    assert_true(green.g > green.r + 80 && green.g > green.b + 80);
    assert_true(square_with("--exposure -1", 25, 15).r < grey.r - 20);
    assert_int_equal(square_with("--wireframe --samples 1", 25, 15).a, 0);
    assert_in_range(covered_box("out.png").width, 45, 47);

    // The square's edge runs down the middle of column 2.
    assert_in_range(square_with("", 2, 25).a, 127, 128);
    assert_int_equal(square_with("--samples 1", 2, 25).a % 255, 0);
}

static void a_shadow_falls_on_the_unseen_floor(void **state)
{
    (void)state;
    expect(0, "rastrum render cube.gltf -s 100 --zoom 0.5 -o plain.png &&"
              "rastrum render cube.gltf -s 100 --zoom 0.5 -o shadow.png --shadows");
    const rst_rect plain = covered_box("plain.png"), shadow = covered_box("shadow.png");
    assert_true(shadow.width * shadow.height > plain.width * plain.height);
}

static void write_tetrahedron(const char *path, double scale, double offset)
{
    static const double corners[4][3] = {{0, 0, 0}, {1.25, 0, 0}, {0, 0.75, 0}, {0, 0, 1.125}};
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int i = 0; i < 4; i++)
        fprintf(file, "v %.17g %.17g %.17g\n", corners[i][0] * scale + offset,
                corners[i][1] * scale + offset, corners[i][2] * scale);
    fputs("f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", file);
    fclose(file);
}

static void scale_and_place_do_not_change_the_picture(void **state)
{
    (void)state;
    write_tetrahedron("usual.obj", 1, 0);
    write_tetrahedron("tiny.obj", 0x1p-40, 0);
    write_tetrahedron("huge.obj", 0x1p40, 0);
    write_tetrahedron("far.obj", 1, 5000000);
    static const char *const options[] = {"", "--ortho", "--shadows"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        expect(0, "rastrum render *.obj -s 100 -o '{name}.png' %s", options[i]);
        assert_true(covered_box("usual.png").width > 50);
        expect(0, "rastrum compare usual.png tiny.png && rastrum compare usual.png huge.png");
        // Its vertices are other floats, which may round a sample or a level differently.
        expect(0, "rastrum compare usual.png far.png --tolerance 1 --max-pixels 5");
    }
    expect(0, "rastrum render usual.obj -o usual.png -s 100 "
              "--camera-position 3,2,4 --camera-focal-point 0.25,0,0 &&"
              "rastrum render far.obj -o far.png -s 100 --camera-position 5000003,5000002,4 "
              "--camera-focal-point 5000000.25,5000000,0 &&"
              "rastrum compare usual.png far.png --tolerance 1 --max-pixels 5");
}

static void a_single_point_is_visible(void **state)
{
    (void)state;
    expect(0, "printf 'ply\\nformat ascii 1.0\\nelement vertex 1\\nproperty float x\\n"
              "property float y\\nproperty float z\\nend_header\\n3 4 5\\n' >point.ply");
    expect_box("point.ply", (rst_rect){49, 49, 2, 2});
    expect_box("point.ply --ortho", (rst_rect){49, 49, 2, 2});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(views_and_up_axes_face_the_right_side),
        SHELL_TEST(the_default_view_is_35_degrees_round_and_25_up),
        SHELL_TEST(an_stl_stands_on_z),
        SHELL_TEST(a_model_fills_nine_tenths_of_the_tighter_side),
        SHELL_TEST(file_and_placed_cameras_see_what_they_should),
        SHELL_TEST(depth_is_the_distance_along_the_view_axis),
        SHELL_TEST(clips_play_and_clamp),
        SHELL_TEST(one_fit_serves_all_frames),
        SHELL_TEST(appearance_options_show),
        SHELL_TEST(a_shadow_falls_on_the_unseen_floor),
        SHELL_TEST(scale_and_place_do_not_change_the_picture),
        SHELL_TEST(a_single_point_is_visible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
