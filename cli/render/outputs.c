#include "outputs.h"

#include "cli/common/paths.h"
#include "cli/common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const output_options[OUTPUT_KINDS] = {"output", "depth", "ids"};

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
