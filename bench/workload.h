// What rastrum-bench times: a scene, drawn as it is or through some other feature.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "scene_drawing.h"

#include <rastrum/environment.h>
#include <rastrum/renderer.h>
#include <rastrum/text.h>

typedef struct workload workload;

/// Handles as many pixels or primitives as its scene does, so that their times compare directly.
/// All but the first three fields are optional.
typedef struct feature_case {
    const char *name;
    const char *scene;
    const char *description;
    const rst_state *state;     ///< Replaces that of every material.
    const rst_sampler *sampler; ///< Likewise.
    void (*prepare)(workload *work);
    /// Replaces each of the scene's draws.
    void (*draw)(workload *work, const drawing_material *material, const scn_draw *draw);
    void (*record)(workload *work); ///< Replaces all of them.
    void (*frame)(workload *work);  ///< Replaces the whole frame.
    /// It is timed beside the peer's drawing of the same, in twins/, and not beside its scene.
    bool has_twin;
} feature_case;

/// Each ends with a NULL name.
extern const feature_case effect_cases[], sprite_cases[], state_cases[], resource_cases[];
extern const feature_case target_cases[], texture_cases[], geometry_cases[], graph_cases[];

struct workload {
    const feature_case *feature;
    scn_scene scene;
    scene_drawing drawing;
    rst_context *context;
    rst_image image;
    rst_pass_desc pass;
    rst_error error;

    // For a case to fill, if it needs them. They are freed with the workload.
    rst_texture *texture;
    rst_sprite_batch *sprites;
    rst_font *font;
    rst_environment *environment;
    rst_scene *graph;
    rst_renderer *renderer;
    void *data; ///< From workload_allocate.
};

/// Prints each name, what it is measured beside, and its description.
void workload_list(void);

/// Builds the scene, which is no part of any timing. False for an unknown name.
bool workload_generate(workload *work, const char *name, uint32_t seed, float scale);

/// Creates the context and the target, and uploads the scene.
void workload_prepare(workload *work, const rst_context_desc *desc);

void workload_frame(workload *work);

/// Makes `work->image` the last frame in RGBA, wherever that was drawn.
void workload_fetch_picture(workload *work);

void workload_destroy(workload *work);

/// Unless `succeeded`, exits with the message in `work->error`.
void workload_require(const workload *work, bool succeeded);

/// Sets and returns `work->data`.
void *workload_allocate(workload *work, size_t count, size_t item_size);

rst_texture *workload_create_texture(workload *work, const rst_texture_desc *desc);

#endif
