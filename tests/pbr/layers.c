// Each layer against its specification, under even light, with maps, and with senseless factors.
#include "card.h"
#include "specification.h"

#include <string.h>

enum {
    IOR = 1,
    SPECULAR = 2,
    CLEARCOAT = 4,
    SHEEN = 8,
    IRIDESCENCE = 16,
    ANISOTROPY = 32,
    TRANSMISSION = 64,
    DIFFUSE_TRANSMISSION = 128,
    VOLUME = 256,
    GLOSSINESS = 512,
    STACKABLE = GLOSSINESS - 1,
};

static rst_material random_material(random_state *r, int layers)
{
    rst_material m = rst_material_default();
    m.base_color = rst_vec4_from_vec3(random_vec3(r, 0.05f, 0.95f), 1);
    m.metallic = (float)random_int(r, 0, 2) / 2;
    m.roughness = random_float(r, 0.3f, 1);
    m.emissive = random_vec3(r, 0, 0.02f);
    if (layers & IOR) m.ior = random_float(r, 1.1f, 2.5f);
    if (layers & SPECULAR)
        m.specular = (rst_specular){true, random_float(r, 0.1f, 1), random_vec3(r, 0.1f, 4)};
    if (layers & CLEARCOAT)
        m.clearcoat = (rst_clearcoat){random_float(r, 0.3f, 1), random_float(r, 0.2f, 1), 1};
    if (layers & SHEEN) m.sheen = (rst_sheen){random_vec3(r, 0, 1), random_float(r, 0.3f, 1)};
    if (layers & IRIDESCENCE)
        m.iridescence = (rst_iridescence){random_float(r, 0.3f, 1), random_float(r, 1.1f, 2.2f), 0,
                                          random_float(r, 50, 1200)};
    if (layers & ANISOTROPY)
        m.anisotropy = (rst_anisotropy){random_float(r, 0.1f, 1), random_float(r, -3, 3)};
    if (layers & TRANSMISSION) m.transmission = random_float(r, 0.2f, 0.9f);
    if (layers & DIFFUSE_TRANSMISSION)
        m.diffuse_transmission =
            (rst_diffuse_transmission){random_float(r, 0.2f, 1), random_vec3(r, 0, 1)};
    if (layers & VOLUME)
        m.volume = (rst_volume){random_float(r, 0.1f, 2), random_float(r, 0.5f, 3),
                                random_vec3(r, 0.1f, 1)};
    if (layers & GLOSSINESS)
        m.specular_glossiness =
            (rst_specular_glossiness){true, random_vec3(r, 0, 1), random_float(r, 0, 0.7f)};
    return m;
}

static void give_tangents(card *c)
{
    c->layout.attributes[RST_TANGENT] = (rst_attribute){RST_FLOAT4, offsetof(card_vertex, tangent)};
}

// ---- Under one light --------------------------------------------------------------------------

static void check_layers(stage *s, int layers, double tolerance)
{
    random_state random = {(uint32_t)layers};
    for (int round = 0; round < 80; round++) {
        card c;
        init_card(&c);
        const rst_vec3 normal = rst_vec3_add(random_vec3(&random, -1, 1), (rst_vec3){0, 0, 1.3f});
        give_normals(&c, normal);
        // Derived from the coordinates, they point the same way.
        if (round % 2) give_tangents(&c);
        c.light.direction = rst_vec3_add(random_vec3(&random, -1, 1), (rst_vec3){0, 0, -0.4f});
        const rst_material *m = &c.effect.material;
        c.effect.material = random_material(&random, layers);

        directions d = {.normal = unit(widen(normal)),
                        .to_eye = {{0, 0, 1}},
                        .to_light = unit(widen(rst_vec3_negate(c.light.direction)))};
        d.tangent = unit(combine(1, (triple){{1, 0, 0}}, -d.normal.v[0], d.normal));
        assert_radiance(radiance(s, &c, NULL),
                        combine(PI, specified_response(m, d), specified_coat_transmittance(m, d),
                                widen(m->emissive)),
                        tolerance);
    }
}

#define LAYER_TEST(name, layers, tolerance)      \
    static void name(void **state)               \
    {                                            \
        check_layers(*state, layers, tolerance); \
    }

LAYER_TEST(the_index_of_refraction_is_as_specified, IOR, 1e-3)
LAYER_TEST(specular_is_as_specified, SPECULAR | IOR, 1e-3)
LAYER_TEST(clearcoat_is_as_specified, CLEARCOAT, 1e-3)
LAYER_TEST(iridescence_is_as_specified, IRIDESCENCE, 1e-3)
LAYER_TEST(anisotropy_is_as_specified, ANISOTROPY, 1e-3)
LAYER_TEST(transmission_is_as_specified, TRANSMISSION | IOR, 1e-3)
LAYER_TEST(a_volume_is_as_specified, TRANSMISSION | VOLUME, 1e-3)
LAYER_TEST(diffuse_transmission_is_as_specified, DIFFUSE_TRANSMISSION | VOLUME, 1e-3)
LAYER_TEST(specular_glossiness_is_as_specified, GLOSSINESS, 1e-3)
// Sheen's albedo comes from a table.
LAYER_TEST(sheen_is_as_specified, SHEEN, 0.02)
LAYER_TEST(all_layers_stack_as_specified, STACKABLE, 0.02)

// ---- Under even light -------------------------------------------------------------------------

static void white_layers_neither_gain_nor_lose_even_light(void **state)
{
    static const int cases[] = {0,
                                IOR,
                                SPECULAR,
                                CLEARCOAT,
                                SHEEN,
                                ANISOTROPY,
                                TRANSMISSION,
                                DIFFUSE_TRANSMISSION,
                                GLOSSINESS,
                                STACKABLE & ~IRIDESCENCE};
    random_state random = {3};
    card c;
    init_card(&c);
    c.effect.light_count = 0;
    c.effect.ambient = (rst_vec3){2, 1, 0.5f};
    for (size_t round = 0; round < 20 * COUNT_OF(cases); round++) {
        rst_material *m = &c.effect.material;
        *m = random_material(&random, cases[round % COUNT_OF(cases)]);
        m->base_color = RST_VEC4_ONE;
        m->emissive = RST_VEC3_ZERO;
        m->roughness = random_float(&random, 0, 1);
        m->volume.attenuation_color = m->diffuse_transmission.color = RST_VEC3_ONE;
        rst_vec3 *greys[] = {&m->specular.color, &m->sheen.color, &m->specular_glossiness.specular};
        for (size_t i = 0; i < COUNT_OF(greys); i++)
            greys[i]->y = greys[i]->z = greys[i]->x;
        give_normals(&c, (rst_vec3){random_float(&random, 0, 6), 0, 1});
        assert_radiance(radiance(*state, &c, NULL), widen(c.effect.ambient), 1e-4);
    }
}

// It has colours of its own, so only its brightest channel is whole.
static void a_film_over_white_gains_no_even_light(void **state)
{
    random_state random = {4};
    card c;
    init_card(&c);
    c.effect.light_count = 0;
    c.effect.ambient = RST_VEC3_ONE;
    for (int round = 0; round < 50; round++) {
        c.effect.material = random_material(&random, IRIDESCENCE);
        c.effect.material.base_color = RST_VEC4_ONE;
        c.effect.material.emissive = RST_VEC3_ZERO;
        give_normals(&c, (rst_vec3){random_float(&random, 0, 3), 0, 1});
        assert_near(greatest(radiance(*state, &c, NULL)), 0.99, 0.0101);
    }
}

static void a_metal_looks_the_same_in_either_workflow(void **state)
{
    card c;
    init_card(&c);
    give_normals(&c, (rst_vec3){0.5f, 0.3f, 1});
    c.effect.environment = RST_VEC3_ONE;
    c.effect.material.metallic = 1;
    c.effect.material.roughness = 0.75f;
    const triple metal = radiance(*state, &c, NULL);
    c.effect.material.specular_glossiness =
        (rst_specular_glossiness){true, rst_vec4_xyz(c.effect.material.base_color), 0.25f};
    c.effect.material.base_color = (rst_vec4){0, 0, 0, 1};
    assert_radiance(radiance(*state, &c, NULL), metal, 1e-5);
}

// ---- Maps -------------------------------------------------------------------------------------

static const rst_color texel = {204, 153, 102, 51};

static rst_vec3 times_texel(rst_vec3 color)
{
    return rst_vec3_multiply(color,
                             (rst_vec3){(float)linear_value(texel.r), (float)linear_value(texel.g),
                                        (float)linear_value(texel.b)});
}

// Every map has a placement of its own, which is more than varyings hold. Only the right one finds
// the texel among the black ones.
static void each_map_scales_its_factor_by_its_own_channel_and_placement(void **state)
{
    random_state random = {5};
    for (int round = 0; round < 12; round++) {
        card c;
        init_card(&c);
        give_normals(&c, (rst_vec3){0.3f, 0.2f, 1});
        c.effect.ambient = RST_VEC3_ONE;
        rst_material *m = &c.effect.material;
        *m = random_material(&random, round % 2 ? STACKABLE : GLOSSINESS);
        m->iridescence.thinnest = 40;
        for (rst_map_kind kind = RST_MAP_TRANSMISSION; kind < RST_MAP_COUNT; kind++) {
            if (kind == RST_MAP_CLEARCOAT_NORMAL) continue;
            rst_color row[RST_MAP_COUNT] = {0};
            row[kind] = texel;
            rst_material_map *map = set_map(&c, kind, row, RST_MAP_COUNT, 1);
            map->scale.x = 0.01f;
            map->offset.x = ((float)kind + 0.3f) / RST_MAP_COUNT;
        }
        const triple mapped = radiance(*state, &c, NULL);
        release_maps(&c);
        memset(m->maps, 0, sizeof m->maps);

        const float red = 0.8f, green = 0.6f, blue = 0.4f, alpha = 0.2f;
        m->transmission *= red;
        m->volume.thickness *= green;
        m->specular.strength *= alpha;
        m->specular.color = times_texel(m->specular.color);
        m->clearcoat.strength *= red;
        m->clearcoat.roughness *= green;
        m->sheen = (rst_sheen){times_texel(m->sheen.color), m->sheen.roughness * alpha};
        m->iridescence.strength *= red;
        m->iridescence.thickest = rst_lerp(40, m->iridescence.thickest, green);
        m->anisotropy.strength *= blue;
        m->anisotropy.rotation += rst_atan2(2 * green - 1, 2 * red - 1);
        m->diffuse_transmission.strength *= alpha;
        m->diffuse_transmission.color = times_texel(m->diffuse_transmission.color);
        m->specular_glossiness.specular = times_texel(m->specular_glossiness.specular);
        m->specular_glossiness.glossiness *= alpha;
        assert_radiance(mapped, radiance(*state, &c, NULL), 1e-3);
    }
}

static void the_coat_and_the_base_each_follow_their_own_normal_map(void **state)
{
    const rst_color leaning = {150, 180, 240, 255};
    for (int on_coat = 0; on_coat < 2; on_coat++) {
        card c;
        init_card(&c);
        give_normals(&c, RST_VEC3_UNIT_Z);
        // Black, and without any reflection of its own: only the coat shows.
        c.effect.material.base_color = (rst_vec4){0, 0, 0, 1};
        c.effect.material.specular = (rst_specular){.enabled = true};
        c.effect.material.clearcoat = (rst_clearcoat){1, 0.4f, 1};
        set_map(&c, on_coat ? RST_MAP_CLEARCOAT_NORMAL : RST_MAP_NORMAL, &leaning, 1, 1);
        const triple bumped = unit((triple){{150 - 127.5, 180 - 127.5, 240 - 127.5}}),
                     up = {{0, 0, 1}};
        const directions d = {on_coat ? bumped : up, .to_eye = up,
                              .to_light = unit((triple){{1, 2, 3}})};
        assert_radiance(radiance(*state, &c, NULL),
                        combine(PI, specified_response(&c.effect.material, d), 0, up), 1e-3);
        release_maps(&c);
    }
}

// ---- Nonsense ---------------------------------------------------------------------------------

static void factors_out_of_range_give_finite_light(void **state)
{
    static const float nonsense[] = {NAN, INFINITY, -INFINITY, -1, 0, 1, 2, 1e-40f, 3e38f};
    random_state random = {6};
    for (int round = 0; round < 600; round++) {
        card c;
        init_card(&c);
        give_normals(&c, random_vec3(&random, -1, 1));
        c.effect.environment = RST_VEC3_ONE;
        rst_material *m = &c.effect.material;
        *m = random_material(&random, random_int(&random, 0, 2 * GLOSSINESS - 1));
        float *factors[] = {&m->base_color.x,
                            &m->metallic,
                            &m->roughness,
                            &m->emissive.x,
                            &m->ior,
                            &m->occlusion_strength,
                            &m->transmission,
                            &m->volume.thickness,
                            &m->volume.attenuation_distance,
                            &m->volume.attenuation_color.x,
                            &m->dispersion,
                            &m->specular.strength,
                            &m->specular.color.x,
                            &m->clearcoat.strength,
                            &m->clearcoat.roughness,
                            &m->sheen.color.x,
                            &m->sheen.roughness,
                            &m->iridescence.strength,
                            &m->iridescence.ior,
                            &m->iridescence.thinnest,
                            &m->iridescence.thickest,
                            &m->anisotropy.strength,
                            &m->anisotropy.rotation,
                            &m->diffuse_transmission.strength,
                            &m->diffuse_transmission.color.x,
                            &m->specular_glossiness.specular.x,
                            &m->specular_glossiness.glossiness};
        for (size_t i = 0; i < COUNT_OF(factors); i++)
            if (one_in(&random, 4))
                *factors[i] = nonsense[random_int(&random, 0, COUNT_OF(nonsense) - 1)];
        // The last step turns NaN into black, so a glow shows that there was none before it.
        m->emissive.y = 1;
        m->clearcoat.strength = m->clearcoat.strength > 0.5f ? 0.5f : m->clearcoat.strength;
        const triple light = radiance(*state, &c, NULL);
        assert_true(isfinite(light.v[0]) && isfinite(light.v[2]) && light.v[0] >= 0);
        assert_true(light.v[1] >= 0.5 && light.v[1] < 1e6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_index_of_refraction_is_as_specified),
        STAGE_TEST(specular_is_as_specified),
        STAGE_TEST(clearcoat_is_as_specified),
        STAGE_TEST(iridescence_is_as_specified),
        STAGE_TEST(anisotropy_is_as_specified),
        STAGE_TEST(transmission_is_as_specified),
        STAGE_TEST(a_volume_is_as_specified),
        STAGE_TEST(diffuse_transmission_is_as_specified),
        STAGE_TEST(specular_glossiness_is_as_specified),
        STAGE_TEST(sheen_is_as_specified),
        STAGE_TEST(all_layers_stack_as_specified),
        STAGE_TEST(white_layers_neither_gain_nor_lose_even_light),
        STAGE_TEST(a_film_over_white_gains_no_even_light),
        STAGE_TEST(a_metal_looks_the_same_in_either_workflow),
        STAGE_TEST(each_map_scales_its_factor_by_its_own_channel_and_placement),
        STAGE_TEST(the_coat_and_the_base_each_follow_their_own_normal_map),
        STAGE_TEST(factors_out_of_range_give_finite_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
