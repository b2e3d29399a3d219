// The five stock effects are selections from one list of features. Each describes its selection
// as a surface, and one set of shaders draws them all.
#ifndef EFFECTS_SURFACE_H
#define EFFECTS_SURFACE_H

#include <rastrum/matrix.h>
#include <rastrum/skinned.h>

typedef struct rsti_surface_features {
    bool vertex_color;
    bool texture;        // Slot 0.
    bool second_texture; // Slot 1.
    bool reflection;     // A cube map in slot 1.
    bool alpha_test;
    bool lit;
    bool lit_per_pixel;
    bool specular;

    // Drawing works out the rest.
    bool fog;
    bool instanced;
    bool folded; // The vertex stage finishes the colour, highlights and fog included.
} rsti_surface_features;

enum { RSTI_NO_VARYING = UINT8_MAX };

// Where each group of varyings starts. A texture's coordinates come first.
typedef struct rsti_surface_varyings {
    uint8_t second_uv, color, specular, normal, to_eye, reflection, reflectivity, fog;
} rsti_surface_varyings;

// A pixel survives if `first <= alpha <= last`, in bytes, or else if `outside`.
typedef struct rsti_alpha_range {
    int16_t first, last;
    bool outside;
} rsti_alpha_range;

// What a draw records. Filling it takes no arithmetic, so the caller's thread does little and its
// floating-point mode has no say.
typedef struct rsti_surface {
    rst_mat4 world; // First, as in the effects, because a repeated draw replaces it.
    rst_mat4 view, projection;
    rsti_surface_features features;
    rsti_surface_varyings varyings;
    rsti_alpha_range alpha_range;
    rst_vec3 diffuse_color, emissive_color;
    float alpha;
    rst_fog fog;

    // Recorded only if lit.
    rst_vec3 specular_color; // With `reflection`, that of the cube map's alpha.
    float specular_power;
    float reflection_amount, fresnel_factor;
    rst_lighting lighting;
} rsti_surface;

// Only the first `count` bones are recorded.
typedef struct rsti_skin {
    uint32_t weights_per_vertex, count;
    rst_vec4 columns[3 * RST_SKINNED_MAX_BONES];
} rsti_skin;

typedef struct rsti_skinned_surface {
    rsti_surface surface;
    rsti_skin skin;
} rsti_skinned_surface;

// Initialisers for the fields that all five effects have: their defaults, and a surface's copy.
#define RSTI_COMMON_DEFAULTS                                                                \
    .world = RST_MAT4_IDENTITY, .view = RST_MAT4_IDENTITY, .projection = RST_MAT4_IDENTITY, \
    .diffuse_color = {1, 1, 1}, .alpha = 1, .fog = {.end = 1}
#define RSTI_COMMON_FIELDS(effect)                                                        \
    .world = (effect)->world, .view = (effect)->view, .projection = (effect)->projection, \
    .diffuse_color = (effect)->diffuse_color, .alpha = (effect)->alpha, .fog = (effect)->fog

rst_lighting rsti_default_lighting(void);

// Whether any light makes a highlight on such a material.
bool rsti_has_highlights(const rst_lighting *lighting, rst_vec3 specular_color);

rst_attribute_format rsti_attribute_format_of(const rst_geometry *geometry, rst_semantic semantic);

// Rejects the draw if either is NULL.
bool rsti_check_effect(rst_context *context, const char *name, const void *effect,
                       const rst_geometry *geometry);

// False if the draw is no repeat, and needs a surface.
bool rsti_draw_surface_again(rst_context *context, const rst_repeat_desc *draw);

// These complete the surface and record the draw, or reject it.
void rsti_draw_surface(rst_context *context, rsti_surface *surface, const rst_repeat_desc *draw);
void rsti_draw_skinned_surface(rst_context *context, rsti_skinned_surface *skinned,
                               const rst_repeat_desc *draw);

#endif
