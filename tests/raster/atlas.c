// With four samples, a tile shows only its own cell of an atlas.
#include "texel_probe.h"

#include <math.h>

enum { SIDE = 96, CELL = 5, ATLAS = 3 * CELL };

static rst_vec4 picture[SIDE * SIDE];

/// Red, but for the middle cell, which has blue noise on green.
static rst_texture *make_atlas(canvas *c, rst_texture_format format, int32_t layers)
{
    rst_color texels[ATLAS * ATLAS];
    for (int i = 0; i < ATLAS * ATLAS; i++)
        texels[i] = i % ATLAS / CELL == 1 && i / ATLAS / CELL == 1
                        ? (rst_color){0, 255, random_color(&c->random).b, 255}
                        : RED;
    return make_texture((rst_texture_desc){{texels, ATLAS, ATLAS}, format, .layers = layers});
}

typedef enum pose { UPRIGHT, HALF_PIXELS, TURNED, RECEDING, POSES } pose;

/// A strip for one quad, with coordinates from `low` to `high`.
static void make_tile(canvas *c, pose how, float low, float high, texel_vertex corners[4])
{
    const int32_t steps = how == HALF_PIXELS ? 2 : 64;
    const double x = random_step(&c->random, 40, 56, steps),
                 y = random_step(&c->random, 40, 56, steps);
    const double reach = random_step(&c->random, 1, one_in(&c->random, 2) ? 4 : 30, steps);
    const double angle = how >= TURNED ? random_float(&c->random, 0, 7) : 0;
    for (int i = 0; i < 4; i++) {
        const double across = i % 2 ? reach : -reach, down = i / 2 ? reach : -reach;
        const vertex v = at(c, x + across * cos(angle) - down * sin(angle),
                            y + across * sin(angle) + down * cos(angle), 0, RED);
        corners[i] = (texel_vertex){with_w(v, how == RECEDING && i / 2 ? 40 : 1).position,
                                    {{i % 2 ? high : low, i / 2 ? high : low}}};
    }
}

static void assert_green_alone(const canvas *c)
{
    int32_t drawn = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        expect(c, picture[i].x == 0);
        drawn += picture[i].y > 0;
    }
    expect(c, drawn >= 4);
}

static void neighbouring_cells_do_not_bleed_into_a_tile(void **state)
{
    canvas *c = *state;
    resize(c, SIDE, SIDE);
    rst_texture *atlases[] = {make_atlas(c, RST_TEXTURE_RGBA8, 0),
                              make_atlas(c, RST_TEXTURE_RGBA16F, 0),
                              make_atlas(c, RST_TEXTURE_RGBA8, 2)};
    for (int trial = 0; trial < 30 * POSES; trial++) {
        note(c, "trial %d", trial);
        texel_vertex corners[4];
        // As a text file has them: both lie outside the cell.
        make_tile(c, (pose)(trial % POSES), 0.333333f, 0.666667f, corners);
        const rst_texture_slot slot = {atlases[trial % 3], RST_POINT_WRAP};
        draw_texels(c, (texel_pass){{CALL_VARYINGS}, &slot, .samples = 4}, corners, 4,
                    RST_TRIANGLE_STRIP, picture);
        assert_green_alone(c);
    }
    for (size_t i = 0; i < COUNT_OF(atlases); i++)
        rst_texture_release(atlases[i]);
}

static void nor_do_they_when_the_shader_moves_the_coordinates(void **state)
{
    canvas *c = *state;
    resize(c, SIDE, SIDE);
    const rst_texture_slot slot = {make_atlas(c, RST_TEXTURE_RGBA8, 0), RST_POINT_WRAP};
    for (int trial = 0; trial < 10 * POSES; trial++) {
        note(c, "trial %d", trial);
        texel_vertex corners[4];
        make_tile(c, (pose)(trial % POSES), 0, 1, corners);
        for (int i = 0; i < 4; i++)
            corners[i].request.ddx = corners[i].request.ddy = (rst_vec4){1.0f / 3, 1.0f / 3};
        draw_texels(c, (texel_pass){{CALL_INSIDE}, &slot, .samples = 4}, corners, 4,
                    RST_TRIANGLE_STRIP, picture);
        assert_green_alone(c);
    }
    rst_texture_release(slot.texture);
}

static void pixels_inside_a_tile_are_as_with_one_sample(void **state)
{
    canvas *c = *state;
    resize(c, SIDE, SIDE);
    const rst_texture_slot slot = {make_atlas(c, RST_TEXTURE_RGBA8, 0)};
    static rst_vec4 single[SIDE * SIDE];
    for (int trial = 0; trial < 10; trial++) {
        texel_vertex corners[4];
        make_tile(c, trial % 2 ? TURNED : UPRIGHT, 0.3f, 0.7f, corners);
        draw_texels(c, (texel_pass){{CALL_VARYINGS}, &slot}, corners, 4, RST_TRIANGLE_STRIP,
                    single);
        draw_texels(c, (texel_pass){{CALL_VARYINGS}, &slot, .samples = 4}, corners, 4,
                    RST_TRIANGLE_STRIP, picture);
        // Along the diagonal, two triangles round the same coordinates in their own ways.
        for (int i = 0; i < SIDE * SIDE; i++)
            if (picture[i].w == 1)
                assert_texel(c, picture[i], (texel){{single[i].x, single[i].y, single[i].z, 1}},
                             1.0 / 256);
    }
    rst_texture_release(slot.texture);
}

static void a_palette_coordinate_stays_where_it_is(void **state)
{
    canvas *c = *state;
    resize(c, SIDE, SIDE);
    const rst_texture_slot slot = {
        make_texture((rst_texture_desc){{(rst_color[]){RED, GREEN}, 2, 1}}), RST_POINT_WRAP};
    texel_vertex corners[4];
    make_tile(c, TURNED, 0.5f, 0.5f, corners);
    draw_texels(c, (texel_pass){{CALL_VARYINGS}, &slot, .samples = 4}, corners, 4,
                RST_TRIANGLE_STRIP, picture);
    assert_green_alone(c);
    rst_texture_release(slot.texture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(neighbouring_cells_do_not_bleed_into_a_tile),
        CANVAS_TEST(nor_do_they_when_the_shader_moves_the_coordinates),
        CANVAS_TEST(pixels_inside_a_tile_are_as_with_one_sample),
        CANVAS_TEST(a_palette_coordinate_stays_where_it_is),
    };
    return RUN_ON_EVERY_ISA(tests);
}
