#include "lights.h"

#include <rastrum/quaternion.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

// From above the viewer's left shoulder, where the studio has its main lamp.
static rst_light key_light(const rst_render_settings *settings)
{
    const rsti_affine view = rsti_affine_from_mat4(&settings->view);
    rsti_affine camera = RSTI_IDENTITY;
    rsti_affine_invert(&view, &camera);
    rst_light light = rst_light_default(RST_LIGHT_DIRECTIONAL);
    light.direction =
        rst_dvec3_to_vec3(rsti_transform_direction((rst_dvec3){0.50, -0.66, -0.56}, &camera));
    light.intensity *= 0.8f * settings->studio;
    return light;
}

// Turns a panorama about its top, and then by the shortest way brings its top to `up`.
static rst_quat upright(rst_vec3 up, float turn)
{
    up = rst_vec3_normalize(up);
    const rst_quat tilt = up.y > -0.9999f ? rst_quat_normalize((rst_quat){up.z, 0, -up.x, 1 + up.y})
                                          : (rst_quat){1, 0, 0, 0};
    return rst_quat_concatenate(rst_quat_from_axis_angle(RST_VEC3_UNIT_Y, turn), tilt);
}

// False if its node is hidden.
static bool place_light(const rsti_store *store, const rst_scene_light *source, rst_light *light)
{
    *light = source->light;
    if (!rsti_is_index(source->node, store->scene.node_count)) return true;
    const rsti_node_state *node = &store->node_states[source->node];
    light->position =
        rst_dvec3_to_vec3(rsti_transform_point(rst_dvec3_from_vec3(light->position), &node->world));
    light->direction = rst_dvec3_to_vec3(rst_dvec3_normalize(
        rsti_transform_direction(rst_dvec3_from_vec3(light->direction), &node->world)));
    return node->shown;
}

static void limit_lights(rst_light *lights, size_t count, const rsti_store *store,
                         rst_context *context)
{
    const double limit = 0.75 * RST_PI;
    rst_dvec3 min, max;
    if (count == 0 || !rsti_world_box(store, context, &min, &max)) return;
    const rsti_affine box =
        rsti_affine_box((rst_box){rst_dvec3_to_vec3(min), rst_dvec3_to_vec3(max)}, &RSTI_IDENTITY);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += rsti_light_brightness(&lights[i], &box);
    for (size_t i = 0; total > limit && i < count; i++)
        lights[i].intensity = (float)(lights[i].intensity * (limit / total));
}

bool rsti_lights_gather(rsti_lights *lights, const rsti_store *store, rst_context *context,
                        const rst_render_settings *settings, rst_error *error)
{
    const rst_scene *scene = &store->scene;
    const rst_allocator *allocator = &rst_context_describe(context)->allocator;
    rst_light *list = rst_reserve(allocator, lights->lights, &lights->capacity,
                                  (size_t)scene->light_count + 1, sizeof *list, error);
    if (!list) return false;
    lights->lights = list;

    size_t count = 0;
    if (settings->studio > 0 && !settings->environment) list[count++] = key_light(settings);
    const size_t first_of_scene = count;
    for (int32_t i = 0; settings->scene_lights && i < scene->light_count; i++) {
        rst_light light;
        if (!place_light(store, &scene->lights[i], &light)) continue;
        const bool leads = count > 0 && light.type == RST_LIGHT_DIRECTIONAL &&
                           list[0].type != RST_LIGHT_DIRECTIONAL;
        if (leads) list[count] = list[0];
        list[leads ? 0 : count] = light;
        count++;
    }
    if (settings->limit_scene_lights)
        limit_lights(list + first_of_scene, count - first_of_scene, store, context);

    lights->count = count;
    lights->shadows = NULL;
    const float strength =
        settings->environment ? rst_exp2(settings->environment_exposure) : settings->studio;
    lights->effect =
        (rst_pbr_effect){.environment = {strength, strength, strength},
                         .panorama = settings->environment,
                         .panorama_rotation = upright(scene->up, settings->environment_rotation),
                         .ambient = settings->ambient,
                         .exposure = settings->exposure,
                         .tone_curve = settings->tone_curve};
    return !rsti_lights_overflow(lights) ||
           rsti_light_tree_build(&lights->tree, list + 1, count - 1, allocator, error);
}

void rsti_lights_stage(const rsti_lights *lights, const rsti_affine *box, rsti_pbr_stage *stage)
{
    rst_pbr_effect effect = lights->effect;
    effect.lights = lights->lights;
    effect.light_count = (uint32_t)lights->count;
    rst_light chosen[RST_MAX_PBR_LIGHTS];
    if (rsti_lights_overflow(lights)) {
        chosen[0] = lights->lights[0];
        effect.lights = chosen;
        effect.light_count =
            1 + rsti_light_tree_choose(&lights->tree, box, chosen + 1, RST_MAX_PBR_LIGHTS - 1);
    }
    rsti_stage_lighting(stage, &effect);
    if (lights->shadows) rsti_stage_shadows(stage, lights->shadows, lights->shadow_maps);
}

void rsti_lights_release(rsti_lights *lights, const rst_allocator *allocator)
{
    rst_free(allocator, lights->lights);
    rsti_light_tree_release(&lights->tree, allocator);
}
