// The five stock effects are selections from one list of features. Each describes its selection
// as a surface, and one set of shaders draws them all.
#ifndef EFFECTS_SURFACE_H
#define EFFECTS_SURFACE_H

#include <rastrum/matrix.h>
#include <rastrum/skinned.h>

#include <string.h>

typedef struct rsti_surface_features {
    bool vertex_color;
    bool texture;        // Slot 0.
    bool second_texture; // Slot 1.
    bool reflection;     // A cube map in slot 1.
    bool alpha_test;
    bool lit_per_pixel;

    // The functions below work out the rest.
    bool lit;
    bool specular;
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
    int16_t first, last, outside;
} rsti_alpha_range;

typedef struct rsti_surface_light {
    rst_vec3 direction, diffuse_color, specular_color;
} rsti_surface_light;

// What a run of draws has in common. Filling it takes no arithmetic, so the caller's thread does
// little and its floating-point mode has no say. It is compared by its bytes, and has no padding.
typedef struct rsti_surface {
    rst_mat4 view, projection;
    rsti_alpha_range alpha_range;
    rsti_surface_varyings varyings;
    rsti_surface_features features;
    uint8_t light_count, unused[2];
    rst_vec3 fog_color;
    float fog_start, fog_end;

    // Recorded only if lit.
    rst_vec3 specular_color; // With `reflection`, that of the cube map's alpha.
    float specular_power;
    float reflection_amount, fresnel_factor;
    rst_vec3 ambient_color;
    rsti_surface_light lights[RST_DIRECTIONAL_LIGHTS]; // Those that are enabled.
} rsti_surface;

// What each draw has of its own.
typedef struct rsti_surface_object {
    rst_mat4 world;
    rst_vec3 diffuse_color;
    float alpha;
    rst_vec3 emissive_color;
} rsti_surface_object;

// Only the first `count` bones are recorded.
typedef struct rsti_skin {
    uint32_t weights_per_vertex, count;
    rst_vec4 columns[3 * RST_SKINNED_MAX_BONES];
} rsti_skin;

typedef struct rsti_skinned_object {
    rsti_surface_object object;
    rsti_skin skin;
} rsti_skinned_object;

// One call of an effect.
typedef struct rsti_surface_draw {
    const char *name;
    const rst_geometry *geometry;
    const rst_state *state;
    rst_texture_slot textures[2]; // As far as the features use them.
} rsti_surface_draw;

// Initialisers for the fields that all five effects have: their defaults, and an object's copy.
#define RSTI_COMMON_DEFAULTS                                                                \
    .world = RST_MAT4_IDENTITY, .view = RST_MAT4_IDENTITY, .projection = RST_MAT4_IDENTITY, \
    .diffuse_color = {1, 1, 1}, .alpha = 1, .fog = {.end = 1}
#define RSTI_OBJECT_FIELDS(effect) \
    .world = (effect)->world, .diffuse_color = (effect)->diffuse_color, .alpha = (effect)->alpha

// Starts a surface with no features but fog. Setting the others in place spares the processor a
// stall, since it cannot forward several byte stores to one wider load.
static inline void rsti_surface_start(rsti_surface *surface, const rst_mat4 *view,
                                      const rst_mat4 *projection, const rst_fog *fog)
{
    surface->view = *view;
    surface->projection = *projection;
    const size_t start = offsetof(rsti_surface, alpha_range);
    memset((uint8_t *)surface + start, 0, offsetof(rsti_surface, ambient_color) - start);
    surface->features.fog = fog->enabled;
    if (!fog->enabled) return;
    surface->fog_color = fog->color;
    surface->fog_start = fog->start;
    surface->fog_end = fog->end;
}

// `specular_color` must be set first.
void rsti_surface_light_by(rsti_surface *surface, const rst_lighting *lighting);

rst_lighting rsti_default_lighting(void);

// Rejects the draw if either is NULL.
static inline bool rsti_check_effect(rst_context *context, const char *name, const void *effect,
                                     const rst_geometry *geometry)
{
    if (effect && geometry) return true;
    rst_reject_draw(context, RST_ERROR_ARGUMENT, "%s: %s is NULL", name,
                    effect ? "geometry" : "effect");
    return false;
}

// These complete the surface and record the draw, or reject it.
void rsti_draw_surface(rst_context *context, const rsti_surface_draw *draw, rsti_surface *surface,
                       const rsti_surface_object *object);
void rsti_draw_skinned_surface(rst_context *context, const rsti_surface_draw *draw,
                               rsti_surface *surface, const rsti_skinned_object *skinned);

#endif
