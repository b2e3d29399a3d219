#include "painting.h"
#include "probe.h"

#include <math.h>

typedef struct clip_vertex {
    rst_vec4 position;
    rst_vec2 uv;
} clip_vertex;

// A wall over the whole target. It recedes from w = 1 at the left to w = 3 at the right, and u and
// v run from 0 to 1 across and down it. Its depth runs from 0.2 to 0.6.
static const clip_vertex wall[] = {{{-1, 1, 0.2f, 1}, {0, 0}},
                                   {{3, 3, 1.8f, 3}, {1, 0}},
                                   {{-1, -1, 0.2f, 1}, {0, 1}},
                                   {{3, -3, 1.8f, 3}, {1, 1}}};
static const uint16_t clockwise[] = {0, 1, 2, 1, 3, 2}, mixed[] = {0, 1, 2, 1, 2, 3};

static double across(int x)
{
    return (x + 0.5) / CANVAS_WIDTH;
}

static double wall_u(double s)
{
    return s / (3 - 2 * s);
}

static bool in_upper_triangle(int x, int y)
{
    return across(x) + (y + 0.5) / CANVAS_HEIGHT < 1;
}

typedef struct probe_draw {
    probe_mode mode;
    rst_state state;
    const rst_shader *shader;
    const uint16_t *indices;
    rst_texture_slot slot;
    const struct probe_draw *next;
} probe_draw;

static void draw_probes(rst_context *context, const void *first)
{
    static const rst_vertex_layout layout = {
        sizeof(clip_vertex),
        {[RST_POSITION] = {RST_FLOAT4, 0},
         [RST_TEXCOORD] = {RST_FLOAT2, offsetof(clip_vertex, uv)}}};
    for (const probe_draw *probe = first; probe; probe = probe->next) {
        rst_shader shader = probe->shader ? *probe->shader : probe_shader;
        shader.discards = probe->mode == DISCARD_ODD_COLUMNS;
        shader.writes_depth = probe->mode == WRITE_U_AS_DEPTH;
        const probe_uniforms uniforms = {probe->mode};
        const rst_bytes indices = {probe->indices ? probe->indices : clockwise, sizeof(clockwise)};
        rst_draw(context, &(rst_draw_desc){.shader = &shader,
                                           .uniforms = RST_BYTES(uniforms),
                                           .geometry = {.layout = &layout,
                                                        .vertices = RST_BYTES(wall),
                                                        .indices16 = indices},
                                           .state = &probe->state,
                                           .textures = &probe->slot,
                                           .texture_count = 1});
    }
}

typedef void pixel_check(const canvas *target, int x, int y);

static void check_every_pixel(canvas *target, const probe_draw *probe, pixel_check *check)
{
    paint(target, draw_probes, probe);
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++)
            check(target, x, y);
}

// Opaque draws are shaded after visibility is known, and blended ones in order.
static void check_opaque_and_blended(canvas *target, probe_draw probe, pixel_check *check)
{
    check_every_pixel(target, &probe, check);
    probe.state.blend = RST_BLEND_ALPHA;
    check_every_pixel(target, &probe, check);
}

static const double rounding = 0.51;

static void check_varyings(const canvas *target, int x, int y)
{
    assert_near(pixel(target, x, y).r, 255 * wall_u(across(x)), rounding);
    const double s = across(x), t = (y + 0.5) / CANVAS_HEIGHT, inverse_w = 1 - s + s / 3;
    const double below = in_upper_triangle(x, y) ? t : (1 - s) + (s + t - 1) / 3;
    assert_near(pixel(target, x, y).g, 255 * below / inverse_w, rounding);
    if (fabs(s + t - 1) > 1e-9)
        assert_int_equal(pixel(target, x, y).b, in_upper_triangle(x, y) ? 0 : 255);
}

static void varyings_are_perspective_correct_or_flat(void **state)
{
    check_opaque_and_blended(*state, (probe_draw){SHOW_VARYINGS}, check_varyings);
}

static void check_derivatives(const canvas *target, int x, int y)
{
    const double slope = 3 / pow(3 - 2 * across(x), 2) / CANVAS_WIDTH;
    assert_near(pixel(target, x, y).r, 255 * (0.5 + 8 * slope), rounding);
    assert_near(pixel(target, x, y).g, 127.5, rounding);
    assert_int_equal(pixel(target, x, y).b, 128);
}

static void derivatives_are_exact_under_perspective(void **state)
{
    check_opaque_and_blended(*state, (probe_draw){SHOW_DERIVATIVES}, check_derivatives);
}

static void check_position(const canvas *target, int x, int y)
{
    assert_int_equal(pixel(target, x, y).r, 2 * x + 1);
    assert_int_equal(pixel(target, x, y).g, 2 * y + 1);
    assert_near(pixel(target, x, y).b, 255 * (0.2 + 0.4 * across(x)), rounding);
}

static void a_pixel_knows_its_centre_and_depth(void **state)
{
    check_opaque_and_blended(*state, (probe_draw){SHOW_POSITION}, check_position);
    check_opaque_and_blended(*state, (probe_draw){SHOW_POSITION, {.depth = RST_DEPTH_NONE}},
                             check_position);
}

static void check_facing(const canvas *target, int x, int y)
{
    if (3 * (2 * x + 1) + 5 * (2 * y + 1) != 480) // Not on the diagonal.
        assert_pixel(target, x, y, in_upper_triangle(x, y) ? RST_LIME : RST_RED, 0);
}

static void clockwise_triangles_face_front(void **state)
{
    check_opaque_and_blended(
        *state, (probe_draw){SHOW_FACING, {.cull = RST_CULL_NONE}, .indices = mixed}, check_facing);
}

static void check_discarded(const canvas *target, int x, int y)
{
    assert_pixel(target, x, y, x % 2 ? (rst_color){0} : RST_WHITE, 0);
    assert_near(depth_at(target, x, y), x % 2 ? 1 : 0.2 + 0.4 * across(x), 1e-6);
}

static void check_stencilled(const canvas *target, int x, int y)
{
    assert_pixel(target, x, y, x % 2 ? RST_LIME : RST_WHITE, 0);
}

static void a_discarded_pixel_writes_nothing(void **state)
{
    probe_draw holes = {DISCARD_ODD_COLUMNS, {.stencil.front.pass = RST_STENCIL_INCREMENT}};
    check_opaque_and_blended(*state, holes, check_discarded);
    holes.next = &(probe_draw){SHOW_FACING, {.stencil.front.compare = RST_COMPARE_EQUAL}};
    check_every_pixel(*state, &holes, check_stencilled);
}

static void check_written_depth(const canvas *target, int x, int y)
{
    const double own = 0.2 + 0.4 * across(x), written = wall_u(across(x));
    assert_pixel(target, x, y, written < own ? RST_WHITE : RST_LIME, 0);
    assert_near(depth_at(target, x, y), fmin(own, written), 1e-6);
}

static void written_depth_is_tested_and_stored(void **state)
{
    const probe_draw plain = {SHOW_FACING}, writer = {WRITE_U_AS_DEPTH};
    check_every_pixel(*state, &(probe_draw){SHOW_FACING, .next = &writer}, check_written_depth);
    check_every_pixel(*state, &(probe_draw){WRITE_U_AS_DEPTH, .next = &plain}, check_written_depth);
}

static void textures_are_sampled_at_varyings_or_computed_places(void **state)
{
    const rst_color texels[] = {RST_RED, RST_LIME, RST_BLUE, RST_WHITE};
    probe_draw probe = {SHOW_TEXEL, .slot = {texture_of(2, 2, texels), RST_POINT_CLAMP}};
    paint(*state, draw_probes, &probe);
    assert_pixel(*state, 59, 0, RST_RED, 0); // u reaches a half three quarters of the way across.
    assert_pixel(*state, 60, 0, RST_LIME, 0);
    assert_pixel(*state, 0, 47, RST_BLUE, 0);

    probe.shader = &transposing_shader;
    paint(*state, draw_probes, &probe);
    assert_pixel(*state, 59, 0, RST_RED, 0);
    assert_pixel(*state, 60, 0, RST_BLUE, 0);
    assert_pixel(*state, 0, 47, RST_LIME, 0);
    rst_texture_release(probe.slot.texture);
}

// Compiling a shader's file once, without CMake, leaves only the baseline's code.
static void a_shader_built_only_for_the_baseline_runs_everywhere(void **state)
{
    rst_shader baseline = probe_shader;
    baseline.code[1] = baseline.code[2] = NULL;
    check_opaque_and_blended(*state, (probe_draw){SHOW_VARYINGS, .shader = &baseline},
                             check_varyings);
}

static void a_shader_that_cannot_be_served_is_refused(void **state)
{
    rst_shader bad[] = {probe_shader, probe_shader, probe_shader, transposing_shader};
    const char *const messages[] = {"varying", "uniforms",
                                    "probe_shader: layout lacks the attribute RST_NORMAL",
                                    "transposing_shader: the texture in slot 0 is missing"};
    bad[0].varying_count = RST_MAX_VARYINGS + 1;
    bad[1].uniform_size += 4;
    bad[2].attributes = 1u << RST_POSITION | 1u << RST_NORMAL;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        rst_context *context = canvas_begin(*state);
        draw_probes(context, &(probe_draw){SHOW_FACING, .next = &(probe_draw){.shader = &bad[i]}});
        rst_error error;
        assert_false(rst_end(context, &error));
        assert_contains(error.message, "draw 1: ");
        assert_contains(error.message, messages[i]);
        assert_pixel(*state, 5, 5, RST_LIME, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(varyings_are_perspective_correct_or_flat),
        CANVAS_TEST(derivatives_are_exact_under_perspective),
        CANVAS_TEST(a_pixel_knows_its_centre_and_depth),
        CANVAS_TEST(clockwise_triangles_face_front),
        CANVAS_TEST(a_discarded_pixel_writes_nothing),
        CANVAS_TEST(written_depth_is_tested_and_stored),
        CANVAS_TEST(textures_are_sampled_at_varyings_or_computed_places),
        CANVAS_TEST(a_shader_built_only_for_the_baseline_runs_everywhere),
        CANVAS_TEST(a_shader_that_cannot_be_served_is_refused),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
