// rastrum-shader: translates GLSL into C for rastrum's shader interface.
#include "base/text.h"
#include "emit/files.h"
#include "emit/names.h"
#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <pthread.h>
#endif

static const char help[] =
    "usage: rastrum-shader [NAME.vert] NAME.frag [-o FOLDER] [--name NAME]\n"
    "\n"
    "Translates GLSL into NAME.c and NAME.h. A fragment shader alone gets a vertex stage\n"
    "that suits SpriteBatch and full-screen passes.\n"
    "\n"
    "  -o, --output FOLDER  Where to write (default: the current folder)\n"
    "      --name NAME      Default: the fragment shader's file name, without its extension\n"
    "  -h, --help           Show this help\n"
    "      --version        Show the version\n";

typedef struct job {
    const char *paths[2]; ///< By stage_kind.
    const char *folder, *name;
} job;

static const char *file_name_of(const char *path)
{
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\') name = c + 1;
    return name;
}

// Returns the length of the file's name without its extension.
static size_t find_stage(const char *path, stage_kind *stage)
{
    static const char *const extensions[] = {".vert", ".frag", ".vs", ".fs", ".vsh", ".fsh"};
    const char *name = file_name_of(path);
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < COUNT_OF(extensions); i++)
            if (same_string(dot, extensions[i]) ||
                same_string(dot, formatted("%s.glsl", extensions[i]))) {
                *stage = i % 2 ? STAGE_FRAGMENT : STAGE_VERTEX;
                return (size_t)(dot - name);
            }
    fail_to_run("%s: the name must end in .vert or .frag, which tells the stage", path);
}

// Takes `--option VALUE` or `--option=VALUE`.
static bool take_value(char ***argument, const char *option, const char **value)
{
    const char *joined = formatted("%s=", option);
    if (starts_with(**argument, joined))
        *value = **argument + strlen(joined);
    else if (same_string(**argument, option))
        *value = *++*argument;
    else
        return false;
    if (!*value || !**value) fail_to_run("%s needs a value", option);
    return true;
}

static job read_arguments(char **argument)
{
    job result = {.folder = "."};
    const char *stem = NULL;
    for (; *argument; argument++) {
        if (take_value(&argument, "-o", &result.folder) ||
            take_value(&argument, "--output", &result.folder) ||
            take_value(&argument, "--name", &result.name))
            continue;
        const bool version = same_string(*argument, "--version");
        if (version || same_string(*argument, "--help") || same_string(*argument, "-h")) {
            fputs(version ? "rastrum-shader " RASTRUM_VERSION "\n" : help, stdout);
            exit(EXIT_SUCCESS);
        }
        if (**argument == '-') fail_to_run("unknown option %s; try --help", *argument);
        stage_kind stage;
        const size_t length = find_stage(*argument, &stage);
        if (result.paths[stage])
            fail_to_run("%s and %s are of the same stage", result.paths[stage], *argument);
        result.paths[stage] = *argument;
        if (stage == STAGE_FRAGMENT) stem = formatted("%.*s", (int)length, file_name_of(*argument));
    }
    if (!stem) fail_to_run("a fragment shader is needed; try --help");
    if (!result.name) result.name = stem;
    if (!*result.name || strpbrk(result.name, "/\\\"\n"))
        fail_to_run("'%s' cannot name the output files; give another with --name", result.name);
    if (hides_needed_header(result.name))
        fail_to_run("%s.h would hide the C library's header; rename the shader, or give --name",
                    result.name);
    return result;
}

static void *translate(void *arguments)
{
    const job asked = read_arguments(arguments);
    module vertex;
    if (asked.paths[STAGE_VERTEX])
        vertex = module_read(source_compile(asked.paths[STAGE_VERTEX], STAGE_VERTEX));
    const module fragment =
        module_read(source_compile(asked.paths[STAGE_FRAGMENT], STAGE_FRAGMENT));
    const program p = program_lower(asked.paths[STAGE_VERTEX] ? &vertex : NULL, &fragment);

    const char *name = shader_identifier(asked.name), *header = formatted("%s.h", asked.name);
    const output_file files[] = {{header, header_text(&p, name)},
                                 {formatted("%s.c", asked.name), source_text(&p, name, header)}};
    write_files(asked.folder, files, COUNT_OF(files));
    return NULL;
}

// glslang and the translator both recurse as deep as the shader's expressions go.
int main(int count, char **arguments)
{
    arguments += count > 0;
#ifdef _WIN32
    translate(arguments);
#else
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, translate, arguments)) fail_to_run("out of memory");
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
#endif
    return EXIT_SUCCESS;
}
