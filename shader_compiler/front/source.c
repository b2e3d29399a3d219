#include "source.h"

#include "base/text.h"

#include <errno.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SOURCE_BYTES = 1 << 20 };

// ---- Reading ----------------------------------------------------------------------------------

// GLSL itself is ASCII, so whatever else a UTF-16 file holds is in comments.
static size_t narrow_utf16(unsigned char *bytes, size_t size)
{
    const size_t low = bytes[0] == 0xFE;
    size_t length = 0;
    for (size_t i = 2; i + 1 < size; i += 2)
        bytes[length++] = bytes[i + 1 - low] ? '?' : bytes[i + low];
    return length;
}

// Without a byte order mark, and with plain line ends. Web pages leave non-breaking spaces.
static const char *read_code(const char *path)
{
    FILE *file = fopen(path, "rb");
    unsigned char *bytes = NEW(unsigned char, MOST_SOURCE_BYTES + 2);
    size_t size = file ? fread(bytes, 1, MOST_SOURCE_BYTES + 1, file) : 0;
    if (!file || ferror(file)) fail_to_run("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (size > MOST_SOURCE_BYTES) fail_at((place){path, 1}, "the file is larger than 1 MiB");

    char *code = (char *)bytes;
    if (starts_with(code, "\xFF\xFE") || starts_with(code, "\xFE\xFF"))
        size = narrow_utf16(bytes, size);
    size_t length = 0;
    uint32_t line = 1;
    for (size_t i = starts_with(code, "\xEF\xBB\xBF") ? 3 : 0; i < size; i++) {
        if (!code[i]) fail_at((place){path, line}, "a zero byte: this is not a text file");
        if (code[i] == '\r' && i + 1 < size && code[i + 1] == '\n') continue;
        if (starts_with(code + i, "\xC2\xA0")) continue;
        code[length] = (char)(code[i] == '\r' ? '\n' : code[i] == '\xA0' ? ' ' : code[i]);
        line += code[length++] == '\n';
    }
    memcpy(code + length, "\n", 2);
    return code;
}

// GLSL ES wants #version on the very first line, where people put licences. No other line moves.
static const char *with_version_first(const char *code)
{
    const char *start = code;
    for (;;) {
        start += strspn(start, " \t\n");
        const char *end = starts_with(start, "//")   ? strchr(start, '\n')
                          : starts_with(start, "/*") ? strstr(start + 2, "*/")
                                                     : NULL;
        if (!end) break;
        start = end + (*end == '*' ? 2 : 1);
    }
    if (!starts_with(start, "#version")) return code;
    const int length = (int)strcspn(start, "\n");
    text result = {0};
    text_add(&result, "%.*s", length, start);
    for (; code < start; code++)
        if (*code == '\n') text_add(&result, "\n");
    text_add(&result, "%s", start + length);
    return text_string(&result);
}

// ---- glslang's messages -----------------------------------------------------------------------

// Reads "ERROR: 0:12: ", and returns 0 if the message has no line.
static uint32_t take_line_number(const char **message)
{
    const char *colon = *message + strspn(*message, "0123456789");
    if (*colon != ':') return 0;
    char *end;
    const unsigned long line = strtoul(colon + 1, &end, 10);
    *message = end + strspn(end, ": ");
    return (uint32_t)line;
}

static const char *next_error(const char *log)
{
    const char *found = strstr(log, "ERROR: ");
    return found ? found + strlen("ERROR: ") : NULL;
}

static uint32_t first_error_line(const char *log)
{
    const char *message = next_error(log);
    return message ? take_line_number(&message) : 0;
}

static _Noreturn void fail_with_log(const char *path, const char *log)
{
    bool reported = false;
    for (const char *message = next_error(log); message; message = next_error(message)) {
        const uint32_t line = take_line_number(&message);
        if (starts_with(message, "'' :")) message += strspn(message, "' :");
        if (reported && (!line || starts_with(message, "compilation terminated"))) continue;
        int length = (int)strcspn(message, "\n");
        while (length && message[length - 1] == ' ')
            length--;
        report_at((place){path, line}, "%.*s", length, message);
        reported = true;
    }
    if (!reported) fail_at((place){path, 1}, "%s", log);
    exit(EXIT_BAD_SHADER);
}

// The linker gives no lines, but names the function on the line after its message.
static _Noreturn void fail_to_link(const outline *names, const char *log)
{
    const char *message = strstr(log, "stage: ");
    message = message ? message + strlen("stage: ") : log;
    const size_t length = strcspn(message, "\n");
    const char *detail = message + length + strspn(message + length, "\n ");
    const char *function = formatted("%.*s", (int)strcspn(detail, "(\n"), detail);
    fail_at(outline_find(names, function).place, "%.*s %s", (int)length, message, function);
}

static _Noreturn void fail_to_generate(const outline *names, const char *log)
{
    for (int size = 1; size <= 4; size++) {
        const mention noise = outline_find(names, formatted("noise%d", size));
        if (noise.order && !noise.global) fail_at(noise.place, "%s is not supported", noise.name);
    }
    fail_at((place){names->path, 1}, "glslang cannot compile this shader: %s", log);
}

// ---- Compiling --------------------------------------------------------------------------------

typedef struct dialect {
    int default_version; ///< For a file that names none.
    glslang_profile_t default_profile;
    int forced_version;
    const char *preamble;
} dialect;

// Drivers take `binding` and `location` in versions that lack them, so shaders come with them.
#define LAYOUT_EXTENSIONS                                   \
    "#extension GL_ARB_shading_language_420pack : enable\n" \
    "#extension GL_ARB_separate_shader_objects : enable\n"  \
    "#extension GL_ARB_explicit_attrib_location : enable\n" \
    "#extension GL_ARB_explicit_uniform_location : enable\n"

typedef struct attempt {
    glslang_shader_t *shader; ///< NULL if it failed.
    const char *log, *preprocessed;
} attempt;

static attempt parse_as_written(const char *code, glslang_stage_t stage, dialect how)
{
    // With no client glslang follows OpenGL's own rules, and needs no locations or blocks.
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = stage,
                                   .code = code,
                                   .default_version = how.default_version,
                                   .default_profile = how.default_profile,
                                   .messages = GLSLANG_MSG_RELAXED_ERRORS_BIT,
                                   .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    bool ok = glslang_shader_preprocess(shader, &input);
    if (how.forced_version) glslang_shader_set_glsl_version(shader, how.forced_version);
    if (how.preamble) glslang_shader_set_preamble(shader, how.preamble);
    ok = ok && glslang_shader_parse(shader, &input);
    const attempt result = {ok ? shader : NULL,
                            formatted("%s", glslang_shader_get_info_log(shader)),
                            formatted("%s", glslang_shader_get_preprocessed_code(shader))};
    if (!ok) glslang_shader_delete(shader);
    return result;
}

// Of two failures, the one that got further has the error that the author needs.
static bool got_further(attempt a, attempt b)
{
    return a.shader || first_error_line(a.log) > first_error_line(b.log);
}

// glslang keeps some names that drivers leave to the shader. Those that it stumbles on are changed.
static attempt parse(const char *code, glslang_stage_t stage, dialect how)
{
    static const struct {
        const char *name, *complaint;
    } contested[] = {{"shared", "unexpected SHARED"},
                     {"noise1", "'noise1'"},
                     {"noise2", "'noise2'"},
                     {"noise3", "'noise3'"},
                     {"noise4", "'noise4'"}};
    const attempt first = parse_as_written(code, stage, how);
    const char *preamble = how.preamble ? how.preamble : "";
    for (size_t i = 0; !first.shader && i < COUNT_OF(contested); i++) {
        const char *name = contested[i].name;
        if (!strstr(first.log, contested[i].complaint) || strstr(preamble, formatted("%s_", name)))
            continue;
        how.preamble = formatted("%s#define %s %s_\n", preamble, name, name);
        const attempt second = parse(code, stage, how);
        return got_further(second, first) ? second : first;
    }
    return first;
}

static attempt better_of(attempt first, const char *code, glslang_stage_t stage, dialect other)
{
    if (first.shader) return first;
    const attempt second = parse(code, stage, other);
    return got_further(second, first) ? second : first;
}

static attempt parse_any_dialect(const char *code, glslang_stage_t stage)
{
    attempt best = parse(code, stage, (dialect){100, GLSLANG_ES_PROFILE, 0, NULL});
    const char *version = strstr(best.preprocessed, "#version ");
    if (!version) {
        best = better_of(best, code, stage, (dialect){120, GLSLANG_NO_PROFILE, 0, NULL});
        return better_of(best, code, stage,
                         (dialect){330, GLSLANG_CORE_PROFILE, 0, LAYOUT_EXTENSIONS});
    }
    // glslang takes a component of an output for an element of an array of outputs.
    if (strstr(best.log, "variable indexing fragment shader output"))
        return better_of(best, formatted("#version 330%s", strchr(version, '\n')), stage,
                         (dialect){330, GLSLANG_CORE_PROFILE, 0, LAYOUT_EXTENSIONS});
    if (!strstr(best.log, "binding") && !strstr(best.log, "location")) return best;
    return better_of(best, code, stage,
                     starts_with(version, "#version 300")
                         ? (dialect){100, GLSLANG_ES_PROFILE, 310, NULL}
                         : (dialect){100, GLSLANG_ES_PROFILE, 0, LAYOUT_EXTENSIONS});
}

source source_compile(const char *path, stage_kind stage)
{
    const char *code = with_version_first(read_code(path));
    const glslang_stage_t which =
        stage == STAGE_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT;
    glslang_initialize_process();
    const attempt parsed = parse_any_dialect(code, which);
    source result = {.stage = stage, .outline = outline_read(path, parsed.preprocessed)};
    if (!parsed.shader) fail_with_log(path, parsed.log);

    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, parsed.shader);
    const bool linked = glslang_program_link(program, GLSLANG_MSG_DEFAULT_BIT);
    const char *log = formatted("%s", glslang_program_get_info_log(program));
    if (linked) {
        // The optimiser rearranges arithmetic, so pixels would depend on its version.
        glslang_spv_options_t options = {.generate_debug_info = true, .disable_optimizer = true};
        glslang_program_set_source_file(program, which, "shader");
        glslang_program_SPIRV_generate_with_options(program, which, &options);
        const char *messages = glslang_program_SPIRV_get_messages(program);
        log = formatted("%s", messages ? messages : "");
        result.word_count = glslang_program_SPIRV_get_size(program);
        uint32_t *words = NEW(uint32_t, result.word_count);
        glslang_program_SPIRV_get(program, words);
        result.words = words;
    }
    glslang_program_delete(program);
    glslang_shader_delete(parsed.shader);
    glslang_finalize_process();
    if (!linked) fail_to_link(&result.outline, log);
    if (strstr(log, "Missing functionality") || strstr(log, "error"))
        fail_to_generate(&result.outline, log);
    return result;
}
