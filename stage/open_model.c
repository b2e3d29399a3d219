#include "open_model.h"
#include "import_report.h"
#include "io/file/file_system.h"
#include "run_program.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void find_program(const char *name, char path[RST_MAX_PATH])
{
    char own[RST_MAX_PATH] = "";
    const char *slash =
        readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? strrchr(own, '/') : NULL;
    if (!slash ||
        snprintf(path, RST_MAX_PATH, "%.*s/%s", (int)(slash - own), own, name) >= RST_MAX_PATH ||
        access(path, X_OK) != 0)
        snprintf(path, RST_MAX_PATH, "%s", name);
}

// A busy machine gets several times what assimp's slowest readers need.
static double time_limit(const char *path)
{
    const char *setting = getenv("RASTRUM_IMPORT_SECONDS");
    const double seconds = setting ? strtod(setting, NULL) : 0;
    rsti_file_facts facts;
    return seconds > 0 ? seconds
                       : 10 + (rsti_file_inspect(path, &facts) ? (double)facts.size / 2e5 : 0);
}

static bool check_ending(program_result *result, double seconds, import_limits limits,
                         rst_error *error)
{
    if (result->timed_out)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "rastrum-import was stopped at its time limit of %.3g seconds; to allow "
                        "more, %s --timeout",
                        seconds,
                        limits.seconds > 0 ? "raise" : "set RASTRUM_IMPORT_SECONDS or give a");
    if (WIFSIGNALED(result->status))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "assimp cannot read it: rastrum-import crashed with signal %d",
                        WTERMSIG(result->status));
    if (WEXITSTATUS(result->status) == 0) return true;
    // It failed without a report, as when a library is missing. The last line has the cause.
    char *message = result->messages.text;
    if (!message || !*message) return rst_fail(error, RST_ERROR_FORMAT, "rastrum-import failed");
    if (message[result->messages.size - 1] == '\n') message[result->messages.size - 1] = '\0';
    const char *last = strrchr(message, '\n');
    return rst_fail(error, RST_ERROR_FORMAT, "%s", last ? last + 1 : message);
}

static void name_format(const char *extension, opened_model *model)
{
    snprintf(model->format, sizeof model->format, "%s", *extension ? extension : "imported");
    for (char *c = model->format; *extension && *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
}

// Passes the importer's records on, and fails if one is an error. `glb` gets what follows them.
static bool read_report(const program_output *output, const rst_model_options *options,
                        opened_model *model, rst_bytes *glb, rst_error *error)
{
    for (size_t at = 0; at + 2 < output->size;) {
        const char kind = output->text[at], detail = output->text[at + 1];
        const char *text = &output->text[at + 2];
        at += 2 + strlen(text) + 1;
        if (at > output->size) break;
        switch (kind) {
        case REPORT_FORMAT: name_format(text, model); break;
        case REPORT_NAMED_FILE:
            if (options->named_file) options->named_file(options->user, text);
            break;
        case REPORT_NOTICE:
            if (options->notify) options->notify(options->user, (rst_model_notice)detail, text);
            if (options->warn && detail != RST_NOTICE_REMARK) options->warn(options->user, text);
            break;
        case REPORT_ERROR: return rst_fail(error, (rst_error_code)detail, "%s", text);
        case REPORT_MODEL: *glb = (rst_bytes){output->text + at, output->size - at}; return true;
        default: return true;
        }
    }
    return true;
}

static bool run_importer(const char *path, const rst_model_options *options, import_limits limits,
                         opened_model *model, program_result *result, rst_bytes *glb,
                         rst_error *error)
{
    char program[RST_MAX_PATH], report[32];
    find_program("rastrum-import", program);
    snprintf(report, sizeof report, "--%s=%" PRIu64, options->names_only ? "names" : "report",
             limits.memory);
    const program_desc desc = {
        .arguments = (char *[]){program, report, "--", (char *)path, (char *)options->root, NULL},
        .seconds = limits.seconds > 0 ? limits.seconds : time_limit(path),
        .context = options->context,
        .activity = "importing"};
    if (run_program(&desc, result, error))
        return read_report(&result->output, options, model, glb, error) &&
               check_ending(result, desc.seconds, limits, error);
    read_report(&result->output, options, model, glb, NULL); // For the files that it names.
    if (result->absent)
        rst_fail(error, RST_ERROR_UNSUPPORTED,
                 "not glTF, GLB, OBJ, STL, PLY or 3MF; other formats need the program "
                 "rastrum-import, which is not installed: it comes with the rastrum command, "
                 "and must be on PATH");
    return false;
}

static bool import(const char *path, rst_model_options options, import_limits limits,
                   opened_model *model, rst_error *error)
{
    options.path = path;
    options.format = RST_MODEL_GLB;
    program_result result;
    rst_bytes glb = {0};
    const bool imported = run_importer(path, &options, limits, model, &result, &glb, error);
    const bool z_is_up = strcmp(model->format, "AMF") == 0 || strcmp(model->format, "BLEND") == 0;
    // The loader would frame it lying down.
    if (z_is_up) options.pictures = (rst_model_pictures){0};
    if (imported)
        model->scene = options.names_only ? rst_scene_create(&options.allocator, error)
                                          : rst_model_load_memory(glb, &options, error);
    rst_free(NULL, result.output.text);
    rst_free(NULL, result.messages.text);
    if (!model->scene) return false;
    if (z_is_up) model->scene->up = (rst_vec3){0, 0, 1};
    return true;
}

bool open_model(const char *path, const rst_model_options *given, import_limits limits,
                opened_model *model, rst_error *error)
{
    rst_model_options options = given ? *given : (rst_model_options){0};
    rst_model_format format;
    options.found_format = &format;
    rst_error failure;
    *model = (opened_model){.scene = rst_model_load(path, &options, &failure)};
    snprintf(model->format, sizeof model->format, "%s", rst_model_format_name(format));
    if (model->scene) return true;
    // What our own readers refuse is broken, and assimp would only misread it.
    if (format == RST_MODEL_UNKNOWN && failure.code == RST_ERROR_UNSUPPORTED)
        return import(path, options, limits, model, error);
    if (error) *error = failure;
    return false;
}
