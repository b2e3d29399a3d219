#include "measures.h"

#include <string.h>

/// Fewer are not worth another thread's while.
enum { PIXELS_PER_BAND = 1 << 15 };

typedef struct depth_bands {
    const rsti_camera *camera;
    rst_image depth;
    int32_t rows; ///< Of each.
} depth_bands;

static void measure_band(void *data, int32_t index)
{
    const depth_bands *bands = data;
    const rst_rect band = {0, index * bands->rows, bands->depth.width, bands->rows};
    rsti_camera_distances(bands->camera, rst_image_crop(bands->depth, band));
}

static void find_distances(const rsti_view *view, rst_image depth)
{
    depth_bands bands = {&view->camera, depth, PIXELS_PER_BAND / depth.width};
    rst_parallel_for(view->context, (depth.height + bands.rows - 1) / bands.rows, measure_band,
                     &bands);
}

// A pass of their own, since the colour's samples lie off the pixel centres.
bool rsti_measures_render(const rsti_view *view, const rst_render_target *target, rst_error *error)
{
    if (!target->depth.pixels && !target->ids.pixels && !target->normals.pixels) return true;
    rst_begin(view->context, &(rst_pass_desc){.color = target->normals,
                                              .depth = target->depth,
                                              .ids = target->ids,
                                              .reverse_z = true});
    const rsti_window window = rsti_whole_window(&view->camera);
    rsti_painter painter;
    rsti_painter_open(&painter, view->context, &view->queue, &view->camera, &window);
    rsti_paint_all_shapes(&painter, target->normals.pixels ? RSTI_PBR_SURFACE : RSTI_PBR_COVERAGE);
    if (!rst_end(view->context, error)) return false;
    if (target->depth.pixels) find_distances(view, target->depth);
    return true;
}

void rst_normals_unpack(void *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const rst_vec4 color = ((const rst_vec4 *)pixels)[i];
        const rst_vec3 normal = {2 * color.x - color.w, 2 * color.y - color.w,
                                 2 * color.z - color.w};
        memcpy((rst_vec3 *)pixels + i, &normal, sizeof normal);
    }
}
