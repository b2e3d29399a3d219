#include "card.h"

void init_card(card *c)
{
    *c = (card){.layout = {sizeof(card_vertex),
                           {[RST_POSITION] = {RST_FLOAT3, offsetof(card_vertex, position)},
                            [RST_TEXCOORD] = {RST_FLOAT2, offsetof(card_vertex, uv)}}},
                .light = rst_light_default(RST_LIGHT_DIRECTIONAL),
                .effect = rst_pbr_effect_default()};
    for (int i = 0; i < 4; i++) {
        const float right = (float)(i & 1), up = (float)(i >> 1);
        c->vertices[i] = (card_vertex){.position = {8 * right - 4, 8 * up - 4, 0},
                                       .normal = {0, 0, 1},
                                       .tangent = {1, 0, 0, 1},
                                       .uv = {right, 1 - up},
                                       .uv1 = {1 - right, 1 - up}};
    }
    c->light.direction = (rst_vec3){-1, -2, -3};
    c->effect.view = rst_mat4_translation((rst_vec3){0, 0, -10});
    c->effect.projection = rst_mat4_orthographic(8, 8, 1, 20);
    c->effect.material.base_color = (rst_vec4){0.7f, 0.4f, 0.1f, 1};
    c->effect.lights = &c->light;
    c->effect.light_count = 1;
    c->effect.environment = RST_VEC3_ZERO;
    c->effect.tone_curve = RST_TONE_NONE;
}

void give_normals(card *c, rst_vec3 normal)
{
    c->layout.attributes[RST_NORMAL] = (rst_attribute){RST_FLOAT3, offsetof(card_vertex, normal)};
    for (int i = 0; i < 4; i++)
        c->vertices[i].normal = normal;
}

rst_geometry geometry_of(const card *c)
{
    return (rst_geometry){
        .layout = &c->layout, .vertices = RST_BYTES(c->vertices), .primitive = RST_TRIANGLE_STRIP};
}

bool try_draw(stage *s, const rst_pbr_effect *effect, rst_geometry geometry)
{
    rst_begin(s->context, &(rst_pass_desc){.color = {s->colors, SIDE, SIDE}});
    rst_draw_pbr(s->context, effect, &geometry, NULL);
    return rst_end(s->context, &s->error);
}

rst_color draw(stage *s, const card *c)
{
    if (!try_draw(s, &c->effect, geometry_of(c))) fail_msg("%s", s->error.message);
    return s->colors[MIDDLE][MIDDLE];
}

rst_material_map *set_map(card *c, rst_map_kind kind, const rst_color *texels, int32_t width,
                          int32_t height)
{
    rst_material_map *map = &c->effect.material.maps[kind];
    const bool srgb = rst_map_is_srgb(kind);
    map->texture =
        make_texture(texels, width, height, srgb ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8);
    map->sampler = RST_POINT_WRAP;
    return map;
}

void release_maps(card *c)
{
    for (int map = 0; map < RST_MAP_COUNT; map++)
        rst_texture_release(c->effect.material.maps[map].texture);
}

triple radiance(stage *s, const card *c, light_picture picture)
{
    light_picture own;
    if (!picture) picture = own;
    const rst_geometry geometry = geometry_of(c);
    rst_begin(s->context, &(rst_pass_desc){.color = {picture, SIDE, SIDE, 0, RST_RGBA32F}});
    rst_draw_pbr(s->context, &c->effect, &geometry, NULL);
    if (!rst_end(s->context, &s->error)) fail_msg("%s", s->error.message);
    return widen(rst_vec4_xyz(picture[MIDDLE][MIDDLE]));
}

void check_radiance(triple actual, triple expected, double share, const char *file, int line)
{
    for (int i = 0; i < 3; i++)
        check_near(actual.v[i], expected.v[i], share * greatest(expected) + 1e-5, file, line);
}
