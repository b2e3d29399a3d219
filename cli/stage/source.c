#include "source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void text_list_add(text_list *list, const char *text)
{
    char **items =
        rst_reserve(NULL, list->items, &list->capacity, list->count + 1, sizeof *items, NULL);
    if (items) list->items = items;
    char *copy = items ? strdup(text) : NULL;
    if (copy) items[list->count++] = copy;
    list->incomplete = list->incomplete || !copy;
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    rst_free(NULL, list->items);
    *list = (text_list){0};
}

static void pass_warning_on(void *user, const char *message)
{
    const model_source *source = user;
    source->warnings.warn(source->warnings.user, message);
}

static void keep_file(void *user, const char *path)
{
    model_source *source = user;
    text_list_add(&source->files, path);
}

bool model_source_open(model_source *source, rst_context *context, const char *path,
                       const char *root, warning_sink warnings, rst_error *error)
{
    *source = (model_source){.warnings = warnings};
    text_list_add(&source->files, path);
    const rst_model_options options = {.root = root,
                                       .context = context,
                                       .warn = pass_warning_on,
                                       .note_file = keep_file,
                                       .user = source};
    return open_model(path, &options, &source->model, error) &&
           (!source->files.incomplete || rst_fail(error, RST_ERROR_MEMORY, "out of memory"));
}

void model_source_close(model_source *source)
{
    rst_scene_destroy(source->model.scene);
    text_list_free(&source->files);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
