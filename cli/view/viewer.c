#include "viewer.h"

#include "cli/common/files.h"

#include <math.h>
#include <rastrum/draw.h>
#include <rastrum/image_file.h>
#include <string.h>

static const double degrees_per_height = 240;
static const double zoom_per_notch = 1.15;

typedef struct warning_source {
    const char *path;
    bool quiet;
} warning_source;

static void print_warning(void *user, const char *message)
{
    const warning_source *source = user;
    if (!source->quiet) print_diagnostic("rastrum", source->path, "warning", message);
}

bool viewer_open(viewer *self, const char *path, const shot *settings, rst_error *error)
{
    warning_source source = {path, self->quiet};
    const size_t size = strlen(path) + 1;
    char *copy = rst_allocate(NULL, size, 1, error);
    stage *model = NULL;
    if (copy)
        model = stage_open(self->context, path, settings, (warning_sink){print_warning, &source},
                           error);
    if (!model) {
        print_diagnostic("rastrum", path, "error", error->message);
        rst_free(NULL, copy);
        return false;
    }
    viewer_close(self);
    self->path = memcpy(copy, path, size);
    self->model = model;
    self->initial = self->settings = *settings;
    self->playing = false;
    self->stale = true;
    return true;
}

void viewer_close(viewer *self)
{
    stage_close(self->model);
    rst_free(NULL, self->path);
}

// ---- Pictures ---------------------------------------------------------------------------------

static bool fit(viewer *self, rst_error *error)
{
    return stage_fit(self->model, &self->settings, 0, 0, error);
}

static bool draw(viewer *self, const shot *settings, rst_image target, rst_error *error)
{
    return stage_begin(self->model, self->context, settings, target, error) &&
           rst_end(self->context, error);
}

// A window cannot be transparent, and dark models would vanish against black.
static rst_color over_grey(rst_color straight)
{
    const int grey = 56 * (255 - straight.a) + 127;
    return (rst_color){(uint8_t)((straight.r * straight.a + grey) / 255),
                       (uint8_t)((straight.g * straight.a + grey) / 255),
                       (uint8_t)((straight.b * straight.a + grey) / 255), 255};
}

bool viewer_draw(viewer *self, rst_image target, rst_error *error)
{
    if (target.width != self->settings.size.width || target.height != self->settings.size.height) {
        self->settings.size = (image_size){target.width, target.height};
        if (!fit(self, error)) return false;
    }
    shot opaque = self->settings;
    opaque.background = over_grey(opaque.background);
    self->stale = false;
    return draw(self, &opaque, target, error);
}

const char *viewer_file_name(const viewer *self)
{
    return base_name(self->path);
}

enum { PICTURE_NAME_SIZE = 256 };

// MODEL-N.png with the first free N. Plain MODEL.png is too often the model's own texture.
static void name_picture(const viewer *self, char name[PICTURE_NAME_SIZE])
{
    const char *file = viewer_file_name(self);
    const size_t stem = strlen(file) - strlen(extension_of(file)), longest = 200;
    int number = 1;
    do {
        snprintf(name, PICTURE_NAME_SIZE, "%.*s-%d.png", (int)(stem < longest ? stem : longest),
                 file, number++);
    } while (is_regular_file(name) || is_folder(name));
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
    shot_print_command(&self->settings, self->path, name, stdout);
}

// ---- Input ------------------------------------------------------------------------------------

// The same view, but no longer tied to the file's camera or to the model's pose.
static void place_camera(viewer *self)
{
    stage_orbit(self->model, &self->settings, 0, 0);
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
    if (!settings->animation) settings->animation = "0";
    if (!settings->camera && !settings->placed) {
        if (!stage_fit(self->model, settings, POSES_TO_FIT, 0, error)) return false;
        place_camera(self);
    }
    settings->time = rounded(fmod(settings->time + seconds, stage_duration(self->model)));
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
        if (settings->camera) place_camera(self);
        settings->ortho = !settings->ortho;
        return fit(self, error);
    case RST_KEY_ENTER:
        *settings = self->initial;
        settings->size = size;
        self->playing = false;
        return fit(self, error);
    case ' ':
        self->playing = !self->playing && stage_duration(self->model) > 0;
        // A still's shadows fall on a floor under its own pose.
        return self->playing || fit(self, error);
    case 'e': settings->wireframe = !settings->wireframe; return true;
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
        if (settings->camera) place_camera(self);
        const double zoom = rounded(settings->zoom * pow(zoom_per_notch, event->delta.y));
        settings->zoom = fmin(fmax(zoom, MIN_ZOOM), MAX_ZOOM);
    } else if (event->type == RST_EVENT_MOTION && event->buttons == RST_BUTTON_LEFT) {
        stage_orbit(self->model, settings, -right * degrees_per_height, down * degrees_per_height);
    } else if (event->type == RST_EVENT_MOTION && event->buttons) {
        stage_pan(self->model, settings, right, -down);
    } else if (event->type != RST_EVENT_REDRAW) {
        return true;
    }
    self->stale = true;
    return true;
}
