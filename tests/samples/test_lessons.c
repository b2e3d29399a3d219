// What the samples set out to show is true of their pictures, whatever screenshots/ holds.
#include "check.h"
#include "player.h"

#include <math.h>
#include <rastrum/compare.h>

extern const sample sample_triangle, sample_quaternion, sample_spaces, sample_hierarchy,
    sample_picking, sample_voxels;

typedef struct fixture {
    rst_context *context;
    sample_player player;
    rst_image first, second;
} fixture;

static fixture start(const sample *playing)
{
    const rst_point size = sample_still_size(playing);
    fixture f = {.context = rst_context_create(NULL, NULL),
                 .first = rst_image_create(size.x, size.y, RST_RGBA8, NULL),
                 .second = rst_image_create(size.x, size.y, RST_RGBA8, NULL)};
    assert_true(sample_start(&f.player, playing, f.context));
    return f;
}

static void stop(fixture *f)
{
    sample_stop(&f->player);
    rst_image_destroy(f->first);
    rst_image_destroy(f->second);
    rst_context_destroy(f->context);
}

static void draw_at(fixture *f, float time, rst_image target)
{
    f->player.host.time = time;
    if (!sample_draw(&f->player, target)) fail_msg("%s", f->player.host.error.message);
}

// Two ways to one matrix round differently, which may move a level or an edge's sample.
static uint32_t pixels_apart(rst_image a, rst_rect in_a, rst_image b, rst_rect in_b)
{
    rst_difference difference = {.pixels = UINT32_MAX};
    rst_image_compare(rst_image_crop(a, in_a), rst_image_crop(b, in_b),
                      &(rst_compare_desc){.tolerance = 1}, &difference, NULL);
    assert_int_not_equal(difference.pixels, UINT32_MAX); // They could not be compared.
    return difference.pixels;
}

static rst_color pixel_at(rst_image image, int32_t x, int32_t y)
{
    return ((const rst_color *)rst_image_row(image, y))[x];
}

static void the_triangle_is_turned_30_degrees_and_seen_from_3_away(void **state)
{
    (void)state;
    fixture f = start(&sample_triangle);
    draw_at(&f, sample_triangle.time, f.first);

    // Just inside each corner is nearly its own colour, and just outside is the background.
    const double corners[3][2] = {{0, 1}, {0.8, -0.6}, {-0.8, -0.6}};
    const double cosine = sqrt(3) / 2, sine = 0.5, pixels_per_unit = 256 / (3 * (sqrt(2) - 1));
    for (int i = 0; i < 3; i++) {
        const double x = (corners[i][0] * cosine - corners[i][1] * sine) * pixels_per_unit;
        const double y = (corners[i][0] * sine + corners[i][1] * cosine) * pixels_per_unit;
        const rst_color in =
            pixel_at(f.first, (int32_t)(256 + 0.97 * x), (int32_t)(256 - 0.97 * y));
        const uint8_t channels[] = {in.r, in.g, in.b};
        assert_in_range(channels[i], 245, 255);
        assert_true(rst_color_equals(
            pixel_at(f.first, (int32_t)(256 + 1.02 * x), (int32_t)(256 - 1.02 * y)),
            RST_CORNFLOWER_BLUE));
    }
    stop(&f);
}

// At several times, two panels show the same, and not what they showed a moment before.
static void assert_panels_agree(const sample *playing, rst_rect one, rst_rect other)
{
    fixture f = start(playing);
    for (int step = 0; step < 5; step++) {
        draw_at(&f, 1.7f * (float)step, f.first);
        draw_at(&f, 1.7f * (float)step + 0.2f, f.second);
        assert_in_range(pixels_apart(f.first, one, f.first, other), 0, 8);
        assert_true(pixels_apart(f.first, one, f.second, other) > 500);
    }
    stop(&f);
}

static void quaternions_and_matrices_give_the_same_picture(void **state)
{
    (void)state;
    assert_panels_agree(&sample_quaternion, (rst_rect){0, 0, 400, 220},
                        (rst_rect){400, 0, 400, 220});
}

static void left_and_right_handed_cameras_give_the_same_picture(void **state)
{
    (void)state;
    assert_panels_agree(&sample_spaces, (rst_rect){480, 0, 320, 195},
                        (rst_rect){480, 225, 320, 195});
}

static void changing_parents_makes_no_jump(void **state)
{
    (void)state;
    const rst_rect gears = {0, 0, 560, 410}, caption = {0, 410, 560, 40};
    fixture f = start(&sample_hierarchy);
    for (int lap = 1; lap <= 2; lap++) {
        draw_at(&f, nextafterf(6 * (float)lap, 0) - 1e-6f, f.first);
        draw_at(&f, 6 * (float)lap, f.second);
        assert_true(pixels_apart(f.first, caption, f.second, caption) > 100);
        // The ball alone covers over 2,000.
        assert_in_range(pixels_apart(f.first, gears, f.second, gears), 0, 100);
    }
    stop(&f);
}

static void picking_follows_the_pointer(void **state)
{
    (void)state;
    const rst_rect whole = {0, 0, 800, 450}, objects = {0, 0, 800, 410};
    fixture f = start(&sample_picking);
    sample_input *input = &f.player.host.input;
    *input = (sample_input){.has_pointer = true, .pointer = {5, 5}};
    draw_at(&f, 0, f.first);
    input->pointer = (rst_vec2){795, 5};
    draw_at(&f, 0, f.second);
    assert_int_equal(pixels_apart(f.first, whole, f.second, whole), 0);
    input->pointer = (rst_vec2){105, 240}; // On the red ball, which turning leaves in place.
    draw_at(&f, 0, f.second);
    assert_true(pixels_apart(f.first, objects, f.second, objects) > 300);
    stop(&f);
}

static void removing_a_placed_block_restores_the_world(void **state)
{
    (void)state;
    const rst_rect whole = {0, 0, 800, 450};
    fixture f = start(&sample_voxels);
    sample_input *input = &f.player.host.input;
    draw_at(&f, 0, f.first);
    for (int click = 0; click < 2; click++) {
        *input = (sample_input){.right_click = click == 0, .left_click = click == 1};
        draw_at(&f, 0, f.second);
        *input = (sample_input){0};
        draw_at(&f, 0, f.second);
        assert_int_equal(pixels_apart(f.first, whole, f.second, whole) > 0, click == 0);
    }
    stop(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangle_is_turned_30_degrees_and_seen_from_3_away),
        cmocka_unit_test(quaternions_and_matrices_give_the_same_picture),
        cmocka_unit_test(left_and_right_handed_cameras_give_the_same_picture),
        cmocka_unit_test(changing_parents_makes_no_jump),
        cmocka_unit_test(picking_follows_the_pointer),
        cmocka_unit_test(removing_a_placed_block_restores_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
