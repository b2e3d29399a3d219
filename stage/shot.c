#include "shot.h"

#include "source.h"

#include <math.h>
#include <rastrum/scalar.h>
#include <string.h>
#include <strings.h>

static const named_view named_views[VIEW_COUNT] = {
    {"default", 35, 25}, {"front", 0, 0}, {"right", 90, 0},   {"back", 180, 0},
    {"left", 270, 0},    {"top", 0, 90},  {"bottom", 0, -90}, {"iso", 45, 35.264}};

const char *const axis_names[6] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
const char *const file_lights_names[3] = {"full", "limited", "off"};
const char *const quality_names[3] = {"draft", "normal", "best"};
const char *const tone_curve_names[3] = {
    [RST_TONE_NEUTRAL] = "neutral", [RST_TONE_NONE] = "none", [RST_TONE_ACES] = "aces"};

enum { MAX_EXPOSURE = 30 };

shot shot_default(void)
{
    const rst_shot photo = rst_shot_default();
    return (shot){.photo = photo,
                  .size = {512, 512},
                  .views = {{named_views[0]}, 1},
                  .color = photo.render.default_color,
                  .samples = 4,
                  .file_lights = FILE_LIGHTS_LIMITED};
}

const named_view *find_view(const char *name)
{
    size_t index = VIEW_COUNT - 1;
    while (index > 0 && strcmp(named_views[index].name, name) != 0)
        index--;
    return &named_views[index];
}

// ---- Values -----------------------------------------------------------------------------------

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
            if (list->views[i].name == named_views[index].name)
                return rst_fail(error, RST_ERROR_ARGUMENT, "%s is named twice", name);
        list->views[list->count++] = named_views[index];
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

static bool parse_samples(const char *text, void *value, rst_error *error)
{
    size_t index;
    if (!parse_choice(text, (const char *const[]){"1", "4"}, 2, &index, error)) return false;
    *(int32_t *)value = index == 0 ? 1 : 4;
    return true;
}

static bool parse_file_lights(const char *text, void *value, rst_error *error)
{
    size_t index;
    if (!parse_choice(text, file_lights_names, 3, &index, error)) return false;
    *(file_lights *)value = (file_lights)index;
    return true;
}

static bool parse_quality(const char *text, void *value, rst_error *error)
{
    size_t index;
    if (!parse_choice(text, quality_names, 3, &index, error)) return false;
    *(rst_quality *)value = (rst_quality)index;
    return true;
}

static bool parse_tone_curve(const char *text, void *value, rst_error *error)
{
    size_t index;
    if (!parse_choice(text, tone_curve_names, 3, &index, error)) return false;
    *(rst_tone_curve *)value = (rst_tone_curve)index;
    return true;
}

static bool parse_background(const char *text, void *value, rst_error *error)
{
    shot *settings = value;
    settings->background = (rst_color){0};
    settings->photo.render.show_environment = strcasecmp(text, "environment") == 0;
    return settings->photo.render.show_environment ||
           parse_color(text, &settings->background, error);
}

static bool parse_zoom(const char *text, void *value, rst_error *error)
{
    return parse_between(text, RST_MIN_ZOOM, RST_MAX_ZOOM, value, error);
}

static bool parse_field_of_view(const char *text, void *value, rst_error *error)
{
    return parse_between(text, 0.01, 179, value, error);
}

static bool parse_intrinsics(const char *text, void *value, rst_error *error)
{
    double numbers[4];
    if (!parse_numbers(text, numbers, 4) || !(numbers[0] > 0 && numbers[1] > 0))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "expected fx,fy,cx,cy in pixels, such as 800,800,320,240");
    *(rst_intrinsics *)value = (rst_intrinsics){numbers[0], numbers[1], numbers[2], numbers[3]};
    return true;
}

static bool parse_exposure(const char *text, void *value, rst_error *error)
{
    return parse_between(text, -MAX_EXPOSURE, MAX_EXPOSURE, value, error);
}

// ---- Options ----------------------------------------------------------------------------------

static void add_picture_options(shot *settings, command_line *line)
{
    rst_render_settings *render = &settings->photo.render;
    const option picture[] = {
        {"size", 's', "WxH", parse_size, &settings->size, "Size in pixels (default 512x512)"},
        {"background", 'b', "COLOUR", parse_background, settings,
         "A name, RRGGBB, RRGGBBAA, R,G,B or environment (default transparent)"},
        {"color", 0, "COLOUR", parse_color, &settings->color,
         "Of surfaces without a material (default light grey)"},
        {"quality", 0, "LEVEL", parse_quality, &render->quality,
         "draft: no occlusion; normal (default); best: the environment's shadows, bounced light "
         "and supersampling"},
        {"samples", 0, "1|4", parse_samples, &settings->samples, "Antialiasing (default 4)"},
        {"edges", 0, NULL, NULL, &render->edges, "Draw creases and the outline over the surfaces"},
        {"wireframe", 0, NULL, NULL, &render->wireframe, "Draw only the edges of triangles"},
        {0}};
    const option light[] = {{"environment", 0, "FILE", parse_text, &settings->environment,
                             "Light with a panorama (.hdr) in place of the studio"},
                            {"environment-rotation", 0, "DEG", parse_number,
                             &settings->environment_rotation,
                             "Turn it, counter-clockwise from above"},
                            {"file-lights", 0, "MODE", parse_file_lights, &settings->file_lights,
                             "The model's own lights: full, limited (default) or off"},
                            {"shadows", 0, NULL, NULL, &render->shadows,
                             "Cast shadows on the model and on an unseen floor"},
                            {"exposure", 0, "STOPS", parse_exposure, &settings->exposure,
                             "Brighten or darken lit surfaces"},
                            {"tone-curve", 0, "NAME", parse_tone_curve, &render->tone_curve,
                             "neutral (default), aces or none"},
                            {0}};
    command_line_add(line, "Picture", picture);
    command_line_add(line, "Light", light);
}

static void add_camera_options(shot *settings, command_line *line)
{
    rst_shot *photo = &settings->photo;
    const option camera[] = {
        {"view", 0, "NAME,...", parse_views, &settings->views,
         "default, front, right, back, left, top, bottom or iso"},
        {"azimuth", 0, "DEG", parse_number, &photo->azimuth, "Turn the camera from +Z toward +X"},
        {"elevation", 0, "DEG", parse_number, &photo->elevation, "Raise the camera"},
        {"up", 0, "AXIS", parse_axis, &settings->up,
         "+X, -X, +Y, -Y, +Z or -Z (default +Z for STL, 3MF, AMF and BLEND, otherwise +Y)"},
        {"fov", 0, "DEG", parse_field_of_view, &photo->field_of_view,
         "The vertical field of view (default 30)"},
        {"intrinsics", 0, "FX,FY,CX,CY", parse_intrinsics, &photo->intrinsics,
         "A calibrated lens, in pixels"},
        {"ortho", 0, NULL, NULL, &photo->orthographic, "Project without perspective"},
        {"zoom", 0, "FACTOR", parse_zoom, &photo->zoom, "Magnify the view"},
        {"camera", 0, "INDEX|NAME", parse_text, &settings->camera, "Use a camera of the file"},
        {"camera-position", 0, "X,Y,Z", parse_point, photo->position,
         "Place the camera, in model coordinates"},
        {"camera-focal-point", 0, "X,Y,Z", parse_point, photo->focal_point,
         "Aim the placed camera"},
        {0}};
    command_line_add(line, "Camera", camera);
}

void shot_add_options(shot *settings, command_line *line)
{
    *settings = shot_default();
    add_picture_options(settings, line);
    add_camera_options(settings, line);
    const option model[] = {{"animation", 0, "INDEX|NAME", parse_text, &settings->animation,
                             "The clip to apply (default: the rest pose)"},
                            {"time", 0, "SECONDS", parse_number, &settings->photo.time,
                             "Time within the clip; alone, it selects clip 0"},
                            {"variant", 0, "INDEX|NAME|all", parse_text, &settings->variant,
                             "The materials of one of the model's variants"},
                            root_option(&settings->root),
                            {0}};
    command_line_add(line, "Model", model);
}

static bool check_conflicts(const shot *settings, const command_line *line, rst_error *error)
{
    static const struct {
        const char *name, *others[9];
    } conflicts[] = {{"camera",
                      {"view", "azimuth", "elevation", "fov", "ortho", "zoom", "camera-position",
                       "camera-focal-point"}},
                     {"camera-position", {"view", "azimuth", "elevation"}},
                     {"intrinsics", {"fov", "ortho"}}};
    for (size_t i = 0; i < sizeof conflicts / sizeof *conflicts; i++)
        if (!command_line_check_apart(line, conflicts[i].name, conflicts[i].others, error))
            return false;

    const option_style style = line->style;
    const bool placed = command_line_has(line, "camera-position");
    if (placed != command_line_has(line, "camera-focal-point"))
        return rst_fail(error, RST_ERROR_ARGUMENT, "give %s and %s together",
                        spell_option(style, "camera-position").text,
                        spell_option(style, "camera-focal-point").text);
    const double *eye = settings->photo.position, *aim = settings->photo.focal_point;
    if (placed && eye[0] == aim[0] && eye[1] == aim[1] && eye[2] == aim[2])
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s equals %s",
                        spell_option(style, "camera-position").text,
                        spell_option(style, "camera-focal-point").text);
    return settings->environment || !command_line_has(line, "environment-rotation") ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s needs %s",
                    spell_option(style, "environment-rotation").text,
                    spell_option(style, "environment").text);
}

static void finish_camera(shot *settings, const command_line *line)
{
    rst_shot *photo = &settings->photo;
    for (int32_t i = 0; i < settings->views.count; i++) {
        named_view *view = &settings->views.views[i];
        if (command_line_has(line, "azimuth")) view->azimuth = photo->azimuth;
        if (command_line_has(line, "elevation")) view->elevation = photo->elevation;
    }
    photo->azimuth = settings->views.views[0].azimuth;
    photo->elevation = settings->views.views[0].elevation;
    if (command_line_has(line, "camera-position")) photo->viewpoint = RST_VIEWPOINT_PLACED;
    if (settings->camera) photo->viewpoint = RST_VIEWPOINT_CAMERA;
}

rst_color premultiplied(rst_color color)
{
    const rst_image result = {.pixels = &color, .width = 1, .height = 1};
    rst_image straight = result;
    straight.format = RST_RGBA8_STRAIGHT;
    rst_image_copy(result, straight, NULL);
    return color;
}

bool shot_finish_options(shot *settings, const command_line *line, rst_error *error)
{
    if (!check_conflicts(settings, line, error)) return false;
    finish_camera(settings, line);
    if (!settings->animation && command_line_has(line, "time")) settings->animation = "0";
    rst_render_settings *render = &settings->photo.render;
    render->default_color = premultiplied(settings->color);
    render->environment_rotation = rst_to_radians((float)fmod(settings->environment_rotation, 360));
    render->exposure = (float)settings->exposure;
    render->scene_lights = settings->file_lights != FILE_LIGHTS_OFF;
    render->limit_scene_lights = settings->file_lights == FILE_LIGHTS_LIMITED;
    return true;
}

// ---- Using ------------------------------------------------------------------------------------

bool shot_wants_all_variants(const shot *settings)
{
    return settings->variant && strcmp(settings->variant, "all") == 0;
}

void shot_select_view(shot *settings, const char *name)
{
    const named_view *view = find_view(name);
    settings->views = (view_list){{*view}, 1};
    settings->photo.viewpoint = RST_VIEWPOINT_FITTED;
    settings->photo.azimuth = view->azimuth;
    settings->photo.elevation = view->elevation;
    settings->photo.zoom = 1;
}

rst_render_target shot_target(const shot *settings, rst_image color)
{
    return (rst_render_target){.color = color,
                               .background = premultiplied(settings->background),
                               .samples = settings->samples};
}
