// What loaded models look like. files/README.md describes them.
#include "loading.h"
#include "srgb.h"

#include <rastrum/compare.h>
#include <rastrum/photo.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 128, CELL = SIDE / 4 };

// The squares of swatches.gltf, as they are read.
typedef enum swatch {
    FACTOR,
    MAP,
    TURNED,
    MOVED,
    SECOND_SET,
    VERTEX_COLORS,
    MASKED,
    BLENDED,
    TWO_SIDED,
    ONE_SIDED,
    INVISIBLE,
    PLAIN,
    NORMALS,
    OCCLUSION,
    METAL,
    GLOW,
} swatch;

typedef enum quarter { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT } quarter;

static rst_color pixels[SIDE][SIDE];
static const rst_image picture = {pixels, SIDE, SIDE, 0, RST_RGBA8};

static void photograph(const char *path, const rst_shot *shot)
{
    rst_scene *scene = load_path(path);
    assert_string_equal(warnings, "");
    rst_error error;
    rst_context *context = rst_context_create(NULL, &error);
    if (!context || !rst_photograph(context, scene, shot, picture, &error))
        fail_msg("%s", error.message);
    rst_context_destroy(context);
}

static rst_shot through_its_camera(void)
{
    rst_shot shot = rst_shot_default();
    shot.viewpoint = RST_VIEWPOINT_CAMERA;
    shot.camera = 0;
    return shot;
}

// In nothing but the file's lights, or else an even light from all around.
static void photograph_swatches(bool file_lights)
{
    rst_shot shot = through_its_camera();
    shot.render = rst_render_settings_default();
    shot.render.studio = 0;
    shot.render.scene_lights = file_lights;
    shot.render.limit_scene_lights = false;
    shot.render.ambient = file_lights ? (rst_vec3){0, 0, 0} : (rst_vec3){1, 1, 1};
    shot.render.tone_curve = RST_TONE_NONE;
    photograph(FILES "swatches.gltf", &shot);
}

static rst_color color_in(swatch cell, int32_t x, int32_t y)
{
    return pixels[(int32_t)cell / 4 * CELL + y][(int32_t)cell % 4 * CELL + x];
}

static rst_color color_of(swatch cell, quarter where)
{
    return color_in(cell, where % 2 ? 23 : 8, where / 2 ? 23 : 8);
}

#define assert_linear(color, red, green, blue, tolerance)     \
    do {                                                      \
        assert_near((color).r, srgb_level(red), tolerance);   \
        assert_near((color).g, srgb_level(green), tolerance); \
        assert_near((color).b, srgb_level(blue), tolerance);  \
    } while (0)

// A letter for each quarter: red, green, blue or white.
static void expect_quarters(swatch cell, const char *letters)
{
    for (quarter where = TOP_LEFT; where <= BOTTOM_RIGHT; where++) {
        const char letter = letters[where];
        assert_linear(color_of(cell, where), letter == 'r' || letter == 'w',
                      letter == 'g' || letter == 'w', letter == 'b' || letter == 'w', 1);
    }
}

static void colours_multiply_and_maps_are_placed(void **state)
{
    (void)state;
    photograph_swatches(true);
    assert_linear(color_of(FACTOR, TOP_LEFT), 0.2, 0.4, 0.8, 1);
    assert_linear(color_of(MAP, TOP_LEFT), 1, 0, 0, 1);
    assert_linear(color_of(MAP, BOTTOM_RIGHT), 1, 0.5, 1, 1);
    assert_linear(color_of(VERTEX_COLORS, TOP_LEFT), 0.5, 128 / 255.0, 0, 1);
    // The picture itself is "rgbw". A positive rotation turns it clockwise.
    expect_quarters(TURNED, "brwg");
    expect_quarters(MOVED, "grgr");
    expect_quarters(SECOND_SET, "grwb");
}

static void alpha_and_sides_decide_what_shows(void **state)
{
    (void)state;
    photograph_swatches(true);
    // Alphas of 0.6 and 0.8, against a cutoff of 0.7.
    assert_int_equal(color_of(MASKED, TOP_LEFT).a, 0);
    assert_int_equal(color_of(MASKED, TOP_RIGHT).a, 255);
    assert_near(color_of(BLENDED, TOP_LEFT).a, 127.5, 1);
    assert_linear(color_of(TWO_SIDED, TOP_LEFT), 1, 1, 0, 1);
    assert_int_equal(color_of(ONE_SIDED, TOP_LEFT).a, 0);
    assert_int_equal(color_of(INVISIBLE, TOP_LEFT).a, 0);
}

static void the_file_s_lights_meet_the_maps(void **state)
{
    (void)state;
    photograph_swatches(true);
    // Lambert's law, for a grey of 0.5 under a sun of 2 at 45 degrees. Gloss makes the tolerance.
    const double facing = 0.5 * 2 / 3.14159265, lit = facing * 0.70710678;
    assert_linear(color_in(PLAIN, 3, 3), lit, lit, lit, 4);
    // A blue lamp hangs over the middle, and its range ends before the corner.
    assert_true(color_in(PLAIN, 16, 16).b > color_in(PLAIN, 16, 16).r + 40);
    // The normals lean 45 degrees away from the sun on the left, and toward it on the right.
    assert_in_range(color_of(NORMALS, TOP_LEFT).r, 0, 20);
    assert_linear(color_of(NORMALS, TOP_RIGHT), facing, facing, facing, 4);
    // Black metal reflects next to nothing, so only its glow shows.
    assert_linear(color_of(GLOW, BOTTOM_RIGHT), 0.5, 0.25, 0.5, 1);
    assert_linear(color_of(GLOW, TOP_RIGHT), 0, 0.25, 0, 2);
}

static void surrounding_light_meets_the_maps(void **state)
{
    (void)state;
    photograph_swatches(false);
    assert_linear(color_of(OCCLUSION, TOP_LEFT), 0, 0, 0, 1);
    assert_linear(color_of(OCCLUSION, TOP_RIGHT), 0.5, 0.5, 0.5, 5);
    // Red paint has a white gloss, and red metal a red one.
    assert_in_range(color_of(METAL, TOP_LEFT).g, 20, 70);
    assert_in_range(color_of(METAL, TOP_RIGHT).g, 0, 10);
}

// After a deliberate change, run the test with RASTRUM_UPDATE_PICTURES=1, and look at the results.
static void expect_picture(const char *file, const rst_shot *shot)
{
    char path[RST_MAX_PATH], baseline[RST_MAX_PATH], difference[RST_MAX_PATH];
    snprintf(path, sizeof path, FILES "%s", file);
    snprintf(baseline, sizeof baseline, SOURCE_DIR "/tests/model/pictures/%s.png", file);
    snprintf(difference, sizeof difference, "%s-difference.png", file);
    photograph(path, shot);
    const rst_baseline_desc desc = {.baseline = baseline,
                                    .image = picture,
                                    .difference = difference,
                                    .update = getenv("RASTRUM_UPDATE_PICTURES") != NULL};
    rst_error error;
    if (!rst_baseline_check(&desc, NULL, &error)) fail_msg("%s: %s", file, error.message);
}

static void each_format_keeps_its_exact_picture(void **state)
{
    (void)state;
    const char *const files[] = {"tiles.obj", "pyramid.obj", "pyramid.stl", "gem.ply"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_picture(files[i], NULL);
    rst_shot shot = through_its_camera();
    expect_picture("swatches.gltf", &shot);
    shot = rst_shot_default();
    shot.clip = 0;
    shot.time = 0.5;
    expect_picture("pennant.gltf", &shot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_multiply_and_maps_are_placed),
        cmocka_unit_test(alpha_and_sides_decide_what_shows),
        cmocka_unit_test(the_file_s_lights_meet_the_maps),
        cmocka_unit_test(surrounding_light_meets_the_maps),
        cmocka_unit_test(each_format_keeps_its_exact_picture),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
