// The metallic-roughness effect, against the glTF 2.0 specification's formulas in double precision.
#include "card.h"

static const triple toward_viewer = {{0, 0, 1}}, origin = {{0, 0, 0}};

// ---- The reference ----------------------------------------------------------------------------

// Appendix B, for one channel.
static double brdf(double color, double metallic, double roughness, triple n, triple v, triple l)
{
    const triple h = unit(combine(1, l, 1, v));
    const double a2 = pow(roughness, 4), nh = dot(n, h), nl = dot(n, l), nv = dot(n, v);
    const double d = a2 / (PI * pow(nh * nh * (a2 - 1) + 1, 2));
    const double visibility =
        1 / (fabs(nl) + sqrt(a2 + (1 - a2) * nl * nl)) / (fabs(nv) + sqrt(a2 + (1 - a2) * nv * nv));
    const double specular = d * visibility, schlick = pow(1 - fabs(dot(v, h)), 5);
    const double fresnel = 0.04 + 0.96 * schlick;
    const double dielectric = (1 - fresnel) * color / PI + fresnel * specular;
    const double metal = specular * (color + (1 - color) * schlick);
    return (1 - metallic) * dielectric + metallic * metal;
}

// KHR_lights_punctual. `l` receives the direction to the light.
static double irradiance(const rst_light *light, triple position, triple *l)
{
    const triple axis = unit(widen(light->direction));
    *l = combine(-1, axis, 0, axis);
    if (light->type == RST_LIGHT_DIRECTIONAL) return light->intensity;
    const triple offset = combine(1, widen(light->position), -1, position);
    const double distance = sqrt(dot(offset, offset));
    *l = unit(offset);
    double value = light->intensity / (distance * distance);
    if (light->range > 0) value *= fmax(1 - pow(distance / light->range, 4), 0);
    if (light->type == RST_LIGHT_POINT) return value;
    const double outer = cos((double)light->outer_cone), inner = cos((double)light->inner_cone);
    return value * pow(fmin(fmax((-dot(axis, *l) - outer) / (inner - outer), 0), 1), 2);
}

static void assert_shaded(rst_color actual, const rst_pbr_effect *e, triple position, triple normal,
                          triple to_eye)
{
    const rst_material *m = &e->material;
    double levels[3];
    for (int c = 0; c < 3; c++) {
        double sum = widen(m->emissive).v[c];
        for (uint32_t i = 0; i < e->light_count; i++) {
            triple l;
            const double light = irradiance(&e->lights[i], position, &l);
            sum += light * widen(e->lights[i].color).v[c] * fmax(dot(normal, l), 0) *
                   brdf(widen(rst_vec4_xyz(m->base_color)).v[c], m->metallic, m->roughness, normal,
                        to_eye, l);
        }
        levels[c] = srgb_level(sum * exp2((double)e->exposure));
    }
    assert_color_near(actual, levels[0], levels[1], levels[2], 255, 1);
}

// ---- Tests ------------------------------------------------------------------------------------

static rst_light random_light(random_state *random, rst_light_type type)
{
    rst_light light = rst_light_default(type);
    light.color = random_vec3(random, 0, 1);
    light.intensity = type == RST_LIGHT_DIRECTIONAL ? 1.5f : 30;
    light.position = rst_vec3_add(random_vec3(random, -2, 2), (rst_vec3){0, 0, 4});
    light.direction = rst_vec3_add(random_vec3(random, -1, 1), (rst_vec3){0, 0, -1.1f});
    light.range = (float)random_int(random, 0, 1) * 7;
    light.inner_cone = 0.3f;
    return light;
}

static void every_kind_of_light_follows_the_specification(void **state)
{
    stage *s = *state;
    random_state random = {1};
    for (int round = 0; round < 60; round++) {
        card c;
        init_card(&c);
        rst_light lights[3];
        for (int i = 0; i < 3; i++)
            lights[i] = random_light(&random, (rst_light_type)i);
        const rst_vec3 normal = rst_vec3_add(random_vec3(&random, -1, 1), (rst_vec3){0, 0, 2.2f});
        give_normals(&c, normal);
        c.effect.lights = lights;
        c.effect.light_count = 3;
        c.effect.projection = rst_mat4_perspective(0.8f, 0.8f, 1, 20);
        c.effect.exposure = random_float(&random, -1, 1);
        c.effect.material.base_color = rst_vec4_from_vec3(random_vec3(&random, 0, 1), 0.3f);
        c.effect.material.emissive = random_vec3(&random, 0, 0.05f);
        c.effect.material.metallic = (float)(round % 3) / 2;
        c.effect.material.roughness = random_float(&random, 0.08f, 1);
        draw(s, &c);
        for (int i = 0; i < SIDE * SIDE; i += 3) {
            const int x = i % SIDE, y = i / SIDE;
            const triple position = {{(x + 0.5) / 4 - 4, 4 - (y + 0.5) / 4, 0}};
            assert_shaded(s->colors[y][x], &c.effect, position, unit(widen(normal)),
                          unit(combine(10, toward_viewer, -1, position)));
        }
    }
}

static void missing_zero_and_broken_normals_are_flat(void **state)
{
    card c;
    init_card(&c);
    c.effect.world = rst_mat4_rotation_y(0.5f);
    const triple normal = {{sin(0.5), 0, cos(0.5)}};
    assert_shaded(draw(*state, &c), &c.effect, origin, normal, toward_viewer);
    give_normals(&c, RST_VEC3_ZERO);
    assert_shaded(draw(*state, &c), &c.effect, origin, normal, toward_viewer);
    give_normals(&c, (rst_vec3){NAN, 0, 1});
    assert_shaded(draw(*state, &c), &c.effect, origin, normal, toward_viewer);
}

static void normals_follow_the_inverse_transpose_of_world_and_instance(void **state)
{
    static const rst_vertex_layout layout = {48,
                                             {[RST_TRANSFORM0] = {RST_FLOAT4, 0},
                                              [RST_TRANSFORM1] = {RST_FLOAT4, 16},
                                              [RST_TRANSFORM2] = {RST_FLOAT4, 32}}};
    stage *s = *state;
    card c;
    init_card(&c);
    give_normals(&c, (rst_vec3){1, 1, 1});
    c.effect.world = rst_mat4_scale((rst_vec3){-2, 1, 0.5f});
    assert_shaded(draw(s, &c), &c.effect, origin, unit((triple){{-0.5, 1, 2}}), toward_viewer);

    const rst_vec4 columns[] = {{1, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 2, 0}};
    rst_geometry geometry = geometry_of(&c);
    geometry.instance_layout = &layout;
    geometry.instances = (rst_bytes)RST_BYTES(columns);
    assert_true(try_draw(s, &c.effect, geometry));
    assert_shaded(color_at(s, 0, 0), &c.effect, origin, unit((triple){{-0.5, 0.25, 1}}),
                  toward_viewer);
}

static void a_back_face_is_culled_or_lit_from_its_own_side(void **state)
{
    card c;
    init_card(&c);
    give_normals(&c, (rst_vec3){0, 0.6f, 0.8f});
    c.effect.clockwise = true;
    assert_color_near(draw(*state, &c), 0, 0, 0, 0, 0);
    // Wound against its normals, a two-sided face still gets the normal of the side in view.
    c.effect.material.two_sided = true;
    assert_shaded(draw(*state, &c), &c.effect, origin, (triple){{0, 0.6, 0.8}}, toward_viewer);

    c.effect.clockwise = false;
    c.effect.world = rst_mat4_rotation_y(RST_PI);
    assert_shaded(draw(*state, &c), &c.effect, origin, (triple){{0, -0.6, 0.8}}, toward_viewer);
    c.effect.material.two_sided = false;
    assert_color_near(draw(*state, &c), 0, 0, 0, 0, 0);
}

static void maps_multiply_their_factors(void **state)
{
    card c;
    init_card(&c);
    rst_material *m = &c.effect.material;
    m->metallic = 0.8f;
    m->roughness = 0.9f;
    m->emissive = (rst_vec3){0.1f, 0.2f, 2};
    set_map(&c, RST_MAP_BASE_COLOR, &(rst_color){200, 128, 255, 0}, 1, 1);
    set_map(&c, RST_MAP_METALLIC_ROUGHNESS, &(rst_color){10, 153, 102, 0}, 1, 1);
    set_map(&c, RST_MAP_EMISSIVE, &(rst_color){255, 128, 64, 0}, 1, 1);
    set_map(&c, RST_MAP_OCCLUSION, &(rst_color){0, 0, 0, 0}, 1, 1);
    const rst_color actual = draw(*state, &c);

    m->base_color.x *= (float)linear_value(200);
    m->base_color.y *= (float)linear_value(128);
    m->roughness *= 0.6f;
    m->metallic *= 0.4f;
    m->emissive.y *= (float)linear_value(128);
    m->emissive.z *= (float)linear_value(64);
    assert_shaded(actual, &c.effect, origin, toward_viewer, toward_viewer);
    release_maps(&c);
}

static void a_normal_map_leans_the_same_way_with_or_without_tangents(void **state)
{
    const double x = (204 / 127.5 - 1) / 2, y = (178 / 127.5 - 1) / 2, z = 230 / 127.5 - 1;
    for (int variant = 0; variant < 16; variant++) {
        const bool tangents = variant & 1, mirrored_uv = variant & 2, mirrored = variant & 4;
        const bool from_behind = variant & 8;
        card c;
        init_card(&c);
        give_normals(&c, RST_VEC3_UNIT_Z);
        set_map(&c, RST_MAP_NORMAL, &(rst_color){204, 178, 230, 255}, 1, 1);
        c.effect.material.normal_scale = 0.5f;
        c.effect.material.two_sided = true;
        if (tangents)
            c.layout.attributes[RST_TANGENT] =
                (rst_attribute){RST_FLOAT4, offsetof(card_vertex, tangent)};
        for (int i = 0; mirrored_uv && i < 4; i++) {
            c.vertices[i].uv = c.vertices[i].uv1;
            c.vertices[i].tangent = (rst_vec4){-1, 0, 0, -1};
        }
        c.effect.world = rst_mat4_scale((rst_vec3){mirrored ? -1 : 1, 1, from_behind ? -1 : 1});
        const double side = from_behind ? -1 : 1;
        const triple normal = {{(mirrored_uv != mirrored ? -x : x) * side, y * side, z}};
        assert_shaded(draw(*state, &c), &c.effect, origin, unit(normal), toward_viewer);
        release_maps(&c);
    }
}

static void unlit_texels_reach_the_screen_unchanged(void **state)
{
    stage *s = *state;
    rst_color texels[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        texels[i / SIDE][i % SIDE] = (rst_color){(uint8_t)i, (uint8_t)(i / 4), (uint8_t)~i, 255};
    card c;
    init_card(&c);
    c.effect.material = unlit_material(1, 1, 1, 1);
    c.effect.material.emissive = RST_VEC3_ONE;
    c.effect.exposure = 3;
    c.effect.tone_curve = RST_TONE_NEUTRAL;
    set_map(&c, RST_MAP_BASE_COLOR, texels[0], SIDE, SIDE);
    draw(s, &c);
    assert_memory_equal(s->colors, texels, sizeof texels);
    release_maps(&c);
}

static void coordinates_are_chosen_scaled_rotated_and_offset(void **state)
{
    stage *s = *state;
    rst_color texels[16];
    for (int i = 0; i < 16; i++)
        texels[i] = (rst_color){(uint8_t)(i % 4 * 80), (uint8_t)(i / 4 * 80), 0, 255};
    card c;
    init_card(&c);
    c.effect.material = unlit_material(1, 1, 1, 1);
    rst_material_map *map = set_map(&c, RST_MAP_BASE_COLOR, texels, 4, 4);
    map->uv_set = 1;
    map->scale = (rst_vec2){0.5f, 1};
    map->rotation = RST_PI_OVER_2;
    map->offset = (rst_vec2){0.3f, 0.8f};
    assert_color_near(draw(s, &c), 80, 240, 0, 255, 0);

    // The second set is (7/8, 1/8) here. Scaled: (7/16, 1/8). Turned: (1/8, -7/16).
    c.layout.attributes[RST_TEXCOORD1] = (rst_attribute){RST_FLOAT2, offsetof(card_vertex, uv1)};
    draw(s, &c);
    assert_color_near(color_at(s, -3, 3), 80, 80, 0, 255, 0);
    assert_color_near(color_at(s, 3, -3), 0, 160, 0, 255, 0);
    release_maps(&c);
}

static void alpha_modes_ignore_cut_or_blend(void **state)
{
    card c;
    init_card(&c);
    c.layout.attributes[RST_COLOR] = (rst_attribute){RST_FLOAT4, offsetof(card_vertex, color)};
    for (int i = 0; i < 4; i++)
        c.vertices[i].color = (rst_vec4){1, 0.5f, 0, 0.5f};
    c.effect.material = unlit_material(1, 1, 1, 0.5f);
    assert_color_near(draw(*state, &c), 63.75, srgb_level(0.5) / 4, 0, 63.75, 0.6);
    c.effect.material.alpha_mode = RST_ALPHA_MASK;
    assert_color_near(draw(*state, &c), 0, 0, 0, 0, 0);
    c.effect.material.alpha_cutoff = 0.25f;
    assert_color_near(draw(*state, &c), 255, srgb_level(0.5), 0, 255, 0.6);
    c.effect.material.alpha_mode = RST_ALPHA_OPAQUE;
    c.effect.srgb_colors = true;
    assert_color_near(draw(*state, &c), 255, 127.5, 0, 255, 0.6);
}

// Worked by hand from the curve's definition.
static void the_neutral_curve_has_a_toe_a_straight_part_and_a_shoulder(void **state)
{
    static const struct {
        rst_vec3 in;
        double out[3];
    } cases[] = {{{0.04f, 0.2f, 0.5f}, {0.01, 0.17, 0.47}},
                 {{0.2f, 0.5f, 0.79f}, {0.16, 0.46, 0.75}},
                 {{2.04f, 1.04f, 0.54f}, {0.961081, 0.545339, 0.337468}}};
    card c;
    init_card(&c);
    c.effect.light_count = 0;
    c.effect.tone_curve = RST_TONE_NEUTRAL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double *out = cases[i].out;
        c.effect.material.emissive = cases[i].in;
        assert_color_near(draw(*state, &c), srgb_level(out[0]), srgb_level(out[1]),
                          srgb_level(out[2]), 255, 0.6);
    }
}

static void white_neither_gains_nor_loses_even_light_until_occluded(void **state)
{
    card c;
    init_card(&c);
    c.effect.light_count = 0;
    c.effect.ambient = (rst_vec3){0.5f, 0.25f, 0.125f};
    c.effect.material = rst_material_default();
    for (int i = 0; i < 30; i++) {
        give_normals(&c, (rst_vec3){(float)(i % 3 * 2), 0, 1});
        c.effect.material.metallic = (float)(i % 2);
        c.effect.material.roughness = (float)(i % 5) / 4;
        assert_color_near(draw(*state, &c), srgb_level(0.5), srgb_level(0.25), srgb_level(0.125),
                          255, 0.6);
    }
    set_map(&c, RST_MAP_OCCLUSION, &(rst_color){51, 255, 255, 255}, 1, 1);
    c.effect.material.occlusion_strength = 0.5f;
    assert_near(draw(*state, &c).r, srgb_level(0.5 * 0.6), 0.6);
    release_maps(&c);
}

static void the_studio_leaves_no_side_of_any_metal_dark(void **state)
{
    random_state random = {2};
    card c;
    init_card(&c);
    c.effect.light_count = 0;
    c.effect.environment = RST_VEC3_ONE;
    c.effect.material.metallic = 1;
    for (int i = 0; i < 200; i++) {
        give_normals(&c, rst_vec3_add(random_vec3(&random, -1, 1), RST_VEC3_UNIT_Z));
        c.effect.material.roughness = (float)(i % 5) / 4;
        const rst_color color = draw(*state, &c);
        assert_true(color.r > 60 && color.r >= color.g && color.g >= color.b);
    }
}

static void lines_without_normals_show_their_colour_and_glow(void **state)
{
    stage *s = *state;
    const rst_vec3 ends[] = {{-4, -0.125f, 0}, {4, -0.125f, 0}};
    card c;
    init_card(&c);
    c.effect.material.emissive.z = 0.2f;
    assert_true(try_draw(s, &c.effect,
                         (rst_geometry){.layout = &rst_layout_p,
                                        .vertices = RST_BYTES(ends),
                                        .primitive = RST_LINES}));
    assert_color_near(s->colors[MIDDLE][MIDDLE], srgb_level(0.7), srgb_level(0.4), srgb_level(0.3),
                      255, 0.6);
}

static void bad_effects_are_reported(void **state)
{
    stage *s = *state;
    card c;
    init_card(&c);
    assert_false(try_draw(s, &(rst_pbr_effect){0}, geometry_of(&c)));
    assert_contains(s->error.message, "rst_pbr_effect_default");
    assert_false(try_draw(s, &c.effect, (rst_geometry){0}));
    c.effect.light_count = RST_MAX_PBR_LIGHTS + 1;
    assert_false(try_draw(s, &c.effect, geometry_of(&c)));
    assert_contains(s->error.message, "lights");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_kind_of_light_follows_the_specification),
        STAGE_TEST(missing_zero_and_broken_normals_are_flat),
        STAGE_TEST(normals_follow_the_inverse_transpose_of_world_and_instance),
        STAGE_TEST(a_back_face_is_culled_or_lit_from_its_own_side),
        STAGE_TEST(maps_multiply_their_factors),
        STAGE_TEST(a_normal_map_leans_the_same_way_with_or_without_tangents),
        STAGE_TEST(unlit_texels_reach_the_screen_unchanged),
        STAGE_TEST(coordinates_are_chosen_scaled_rotated_and_offset),
        STAGE_TEST(alpha_modes_ignore_cut_or_blend),
        STAGE_TEST(the_neutral_curve_has_a_toe_a_straight_part_and_a_shoulder),
        STAGE_TEST(white_neither_gains_nor_loses_even_light_until_occluded),
        STAGE_TEST(the_studio_leaves_no_side_of_any_metal_dark),
        STAGE_TEST(lines_without_normals_show_their_colour_and_glow),
        STAGE_TEST(bad_effects_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
