#include "stage.h"

#include "files.h"
#include "tripod.h"

#include <math.h>
#include <rastrum/animation.h>
#include <rastrum/scalar.h>
#include <stdlib.h>
#include <string.h>

/// The tangent of half the 30 degree field of view.
#define HALF_VIEW 0.2679491924311227
/// The most of either side that a fitted model takes.
#define FILL 0.9f
/// An orbit stops short of the poles, where a position would no longer tell the azimuth.
#define MAX_ORBIT_ELEVATION 89.5

struct stage {
    rst_context *context;
    rst_renderer *renderer;
    model_source source;
    rst_scene *scene;
    axes upright;
    int32_t clip, camera; ///< Or RST_NONE.

    int32_t posed_clip;
    float posed_time;

    // From stage_fit.
    rst_dvec3 center;
    double distance, ortho_height;
    float floor_height;
};

// ---- Opening ----------------------------------------------------------------------------------

typedef const char *name_getter(const rst_scene *scene, int32_t index);

static const char *clip_name(const rst_scene *scene, int32_t index)
{
    return scene->clips[index].name;
}

static const char *camera_name(const rst_scene *scene, int32_t index)
{
    return scene->cameras[index].name;
}

// Leaves `index` alone if nothing is `wanted`.
static bool find_item(const rst_scene *scene, const char *kind, int32_t count, name_getter *name_of,
                      const char *wanted, int32_t *index, rst_error *error)
{
    if (!wanted) return true;
    int64_t found;
    if (!parse_integer(wanted, 0, count - 1, &found, NULL))
        for (found = 0; found < count && strcmp(name_of(scene, (int32_t)found), wanted) != 0;)
            found++;
    if (found < count) {
        *index = (int32_t)found;
        return true;
    }
    rst_fail(error, RST_ERROR_ARGUMENT, "no %s \"%.100s\"; %s", kind, wanted,
             count > 0 ? "choose" : "the model has none");
    for (int32_t i = 0; i < count; i++) {
        char digits[12];
        snprintf(digits, sizeof digits, "%d", i);
        const char *name = name_of(scene, i);
        append_choice(error, *name ? name : digits, (size_t)i, (size_t)count);
    }
    return false;
}

static bool set_up(stage *self, const shot *settings, rst_error *error)
{
    static const rst_vec3 ups[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                   {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    rst_scene *scene = self->scene = self->source.model.scene;
    if (settings->up != UP_OF_FORMAT) scene->up = ups[settings->up - UP_POSITIVE_X];
    self->upright = upright_axes(rst_dvec3_from_vec3(scene->up));
    self->clip = scene->clip_count > 0 ? 0 : RST_NONE;
    self->camera = self->posed_clip = RST_NONE;
    self->renderer = rst_renderer_create(self->context, error);
    return self->renderer &&
           find_item(scene, "animation", scene->clip_count, clip_name, settings->animation,
                     &self->clip, error) &&
           find_item(scene, "camera", scene->camera_count, camera_name, settings->camera,
                     &self->camera, error);
}

stage *stage_open(rst_context *context, const char *path, const shot *settings,
                  warning_sink warnings, rst_error *error)
{
    stage *self = rst_allocate(NULL, 1, sizeof *self, error);
    if (!self) return NULL;
    *self = (stage){.context = context};
    if (model_source_open(&self->source, context, path, settings->root, warnings, error) &&
        set_up(self, settings, error) && stage_fit(self, settings, 0, 0, error))
        return self;
    stage_close(self);
    return NULL;
}

void stage_close(stage *self)
{
    if (!self) return;
    rst_renderer_destroy(self->renderer);
    model_source_close(&self->source);
    rst_free(NULL, self);
}

double stage_duration(const stage *self)
{
    return self->clip == RST_NONE ? 0 : self->scene->clips[self->clip].duration;
}

uint64_t stage_triangles(const stage *self)
{
    return rst_scene_count(self->scene).triangles;
}

bool stage_uses_file(const stage *self, const char *path)
{
    for (size_t i = 0; i < self->source.files.count; i++)
        if (is_same_file(path, self->source.files.items[i])) return true;
    return false;
}

// ---- Fitting ----------------------------------------------------------------------------------

static bool pose(stage *self, const shot *settings, rst_error *error)
{
    const int32_t clip = settings->animation ? self->clip : RST_NONE;
    const float time =
        clip == RST_NONE ? 0 : (float)fmin(fmax(settings->time, 0), stage_duration(self));
    if (clip == self->posed_clip && time == self->posed_time) return true;
    rst_scene_animate(self->scene, clip, time);
    const bool posed = rst_scene_update(self->scene, self->context, error);
    self->posed_clip = clip;
    self->posed_time = posed ? time : NAN;
    return posed;
}

shot stage_step(const stage *self, const shot *settings, int32_t frames, int32_t turns,
                int32_t index)
{
    shot step = *settings;
    if (frames > 0) step.time = stage_duration(self) * index / frames;
    if (turns > 0) step.azimuth = shot_azimuth(settings) + 360.0 * index / turns;
    return step;
}

static axes fitted_axes(const stage *self, const shot *settings)
{
    return axes_from_bearing(self->upright,
                             (bearing){shot_azimuth(settings), shot_elevation(settings)});
}

static float field_of_view(double zoom)
{
    return 2 * rst_atan2((float)(HALF_VIEW / zoom), 1);
}

// A pose that shows nothing adds nothing.
static bool bound_frames(stage *self, const shot *settings, int32_t frames, rst_box *all,
                         rst_error *error)
{
    bool found = false;
    for (int32_t i = 0; i == 0 || i < frames; i++) {
        const shot step = stage_step(self, settings, frames, 0, i);
        rst_box bounds;
        if (!pose(self, &step, error)) return false;
        if (!rst_scene_bounds(self->scene, self->context, &bounds)) continue;
        *all = found ? rst_box_merge(*all, bounds) : bounds;
        found = true;
    }
    return true;
}

bool stage_fit(stage *self, const shot *settings, int32_t frames, int32_t turns, rst_error *error)
{
    rst_box bounds = {0};
    if (!bound_frames(self, settings, frames, &bounds, error) || !check_bounds(bounds, error))
        return false;
    const rst_dvec3 low = rst_dvec3_from_vec3(bounds.min), high = rst_dvec3_from_vec3(bounds.max);
    const rst_dvec3 diagonal = rst_dvec3_subtract(high, low), up = self->upright.up;
    self->center = rst_dvec3_add_scaled(low, diagonal, 0.5);
    self->floor_height = (float)fmin(rst_dvec3_dot(low, up), rst_dvec3_dot(high, up));

    const float aspect_ratio = (float)settings->size.width / (float)settings->size.height;
    const float lens = settings->ortho ? 0 : field_of_view(1);
    double needed = 0;
    for (int32_t i = 0; i == 0 || i < frames + turns; i++) {
        const shot step = stage_step(self, settings, frames, turns, i);
        if (!pose(self, &step, error)) return false;
        const rst_mat4 view = tripod_view((tripod){self->center, fitted_axes(self, &step), 0});
        needed =
            fmax(needed, rst_scene_fit(self->scene, self->context, view, lens, aspect_ratio, FILL));
    }
    if (needed == 0) needed = 1;
    self->ortho_height = settings->ortho ? needed : 2 * HALF_VIEW * needed;
    // An orthographic camera stands outside the model too, so that all depths are positive.
    self->distance =
        settings->ortho ? fmax(needed / (2 * HALF_VIEW), rst_dvec3_length(diagonal)) : needed;
    return true;
}

// ---- The camera -------------------------------------------------------------------------------

static rst_dvec3 to_scene(const stage *self, const double model[3])
{
    const double *origin = self->scene->origin;
    return (rst_dvec3){model[0] - origin[0], model[1] - origin[1], model[2] - origin[2]};
}

static bool uses_file_camera(const stage *self, const shot *settings)
{
    return settings->camera && self->camera != RST_NONE;
}

static tripod find_tripod(const stage *self, const shot *settings)
{
    if (uses_file_camera(self, settings))
        return tripod_from_view(rst_scene_camera_view(self->scene, self->camera), self->center);
    if (!settings->placed)
        return (tripod){self->center, fitted_axes(self, settings), self->distance};
    const rst_dvec3 focal_point = to_scene(self, settings->focal_point);
    const rst_dvec3 back = rst_dvec3_subtract(to_scene(self, settings->position), focal_point);
    return (tripod){focal_point, axes_from_back(self->upright, back), rst_dvec3_length(back)};
}

static rst_lens find_lens(const stage *self, const shot *settings, tripod camera)
{
    if (uses_file_camera(self, settings)) return self->scene->cameras[self->camera].lens;
    if (!settings->ortho) return (rst_lens){.field_of_view = field_of_view(settings->zoom)};
    if (!settings->placed)
        return (rst_lens){.height = (float)(self->ortho_height / settings->zoom)};
    return (rst_lens){.height = (float)(2 * HALF_VIEW * camera.distance / settings->zoom),
                      .near_plane = (float)(camera.distance * 0x1p-14)};
}

// Rounds to a millionth of `distance` or so, which keeps the printed command short.
static void to_model(const stage *self, rst_dvec3 place, double distance, double model[3])
{
    const double values[3] = {place.x, place.y, place.z};
    const double steps = pow(10, 6 - floor(log10(distance)));
    for (int i = 0; i < 3; i++)
        model[i] = round((values[i] + self->scene->origin[i]) * steps) / steps + 0;
}

// Makes the shot's camera a placed one that shows the same, and then turns and slides it.
static void move_camera(const stage *self, shot *settings, bearing turn, double right, double up)
{
    tripod camera = find_tripod(self, settings);
    const rst_lens lens = find_lens(self, settings, camera);
    const double height = lens.field_of_view == 0
                              ? lens.height
                              : 2 * camera.distance * rst_tan(lens.field_of_view / 2);
    if (uses_file_camera(self, settings) || (settings->ortho && !settings->placed)) {
        settings->ortho = lens.field_of_view == 0;
        settings->zoom = fmin(fmax(2 * HALF_VIEW * camera.distance / height, MIN_ZOOM), MAX_ZOOM);
    }
    camera.focal_point =
        rst_dvec3_add_scaled(camera.focal_point, camera.axes.right, -right * height);
    camera.focal_point = rst_dvec3_add_scaled(camera.focal_point, camera.axes.up, -up * height);

    bearing angles = bearing_of_axes(self->upright, camera.axes);
    angles.azimuth += turn.azimuth;
    angles.elevation =
        fmin(fmax(angles.elevation + turn.elevation, -MAX_ORBIT_ELEVATION), MAX_ORBIT_ELEVATION);
    camera.axes = axes_from_bearing(self->upright, angles);

    settings->camera = NULL;
    settings->placed = true;
    to_model(self, tripod_eye(camera), camera.distance, settings->position);
    to_model(self, camera.focal_point, camera.distance, settings->focal_point);
}

void stage_orbit(const stage *self, shot *settings, double azimuth, double elevation)
{
    move_camera(self, settings, (bearing){azimuth, elevation}, 0, 0);
}

void stage_pan(const stage *self, shot *settings, double right, double up)
{
    move_camera(self, settings, (bearing){0, 0}, right, up);
}

// ---- Drawing ----------------------------------------------------------------------------------

static rst_color premultiplied(rst_color color)
{
    const rst_image result = {.pixels = &color, .width = 1, .height = 1};
    rst_image straight = result;
    straight.format = RST_RGBA8_STRAIGHT;
    rst_image_copy(result, straight, NULL);
    return color;
}

static rst_render_settings render_settings(const stage *self, const shot *settings)
{
    rst_render_settings render = rst_render_settings_default();
    const tripod camera = find_tripod(self, settings);
    render.view = uses_file_camera(self, settings)
                      ? rst_scene_camera_view(self->scene, self->camera)
                      : tripod_view(camera);
    render.lens = find_lens(self, settings, camera);
    render.exposure = (float)settings->exposure;
    render.default_color = premultiplied(settings->color);
    render.wireframe = settings->wireframe;
    render.shadows = settings->shadows;
    render.floor_height = &self->floor_height;
    return render;
}

bool stage_begin(stage *self, rst_context *context, const shot *settings, rst_image target,
                 rst_error *error)
{
    if (!pose(self, settings, error)) return false;
    const rst_render_settings render = render_settings(self, settings);
    if (!rst_renderer_prepare(self->renderer, self->scene, &render, target.width, target.height,
                              error))
        return false;
    rst_begin(context, &(rst_pass_desc){.color = target,
                                        .clear = premultiplied(settings->background),
                                        .reverse_z = true,
                                        .samples = settings->samples});
    rst_renderer_draw(self->renderer);
    return true;
}

bool stage_measure(stage *self, const shot *settings, rst_image depth, rst_image ids,
                   rst_error *error)
{
    if (!pose(self, settings, error)) return false;
    const rst_render_settings render = render_settings(self, settings);
    return rst_renderer_render(self->renderer, self->scene, &render,
                               &(rst_render_target){.depth = depth, .ids = ids}, error);
}
