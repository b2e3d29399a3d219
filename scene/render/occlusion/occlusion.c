#include "occlusion.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

// Times the mean of the surroundings.
#define BRIGHTEST_BOUNCE 32

// A picture of the opaque surfaces, in shadow, whose light then bounces.
static bool draw_first_light(rsti_occlusion_maps *maps, rst_context *context,
                             const rsti_queue *seen, const rsti_lights *lights, rst_error *error)
{
    const rsti_camera *camera = &maps->nearby.camera;
    const rst_mat4 projection = rsti_camera_projection(camera, true);
    rsti_lights unexposed = *lights;
    unexposed.effect.exposure = 0;
    rst_begin(context, &(rst_pass_desc){.color = maps->nearby.picture, .reverse_z = true});
    rsti_pbr_stage stage;
    rsti_stage_open(&stage, context, &camera->view, &projection);
    stage.occluder = (rsti_occluder){rsti_distant_occluders, maps};
    rsti_lights_stage(&unexposed, &RSTI_IDENTITY, &stage);
    rsti_queue_draw_solid(seen, context, &stage, &unexposed);
    return rst_end(context, error);
}

// The light that the camera sees, over what white surfaces that faced it would send.
static rst_vec3 mean_albedo(const rsti_occlusion_maps *maps)
{
    rst_vec3 white = {1e-30f, 1e-30f, 1e-30f};
    float total = 0;
    for (int32_t i = 0; i < maps->distant.count; i++) {
        const rsti_light_map *map = &maps->distant.maps[i];
        const float weight = map->area * rst_max(-map->toward.z, 0);
        white = rst_vec3_add(white, rst_vec3_multiply_scalar(map->backlight, weight));
        total += weight;
    }
    const rst_vec3 seen = rst_vec3_multiply_scalar(rsti_nearby_mean_light(&maps->nearby), total);
    return rst_vec3_min(rst_vec3_divide(seen, white), RST_VEC3_ONE);
}

bool rsti_occlusion_render(rsti_occlusion_maps *maps, rst_context *context,
                           const rst_render_settings *settings, const rsti_camera *camera,
                           const rsti_queue *seen, const rsti_lights *lights, rst_error *error)
{
    maps->occluder = (rsti_occluder){.data = maps};
    const bool shines = !rst_vec3_equals(lights->effect.environment, RST_VEC3_ZERO) ||
                        !rst_vec3_equals(lights->effect.ambient, RST_VEC3_ZERO);
    if (settings->quality == RST_QUALITY_DRAFT || settings->wireframe || !shines) return true;

    maps->has_soft_key = settings->studio > 0 && !settings->environment;
    maps->distant.count = 0;
    if (settings->quality == RST_QUALITY_BEST &&
        !rsti_distant_render(&maps->distant, context, settings, camera, seen, lights,
                             maps->has_soft_key, error))
        return false;
    const bool has_distant = maps->distant.count > 0;
    maps->has_nearby = false;
    maps->nearby.brightest = BRIGHTEST_BOUNCE * maps->distant.mean_light;
    if (!rsti_nearby_start(&maps->nearby, context, camera, seen, has_distant, error) ||
        (has_distant && !draw_first_light(maps, context, seen, lights, error)))
        return false;
    rsti_nearby_finish(&maps->nearby, context);
    if (has_distant) maps->albedo = mean_albedo(maps);
    maps->has_nearby = true;
    maps->occluder.variants = has_distant ? rsti_distant_occluders : rsti_nearby_occluders;
    return true;
}

void rsti_occlusion_release(rsti_occlusion_maps *maps, const rst_allocator *allocator)
{
    rsti_nearby_release(&maps->nearby, allocator);
    rsti_distant_release(&maps->distant, allocator);
}
