#include "sight.h"

#include <math.h>

bool rsti_sight_render(rsti_sight *sight, rst_context *context, const rsti_camera *camera,
                       const rsti_queue *seen, rst_error *error)
{
    sight->camera = *camera;
    sight->camera.width = sight->camera.height = RSTI_SIGHT_SIDE;
    rsti_camera_fit(&sight->camera, seen->depths);
    const rst_image depth = {sight->distances, RSTI_SIGHT_SIDE, RSTI_SIGHT_SIDE, 0, RST_FLOAT32};
    rst_begin(context, &(rst_pass_desc){.depth = depth, .reverse_z = true});
    rsti_queue_draw_occluders(seen, context, &sight->camera);
    if (!rst_end(context, error)) return false;
    rsti_camera_distances(&sight->camera, depth);
    return true;
}

rst_dvec3 rsti_sight_point(const rsti_sight *sight, int32_t cell, double distance)
{
    const rsti_camera *camera = &sight->camera;
    const int32_t column = cell % RSTI_SIGHT_SIDE, row = cell / RSTI_SIGHT_SIDE;
    const double x = (2 * column + 1.0) / RSTI_SIGHT_SIDE - 1;
    const double y = 1 - (2 * row + 1.0) / RSTI_SIGHT_SIDE;
    const double scale = camera->perspective ? distance : 1;
    return (rst_dvec3){(camera->centre_x + x * camera->half_width) * scale,
                       (camera->centre_y + y * camera->half_height) * scale, -distance};
}

void rsti_sight_add_floor(rsti_sight *sight, const rsti_affine *floor)
{
    rsti_affine box = rsti_affine_multiply(floor, &sight->camera.view), to_floor;
    box.rows[2] =
        rst_dvec3_multiply_scalar(rst_dvec3_normalize(rst_dvec3_cross(box.rows[0], box.rows[1])),
                                  rst_dvec3_length(box.rows[0]));
    if (!rsti_affine_invert(&box, &to_floor)) return;
    const double step = rst_dvec3_length(box.rows[0]);
    for (int32_t cell = 0; cell < RSTI_SIGHT_CELLS; cell++) {
        if (sight->distances[cell] != 0) continue;
        const rst_dvec3 from = rsti_transform_point(rsti_sight_point(sight, cell, 0), &to_floor);
        const rst_dvec3 way = rst_dvec3_subtract(
            rsti_transform_point(rsti_sight_point(sight, cell, step), &to_floor), from);
        const double steps = -from.z / way.z;
        if (fabs(from.x + steps * way.x) <= 1 && fabs(from.y + steps * way.y) <= 1 &&
            (steps > 0 || !sight->camera.perspective))
            sight->distances[cell] = (float)(steps * step);
    }
}
