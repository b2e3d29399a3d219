#include "glass.h"

#include "scratch.h"

#include <math.h>

#define MOST_PIXELS 0x1p22

static rsti_window backdrop_window(const rsti_camera *camera)
{
    const double scale = rsti_smaller(sqrt(MOST_PIXELS / camera->width / camera->height), 1);
    return (rsti_window){.width = (int32_t)ceil(camera->width * scale),
                         .height = (int32_t)ceil(camera->height * scale),
                         .scale = (float)scale};
}

static rst_pass_desc backdrop_pass(const rsti_glass *glass, rst_vec4 background, bool keep)
{
    return (rst_pass_desc){
        .targets = {{.texture = glass->picture, .clear = background, .keep = keep}},
        .depth_texture = glass->panes.count > 1 ? glass->depth : NULL,
        .keep_depth = keep,
        .reverse_z = true,
        .samples = 4};
}

// What stands before the glass is left out, or the glass would bend and blur it around itself.
static bool draw_all_but_glass(rsti_glass *glass, const rsti_view *view, const rsti_window *window,
                               rst_vec4 background, rst_error *error)
{
    const float *front = glass->panes.front;
    if (!rsti_layers_of_blended(&glass->blended, view, window, RSTI_CHOOSE_NO_GLASS, front, error))
        return false;
    const rst_pass_desc pass = backdrop_pass(glass, background, false);
    rst_begin(view->context, &pass);
    rsti_painter painter;
    rsti_view_open_painter(view, window, &painter);
    painter.choice = RSTI_CHOOSE_NO_GLASS;
    painter.stage.slab = (rsti_slab){front, NULL, window->width, window->height};
    rsti_paint_solid(&painter);
    rsti_floor_draw(&view->shadows.floor, &painter);
    rsti_paint_layers(&painter, &glass->blended);
    return rst_end(view->context, error);
}

// The pass samples the picture as it was before.
static bool draw_pane(rsti_glass *glass, const rsti_view *view, const rsti_window *window,
                      int32_t index, rst_error *error)
{
    const rst_pass_desc pass = backdrop_pass(glass, (rst_vec4){0, 0, 0, 0}, true);
    rst_begin(view->context, &pass);
    rsti_painter painter;
    rsti_view_open_painter(view, window, &painter);
    painter.choice = RSTI_CHOOSE_GLASS;
    painter.stage.backdrop = glass->picture;
    painter.stage.slab = rsti_layer_slab(&glass->panes, index);
    rsti_paint_solid(&painter);
    rsti_paint_blended(&painter);
    return rst_end(view->context, error);
}

bool rsti_glass_render(rsti_glass *glass, const rsti_view *view, rst_vec4 background,
                       rst_error *error)
{
    glass->backdrop = NULL;
    if (view->queue.glass_cost == 0) return true;
    const rsti_window window = backdrop_window(&view->camera);
    if (!rsti_layers_of_glass(&glass->panes, view, &window, error) ||
        !rsti_reserve_texture(&glass->picture, view->context,
                              (rst_texture_desc){.image = {NULL, window.width, window.height},
                                                 .format = RST_TEXTURE_RGBA16F,
                                                 .mipmaps = true},
                              error))
        return false;
    if (glass->panes.count > 1 &&
        !rsti_reserve_texture(&glass->depth, view->context,
                              (rst_texture_desc){.image = {NULL, window.width, window.height},
                                                 .format = RST_TEXTURE_DEPTH},
                              error))
        return false;
    if (!draw_all_but_glass(glass, view, &window, background, error)) return false;
    for (int32_t i = glass->panes.count - 1; i > 0; i--)
        if (!draw_pane(glass, view, &window, i, error)) return false;
    glass->backdrop = glass->picture;
    return true;
}

void rsti_glass_release(rsti_glass *glass, const rst_allocator *allocator)
{
    rst_texture_release(glass->picture);
    rst_texture_release(glass->depth);
    rsti_layers_release(&glass->panes, allocator);
    rsti_layers_release(&glass->blended, allocator);
}
