// Small pictures stay true: cut-outs keep their cover, and highlights do not sparkle.
#include "card.h"

enum { TEXELS = 256 };

// The share of the picture that a cut-out covers, when a pixel spans `8 * scale` of its texels.
static double cover(stage *s, int32_t samples, float scale, int period, uint8_t strand, uint8_t gap)
{
    static rst_color texels[TEXELS][TEXELS];
    for (int i = 0; i < TEXELS * TEXELS; i++)
        texels[i / TEXELS][i % TEXELS] = (rst_color){255, 255, 255, i % period < 4 ? strand : gap};
    card c;
    init_card(&c);
    c.effect.material = unlit_material(1, 1, 1, 1);
    c.effect.material.alpha_mode = RST_ALPHA_MASK;
    rst_material_map *map = &c.effect.material.maps[RST_MAP_BASE_COLOR];
    map->texture = rst_texture_create(
        &(rst_texture_desc){.image = {texels, TEXELS, TEXELS, 0, RST_RGBA8_STRAIGHT},
                            .format = RST_TEXTURE_SRGB8,
                            .mipmaps = true,
                            .keep_straight = true},
        NULL);
    map->scale = (rst_vec2){scale, scale};
    // With one sample, only strands that slant across the pixels are met fairly.
    map->rotation = samples == 1 ? 0.3f : 0;

    const rst_geometry geometry = geometry_of(&c);
    rst_begin(s->context, &(rst_pass_desc){.color = {s->colors, SIDE, SIDE}, .samples = samples});
    rst_draw_pbr(s->context, &c.effect, &geometry, NULL);
    assert_true(rst_end(s->context, NULL));
    release_maps(&c);
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const rst_color pixel = s->colors[i / SIDE][i % SIDE];
        assert_near(pixel.r, pixel.a, 1);
        sum += pixel.a / 255.0;
    }
    return sum / (SIDE * SIDE);
}

static void thin_strands_and_thin_gaps_keep_their_share_at_any_distance(void **state)
{
    for (int32_t samples = 1; samples <= 4; samples += 3)
        for (int halvings = 0; halvings < 6; halvings++) {
            const float scale = 0.5f * (float)(1 << halvings);
            assert_near(cover(*state, samples, scale, 32, 255, 0), 0.125, 0.02);
            assert_near(cover(*state, samples, scale, 32, 0, 255), 0.875, 0.02);
        }
}

static void alpha_that_stays_on_one_side_of_the_cutoff_is_not_dithered(void **state)
{
    assert_near(cover(*state, 4, 4, 32, 120, 120), 0, 0);
    assert_near(cover(*state, 4, 4, 32, 135, 135), 1, 0);
    assert_near(cover(*state, 4, 4, 32, 120, 10), 0, 0);
    assert_near(cover(*state, 4, 4, 32, 135, 250), 1, 0);
}

static double total_light(light_picture picture)
{
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += picture[i / SIDE][i % SIDE].x;
    return sum;
}

static void init_mirror(card *c)
{
    init_card(c);
    give_normals(c, RST_VEC3_UNIT_Z);
    c->effect.material = rst_material_from_color(RST_WHITE, 1, 0);
    c->light.direction = (rst_vec3){0, 0, -1};
}

// Unfiltered, its light would change ten-thousandfold.
static void a_curved_mirrors_highlight_stays_steady_as_it_crosses_a_pixel(void **state)
{
    card c;
    init_mirror(&c);
    for (int i = 0; i < 4; i++)
        c.vertices[i].normal = rst_vec3_add(c.vertices[i].position, (rst_vec3){0, 0, 12});
    double least = INFINITY, most = 0;
    for (int step = 0; step < 8; step++) {
        light_picture picture;
        c.effect.world = rst_mat4_translation((rst_vec3){(float)step / 32, (float)step / 32, 0});
        radiance(*state, &c, picture);
        least = fmin(least, total_light(picture));
        most = fmax(most, total_light(picture));
    }
    assert_true(most < 1.6 * least);
}

static void bumps_too_small_to_see_make_a_surface_rough(void **state)
{
    // Slopes of about a fifth, to all four sides.
    static const rst_color bumps[] = {
        {153, 128, 252, 255}, {102, 127, 252, 255}, {127, 153, 252, 255}, {128, 102, 252, 255}};
    card c;
    init_mirror(&c);
    rst_material_map *map = &c.effect.material.maps[RST_MAP_NORMAL];
    map->texture = rst_texture_create(
        &(rst_texture_desc){.image = {(void *)bumps, 2, 2}, .mipmaps = true}, NULL);
    map->scale = (rst_vec2){64, 64};
    // Head-on, GGX gives 1 / (4 alpha^2), and alpha is about the slope.
    const double alpha = 0.5 / sqrt(radiance(*state, &c, NULL).v[0]);
    assert_near(alpha, 0.2, 0.05);
    release_maps(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(thin_strands_and_thin_gaps_keep_their_share_at_any_distance),
        STAGE_TEST(alpha_that_stays_on_one_side_of_the_cutoff_is_not_dithered),
        STAGE_TEST(a_curved_mirrors_highlight_stays_steady_as_it_crosses_a_pixel),
        STAGE_TEST(bumps_too_small_to_see_make_a_surface_rough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
