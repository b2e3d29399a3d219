// What glass shows of its backdrop.
#include "card.h"

// Each channel of the backdrop grows evenly from 0 at the left to 1 at the right, so the light that
// comes through tells where it came from.
static rst_texture *ramp(float alpha)
{
    static light_picture texels;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const float value = ((float)(i % SIDE) + 0.5f) / SIDE * alpha;
        texels[i / SIDE][i % SIDE] = (rst_vec4){value, value, value, alpha};
    }
    return rst_texture_create(&(rst_texture_desc){.image = {texels, SIDE, SIDE, 0, RST_RGBA32F},
                                                  .format = RST_TEXTURE_RGBA32F,
                                                  .mipmaps = true},
                              NULL);
}

#define LEAN 0.7
#define STRAIGHT_THROUGH ((MIDDLE + 0.5) / SIDE)

// Smooth and clear, leaning to the right, and reflecting nothing.
static void init_glass(card *c, float backdrop_alpha)
{
    init_card(c);
    give_normals(c, (rst_vec3){(float)sin(LEAN), 0, (float)cos(LEAN)});
    c->effect.light_count = 0;
    c->effect.material = rst_material_default();
    c->effect.material.roughness = 0;
    c->effect.material.transmission = 1;
    c->effect.material.specular = (rst_specular){.enabled = true};
    c->effect.backdrop = ramp(backdrop_alpha);
}

// By Snell's law, in a picture 8 units wide.
static double seen_through(double ior, double thickness)
{
    return STRAIGHT_THROUGH - thickness * sin(LEAN - asin(sin(LEAN) / ior)) / 8;
}

static void a_thin_wall_tints_what_is_straight_behind_it_whatever_the_exposure(void **state)
{
    card c;
    init_glass(&c, 1);
    c.effect.material.base_color = (rst_vec4){1, 0.5f, 0.25f, 1};
    c.effect.exposure = 2;
    const double behind = STRAIGHT_THROUGH;
    assert_radiance(radiance(*state, &c, NULL), ((triple){{behind, behind / 2, behind / 4}}), 1e-3);
    rst_texture_release(c.effect.backdrop);
}

static void the_surroundings_show_where_the_backdrop_is_transparent(void **state)
{
    card c;
    init_glass(&c, 0.25f);
    c.effect.ambient = (rst_vec3){4, 0, 0};
    const double behind = STRAIGHT_THROUGH / 4;
    assert_radiance(radiance(*state, &c, NULL), ((triple){{behind + 3, behind, behind}}), 1e-3);
    rst_texture_release(c.effect.backdrop);
}

static void a_volume_bends_and_absorbs_by_its_thickness_in_the_world(void **state)
{
    card c;
    init_glass(&c, 1);
    c.effect.world = rst_mat4_scale((rst_vec3){3, 3, 3});
    c.effect.material.ior = 1.8f;
    c.effect.material.volume = (rst_volume){2, 3, {1, 0.5f, 0}};
    const double behind = seen_through(1.8, 6);
    assert_radiance(radiance(*state, &c, NULL), ((triple){{behind, behind / 4, 0}}), 1e-3);
    rst_texture_release(c.effect.backdrop);
}

// Two faces that each reflect r let (1 - r) / (1 + r) through.
static void a_volume_has_two_faces_and_a_thin_wall_one(void **state)
{
    card c;
    init_glass(&c, 1);
    give_normals(&c, RST_VEC3_UNIT_Z);
    c.effect.material.specular.enabled = false;
    c.effect.material.ior = 3;
    assert_near(radiance(*state, &c, NULL).v[0], 0.75 * STRAIGHT_THROUGH, 1e-3);
    c.effect.material.volume.thickness = 1;
    assert_near(radiance(*state, &c, NULL).v[0], 0.75 / 1.25 * STRAIGHT_THROUGH, 1e-3);
    rst_texture_release(c.effect.backdrop);
}

static void dispersion_bends_blue_more_than_red(void **state)
{
    const double abbe = 2, spread = (1.5 - 1) / abbe;
    card c;
    init_glass(&c, 1);
    c.effect.material.volume.thickness = 5;
    c.effect.material.dispersion = (float)(20 / abbe);
    const triple expected = {{seen_through(1.5 - spread / 2, 5), seen_through(1.5, 5),
                              seen_through(1.5 + spread / 2, 5)}};
    assert_radiance(radiance(*state, &c, NULL), expected, 1e-3);
    rst_texture_release(c.effect.backdrop);
}

static void roughness_blurs_unless_the_index_is_that_of_air(void **state)
{
    static light_picture stripes;
    for (int i = 0; i < SIDE * SIDE; i++)
        stripes[i / SIDE][i % SIDE] = (rst_vec4){i % 2 ? 0 : 1, 0, 0, 1};
    card c;
    init_glass(&c, 1);
    assert_true(rst_texture_update(c.effect.backdrop, NULL,
                                   (rst_image){stripes, SIDE, SIDE, 0, RST_RGBA32F}, NULL));
    c.effect.material.roughness = 0.9f;
    assert_near(radiance(*state, &c, NULL).v[0], 0.5, 0.01);
    c.effect.material.ior = 1;
    assert_near(radiance(*state, &c, NULL).v[0], 1, 0.01);
    rst_texture_release(c.effect.backdrop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_thin_wall_tints_what_is_straight_behind_it_whatever_the_exposure),
        STAGE_TEST(the_surroundings_show_where_the_backdrop_is_transparent),
        STAGE_TEST(a_volume_bends_and_absorbs_by_its_thickness_in_the_world),
        STAGE_TEST(a_volume_has_two_faces_and_a_thin_wall_one),
        STAGE_TEST(dispersion_bends_blue_more_than_red),
        STAGE_TEST(roughness_blurs_unless_the_index_is_that_of_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
