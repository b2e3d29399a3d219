#include "guard.h"

#include "cli/common/batch.h"
#include "cli/common/paths.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct guarded_file guarded_file;

// ---- The set of files -------------------------------------------------------------------------

// Files go by their numbers, which no link, mount or letter case can disguise.
static bool identify(const char *path, guarded_file *file)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    *file = (guarded_file){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

static void add_file(input_guard *guard, const char *path, const char *owner)
{
    guarded_file file;
    if (!identify(path, &file)) return;
    file.owner = owner;
    guard->files = must(
        rst_reserve(NULL, guard->files, &guard->capacity, guard->count + 1, sizeof file, NULL));
    guard->files[guard->count++] = file;
}

static void add_files(input_guard *guard, const text_list *paths, const char *owner)
{
    for (size_t i = 0; i < paths->count; i++)
        add_file(guard, paths->items[i], owner);
}

static int by_identity(const void *a, const void *b)
{
    const guarded_file *first = a, *second = b;
    if (first->device != second->device) return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

static void sort_files(input_guard *guard)
{
    if (guard->count > 0) qsort(guard->files, guard->count, sizeof *guard->files, by_identity);
}

static const guarded_file *find_file(const input_guard *guard, const guarded_file *file)
{
    return guard->count ? bsearch(file, guard->files, guard->count, sizeof *file, by_identity)
                        : NULL;
}

void input_guard_destroy(input_guard *guard)
{
    rst_free(NULL, guard->files);
}

// ---- Asking the models ------------------------------------------------------------------------

typedef struct survey {
    const char *root;
    import_limits limits;
    text_list *named; ///< For each model.
} survey;

// A model that fails is reported when its turn comes. The files that it reached still count.
static void list_named_files(void *user, batch_task *task)
{
    const survey *self = user;
    // A pipe could be read only once.
    if (rsti_file_kind_of(task->name) != RSTI_FILE_REGULAR) return;
    const model_request request = {task->name, self->root, task->context, self->limits,
                                   .names_only = true};
    model_source source;
    rst_error error;
    if (!model_source_open(&source, &request, &error)) task_blame_limits(task, &error);
    text_list_free(&self->named[task->index]);
    self->named[task->index] = source.named;
    source.named = (text_list){0};
    model_source_close(&source);
}

void input_guard_fill(input_guard *guard, const command_line *line, const shot *settings,
                      import_limits limits)
{
    const size_t count = (size_t)line->operand_count;
    survey found = {settings->root, limits, must(calloc(count, sizeof *found.named))};
    if (count > 1)
        run_batch(line, &(batch_desc){.names = line->operands,
                                      .count = count,
                                      .limits = limits,
                                      .run = list_named_files,
                                      .user = &found});
    for (size_t i = 0; i < count; i++) {
        add_file(guard, line->operands[i], NULL);
        add_files(guard, &found.named[i], line->operands[i]);
        text_list_free(&found.named[i]);
    }
    free(found.named);
    sort_files(guard);
}

// ---- Judging outputs --------------------------------------------------------------------------

// `-o {name}.png` beside spot.obj would otherwise replace its texture, spot.png.
static bool may_write(const input_guard *guard, const input_guard *own, const char *path,
                      rst_image_format format, rst_error *error)
{
    guarded_file file;
    if (!strcmp(path, "-") || !identify(path, &file)) return true;
    const guarded_file *input = find_file(guard, &file);
    if (find_file(own, &file))
        rst_fail(error, RST_ERROR_ARGUMENT, "%.400s is one of the model's own files", path);
    else if (input && input->owner)
        rst_fail(error, RST_ERROR_ARGUMENT, "%.200s is one of the files of %.200s", path,
                 input->owner);
    else if (input)
        rst_fail(error, RST_ERROR_ARGUMENT, "%.400s is one of the inputs", path);
    else if (rst_image_may_replace(path, format, error))
        return true;
    return rst_fail(error, error->code, "%s; choose another output", error->message);
}

bool input_guard_allows(const input_guard *guard, const output_plan *plan,
                        const model_source *source, rst_error *error)
{
    input_guard own = {0};
    add_files(&own, &source->files, NULL);
    add_files(&own, &source->named, NULL);
    sort_files(&own);

    output_kind *kinds;
    text_list names = output_names(plan, source->files.items[0], &kinds);
    bool allowed = true;
    for (size_t i = 0; allowed && i < names.count; i++) {
        // As in "absent/../a.png", a name may lead somewhere only once its folders are made.
        char *place = canonical_path(names.items[i]);
        const bool direct =
            !strcmp(names.items[i], "-") || rsti_file_kind_of(names.items[i]) != RSTI_FILE_ABSENT;
        allowed =
            may_write(guard, &own, direct ? names.items[i] : place, plan->formats[kinds[i]], error);
        free(place);
    }
    text_list_free(&names);
    free(kinds);
    input_guard_destroy(&own);
    return allowed;
}
