// A card that fills the picture, for drawing one material.
#ifndef TESTS_PBR_CARD_H
#define TESTS_PBR_CARD_H

#include "tests/scene/stage.h"
#include "triple.h"

typedef struct card_vertex {
    rst_vec3 position, normal;
    rst_vec4 tangent, color;
    rst_vec2 uv, uv1;
} card_vertex;

typedef struct card {
    card_vertex vertices[4];
    rst_vertex_layout layout;
    rst_light light;
    rst_pbr_effect effect;
} card;

/// Seen along -Z without perspective, at 4 pixels to a unit. It has positions and the first
/// coordinates, one light from the upper right, and neither surroundings nor a tone curve.
void init_card(card *c);

void give_normals(card *c, rst_vec3 normal);
rst_geometry geometry_of(const card *c);
bool try_draw(stage *s, const rst_pbr_effect *effect, rst_geometry geometry);

/// Returns a pixel near the middle.
rst_color draw(stage *s, const card *c);

typedef rst_vec4 light_picture[SIDE][SIDE];

/// The same in linear light. `picture` may be NULL.
triple radiance(stage *s, const card *c, light_picture picture);

rst_material_map *set_map(card *c, rst_map_kind kind, const rst_color *texels, int32_t width,
                          int32_t height);
void release_maps(card *c);

/// Within a share of the expected colour's brightest channel, and a little more.
#define assert_radiance(actual, expected, share) \
    check_radiance(actual, expected, share, __FILE__, __LINE__)
void check_radiance(triple actual, triple expected, double share, const char *file, int line);

#endif
