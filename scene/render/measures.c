#include "measures.h"

#include <string.h>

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
    if (target->depth.pixels) rsti_camera_distances(&view->camera, target->depth);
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
