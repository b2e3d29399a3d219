// The .scene files that the CNA project's XNA oracle (github.com/openeggbert/cna) draws with real
// XNA: one `key=value` a line. The keys and their defaults are in description.c.
#ifndef XNA_DESCRIPTION_H
#define XNA_DESCRIPTION_H

#include <rastrum/rastrum.h>

typedef enum xna_effect { BASIC, ALPHA_TEST, DUAL_TEXTURE, ENVIRONMENT_MAP, SKINNED } xna_effect;

typedef enum xna_vertex_format {
    POSITION_COLOR,
    POSITION_TEXTURE,
    POSITION_NORMAL_TEXTURE,
    POSITION_DUAL_TEXTURE,
    POSITION_NORMAL_TEXTURE_WEIGHTS,
} xna_vertex_format;

typedef enum xna_sampler {
    LINEAR_CLAMP,
    LINEAR_WRAP,
    POINT_CLAMP,
    POINT_WRAP,
    POINT_MIRROR,
} xna_sampler;

typedef enum xna_flip { FLIP_NONE, FLIP_HORIZONTALLY, FLIP_VERTICALLY } xna_flip;

typedef struct xna_list {
    void *items;
    size_t count, capacity;
} xna_list;

// Holds every format; what a format lacks stays zero.
typedef struct xna_vertex {
    rst_vec3 position, normal;
    rst_color color;
    rst_vec2 uv, uv2;
    float bone_indices[4], bone_weights[4];
} xna_vertex;

typedef struct xna_sprite {
    rst_rect destination;
    rst_color tint;
    float depth;
    bool second_texture;
} xna_sprite;

typedef struct xna_texture {
    bool present;
    int32_t width, height;
    xna_list texels; // rst_color
} xna_texture;

// Each int32_t with a comment holds a value of that enum.
typedef struct xna_scene {
    int32_t width, height;
    rst_color clear;
    bool sprite_mode;
    xna_texture textures[2];

    int32_t primitive;      // rst_primitive
    int32_t cull;           // rst_cull
    int32_t texture_filter; // xna_sampler
    int32_t vertex_format;  // xna_vertex_format
    float depth_bias, slope_depth_bias;
    xna_list vertices; // xna_vertex

    int32_t effect; // xna_effect
    bool vertex_color, lit, per_pixel;
    rst_vec3 diffuse_color;
    rst_lighting lighting;
    rst_fog fog;
    int32_t alpha_function; // rst_compare
    int32_t reference_alpha;
    bool has_cube;
    int32_t cube_size;
    rst_color cube_color;
    float cube_amount, fresnel_factor;
    rst_vec3 cube_specular;
    int32_t weights_per_vertex;
    rst_vec3 bone_translations[3];

    int32_t sprite_sampler; // xna_sampler
    int32_t sprite_flip;    // xna_flip
    int32_t sprite_sort;    // rst_sprite_sort
    rst_rect sprite_destination, sprite_source;
    bool has_sprite_source;
    rst_color sprite_color;
    float sprite_rotation;
    rst_vec2 sprite_origin;
    xna_list sprites; // xna_sprite
} xna_scene;

// Free the scene whether or not this succeeds.
bool xna_scene_read(const char *path, xna_scene *scene, rst_error *error);
void xna_scene_free(xna_scene *scene);

// An RST_RGBA8 picture for rst_image_destroy; NULL pixels on failure.
rst_image xna_scene_draw(rst_context *context, const xna_scene *scene, rst_error *error);

#endif
