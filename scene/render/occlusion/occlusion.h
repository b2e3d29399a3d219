// What hides the surroundings from each point in view, and how much light that bounces.
#ifndef SCENE_OCCLUSION_H
#define SCENE_OCCLUSION_H

#include "distant.h"
#include "nearby.h"

typedef struct rsti_occlusion_maps {
    rsti_nearby nearby;
    rsti_distant distant;
    bool has_nearby;
    rst_vec3 albedo;   ///< With `has_nearby` and distant maps: the mean of what the camera sees.
    bool has_soft_key; ///< The first light stands for the studio's largest lamp.
    rsti_occluder occluder; ///< For a stage of the same camera. It points into this struct.
} rsti_occlusion_maps;

/// Runs the passes that the quality asks for. `maps` is all zeros or was rendered before, the
/// camera's planes are settled, and `seen` is its queue.
bool rsti_occlusion_render(rsti_occlusion_maps *maps, rst_context *context,
                           const rst_render_settings *settings, const rsti_camera *camera,
                           const rsti_queue *seen, const rsti_lights *lights, rst_error *error);

void rsti_occlusion_release(rsti_occlusion_maps *maps, const rst_allocator *allocator);

/// By instruction set. Their data is an rsti_occlusion_maps.
extern const rsti_occluder_code *const rsti_nearby_occluders[RST_ISA_COUNT];
extern const rsti_occluder_code *const rsti_distant_occluders[RST_ISA_COUNT];

#endif
