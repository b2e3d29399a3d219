// What translated shaders compute. tools/check-glsl compares many more with llvmpipe.
#include "canvas.h"

#include "crowded.h"
#include "flipped.h"
#include "flow.h"
#include "lookups.h"
#include "wiring.h"

#include <math.h>
#include <rastrum/matrix.h>
#include <rastrum/sprite.h>

float default_from_cpp(void);

enum { WIDTH = 64, HEIGHT = 8 };

static rst_vec4 first[HEIGHT][WIDTH], second[HEIGHT][WIDTH];
static const rst_state two_sided = {.cull = RST_CULL_NONE};

#define assert_vec4(found, a, b, c, d, tolerance) \
    do {                                          \
        assert_near((found).x, a, tolerance);     \
        assert_near((found).y, b, tolerance);     \
        assert_near((found).z, c, tolerance);     \
        assert_near((found).w, d, tolerance);     \
    } while (0)

int canvas_setup(void **state)
{
    *state = canvas_for_test(WIDTH, HEIGHT);
    return 0;
}

static rst_image floats(void *pixels, rst_pixel_format format)
{
    return (rst_image){.pixels = pixels, .width = WIDTH, .height = HEIGHT, .format = format};
}

static void begin(canvas *c)
{
    rst_begin(c->context,
              &(rst_pass_desc){.depth = floats(c->depths, RST_FLOAT32),
                               .targets = {{floats(first, RST_RGBA32F), .clear = {-7, -7, -7, -7}},
                                           {floats(second, RST_RGBA32F)}}});
}

static void end(canvas *c)
{
    rst_error error;
    if (!rst_end(c->context, &error)) fail_msg("%s", error.message);
}

static void draw(canvas *c, rst_draw_desc desc)
{
    begin(c);
    rst_draw(c->context, &desc);
    end(c);
}

// ---- flow.frag --------------------------------------------------------------------------------

static void draw_flow(canvas *c, int32_t row, int32_t limit)
{
    const flow_uniforms uniforms = {row, limit, {0.5f, 1.5f, 2.5f, 3.5f, 4.5f}};
    draw(c, (rst_draw_desc){&flow, RST_BYTES(uniforms), {.count = 3}});
}

static int nested(int x, int limit)
{
    int sum = 0;
    for (int i = 0; i < limit; i++)
        for (int j = 0; x >> i & 1 && (j == 0 || j < x % 5) && i + j != 7; j++) {
            if (sum > 40) return -sum;
            sum += i + j;
        }
    return sum;
}

static void each_lane_takes_its_own_way(void **state)
{
    draw_flow(*state, 0, 6);
    for (int x = 0; x < WIDTH; x++) {
        int steps = 0, peak = x;
        for (int n = x; n > 1; steps++) {
            n = n % 2 ? 3 * n + 1 : n / 2;
            if (n > peak) peak = n;
        }
        const int tail = x > 30 ? 100 : 1100;
        const int cases[] = {1000, tail, -1, 10 + tail, 11 + tail, 10 + tail};
        assert_vec4(first[x % HEIGHT][x], steps, peak, nested(x, 6), cases[x % 6], 0);
    }
}

static int clamped(int index, int last)
{
    return index < 0 ? 0 : index > last ? last : index;
}

static void indices_are_clamped_to_their_arrays(void **state)
{
    static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    int fibonacci[20] = {0, 1};
    for (int i = 2; i < 20; i++)
        fibonacci[i] = fibonacci[i - 1] + fibonacci[i - 2];
    draw_flow(*state, 1, 0);
    for (int x = 0; x < WIDTH; x++)
        assert_vec4(first[0][x], primes[clamped(x - 2, 7)], 0.5 + clamped(x - 3, 4),
                    x == 2 || (x >= 3 && x % 2) ? 35 : 30, fibonacci[x % 20], 0);
}

static void what_glsl_leaves_open_is_defined(void **state)
{
    draw_flow(*state, 2, 0);
    for (int x = 0; x < WIDTH; x++)
        assert_vec4(first[0][x], x % 2 ? x : 0, x % 2 ? 0 : x, 0x7FC0, 1 << x % 24, 0);
}

static void division_by_powers_of_two_rounds_as_in_c(void **state)
{
    draw_flow(*state, 5, 0);
    for (int x = -32; x < WIDTH - 32; x++) {
        const int quotient = x / 8;
        assert_vec4(first[0][x + 32], quotient, x % 8, x < 0 ? 15 : 0, (unsigned)x % 4, 0);
    }
}

static void a_condition_may_serve_in_a_branch_and_after_it(void **state)
{
    draw_flow(*state, 6, 0);
    for (int x = 0; x < WIDTH; x++) {
        const bool both = x > 20 && x < 40;
        assert_vec4(first[0][x], x > 8 ? sqrt(x) : 0, both, both ? pow(x / 64.0, 3) : 0,
                    (2 * -7 + 3 * -3) * x, 1e-4);
    }
}

static void endless_loops_stop_at_the_bounds(void **state)
{
    canvas *c = *state;
    const rst_state strip = {.scissor_enabled = true, .scissor = {0, 0, 4, 1}};
    const flow_uniforms uniforms = {.row = 3, .limit = 2};
    draw(c, (rst_draw_desc){&flow, RST_BYTES(uniforms), {.count = 3}, &strip});
    assert_vec4(first[0][0], 65536, 0, 0, 0, 0);
    // Each of the sixteen times that the inner loop is cut short takes a test of its own.
    assert_vec4(first[0][1], 65536, 1048576, 0, 0, 16);
    assert_vec4(first[0][2], 0, 0, 0, 0, 0);
}

static void a_function_may_discard_and_matrices_are_by_column(void **state)
{
    draw_flow(*state, 4, 0);
    for (int x = 0; x < WIDTH; x++)
        if (x % 3)
            assert_vec4(first[0][x], 3, 5, 1, 8 + 8, 1e-5);
        else
            assert_vec4(first[0][x], -7, -7, -7, -7, 0);
}

// ---- lookups.frag -----------------------------------------------------------------------------

static rst_texture *make_ramp(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            second[y][x] = (rst_vec4){(float)x, (float)y, (float)(x * x), 1};
    return make_texture(
        (rst_texture_desc){floats(second, RST_RGBA32F), RST_TEXTURE_RGBA32F, .mipmaps = true});
}

static rst_texture *make_levels(void)
{
    rst_texture *texture = make_texture(
        (rst_texture_desc){floats(NULL, RST_FLOAT32), RST_TEXTURE_R32F, .mipmaps = true});
    for (int level = 0; WIDTH >> level; level++) {
        float texels[WIDTH * HEIGHT];
        for (size_t i = 0; i < COUNT_OF(texels); i++)
            texels[i] = (float)level;
        const rst_image image = {.pixels = texels,
                                 .width = WIDTH >> level,
                                 .height = HEIGHT >> level ? HEIGHT >> level : 1,
                                 .format = RST_FLOAT32};
        assert_true(
            rst_texture_update(texture, &(rst_texture_region){.level = level}, image, NULL));
    }
    return texture;
}

static void draw_lookups(canvas *c, int32_t row)
{
    rst_sampler finest_only = RST_POINT_CLAMP;
    finest_only.mip_filter = RST_MIP_NONE;
    const rst_texture_slot slots[] = {
        [lookups_slot_ramp] = {make_ramp(), finest_only}, [lookups_slot_levels] = {make_levels()}};
    const lookups_uniforms uniforms = {row};
    draw(c, (rst_draw_desc){&lookups, RST_BYTES(uniforms), {.count = 3}, NULL, slots, 2});
    rst_texture_release(slots[0].texture);
    rst_texture_release(slots[1].texture);
}

static void a_fragment_shader_alone_covers_the_target_or_a_sprite(void **state)
{
    canvas *c = *state;
    draw_lookups(c, 0);
    assert_vec4(first[1][2], 2.5 / WIDTH, 1.5 / HEIGHT, 2.5, HEIGHT - 1.5, 1e-5);

    rst_sprite_batch *batch = rst_sprite_batch_create(c->context, NULL);
    rst_sprite sprite = rst_sprite_in(make_ramp(), (rst_rect){8, 0, 4, 4});
    sprite.tint = (rst_color){255, 255, 51, 255};
    const lookups_uniforms uniforms = {0};
    begin(c);
    rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){.state = &(rst_state){RST_BLEND_OPAQUE},
                                                           .shader = &lookups,
                                                           .uniforms = RST_BYTES(uniforms)});
    rst_sprite_batch_draw(batch, sprite);
    rst_sprite_batch_end(batch);
    end(c);
    assert_vec4(first[1][10], 2.5 / 4, 1.5 / 4, 10.5 * 0.2, HEIGHT - 1.5, 1e-4);
    assert_near(first[1][12].x, -7, 0);
    rst_sprite_batch_destroy(batch);
    rst_texture_release(sprite.texture);
}

static void derivatives_follow_loops_functions_and_textures(void **state)
{
    draw_lookups(*state, 1);
    for (int x = 0; x < WIDTH - 1; x++) {
        const double at = x + 0.5;
        assert_vec4(first[3][x], 3 * at * at, -1.0 / HEIGHT, fabs(cos(at / 8)) / 8, 2 * x + 1,
                    1e-4);
    }
}

static void fetches_have_derivatives_and_offsets_count_the_level_that_is_read(void **state)
{
    draw_lookups(*state, 4);
    for (int x = 0; x < WIDTH - 3; x++)
        assert_vec4(first[3][x], 2 * (x + 2) + 1, 1, x + 1, 0, 0);
}

static void computed_coordinates_choose_their_level(void **state)
{
    draw_lookups(*state, 2);
    for (int x = 0; x < WIDTH; x++)
        assert_vec4(first[3][x], x < 20 ? 1 : 3, x < 20 ? 2 : 4, 2, 2, 0.02);
}

static void lookups_in_loops_and_branches_reach_their_lanes(void **state)
{
    draw_lookups(*state, 3);
    for (int x = 0; x < WIDTH; x++) {
        int sum = 0;
        for (int i = x; i < WIDTH; i += 9)
            sum += i > 40 ? i * i : 0;
        assert_vec4(first[x % HEIGHT][x], sum, WIDTH >> x % 3, HEIGHT >> x % 3,
                    clamped(x + 3, WIDTH - 1), 0);
    }
}

// ---- Both stages ------------------------------------------------------------------------------

static void the_header_has_slots_and_initialisers(void **state)
{
    (void)state;
    assert_int_equal(wiring_slot_bound, 1);
    assert_int_equal(wiring_slot_lamps_0_cookie, 2);
    assert_int_equal(wiring_slot_lamps_1_cookie, 3);
    assert_int_equal(wiring_slot_last, 0);
    assert_near(wiring_defaults.shifts[1].x, 1, 0);
    assert_near(default_from_cpp(), 0.25, 0);
    assert_int_equal(wiring.attributes, 1 << RST_POSITION | 1 << RST_CUSTOM0);
}

static void uniforms_attributes_and_outputs_are_wired_as_in_opengl(void **state)
{
    canvas *c = *state;
    // Counter-clockwise, over the left half. The second instance covers the right.
    static const float vertices[][4] = {
        {-2, -1, 0, 1}, {-1, -1, 0, 2}, {-2, 1, 0, 3}, {-1, 1, 0, -4}};
    const rst_vertex_layout layout = {
        sizeof *vertices, {[RST_POSITION] = {RST_FLOAT3, 0}, [RST_CUSTOM0] = {RST_FLOAT1, 12}}};
    wiring_uniforms uniforms = wiring_defaults;
    uniforms.transform = rst_mat4_translation((rst_vec3){1, 0, -0.5f});
    uniforms.lamps[1] = (wiring_Lamp){true, {0, 0.5f, 0}, {0, -3}};
    uniforms.linux_ = 10;
    uniforms.basis[2][1] = 6;
    uniforms.mask = UINT32_MAX;
    uniforms.haze.far = 99;
    uniforms.fog.by = 1;
    draw(c, (rst_draw_desc){&wiring,
                            RST_BYTES(uniforms),
                            {.layout = &layout,
                             .vertices = RST_BYTES(vertices),
                             .primitive = RST_TRIANGLE_STRIP,
                             .instance_count = 2},
                            &two_sided});
    assert_vec4(first[7][2], 300000, 2, -2 + 2.5 / 32, 0.25, 1e-4);
    assert_vec4(first[0][61], -400001, 3, -2 + 29.5 / 32, 0.25, 1e-4);
    assert_vec4(second[7][2], 99, 7, 13.25, 1, 0);
    assert_vec4(second[0][61], -2.5, 7, 13.25, 1, 0);
    assert_near(c->depths[2], 0.25, 1e-6);
    assert_near(c->depths[3], 0.125, 0);
}

static void pragmas_change_the_axes(void **state)
{
    const flipped_uniforms none = flipped_defaults;
    static const rst_vec3 corners[] = {{-1, -1, 0.25f}, {3, -1, 0.25f}, {-1, 3, 0.25f}};
    draw(*state, (rst_draw_desc){&flipped,
                                 RST_BYTES(none),
                                 {.layout = &rst_layout_p, .vertices = RST_BYTES(corners)},
                                 &two_sided});
    assert_vec4(first[0][5], -1 + 1.0 / HEIGHT, 0.5, 0.25, 1, 1e-5);
}

static void all_64_varyings_arrive(void **state)
{
    static const rst_vec3 corners[] = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}};
    assert_int_equal(crowded.varying_count, RST_MAX_VARYINGS);
    draw(*state,
         (rst_draw_desc){.shader = &crowded,
                         .geometry = {.layout = &rst_layout_p, .vertices = RST_BYTES(corners)},
                         .state = &two_sided});
    const double x = -1 + 11.0 / WIDTH, y = 1 - 1.0 / HEIGHT;
    // For i below 14, i + 1 adds up to 105, and i * (i + 1) to 910.
    const double sum = 105 * x + 4 * 910;
    assert_vec4(first[0][5], sum, sum + 105, sum + 2 * 105, sum + 3 * 105, 1e-2);
    assert_vec4(second[0][5], x + y, 2, -100000, 300000, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(each_lane_takes_its_own_way),
        CANVAS_TEST(indices_are_clamped_to_their_arrays),
        CANVAS_TEST(what_glsl_leaves_open_is_defined),
        CANVAS_TEST(division_by_powers_of_two_rounds_as_in_c),
        CANVAS_TEST(a_condition_may_serve_in_a_branch_and_after_it),
        CANVAS_TEST(endless_loops_stop_at_the_bounds),
        CANVAS_TEST(a_function_may_discard_and_matrices_are_by_column),
        CANVAS_TEST(a_fragment_shader_alone_covers_the_target_or_a_sprite),
        CANVAS_TEST(derivatives_follow_loops_functions_and_textures),
        CANVAS_TEST(fetches_have_derivatives_and_offsets_count_the_level_that_is_read),
        CANVAS_TEST(computed_coordinates_choose_their_level),
        CANVAS_TEST(lookups_in_loops_and_branches_reach_their_lanes),
        CANVAS_TEST(the_header_has_slots_and_initialisers),
        CANVAS_TEST(uniforms_attributes_and_outputs_are_wired_as_in_opengl),
        CANVAS_TEST(pragmas_change_the_axes),
        CANVAS_TEST(all_64_varyings_arrive),
    };
    return RUN_ON_EVERY_ISA(tests);
}
