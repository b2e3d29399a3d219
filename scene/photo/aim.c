// From a shot to its camera and lens, and back.
#include "math/fit.h"
#include "photographer.h"

#include <rastrum/scalar.h>

#include <math.h>

/// The most of either side that a fitted scene takes.
#define FILL 0.9
/// An orbit stops short of the poles, where a position would no longer tell the azimuth.
#define MAX_ORBIT_ELEVATION 89.5
/// From more of its diagonals away than this, a camera is after something other than the subject.
#define SUBJECT_RANGE 64
/// Of a camera's distance: a near plane that keeps out what is behind it.
#define ORTHOGRAPHIC_NEAR 0x1p-14

static bool is_calibrated(const rst_shot *shot)
{
    return shot->intrinsics.fx != 0;
}

static bool is_orthographic(const rst_shot *shot)
{
    return shot->orthographic && !is_calibrated(shot);
}

static rst_dvec3 to_scene(const rst_scene *scene, const double place[3])
{
    const double *origin = scene->origin;
    return (rst_dvec3){place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]};
}

// From a placed camera's focal point to its position.
static rst_dvec3 placed_back(const rst_scene *scene, const rst_shot *shot)
{
    return rst_dvec3_subtract(to_scene(scene, shot->position), to_scene(scene, shot->focal_point));
}

const char *rsti_shot_fault(const rst_shot *shot, const rst_scene *scene)
{
    if ((uint32_t)shot->viewpoint > RST_VIEWPOINT_CALIBRATED) return "viewpoint is unknown";
    const char *fault = shot->viewpoint == RST_VIEWPOINT_CALIBRATED
                            ? rsti_calibration_fault(&shot->calibration)
                            : NULL;
    if (!fault && is_calibrated(shot)) fault = rsti_intrinsics_fault(shot->intrinsics);
    if (fault) return fault;
    if (!isfinite(shot->azimuth) || !isfinite(shot->elevation))
        return "azimuth and elevation must be finite";
    if (shot->viewpoint == RST_VIEWPOINT_PLACED &&
        !isnormal(rst_dvec3_length(placed_back(scene, shot))))
        return "position and focal_point must be finite, and apart";
    if (shot->viewpoint == RST_VIEWPOINT_CAMERA &&
        !rsti_is_index(shot->camera, scene->camera_count))
        return "camera does not exist";
    if (!(shot->field_of_view > 0 && shot->field_of_view < 180))
        return "field_of_view must be above 0 and below 180 degrees";
    if (!(shot->zoom >= RST_MIN_ZOOM && shot->zoom <= RST_MAX_ZOOM)) return "zoom is out of range";
    if (shot->clip != RST_NONE && !rsti_is_index(shot->clip, scene->clip_count))
        return "clip does not exist";
    return isnan(shot->time) ? "time is not a number" : NULL;
}

// Half of the picture's height at a distance of 1, without zoom.
static double spread(const rst_shot *shot)
{
    return rst_tan(rst_to_radians((float)shot->field_of_view / 2));
}

static rsti_axes fitted_axes(const rst_photographer *self, const rst_shot *shot)
{
    return rsti_axes_from_bearing(self->upright, (rsti_bearing){shot->azimuth, shot->elevation});
}

// ---- Fitting ----------------------------------------------------------------------------------

// Pixels from a principal point to the nearer edge. One that is off the picture counts as central.
static double room_around(double centre, int32_t size)
{
    return centre > 0 && centre < size ? fmin(centre, size - centre) : size / 2.0;
}

bool rsti_fit_shot(const rst_photographer *self, const rst_shot *shot, rsti_subject *subject,
                   double *needed, rst_error *error)
{
    double half_height = is_orthographic(shot) ? 0.5 : spread(shot);
    double half_width = half_height * self->width / self->height;
    if (is_calibrated(shot)) {
        half_width = room_around(shot->intrinsics.cx, self->width) / shot->intrinsics.fx;
        half_height = room_around(shot->intrinsics.cy, self->height) / shot->intrinsics.fy;
    }
    rst_dvec3 directions[RSTI_FIT_DIRECTIONS];
    rsti_fit_directions(FILL * half_width, FILL * half_height, !is_orthographic(shot), directions);

    const rst_mat4 view = rsti_tripod_view((rsti_tripod){self->center, fitted_axes(self, shot), 0});
    const rsti_affine space = rsti_affine_from_mat4(&view);
    double reach[RSTI_DIRECTIONS];
    if (!rsti_subject_reach(subject, &space, directions, reach, error)) return false;
    *needed = rsti_fit_of(reach);
    return true;
}

void rsti_stand_back(rst_photographer *self, const rst_shot *shot, double needed)
{
    if (needed == 0) needed = 1;
    const double height_per_distance = 2 * spread(shot);
    self->orthographic_height = is_orthographic(shot) ? needed : needed * height_per_distance;
    // An orthographic camera stands outside the scene too, so that all depths are positive.
    self->distance = is_orthographic(shot)
                         ? fmax(needed / height_per_distance, rsti_diagonal(self->framing.bounds))
                         : needed;
}

// ---- The camera and its lens ------------------------------------------------------------------

/// Whether the viewpoint brings a view matrix and a lens of its own.
static bool is_given(const rst_shot *shot)
{
    return shot->viewpoint == RST_VIEWPOINT_CAMERA || shot->viewpoint == RST_VIEWPOINT_CALIBRATED;
}

static rst_mat4 given_view(const rst_scene *scene, const rst_shot *shot)
{
    return shot->viewpoint == RST_VIEWPOINT_CAMERA
               ? rst_scene_camera_view(scene, shot->camera)
               : rsti_calibration_view(&shot->calibration, scene);
}

static rsti_tripod find_tripod(const rst_photographer *self, const rst_shot *shot)
{
    if (shot->viewpoint == RST_VIEWPOINT_FITTED)
        return (rsti_tripod){self->center, fitted_axes(self, shot), self->distance};
    if (is_given(shot)) return rsti_tripod_from_view(given_view(self->scene, shot), self->center);
    const rst_dvec3 back = placed_back(self->scene, shot);
    return (rsti_tripod){to_scene(self->scene, shot->focal_point),
                         rsti_axes_from_back(self->upright, back), rst_dvec3_length(back)};
}

static rst_lens uncalibrated_lens(const rst_photographer *self, const rst_shot *shot,
                                  double distance)
{
    if (shot->viewpoint == RST_VIEWPOINT_CAMERA) return self->scene->cameras[shot->camera].lens;
    const double half_height = spread(shot) / shot->zoom;
    if (!is_orthographic(shot))
        return (rst_lens){.field_of_view = 2 * rst_atan2((float)half_height, 1)};
    if (shot->viewpoint == RST_VIEWPOINT_FITTED)
        return (rst_lens){.height = (float)(self->orthographic_height / shot->zoom)};
    return (rst_lens){.height = (float)(2 * half_height * distance),
                      .near_plane = (float)(distance * ORTHOGRAPHIC_NEAR)};
}

static rst_lens lens_of_calibration(const rst_photographer *self, const rst_calibration *camera,
                                    double distance)
{
    const rst_intrinsics k = rst_calibration_convert(camera, RST_CONVENTION_OPENGL).intrinsics;
    rst_lens lens = rst_lens_from_intrinsics(k, self->width, self->height);
    if (!camera->orthographic) return lens;
    lens.field_of_view = 0;
    lens.height = (float)(self->height / k.fy);
    lens.near_plane = (float)(distance * ORTHOGRAPHIC_NEAR);
    return lens;
}

static rst_lens find_lens(const rst_photographer *self, const rst_shot *shot, double distance)
{
    if (shot->viewpoint == RST_VIEWPOINT_CALIBRATED)
        return lens_of_calibration(self, &shot->calibration, distance);
    const rst_lens plain = uncalibrated_lens(self, shot, distance);
    if (!is_calibrated(shot)) return plain;
    rst_intrinsics zoomed = shot->intrinsics;
    zoomed.fx *= shot->zoom;
    zoomed.fy *= shot->zoom;
    rst_lens lens = rst_lens_from_intrinsics(zoomed, self->width, self->height);
    lens.near_plane = rst_max(plain.near_plane, 0);
    lens.far_plane = plain.far_plane;
    return lens;
}

rst_render_settings rsti_shot_settings(const rst_photographer *self, const rst_shot *shot)
{
    const rsti_tripod tripod = find_tripod(self, shot);
    const double range =
        rst_dvec3_length(rst_dvec3_subtract(rsti_tripod_eye(tripod), self->center));
    const bool is_on_subject = shot->viewpoint == RST_VIEWPOINT_FITTED ||
                               range <= SUBJECT_RANGE * rsti_diagonal(self->framing.bounds);
    rst_render_settings settings = shot->render;
    settings.view = is_given(shot) ? given_view(self->scene, shot) : rsti_tripod_view(tripod);
    settings.lens = find_lens(self, shot, tripod.distance);
    settings.floor_height = &self->floor_height;
    settings.subject = self->partial && is_on_subject ? &self->framing.bounds : NULL;
    return settings;
}

// ---- Moving -----------------------------------------------------------------------------------

// Rounds to a millionth of `distance` or so, which keeps the numbers short when they are printed.
static void to_file(const rst_scene *scene, rst_dvec3 place, double distance, double file[3])
{
    double steps = 1e6;
    while (distance * steps >= 1e7)
        steps /= 10;
    while (distance * steps < 1e6)
        steps *= 10;
    const double values[3] = {place.x, place.y, place.z};
    for (int i = 0; i < 3; i++)
        file[i] = round((values[i] + scene->origin[i]) * steps) / steps + 0;
}

// Of the picture, at that distance.
static double height_seen(const rst_photographer *self, rst_lens lens, double distance)
{
    const double widening = fmax((double)lens.aspect_ratio * self->height / self->width, 1);
    return widening *
           (lens.field_of_view == 0 ? lens.height : 2 * distance * rst_tan(lens.field_of_view / 2));
}

static void place_and_move(const rst_photographer *self, rst_shot *shot, rsti_bearing turn,
                           double right, double up)
{
    rsti_tripod tripod = find_tripod(self, shot);
    if (!isnormal(tripod.distance)) return;
    const rst_lens lens = find_lens(self, shot, tripod.distance);
    const double height = height_seen(self, lens, tripod.distance);
    const bool changes_scale =
        is_given(shot) || (shot->viewpoint == RST_VIEWPOINT_FITTED && shot->orthographic);
    if (changes_scale && !is_calibrated(shot)) {
        shot->orthographic = lens.field_of_view == 0;
        shot->zoom =
            fmin(fmax(2 * spread(shot) * tripod.distance / height, RST_MIN_ZOOM), RST_MAX_ZOOM);
    }
    tripod.focal_point =
        rst_dvec3_add_scaled(tripod.focal_point, tripod.axes.right, -right * height);
    tripod.focal_point = rst_dvec3_add_scaled(tripod.focal_point, tripod.axes.up, -up * height);

    rsti_bearing angles = rsti_bearing_of_axes(self->upright, tripod.axes);
    angles.azimuth += turn.azimuth;
    angles.elevation =
        fmin(fmax(angles.elevation + turn.elevation, -MAX_ORBIT_ELEVATION), MAX_ORBIT_ELEVATION);
    tripod.axes = rsti_axes_from_bearing(self->upright, angles);

    shot->viewpoint = RST_VIEWPOINT_PLACED;
    to_file(self->scene, rsti_tripod_eye(tripod), tripod.distance, shot->position);
    to_file(self->scene, tripod.focal_point, tripod.distance, shot->focal_point);
}

// A shot that cannot be drawn stays as it is, to fail when it is drawn.
static void move(const rst_photographer *self, rst_shot *shot, rsti_bearing turn, double right,
                 double up)
{
    const rst_float_mode mode = rst_float_mode_enter();
    if (self->width > 0 && !rsti_shot_fault(shot, self->scene) &&
        isfinite(turn.azimuth + turn.elevation + right + up))
        place_and_move(self, shot, turn, right, up);
    rst_float_mode_leave(mode);
}

void rst_photographer_orbit(const rst_photographer *photographer, rst_shot *shot, double azimuth,
                            double elevation)
{
    move(photographer, shot, (rsti_bearing){azimuth, elevation}, 0, 0);
}

void rst_photographer_pan(const rst_photographer *photographer, rst_shot *shot, double right,
                          double up)
{
    move(photographer, shot, (rsti_bearing){0, 0}, right, up);
}
