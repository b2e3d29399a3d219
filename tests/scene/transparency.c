// Blended surfaces in their order, and glass.
#include "stage.h"

#include <math.h>
#include <string.h>

static void blended_parts_are_drawn_from_back_to_front(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){0, 1, 0, 0.5f}, at(0, 0, 1));
    show_unlit(s, (rst_vec4){1, 0, 0, 0.5f}, at(0, 0, 11));
    show_unlit(s, (rst_vec4){1, 1, 1, 0.5f}, at(0, 0, -9));
    show_unlit(s, (rst_vec4){0, 0, 1, 0.5f}, at(0, 0, -1));
    show_unlit(s, (rst_vec4){0, 0, 0, 1}, at(0, 0, -5));
    render(s);
    assert_color_near(color_at(s, 0, 0), srgb_level(0.5), srgb_level(0.25), srgb_level(0.125), 255,
                      1);
}

static void the_opaque_pixels_of_a_blended_part_hide_its_later_triangles(void **state)
{
    stage *s = *state;
    const rst_vertex_pc vertices[] = {{{-3, -3, 1}, RST_RED}, {{3, -3, 1}, RST_RED},
                                      {{0, 3, 1}, RST_RED},   {{-3, -3, 0}, RST_BLUE},
                                      {{3, -3, 0}, RST_BLUE}, {{0, 3, 0}, RST_BLUE}};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_pc, .vertices = RST_BYTES(vertices)}, NULL);
    rst_material material = unlit_material(1, 1, 1, 1);
    material.alpha_mode = RST_ALPHA_BLEND;
    show(s, mesh, &material, RST_MAT4_IDENTITY);
    rst_mesh_release(mesh);
    render(s);
    assert_color_near(color_at(s, 0, 0), 255, 0, 0, 255, 0);
}

// The triangle that faces the camera comes first in the mesh.
static void assert_near_side_is_over_far_side(stage *s, float gap)
{
    const rst_vertex_pc vertices[] = {{{-3, -3, gap}, RST_RED}, {{3, -3, gap}, RST_RED},
                                      {{0, 3, gap}, RST_RED},   {{-3, -3, 0}, RST_BLUE},
                                      {{0, 3, 0}, RST_BLUE},    {{3, -3, 0}, RST_BLUE}};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_pc, .vertices = RST_BYTES(vertices)}, NULL);
    rst_material material = unlit_material(1, 1, 1, 0.5f);
    material.two_sided = true;
    show(s, mesh, &material, RST_MAT4_IDENTITY);
    rst_mesh_release(mesh);
    render(s);
    const rst_color color = color_at(s, 0, 0);
    assert_true(color.b > 40 && color.r > color.b + 30);
}

static void a_two_sided_blended_part_shows_its_near_side_over_its_far_side(void **state)
{
    assert_near_side_is_over_far_side(*state, 1);
}

static void the_near_side_is_on_top_where_depth_cannot_tell(void **state)
{
    assert_near_side_is_over_far_side(*state, 0);
}

// Panes in one part, of which each covers x and y from -3 to 3.
typedef struct pane {
    float z, slope;  ///< Its height is z + slope * x.
    rst_color color; ///< Straight and linear.
} pane;

enum { MOST_PANES = 12 };

static void show_panes(stage *s, const pane *panes, size_t count)
{
    static const rst_vec2 corners[] = {{-3, -3}, {3, -3}, {3, 3}, {-3, -3}, {3, 3}, {-3, 3}};
    rst_vertex_pc vertices[MOST_PANES * 6];
    for (size_t i = 0; i < count * 6; i++) {
        const pane *p = &panes[i / 6];
        const rst_vec2 c = corners[i % 6];
        vertices[i] = (rst_vertex_pc){{c.x, c.y, p->z + p->slope * c.x}, p->color};
    }
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){&rst_layout_pc, {vertices, count * 6 * sizeof *vertices}}, NULL);
    rst_material material = unlit_material(1, 1, 1, 1);
    material.alpha_mode = RST_ALPHA_BLEND;
    show(s, mesh, &material, RST_MAT4_IDENTITY);
    rst_mesh_release(mesh);
}

// Each pane's light, less what the higher ones take of it, over black.
static void assert_panes_at(const stage *s, const pane *panes, size_t count, double x)
{
    double sum[3] = {0};
    for (size_t i = 0; i < count; i++) {
        double share = panes[i].color.a / 255.0 / 255;
        for (size_t k = 0; k < count; k++)
            if (panes[k].z + panes[k].slope * x > panes[i].z + panes[i].slope * x)
                share *= 1 - panes[k].color.a / 255.0;
        sum[0] += panes[i].color.r * share;
        sum[1] += panes[i].color.g * share;
        sum[2] += panes[i].color.b * share;
    }
    assert_color_near(color_at(s, x, 1), srgb_level(sum[0]), srgb_level(sum[1]), srgb_level(sum[2]),
                      255, 1);
}

static void show_black_wall(stage *s)
{
    show_unlit(s, (rst_vec4){0, 0, 0, 1}, sized_at(4, 0, 0, -8));
}

static void a_dozen_panes_that_cross_in_one_part_are_in_order_everywhere(void **state)
{
    stage *s = *state;
    random_state random = {7};
    pane panes[MOST_PANES];
    for (size_t i = 0; i < MOST_PANES; i++) {
        const float z = random_float(&random, -3, 3), slope = random_float(&random, -1, 1);
        const uint8_t red = (uint8_t)random_float(&random, 0, 255);
        panes[i] =
            (pane){z, slope, {red, (uint8_t)(255 - red), i % 2 ? 255 : 0, i == 5 ? 255 : 70}};
    }
    show_panes(s, panes, MOST_PANES);
    show_black_wall(s);
    render(s);
    for (int column = -12; column < 12; column++)
        assert_panes_at(s, panes, MOST_PANES, (column + 0.5) / 4);
}

static void slanted_panes_far_closer_than_a_pixel_keep_their_order(void **state)
{
    stage *s = *state;
    const pane panes[] = {{0.002f, 0.5f, {255, 0, 0, 150}}, {0, 0.5f, {0, 255, 0, 150}}};
    show_panes(s, panes, 2);
    show_black_wall(s);
    render_to(s, (rst_render_target){.color = {s->colors, SIDE, SIDE}});
    assert_panes_at(s, panes, 2, -1.125);
}

static void the_order_of_triangles_does_not_show_even_along_smoothed_edges(void **state)
{
    stage *s = *state;
    const pane panes[] = {{1, 0, {255, 0, 0, 230}}, {-1, 0, {0, 255, 0, 230}}};
    s->settings.view = rst_mat4_look_at((rst_vec3){4, 3, 9}, RST_VEC3_ZERO, RST_VEC3_UP);
    s->settings.lens = (rst_lens){.field_of_view = 0.8f};
    rst_color near_first[SIDE][SIDE];
    show_panes(s, panes, 2);
    render_to(s, (rst_render_target){.color = {near_first, SIDE, SIDE}});
    s->scene->nodes[0].hidden = true;
    show_panes(s, (pane[]){panes[1], panes[0]}, 2);
    render_to(s, (rst_render_target){.color = {s->colors, SIDE, SIDE}});
    assert_true(covered_pixels(s) > 400);
    assert_memory_equal(near_first, s->colors, sizeof near_first);
}

static void the_order_holds_in_a_pass_of_the_callers_in_either_depth_direction(void **state)
{
    stage *s = *state;
    show_panes(s, (pane[]){{0, -1, {0, 0, 255, 128}}, {0, 1, {255, 0, 0, 128}}}, 2);
    update(s);
    for (int reverse_z = 0; reverse_z < 2; reverse_z++) {
        assert_true(rst_renderer_prepare(s->renderer, s->scene, &s->settings, SIDE, SIDE, NULL));
        rst_begin(s->context,
                  &(rst_pass_desc){.color = {s->colors, SIDE, SIDE}, .reverse_z = reverse_z});
        rst_renderer_draw(s->renderer);
        assert_true(rst_end(s->context, NULL));
        assert_color_near(color_at(s, 2, 0), 128, 0, 64, 192, 1);
        assert_color_near(color_at(s, -2, 0), 64, 0, 128, 192, 1);
    }
}

static void light_is_blended_before_the_tone_curve(void **state)
{
    stage *s = *state;
    rst_material glow = rst_material_from_color(RST_BLACK, 0, 1);
    glow.emissive = (rst_vec3){3, 0, 0};
    show(s, s->square, &glow, RST_MAT4_IDENTITY);
    rst_material veil = rst_material_from_color(RST_BLACK, 0, 1);
    veil.base_color.w = 0.75f;
    veil.alpha_mode = RST_ALPHA_BLEND;
    show(s, s->square, &veil, at(0, 0, 1));
    s->settings.studio = 0;
    s->settings.tone_curve = RST_TONE_NONE;
    render(s);
    assert_color_near(color_at(s, 0, 0), srgb_level(0.75), 0, 0, 255, 1);
}

// ---- Glass ------------------------------------------------------------------------------------

// With the index of air it reflects nothing head-on, and so only tints.
static void show_glass(stage *s, rst_vec3 tint, float roughness, rst_mat4 matrix)
{
    rst_material glass = rst_material_from_color(RST_WHITE, 0, roughness);
    glass.base_color = (rst_vec4){tint.x, tint.y, tint.z, 1};
    glass.transmission = 1;
    glass.ior = roughness > 0 ? 1.5f : 1;
    show(s, s->square, &glass, matrix);
    s->settings.studio = 0;
    s->settings.tone_curve = RST_TONE_NONE;
}

static void glass_behind_glass_multiplies_its_tints(void **state)
{
    stage *s = *state;
    show_glass(s, (rst_vec3){1, 0.5f, 1}, 0, sized_at(2, 0, 0, 1));
    show_glass(s, (rst_vec3){0.5f, 1, 1}, 0, sized_at(3, 0, 0, 2));
    show_glass(s, (rst_vec3){1, 0.5f, 0.5f}, 0, sized_at(1, 0, 0, 0));
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, sized_at(4, 0, 0, -1));
    const double half = srgb_level(0.5);
    for (rst_quality quality = RST_QUALITY_DRAFT; quality <= RST_QUALITY_BEST; quality++) {
        s->settings.quality = quality;
        render(s);
        assert_color_near(color_at(s, 2.5, 0), half, 255, 255, 255, 1);
        assert_color_near(color_at(s, 1.5, 0), half, half, 255, 255, 1);
        assert_color_near(color_at(s, 0, 0), half, srgb_level(0.25), half, 255, 1);
    }
}

static void blended_surfaces_count_once_before_glass_and_behind_it(void **state)
{
    stage *s = *state;
    show_unlit(s, (rst_vec4){1, 0, 0, 0.5f}, at(0, 0, 1));
    show_glass(s, (rst_vec3){1, 0.5f, 1}, 0, RST_MAT4_IDENTITY);
    show_unlit(s, (rst_vec4){0, 1, 0, 0.5f}, at(0, 0, -1));
    show_black_wall(s);
    render(s);
    assert_color_near(color_at(s, 0, 0), srgb_level(0.5), srgb_level(0.125), 0, 255, 1);
}

static void frosted_glass_blurs_what_is_behind_it_and_not_what_is_before_it(void **state)
{
    stage *s = *state;
    show_glass(s, RST_VEC3_ONE, 1, sized_at(4, 0, 0, 0));
    show_black_wall(s);
    const int32_t red = show_unlit(s, (rst_vec4){1, 0, 0, 1}, at(0, 0, -1));
    render(s);
    assert_true(color_at(s, 1.125, 0).r > 100);
    s->scene->nodes[red].matrix = at(0, 0, 1);
    render(s);
    assert_int_equal(color_at(s, 1.125, 0).r, 0);
}

static void glass_shows_a_plain_background(void **state)
{
    stage *s = *state;
    show_glass(s, (rst_vec3){1, 1, 0.5f}, 0, RST_MAT4_IDENTITY);
    render_to(
        s, (rst_render_target){.color = {s->colors, SIDE, SIDE}, .background = {0, 100, 255, 255}});
    assert_color_near(color_at(s, 0, 0), 0, 100, srgb_level(0.5), 255, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(blended_parts_are_drawn_from_back_to_front),
        STAGE_TEST(the_opaque_pixels_of_a_blended_part_hide_its_later_triangles),
        STAGE_TEST(a_two_sided_blended_part_shows_its_near_side_over_its_far_side),
        STAGE_TEST(the_near_side_is_on_top_where_depth_cannot_tell),
        STAGE_TEST(a_dozen_panes_that_cross_in_one_part_are_in_order_everywhere),
        STAGE_TEST(slanted_panes_far_closer_than_a_pixel_keep_their_order),
        STAGE_TEST(the_order_of_triangles_does_not_show_even_along_smoothed_edges),
        STAGE_TEST(the_order_holds_in_a_pass_of_the_callers_in_either_depth_direction),
        STAGE_TEST(light_is_blended_before_the_tone_curve),
        STAGE_TEST(glass_behind_glass_multiplies_its_tints),
        STAGE_TEST(blended_surfaces_count_once_before_glass_and_behind_it),
        STAGE_TEST(frosted_glass_blurs_what_is_behind_it_and_not_what_is_before_it),
        STAGE_TEST(glass_shows_a_plain_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
