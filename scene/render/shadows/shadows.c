#include "shadows.h"

#include "aim.h"
#include "scene/render/scratch.h"
#include "sun.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>
#include <string.h>

enum { SMALLEST_MAP = 512, LARGEST_MAP = 4096 };
#define MOST_TEXELS 0x1.4p24 // In all maps together.
#define SOFTNESS 1.5f
#define KEY_DARKNESS 0.32f
#define SUN_DARKNESS 0.6f

// The maps to be drawn.
typedef struct plan {
    rsti_shadows *shadows;
    rst_context *context;
    const rst_render_settings *settings;
    const rsti_camera *camera;
    const rsti_queue *seen;
    bool has_sight;
    int32_t count;
    rsti_camera views[RSTI_MOST_SHADOW_VIEWS];
} plan;

// About a texel for each pixel of a picture that shows the whole scene.
static double usual_side(const rsti_camera *camera)
{
    const double side = rsti_larger(camera->width, camera->height);
    return rsti_smaller(rsti_larger(side, SMALLEST_MAP), LARGEST_MAP) * 1.0625;
}

// Whether a texel of the map might span several pixels.
static bool is_coarse(const plan *p, const rsti_camera *light)
{
    const rsti_camera *camera = p->camera;
    rsti_depth_range depths = p->seen->depths;
    rsti_narrow_to_subject(&depths, camera, p->settings->subject);
    const double pixel =
        camera->half_height / camera->height * (camera->perspective ? depths.nearest : 1);
    return light->half_width / usual_side(camera) > 2.5 * pixel;
}

static bool look_once(plan *p, rst_error *error)
{
    if (p->has_sight) return true;
    rsti_shadows *shadows = p->shadows;
    p->has_sight = rsti_sight_render(&shadows->sight, p->context, p->camera, p->seen, error);
    if (p->has_sight && shadows->floor.cast_darkness > 0)
        rsti_sight_add_floor(&shadows->sight, &shadows->floor.rectangle);
    return p->has_sight;
}

// A map of the whole scene, and finer ones where the camera looks closely. With a `darkness`, the
// shadow falls on the floor as well.
static bool plan_directional(plan *p, rst_vec3 direction, float darkness, rsti_shadow_run *run,
                             rst_error *error)
{
    rsti_camera *whole = &p->views[p->count];
    if (p->count + 1 + RSTI_MOST_CASCADES > RSTI_MOST_SHADOW_VIEWS ||
        !rsti_aim_along(whole, p->seen->store, p->context, p->settings->subject, direction))
        return true;
    const bool on_floor = darkness > 0 && rsti_floor_catch(&p->shadows->floor, whole, darkness);
    *run = (rsti_shadow_run){p->count, 1};
    if (is_coarse(p, whole)) {
        if (!look_once(p, error)) return false;
        run->count += rsti_aim_cascades(whole + 1, whole, &p->shadows->sight);
    }
    p->count += run->count;
    if (on_floor) p->shadows->floor.run = *run;
    return true;
}

// At the best quality all the surroundings cast shadows on the scene, so these maps serve only the
// floor.
static bool plan_sun(plan *p, const rsti_sun *sun, rst_error *error)
{
    rsti_shadow_set *set = &p->shadows->set;
    const bool on_scene = p->settings->quality != RST_QUALITY_BEST;
    if (sun->share == 0 || !(on_scene || p->shadows->floor.is_there)) return true;
    const rst_dvec3 toward =
        rsti_transform_direction(rst_dvec3_from_vec3(sun->toward), &p->camera->view);
    set->sun = (rsti_pbr_light){.type = RST_LIGHT_DIRECTIONAL,
                                .color = rst_vec3_multiply_scalar(sun->irradiance, 1 / RST_PI),
                                .backward = rst_dvec3_to_vec3(rst_dvec3_normalize(toward))};
    rsti_shadow_run unused;
    return plan_directional(p, rst_vec3_negate(sun->toward), sun->share * SUN_DARKNESS,
                            on_scene ? &set->sun_run : &unused, error);
}

// The floor shows one cast shadow: the sun's, or else the first light's.
static bool plan_main_lights(plan *p, const rsti_lights *lights, rst_error *error)
{
    const rsti_sun sun =
        rsti_find_sun(&lights->effect, rst_vec3_normalize(p->seen->store->scene.up));
    if (!plan_sun(p, &sun, error)) return false;
    if (lights->count == 0 || lights->lights[0].type != RST_LIGHT_DIRECTIONAL) return true;
    return plan_directional(p, lights->lights[0].direction, sun.share > 0 ? 0 : KEY_DARKNESS,
                            &p->shadows->set.runs[0], error);
}

// Those that neither have maps yet nor, as a first directional light does, get them with the
// surroundings'.
static bool plan_other_lights(plan *p, const rsti_lights *lights, rst_error *error)
{
    rst_dvec3 min, max;
    const size_t first = lights->count > 0 && lights->lights[0].type == RST_LIGHT_DIRECTIONAL;
    if (first >= lights->count || rsti_lights_overflow(lights) ||
        !rsti_subject_box(p->seen->store, p->context, p->settings->subject, &RSTI_IDENTITY, &min,
                          &max))
        return true;
    const rst_dvec3 half = rst_dvec3_multiply_scalar(rst_dvec3_subtract(max, min), 0.5);
    for (size_t i = first; i < lights->count; i++) {
        const rst_light *light = &lights->lights[i];
        rsti_shadow_run *run = &p->shadows->set.runs[i];
        if (light->type == RST_LIGHT_DIRECTIONAL) {
            if (!plan_directional(p, light->direction, 0, run, error)) return false;
        } else if (p->count + RSTI_MOST_LAMP_VIEWS <= RSTI_MOST_SHADOW_VIEWS) {
            *run = (rsti_shadow_run){p->count, rsti_aim_lamp(&p->views[p->count], light,
                                                             rst_dvec3_add(min, half),
                                                             rst_dvec3_length(half))};
            p->count += run->count;
        }
    }
    return true;
}

static rsti_shadow_view view_of(const rsti_camera *light, const rsti_camera *camera, double unit)
{
    const rst_mat4 projection = rsti_camera_projection(light, false);
    const rsti_eye eye = rsti_make_eye(&light->view, &projection);
    const rsti_affine from_world = rsti_affine_scaled(&camera->view, 1 / unit);
    rsti_affine to_eye = RSTI_IDENTITY;
    rsti_affine_invert(&from_world, &to_eye);
    to_eye = rsti_affine_multiply(&to_eye, &eye.from_world);
    const rst_mat4 to_clip = rsti_eye_to_clip(&eye, &to_eye);
    rsti_shadow_view view = rsti_shadow_view_of(&to_clip, light->width, light->height, SOFTNESS);
    view.reach -= (SOFTNESS + 1) / (float)light->width;
    return view;
}

// A lamp often sits within a bulb, so its light passes out through the backs of one-sided faces.
static bool draw_map(const plan *p, int32_t layer, rst_error *error)
{
    rsti_shadows *shadows = p->shadows;
    const rsti_camera *light = &p->views[layer];
    if (!rsti_queue_fill(&shadows->casters, p->seen->store, light, p->settings, p->context, error))
        return false;
    rst_begin(p->context, &(rst_pass_desc){.depth_texture = shadows->maps, .layer = layer});
    const rsti_window window = rsti_whole_window(light);
    rsti_painter painter;
    rsti_painter_open(&painter, p->context, &shadows->casters, light, &window);
    painter.choice = RSTI_CHOOSE_NO_GLASS;
    painter.both_sides = !light->perspective;
    rsti_paint_all_shapes(&painter, RSTI_PBR_COVERAGE);
    return rst_end(p->context, error);
}

static bool draw_maps(plan *p, rst_error *error)
{
    rsti_shadows *shadows = p->shadows;
    const bool fine = p->has_sight || p->settings->quality == RST_QUALITY_BEST;
    const int32_t side =
        (int32_t)rsti_smaller(usual_side(p->camera) * (fine ? 2 : 1), sqrt(MOST_TEXELS / p->count));
    if (!rsti_reserve_texture(&shadows->maps, p->context,
                              (rst_texture_desc){.image = {NULL, side, side},
                                                 .format = RST_TEXTURE_DEPTH,
                                                 .layers = p->count},
                              error))
        return false;
    shadows->set.unit = rsti_power_of_two(p->views[0].far_plane);
    for (int32_t i = 0; i < p->count; i++) {
        p->views[i].width = p->views[i].height = side;
        shadows->set.views[i] = view_of(&p->views[i], p->camera, shadows->set.unit);
        if (!draw_map(p, i, error)) return false;
    }
    return true;
}

bool rsti_shadows_render(rsti_shadows *shadows, rst_context *context,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         const rsti_queue *seen, rsti_lights *lights, rst_error *error)
{
    if (!rsti_floor_lay(&shadows->floor, context, seen->store, settings, camera, lights,
                        &shadows->casters, error))
        return false;
    const bool all = settings->quality == RST_QUALITY_BEST && !settings->wireframe;
    if (!settings->shadows && !all) return true;
    plan p = {shadows, context, settings, camera, seen};
    memset(shadows->set.runs, 0, sizeof shadows->set.runs);
    shadows->set.sun_run.count = 0;
    if ((settings->shadows && !plan_main_lights(&p, lights, error)) ||
        (all && !plan_other_lights(&p, lights, error)))
        return false;
    if (p.count == 0) return true;
    if (!draw_maps(&p, error)) return false;
    lights->shadows = shadows->floor.set = &shadows->set;
    lights->shadow_maps = shadows->floor.maps = shadows->maps;
    return true;
}

void rsti_shadows_release(rsti_shadows *shadows, const rst_allocator *allocator)
{
    rst_texture_release(shadows->maps);
    rsti_contact_release(&shadows->floor.contact, allocator);
    rsti_queue_release(&shadows->casters, allocator);
}
