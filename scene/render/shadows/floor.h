// The unseen floor under a scene, of which only the shadows show.
#ifndef SCENE_SHADOWS_FLOOR_H
#define SCENE_SHADOWS_FLOOR_H

#include "contact.h"
#include "scene/render/painter.h"

/// All zeros, or laid before.
typedef struct rsti_floor {
    bool is_there;
    rst_dvec3 up;
    double height;
    rsti_affine rectangle; ///< A flat box in the world, around all its shadows.

    /// How dark each kind of shadow is at most. Zero: there is none.
    float contact_darkness, cast_darkness;
    rsti_affine to_contact; ///< From the world to the contact shadow's texture coordinates.
    rsti_contact contact;

    /// Whoever draws the maps of the cast shadow fills these in.
    const rsti_shadow_set *set;
    rsti_shadow_run run;
    rst_texture *maps;
} rsti_floor;

/// Finds where the floor lies, if the settings ask for one and the camera is above it, and renders
/// its contact shadow. `casters` is a queue to work in.
bool rsti_floor_lay(rsti_floor *floor, rst_context *context, const rsti_store *store,
                    const rst_render_settings *settings, const rsti_camera *camera,
                    const rsti_lights *lights, rsti_queue *casters, rst_error *error);

/// Makes room for the shadow that an orthographic camera's light casts. False if it is too low.
bool rsti_floor_catch(rsti_floor *floor, const rsti_camera *light, float darkness);

void rsti_floor_draw(const rsti_floor *floor, const rsti_painter *painter);

/// For a rectangle given in eye space. The maps are in slot 0, and the contact shadow in slot 1.
typedef struct rsti_floor_uniforms {
    rst_mat4 to_clip, to_contact;
    const rsti_shadow_view *views;
    rsti_shadow_run run;
    float to_maps; ///< The scale from eye space to the space of the views.
    float contact_darkness, cast_darkness;
    rst_vec2 corner, size; ///< Of the whole picture, in the pass.
} rsti_floor_uniforms;

RST_DECLARE_SHADER(rsti_floor_shader);

#endif
