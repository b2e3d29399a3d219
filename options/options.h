// The command line of rastrum's programs. CMake target: rastrum_options.
//
//     image_size size = {800, 600};
//     const char *png = NULL;
//     const option options[] = {
//         {"size", 's', "WxH", parse_size, &size, "Size in pixels (default 800x600)"},
//         {"png", 0, "FILE", parse_text, &png, "Write a picture"},
//         {0}};
//     command_line line = {.program = "demo", .usage = "usage: demo [options]\n"};
//     command_line_add(&line, "Options", options);
//     command_line_parse(&line, argc - 1, argv + 1);
//     rst_context *context = command_line_context(&line);
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <rastrum/context.h>
#include <stdio.h>

/// Exit statuses besides 0. The highest wins.
enum {
    EXIT_FAILED = 1,  ///< A model failed, or images differ.
    EXIT_TROUBLE = 2, ///< Bad usage, unwritable output or an unreadable image.
};

/// Stores what `text` means in `value`, or says what it should have been.
typedef bool value_parser(const char *text, void *value, rst_error *error);

typedef struct option {
    const char *name;        ///< Without dashes.
    char letter;             ///< The short form, or 0.
    const char *placeholder; ///< For the help. NULL for a switch.
    value_parser *parse;     ///< NULL for a switch, which sets a bool.
    void *value;
    const char *help; ///< A line; the help wraps it.
} option;

enum { MAX_OPTIONS = 64 };

/// How an option's name is written.
typedef enum option_style {
    STYLE_DASHES,   ///< --tone-curve
    STYLE_KEYWORDS, ///< tone_curve, as in Python.
} option_style;

typedef struct option_spelling {
    char text[40];
} option_spelling;

option_spelling spell_option(option_style style, const char *name);

typedef struct command_line {
    const char *program;  ///< Starts each message.
    const char *usage;    ///< The help's text before the options.
    const char *examples; ///< Optional: its text after them.
    bool takes_operands;  ///< Otherwise an operand is bad usage.
    option_style style;

    // Set by command_line_parse.
    char **operands;
    int operand_count;
    bool quiet;
    rst_context_desc context; ///< `threads` (never 0) and `isa`.

    struct known_option {
        option option;
        const char *heading;
        bool given;
    } known[MAX_OPTIONS];
    size_t known_count;
} command_line;

/// Copies `options`, which end with `{0}`. The help lists them under `heading`.
void command_line_add(command_line *line, const char *heading, const option *options);

/// Reads the arguments that follow the program's name, and RASTRUM_THREADS and RASTRUM_ISA. It adds
/// --help, --version, --quiet and --threads. It exits after the first two, and on bad usage.
/// Options go anywhere, as `--size 512`, `--size=512`, `-s 512` or `-s512`; `--` ends them.
void command_line_parse(command_line *line, int count, char **arguments);

/// In place of command_line_parse, and without exiting: gives one option, named as in
/// STYLE_KEYWORDS. `text` is NULL for a switch, and must otherwise outlive the option's value.
bool command_line_set(command_line *line, const char *keyword, const char *text, rst_error *error);

/// Fills `threads` from RASTRUM_THREADS, unless those were given, and `isa` from RASTRUM_ISA.
bool read_context_variables(rst_context_desc *desc, bool threads_given, rst_error *error);

bool command_line_has(const command_line *line, const char *name);

/// Fails if option `name` was given with any of `others`, which end with NULL.
bool command_line_check_apart(const command_line *line, const char *name, const char *const *others,
                              rst_error *error);

/// Makes that failure bad usage.
void command_line_exclude(const command_line *line, const char *name, const char *const *others);

/// A context with the threads and instruction set that were asked for. Exits on failure.
rst_context *command_line_context(const command_line *line);

/// Prints "PROGRAM: error: MESSAGE" and exits with EXIT_TROUBLE.
_Noreturn void command_line_fail(const command_line *line, const char *format, ...) RST_PRINTF(2);

/// Prints "PROGRAM: FILE: SEVERITY: MESSAGE" to stderr as one line, in one write, with control
/// characters made harmless. `file` may be NULL.
void print_diagnostic(const char *program, const char *file, const char *severity,
                      const char *message);

/// The same, to any stream.
void write_diagnostic(FILE *stream, const char *program, const char *file, const char *severity,
                      const char *message);

/// Replaces control characters, so that a name cannot break a line or steer a terminal.
void make_printable(char *text);

/// The version, and the instruction sets that this processor runs.
void print_version(const char *program);

/// Of `count` names, the one that `typed` is most likely a slip for; NULL if none is near.
const char *nearest_name(const char *typed, const char *const *names, size_t count);

typedef struct image_size {
    int32_t width, height;
} image_size;

value_parser parse_text;     ///< const char *: anything but the empty string.
value_parser parse_size;     ///< image_size: 640x480, 640,480 or 512.
value_parser parse_number;   ///< double: finite.
value_parser parse_positive; ///< double: finite and above 0.
value_parser parse_unsigned; ///< uint32_t: 0 or more.
value_parser parse_point;    ///< double[3]: X,Y,Z.
value_parser parse_bytes;    ///< uint64_t: 4096, 500M or 1.5GiB, in powers of 1024.
value_parser parse_color;    ///< rst_color, with straight alpha: a name, RRGGBB[AA] or R,G,B[,A].

/// For parsers of one's own: which of `count` names `text` is, whatever its case.
bool parse_choice(const char *text, const char *const *names, size_t count, size_t *index,
                  rst_error *error);

/// Appends name number `index` of `count` to a message, which ends as "a, b or c".
void append_choice(rst_error *error, const char *name, size_t index, size_t count);

/// For parsers of one's own: a whole number from `low` to `high`.
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, rst_error *error);
bool parse_int32(const char *text, int32_t low, int32_t high, int32_t *value, rst_error *error);

/// Likewise: any number from `low` to `high`.
bool parse_between(const char *text, double low, double high, double *value, rst_error *error);

/// Likewise: `count` finite numbers, with commas between.
bool parse_numbers(const char *text, double *values, size_t count);

#endif
