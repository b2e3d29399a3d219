// The PBR effect as the renderer calls it.
#ifndef EFFECTS_PBR_DRAW_H
#define EFFECTS_PBR_DRAW_H

#include "uniforms.h"

/// What hides the surroundings, and bounces light. See occluder.h.
typedef struct rsti_occluder {
    const rsti_occluder_code *const *variants; ///< NULL: nothing does.
    const void *data;                          ///< Borrowed until rst_end.
} rsti_occluder;

/// What every draw from one camera under one lighting shares.
typedef struct rsti_pbr_stage {
    // These start as zeros, and may change from draw to draw.
    int32_t anisotropy; ///< For the samplers that leave theirs at zero, which it sharpens too.
    /// From 2 up, a panorama's reflections get their true shape: smooth ones from this many
    /// lookups, rough ones from 32 patches of it or, from 8 up, 128. Anisotropic materials always
    /// do.
    int32_t reflection_taps;
    rsti_occluder occluder;
    /// What glass shows: this camera's picture of what lies behind it, of any size, with mipmaps,
    /// as a float target holds it. Where it is transparent or NULL, glass shows the surroundings.
    rst_texture *backdrop;
    rsti_slab slab;

    int32_t samples;
    rst_texture *shadow_map;
    rsti_pbr_shared shared;
} rsti_pbr_stage;

/// Starts a stage, without any light, for the open pass. If that has a float target or a store
/// shader it receives linear light, after exposure and before the tone curve.
void rsti_stage_open(rsti_pbr_stage *stage, const rst_context *context, const rsti_affine *view,
                     const rst_mat4 *projection);

/// Takes the effect's lights, shadow, surroundings, exposure and tone curve.
void rsti_stage_lighting(rsti_pbr_stage *stage, const rst_pbr_effect *effect);

/// Gives the stage's lights these shadows instead. The set is borrowed until rst_end.
void rsti_stage_shadows(rsti_pbr_stage *stage, const rsti_shadow_set *set, rst_texture *maps);

/// For a map of that size, which `to_clip` was drawn with. `softness` is as in rst_shadow.
rsti_shadow_view rsti_shadow_view_of(const rst_mat4 *to_clip, int32_t width, int32_t height,
                                     float softness);

/// Draws the stage's surroundings at the far plane. `state` may be NULL.
void rsti_draw_background(rst_context *context, const rsti_pbr_stage *stage,
                          const rst_state *state);

/// Which faces a draw keeps.
typedef enum rsti_faces {
    RSTI_FACES_OF_MATERIAL,
    RSTI_FACES_FRONT,
    RSTI_FACES_BACK,
    RSTI_FACES_OF_STATE,
} rsti_faces;

typedef struct rsti_pbr_object {
    const rsti_affine *world;
    const rst_material *material;
    rst_geometry geometry;
    rst_state state; ///< Final, but for the culling and alpha to coverage.
    rsti_faces faces;
    bool clockwise, srgb_colors;
    rsti_pbr_output output;
    float blend_cutoff; ///< With any output but light, a blended material is cut at this alpha.
    const uint8_t *finest_levels; ///< Optional, by map: no finer ones are sampled.
} rsti_pbr_object;

/// The geometry has a mesh or a layout.
void rsti_draw_pbr_object(rst_context *context, rsti_pbr_stage *stage,
                          const rsti_pbr_object *object);

/// Whether what lies behind the material shows through it by the backdrop.
static inline bool rsti_is_glass(const rst_material *material)
{
    return material->transmission > 0 && !material->unlit;
}

static inline bool rsti_is_triangles(rst_primitive primitive)
{
    return primitive == RST_TRIANGLES || primitive == RST_TRIANGLE_STRIP;
}

#endif
