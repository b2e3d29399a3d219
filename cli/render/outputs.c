#include "outputs.h"

#include "cli/common/paths.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"
#include "io/file/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *const output_options[OUTPUT_KINDS] = {"output", "depth", "ids", "normals"};

int32_t image_count(const output_plan *plan)
{
    return plan->variant_count * plan->views.count * plan->frames;
}

int32_t variant_of_image(const output_plan *plan, int32_t image)
{
    return image / plan->frames / plan->views.count;
}

const named_view *view_of_image(const output_plan *plan, int32_t image)
{
    return &plan->views.views[image / plan->frames % plan->views.count];
}

bool completes_file(const output_plan *plan, output_kind kind, int32_t image)
{
    const bool accumulates = kind == OUTPUT_COLOR && plan->animated;
    return plan->patterns[kind] && (!accumulates || image % plan->frames == plan->frames - 1);
}

int32_t file_count(const output_plan *plan)
{
    int32_t count = 0;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        if (plan->patterns[kind])
            count += image_count(plan) / (completes_file(plan, kind, 0) ? 1 : plan->frames);
    return count;
}

// ---- Names ------------------------------------------------------------------------------------

typedef enum field {
    FIELD_NAME,
    FIELD_MODEL,
    FIELD_VARIANT,
    FIELD_VIEW,
    FIELD_FRAME,
    FIELD_UNKNOWN
} field;

// The length of the "{word}" that `text` starts with, or 0.
static size_t read_field(const char *text, field *which)
{
    static const char *const names[] = {"{name}", "{model}", "{variant}", "{view}", "{frame}"};
    const size_t letters = *text == '{' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
    if (letters == 0 || text[letters + 1] != '}') return 0;
    for (*which = FIELD_NAME; *which < FIELD_UNKNOWN; ++*which)
        if (!strncmp(text, names[*which], letters + 2)) break;
    return letters + 2;
}

// A model chooses these names, and must not steer a file out of its folder with them.
static char *label_variant(const char *name, int32_t index, bool numbered)
{
    int length = (int)strnlen(name, 100);
    while (length > 0 && (name[length] & 0xC0) == 0x80) // Not within a character of UTF-8.
        length--;
    char *label = !length    ? format_text("%d", index)
                  : numbered ? format_text("%d-%.*s", index, length, name)
                             : format_text("%.*s", length, name);
    make_printable(label);
    for (char *at = label; *at; at++)
        if (strchr("/\\?", *at) || (at == label && strchr(".-", *at))) *at = '_';
    return label;
}

static int without_case(const void *a, const void *b)
{
    return strcasecmp(*(char *const *)a, *(char *const *)b);
}

static text_list list_labels(const rst_scene *scene, int32_t first, int32_t count, bool numbered)
{
    text_list labels = {0};
    for (int32_t i = first; i < first + count; i++) {
        char *label = label_variant(scene->variants[i].name, i, numbered);
        text_list_add(&labels, label);
        free(label);
    }
    must_be_complete(&labels);
    return labels;
}

text_list label_variants(const rst_scene *scene, int32_t first, int32_t count)
{
    text_list sorted = list_labels(scene, first, count, false);
    if (sorted.count > 1) qsort(sorted.items, sorted.count, sizeof *sorted.items, without_case);
    bool repeats = false;
    for (size_t i = 1; i < sorted.count; i++)
        repeats = repeats || without_case(&sorted.items[i - 1], &sorted.items[i]) == 0;
    text_list_free(&sorted);
    return list_labels(scene, first, count, repeats);
}

static const char *variant_label(const output_plan *plan, int32_t image)
{
    return plan->variant_labels ? plan->variant_labels[variant_of_image(plan, image)] : "default";
}

char *output_name(const output_plan *plan, output_kind kind, const char *model, int32_t image)
{
    char *stem = model_name(model);
    text_buffer name;
    text_buffer_open(&name);
    for (const char *at = plan->patterns[kind]; *at;) {
        field which = FIELD_UNKNOWN;
        const size_t length = read_field(at, &which);
        if (length == 0)
            fputc(*at++, name.stream);
        else if (which == FIELD_VARIANT)
            fputs(variant_label(plan, image), name.stream);
        else if (which == FIELD_VIEW)
            fputs(view_of_image(plan, image)->name, name.stream);
        else if (which == FIELD_FRAME)
            fprintf(name.stream, "%04d", image % plan->frames);
        else
            fputs(stem, name.stream);
        at += length;
    }
    text_buffer_close(&name);
    free(stem);
    return name.data;
}

text_list output_names(const output_plan *plan, const char *model, output_kind **kinds)
{
    text_list names = {0};
    if (kinds) *kinds = must(calloc((size_t)file_count(plan), sizeof **kinds));
    for (int32_t image = 0; image < image_count(plan); image++) {
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            if (!completes_file(plan, kind, image)) continue;
            if (kinds) (*kinds)[names.count] = kind;
            char *name = output_name(plan, kind, model, image);
            text_list_add(&names, name);
            free(name);
        }
    }
    must_be_complete(&names);
    return names;
}

// ---- Checking ---------------------------------------------------------------------------------

// `-o *.glb`, with the name forgotten, is a slip even where the file is absent or empty.
static bool is_named_as_no_picture(const char *path)
{
    static const char *const others[] = {".svg", ".pdf", ".mp4", ".gltf", ".glb",  ".vrm", ".bin",
                                         ".obj", ".mtl", ".stl", ".ply",  ".fbx",  ".dae", ".3mf",
                                         ".amf", ".off", ".3ds", ".gz",   ".blend"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (rsti_has_extension(path, others[i])) return true;
    return false;
}

static rst_image_format choose_format(const char *pattern, output_kind kind,
                                      const command_line *line)
{
    static const struct {
        uint32_t formats; ///< Bits by rst_image_format. With UNKNOWN, any other name holds a PNG.
        const char *extensions;
    } choices[OUTPUT_KINDS] = {
        [OUTPUT_COLOR] = {1 << RST_IMAGE_UNKNOWN | 1 << RST_IMAGE_PNG | 1 << RST_IMAGE_JPEG |
                              1 << RST_IMAGE_WEBP | 1 << RST_IMAGE_HDR | 1 << RST_IMAGE_BMP |
                              1 << RST_IMAGE_TGA,
                          ".png, .jpg, .webp, .hdr, .bmp or .tga"},
        [OUTPUT_DEPTH] = {1 << RST_IMAGE_PFM | 1 << RST_IMAGE_PNG, ".pfm or .png"},
        [OUTPUT_IDS] = {1 << RST_IMAGE_UNKNOWN | 1 << RST_IMAGE_PNG, ".png"},
        [OUTPUT_NORMALS] = {1 << RST_IMAGE_PFM | 1 << RST_IMAGE_PNG, ".pfm or .png"}};
    const rst_image_format format = rst_image_format_of_name(pattern);
    if (!(choices[kind].formats >> format & 1) || is_named_as_no_picture(pattern))
        command_line_fail(line, "--%s: %s must end in %s", output_options[kind], pattern,
                          choices[kind].extensions);
    return format == RST_IMAGE_UNKNOWN ? RST_IMAGE_PNG : format;
}

static void check_pattern(const char *pattern, output_kind kind, const command_line *line)
{
    const char *name = output_options[kind];
    for (const char *at = pattern; *at; at++) {
        field which = FIELD_NAME;
        const size_t length = read_field(at, &which);
        if (which == FIELD_UNKNOWN)
            command_line_fail(
                line, "--%s: unknown field %.*s; choose {name}, {variant}, {view} or {frame}", name,
                (int)length, at);
    }
    if (!*rsti_base_name(pattern) || rsti_file_kind_of(pattern) == RSTI_FILE_FOLDER)
        command_line_fail(line, "--%s: %s is a folder; name the files, as in '%s'", name, pattern,
                          (char *)must(rsti_join_path(pattern, "{name}.png")));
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
        if (plan->frames > 1 && completes_file(plan, kind, 0) && !strstr(pattern, "{frame}"))
            return kind == OUTPUT_COLOR
                       ? "put {frame} in the name, or end it in .webp for an animation"
                       : "put {frame} in the name";
    }
    return "each option needs a name of its own, and so does each model";
}

static _Noreturn void fail_for_repeat(const output_plan *plan, const command_line *line,
                                      const char *place)
{
    // A stray word, as in `--size 640 480`, is the likelier mistake.
    for (int i = 0; line->operand_count > 1 && i < line->operand_count; i++)
        if (rsti_file_kind_of(line->operands[i]) == RSTI_FILE_ABSENT)
            command_line_fail(line, "\"%s\" is taken as a model, but there is no such file",
                              line->operands[i]);
    command_line_fail(line, "two images would go to %s; %s", place, remedy_for_repeats(plan, line));
}

bool check_output_names(output_plan *plan, const command_line *line)
{
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (!plan->patterns[kind]) continue;
        check_pattern(plan->patterns[kind], kind, line);
        if (plan->variant && !strcmp(plan->variant, "all") &&
            !strstr(plan->patterns[kind], "{variant}"))
            command_line_fail(line, "--variant all needs {variant} in the name %s",
                              plan->patterns[kind]);
        plan->formats[kind] = choose_format(plan->patterns[kind], kind, line);
        if (plan->frames > 1 && plan->formats[kind] == RST_IMAGE_WEBP)
            plan->animated = !strstr(plan->patterns[kind], "{frame}");
    }

    text_list places = {0};
    bool any_exists = plan->variant != NULL; // Only the models know those names.
    for (int model = 0; model < line->operand_count; model++) {
        text_list names = output_names(plan, line->operands[model], NULL);
        for (size_t i = 0; i < names.count; i++) {
            char *place = strcmp(names.items[i], "-") ? canonical_path(names.items[i]) : NULL;
            text_list_add(&places, place ? place : "standard output");
            any_exists = any_exists || (place && rsti_file_kind_of(place) == RSTI_FILE_REGULAR);
            free(place);
        }
        text_list_free(&names);
    }
    sort_text_list(&places);
    for (size_t i = 1; i < places.count; i++)
        if (!strcmp(places.items[i - 1], places.items[i]))
            fail_for_repeat(plan, line, places.items[i]);
    text_list_free(&places);
    return any_exists;
}
