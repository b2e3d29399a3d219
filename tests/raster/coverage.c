// Which pixels and samples a triangle covers.
#include "fixture.h"

#include <math.h>

#define TURN 6.283185307179586

static void a_split_square_gives_its_diagonal_to_the_upper_right_triangle(void **state)
{
    canvas *c = *state;
    const rst_color upper = {1, 0, 0, 0}, lower = {0, 1, 0, 0};
    const vertex halves[] = {at(c, 0.5, 0.5, 0, upper), at(c, 5.5, 0.5, 0, upper),
                             at(c, 5.5, 5.5, 0, upper), at(c, 0.5, 0.5, 0, lower),
                             at(c, 5.5, 5.5, 0, lower), at(c, 0.5, 5.5, 0, lower)};
    begin(c, (rst_pass_desc){0});
    draw_triangles(c, halves, 6, summing);
    end(c);
    assert_int_equal(count_pixels(c, upper), 15);
    assert_int_equal(count_pixels(c, lower), 10);
    assert_int_equal(count_pixels(c, TRANSPARENT), 64 * 64 - 25);
    assert_pixel(c, 0, 0, upper, 0);
    assert_pixel(c, 0, 4, lower, 0);
}

static void positions_snap_to_256ths_with_ties_to_even(void **state)
{
    canvas *c = *state;
    // An edge that snaps to the centre of column 40 or before it takes that column.
    const struct {
        double past_centre;
        bool covered;
    } cases[] = {{0, true}, {0.25, true}, {0.5, true}, {0.75, false}, {1, false}, {1.5, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double edge = 40.5 + cases[i].past_centre / 256;
        const vertex corner[] = {at(c, edge, edge, 0, RED), at(c, 60, edge, 0, RED),
                                 at(c, edge, 60, 0, RED)};
        note(c, "%g 256ths past the centre", cases[i].past_centre);
        begin(c, (rst_pass_desc){0});
        draw_triangles(c, corner, 3, (rst_state){0});
        end(c);
        assert_pixel(c, 40, 45, cases[i].covered ? RED : TRANSPARENT, 0);
        assert_pixel(c, 45, 40, cases[i].covered ? RED : TRANSPARENT, 0);
    }
}

/// Sums the triangles, whose colour is four levels, so that each sample counts for one.
static void assert_each_sample_once(canvas *c, vertex *triangles, uint32_t count)
{
    const rst_color four = {4, 4, 4, 4};
    for (uint32_t i = 0; i < count; i++)
        triangles[i].color = to_vec4(four);
    for (uint32_t i = 0; i < count; i += 3) {
        vertex *other = &triangles[i + (uint32_t)random_int(&c->random, 0, 2)], held = *other;
        *other = triangles[i], triangles[i] = held;
    }
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        begin(c, (rst_pass_desc){.samples = samples});
        draw_triangles(c, triangles, count, summing);
        end(c);
        assert_every_pixel(c, four);
        // Opaque draws take another path, where only holes can show.
        begin(c, (rst_pass_desc){.samples = samples});
        draw_triangles(c, triangles, count, (rst_state){.cull = RST_CULL_NONE});
        end(c);
        assert_every_pixel(c, four);
    }
}

/// A turned grid that reaches past the target, with its inner vertices moved and snapped.
static void check_grid(canvas *c, int32_t cells, double reach, int32_t steps, bool perspective)
{
    const int32_t side = cells + 1;
    const double angle = steps > 2 ? random_float(&c->random, 0, 7) : 0, cell = 2 * reach / cells;
    vertex *nodes = allocate((size_t)side * (size_t)side, sizeof *nodes);
    for (int32_t i = 0; i < side * side; i++) {
        const div_t place = div(i, side);
        const double u = (place.rem + (double)random_float(&c->random, -0.2f, 0.2f)) * cell - reach;
        const double v =
            (place.quot + (double)random_float(&c->random, -0.2f, 0.2f)) * cell - reach;
        const double x = u * cos(angle) - v * sin(angle), y = u * sin(angle) + v * cos(angle);
        nodes[i] = at(c, floor(x * steps) / steps + 70.5, floor(y * steps) / steps + 50.5,
                      random_float(&c->random, 0.1f, 0.9f), WHITE);
        if (perspective) nodes[i] = with_w(nodes[i], random_float(&c->random, 0.1f, 4));
    }
    vertex *triangles = allocate((size_t)cells * (size_t)cells * 6, sizeof *triangles);
    uint32_t count = 0;
    for (int32_t i = 0; i < cells * cells; i++) {
        const int32_t first = i / cells * side + i % cells, start = random_int(&c->random, 0, 1);
        const int32_t ring[] = {first, first + 1, first + side + 1, first + side};
        static const int32_t fan[] = {0, 1, 2, 0, 2, 3};
        for (int k = 0; k < 6; k++)
            triangles[count++] = nodes[ring[(fan[k] + start) % 4]];
    }
    assert_each_sample_once(c, triangles, count);
    free(nodes), free(triangles);
}

static void grids_cover_every_sample_once(void **state)
{
    canvas *c = *state;
    resize(c, 141, 101);
    const struct {
        int32_t cells;
        double reach;
        int32_t steps;
    } grids[] = {{1, 200, 256}, {1, 5000, 256}, {3, 1e5, 4096}, {2, 1e7, 4096}, {9, 120, 4096},
                 {30, 110, 1},  {40, 110, 2},   {50, 110, 16},  {130, 100, 256}};
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        for (int trial = 0; trial < (grids[i].cells < 10 ? 8 : 2); trial++) {
            note(c, "grid %zu, trial %d", i, trial);
            check_grid(c, grids[i].cells, grids[i].reach, grids[i].steps, trial % 2);
        }
}

static void thin_fans_cover_every_sample_once(void **state)
{
    canvas *c = *state;
    resize(c, 130, 67);
    enum { BLADES = 500 };
    vertex fan[3 * BLADES], rim[BLADES];
    const double radii[] = {200, 3000, 40000, 1e6};
    for (size_t trial = 0; trial < 2 * COUNT_OF(radii); trial++) {
        const double radius = radii[trial / 2];
        const double x = random_step(&c->random, 0, 130, 2), y = random_step(&c->random, 0, 67, 2);
        for (int i = 0; i < BLADES; i++) {
            const double angle = TURN * i / BLADES;
            rim[i] = at(c, x + radius * cos(angle), y + radius * sin(angle), 0.5, WHITE);
            if (trial % 2) rim[i] = with_w(rim[i], random_float(&c->random, 0.1f, 4));
        }
        for (int i = 0; i < BLADES; i++) {
            fan[3 * i] = at(c, x, y, 0.5, WHITE);
            fan[3 * i + 1] = rim[i], fan[3 * i + 2] = rim[(i + 1) % BLADES];
        }
        note(c, "radius %g, trial %zu", radius, trial);
        assert_each_sample_once(c, fan, COUNT_OF(fan));
    }
}

/// A point of a unit sphere, seen through a wide lens from `eye` inside it.
static vertex on_sphere(int ring, int spoke, int rings, rst_vec3 eye, double tilt)
{
    const double latitude = TURN / 2 * ring / rings, longitude = TURN * (spoke % rings) / rings;
    const double radius = ring % rings ? sin(latitude) : 0;
    const double x = radius * cos(longitude) - eye.x, y = cos(latitude) - eye.y;
    const double z = radius * sin(longitude) - eye.z;
    const double up = y * cos(tilt) - z * sin(tilt), ahead = y * sin(tilt) + z * cos(tilt);
    return (vertex){{(float)(x / 2), (float)(up / 2), (float)(0.9 * (ahead - 0.01)), (float)ahead}};
}

static void every_view_from_inside_a_closed_mesh_is_covered_once(void **state)
{
    canvas *c = *state;
    resize(c, 100, 70);
    vertex triangles[6 * 15 * 15];
    for (int trial = 0; trial < 24; trial++) {
        const int rings = 4 + trial % 12;
        const rst_vec3 eye = {random_float(&c->random, -0.3f, 0.3f),
                              random_float(&c->random, -0.3f, 0.3f), 0.1f};
        const double tilt = random_float(&c->random, 0, 7);
        static const rst_point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
        uint32_t count = 0;
        for (int i = 0; i < rings * rings; i++)
            for (int k = 0; k < 6; k++)
                triangles[count++] =
                    on_sphere(i / rings + corners[k].y, i % rings + corners[k].x, rings, eye, tilt);
        note(c, "trial %d", trial);
        assert_each_sample_once(c, triangles, count);
    }
}

/// Draws each triangle with its own colour, both summed and opaque.
static void check_triangles(canvas *c, const vertex *vertices, uint32_t count, int32_t samples)
{
    begin_checked(c, with_color(c, (rst_pass_desc){.samples = samples}));
    draw_triangles(c, vertices, count, summing);
    end(c);
    begin_checked(c, with_color(c, (rst_pass_desc){.samples = samples}));
    draw_triangles(c, vertices, count, (rst_state){.cull = RST_CULL_NONE});
    end(c);
}

static void random_triangles_match_the_reference(void **state)
{
    canvas *c = *state;
    resize(c, 150, 131);
    const struct {
        double size;
        uint32_t count;
    } kinds[] = {{0.7, 3000}, {2, 2000}, {5, 500}, {20, 60}, {100, 6}, {2000, 4}};
    const int32_t steps[] = {1, 2, 16, 256};
    for (size_t trial = 0; trial < COUNT_OF(kinds) * 8; trial++) {
        const double size = kinds[trial / 8].size;
        const uint32_t count = 3 * kinds[trial / 8].count;
        vertex *vertices = allocate(count, sizeof *vertices);
        for (uint32_t i = 0; i < count; i += 3) {
            const double x = random_step(&c->random, -3, 153, 2);
            const double y = random_step(&c->random, -3, 134, 2);
            const rst_color any = random_color(&c->random);
            const rst_color color = {any.r & 60, any.g & 60, any.b & 60, 4};
            for (uint32_t k = i; k < i + 3; k++) {
                const double dx = random_step(&c->random, -size, size, steps[trial % 4]);
                const double dy = random_step(&c->random, -size, size, steps[trial % 4]);
                vertices[k] = at(c, x + dx, y + dy, 0.5, color);
            }
        }
        note(c, "size %g, trial %zu", size, trial);
        check_triangles(c, vertices, count, trial / 4 % 2 ? 4 : 1);
        free(vertices);
    }
}

static void edges_sweep_through_every_position_across_a_tile_border(void **state)
{
    canvas *c = *state;
    resize(c, 72, 72);
    // Level, upright, diagonal, shallow and steep edges, which quarter turns take all round.
    static const rst_point shape[] = {{-3, -3}, {4, -3}, {-3, 4}, {-5, -1}, {5, 1}, {1, 6}};
    for (int step = 0; step < 2 * 256; step++) {
        const double along = step % 256 / 256.0, across = step * 37 % 256 / 256.0;
        const double x = 63.5 + (step < 256 ? along : across), y = 63.5 + (step < 256 ? 0 : along);
        vertex vertices[4 * COUNT_OF(shape)];
        for (size_t i = 0; i < COUNT_OF(vertices); i++) {
            rst_point p = shape[i % 6];
            for (size_t turns = i / 6; turns > 0; turns--)
                p = (rst_point){-p.y, p.x};
            const uint8_t bit = (uint8_t)(4 << i / 6);
            vertices[i] = at(c, x + p.x, y + p.y, 0.5,
                             i % 6 < 3 ? (rst_color){.r = bit} : (rst_color){.g = bit});
        }
        note(c, "centre (%g, %g)", x, y);
        check_triangles(c, vertices, COUNT_OF(vertices), step < 256 || step % 2 ? 1 : 4);
    }
}

static void long_edges_stay_exact_on_the_largest_targets(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 4; trial++) {
        const bool wide = trial % 2;
        resize(c, wide ? RST_MAX_IMAGE_SIZE : 4, wide ? 4 : RST_MAX_IMAGE_SIZE);
        vertex vertices[18];
        for (size_t i = 0; i < COUNT_OF(vertices); i++) {
            const double along = random_step(&c->random, 0, RST_MAX_IMAGE_SIZE, 256);
            const double across = random_step(&c->random, 0, 4, 256);
            const rst_color color = {(uint8_t)(4 << i / 3), 0, 0, 4};
            vertices[i] = at(c, wide ? along : across, wide ? across : along, 0.5, color);
        }
        note(c, "trial %d", trial);
        check_triangles(c, vertices, COUNT_OF(vertices), trial < 2 ? 1 : 4);
    }
}

static void degenerate_triangles_draw_nothing(void **state)
{
    canvas *c = *state;
    const vertex a = at(c, 2.5, 2.5, 0, RED), b = at(c, 20.5, 20.5, 1, RED);
    const vertex beyond = at(c, 50.5, 50.5, 0.5, RED), level = at(c, 40.5, 2.5, 0, RED);
    // These have an area until they are snapped.
    const vertex near_b = at(c, 20.5 + 0x1p-10, 20.5, 0, RED);
    const vertex near_level = at(c, 20.5, 2.5 + 0x1p-10, 0, RED);
    const vertex flat[] = {a,      a,      a, a, a, b,      a,      b, b,     a,         b,
                           beyond, beyond, b, a, a, near_b, beyond, a, level, near_level};
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        begin(c, (rst_pass_desc){.samples = samples});
        draw_triangles(c, flat, COUNT_OF(flat), summing);
        draw_triangles(c, flat, COUNT_OF(flat), (rst_state){.cull = RST_CULL_NONE});
        end(c);
        assert_every_pixel(c, TRANSPARENT);
    }
}

static void culling_removes_the_named_winding(void **state)
{
    canvas *c = *state;
    const vertex pair[] = {at(c, 0, 0, 0, RED),     at(c, 30, 0, 0, RED),
                           at(c, 0, 30, 0, RED),    at(c, 32, 32, 0, GREEN),
                           at(c, 32, 62, 0, GREEN), at(c, 62, 32, 0, GREEN)};
    for (rst_cull cull = RST_CULL_AUTO; cull <= RST_CULL_COUNTER_CLOCKWISE; cull++) {
        begin(c, (rst_pass_desc){0});
        draw_triangles(c, pair, 6, (rst_state){.cull = cull});
        end(c);
        assert_pixel(c, 5, 5, cull == RST_CULL_CLOCKWISE ? TRANSPARENT : RED, 0);
        assert_pixel(c, 37, 37,
                     cull == RST_CULL_CLOCKWISE || cull == RST_CULL_NONE ? GREEN : TRANSPARENT, 0);
    }
}

static void each_sample_lies_at_its_standard_position(void **state)
{
    canvas *c = *state;
    for (int i = 0; i < 16 * 16; i++) {
        // A speck whose top left corner, alone of its points, may be a sample of pixel (3, 2).
        const rst_point offset = {i % 16 - 8, i / 16 - 8};
        const double x = 3.5 + offset.x / 16.0, y = 2.5 + offset.y / 16.0;
        const vertex speck[] = {at(c, x, y, 0, WHITE), at(c, x + 0x1p-8, y, 0, WHITE),
                                at(c, x, y + 0x1p-8, 0, WHITE)};
        bool hit = false;
        for (int k = 0; k < 4; k++)
            hit |= sample_offsets[k].x == offset.x && sample_offsets[k].y == offset.y;
        note(c, "offset (%d, %d)", offset.x, offset.y);
        begin(c, (rst_pass_desc){.samples = 4});
        draw_triangles(c, speck, 3, (rst_state){0});
        end(c);
        assert_pixel(c, 3, 2, (hit ? (rst_color){64, 64, 64, 64} : TRANSPARENT), 0);
    }
}

static void without_antialiasing_a_multisampled_pass_covers_whole_pixels(void **state)
{
    canvas *c = *state;
    const vertex slanted[] = {at(c, 3.25, 1.5, 0, RED), at(c, 60, 20.75, 0, RED),
                              at(c, 11.5, 58, 0, RED)};
    begin_checked(c, with_color(c, (rst_pass_desc){.samples = 4}));
    draw_triangles(c, slanted, 3, (rst_state){.no_antialiasing = true});
    end(c);
    assert_pixel(c, 20, 20, RED, 0);
    assert_int_equal(count_pixels(c, RED) + count_pixels(c, TRANSPARENT), 64 * 64);
}

static void crossing_surfaces_meet_sample_by_sample(void **state)
{
    canvas *c = *state;
    // The ramp passes depth 0.5 at x = 32.5, between the samples of that column.
    const vertex ramp[] = {at(c, 0.5, 0, 0, RED), at(c, 64.5, 0, 1, RED), at(c, 0.5, 200, 0, RED)};
    begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = 4}));
    draw_rect(c, whole(c), 0.5, (rst_color){0, 0, 200, 255}, (rst_state){.id = 1});
    draw_triangles(c, ramp, 3, (rst_state){.id = 2});
    end(c);
    assert_pixel(c, 32, 9, ((rst_color){128, 0, 100, 255}), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_split_square_gives_its_diagonal_to_the_upper_right_triangle),
        CANVAS_TEST(positions_snap_to_256ths_with_ties_to_even),
        CANVAS_TEST(grids_cover_every_sample_once),
        CANVAS_TEST(thin_fans_cover_every_sample_once),
        CANVAS_TEST(every_view_from_inside_a_closed_mesh_is_covered_once),
        CANVAS_TEST(random_triangles_match_the_reference),
        CANVAS_TEST(edges_sweep_through_every_position_across_a_tile_border),
        CANVAS_TEST(long_edges_stay_exact_on_the_largest_targets),
        CANVAS_TEST(degenerate_triangles_draw_nothing),
        CANVAS_TEST(culling_removes_the_named_winding),
        CANVAS_TEST(each_sample_lies_at_its_standard_position),
        CANVAS_TEST(without_antialiasing_a_multisampled_pass_covers_whole_pixels),
        CANVAS_TEST(crossing_surfaces_meet_sample_by_sample),
    };
    return RUN_ON_EVERY_ISA(tests);
}
