#include "outputs.h"

#include "paths.h"
#include "text.h"

#include <math.h>
#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const output_options[OUTPUT_KINDS] = {"output", "depth", "ids"};

// ---- Names ------------------------------------------------------------------------------------

typedef enum field { FIELD_NAME, FIELD_MODEL, FIELD_VIEW, FIELD_FRAME, FIELD_UNKNOWN } field;

// The length of the "{word}" that `text` starts with, or 0.
static size_t read_field(const char *text, field *which)
{
    static const char *const names[] = {"{name}", "{model}", "{view}", "{frame}"};
    const size_t letters = *text == '{' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
    if (letters == 0 || text[letters + 1] != '}') return 0;
    for (*which = FIELD_NAME; *which < FIELD_UNKNOWN; ++*which)
        if (!strncmp(text, names[*which], letters + 2)) break;
    return letters + 2;
}

// A name of only dots, as that of "...obj" would be, could leave the output folder.
static int stem_length(const char *name)
{
    const size_t length = strlen(name) - strlen(extension_of(name));
    return (int)(strspn(name, ".") < length ? length : strlen(name));
}

char *output_name(const output_plan *plan, output_kind kind, const char *model, int32_t image)
{
    text_buffer name;
    text_buffer_open(&name);
    for (const char *at = plan->patterns[kind]; *at;) {
        field which = FIELD_UNKNOWN;
        const size_t length = read_field(at, &which);
        if (length == 0)
            fputc(*at++, name.stream);
        else if (which == FIELD_VIEW)
            fputs(plan->views.views[image / plan->frames]->name, name.stream);
        else if (which == FIELD_FRAME)
            fprintf(name.stream, "%04d", image % plan->frames);
        else
            fprintf(name.stream, "%.*s", stem_length(base_name(model)), base_name(model));
        at += length;
    }
    text_buffer_close(&name);
    return name.data;
}

static void check_pattern(const char *pattern, output_kind kind, const command_line *line)
{
    const char *name = output_options[kind];
    for (const char *at = pattern; *at; at++) {
        field which = FIELD_NAME;
        const size_t length = read_field(at, &which);
        if (which == FIELD_UNKNOWN)
            command_line_fail(line, "--%s: unknown field %.*s; choose {name}, {view} or {frame}",
                              name, (int)length, at);
    }
    if (!*base_name(pattern) || is_folder(pattern))
        command_line_fail(line, "--%s: %s is a folder; name the files, as in '%s'", name, pattern,
                          join_path(pattern, "{name}.png"));
    if (kind == OUTPUT_DEPTH) {
        if (!has_extension(pattern, ".pfm") && !has_extension(pattern, ".png"))
            command_line_fail(line, "--depth: %s must end in .pfm or .png", pattern);
    } else if (names_another_format(pattern)) {
        command_line_fail(line, "--%s: %s would hold a PNG; end it in .png", name, pattern);
    }
    if (strcmp(pattern, "-") != 0) return;
    if (command_line_has(line, "json"))
        command_line_fail(line, "--json conflicts with an image on standard output");
    if (isatty(STDOUT_FILENO))
        command_line_fail(line, "will not write a PNG to a terminal; redirect it or name a file");
}

static const char *remedy_for_repeats(const output_plan *plan, const command_line *line)
{
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        const char *pattern = plan->patterns[kind];
        if (!pattern) continue;
        if (line->operand_count > 1 && !strstr(pattern, "{name}") && !strstr(pattern, "{model}"))
            return "put {name} in the name";
        if (plan->views.count > 1 && !strstr(pattern, "{view}")) return "put {view} in the name";
        if (plan->frames > 1 && !strstr(pattern, "{frame}")) return "put {frame} in the name";
    }
    return "each option needs a name of its own, and so does each model";
}

static _Noreturn void fail_for_repeat(const output_plan *plan, const command_line *line,
                                      const char *place)
{
    // A stray word, as in `--size 640 480`, is the likelier mistake.
    for (int i = 0; line->operand_count > 1 && i < line->operand_count; i++)
        if (is_absent(line->operands[i]))
            command_line_fail(line, "\"%s\" is taken as a model, but there is no such file",
                              line->operands[i]);
    command_line_fail(line, "two images would go to %s; %s", place, remedy_for_repeats(plan, line));
}

text_list check_output_names(const output_plan *plan, const command_line *line)
{
    text_list places = {0};
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (!plan->patterns[kind]) continue;
        check_pattern(plan->patterns[kind], kind, line);
        for (int model = 0; model < line->operand_count; model++) {
            for (int32_t image = 0; image < plan->views.count * plan->frames; image++) {
                char *name = output_name(plan, kind, line->operands[model], image);
                char *place = strcmp(name, "-") ? canonical_path(name) : NULL;
                text_list_add(&places, place ? place : "standard output");
                free(place);
                free(name);
            }
        }
    }
    sort_text_list(&places);
    for (size_t i = 1; i < places.count; i++)
        if (!strcmp(places.items[i - 1], places.items[i]))
            fail_for_repeat(plan, line, places.items[i]);
    return places;
}

// ---- Formats ----------------------------------------------------------------------------------

enum { FARTHEST_GREY = 48 };

// The nearest surface is white and the farthest dark grey, which sets it off from empty black.
static void depth_to_grey(void *pixels, size_t count)
{
    const float *depths = pixels;
    float nearest = INFINITY, farthest = 0;
    for (size_t i = 0; i < count; i++) {
        if (depths[i] > 0 && depths[i] < nearest) nearest = depths[i];
        if (depths[i] > farthest) farthest = depths[i];
    }
    const double scale = farthest > nearest ? (255.0 - FARTHEST_GREY) / (farthest - nearest) : 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t grey = depths[i] > 0 ? (uint8_t)(255.5 - (depths[i] - nearest) * scale) : 0;
        memcpy((rst_color *)pixels + i, &(rst_color){grey, grey, grey, 255}, sizeof(rst_color));
    }
}

static void ids_to_colors(uint32_t *ids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const rst_color color = {(uint8_t)ids[i], (uint8_t)(ids[i] >> 8), (uint8_t)(ids[i] >> 16),
                                 255};
        memcpy(&ids[i], &color, sizeof color);
    }
}

// Rows run from the bottom up, and the negative scale means little-endian.
static rst_bytes encode_pfm(rst_image depth, rst_error *error)
{
    char header[32];
    size_t size =
        (size_t)snprintf(header, sizeof header, "Pf\n%d %d\n-1.0\n", depth.width, depth.height);
    const size_t row_size = (size_t)depth.width * sizeof(float);
    char *file = rst_allocate(NULL, size + row_size * (size_t)depth.height, 1, error);
    if (!file) return (rst_bytes){0};
    memcpy(file, header, size);
    for (int32_t y = depth.height; y-- > 0; size += row_size)
        memcpy(file + size, rst_image_row(depth, y), row_size);
    return (rst_bytes){file, size};
}

static rst_bytes encode_png(rst_image image, rst_error *error)
{
    rst_image straight = image;
    straight.format = RST_RGBA8_STRAIGHT;
    const size_t count = (size_t)image.width * (size_t)image.height;
    if (image.format == RST_FLOAT32)
        depth_to_grey(image.pixels, count);
    else if (image.format == RST_UINT32)
        ids_to_colors(image.pixels, count);
    else if (image.format != straight.format)
        rst_image_copy(straight, image, NULL);
    return rst_png_encode(straight, error);
}

bool write_image(const char *path, rst_image image, rst_error *error)
{
    const bool as_floats = image.format == RST_FLOAT32 && has_extension(path, ".pfm");
    const rst_bytes file = as_floats ? encode_pfm(image, error) : encode_png(image, error);
    const bool written = file.data && write_output(path, file, error);
    rst_bytes_free(file);
    return written;
}
