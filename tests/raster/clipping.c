// Triangles that leave the view volume, or that have no sensible position at all.
#include "fixture.h"

#include <float.h>
#include <math.h>

/// What the ray through a point of the screen meets, found without clipping anything.
typedef struct hit {
    bool visible, front;
    double weights[3], depth;
} hit;

// Olano and Greer, "Triangle scan conversion using 2D homogeneous coordinates", 1997.
static hit cast_ray(const canvas *c, const vertex v[3], double x, double y, bool clamped)
{
    const double nx = 2 * x / c->width - 1, ny = 1 - 2 * y / c->height;
    hit h = {.visible = true};
    double sum = 0, z = 0, w = 0;
    for (int i = 0; i < 3; i++) {
        const rst_vec4 a = v[(i + 1) % 3].position, b = v[(i + 2) % 3].position;
        h.weights[i] = (a.x - nx * a.w) * (b.y - ny * b.w) - (a.y - ny * a.w) * (b.x - nx * b.w);
        sum += h.weights[i];
    }
    for (int i = 0; i < 3; i++) {
        h.weights[i] /= sum;
        h.visible &= h.weights[i] >= 0;
        z += h.weights[i] * v[i].position.z, w += h.weights[i] * v[i].position.w;
    }
    h.visible &= w > 0 && (clamped || (z >= 0 && z <= w));
    h.depth = z / w;
    h.front = sum < 0;
    return h;
}

/// Compares a picture whose red and green weigh the first two vertices. Snapping moves edges and
/// values a little, so the rays around each centre set the range. Returns the pixels seen.
static int32_t check_against_rays(canvas *c, const vertex v[3], const rst_state *state)
{
    const double reach = 1.0 / 32;
    const bool culled = state->cull != RST_CULL_NONE, clamped = state->depth_clamp;
    int32_t seen = 0;
    for (int32_t y = 0; y < c->height; y++)
        for (int32_t x = 0; x < c->width; x++) {
            const hit h = cast_ray(c, v, x + 0.5, y + 0.5, clamped);
            double spread = 0, depth_spread = 0;
            bool certain = true;
            for (int k = 0; k < 4; k++) {
                const hit beside = cast_ray(c, v, x + 0.5 + (k & 1 ? reach : -reach),
                                            y + 0.5 + (k & 2 ? reach : -reach), clamped);
                certain &= beside.visible == h.visible;
                spread +=
                    fabs(beside.weights[0] - h.weights[0]) + fabs(beside.weights[1] - h.weights[1]);
                depth_spread += fabs(beside.depth - h.depth);
            }
            if (!certain) continue;
            if (!h.visible || (culled && !h.front)) {
                assert_pixel(c, x, y, TRANSPARENT, 0);
                continue;
            }
            const rst_color color = {(uint8_t)lrint(255 * h.weights[0]),
                                     (uint8_t)lrint(255 * h.weights[1]), 0, 255};
            assert_pixel(c, x, y, color, 1 + (int)(255 * spread));
            const float depth = c->depths[y * c->width + x];
            const double expected = fmin(fmax(h.depth, 0), 1);
            expect(c, fabs(depth - expected) <= 1e-5 + depth_spread && depth >= 0 && depth <= 1);
            seen++;
        }
    return seen;
}

static int32_t check_clipped(canvas *c, rst_vec4 first, rst_vec4 second, rst_vec4 third,
                             rst_state state)
{
    const vertex v[] = {{first, to_vec4(RED)}, {second, to_vec4(GREEN)}, {third, to_vec4(BLACK)}};
    const rst_pass_desc pass = with_all_images(c, (rst_pass_desc){0});
    rst_begin(c->context, &pass);
    state.depth_compare = RST_COMPARE_ALWAYS;
    draw_triangles(c, v, 3, state);
    end(c);
    return check_against_rays(c, v, &state);
}

static const rst_state front_faces, both_faces = {.cull = RST_CULL_NONE};

static void each_plane_pair_and_corner_clips(void **state)
{
    canvas *c = *state;
    resize(c, 40, 30);
    // One vertex goes past each combination of planes, just or far.
    for (int i = 0; i < 27 * 2; i++) {
        const float reach = i < 27 ? 1.7f : 3000;
        const rst_vec3 side = {(float)(i % 3 - 1), (float)(int){i / 3 % 3 - 1},
                               (float)(int){i / 9 % 3 - 1}};
        const rst_vec4 outside = {0.1f + reach * side.x, 0.3f + reach * side.y,
                                  0.5f + reach * side.z * 0.8f, 1};
        note(c, "towards (%g, %g, %g) by %g", side.x, side.y, side.z, reach);
        const int32_t seen = check_clipped(c, outside, (rst_vec4){-1.2f, -0.9f, 0.8f, 2},
                                           (rst_vec4){0.35f, 0.05f, 0.3f, 0.5f}, both_faces);
        expect(c, seen > 0 || (reach > 2 && side.z != 0));
    }
}

static void random_clip_space_triangles_match_cast_rays(void **state)
{
    canvas *c = *state;
    resize(c, 40, 30);
    int32_t seen = 0, seen_clamped = 0;
    for (int trial = 0; trial < 400; trial++) {
        rst_vec4 p[3];
        for (int i = 0; i < 3; i++) {
            const float reach = trial % 3 ? 3 : 300;
            p[i].x = random_float(&c->random, -reach, reach);
            p[i].y = random_float(&c->random, -reach, reach);
            p[i].z = random_float(&c->random, -1, 2);
            p[i].w = random_float(&c->random, -1, 3);
        }
        note(c, "trial %d", trial);
        rst_state faces = trial % 2 ? front_faces : both_faces;
        seen += check_clipped(c, p[0], p[1], p[2], faces);
        faces.depth_clamp = true;
        seen_clamped += check_clipped(c, p[0], p[1], p[2], faces);
    }
    assert_true(seen > 10000 && seen_clamped > seen + 10000);
}

static rst_vec4 on_floor(float x, float ahead)
{
    return (rst_vec4){x, -1, (ahead - 0.1f) * 100 / 99.9f, ahead};
}

static void only_the_part_of_a_floor_in_front_of_the_eye_appears(void **state)
{
    canvas *c = *state;
    assert_true(check_clipped(c, on_floor(-9, 20), on_floor(9, 20), on_floor(0, -9), front_faces) >
                500);
    assert_true(check_clipped(c, on_floor(0, 20), on_floor(9, -9), on_floor(-9, -9), front_faces) >
                500);
    assert_true(check_clipped(c, on_floor(0, 20), on_floor(9, 0), on_floor(-9, 0), front_faces) >
                500);
    check_clipped(c, on_floor(0, -20), on_floor(9, -1), on_floor(-9, -1), both_faces);
    assert_every_pixel(c, TRANSPARENT);
}

static void a_vertex_of_all_zeros_draws_nothing(void **state)
{
    canvas *c = *state;
    // The triangle's plane holds the eye, so it is seen edge on.
    const vertex zero = {.color = to_vec4(RED)};
    const vertex a = at(c, 5, 5, 0.5, RED), b = at(c, 50, 5, 0.5, RED);
    const vertex triangles[] = {zero, a, b, a, zero, b, zero, zero, a, zero, zero, zero};
    begin(c, (rst_pass_desc){0});
    draw_triangles(c, triangles, COUNT_OF(triangles), summing);
    draw(c, &(drawing){&zero, 1, RST_POINTS});
    end(c);
    assert_every_pixel(c, TRANSPARENT);
}

static void huge_triangles_fill_the_target(void **state)
{
    canvas *c = *state;
    resize(c, 200, 190);
    const float sizes[] = {3, 100, 1e4f, 1e9f, 1e30f, FLT_MAX};
    const rst_vec4 one = to_vec4(ONE_LEVEL);
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        const float k = sizes[i / 4], sx = i & 1 ? -1 : 1, sy = i & 2 ? -1 : 1;
        const vertex huge[] = {{{-sx, -sy, 0.5f, 1}, one},
                               {{k * sx, -sy, 0.5f, 1}, one},
                               {{-sx, k * sy, 0.5f, 1}, one}};
        note(c, "k = %g, mirrored by (%g, %g)", k, sx, sy);
        begin(c, (rst_pass_desc){0});
        draw_triangles(c, huge, 3, summing);
        end(c);
        assert_every_pixel(c, ONE_LEVEL);
    }
}

static void scaling_clip_space_changes_nothing(void **state)
{
    canvas *c = *state;
    const float scales[] = {0x1p-60f, 0x1p-30f, 0x1p30f, 0x1p60f};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const vertex v[] = {with_w(at(c, 3, 5, 0.25, RED), scales[i]),
                            with_w(at(c, 70, 9, 0.5, GREEN), 2 * scales[i]),
                            with_w(at(c, 20, 60, 0.75, BLUE), 3 * scales[i])};
        note(c, "scale %g", scales[i]);
        begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
        draw_triangles(c, v, 3, (rst_state){0});
        end(c);
    }
}

static void geometry_on_the_near_and_far_planes_is_drawn(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 200; trial++) {
        const float z = (float)(trial % 2);
        const double reach = trial % 8 < 4 ? 130 : 1e6;
        vertex v[] = {at(c, 0, 0, z, RED), at(c, reach, 0, z, RED), at(c, 0, reach, z, RED)};
        for (int i = 0; i < 3; i++)
            v[i] = with_w(v[i], random_float(&c->random, 0.1f, 50));
        note(c, "trial %d", trial);
        begin(c, (rst_pass_desc){.reverse_z = trial % 4 >= 2});
        draw_triangles(c, v, 3, (rst_state){0});
        end(c);
        assert_every_pixel(c, RED);
    }
}

static void geometry_just_past_the_near_and_far_planes_is_not(void **state)
{
    canvas *c = *state;
    begin(c, (rst_pass_desc){0});
    draw_rect(c, whole(c), -1e-30, RED, summing);
    draw_rect(c, whole(c), 1 + FLT_EPSILON, RED, summing);
    end(c);
    assert_every_pixel(c, TRANSPARENT);
}

static void depth_clamp_draws_any_depth_at_the_end_of_the_viewports_range(void **state)
{
    canvas *c = *state;
    const float depths[] = {-1e-30f, -7, -1e30f, -FLT_MAX, 1 + FLT_EPSILON, 7, 1e30f, FLT_MAX};
    for (size_t i = 0; i < 4 * COUNT_OF(depths); i++) {
        const float z = depths[i / 4];
        const rst_pass_desc pass = with_all_images(c, (rst_pass_desc){.reverse_z = i & 1});
        vertex quad[6];
        make_quad(c, whole(c), z, RED, quad);
        note(c, "depth %g, variant %zu", z, i % 4);
        rst_begin(c->context, &pass);
        // A hole makes the draw test depth after shading.
        draw(c,
             &(drawing){quad, 6, .paint.holes = (int32_t)(i & 2),
                        .state = {.viewport = {0, 0, 64, 64, 0.25f, 0.5f}, .depth_clamp = true}});
        end(c);
        assert_pixel(c, 30, 0, RED, 0);
        expect(c, c->depths[30] == (z < 0 ? 0.25f : 0.5f));
    }
}

static void depth_clamp_matches_the_reference_on_slopes_lines_and_points(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 40; trial++) {
        // Lines end outside the target, since the reference holds depth steady past their ends.
        const bool lines = trial % 5 == RST_LINES || trial % 5 == RST_LINE_STRIP;
        const double across = random_float(&c->random, -0.1f, 0.1f);
        const double down = random_float(&c->random, -0.1f, 0.1f);
        vertex v[12];
        for (size_t i = 0; i < COUNT_OF(v); i++) {
            const double x = lines ? (i % 2 ? -2 : 66) : random_step(&c->random, 0, 64, 4);
            const double y = random_step(&c->random, 0, 64, 4);
            v[i] = at(c, x, y, 0.5 + across * (x - 32) + down * (y - 32), RED);
        }
        note(c, "trial %d", trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.samples = trial % 3 ? 1 : 4}));
        draw(c, &(drawing){v,
                           12,
                           (rst_primitive)(trial % 5),
                           {.depth_compare = RST_COMPARE_ALWAYS, .depth_clamp = true}});
        end(c);
    }
}

static void a_primitive_with_a_non_finite_position_leaves_its_neighbours_alone(void **state)
{
    canvas *c = *state;
    const float wild[] = {NAN, INFINITY, -INFINITY};
    const rst_primitive primitives[] = {RST_POINTS, RST_LINES, RST_TRIANGLES};
    for (uint32_t trial = 0; trial < 3 * 4 * 3 * 3; trial++) {
        const uint32_t corners = 1 + trial / 36;
        vertex v[9];
        for (uint32_t i = 0; i < 3 * corners; i++) {
            const uint32_t corner = i % corners, place = i / corners;
            v[i] =
                at(c, 20.0 * place + (corner == 1 ? 18 : 2), corner == 2 ? 40 : 3, 0.5, ONE_LEVEL);
        }
        rst_vec4 *p = &v[corners + trial / 12 % corners].position;
        float *components[] = {&p->x, &p->y, &p->z, &p->w};
        *components[trial / 3 % 4] = wild[trial % 3];

        note(c, "trial %u", trial);
        drawing d = {v, 3 * corners, primitives[corners - 1], summing};
        rst_shader shader;
        const rst_draw_desc all = describe(&d, &shader);
        begin_checked(c, with_color(c, (rst_pass_desc){0}));
        rst_draw(c->context, &all);
        d.count = corners;
        reference_draw(c->reference, &d);
        d.vertices += 2 * corners;
        reference_draw(c->reference, &d);
        end(c);
    }
}

static void clipping_keeps_flat_values_and_facing(void **state)
{
    canvas *c = *state;
    // The first vertex, whose colour counts, is cut away.
    const vertex v[] = {at(c, 0, 0, -1, RED), at(c, 0, 200, 3, GREEN), at(c, 1e6, 0, 2, BLUE)};
    begin(c, (rst_pass_desc){0});
    draw(c, &(drawing){v, 3, .state.cull = RST_CULL_CLOCKWISE, .flat = true});
    end(c);
    assert_int_equal(count_pixels(c, RED), 64 * 14);
    assert_int_equal(count_pixels(c, TRANSPARENT), 64 * 50);
    probe(c, loose(v, 3, RST_TRIANGLES), (probe_uniforms){PROBE_FACING});
    assert_near(probed(c, 30, 60), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(each_plane_pair_and_corner_clips),
        CANVAS_TEST(random_clip_space_triangles_match_cast_rays),
        CANVAS_TEST(only_the_part_of_a_floor_in_front_of_the_eye_appears),
        CANVAS_TEST(a_vertex_of_all_zeros_draws_nothing),
        CANVAS_TEST(huge_triangles_fill_the_target),
        CANVAS_TEST(scaling_clip_space_changes_nothing),
        CANVAS_TEST(geometry_on_the_near_and_far_planes_is_drawn),
        CANVAS_TEST(geometry_just_past_the_near_and_far_planes_is_not),
        CANVAS_TEST(depth_clamp_draws_any_depth_at_the_end_of_the_viewports_range),
        CANVAS_TEST(depth_clamp_matches_the_reference_on_slopes_lines_and_points),
        CANVAS_TEST(a_primitive_with_a_non_finite_position_leaves_its_neighbours_alone),
        CANVAS_TEST(clipping_keeps_flat_values_and_facing),
    };
    return RUN_ON_EVERY_ISA(tests);
}
