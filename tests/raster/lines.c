// Lines, wireframes and points.
#include "fixture.h"

#include <math.h>

static void draw_line(canvas *c, vertex from, vertex to, rst_state state)
{
    draw(c, &(drawing){(vertex[]){from, to}, 2, RST_LINES, state});
}

static void a_line_between_centres_has_its_first_pixel_and_not_its_last(void **state)
{
    canvas *c = *state;
    for (int i = 0; i < 9; i++) {
        const rst_point way = {i % 3 - 1, i / 3 - 1};
        const int32_t length = way.x || way.y ? 7 : 0;
        note(c, "towards (%d, %d)", way.x, way.y);
        begin(c, (rst_pass_desc){0});
        draw_line(c, at(c, 20.5, 30.5, 0, RED), at(c, 20.5 + 7 * way.x, 30.5 + 7 * way.y, 0, RED),
                  (rst_state){0});
        end(c);
        assert_int_equal(count_pixels(c, RED), length);
        for (int32_t k = 0; k < length; k++)
            assert_pixel(c, 20 + k * way.x, 30 + k * way.y, RED, 0);
    }
}

static void a_line_along_a_pixel_border_takes_the_pixels_above_or_to_the_left(void **state)
{
    canvas *c = *state;
    begin(c, (rst_pass_desc){0});
    draw_line(c, at(c, 10, 5, 0, RED), at(c, 20, 5, 0, RED), (rst_state){0});
    draw_line(c, at(c, 5, 10, 0, BLUE), at(c, 5, 20, 0, BLUE), (rst_state){0});
    end(c);
    for (int32_t i = 10; i < 20; i++) {
        assert_pixel(c, i, 4, RED, 0);
        assert_pixel(c, 4, i, BLUE, 0);
    }
    assert_int_equal(count_pixels(c, TRANSPARENT), 64 * 64 - 20);
}

/// Vertices scattered around a new place after every `run` of them, each run in its own colour.
static void scatter(canvas *c, vertex *vertices, uint32_t count, uint32_t run, double size,
                    int32_t steps)
{
    for (uint32_t i = 0; i < count; i += run) {
        const double x = random_int(&c->random, 0, c->width),
                     y = random_int(&c->random, 0, c->height);
        const rst_color any = random_color(&c->random);
        for (uint32_t k = i; k < i + run; k++) {
            const double dx = random_step(&c->random, -size, size, steps);
            const double dy = random_step(&c->random, -size, size, steps);
            vertices[k] =
                at(c, x + dx, y + dy, 0.5, (rst_color){any.r & 28, any.g & 28, any.b & 28, 4});
        }
    }
}

/// Coarse steps put the ends on the diamonds' corners and edges.
static void check_scattered(canvas *c, rst_primitive primitive, uint32_t run, rst_state state,
                            int32_t samples)
{
    const double sizes[] = {1, 3, 12, 200};
    const int32_t steps[] = {1, 2, 4, 256};
    vertex vertices[600];
    resize(c, 131, 70);
    for (int trial = 0; trial < 16; trial++) {
        const uint32_t count = trial < 12 ? 600 : 60;
        scatter(c, vertices, count, run, sizes[trial / 4], steps[trial % 4]);
        note(c, "size %g in steps of 1/%d", sizes[trial / 4], steps[trial % 4]);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = samples}));
        for (uint32_t i = 0; i < count && primitive == RST_LINE_STRIP; i += run)
            draw(c, &(drawing){vertices + i, run, primitive, state});
        if (primitive != RST_LINE_STRIP) draw(c, &(drawing){vertices, count, primitive, state});
        end(c);
    }
}

static void random_lines_follow_the_diamond_exit_rule(void **state)
{
    check_scattered(*state, RST_LINES, 2, summing, 1);
    check_scattered(*state, RST_LINES, 2, (rst_state){.id = 7, .cull = RST_CULL_CLOCKWISE}, 1);
    check_scattered(*state, RST_LINES, 2, (rst_state){.no_antialiasing = true}, 4);
}

static void a_line_strip_is_its_segments(void **state)
{
    check_scattered(*state, RST_LINE_STRIP, 10, summing, 1);
}

static void a_wireframe_is_the_edges_of_the_triangles_that_culling_leaves(void **state)
{
    rst_state wires = summing;
    wires.wireframe = true;
    for (wires.cull = RST_CULL_CLOCKWISE; wires.cull <= RST_CULL_COUNTER_CLOCKWISE; wires.cull++)
        check_scattered(*state, RST_TRIANGLES, 3, wires, 1);
}

static void depth_bias_moves_wireframes_lines_and_points(void **state)
{
    canvas *c = *state;
    const vertex v[] = {at(c, 2.5, 2.5, 0.25, RED), at(c, 50.5, 2.5, 0.5, RED),
                        at(c, 2.5, 50.5, 0.375, RED)};
    const rst_state biased = {.wireframe = true, .depth_bias = 0.125f, .slope_depth_bias = 3};
    const rst_primitive primitives[] = {RST_TRIANGLES, RST_LINE_STRIP, RST_POINTS};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
        draw(c, &(drawing){v, 3, primitives[i], biased});
        end(c);
        assert_near(c->depths[2 * 64 + 2],
                    primitives[i] == RST_POINTS ? 0.375 : 0.375 + 3 * 0.25 / 48, 1e-6);
    }
}

static void lines_interpolate_with_perspective_and_test_depth(void **state)
{
    canvas *c = *state;
    for (int i = 0; i < 9; i++) {
        const rst_point way = {i % 3 - 1, i / 3 - 1};
        note(c, "towards (%d, %d)", way.x, way.y);
        begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
        draw_rect(c, whole(c), 0.71, BLACK, (rst_state){0});
        draw_line(c, at(c, 31.5, 31.5, 0, RED),
                  with_w(at(c, 31.5 + 30 * way.x, 31.5 + 30 * way.y, 1, GREEN), 3), (rst_state){0});
        end(c);
        if (i != 4)
            assert_pixel(c, 31 + 15 * way.x, 31 + 15 * way.y, ((rst_color){191, 64, 0, 255}), 1);
    }
}

static void clipped_lines_get_new_ends_and_attributes(void **state)
{
    canvas *c = *state;
    // Depth runs from -1 to 2, so the middle third is left: from x = 22.25 to x = 42.25.
    begin(c, (rst_pass_desc){0});
    draw_line(c, at(c, 2.25, 9.5, -1, BLACK), at(c, 62.25, 9.5, 2, RED), (rst_state){0});
    end(c);
    assert_int_equal(count_pixels(c, TRANSPARENT), 64 * 64 - 20);
    for (int32_t x = 22; x < 42; x++)
        assert_pixel(c, x, 9, ((rst_color){(uint8_t)lrint(255 * (x - 1.75) / 60), 0, 0, 255}), 1);

    // From the middle of the view to behind the eye, passing below it.
    begin(c, (rst_pass_desc){0});
    draw_line(c, at(c, 32.5, 32.5, 0.5, RED), (vertex){{-1.0f / 64, -3, -1.5f, -1}, to_vec4(RED)},
              (rst_state){0});
    end(c);
    assert_int_equal(count_pixels(c, RED), 32);
    assert_pixel(c, 32, 63, RED, 0);
}

static void very_long_lines_cross_the_whole_target(void **state)
{
    canvas *c = *state;
    const double reaches[] = {100, 1e4, 1e6, 1e9, 1e30};
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        const double far = reaches[i];
        note(c, "reach %g", far);
        begin(c, (rst_pass_desc){0});
        draw_line(c, at(c, -far, 9.5, 0, ONE_LEVEL), at(c, far, 9.5, 0, ONE_LEVEL), summing);
        draw_line(c, at(c, 40.5, far, 0, ONE_LEVEL), at(c, 40.5, -far, 0, ONE_LEVEL), summing);
        end(c);
        expect(c, count_pixels(c, ONE_LEVEL) == 2 * 63);
        assert_pixel(c, 40, 9, ((rst_color){2, 2, 2, 2}), 0);
    }
}

static void a_clipped_wireframe_is_the_outline_of_what_remains(void **state)
{
    canvas *c = *state;
    // The near plane cuts it at y = 30.75.
    const vertex v[] = {at(c, 10.5, 10.5, 0.5, RED), at(c, 50.5, 10.5, 0.5, RED),
                        at(c, 10.5, 51, -0.5, RED)};
    begin(c, (rst_pass_desc){0});
    draw_triangles(c, v, 3, (rst_state){.wireframe = true});
    end(c);
    assert_pixel(c, 30, 10, RED, 0);
    for (int32_t y = 11; y < 64; y++) {
        assert_pixel(c, 20, y, y == 30 ? RED : TRANSPARENT, 0);
        if (y != 30) assert_pixel(c, 10, y, y < 30 ? RED : TRANSPARENT, 0);
    }
}

static void multisampled_lines_are_rectangles_1_4_pixels_wide(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 40; trial++) {
        double ends[4];
        for (int i = 0; i < 4; i++)
            ends[i] = random_step(&c->random, -5, 69, 256);
        const double dx = ends[2] - ends[0], dy = ends[3] - ends[1], length = hypot(dx, dy);
        const rst_color four = {4, 4, 4, 4};
        note(c, "(%g, %g) to (%g, %g)", ends[0], ends[1], ends[2], ends[3]);
        begin(c, (rst_pass_desc){.samples = 4});
        draw_line(c, at(c, ends[0], ends[1], 0, four), at(c, ends[2], ends[3], 0, four), summing);
        end(c);
        for (int32_t i = 0; i < 64 * 64; i++) {
            const div_t place = div(i, 64);
            int surely = 0, perhaps = 0;
            for (int k = 0; k < 4; k++) {
                const double x = place.rem + 0.5 + sample_offsets[k].x / 16.0 - ends[0];
                const double y = place.quot + 0.5 + sample_offsets[k].y / 16.0 - ends[1];
                const double along = (x * dx + y * dy) / length;
                const double across = fabs(x * dy - y * dx) / length;
                const double inside = fmin(0.7 - across, fmin(along, length - along));
                surely += inside > 0.01, perhaps += inside > -0.01;
            }
            expect(c, c->colors[i].a >= surely && c->colors[i].a <= perhaps);
        }
    }
}

static void wide_lines_are_rectangles_that_end_at_their_vertices(void **state)
{
    canvas *c = *state;
    rst_state wide = summing;
    wide.line_width = 5;
    begin(c, (rst_pass_desc){0});
    draw_line(c, at(c, 10, 20.5, 0, RED), at(c, 40, 20.5, 0, RED), wide);
    end(c);
    assert_int_equal(count_pixels(c, RED), 30 * 5);
    check_pixels(c, (rst_rect){10, 18, 30, 5}, RED, 0, __FILE__, __LINE__);

    const float widths[] = {0.25f, 1, 1.5f, 2, 9, 100, RST_MAX_LINE_WIDTH};
    resize(c, 131, 70);
    for (size_t trial = 0; trial < 8 * COUNT_OF(widths); trial++) {
        vertex ends[3];
        for (int i = 0; i < 3; i++) {
            const double x = random_step(&c->random, 1, 130, trial & 4 ? 2 : 256);
            const double y = random_step(&c->random, 1, 69, trial & 4 ? 2 : 256);
            ends[i] = at(c, x, y, 0.5, random_color(&c->random));
        }
        wide.line_width = widths[trial / 8], wide.wireframe = true;
        note(c, "width %g, trial %zu", wide.line_width, trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial & 1 ? 4 : 1}));
        draw(c, &(drawing){ends, 3, trial & 2 ? RST_LINE_STRIP : RST_TRIANGLES, wide});
        end(c);
    }
}

static void points_are_squares_under_the_top_left_rule(void **state)
{
    canvas *c = *state;
    resize(c, 131, 70);
    const float sizes[] = {0, 0.5f, 1, 2, 2.5f, 7, 90, RST_MAX_POINT_SIZE};
    vertex vertices[200];
    for (size_t trial = 0; trial < 4 * COUNT_OF(sizes); trial++) {
        rst_state points = trial % 2 ? summing : (rst_state){.cull = RST_CULL_CLOCKWISE};
        points.point_size = sizes[trial / 4];
        const uint32_t count = points.point_size < 10 ? 200 : 3;
        for (uint32_t i = 0; i < count; i++) {
            const double x = random_step(&c->random, 0.1, 130.9, i % 2 ? 2 : 256);
            const double y = random_step(&c->random, 0.1, 69.9, i % 2 ? 2 : 256);
            vertices[i] = with_w(at(c, x, y, i % 5 / 4.0, (rst_color){(uint8_t)(i & 60), 0, 0, 4}),
                                 (float)(1 << i % 3));
        }
        note(c, "size %g, trial %zu", points.point_size, trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial & 2 ? 4 : 1}));
        draw(c, &(drawing){vertices, count, RST_POINTS, points});
        end(c);
    }
}

static void points_outside_the_depth_range_or_behind_the_eye_are_dropped(void **state)
{
    canvas *c = *state;
    const vertex points[] = {at(c, 9, 9, -0.01, RED), at(c, 9, 9, 1.01, RED),
                             with_w(at(c, 9, 9, 0.5, RED), -1), at(c, 1e9, 9, 0.5, RED)};
    rst_state large = summing;
    large.point_size = 8;
    begin(c, (rst_pass_desc){0});
    draw(c, &(drawing){points, COUNT_OF(points), RST_POINTS, large});
    end(c);
    assert_every_pixel(c, TRANSPARENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_line_between_centres_has_its_first_pixel_and_not_its_last),
        CANVAS_TEST(a_line_along_a_pixel_border_takes_the_pixels_above_or_to_the_left),
        CANVAS_TEST(random_lines_follow_the_diamond_exit_rule),
        CANVAS_TEST(a_line_strip_is_its_segments),
        CANVAS_TEST(a_wireframe_is_the_edges_of_the_triangles_that_culling_leaves),
        CANVAS_TEST(depth_bias_moves_wireframes_lines_and_points),
        CANVAS_TEST(lines_interpolate_with_perspective_and_test_depth),
        CANVAS_TEST(clipped_lines_get_new_ends_and_attributes),
        CANVAS_TEST(very_long_lines_cross_the_whole_target),
        CANVAS_TEST(a_clipped_wireframe_is_the_outline_of_what_remains),
        CANVAS_TEST(multisampled_lines_are_rectangles_1_4_pixels_wide),
        CANVAS_TEST(wide_lines_are_rectangles_that_end_at_their_vertices),
        CANVAS_TEST(points_are_squares_under_the_top_left_rule),
        CANVAS_TEST(points_outside_the_depth_range_or_behind_the_eye_are_dropped),
    };
    return RUN_ON_EVERY_ISA(tests);
}
