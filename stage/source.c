#include "source.h"

#include "io/file/file_system.h"

#include <string.h>

#define ROOT_HINT "; to allow it, give a %s that holds the file"

const char *severity_name(severity level)
{
    return level == SEVERITY_NOTE ? "note" : "warning";
}

static void pass_notice_on(void *user, rst_model_notice kind, const char *message)
{
    const model_source *source = user;
    char hinted[2 * RST_MAX_PATH];
    if (kind == RST_NOTICE_OUTSIDE) {
        snprintf(hinted, sizeof hinted, "%s" ROOT_HINT, message,
                 spell_option(source->style, "root").text);
        message = hinted;
    }
    source->notices.tell(source->notices.user,
                         kind == RST_NOTICE_REMARK ? SEVERITY_NOTE : SEVERITY_WARNING, message);
}

static void keep_file(void *user, const char *path)
{
    model_source *source = user;
    text_list_add(&source->files, path);
}

static void keep_named(void *user, const char *path)
{
    text_list *named = &((model_source *)user)->named;
    if (named->count == 0 || strcmp(named->items[named->count - 1], path) != 0)
        text_list_add(named, path);
}

bool model_source_open(model_source *source, const model_request *request, rst_error *error)
{
    *source = (model_source){.notices = request->notices, .style = request->style};
    if (request->path) text_list_add(&source->files, request->path);
    const rst_model_options options = {.root = request->root,
                                       .context = request->context,
                                       .allocator =
                                           rst_context_describe(request->context)->allocator,
                                       .notify = request->notices.tell ? pass_notice_on : NULL,
                                       .note_file = keep_file,
                                       .named_file = keep_named,
                                       .names_only = request->names_only,
                                       .pictures = request->pictures,
                                       .user = source};
    if (request->path)
        open_model(request->path, &options, request->limits, &source->model, error);
    else if (request->contents.data)
        source->model.scene = rst_model_load_memory(request->contents, &options, error);
    else
        source->model.scene = rst_scene_create(&options.allocator, error);
    if (source->files.incomplete || source->named.incomplete)
        return rst_fail(error, RST_ERROR_MEMORY, "out of memory for the names of its files");
    if (!source->model.scene && error && error->code == RST_ERROR_ARGUMENT)
        rst_fail(error, error->code, "%s" ROOT_HINT, error->message,
                 spell_option(source->style, "root").text);
    return source->model.scene != NULL;
}

void model_source_close(model_source *source)
{
    rst_scene_destroy(source->model.scene);
    text_list_free(&source->files);
    text_list_free(&source->named);
}

static bool parse_folder(const char *text, void *value, rst_error *error)
{
    *(const char **)value = text;
    return rsti_file_kind_of(text) == RSTI_FILE_FOLDER ||
           rst_fail(error, RST_ERROR_ARGUMENT, "no such folder");
}

option root_option(const char **root)
{
    return (option){.name = "root",
                    .placeholder = "DIR",
                    .parse = parse_folder,
                    .value = root,
                    .help = "Read buffers, materials and textures only under this folder (default: "
                            "the model's, and the usual texture folders beside that)"};
}
