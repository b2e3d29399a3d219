#include "loader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WARNINGS = 100, BYTES_PER_POLL = 1 << 18 };

void rsti_make_printable(char *message)
{
    for (; *message; message++)
        if ((uint8_t)*message < ' ' || *message == 0x7F) *message = '?';
}

void rsti_notify(rsti_loader *loader, rst_model_notice kind, const char *format, ...)
{
    // Counted apart, so that many remarks cannot hide a loss.
    uint32_t *count = kind == RST_NOTICE_REMARK ? &loader->remark_count : &loader->loss_count;
    if (*count > MAX_WARNINGS) return;
    char message[sizeof loader->error->message] = "further warnings are left out";
    if ((*count)++ < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        rsti_make_printable(message);
    }
    const rst_model_options *options = &loader->options;
    if (options->notify) options->notify(options->user, kind, message);
    if (options->warn && kind != RST_NOTICE_REMARK) options->warn(options->user, message);
}

void *rsti_scratch(rsti_loader *loader, size_t count, size_t item_size)
{
    void **block =
        rsti_array_extend(loader->allocator, &loader->scratch, 1, sizeof *block, loader->error);
    if (!block) return NULL;
    *block = rst_allocate(loader->allocator, count, item_size, loader->error);
    return *block ? memset(*block, 0, count * item_size) : NULL;
}

const char *rsti_note_file(rsti_loader *loader, const char *path)
{
    char *copy = rsti_scratch(loader, strlen(path) + 1, 1);
    if (!copy) return NULL;
    char **entry =
        rsti_array_extend(loader->allocator, &loader->files, 1, sizeof *entry, loader->error);
    return entry ? *entry = memcpy(copy, path, strlen(path) + 1) : NULL;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void rsti_finish(rsti_loader *loader)
{
    char **files = loader->files.items;
    if (files && loader->options.note_file) {
        qsort(files, loader->files.count, sizeof *files, by_path);
        for (size_t i = 0; i < loader->files.count; i++)
            if (!i || strcmp(files[i - 1], files[i]) != 0)
                loader->options.note_file(loader->options.user, files[i]);
    }
    rst_free(loader->allocator, files);
    rst_model_finder_destroy(loader->finder);
    for (size_t i = 0; i < loader->scratch.count; i++)
        rst_free(loader->allocator, ((void **)loader->scratch.items)[i]);
    rst_free(loader->allocator, loader->scratch.items);
}

static bool claim(uint64_t *used, uint64_t limit, uint64_t count, uint64_t each, const char *unit,
                  rst_error *error)
{
    uint64_t amount;
    if (__builtin_mul_overflow(count, each, &amount) || amount > limit - *used)
        return rst_fail(error, RST_ERROR_LIMIT, "too large: more than the limit of %" PRIu64 " %s",
                        limit, unit);
    *used += amount;
    return true;
}

bool rsti_poll_loader(rsti_loader *loader)
{
    return rst_report_progress(loader->options.context, "building", 0, loader->error);
}

// The work that follows a claim is in proportion to it.
bool rsti_claim_geometry(rsti_loader *loader, uint64_t count, uint64_t each)
{
    const uint64_t polls = loader->geometry_bytes / BYTES_PER_POLL;
    return claim(&loader->geometry_bytes, loader->options.limits.geometry_bytes, count, each,
                 "bytes of geometry", loader->error) &&
           (loader->geometry_bytes / BYTES_PER_POLL == polls || rsti_poll_loader(loader));
}

bool rsti_claim_primitives(rsti_loader *loader, uint64_t count, uint64_t each)
{
    return claim(&loader->primitives, loader->options.limits.primitives, count, each,
                 "triangles, lines and points, counting instances", loader->error);
}

bool rsti_check_nodes(rsti_loader *loader, uint64_t count)
{
    uint64_t none = 0;
    return claim(&none, loader->options.limits.nodes, count, 1,
                 "nodes, counting each instance of each part", loader->error);
}

typedef struct job_run {
    rsti_job *job;
    void *data;
    rst_error *error;
    rst_context *context;
    size_t count;
    atomic_int_least32_t first_failure;
    atomic_flag reporting;
} job_run;

static void run_job(void *data, int32_t index)
{
    job_run *run = data;
    rst_error error = {0};
    if (index > atomic_load(&run->first_failure) ||
        (rst_report_progress(run->context, "reading", (float)index / (float)run->count, &error) &&
         run->job(run->data, (size_t)index, &error)))
        return;
    while (atomic_flag_test_and_set(&run->reporting)) {
    }
    if (index < atomic_load(&run->first_failure)) {
        atomic_store(&run->first_failure, index);
        *run->error = error;
    }
    atomic_flag_clear(&run->reporting);
}

bool rsti_run_jobs(rsti_loader *loader, size_t count, rsti_job *job, void *data)
{
    rst_context *context = loader->options.context;
    job_run run = {job, data, loader->error, context, count, INT32_MAX, ATOMIC_FLAG_INIT};
    rst_parallel_for(count > 1 ? context : NULL, (int32_t)count, run_job, &run);
    return atomic_load(&run.first_failure) == INT32_MAX;
}

void rsti_add_node(rsti_loader *loader, const char *name, int32_t first_part)
{
    rst_node node = rst_node_default();
    node.name = name;
    node.first_part = first_part;
    node.part_count = loader->scene->part_count - first_part;
    rst_scene_add_node(loader->scene, &node);
}
