// Long random mixes of draws and clears.
#ifndef TESTS_RASTER_SCENE_H
#define TESTS_RASTER_SCENE_H

#include "fixture.h"

typedef struct scene_desc {
    uint64_t seed;
    int32_t width, height, steps;
    uint32_t largest_draw; ///< In primitives.
    /// Adds what the reference renderer lacks or might round otherwise: textures, clipping and
    /// sloping depths.
    bool rich;
    /// Leaves out multisampling, which does not last from one pass to the next.
    bool resumable;
    /// Adds colours beyond 0 to 1, and outputs and blending for further targets.
    bool for_any_targets;
} scene_desc;

typedef struct scene_step {
    drawing drawing; ///< A clear has no vertices.
    rst_clear_desc clear;
    rst_rect clear_rect;
    float clear_depth;
    rst_mesh *mesh; ///< Of the same vertices, scattered behind indices.
} scene_step;

typedef struct scene {
    scene_desc desc;
    rst_pass_desc pass; ///< Without images.
    scene_step *steps;
    rst_texture *textures[2];
} scene;

/// Ways to submit the same primitives.
typedef enum submission {
    AS_LOOSE_VERTICES,
    AS_MESHES,
    AS_INDEXED_VERTICES,
    AS_ARRAYS,
    AS_MESHES_AND_ARRAYS,
    AS_UPDATED_MESHES,
    AS_SINGLE_PRIMITIVES,
} submission;

scene scene_create(scene_desc desc);
void scene_destroy(scene s);

/// Records one step in the open pass.
void scene_submit(canvas *c, const scene_step *step, submission how);
/// Draws everything into the three images of a canvas of the scene's size. It asserts nothing, so
/// any thread may call it.
bool scene_render(const scene *s, canvas *c, submission how, rst_error *error);
/// A new canvas with the scene as one thread of the baseline instruction set draws it.
canvas *scene_picture(const scene *s);

#endif
