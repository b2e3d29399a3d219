// What the metallic-roughness shader reads. It works in "eye space": view space divided by a power
// of two that follows the projection, so that squared lengths stay within range at any scale.
#ifndef SCENE_PBR_UNIFORMS_H
#define SCENE_PBR_UNIFORMS_H

#include <rastrum/pbr.h>

enum { RSTI_SHADOW_SLOT = RST_MAP_EMISSIVE + 1, RSTI_PBR_SLOTS };

/// In place of a varying's index.
enum { RSTI_NO_VARYING = -1 };

/// Along each side of the square that filters a shadow.
enum { RSTI_SHADOW_TAPS = 4 };

typedef struct rsti_shadow_lookup {
    rst_mat4 to_map; ///< To texture coordinates and depth.
    rst_vec2 step;   ///< Between taps.
} rsti_shadow_lookup;

typedef struct rsti_pbr_light {
    bool directional;
    rst_vec3 color; ///< Times the intensity, over pi.
    rst_vec3 position;
    rst_vec3 backward; ///< Unit, against the way it shines.
    float inverse_range_squared;
    float cone_scale, cone_offset;
} rsti_pbr_light;

/// Texture coordinates that one or more maps share.
typedef struct rsti_pbr_coordinates {
    rst_semantic source;
    bool present;
    rst_vec2 u_axis, v_axis, offset;
} rsti_pbr_coordinates;

/// When a normal is turned round.
typedef enum rsti_flip {
    RSTI_FLIP_NEVER,
    RSTI_FLIP_CLOCKWISE,
    RSTI_FLIP_COUNTER_CLOCKWISE,
    RSTI_FLIP_AWAY, ///< For points and lines, which have no sides: when it points away.
} rsti_flip;

typedef struct rsti_pbr_uniforms {
    rst_mat4 to_clip, to_eye, normals_to_eye, tangents_to_eye;
    float handedness; ///< -1 if `to_eye` mirrors, otherwise 1.
    bool instanced, perspective, srgb_colors, lit, shadowed, studio;
    rsti_flip flip;

    // Where each varying starts. Texture coordinates come last, and are not interpolated.
    int32_t position, normal, tangent, color, first_uv, map_uv[RST_MAP_COUNT];
    int32_t coordinate_count;
    rsti_pbr_coordinates coordinates[RST_MAP_COUNT];

    rst_vec4 base_color;
    rst_vec3 emissive;
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    rst_alpha_mode alpha_mode;

    rst_vec3 environment, ambient;
    float gain;
    rst_tone_curve tone_curve;
    rsti_shadow_lookup shadow;
    float shadow_offset; ///< Along the normal, to keep a surface from shading itself.
    int32_t light_count;
    rsti_pbr_light lights[RST_MAX_PBR_LIGHTS]; ///< Last: a draw copies only those in use.
} rsti_pbr_uniforms;

RST_DECLARE_SHADER(rsti_pbr_shader);

/// For a rectangle given in eye space, with the shadow map in slot 0.
typedef struct rsti_floor_uniforms {
    rst_mat4 to_clip;
    rsti_shadow_lookup shadow;
    float darkness;
    rst_vec2 picture_size;
} rsti_floor_uniforms;

RST_DECLARE_SHADER(rsti_floor_shader);

#endif
