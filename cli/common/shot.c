#include "shot.h"

#include "files.h"

#include <ctype.h>
#include <math.h>
#include <rastrum/color.h>
#include <rastrum/renderer.h>
#include <stdlib.h>
#include <string.h>

static const named_view named_views[VIEW_COUNT] = {
    {"default", 35, 25}, {"front", 0, 0}, {"right", 90, 0},   {"back", 180, 0},
    {"left", 270, 0},    {"top", 0, 90},  {"bottom", 0, -90}, {"iso", 45, 35.264}};

/// In the order of up_axis, from UP_POSITIVE_X.
static const char *const axis_names[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

enum { MAX_EXPOSURE = 30 };

static shot default_shot(void)
{
    return (shot){.size = {512, 512},
                  .views = {{named_views}, 1},
                  .azimuth = NAN,
                  .elevation = NAN,
                  .zoom = 1,
                  .color = rst_render_settings_default().default_color,
                  .samples = 4};
}

static bool parse_views(const char *text, void *value, rst_error *error)
{
    const char *names[VIEW_COUNT];
    for (size_t i = 0; i < VIEW_COUNT; i++)
        names[i] = named_views[i].name;
    view_list *list = value;
    list->count = 0;
    do {
        text += strspn(text, " ");
        char name[16];
        const int length = (int)strcspn(text, ",");
        snprintf(name, sizeof name, "%.*s", length, text);
        text += length;
        size_t index;
        if (!parse_choice(name, names, VIEW_COUNT, &index, error)) return false;
        for (int32_t i = 0; i < list->count; i++)
            if (list->views[i] == &named_views[index])
                return rst_fail(error, RST_ERROR_ARGUMENT, "%s is named twice", name);
        list->views[list->count++] = &named_views[index];
    } while (*text++);
    return true;
}

static bool parse_axis(const char *text, void *value, rst_error *error)
{
    char name[4];
    snprintf(name, sizeof name, "%s%s", strlen(text) == 1 ? "+" : "", text);
    size_t index;
    if (!parse_choice(name, axis_names, sizeof axis_names / sizeof *axis_names, &index, error))
        return false;
    *(up_axis *)value = (up_axis)(UP_POSITIVE_X + index);
    return true;
}

static bool parse_color(const char *text, void *value, rst_error *error)
{
    const char *digits = text + (*text == '#');
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!digits[length] && (length == 6 || length == 8)) {
        const unsigned long number = strtoul(digits, NULL, 16);
        const unsigned long rgba = length == 6 ? number << 8 | 0xFF : number;
        *(rst_color *)value = (rst_color){(uint8_t)(rgba >> 24), (uint8_t)(rgba >> 16),
                                          (uint8_t)(rgba >> 8), (uint8_t)rgba};
        return true;
    }
    // XNA spells it "gray"; CSS takes both.
    char name[32];
    snprintf(name, sizeof name, "%s", text);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    char *grey = strstr(name, "grey");
    if (grey) grey[2] = 'a';
    if (rst_color_from_name(name, value)) return true;

    const char *names[RST_NAMED_COLOR_COUNT];
    for (size_t i = 0; i < RST_NAMED_COLOR_COUNT; i++)
        names[i] = rst_color_name(i);
    const char *nearest = nearest_name(text, names, RST_NAMED_COLOR_COUNT);
    rst_fail(error, RST_ERROR_ARGUMENT, "expected a colour's name, RRGGBB or RRGGBBAA");
    return nearest &&
           rst_fail(error, RST_ERROR_ARGUMENT, "%s; did you mean %s?", error->message, nearest);
}

static bool parse_samples(const char *text, void *value, rst_error *error)
{
    size_t index;
    if (!parse_choice(text, (const char *const[]){"1", "4"}, 2, &index, error)) return false;
    *(int32_t *)value = index == 0 ? 1 : 4;
    return true;
}

static bool parse_between(const char *text, double low, double high, double *value,
                          rst_error *error)
{
    return (parse_number(text, value, NULL) && *value >= low && *value <= high) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "expected a number from %g to %g", low, high);
}

static bool parse_zoom(const char *text, void *value, rst_error *error)
{
    return parse_between(text, MIN_ZOOM, MAX_ZOOM, value, error);
}

static bool parse_exposure(const char *text, void *value, rst_error *error)
{
    return parse_between(text, -MAX_EXPOSURE, MAX_EXPOSURE, value, error);
}

static bool parse_folder(const char *text, void *value, rst_error *error)
{
    *(const char **)value = text;
    return is_folder(text) || rst_fail(error, RST_ERROR_ARGUMENT, "no such folder");
}

option root_option(const char **root)
{
    return (option){"root",
                    0,
                    "DIR",
                    parse_folder,
                    root,
                    "Buffers, materials and textures must lie under this folder (default: the "
                    "model's)"};
}

void shot_add_options(shot *settings, command_line *line)
{
    *settings = default_shot();
    const option picture[] = {
        {"size", 's', "WxH", parse_size, &settings->size, "Size in pixels (default 512x512)"},
        {"background", 'b', "COLOUR", parse_color, &settings->background,
         "A name, RRGGBB or RRGGBBAA (default transparent)"},
        {"color", 0, "COLOUR", parse_color, &settings->color,
         "Of surfaces without a material (default light grey)"},
        {"exposure", 0, "STOPS", parse_exposure, &settings->exposure,
         "Brighten or darken lit surfaces"},
        {"samples", 0, "1|4", parse_samples, &settings->samples, "Antialiasing (default 4)"},
        {"wireframe", 0, NULL, NULL, &settings->wireframe, "Draw edges only"},
        {"shadows", 0, NULL, NULL, &settings->shadows,
         "Cast shadows on the model and on an unseen floor"},
        {0}};
    const option camera[] = {
        {"view", 0, "NAME,...", parse_views, &settings->views,
         "default, front, right, back, left, top, bottom or iso"},
        {"azimuth", 0, "DEG", parse_number, &settings->azimuth,
         "Turn the camera from +Z toward +X"},
        {"elevation", 0, "DEG", parse_number, &settings->elevation, "Raise the camera"},
        {"up", 0, "AXIS", parse_axis, &settings->up,
         "+X, -X, +Y, -Y, +Z or -Z (default +Z for STL, 3MF, AMF and BLEND, otherwise +Y)"},
        {"ortho", 0, NULL, NULL, &settings->ortho, "Project without perspective"},
        {"zoom", 0, "FACTOR", parse_zoom, &settings->zoom, "Magnify the view"},
        {"camera", 0, "INDEX|NAME", parse_text, &settings->camera, "Use a camera of the file"},
        {"camera-position", 0, "X,Y,Z", parse_point, settings->position,
         "Place the camera, in model coordinates"},
        {"camera-focal-point", 0, "X,Y,Z", parse_point, settings->focal_point,
         "Aim the placed camera"},
        {0}};
    const option model[] = {{"animation", 0, "INDEX|NAME", parse_text, &settings->animation,
                             "The clip to apply (default: the rest pose)"},
                            {"time", 0, "SECONDS", parse_number, &settings->time,
                             "Time within the clip; alone, it selects clip 0"},
                            root_option(&settings->root),
                            {0}};
    command_line_add(line, "Picture", picture);
    command_line_add(line, "Camera", camera);
    command_line_add(line, "Model", model);
}

void shot_finish_options(shot *settings, const command_line *line)
{
    command_line_exclude(line, "camera",
                         (const char *const[]){"view", "azimuth", "elevation", "ortho", "zoom",
                                               "camera-position", "camera-focal-point", NULL});
    command_line_exclude(line, "camera-position",
                         (const char *const[]){"view", "azimuth", "elevation", NULL});
    settings->placed = command_line_has(line, "camera-position");
    if (settings->placed != command_line_has(line, "camera-focal-point"))
        command_line_fail(line, "give --camera-position and --camera-focal-point together");
    const double *eye = settings->position, *aim = settings->focal_point;
    if (settings->placed && eye[0] == aim[0] && eye[1] == aim[1] && eye[2] == aim[2])
        command_line_fail(line, "--camera-position equals --camera-focal-point");
    if (!settings->animation && command_line_has(line, "time")) settings->animation = "0";
}

void shot_select_view(shot *settings, const char *name)
{
    parse_views(name, &settings->views, NULL);
    settings->camera = NULL;
    settings->placed = false;
    settings->azimuth = settings->elevation = NAN;
    settings->zoom = 1;
}

double shot_azimuth(const shot *settings)
{
    return isnan(settings->azimuth) ? settings->views.views[0]->azimuth : settings->azimuth;
}

double shot_elevation(const shot *settings)
{
    return isnan(settings->elevation) ? settings->views.views[0]->elevation : settings->elevation;
}

static void print_quoted(const char *text, FILE *stream)
{
    bool plain = *text != '\0';
    for (const char *at = text; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("+,-./:_", *at));
    if (!plain) fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '\'') fputs("'\\'", stream);
        fputc(*text, stream);
    }
    if (!plain) fputc('\'', stream);
}

static void print_text(const char *name, const char *text, FILE *stream)
{
    if (!text) return;
    fprintf(stream, " %s%c", name, *text == '-' ? '=' : ' ');
    print_quoted(text, stream);
}

// With enough digits to be read back exactly.
static void print_numbers(const char *name, const double *numbers, int count, FILE *stream)
{
    fprintf(stream, " %s", name);
    for (int i = 0; i < count; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", numbers[i]);
        if (strtod(text, NULL) != numbers[i]) snprintf(text, sizeof text, "%.17g", numbers[i]);
        fprintf(stream, "%c%s", i == 0 ? ' ' : ',', text);
    }
}

static void print_color(const char *name, rst_color color, rst_color usual, FILE *stream)
{
    if (rst_color_equals(color, usual)) return;
    fprintf(stream, " %s %02x%02x%02x", name, color.r, color.g, color.b);
    if (color.a != UINT8_MAX) fprintf(stream, "%02x", color.a);
}

static void print_camera(const shot *settings, FILE *stream)
{
    if (settings->camera) {
        print_text("--camera", settings->camera, stream);
        return;
    }
    if (settings->placed) {
        print_numbers("--camera-position", settings->position, 3, stream);
        print_numbers("--camera-focal-point", settings->focal_point, 3, stream);
    } else {
        const named_view *view = settings->views.views[0];
        if (view != named_views) print_text("--view", view->name, stream);
        if (!isnan(settings->azimuth)) print_numbers("--azimuth", &settings->azimuth, 1, stream);
        if (!isnan(settings->elevation))
            print_numbers("--elevation", &settings->elevation, 1, stream);
    }
    if (settings->ortho) fputs(" --ortho", stream);
    if (settings->zoom != 1) print_numbers("--zoom", &settings->zoom, 1, stream);
}

void shot_print_command(const shot *settings, const char *model, const char *output, FILE *stream)
{
    const shot usual = default_shot();
    fputs(*model == '-' ? "rastrum render ./" : "rastrum render ", stream);
    print_quoted(model, stream);
    print_text("-o", output, stream);
    fprintf(stream, " --size %dx%d", settings->size.width, settings->size.height);
    print_camera(settings, stream);
    if (settings->up) print_text("--up", axis_names[settings->up - UP_POSITIVE_X], stream);
    print_text("--animation", settings->animation, stream);
    if (settings->animation && settings->time != 0)
        print_numbers("--time", &settings->time, 1, stream);
    print_color("--background", settings->background, usual.background, stream);
    print_color("--color", settings->color, usual.color, stream);
    if (settings->exposure != 0) print_numbers("--exposure", &settings->exposure, 1, stream);
    if (settings->samples != usual.samples) fprintf(stream, " --samples %d", settings->samples);
    if (settings->wireframe) fputs(" --wireframe", stream);
    if (settings->shadows) fputs(" --shadows", stream);
    print_text("--root", settings->root, stream);
    fputc('\n', stream);
}
