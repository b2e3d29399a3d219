// A surface as its shaders read it, with all that is constant over a draw worked out.
#ifndef EFFECTS_UNIFORMS_H
#define EFFECTS_UNIFORMS_H

#include "surface.h"

// The colours include the material's.
typedef struct rsti_light_uniforms {
    rst_vec3 to_light;
    float length_squared_plus_one;
    rst_vec3 diffuse, specular;
} rsti_light_uniforms;

typedef struct rsti_surface_uniforms {
    rsti_surface_features features;
    rsti_surface_varyings varyings;
    rsti_alpha_range alpha_range;
    uint8_t light_count;
    uint8_t specular_light_count; // These come first.

    rst_mat4 to_clip;
    rst_vec4 color; // Multiplies the vertex colour.
    rst_vec4 fog_plane;
    rst_vec3 fog_color;

    // Set only if lit.
    rst_vec3 normal_rows[3]; // World's inverse transpose, times some positive number.
    rst_vec3 to_eye_rows[4]; // From a position to the eye, in world space.
    rst_vec3 unlit;          // Ambient and emissive light.
    float half_power;
    float faint_cosine_squared; // Highlights dimmer than this are left out.
    rsti_light_uniforms lights[RST_DIRECTIONAL_LIGHTS];
    float reflection_amount, fresnel_factor;
    rst_vec3 reflection_specular;
} rsti_surface_uniforms;

typedef struct rsti_skinned_uniforms {
    rsti_surface_uniforms surface;
    rsti_skin skin;
} rsti_skinned_uniforms;

// The bytes of a skin that are in use.
size_t rsti_skin_size(const rsti_skin *skin);

// The shaders' `prepare` hooks.
void rsti_prepare_surface(const void *parameters, void *uniforms);
void rsti_prepare_skinned(const void *parameters, void *uniforms);

RST_DECLARE_SHADER(rsti_surface_shader);
RST_DECLARE_SHADER(rsti_plain_surface_shader); // Its pixels are texture times colour.
RST_DECLARE_SHADER(rsti_skinned_shader);

#endif
