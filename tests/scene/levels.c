// Which levels of large textures a picture samples.
#include "stage.h"

#include <string.h>

enum { TEXELS = 512 };

// A square from -1 to 1 whose coordinates run from 0 to `reach`, and if `strip` is not zero, a
// strip of that height above it whose coordinates are all alike.
static rst_mesh *mapped_square(rst_vec2 reach, float strip)
{
    const rst_vertex_pt corners[] = {{{-1, -1, 0}, {0, reach.y}}, {{1, -1, 0}, {reach.x, reach.y}},
                                     {{1, 1, 0}, {reach.x, 0}},   {{-1, 1, 0}, {0, 0}},
                                     {{-1, 1, 0}, {0, 0}},        {{1, 1, 0}, {0, 0}},
                                     {{1, 1 + strip, 0}, {0, 0}}, {{-1, 1 + strip, 0}, {0, 0}}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){&rst_layout_pt, RST_BYTES(corners), RST_BYTES(indices)}, NULL);
    assert_non_null(mesh);
    return mesh;
}

// Level 0 is red, 1 green and the rest blue.
static rst_texture *telltale_texture(void)
{
    static rst_color texels[TEXELS * TEXELS];
    rst_texture *texture =
        rst_texture_create(&(rst_texture_desc){{NULL, TEXELS, TEXELS}, .mipmaps = true}, NULL);
    for (int32_t level = 0; level < 3; level++) {
        const int32_t side = TEXELS >> level;
        for (int32_t i = 0; i < side * side; i++)
            texels[i] =
                (rst_color){level == 0 ? 255 : 0, level == 1 ? 255 : 0, level == 2 ? 255 : 0, 255};
        assert_true(rst_texture_update(texture, &(rst_texture_region){.level = level},
                                       (rst_image){texels, side, side}, NULL));
    }
    return texture;
}

// Returns the material. At a `half` of 1 the square is 8 pixels wide.
static rst_material *show_square(stage *s, rst_vec2 reach, float strip, float half)
{
    rst_mesh *mesh = mapped_square(reach, strip);
    rst_material material = unlit_material(1, 1, 1, 1);
    material.alpha_mode = RST_ALPHA_OPAQUE;
    material.maps[RST_MAP_BASE_COLOR].texture = telltale_texture();
    show(s, mesh, &material, sized_at(half, 0, 0, 0));
    rst_texture_release(material.maps[RST_MAP_BASE_COLOR].texture);
    rst_mesh_release(mesh);
    return &s->scene->materials[s->scene->material_count - 1];
}

// Of the latest material's base colour.
static int finest_level(stage *s)
{
    uint8_t levels[16][RST_MAP_COUNT];
    memset(levels, UINT8_MAX, sizeof levels);
    update(s);
    assert_true(s->scene->material_count <= 16);
    assert_true(
        rst_renderer_finest_levels(s->renderer, s->scene, &s->settings, SIDE, SIDE, levels, NULL));
    return levels[s->scene->material_count - 1][RST_MAP_BASE_COLOR];
}

static int level_with(stage *s, rst_vec2 reach, float strip, float half)
{
    show_square(s, reach, strip, half);
    return finest_level(s);
}

// Over 32 pixels, a reach of r has 16 r texels to a pixel.
static void the_level_keeps_a_texel_for_each_pixel_along_both_axes(void **state)
{
    stage *s = *state;
    assert_int_equal(level_with(s, (rst_vec2){0.11f, 0.11f}, 0, 4), 0);
    assert_int_equal(level_with(s, (rst_vec2){0.15f, 0.15f}, 0, 4), 1);
    assert_int_equal(level_with(s, (rst_vec2){0.22f, 0.22f}, 0, 4), 1);
    assert_int_equal(level_with(s, (rst_vec2){0.3f, -0.3f}, 0, 4), 2);
    assert_int_equal(level_with(s, (rst_vec2){1, 0.15f}, 0, 4), 1);
    assert_int_equal(level_with(s, (rst_vec2){0.15f, 0.15f}, 0, 2), 2);
    assert_int_equal(level_with(s, (rst_vec2){0, 0}, 0, 4), 0);
    show_square(s, (rst_vec2){0.3f, 0.3f}, 0, 4)->maps[RST_MAP_BASE_COLOR].scale.y = 0.5f;
    assert_int_equal(finest_level(s), 1);
}

static void the_level_is_at_least_twice_the_picture(void **state)
{
    assert_int_equal(level_with(*state, (rst_vec2){1, 1}, 0, 0.25f), 3);
}

static void a_sparse_region_counts_unless_it_is_tiny(void **state)
{
    assert_int_equal(level_with(*state, (rst_vec2){0.3f, 0.3f}, 0.02f, 4), 2);
    assert_int_equal(level_with(*state, (rst_vec2){0.3f, 0.3f}, 0.2f, 4), 0);
}

static void a_part_far_larger_than_the_picture_keeps_every_level(void **state)
{
    assert_int_equal(level_with(*state, (rst_vec2){8, 8}, 0, 8), 3);
    assert_int_equal(level_with(*state, (rst_vec2){8, 8}, 0, 16), 0);
}

// From 10 away, through this lens, the picture is 8 high.
static void the_nearest_use_of_a_material_decides(void **state)
{
    stage *s = *state;
    s->settings.lens = (rst_lens){.field_of_view = 2 * rst_atan2(4, 10)};
    assert_int_equal(level_with(s, (rst_vec2){0.075f, 0.075f}, 0, 1), 2);
    rst_node node = s->scene->nodes[0];
    node.translation.z = 5;
    rst_scene_add_node(s->scene, &node);
    assert_int_equal(finest_level(s), 1);
}

static void cut_outs_sharp_texels_and_the_best_quality_keep_every_level(void **state)
{
    stage *s = *state;
    const rst_vec2 whole = {1, 1};
    show_square(s, whole, 0, 1)->alpha_mode = RST_ALPHA_MASK;
    assert_int_equal(finest_level(s), 0);
    show_square(s, whole, 0, 1)->maps[RST_MAP_BASE_COLOR].sampler.mag_filter = RST_FILTER_POINT;
    assert_int_equal(finest_level(s), 0);
    show_square(s, whole, 0, 1)->maps[RST_MAP_BASE_COLOR].sampler.mip_filter = RST_MIP_NONE;
    assert_int_equal(finest_level(s), 0);
    s->settings.quality = RST_QUALITY_BEST;
    assert_int_equal(level_with(s, whole, 0, 1), 0);
}

static void a_material_out_of_view_needs_no_level(void **state)
{
    stage *s = *state;
    show_square(s, (rst_vec2){1, 1}, 0, 1);
    s->scene->nodes[0].translation.x = 100;
    assert_int_equal(finest_level(s), UINT8_MAX);
}

// 512 x 512 texels allow for 4,096 triangles, and each node shows four.
static void a_material_on_very_many_triangles_keeps_every_level(void **state)
{
    stage *s = *state;
    show_square(s, (rst_vec2){1, 1}, 0.001f, 1);
    const rst_node node = s->scene->nodes[0];
    while (s->scene->node_count < 1024)
        rst_scene_add_node(s->scene, &node);
    assert_int_equal(finest_level(s), 3);
    rst_scene_add_node(s->scene, &node);
    assert_int_equal(finest_level(s), 0);
}

static void a_changed_mesh_is_measured_again(void **state)
{
    stage *s = *state;
    assert_int_equal(level_with(s, (rst_vec2){1, 1}, 0, 4), 3);
    rst_mesh *sparse = mapped_square((rst_vec2){0.15f, 0.15f}, 0);
    assert_true(rst_mesh_update(s->scene->parts[0].mesh,
                                &(rst_mesh_change){.vertices = rst_mesh_vertices(sparse)}, NULL));
    rst_mesh_release(sparse);
    assert_int_equal(finest_level(s), 1);
}

// At 2.4 texels to a pixel, sharpened by 0.75, the level would be about 0.5.
static void the_picture_shows_no_finer_level(void **state)
{
    stage *s = *state;
    show_square(s, (rst_vec2){0.15f, 0.15f}, 0, 4);
    render(s);
    assert_color_near(color_at(s, 0, 0), 0, 255, 0, 255, 0);
    s->settings.quality = RST_QUALITY_BEST;
    render(s);
    assert_true(color_at(s, 0, 0).r > 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_level_keeps_a_texel_for_each_pixel_along_both_axes),
        STAGE_TEST(the_level_is_at_least_twice_the_picture),
        STAGE_TEST(a_sparse_region_counts_unless_it_is_tiny),
        STAGE_TEST(a_part_far_larger_than_the_picture_keeps_every_level),
        STAGE_TEST(the_nearest_use_of_a_material_decides),
        STAGE_TEST(cut_outs_sharp_texels_and_the_best_quality_keep_every_level),
        STAGE_TEST(a_material_out_of_view_needs_no_level),
        STAGE_TEST(a_material_on_very_many_triangles_keeps_every_level),
        STAGE_TEST(a_changed_mesh_is_measured_again),
        STAGE_TEST(the_picture_shows_no_finer_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
