#include "view.h"
#include "levels.h"

static void fit_planes(rsti_view *view, const rst_box *subject)
{
    rsti_depth_range depths = view->queue.depths;
    rsti_narrow_to_subject(&depths, &view->camera, subject);
    if (view->shadows.floor.is_there) {
        const rsti_affine box =
            rsti_affine_multiply(&view->shadows.floor.rectangle, &view->camera.view);
        rsti_include_box(&depths, &box);
    }
    rsti_camera_fit(&view->camera, depths);
}

bool rsti_view_look(rsti_view *view, const rsti_store *store, const rst_render_settings *settings,
                    int32_t width, int32_t height, rst_error *error)
{
    rsti_camera *camera = &view->camera;
    return rsti_camera_init(camera, &settings->view, settings->lens, width, height, error) &&
           rsti_queue_fill(&view->queue, store, camera, settings, view->context, error) &&
           rsti_levels_choose(&view->queue, camera, settings->quality,
                              rsti_allocator_of(view->context), error);
}

bool rsti_view_prepare(rsti_view *view, const rsti_store *store,
                       const rst_render_settings *settings, int32_t width, int32_t height,
                       rst_error *error)
{
    rst_context *context = view->context;
    rsti_camera *camera = &view->camera;
    view->quality = settings->quality;
    view->shows_environment = settings->show_environment;
    if (!rsti_view_look(view, store, settings, width, height, error) ||
        !rsti_lights_gather(&view->lights, store, context, settings, error) ||
        !rsti_shadows_render(&view->shadows, context, settings, camera, &view->queue, &view->lights,
                             error))
        return false;
    fit_planes(view, settings->subject);
    return rsti_occlusion_render(&view->occlusion, context, settings, camera, &view->queue,
                                 &view->lights, error);
}

void rsti_view_open_painter(const rsti_view *view, const rsti_window *window, rsti_painter *painter)
{
    static const int32_t reflection_taps[] = {[RST_QUALITY_NORMAL] = 4, [RST_QUALITY_BEST] = 12};
    rsti_painter_open(painter, view->context, &view->queue, &view->camera, window);
    painter->lights = &view->lights;
    painter->stage.occluder = view->occlusion.occluder;
    painter->stage.anisotropy = RST_MAX_ANISOTROPY;
    painter->stage.reflection_taps = reflection_taps[view->quality];
    rsti_lights_stage(&view->lights, &RSTI_IDENTITY, &painter->stage);
}

void rsti_view_release(rsti_view *view)
{
    const rst_allocator *allocator = rsti_allocator_of(view->context);
    rsti_queue_release(&view->queue, allocator);
    rsti_lights_release(&view->lights, allocator);
    rsti_shadows_release(&view->shadows, allocator);
    rsti_occlusion_release(&view->occlusion, allocator);
}
