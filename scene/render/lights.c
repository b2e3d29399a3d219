#include "lights.h"

#include <rastrum/scalar.h>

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

// Roughly what a light gives to a box's surfaces.
static double brightness_at(const rst_light *light, const rsti_affine *box)
{
    const rst_vec3 color = light->color;
    const double intensity = (double)light->intensity * rst_max(rst_max(color.x, color.y), color.z);
    if (light->type == RST_LIGHT_DIRECTIONAL) return intensity;
    const rst_dvec3 offset = rst_dvec3_subtract(box->rows[3], rst_dvec3_from_vec3(light->position));
    const double distance = rst_dvec3_length(offset);
    const rst_dvec3 away = rst_dvec3_normalize(offset);
    const double reach = rsti_box_reach(box, away) - rst_dvec3_dot(box->rows[3], away);
    if (light->range > 0 && distance - reach > light->range) return 0;
    const double typical = rsti_larger(distance, rsti_affine_size(box) / 2);
    return typical > 0 ? intensity / (typical * typical) : 0;
}

static void limit_lights(rst_light *lights, size_t count, const rsti_store *store,
                         rst_context *context)
{
    const double limit = 0.75 * RST_PI;
    rst_dvec3 min, max;
    if (count == 0 || !rsti_scene_box(store, context, &RSTI_IDENTITY, &min, &max)) return;
    const rsti_affine box =
        rsti_affine_box((rst_box){rst_dvec3_to_vec3(min), rst_dvec3_to_vec3(max)}, &RSTI_IDENTITY);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += brightness_at(&lights[i], &box);
    for (size_t i = 0; total > limit && i < count; i++)
        lights[i].intensity = (float)(lights[i].intensity * (limit / total));
}

bool rsti_lights_gather(rsti_lights *lights, const rsti_store *store, rst_context *context,
                        const rst_render_settings *settings, rst_error *error)
{
    const rst_scene *scene = &store->scene;
    rst_light *list =
        rst_reserve(&rst_context_describe(context)->allocator, lights->lights, &lights->capacity,
                    (size_t)scene->light_count + 1, sizeof *list, error);
    if (!list) return false;
    lights->lights = list;

    size_t count = 0;
    if (settings->studio > 0) list[count++] = key_light(settings);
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
    lights->effect =
        (rst_pbr_effect){.environment = {settings->studio, settings->studio, settings->studio},
                         .ambient = settings->ambient,
                         .exposure = settings->exposure,
                         .tone_curve = settings->tone_curve};
    return true;
}

void rsti_lights_stage(const rsti_lights *lights, const rsti_affine *box, rsti_pbr_stage *stage)
{
    rst_light chosen[RST_MAX_PBR_LIGHTS];
    double brightness[RST_MAX_PBR_LIGHTS];
    uint32_t count = 0;
    for (size_t i = 0; i < lights->count; i++) {
        const double value = i == 0 ? INFINITY : brightness_at(&lights->lights[i], box);
        uint32_t place = count;
        if (count < RST_MAX_PBR_LIGHTS) {
            count++;
        } else {
            place = 1;
            for (uint32_t j = 2; j < count; j++)
                if (brightness[j] < brightness[place]) place = j;
            if (!(value > brightness[place])) continue;
        }
        chosen[place] = lights->lights[i];
        brightness[place] = value;
    }
    rst_pbr_effect effect = lights->effect;
    effect.lights = chosen;
    effect.light_count = count;
    rsti_stage_lighting(stage, &effect);
}
