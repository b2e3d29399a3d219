// A surface as its shaders read it, with all that is constant over a draw worked out.
#ifndef EFFECTS_UNIFORMS_H
#define EFFECTS_UNIFORMS_H

#include "surface.h"

typedef struct rsti_light_uniforms {
    rst_vec3 to_light;
    float length_squared_plus_one;
    rst_vec3 color;    // The light's own diffuse colour.
    rst_vec3 specular; // Times the material's.
} rsti_light_uniforms;

typedef struct rsti_surface_uniforms {
    // From the surface.
    const rsti_surface *surface;
    rsti_surface_features features;
    rsti_surface_varyings varyings;
    uint8_t light_count;
    uint8_t specular_light_count; // These come first.
    rst_vec3 fog_color;
    // Set only if lit.
    rst_vec3 eye;
    float half_power;
    float faint_cosine_squared; // Highlights dimmer than this are left out.
    rsti_light_uniforms lights[RST_DIRECTIONAL_LIGHTS];

    // From the object.
    rst_mat4 to_clip;
    rst_vec4 color; // Multiplies the vertex colour.
    rst_vec4 fog_plane;
    // Set only if lit.
    rst_vec3 normal_rows[3]; // World's inverse transpose, times some positive number.
    rst_vec3 to_eye_rows[4]; // From a position to the eye, in world space.
    rst_vec3 unlit;          // Ambient and emissive light.
    rst_vec3 diffuse[RST_DIRECTIONAL_LIGHTS]; // Each light's colour times the material's.
} rsti_surface_uniforms;

typedef struct rsti_skinned_uniforms {
    rsti_surface_uniforms surface;
    rsti_skin skin;
} rsti_skinned_uniforms;

// The bytes of a skin that are in use.
size_t rsti_skin_size(const rsti_skin *skin);

// The shaders' `prepare_shared` and `prepare` hooks.
void rsti_prepare_surface(const void *shared, void *uniforms);
void rsti_prepare_object(const void *parameters, void *uniforms);
void rsti_prepare_skinned(const void *parameters, void *uniforms);

RST_DECLARE_SHADER(rsti_surface_shader);
// Pixels that are a colour, a texel, or their product, and so need no uniforms.
RST_DECLARE_SHADER(rsti_colored_surface_shader);
RST_DECLARE_SHADER(rsti_textured_surface_shader);
RST_DECLARE_SHADER(rsti_tinted_surface_shader);
RST_DECLARE_SHADER(rsti_skinned_shader);

#endif
