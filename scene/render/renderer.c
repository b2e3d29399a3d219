// The public face of the renderer, and the order of its passes.
#include "edges.h"
#include "levels.h"
#include "measures.h"
#include "picture.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>

#include <math.h>

struct rst_renderer {
    bool has_view, can_draw, has_edges;
    rsti_view view;
    rsti_picture picture;
    rsti_edges edges;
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

rst_renderer *rst_renderer_create(rst_context *context, rst_error *error)
{
    if (!context) {
        rst_fail(error, RST_ERROR_ARGUMENT, "a renderer needs a context");
        return NULL;
    }
    rst_renderer *renderer = rst_allocate(rsti_allocator_of(context), 1, sizeof *renderer, error);
    if (renderer) *renderer = (rst_renderer){.view.context = context};
    return renderer;
}

void rst_renderer_destroy(rst_renderer *renderer)
{
    if (!renderer) return;
    const rst_allocator *allocator = rsti_allocator_of(renderer->view.context);
    rsti_view_release(&renderer->view);
    rsti_picture_release(&renderer->picture, allocator);
    rsti_edges_release(&renderer->edges, allocator);
    rst_free(allocator, renderer);
}

// NULL if there is none.
static const char *input_fault(const rsti_store *store, const rst_render_settings *settings)
{
    if (!store || !settings) return "the scene or the settings are NULL";
    if (!rsti_is_up_to_date(store)) return "the scene needs a successful rst_scene_update";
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

static bool prepare_view(rst_renderer *r, const rst_scene *scene,
                         const rst_render_settings *settings, int32_t width, int32_t height,
                         rst_error *error)
{
    const rsti_store *store = rsti_const_store_of(scene);
    const char *fault = input_fault(store, settings);
    r->has_view = r->can_draw = false;
    if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "%s", fault);
    r->has_edges = settings->edges && !settings->wireframe;
    r->has_view = rsti_view_prepare(&r->view, store, settings, width, height, error);
    return r->has_view;
}

// ---- A whole picture --------------------------------------------------------------------------

static bool check_colors(rst_image image, const char *name, rst_error *error)
{
    if (!image.pixels) return true;
    if (!rst_image_check(image, name, error)) return false;
    const rst_format_info *format = rst_format_describe(image.format);
    return (format->color_target && format->channels == 4) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s cannot be %s", name, format->name);
}

// One of the target's images, or NULL if they are at fault.
static const rst_image *check_target(const rst_render_target *target, rst_error *error)
{
    const rst_image *images[] = {&target->color, &target->depth, &target->ids, &target->normals};
    const rst_image *first = NULL;
    bool alike = true;
    for (size_t i = 0; i < sizeof images / sizeof images[0]; i++) {
        if (!images[i]->pixels) continue;
        if (!first) first = images[i];
        alike &= images[i]->width == first->width && images[i]->height == first->height;
    }
    if (!first || !alike) {
        rst_fail(error, RST_ERROR_ARGUMENT, "%s",
                 first ? "the target's images differ in size" : "the target has no image");
        return NULL;
    }
    const bool sound = check_colors(target->color, "the target's color", error) &&
                       check_colors(target->normals, "the target's normals", error);
    return sound ? first : NULL;
}

static bool render_color(rst_renderer *r, const rst_render_target *target, rst_error *error)
{
    if (!target->color.pixels) return true;
    return rsti_picture_render(&r->picture, &r->view, target, error) &&
           (!r->has_edges || rsti_edges_render(&r->edges, &r->view, target->color, error));
}

bool rst_renderer_render(rst_renderer *renderer, const rst_scene *scene,
                         const rst_render_settings *settings, const rst_render_target *target,
                         rst_error *error)
{
    const rst_image *size = check_target(target, error);
    if (!size) return false;
    // Depths, ids and normals need no lighting.
    rst_render_settings unlit;
    if (settings && !target->color.pixels && (uint32_t)settings->quality <= RST_QUALITY_BEST) {
        unlit = *settings;
        unlit.quality = RST_QUALITY_DRAFT;
        settings = &unlit;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok = prepare_view(renderer, scene, settings, size->width, size->height, error) &&
                    render_color(renderer, target, error) &&
                    rsti_measures_render(&renderer->view, target, error);
    rst_float_mode_leave(mode);
    return ok;
}

// ---- A pass of the caller's -------------------------------------------------------------------

bool rst_renderer_prepare(rst_renderer *renderer, const rst_scene *scene,
                          const rst_render_settings *settings, int32_t width, int32_t height,
                          rst_error *error)
{
    const rsti_view *view = &renderer->view;
    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok = prepare_view(renderer, scene, settings, width, height, error) &&
                    rsti_picture_prepare(&renderer->picture, view, error) &&
                    (!renderer->has_edges || rsti_edges_prepare(&renderer->edges, view, error));
    rst_float_mode_leave(mode);
    renderer->can_draw = ok;
    return ok;
}

void rst_renderer_draw(rst_renderer *renderer)
{
    const rsti_view *view = &renderer->view;
    if (!renderer->can_draw) {
        rst_reject_draw(view->context, RST_ERROR_ARGUMENT, "the renderer has nothing prepared");
        return;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const rsti_window window = rsti_whole_window(&view->camera);
    rsti_picture_draw(&renderer->picture, view, &window);
    if (renderer->has_edges) rsti_edges_draw(&renderer->edges, view->context);
    rst_float_mode_leave(mode);
}

rst_mat4 rst_renderer_projection(const rst_renderer *renderer, bool reverse_z)
{
    if (!renderer->has_view) return RST_MAT4_IDENTITY;
    const rst_float_mode mode = rst_float_mode_enter();
    const rst_mat4 projection = rsti_camera_projection(&renderer->view.camera, reverse_z);
    rst_float_mode_leave(mode);
    return projection;
}

bool rst_renderer_finest_levels(rst_renderer *renderer, const rst_scene *scene,
                                const rst_render_settings *settings, int32_t width, int32_t height,
                                uint8_t (*levels)[RST_MAP_COUNT], rst_error *error)
{
    rsti_view *view = &renderer->view;
    const rsti_store *store = rsti_const_store_of(scene);
    const char *fault = input_fault(store, settings);
    renderer->has_view = renderer->can_draw = false;
    if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "%s", fault);
    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok = rsti_view_look(view, store, settings, width, height, error);
    if (ok) rsti_levels_report(&view->queue, settings->quality, levels);
    rst_float_mode_leave(mode);
    return ok;
}

rst_render_statistics rst_renderer_statistics(const rst_renderer *renderer)
{
    const rsti_queue *queue = &renderer->view.queue;
    if (!renderer->has_view) return (rst_render_statistics){0};
    return (rst_render_statistics){queue->solid.count + queue->blended.count, queue->culled};
}
