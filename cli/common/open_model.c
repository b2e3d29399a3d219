#define _POSIX_C_SOURCE 200809L
#include "open_model.h"
#include "run_program.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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
    struct stat status;
    return seconds > 0 ? seconds
                       : 10 + (stat(path, &status) == 0 ? (double)status.st_size / 2e5 : 0);
}

static bool check_result(int failure, program_result *result, double seconds, rst_error *error)
{
    if (failure == ENOENT)
        return rst_fail(error, RST_ERROR_UNSUPPORTED,
                        "not glTF, GLB, OBJ, STL or PLY; other formats need the program "
                        "rastrum-import, which is not installed");
    if (failure)
        return rst_fail(error, RST_ERROR_IO, "cannot run rastrum-import: %s", strerror(failure));
    if (result->timed_out)
        return rst_fail(
            error, RST_ERROR_LIMIT,
            "rastrum-import was stopped at its time limit of %.3g seconds; the file may "
            "be damaged, or else raise RASTRUM_IMPORT_SECONDS",
            seconds);
    if (WIFSIGNALED(result->status))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "rastrum-import crashed with signal %d; the file may be damaged",
                        WTERMSIG(result->status));
    if (WEXITSTATUS(result->status) == 0) return true;
    // Its own message is the last line; assimp's may come before.
    char *message = result->messages.text;
    if (!message || !*message) return rst_fail(error, RST_ERROR_FORMAT, "rastrum-import failed");
    if (message[result->messages.size - 1] == '\n') message[result->messages.size - 1] = '\0';
    const char *last = strrchr(message, '\n');
    return rst_fail(error, RST_ERROR_FORMAT, "%s", last ? last + 1 : message);
}

static void name_format(const char *file_name, opened_model *model)
{
    const char *dot = strrchr(file_name, '.');
    snprintf(model->format, sizeof model->format, "%s", dot && dot[1] ? dot + 1 : "imported");
    for (char *c = model->format; dot && *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
}

// assimp's exporter declares extensions of its own accord, which are no fault of the model's.
static void pass_warning(void *user, const char *message)
{
    const rst_model_options *options = user;
    static const char unwanted[] = "the optional extension ";
    if (options->warn && strncmp(message, unwanted, sizeof unwanted - 1) != 0)
        options->warn(options->user, message);
}

static void pass_file(void *user, const char *path)
{
    const rst_model_options *options = user;
    if (options->note_file) options->note_file(options->user, path);
}

static bool import(const char *path, rst_model_options *given, import_limits limits,
                   opened_model *model, rst_error *error)
{
    char program[RST_MAX_PATH], folder[RST_MAX_PATH];
    find_program("rastrum-import", program);
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) + 1 : 1,
             slash ? path : ".");
    rst_model_options options = *given;
    options.warn = pass_warning;
    options.note_file = pass_file;
    options.user = given;
    options.folder = folder;
    options.format = RST_MODEL_GLB;

    char *const arguments[] = {program, "--", (char *)path,
                               options.root ? (char *)options.root : folder, NULL};
    const double seconds = limits.seconds > 0 ? limits.seconds : time_limit(path);
    program_result result;
    if (check_result(run_program(arguments, seconds, &result), &result, seconds, error))
        model->scene = rst_model_load_memory((rst_bytes){result.output.text, result.output.size},
                                             &options, error);
    rst_free(NULL, result.output.text);
    rst_free(NULL, result.messages.text);
    if (!model->scene) return false;

    name_format(slash ? slash + 1 : path, model);
    static const char *const z_up[] = {"3MF", "AMF", "BLEND"};
    for (size_t i = 0; i < sizeof z_up / sizeof *z_up; i++)
        if (strcmp(model->format, z_up[i]) == 0) model->scene->up = (rst_vec3){0, 0, 1};
    return true;
}

bool open_model_within(const char *path, const rst_model_options *given, import_limits limits,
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
        return import(path, &options, limits, model, error);
    if (error) *error = failure;
    return false;
}

bool open_model(const char *path, const rst_model_options *options, opened_model *model,
                rst_error *error)
{
    return open_model_within(path, options, (import_limits){0}, model, error);
}
