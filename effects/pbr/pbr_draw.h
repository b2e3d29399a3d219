// The metallic-roughness effect as the renderer calls it.
#ifndef SCENE_PBR_DRAW_H
#define SCENE_PBR_DRAW_H

#include "effects/affine.h"
#include "pbr_uniforms.h"

/// A camera as the shaders see it.
typedef struct rsti_eye {
    double unit;            ///< The length in the world of 1 in eye space.
    rsti_affine from_world; ///< To eye space.
    double to_clip[4][4];   ///< From eye space.
    bool perspective;
} rsti_eye;

rsti_eye rsti_make_eye(const rsti_affine *view, const rst_mat4 *projection);

/// `to_eye`, and then the projection.
rst_mat4 rsti_eye_to_clip(const rsti_eye *eye, const rsti_affine *to_eye);

/// Which faces a draw keeps.
typedef enum rsti_faces {
    RSTI_FACES_OF_MATERIAL,
    RSTI_FACES_FRONT,
    RSTI_FACES_BACK,
    RSTI_FACES_OF_STATE,
} rsti_faces;

/// What every draw from one camera under one lighting shares.
typedef struct rsti_pbr_stage {
    rsti_eye eye;
    rsti_pbr_uniforms uniforms;
    rst_texture *shadow_map;
} rsti_pbr_stage;

/// Takes the effect's lights, shadow, environment, exposure and tone curve.
void rsti_stage_lighting(rsti_pbr_stage *stage, const rst_pbr_effect *effect);

typedef struct rsti_pbr_object {
    const rsti_affine *world;
    const rst_material *material;
    rst_geometry geometry;
    rst_state state; ///< Final, but for the culling.
    rsti_faces faces;
    bool clockwise, srgb_colors;
    bool coverage_only; ///< Leaves out all that does not bear on which pixels are covered.
} rsti_pbr_object;

/// The geometry has a mesh or a layout.
void rsti_draw_pbr_object(rst_context *context, rsti_pbr_stage *stage,
                          const rsti_pbr_object *object);

static inline bool rsti_is_triangles(rst_primitive primitive)
{
    return primitive == RST_TRIANGLES || primitive == RST_TRIANGLE_STRIP;
}

#endif
