#include "inputs.h"

#include "cli/common/batch.h"
#include "cli/common/paths.h"
#include "cli/common/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct survey {
    const char *root;
    text_list *files; ///< For each model.
} survey;

// The index of the first place that does not sort before `text`.
static size_t first_place_from(const input_guard *guard, const char *text)
{
    size_t low = 0, high = guard->places.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(guard->places.items[middle], text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// NULL if `path` is none of the places.
static const char **reader_of(const input_guard *guard, const char *path)
{
    char *place = canonical_path(path);
    const size_t index = first_place_from(guard, place);
    const bool found = index < guard->places.count && !strcmp(guard->places.items[index], place);
    free(place);
    return found ? &guard->readers[index] : NULL;
}

static bool has_place_under(const input_guard *guard, const char *folder)
{
    char *prefix = canonical_prefix(folder);
    const size_t index = first_place_from(guard, prefix);
    const bool found =
        index < guard->places.count && !strncmp(guard->places.items[index], prefix, strlen(prefix));
    free(prefix);
    return found;
}

static bool may_read_a_place(const input_guard *guard, const char *model, const char *root)
{
    char *folder = format_text("%.*s.", (int)(base_name(model) - model), model);
    const bool may = has_place_under(guard, root ? root : folder);
    free(folder);
    // A pipe could be read only once.
    return may && is_regular_file(model);
}

static void ignore_warning(void *user, const char *message)
{
    (void)user, (void)message;
}

// A model that fails is reported when its turn comes. The files that it reached still count.
static void list_files(void *user, batch_task *task)
{
    const survey *self = user;
    model_source source;
    model_source_open(&source, task->context, task->name, self->root,
                      (warning_sink){.warn = ignore_warning}, NULL);
    must_be_complete(&source.files);
    self->files[task->index] = source.files;
    source.files = (text_list){0};
    model_source_close(&source);
}

input_guard input_guard_create(const text_list *places, const command_line *line, const char *root)
{
    input_guard guard = {0};
    for (size_t i = 0; line->operand_count > 1 && i < places->count; i++)
        if (is_regular_file(places->items[i])) text_list_add(&guard.places, places->items[i]);
    must_be_complete(&guard.places);
    if (guard.places.count == 0) return guard;
    guard.readers = must(calloc(guard.places.count, sizeof *guard.readers));

    char **models = must(calloc((size_t)line->operand_count, sizeof *models));
    survey found = {root, must(calloc((size_t)line->operand_count, sizeof *found.files))};
    size_t count = 0;
    for (int i = 0; i < line->operand_count; i++)
        if (may_read_a_place(&guard, line->operands[i], root)) models[count++] = line->operands[i];
    if (count > 0)
        run_batch(line, &(batch_desc){
                            .names = models, .count = count, .run = list_files, .user = &found});

    for (size_t model = 0; model < count; model++) {
        for (size_t i = 0; i < found.files[model].count; i++) {
            const char **reader = reader_of(&guard, found.files[model].items[i]);
            if (reader && !*reader) *reader = models[model];
        }
        text_list_free(&found.files[model]);
    }
    free(found.files);
    free(models);
    return guard;
}

void input_guard_destroy(input_guard *guard)
{
    text_list_free(&guard->places);
    free(guard->readers);
}

const char *input_guard_reader(const input_guard *guard, const char *path)
{
    const char **reader = guard->places.count > 0 ? reader_of(guard, path) : NULL;
    return reader ? *reader : NULL;
}
