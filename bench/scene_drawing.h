// Draws a scene of scenes.h through the public API. It needs only rastrum::core.
#ifndef BENCH_SCENE_DRAWING_H
#define BENCH_SCENE_DRAWING_H

#include <rastrum/basic.h>
#include <scenes.h>

/// A scene's material in rastrum's terms. An alpha-tested one takes its fields from `effect`.
typedef struct drawing_material {
    rst_basic_effect effect;
    rst_state state;
} drawing_material;

/// What is prepared once. The arrays match the scene's.
typedef struct scene_drawing {
    const scn_scene *scene;
    rst_mesh **meshes;
    rst_texture **textures;
    drawing_material *materials;
} scene_drawing;

/// The layout of scn_vertex.
extern const rst_vertex_layout scene_layout;

/// Uploads meshes and textures. `scene` must outlive the drawing.
bool scene_drawing_create(scene_drawing *drawing, const scn_scene *scene, rst_error *error);

void scene_drawing_destroy(scene_drawing *drawing);

/// Draws the scene as it is posed, from the clear to the last pixel, into an image of its size.
bool scene_drawing_frame(scene_drawing *drawing, rst_context *context, rst_image image,
                         rst_error *error);

// ---- The steps of a frame, for variations on it -----------------------------------------------

/// The scene's clear colour and samples, with no target yet.
rst_pass_desc scene_pass(const scn_scene *scene);

/// Level 0 of a texture.
rst_image scene_texels(const scn_texture *texture);

rst_geometry scene_drawing_geometry(const scene_drawing *drawing, const scn_draw *draw);

/// Gives every material the scene's present camera.
void scene_drawing_aim(scene_drawing *drawing);

/// The draw's material, with the draw's world matrix.
drawing_material *scene_drawing_place(scene_drawing *drawing, const scn_draw *draw);

/// Records all of the scene's draws into the open pass.
void scene_drawing_record(scene_drawing *drawing, rst_context *context);

#endif
