#include "picture.h"

#include "scratch.h"

#include <rastrum/color.h>

bool rsti_picture_prepare(rsti_picture *picture, const rsti_view *view, rst_error *error)
{
    const rsti_window window = rsti_whole_window(&view->camera);
    return rsti_glass_render(&picture->glass, view, (rst_vec4){0, 0, 0, 0}, error) &&
           rsti_layers_of_blended(&picture->blended, view, &window, RSTI_CHOOSE_ALL, NULL, error);
}

void rsti_picture_draw(const rsti_picture *picture, const rsti_view *view,
                       const rsti_window *window)
{
    rsti_painter painter;
    rsti_view_open_painter(view, window, &painter);
    painter.stage.backdrop = picture->glass.backdrop;
    rsti_paint_solid(&painter);
    if (view->shows_environment)
        rsti_draw_background(view->context, &painter.stage,
                             &(rst_state){.viewport = window->viewport});
    rsti_floor_draw(&view->shadows.floor, &painter);
    rsti_paint_layers(&painter, &picture->blended);
}

static rst_vec4 linear_light(rst_color color)
{
    if (color.a == 0) return (rst_vec4){0, 0, 0, 0};
    const float whole = color.a, alpha = whole / 255;
    return (rst_vec4){rst_srgb_to_linear((float)color.r / whole) * alpha,
                      rst_srgb_to_linear((float)color.g / whole) * alpha,
                      rst_srgb_to_linear((float)color.b / whole) * alpha, alpha};
}

static bool holds_light(rst_pixel_format format)
{
    return format != RST_RGBA8 && format != RST_BGRA8;
}

// `color` says where the window's pixels go. Where nothing is blended, the shaders apply the tone
// curve themselves, which gives the same picture sooner.
static bool render_window(rsti_picture *picture, const rsti_view *view,
                          const rst_render_target *target, const rsti_window *window,
                          rst_color_target color, rst_error *error)
{
    if (!rsti_layers_of_blended(&picture->blended, view, window, RSTI_CHOOSE_ALL, NULL, error))
        return false;
    const rst_tone_uniforms tone = {view->lights.effect.tone_curve, target->background};
    rst_pass_desc pass = {
        .targets = {color}, .reverse_z = true, .samples = target->samples ? target->samples : 4};
    if (holds_light(target->color.format)) {
        pass.targets[0].clear = linear_light(target->background);
    } else if (view->queue.blended_cost == 0) {
        pass.clear = target->background;
    } else {
        pass.store_shader = rst_tone_shader();
        pass.store_uniforms = &tone;
        if (view->queue.has_unlit)
            pass.targets[1] = (rst_color_target){.image.format = RST_R8, .transient = true};
    }
    rst_begin(view->context, &pass);
    rsti_picture_draw(picture, view, window);
    return rst_end(view->context, error);
}

static rsti_window window_on(const rsti_camera *camera, rst_rect tile, int32_t scale)
{
    return (rsti_window){
        scale * tile.width,
        scale * tile.height,
        {-scale * tile.x, -scale * tile.y, scale * camera->width, scale * camera->height},
        (float)scale};
}

static bool render_tile(rsti_picture *picture, const rsti_view *view,
                        const rst_render_target *target, rst_rect tile, rst_error *error)
{
    const rsti_window window = window_on(&view->camera, tile, 1);
    return render_window(picture, view, target, &window,
                         (rst_color_target){.image = rst_image_crop(target->color, tile)}, error);
}

// Twice as wide and as high, so that the texture's second level is the tile.
static bool supersample_tile(rsti_picture *picture, const rsti_view *view,
                             const rst_render_target *target, rst_rect tile, rst_error *error)
{
    const rst_pixel_format wanted = target->color.format;
    const rst_texture_format format = wanted == RST_SRGB8   ? RST_TEXTURE_SRGB8
                                      : holds_light(wanted) ? RST_TEXTURE_RGBA32F
                                                            : RST_TEXTURE_RGBA8;
    const rsti_window window = window_on(&view->camera, tile, 2);
    return rsti_reserve_texture(&picture->fine, view->context,
                                (rst_texture_desc){.image = {NULL, window.width, window.height},
                                                   .format = format,
                                                   .mipmaps = true},
                                error) &&
           render_window(picture, view, target, &window,
                         (rst_color_target){.texture = picture->fine}, error) &&
           rst_texture_read(picture->fine, &(rst_texture_region){.level = 1},
                            rst_image_crop(target->color, tile), error);
}

bool rsti_picture_render(rsti_picture *picture, const rsti_view *view,
                         const rst_render_target *target, rst_error *error)
{
    const rsti_camera *camera = &view->camera;
    const rst_color behind = view->shows_environment ? (rst_color){0} : target->background;
    if (!rsti_glass_render(&picture->glass, view, linear_light(behind), error)) return false;

    const bool fine = view->quality == RST_QUALITY_BEST && target->samples != 1;
    if (!fine && view->queue.blended_cost == 0)
        return render_tile(picture, view, target, (rst_rect){0, 0, camera->width, camera->height},
                           error);
    const rsti_tiling tiling = rsti_tile_picture(camera, fine ? 2 : 1);
    for (int32_t i = 0; i < tiling.count; i++) {
        const rst_rect tile = rsti_tile_at(&tiling, i);
        if (!(fine ? supersample_tile : render_tile)(picture, view, target, tile, error))
            return false;
    }
    return true;
}

void rsti_picture_release(rsti_picture *picture, const rst_allocator *allocator)
{
    rsti_glass_release(&picture->glass, allocator);
    rsti_layers_release(&picture->blended, allocator);
    rst_texture_release(picture->fine);
}
