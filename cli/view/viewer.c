#include "viewer.h"

#include "cli/common/paths.h"
#include "cli/common/text.h"
#include "command.h"
#include "io/file/file_system.h"
#include "io/file/path.h"

#include <math.h>
#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>

static const double degrees_per_height = 240;
static const double zoom_per_notch = 1.15;

static void print_notice(void *path, severity level, const char *message)
{
    print_diagnostic("rastrum", path, severity_name(level), message);
}

static void ignore_notice(void *user, severity level, const char *message)
{
    (void)user, (void)level, (void)message;
}

bool viewer_open(viewer *self, const char *path, const shot *settings, rst_error *error)
{
    char *copy = format_text("%s", path);
    const model_request request = {.path = copy,
                                   .root = settings->root,
                                   .context = self->context,
                                   .notices = {self->quiet ? ignore_notice : print_notice, copy}};
    stage model;
    shot found = *settings;
    if (!stage_open(&model, &request, &found, error) ||
        !stage_frame(&model, &found, (rst_series){0}, error)) {
        print_diagnostic("rastrum", path, "error", error->message);
        stage_close(&model);
        free(copy);
        return false;
    }
    viewer_close(self);
    self->path = copy;
    self->model = model;
    self->initial = self->settings = found;
    self->playing = false;
    self->stale = true;
    return true;
}

void viewer_close(viewer *self)
{
    stage_close(&self->model);
    free(self->path);
}

// ---- Pictures ---------------------------------------------------------------------------------

static bool fit(viewer *self, rst_error *error)
{
    return stage_frame(&self->model, &self->settings, (rst_series){0}, error);
}

static bool draw(viewer *self, const shot *settings, rst_image target, rst_error *error)
{
    const rst_render_target images = shot_target(settings, target);
    return rst_photographer_take(self->model.photographer, &settings->photo, &images, error);
}

// A window cannot be transparent, and dark models would vanish against black.
static rst_color over_grey(rst_color straight)
{
    const int grey = 56 * (255 - straight.a) + 127;
    return (rst_color){(uint8_t)((straight.r * straight.a + grey) / 255),
                       (uint8_t)((straight.g * straight.a + grey) / 255),
                       (uint8_t)((straight.b * straight.a + grey) / 255), 255};
}

static bool draw_for_window(viewer *self, rst_quality quality, rst_image target, rst_error *error)
{
    shot opaque = self->settings;
    opaque.background = over_grey(opaque.background);
    opaque.photo.render.quality = quality;
    if (!draw(self, &opaque, target, error)) return false;
    self->stale = false;
    self->rough = quality != self->settings.photo.render.quality;
    return true;
}

bool viewer_draw(viewer *self, rst_image target, rst_error *error)
{
    if (target.width != self->settings.size.width || target.height != self->settings.size.height) {
        self->settings.size = (image_size){target.width, target.height};
        if (!fit(self, error)) return false;
    }
    return draw_for_window(self, RST_QUALITY_DRAFT, target, error);
}

bool viewer_refine(viewer *self, rst_image target, rst_error *error)
{
    return draw_for_window(self, self->settings.photo.render.quality, target, error);
}

const char *viewer_file_name(const viewer *self)
{
    return rsti_base_name(self->path);
}

enum { PICTURE_NAME_SIZE = 256 };

// MODEL-N.png with the first free N. Plain MODEL.png is too often the model's own texture.
static void name_picture(const viewer *self, char name[PICTURE_NAME_SIZE])
{
    char *stem = model_name(self->path);
    rsti_file_kind kind;
    int number = 1;
    do {
        snprintf(name, PICTURE_NAME_SIZE, "%.200s-%d.png", stem, number++);
        kind = rsti_file_kind_of(name);
    } while (kind != RSTI_FILE_ABSENT && kind != RSTI_FILE_UNREACHABLE);
    free(stem);
}

// A failure here is no reason to close the window.
static void save_picture(viewer *self)
{
    char name[PICTURE_NAME_SIZE];
    name_picture(self, name);
    rst_error error;
    const image_size size = self->settings.size;
    const rst_image image = rst_image_create(size.width, size.height, RST_RGBA8, &error);
    if (!image.pixels || !fit(self, &error) || !draw(self, &self->settings, image, &error) ||
        !rst_png_write(name, image, &error))
        print_diagnostic("rastrum", NULL, "error", error.message);
    else if (!self->quiet)
        print_diagnostic("rastrum", name, "note", "screenshot saved");
    rst_image_destroy(image);
}

void viewer_print_command(const viewer *self)
{
    char name[PICTURE_NAME_SIZE];
    name_picture(self, name);
    print_render_command(&self->settings, self->path, name, stdout);
}

// ---- Input ------------------------------------------------------------------------------------

// The same view, but no longer tied to the file's camera or to the model's pose.
static void place_camera(viewer *self)
{
    rst_photographer_orbit(self->model.photographer, &self->settings.photo, 0, 0);
}

static void release_file_camera(viewer *self)
{
    if (self->settings.photo.viewpoint == RST_VIEWPOINT_CAMERA) place_camera(self);
}

// Keeps the printed command short.
static double rounded(double value)
{
    return round(value * 1e4) / 1e4;
}

bool viewer_advance(viewer *self, double seconds, rst_error *error)
{
    enum { POSES_TO_FIT = 16 };
    shot *settings = &self->settings;
    if (!self->playing) return true;
    if (!settings->animation) {
        settings->animation = "0";
        settings->photo.clip = 0;
    }
    if (settings->photo.viewpoint == RST_VIEWPOINT_FITTED) {
        const rst_series poses = {.frames = POSES_TO_FIT};
        if (!stage_frame(&self->model, settings, poses, error)) return false;
        place_camera(self);
    }
    const double duration = stage_duration(&self->model, settings);
    settings->photo.time = rounded(fmod(settings->photo.time + seconds, duration));
    self->stale = true;
    return true;
}

static bool press(viewer *self, int32_t key, rst_error *error)
{
    shot *settings = &self->settings;
    const image_size size = settings->size;
    switch (key) {
    case '1': shot_select_view(settings, "front"); return fit(self, error);
    case '3': shot_select_view(settings, "right"); return fit(self, error);
    case '7': shot_select_view(settings, "top"); return fit(self, error);
    case '5':
        release_file_camera(self);
        settings->photo.orthographic = !settings->photo.orthographic;
        return fit(self, error);
    case RST_KEY_ENTER:
        *settings = self->initial;
        settings->size = size;
        self->playing = false;
        return fit(self, error);
    case ' ':
        self->playing = !self->playing && stage_duration(&self->model, settings) > 0;
        // A still's shadows fall on a floor under its own pose.
        return self->playing || fit(self, error);
    case 'e': settings->photo.render.wireframe ^= true; return true;
    case RST_KEY_F12: save_picture(self); return true;
    default: return true;
    }
}

bool viewer_steer(viewer *self, const rst_event *event, rst_error *error)
{
    shot *settings = &self->settings;
    const double right = (double)event->delta.x / settings->size.height;
    const double down = (double)event->delta.y / settings->size.height;
    if (event->type == RST_EVENT_KEY_DOWN) {
        if (!press(self, event->key, error)) return false;
    } else if (event->type == RST_EVENT_WHEEL) {
        release_file_camera(self);
        const double zoom = rounded(settings->photo.zoom * pow(zoom_per_notch, event->delta.y));
        settings->photo.zoom = fmin(fmax(zoom, RST_MIN_ZOOM), RST_MAX_ZOOM);
    } else if (event->type == RST_EVENT_MOTION && event->buttons == RST_BUTTON_LEFT) {
        rst_photographer_orbit(self->model.photographer, &settings->photo,
                               -right * degrees_per_height, down * degrees_per_height);
    } else if (event->type == RST_EVENT_MOTION && event->buttons) {
        rst_photographer_pan(self->model.photographer, &settings->photo, right, -down);
    } else if (event->type != RST_EVENT_REDRAW) {
        return true;
    }
    self->stale = true;
    return true;
}
