#include "command.h"

#include "cli/common/escape.h"

#include <rastrum/color.h>
#include <stdlib.h>
#include <string.h>

static void print_text(const char *name, const char *text, FILE *stream)
{
    if (!text) return;
    fprintf(stream, " %s%c", name, *text == '-' ? '=' : ' ');
    print_shell_word(stream, text);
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

static void print_number(const char *name, double number, double usual, FILE *stream)
{
    if (number != usual) print_numbers(name, &number, 1, stream);
}

static void print_camera(const shot *settings, const shot *usual, FILE *stream)
{
    const rst_shot *photo = &settings->photo;
    const rst_intrinsics *lens = &photo->intrinsics;
    if (lens->fx != 0)
        print_numbers("--intrinsics", (const double[]){lens->fx, lens->fy, lens->cx, lens->cy}, 4,
                      stream);
    if (photo->viewpoint == RST_VIEWPOINT_CAMERA) {
        print_text("--camera", settings->camera, stream);
        return;
    }
    if (photo->viewpoint == RST_VIEWPOINT_PLACED) {
        print_numbers("--camera-position", photo->position, 3, stream);
        print_numbers("--camera-focal-point", photo->focal_point, 3, stream);
    } else {
        const named_view *view = &settings->views.views[0];
        if (strcmp(view->name, usual->views.views[0].name) != 0)
            print_text("--view", view->name, stream);
        const named_view named = *find_view(view->name);
        print_number("--azimuth", photo->azimuth, named.azimuth, stream);
        print_number("--elevation", photo->elevation, named.elevation, stream);
    }
    if (photo->orthographic && lens->fx == 0) fputs(" --ortho", stream);
    print_number("--fov", photo->field_of_view, usual->photo.field_of_view, stream);
    print_number("--zoom", photo->zoom, usual->photo.zoom, stream);
}

static void print_appearance(const shot *settings, const shot *usual, FILE *stream)
{
    const rst_render_settings *render = &settings->photo.render;
    if (render->show_environment) fputs(" --background environment", stream);
    print_color("--background", settings->background, usual->background, stream);
    print_color("--color", settings->color, usual->color, stream);
    print_number("--exposure", settings->exposure, usual->exposure, stream);
    if (render->quality != usual->photo.render.quality)
        print_text("--quality", quality_names[render->quality], stream);
    print_number("--samples", settings->samples, usual->samples, stream);
    if (render->edges) fputs(" --edges", stream);
    if (render->wireframe) fputs(" --wireframe", stream);
    if (render->shadows) fputs(" --shadows", stream);
    print_text("--environment", settings->environment, stream);
    print_number("--environment-rotation", settings->environment_rotation, 0, stream);
    if (render->tone_curve != usual->photo.render.tone_curve)
        print_text("--tone-curve", tone_curve_names[render->tone_curve], stream);
    if (settings->file_lights != usual->file_lights)
        print_text("--file-lights", file_lights_names[settings->file_lights], stream);
}

void print_render_command(const shot *settings, const char *model, const char *output, FILE *stream)
{
    const shot usual = shot_default();
    fputs(*model == '-' ? "rastrum render ./" : "rastrum render ", stream);
    print_shell_word(stream, model);
    print_text("-o", output, stream);
    fprintf(stream, " --size %dx%d", settings->size.width, settings->size.height);
    print_camera(settings, &usual, stream);
    if (settings->up) print_text("--up", axis_names[settings->up - UP_POSITIVE_X], stream);
    print_text("--animation", settings->animation, stream);
    if (settings->animation) print_number("--time", settings->photo.time, 0, stream);
    print_text("--variant", settings->variant, stream);
    print_appearance(settings, &usual, stream);
    print_text("--root", settings->root, stream);
    fputc('\n', stream);
}
