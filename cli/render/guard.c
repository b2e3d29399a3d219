#include "guard.h"

#include "cli/common/batch.h"
#include "cli/common/paths.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct guarded_file guarded_file;

// ---- The set of files -------------------------------------------------------------------------

static bool identify(const char *path, guarded_file *file)
{
    rsti_file_facts facts;
    if (!rsti_file_inspect(path, &facts)) return false;
    *file = (guarded_file){facts.device, facts.inode};
    return true;
}

static void add_file(file_set *set, const char *path, const char *owner)
{
    guarded_file file;
    if (!identify(path, &file)) return;
    file.owner = owner;
    set->files =
        must(rst_reserve(NULL, set->files, &set->capacity, set->count + 1, sizeof file, NULL));
    set->files[set->count++] = file;
}

static void add_files(file_set *set, const text_list *paths, const char *owner)
{
    for (size_t i = 0; i < paths->count; i++)
        add_file(set, paths->items[i], owner);
}

static int by_identity(const void *a, const void *b)
{
    const guarded_file *first = a, *second = b;
    if (first->device != second->device) return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

static void sort_files(file_set *set)
{
    if (set->count > 0) qsort(set->files, set->count, sizeof *set->files, by_identity);
}

static const guarded_file *find_file(const file_set *set, const guarded_file *file)
{
    return set->count ? bsearch(file, set->files, set->count, sizeof *file, by_identity) : NULL;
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
        add_file(&guard->inputs, line->operands[i], NULL);
        add_files(&guard->inputs, &found.named[i], line->operands[i]);
        text_list_free(&found.named[i]);
    }
    free(found.named);
    if (settings->environment) add_file(&guard->inputs, settings->environment, NULL);
    sort_files(&guard->inputs);
}

// ---- Names that are taken ---------------------------------------------------------------------

/// Variants' names come from the models, so two outputs can meet after the line has been checked.
typedef struct claim {
    char *place;
    size_t task, file;
} claim;

static int by_place(const void *a, const void *b)
{
    return strcmp(((const claim *)a)->place, ((const claim *)b)->place);
}

// Takes `place` over. A task that is run again finds its own claims.
static bool claim_place(input_guard *guard, char *place, size_t task, size_t file, rst_error *error)
{
    claim *wanted = must(malloc(sizeof *wanted));
    *wanted = (claim){place, task, file};
    pthread_mutex_lock(&guard->lock);
    const claim *held = *(claim **)must(tsearch(wanted, &guard->claims, by_place));
    pthread_mutex_unlock(&guard->lock);
    if (held == wanted) return true;
    free(place);
    free(wanted);
    return (held->task == task && held->file == file) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "two images would go to %.400s", held->place);
}

void input_guard_destroy(input_guard *guard)
{
    rst_free(NULL, guard->inputs.files);
    while (guard->claims) {
        claim *root = *(claim **)guard->claims;
        tdelete(root, &guard->claims, by_place);
        free(root->place);
        free(root);
    }
}

// ---- Judging outputs --------------------------------------------------------------------------

// `-o {name}.png` beside spot.obj would otherwise replace its texture, spot.png.
static bool may_write(const input_guard *guard, const file_set *own, const char *path,
                      rst_image_format format, rst_error *error)
{
    guarded_file file;
    if (!strcmp(path, "-") || !identify(path, &file)) return true;
    const guarded_file *input = find_file(&guard->inputs, &file);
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

bool input_guard_allows(input_guard *guard, const sitting *model, rst_error *error)
{
    const model_source *source = &model->stage.source;
    const output_plan *plan = &model->plan;
    file_set own = {0};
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
        if (allowed && plan->variant)
            allowed = claim_place(guard, place, model->task->index, i, error);
        else
            free(place);
    }
    text_list_free(&names);
    free(kinds);
    rst_free(NULL, own.files);
    return allowed;
}
