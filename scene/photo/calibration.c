// Cameras as computer vision gives them: a pose and intrinsics, in either convention.
#include "photographer.h"
#include "scene/render/camera.h"

#include <math.h>

/// Poses from text files have few digits.
#define MAX_POSE_ERROR 1e-3

static rst_dvec3 column_of(const rst_calibration *camera, int column)
{
    return (rst_dvec3){camera->pose[0][column], camera->pose[1][column], camera->pose[2][column]};
}

static bool is_near(rst_dvec3 a, rst_dvec3 b)
{
    return rst_dvec3_length(rst_dvec3_subtract(a, b)) <= MAX_POSE_ERROR;
}

const char *rsti_intrinsics_fault(rst_intrinsics k)
{
    return k.fx > 0 && k.fy > 0 && isfinite(k.fx + k.fy + k.cx + k.cy)
               ? NULL
               : "intrinsics must be finite, with focal lengths above 0";
}

const char *rsti_calibration_fault(const rst_calibration *camera)
{
    if ((uint32_t)camera->convention > RST_CONVENTION_OPENCV) return "convention is unknown";
    const double *last = camera->pose[3];
    if (!is_near((rst_dvec3){last[0], last[1], last[2]}, (rst_dvec3){0, 0, 0}) ||
        !(fabs(last[3] - 1) <= MAX_POSE_ERROR))
        return "pose must end in the row 0, 0, 0, 1; is it transposed?";
    if (!isfinite(rst_dvec3_length(column_of(camera, 3)))) return "pose must be finite";
    const rst_dvec3 x = column_of(camera, 0), y = column_of(camera, 1), z = column_of(camera, 2);
    const rst_dvec3 products = {rst_dvec3_dot(x, x), rst_dvec3_dot(y, y), rst_dvec3_dot(x, y)};
    if (!is_near(products, (rst_dvec3){1, 1, 0}) || !is_near(rst_dvec3_cross(x, y), z))
        return "pose must only turn and move the camera, without scale or mirroring";
    return rsti_intrinsics_fault(camera->intrinsics);
}

bool rst_calibration_check(const rst_calibration *camera, rst_error *error)
{
    const char *fault = rsti_calibration_fault(camera);
    return !fault || rst_fail(error, RST_ERROR_ARGUMENT, "%s", fault);
}

rst_calibration rst_calibration_convert(const rst_calibration *camera, rst_convention convention)
{
    rst_calibration converted = *camera;
    if (convention == camera->convention) return converted;
    converted.convention = convention;
    for (int row = 0; row < 3; row++)
        for (int column = 1; column < 3; column++)
            converted.pose[row][column] = 0 - camera->pose[row][column];
    const double shift = convention == RST_CONVENTION_OPENGL ? 0.5 : -0.5;
    converted.intrinsics.cx += shift;
    converted.intrinsics.cy += shift;
    return converted;
}

void rst_calibration_ray(const rst_calibration *camera, double column, double row,
                         rst_dvec3 *origin, rst_dvec3 *direction)
{
    const rst_calibration seen = rst_calibration_convert(camera, RST_CONVENTION_OPENCV);
    const rst_intrinsics *k = &seen.intrinsics;
    *origin = column_of(&seen, 3);
    *direction = column_of(&seen, 2);
    rst_dvec3 *spread = seen.orthographic ? origin : direction;
    *spread = rst_dvec3_add_scaled(*spread, column_of(&seen, 0), (column - k->cx) / k->fx);
    *spread = rst_dvec3_add_scaled(*spread, column_of(&seen, 1), (row - k->cy) / k->fy);
}

static rst_dvec3 origin_of(const rst_scene *scene)
{
    return (rst_dvec3){scene->origin[0], scene->origin[1], scene->origin[2]};
}

rst_mat4 rsti_calibration_view(const rst_calibration *camera, const rst_scene *scene)
{
    const rst_calibration gl = rst_calibration_convert(camera, RST_CONVENTION_OPENGL);
    const rsti_affine pose = {{column_of(&gl, 0), column_of(&gl, 1), column_of(&gl, 2),
                               rst_dvec3_subtract(column_of(&gl, 3), origin_of(scene))}};
    rsti_affine view = RSTI_IDENTITY;
    rsti_affine_invert(&pose, &view);
    return rsti_affine_to_mat4(&view);
}

bool rst_photographer_calibration(rst_photographer *photographer, const rst_shot *shot,
                                  rst_calibration *calibration, rst_error *error)
{
    rst_render_settings settings;
    if (!rst_photographer_prepare(photographer, shot, &settings, error)) return false;
    if (shot->viewpoint == RST_VIEWPOINT_CALIBRATED) {
        *calibration = rst_calibration_convert(&shot->calibration, RST_CONVENTION_OPENGL);
        return true;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    rsti_camera camera;
    rsti_affine pose;
    const bool ok = rsti_camera_init(&camera, &settings.view, settings.lens, photographer->width,
                                     photographer->height, error) &&
                    rsti_affine_invert(&camera.view, &pose);
    if (ok) {
        const double across = camera.width / 2.0, down = camera.height / 2.0;
        const double fx = across / camera.half_width, fy = down / camera.half_height;
        *calibration = (rst_calibration){
            .pose[3][3] = 1,
            .intrinsics = {fx, fy, across - camera.centre_x * fx, down + camera.centre_y * fy},
            .orthographic = !camera.perspective};
        pose.rows[3] = rst_dvec3_add(pose.rows[3], origin_of(photographer->scene));
        for (int column = 0; column < 4; column++) {
            calibration->pose[0][column] = pose.rows[column].x;
            calibration->pose[1][column] = pose.rows[column].y;
            calibration->pose[2][column] = pose.rows[column].z;
        }
    }
    rst_float_mode_leave(mode);
    return ok;
}
