#include "occlusion.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

// Times the mean of the surroundings.
#define BRIGHTEST_BOUNCE 32
// Times the median distance in view.
#define SHADOWED_DEPTH 3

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

// Whether next to no light reaches a point in view space.
static bool is_enclosed(const rsti_distant *distant, rst_dvec3 point)
{
    const rst_vec3 scaled = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(point, 1 / distant->unit));
    float open = 0;
    for (int32_t i = 0; i < distant->count; i++) {
        const rsti_light_map *map = &distant->maps[i];
        const rst_vec3 at = rst_vec3_transform(scaled, map->to_map);
        const bool hidden =
            at.x >= 0 && at.x < (float)map->columns && at.y >= 0 && at.y < (float)map->rows &&
            at.z >
                (float)(map->texels[(int32_t)at.y * map->columns + (int32_t)at.x] & RSTI_DEEPEST);
        if (!hidden) open += map->area;
    }
    return open < 0.05f;
}

static bool cast_distant_shadows(rsti_occlusion_maps *maps, rst_context *context,
                                 const rst_render_settings *settings, const rsti_camera *camera,
                                 const rsti_queue *seen, const rsti_lights *lights,
                                 rst_error *error)
{
    // Maps that reached the horizon of a wide ground would be too coarse for what stands on it.
    rsti_camera nearer = *camera;
    if (camera->perspective)
        nearer.far_plane =
            rsti_smaller(camera->far_plane, SHADOWED_DEPTH * rsti_nearby_median(&maps->nearby));
    if (!rsti_distant_render(&maps->distant, context, settings, &nearer, seen, lights,
                             maps->has_soft_key, error))
        return false;
    // The studio goes wherever the camera does, so no wall shuts it out.
    if (maps->has_soft_key && camera->perspective &&
        is_enclosed(&maps->distant, (rst_dvec3){0, 0, -camera->near_plane}))
        maps->distant.count = 0;
    return true;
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
    maps->has_nearby = false;
    const bool best = settings->quality == RST_QUALITY_BEST;
    if (!rsti_nearby_start(&maps->nearby, context, camera, seen, best, error) ||
        (best && !cast_distant_shadows(maps, context, settings, camera, seen, lights, error)))
        return false;
    const bool has_distant = maps->distant.count > 0;
    maps->nearby.brightest = BRIGHTEST_BOUNCE * maps->distant.mean_light;
    if (has_distant && !draw_first_light(maps, context, seen, lights, error)) return false;
    // Without distant maps there is no light to gather, so the grid starts again as for `normal`.
    if (best && !has_distant &&
        !rsti_nearby_start(&maps->nearby, context, camera, seen, false, error))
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
