#include "occlusion/occlusion.h"
#include "shadow.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>

#include <math.h>

struct rst_renderer {
    rst_context *context;
    bool prepared, shows_environment;
    rsti_camera camera;
    rsti_queue queue;
    rsti_lights lights;
    rsti_shadows shadows;
    rsti_occlusion_maps occlusion;
};

rst_render_settings rst_render_settings_default(void)
{
    return (rst_render_settings){.view = RST_MAT4_IDENTITY,
                                 .lens = {.field_of_view = RST_PI / 6},
                                 .studio = 1,
                                 .scene_lights = true,
                                 .limit_scene_lights = true,
                                 .default_color = {200, 200, 200, 255},
                                 .point_size = 2,
                                 .floor = true};
}

static const rst_allocator *allocator_of(const rst_context *context)
{
    return &rst_context_describe(context)->allocator;
}

rst_renderer *rst_renderer_create(rst_context *context, rst_error *error)
{
    if (!context) {
        rst_fail(error, RST_ERROR_ARGUMENT, "a renderer needs a context");
        return NULL;
    }
    rst_renderer *renderer = rst_allocate(allocator_of(context), 1, sizeof *renderer, error);
    if (renderer) *renderer = (rst_renderer){.context = context};
    return renderer;
}

void rst_renderer_destroy(rst_renderer *renderer)
{
    if (!renderer) return;
    const rst_allocator *allocator = allocator_of(renderer->context);
    rsti_queue_release(&renderer->queue, allocator);
    rsti_shadows_release(&renderer->shadows, allocator);
    rsti_occlusion_release(&renderer->occlusion, allocator);
    rsti_lights_release(&renderer->lights, allocator);
    rst_free(allocator, renderer);
}

// NULL if there is none.
static const char *input_fault(const rsti_store *store, const rst_render_settings *settings)
{
    if (!store || !settings) return "the scene or the settings are NULL";
    if (!store->updated || store->failure.code != RST_OK)
        return "the scene needs a successful rst_scene_update";
    if (!(settings->studio >= 0 && isfinite(settings->studio)))
        return "the studio's strength must be finite and at least 0";
    if (!isfinite(settings->exposure)) return "the exposure is not finite";
    if ((uint32_t)settings->tone_curve > RST_TONE_ACES) return "the tone curve is unknown";
    if ((uint32_t)settings->quality > RST_QUALITY_BEST) return "the quality is unknown";
    if (!isfinite(settings->environment_rotation) || !isfinite(settings->environment_exposure))
        return "the environment's rotation or exposure is not finite";
    if (!(settings->point_size >= 0 && settings->point_size <= RST_MAX_POINT_SIZE))
        return "the point size is out of range";
    if (settings->floor_height && !isfinite(*settings->floor_height))
        return "the floor's height is not finite";
    return NULL;
}

static bool prepare(rst_renderer *r, const rsti_store *store, const rst_render_settings *settings,
                    int32_t width, int32_t height, rst_error *error)
{
    const char *fault = input_fault(store, settings);
    if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "%s", fault);
    if (!rsti_camera_init(&r->camera, &settings->view, settings->lens, width, height, error) ||
        !rsti_queue_fill(&r->queue, store, &r->camera, settings, r->context, error) ||
        !rsti_lights_gather(&r->lights, store, r->context, settings, error) ||
        !rsti_shadows_render(&r->shadows, r->context, store, settings, &r->camera, &r->lights,
                             error))
        return false;

    r->shows_environment = settings->show_environment;
    rsti_depth_range depths = r->queue.depths;
    rsti_narrow_to_subject(&depths, &r->camera, settings->subject);
    if (r->shadows.floor_darkness > 0) {
        const rsti_affine floor_box = rsti_affine_multiply(&r->shadows.floor, &r->camera.view);
        rsti_include_box(&depths, &floor_box);
    }
    rsti_camera_fit(&r->camera, depths);
    return rsti_occlusion_render(&r->occlusion, r->context, settings, &r->camera, &r->queue,
                                 &r->lights, error);
}

bool rst_renderer_prepare(rst_renderer *renderer, const rst_scene *scene,
                          const rst_render_settings *settings, int32_t width, int32_t height,
                          rst_error *error)
{
    const rst_float_mode mode = rst_float_mode_enter();
    renderer->prepared =
        prepare(renderer, rsti_const_store_of(scene), settings, width, height, error);
    rst_float_mode_leave(mode);
    return renderer->prepared;
}

void rst_renderer_draw(rst_renderer *renderer)
{
    rst_context *context = renderer->context;
    if (!renderer->prepared) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "the renderer has nothing prepared");
        return;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const rst_mat4 projection =
        rsti_camera_projection(&renderer->camera, rst_pass_describe(context).reverse_z);
    rsti_pbr_stage stage;
    rsti_stage_open(&stage, context, &renderer->camera.view, &projection);
    stage.occluder = renderer->occlusion.occluder;
    stage.anisotropy = RST_MAX_ANISOTROPY;
    rsti_lights_stage(&renderer->lights, &RSTI_IDENTITY, &stage);
    if (renderer->shows_environment) rsti_draw_background(context, &stage, NULL);
    rsti_queue_draw_solid(&renderer->queue, context, &stage, &renderer->lights);
    rsti_shadows_draw_floor(&renderer->shadows, context, &stage);
    rsti_queue_draw_blended(&renderer->queue, context, &stage, &renderer->lights);
    rst_float_mode_leave(mode);
}

rst_mat4 rst_renderer_projection(const rst_renderer *renderer, bool reverse_z)
{
    if (!renderer->prepared) return RST_MAT4_IDENTITY;
    const rst_float_mode mode = rst_float_mode_enter();
    const rst_mat4 projection = rsti_camera_projection(&renderer->camera, reverse_z);
    rst_float_mode_leave(mode);
    return projection;
}

rst_render_statistics rst_renderer_statistics(const rst_renderer *renderer)
{
    const rsti_queue *queue = &renderer->queue;
    if (!renderer->prepared) return (rst_render_statistics){0};
    return (rst_render_statistics){queue->solid.count + queue->blended.count, queue->culled};
}

static bool render_color(rst_renderer *renderer, const rst_render_target *target, rst_error *error)
{
    rst_begin(renderer->context,
              &(rst_pass_desc){.color = target->color,
                               .clear = target->background,
                               .reverse_z = true,
                               .samples = target->samples ? target->samples : 4});
    rst_renderer_draw(renderer);
    return rst_end(renderer->context, error);
}

// A pass of their own, since the colour's samples lie off the pixel centres.
static bool render_depth_and_ids(rst_renderer *renderer, const rst_render_target *target,
                                 rst_error *error)
{
    rst_context *context = renderer->context;
    const rst_float_mode mode = rst_float_mode_enter();
    rst_begin(context,
              &(rst_pass_desc){.depth = target->depth, .ids = target->ids, .reverse_z = true});
    rsti_queue_draw_coverage(&renderer->queue, context, &renderer->camera, false);
    const bool ok = rst_end(context, error);
    if (ok && target->depth.pixels) rsti_camera_distances(&renderer->camera, target->depth);
    rst_float_mode_leave(mode);
    return ok;
}

bool rst_renderer_render(rst_renderer *renderer, const rst_scene *scene,
                         const rst_render_settings *settings, const rst_render_target *target,
                         rst_error *error)
{
    const rst_image *images[] = {&target->color, &target->depth, &target->ids}, *first = NULL;
    for (int i = 0; i < 3; i++) {
        if (!images[i]->pixels) continue;
        if (!first) first = images[i];
        if (images[i]->width != first->width || images[i]->height != first->height)
            return rst_fail(error, RST_ERROR_ARGUMENT, "the target's images differ in size");
    }
    if (!first) return rst_fail(error, RST_ERROR_ARGUMENT, "the target has no image");

    const bool wants_data = target->depth.pixels || target->ids.pixels;
    return rst_renderer_prepare(renderer, scene, settings, first->width, first->height, error) &&
           (!target->color.pixels || render_color(renderer, target, error)) &&
           (!wants_data || render_depth_and_ids(renderer, target, error));
}
