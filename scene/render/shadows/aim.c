#include "aim.h"

#include <rastrum/scalar.h>

#include <math.h>

#define WITH_BORDER 1.0625

bool rsti_subject_box(const rsti_store *store, rst_context *context, const rst_box *subject,
                      const rsti_affine *space, rst_dvec3 *min, rst_dvec3 *max)
{
    if (!rsti_scene_box(store, context, space, min, max)) return false;
    if (subject) {
        const rsti_affine box = rsti_affine_box(*subject, space);
        min->x = rsti_larger(min->x, -rsti_box_reach(&box, (rst_dvec3){-1, 0, 0}));
        min->y = rsti_larger(min->y, -rsti_box_reach(&box, (rst_dvec3){0, -1, 0}));
        min->z = rsti_larger(min->z, -rsti_box_reach(&box, (rst_dvec3){0, 0, -1}));
        max->x = rsti_smaller(max->x, rsti_box_reach(&box, (rst_dvec3){1, 0, 0}));
        max->y = rsti_smaller(max->y, rsti_box_reach(&box, (rst_dvec3){0, 1, 0}));
        max->z = rsti_smaller(max->z, rsti_box_reach(&box, (rst_dvec3){0, 0, 1}));
    }
    const rst_dvec3 extent = rst_dvec3_subtract(*max, *min);
    return extent.x >= 0 && extent.y >= 0 && extent.z >= 0 &&
           isfinite(extent.x + extent.y + extent.z);
}

static rsti_affine view_along(rst_dvec3 eye, rst_dvec3 direction, rst_dvec3 up)
{
    const rsti_affine frame = rsti_affine_frame(eye, rst_dvec3_multiply_scalar(direction, -1), up);
    rsti_affine view = RSTI_IDENTITY;
    rsti_affine_invert(&frame, &view);
    return view;
}

bool rsti_aim_along(rsti_camera *light, const rsti_store *store, rst_context *context,
                    const rst_box *subject, rst_vec3 direction)
{
    rsti_affine view = view_along((rst_dvec3){0, 0, 0}, rst_dvec3_from_vec3(direction),
                                  rst_dvec3_from_vec3(store->scene.up));
    rst_dvec3 min, max;
    if (!rsti_subject_box(store, context, subject, &view, &min, &max)) return false;
    const double half = rsti_larger(max.x - min.x, max.y - min.y) / 2 * WITH_BORDER;
    const double half_depth = (max.z - min.z) / 2 + half / 8;
    view.rows[3] = rst_dvec3_multiply_scalar(rst_dvec3_add(min, max), -0.5);
    *light = (rsti_camera){.view = view,
                           .half_width = half,
                           .half_height = half,
                           .near_plane = -half_depth,
                           .far_plane = half_depth};
    return isnormal(half);
}

// ---- Cascades ---------------------------------------------------------------------------------

// The part of `whole` around the points that are seen within a distance, and what may lie between
// them and their neighbours. It has no width if there are none.
static rsti_camera aim_at_sight(const rsti_camera *whole, const rsti_sight *sight, double limit)
{
    const rsti_camera *camera = &sight->camera;
    rsti_affine to_light = RSTI_IDENTITY;
    rsti_affine_invert(&camera->view, &to_light);
    to_light = rsti_affine_multiply(&to_light, &whole->view);
    const double gap = 6 * rsti_larger(camera->half_width, camera->half_height) / RSTI_SIGHT_SIDE;
    double left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY;
    for (int32_t cell = 0; cell < RSTI_SIGHT_CELLS; cell++) {
        const double distance = sight->distances[cell];
        if (distance == 0 || distance > limit) continue;
        const rst_dvec3 at =
            rsti_transform_point(rsti_sight_point(sight, cell, distance), &to_light);
        if (rsti_larger(fabs(at.x), fabs(at.y)) > whole->half_width) continue;
        const double room = camera->perspective ? gap * distance : gap;
        left = rsti_smaller(left, at.x - room), right = rsti_larger(right, at.x + room);
        bottom = rsti_smaller(bottom, at.y - room), top = rsti_larger(top, at.y + room);
    }
    rsti_camera part = *whole;
    part.half_width = part.half_height =
        rsti_larger(rsti_larger(right - left, top - bottom), 0) / 2 * WITH_BORDER;
    part.view.rows[3].x -= (left + right) / 2;
    part.view.rows[3].y -= (bottom + top) / 2;
    return part;
}

// A stray cell or two before the lens should not use up the finest maps.
static double nearest_distance(const rsti_sight *sight)
{
    enum { STRAY_CELLS = 24 };
    double nearest = INFINITY;
    for (int32_t cell = 0; cell < RSTI_SIGHT_CELLS; cell++)
        if (sight->distances[cell] > 0) nearest = rsti_smaller(nearest, sight->distances[cell]);
    for (int doubling = 0; doubling < 8; doubling++, nearest *= 2) {
        int32_t within = 0;
        for (int32_t cell = 0; cell < RSTI_SIGHT_CELLS; cell++)
            within += sight->distances[cell] > 0 && sight->distances[cell] <= 2 * nearest;
        if (within > STRAY_CELLS) break;
    }
    return nearest;
}

int32_t rsti_aim_cascades(rsti_camera cascades[RSTI_MOST_CASCADES], const rsti_camera *whole,
                          const rsti_sight *sight)
{
    static const double reaches[RSTI_MOST_CASCADES] = {128, 32, 10, 4, 2};
    const double nearest = sight->camera.perspective ? nearest_distance(sight) : INFINITY;
    int32_t count = 0;
    for (int i = 0; i < RSTI_MOST_CASCADES; i++) {
        const rsti_camera part = aim_at_sight(whole, sight, nearest * reaches[i]);
        const double coarser = count > 0 ? cascades[count - 1].half_width : whole->half_width;
        if (isnormal(part.half_width) && part.half_width < 0.7 * coarser) cascades[count++] = part;
    }
    return count;
}

// ---- Lamps ------------------------------------------------------------------------------------

int32_t rsti_aim_lamp(rsti_camera views[RSTI_MOST_LAMP_VIEWS], const rst_light *lamp,
                      rst_dvec3 centre, double radius)
{
    const double widest = 1.5;
    const rst_dvec3 eye = rst_dvec3_from_vec3(lamp->position);
    const rst_dvec3 to_centre = rst_dvec3_subtract(centre, eye);
    const double distance = rst_dvec3_length(to_centre);
    const double farthest =
        lamp->range > 0 ? rsti_smaller(lamp->range, distance + radius) : distance + radius;
    const double nearest = rsti_larger(distance - radius, farthest / 500);
    if (!(nearest < farthest) || !isnormal(nearest)) return 0;

    // The tangents of half the angles that hold the ball, and the cone.
    const double ball =
        distance > radius ? radius / sqrt((distance - radius) * (distance + radius)) : INFINITY;
    const bool narrow =
        lamp->type == RST_LIGHT_SPOT && lamp->outer_cone > 0 && lamp->outer_cone < 1;
    const double cone = narrow ? rst_tan(lamp->outer_cone) : INFINITY;
    const bool single = rsti_smaller(ball, cone) < widest;
    const double half = (single ? rsti_smaller(ball, cone) : 1) * WITH_BORDER;
    const int32_t count = single ? 1 : RSTI_MOST_LAMP_VIEWS;
    for (int32_t i = 0; i < count; i++) {
        const rst_dvec3 direction = !single       ? rsti_box_directions[i]
                                    : ball < cone ? to_centre
                                                  : rst_dvec3_from_vec3(lamp->direction);
        views[i] = (rsti_camera){.view = view_along(eye, direction, (rst_dvec3){0, 1, 0}),
                                 .perspective = true,
                                 .half_width = half,
                                 .half_height = half,
                                 .near_plane = nearest / 2,
                                 .far_plane = farthest * 2};
    }
    return count;
}
