// What the rasterizer offers for GLSL's built-in variables and lookups.
#include "built_in_shader.h"
#include "canvas.h"

#include <math.h>

enum { WIDTH = 128, HEIGHT = 64 };

static rst_vec4 values[HEIGHT][WIDTH];
static const rst_geometry whole_target = {.count = 3};

int canvas_setup(void **state)
{
    *state = canvas_for_test(1, 1);
    return 0;
}

// Undrawn pixels are -1.
static void begin_values(const canvas *c)
{
    const rst_image image = {
        .pixels = values, .width = WIDTH, .height = HEIGHT, .format = RST_RGBA32F};
    rst_begin(c->context, &(rst_pass_desc){.targets[0] = {image, .clear = {-1, -1, -1, -1}}});
}

static void show(const canvas *c, shown what, rst_geometry geometry, rst_texture *texture)
{
    const rst_state state = {.cull = RST_CULL_NONE,
                             .viewport = {.min_depth = 0.25f, .max_depth = 0.5f}};
    begin_values(c);
    rst_draw(c->context, &(rst_draw_desc){&built_in_shader, RST_BYTES(what), geometry, &state,
                                          &(rst_texture_slot){texture, RST_POINT_CLAMP}, 1});
    assert_true(rst_end(c->context, NULL));
}

static void expect_shown(int32_t x, int32_t y, rst_vec4 wanted)
{
    const rst_vec4 v = values[y][x];
    if (!(fabsf(v.x - wanted.x) + fabsf(v.y - wanted.y) + fabsf(v.z - wanted.z) +
              fabsf(v.w - wanted.w) <
          1e-4f))
        fail_msg("(%d, %d) is %g %g %g %g", x, y, (double)v.x, (double)v.y, (double)v.z,
                 (double)v.w);
}

static void a_count_alone_covers_the_target(void **state)
{
    show(*state, SHOW_PLACE, whole_target, NULL);
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            const rst_vec2 at = {(float)x + 0.5f, (float)y + 0.5f};
            expect_shown(x, y, (rst_vec4){at.x, at.y, at.x / WIDTH, at.y / HEIGHT});
        }
    }
}

static void flat_values_come_from_the_last_vertex_and_keep_the_winding(void **state)
{
    const rst_vec3 corners[] = {{0}, {0}, {-1, 1}, {1, 1}, {-1, -1}, {1, -1}};
    rst_geometry strip = {
        .layout = &rst_layout_p, RST_BYTES(corners), .primitive = RST_TRIANGLE_STRIP, .first = 2};
    show(*state, SHOW_INDEX, strip, NULL);
    expect_shown(1, 1, (rst_vec4){4, 0, 0.25f, 0.5f});
    expect_shown(WIDTH - 2, HEIGHT - 2, (rst_vec4){5, 0, 0.25f, 0.5f});

    const uint32_t indices[] = {1, 3, 2, 4, 2, 3};
    show(*state, SHOW_INDEX,
         (rst_geometry){
             .layout = &rst_layout_p, RST_BYTES(corners), RST_BYTES(indices), .base_vertex = 1},
         NULL);
    expect_shown(1, 1, (rst_vec4){3, 1, 0.25f, 0.5f});
    expect_shown(WIDTH - 2, HEIGHT - 2, (rst_vec4){4, 1, 0.25f, 0.5f});

    const rst_vec3 ends[] = {{-1, 1 - 21.0f / HEIGHT}, {1, 1 - 21.0f / HEIGHT}};
    show(*state, SHOW_INDEX,
         (rst_geometry){.layout = &rst_layout_p, RST_BYTES(ends), .primitive = RST_LINES}, NULL);
    expect_shown(50, 10, (rst_vec4){1, 1, 0.25f, 0.5f});
}

static void a_mesh_serves_shaders_of_both_conventions_in_turn(void **state)
{
    const canvas *c = *state;
    const rst_vec3 corners[] = {{-1, 1}, {3, 1}, {-1, -3}};
    rst_mesh *mesh =
        make_mesh((rst_mesh_desc){.layout = &rst_layout_p, .vertices = RST_BYTES(corners)});
    const shown what = SHOW_INDEX;
    rst_shader from_first = built_in_shader;
    from_first.flat_from_last = false;
    begin_values(c);
    rst_draw(c->context, &(rst_draw_desc){&built_in_shader, RST_BYTES(what), {mesh}});
    rst_draw(c->context,
             &(rst_draw_desc){&from_first,
                              RST_BYTES(what),
                              {mesh},
                              &(rst_state){.scissor_enabled = true, .scissor = {0, 0, 4, 4}}});
    assert_true(rst_end(c->context, NULL));
    rst_mesh_release(mesh);
    expect_shown(1, 1, (rst_vec4){0, 0, 0, 1});
    expect_shown(9, 9, (rst_vec4){2, 0, 0, 1});
}

static void each_point_has_its_own_size(void **state)
{
    // The second crosses a tile's edge, and the third reaches in from outside.
    const struct {
        float x, y, size, drawn;
    } points[] = {{10, 10, 4, 4},
                  {60, 30, 20, 20},
                  {400, 30, 560, 560},
                  {30.5f, 5.5f, NAN, 1},
                  {-600, 30, INFINITY, RST_MAX_POINT_SIZE}};
    rst_vec2 places[COUNT_OF(points)];
    float sizes[COUNT_OF(points)];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        places[i] = (rst_vec2){2 * points[i].x / WIDTH - 1, 1 - 2 * points[i].y / HEIGHT};
        sizes[i] = points[i].size;
    }
    const rst_attribute_array arrays[] = {{RST_POSITION, RST_FLOAT2, RST_BYTES(places)},
                                          {RST_COLOR, RST_FLOAT1, RST_BYTES(sizes)}};
    show(*state, SHOW_POINT,
         (rst_geometry){.primitive = RST_POINTS, .arrays = arrays, .array_count = 2}, NULL);
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            rst_vec4 wanted = {-1, -1, -1, -1};
            for (size_t i = 0; i < COUNT_OF(points); i++) {
                const float across = ((float)x + 0.5f - points[i].x) / points[i].drawn,
                            down = ((float)y + 0.5f - points[i].y) / points[i].drawn;
                if (fabsf(across) < 0.5f && fabsf(down) < 0.5f)
                    wanted = (rst_vec4){0.5f + across, 0.5f + down, points[i].drawn, HEIGHT};
            }
            expect_shown(x, y, wanted);
        }
    }
}

static void a_plain_shader_samples_where_it_likes(void **state)
{
    float reds[] = {2, 6};
    rst_texture *texture = make_texture(
        (rst_texture_desc){{.pixels = reds, .width = 2, .height = 1, .format = RST_R32F},
                           RST_TEXTURE_R32F,
                           .mipmaps = true});
    show(*state, SHOW_TEXELS, whole_target, texture);
    rst_texture_release(texture);
    expect_shown(3, 3, (rst_vec4){4, 6, 6, 2});
    expect_shown(WIDTH - 3, 3, (rst_vec4){4, 2, 2, 2});
}

static void each_face_of_a_cube_is_compared(void **state)
{
    float depth = 0.25f;
    const rst_image image = {.pixels = &depth, .width = 1, .height = 1, .format = RST_FLOAT32};
    rst_texture *cube = make_texture((rst_texture_desc){image, RST_TEXTURE_DEPTH, .cube = true});
    depth = 0.75f;
    assert_true(
        rst_texture_update(cube, &(rst_texture_region){.face = RST_FACE_NEGATIVE_X}, image, NULL));
    show(*state, SHOW_CUBE, whole_target, cube);
    rst_texture_release(cube);
    for (int32_t y = 0; y < HEIGHT; y++) {
        expect_shown(3, y, (rst_vec4){y < HEIGHT * 3 / 4 ? 1.0f : 0.0f});
        expect_shown(WIDTH - 3, y, (rst_vec4){y < HEIGHT / 4 ? 1.0f : 0.0f});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_count_alone_covers_the_target),
        CANVAS_TEST(flat_values_come_from_the_last_vertex_and_keep_the_winding),
        CANVAS_TEST(a_mesh_serves_shaders_of_both_conventions_in_turn),
        CANVAS_TEST(each_point_has_its_own_size),
        CANVAS_TEST(a_plain_shader_samples_where_it_likes),
        CANVAS_TEST(each_face_of_a_cube_is_compared),
    };
    return RUN_ON_EVERY_ISA(tests);
}
