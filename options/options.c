#include "options.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_WIDTH = 80, HELP_INDENT = 27 };

void command_line_add(command_line *line, const char *heading, const option *options)
{
    for (; options->name; options++) {
        assert(line->known_count < MAX_OPTIONS);
        line->known[line->known_count++] = (struct known_option){*options, heading, false};
    }
}

static void print_option(const option *described)
{
    int column = described->letter ? printf("  -%c, ", described->letter) : printf("      ");
    column += printf("--%s", described->name);
    if (described->placeholder) column += printf(" %s", described->placeholder);
    if (column + 2 > HELP_INDENT) column = HELP_WIDTH;
    for (const char *word = described->help; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_INDENT ? HELP_INDENT - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

static void print_help(const command_line *line)
{
    fputs(line->usage, stdout);
    for (size_t i = 0; i < line->known_count; i++) {
        const char *heading = line->known[i].heading;
        if (i == 0 || strcmp(heading, line->known[i - 1].heading) != 0) printf("\n%s:\n", heading);
        print_option(&line->known[i].option);
    }
    if (line->examples) printf("\n%s", line->examples);
}

static _Noreturn void fail_unknown(const command_line *line, const char *argument)
{
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(argument, "="), argument);
    const char *names[MAX_OPTIONS];
    for (size_t i = 0; i < line->known_count; i++)
        names[i] = line->known[i].option.name;
    const char *nearest = nearest_name(typed + strspn(typed, "-"), names, line->known_count);
    if (nearest) command_line_fail(line, "unknown option %s; did you mean --%s?", typed, nearest);
    command_line_fail(line, "unknown option %s; see --help", typed);
}

// The option that `text` names, up to any "=".
static struct known_option *find_long(command_line *line, const char *text)
{
    const size_t length = strcspn(text, "=");
    for (size_t i = 0; i < line->known_count; i++) {
        const char *name = line->known[i].option.name;
        if (strlen(name) == length && !memcmp(name, text, length)) return &line->known[i];
    }
    return NULL;
}

// Sets `attached` to the value within the argument, if there is one.
static struct known_option *find_option(command_line *line, const char *argument,
                                        const char **attached)
{
    if (argument[1] == '-') {
        const char *equals = strchr(argument, '=');
        *attached = equals ? equals + 1 : NULL;
        return find_long(line, argument + 2);
    }
    // "-ortho" is a slip for --ortho, not a file named "rtho".
    if (find_long(line, argument + 1)) return NULL;
    *attached = argument[2] ? argument + 2 + (argument[2] == '=') : NULL;
    for (size_t i = 0; i < line->known_count; i++) {
        const option *candidate = &line->known[i].option;
        if (candidate->letter == argument[1] && (candidate->parse || !*attached))
            return &line->known[i];
    }
    return NULL;
}

option_spelling spell_option(option_style style, const char *name)
{
    option_spelling spelling;
    snprintf(spelling.text, sizeof spelling.text, "%s%s", style == STYLE_DASHES ? "--" : "", name);
    for (char *at = spelling.text; style == STYLE_KEYWORDS && *at; at++)
        if (*at == '-') *at = '_';
    return spelling;
}

static bool give_option(const command_line *line, struct known_option *known, const char *text,
                        rst_error *error)
{
    const option *given = &known->option;
    known->given = true;
    if (!given->parse && !text) {
        if (given->value) *(bool *)given->value = true;
        return true;
    }
    rst_error cause;
    if (given->parse && text && given->parse(text, given->value, &cause)) return true;
    const option_spelling name = spell_option(line->style, given->name);
    if (!given->parse) return rst_fail(error, RST_ERROR_ARGUMENT, "%s takes no value", name.text);
    if (!text)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s needs a value: %s", name.text,
                        given->placeholder);
    return rst_fail(error, RST_ERROR_ARGUMENT, "%s \"%.200s\": %s", name.text, text, cause.message);
}

bool command_line_set(command_line *line, const char *keyword, const char *text, rst_error *error)
{
    char name[sizeof(option_spelling)] = "";
    for (size_t i = 0; keyword[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(keyword[i] == '_' ? '-' : keyword[i]);
    struct known_option *known = find_long(line, name);
    return known ? give_option(line, known, text, error)
                 : rst_fail(error, RST_ERROR_ARGUMENT, "unknown option %.100s", keyword);
}

// Returns whether the option took `next` as its value.
static bool read_option(command_line *line, const char *argument, const char *next)
{
    const char *attached = NULL;
    struct known_option *known = find_option(line, argument, &attached);
    if (!known) fail_unknown(line, argument);
    const bool takes_next = known->option.parse && !attached && next && strncmp(next, "--", 2) != 0;
    rst_error error;
    if (!give_option(line, known, takes_next ? next : attached, &error))
        command_line_fail(line, "%s", error.message);
    return takes_next;
}

static bool parse_threads(const char *text, void *value, rst_error *error)
{
    return parse_int32(text, 0, RST_MAX_THREADS, value, error);
}

bool read_context_variables(rst_context_desc *desc, bool threads_given, rst_error *error)
{
    const char *threads = getenv("RASTRUM_THREADS"), *isa = getenv("RASTRUM_ISA");
    rst_error cause;
    if (threads && *threads && !threads_given && !parse_threads(threads, &desc->threads, &cause))
        return rst_fail(error, RST_ERROR_ARGUMENT, "RASTRUM_THREADS \"%.200s\": %s", threads,
                        cause.message);
    if (!isa || !*isa) return true;
    const char *fault = !rst_isa_from_name(isa, &desc->isa) ? "unknown instruction set"
                        : desc->isa > rst_isa_widest()      ? "this processor lacks it"
                                                            : NULL;
    return !fault || rst_fail(error, RST_ERROR_ARGUMENT,
                              "RASTRUM_ISA \"%.200s\": %s; see --version", isa, fault);
}

void command_line_parse(command_line *line, int count, char **arguments)
{
    const option general[] = {
        {"threads", 0, "N", parse_threads, &line->context.threads,
         "Threads to use (default: RASTRUM_THREADS, or every core)"},
        {"quiet", 'q', NULL, NULL, &line->quiet, "Print errors only"},
        {"help", 'h', NULL, NULL, NULL, "Print this help"},
        {"version", 0, NULL, NULL, NULL, "Print the version and instruction sets"},
        {0}};
    command_line_add(line, "General", general);

    line->operands = arguments;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (options_ended || argument[0] != '-' || !argument[1])
            line->operands[line->operand_count++] = argument;
        else if (!strcmp(argument, "--"))
            options_ended = true;
        else if (read_option(line, argument, i + 1 < count ? arguments[i + 1] : NULL))
            i++;

        if (command_line_has(line, "help"))
            print_help(line);
        else if (command_line_has(line, "version"))
            print_version(line->program);
        else
            continue;
        exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_TROUBLE);
    }
    if (line->operand_count > 0 && !line->takes_operands)
        command_line_fail(line, "unexpected argument \"%s\"; see --help", line->operands[0]);
    rst_error error;
    if (!read_context_variables(&line->context, command_line_has(line, "threads"), &error))
        command_line_fail(line, "%s", error.message);
    if (line->context.threads == 0) line->context.threads = rst_available_cores();
}

bool command_line_has(const command_line *line, const char *name)
{
    for (size_t i = 0; i < line->known_count; i++)
        if (line->known[i].given && !strcmp(line->known[i].option.name, name)) return true;
    return false;
}

bool command_line_check_apart(const command_line *line, const char *name, const char *const *others,
                              rst_error *error)
{
    if (!command_line_has(line, name)) return true;
    for (; *others; others++)
        if (command_line_has(line, *others))
            return rst_fail(error, RST_ERROR_ARGUMENT, "%s conflicts with %s",
                            spell_option(line->style, name).text,
                            spell_option(line->style, *others).text);
    return true;
}

void command_line_exclude(const command_line *line, const char *name, const char *const *others)
{
    rst_error error;
    if (!command_line_check_apart(line, name, others, &error))
        command_line_fail(line, "%s", error.message);
}

rst_context *command_line_context(const command_line *line)
{
    rst_error error;
    rst_context *context = rst_context_create(&line->context, &error);
    if (!context) command_line_fail(line, "%s", error.message);
    return context;
}
