#include "batch.h"

#include "paths.h"
#include "text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

typedef struct task_output {
    text_buffer results, diagnostics;
    bool finished;
} task_output;

struct batch {
    const command_line *line;
    batch_desc desc;
    rst_context *contexts[RST_MAX_THREADS];
    bool shows_progress;
    atomic_size_t next_task;

    pthread_mutex_t lock; ///< Over the standard streams and the fields below.
    task_output *outputs;
    size_t printed, steps_done;
    int status;
};

static void show_progress(batch *self, batch_task *task, size_t steps)
{
    task->steps_done += steps;
    self->steps_done += steps;
    if (!self->shows_progress) return;
    // A line that wrapped could not be erased.
    char name[56];
    snprintf(name, sizeof name, "%s", base_name(task->name));
    make_printable(name);
    fprintf(stderr, ERASE_LINE "[%zu/%zu] %s", self->steps_done,
            self->desc.count * self->desc.steps, name);
}

void task_step(batch_task *task)
{
    pthread_mutex_lock(&task->owner->lock);
    show_progress(task->owner, task, 1);
    pthread_mutex_unlock(&task->owner->lock);
}

void task_fail(batch_task *task, int status, const char *file, const char *message)
{
    if (status > task->status) task->status = status;
    if (message)
        write_diagnostic(task->diagnostics, task->owner->line->program, file, "error", message);
}

static void keep_warning(void *user, const char *message)
{
    batch_task *task = user;
    const command_line *line = task->owner->line;
    text_list_add(&task->warnings, message);
    must_be_complete(&task->warnings);
    if (!line->quiet)
        write_diagnostic(task->diagnostics, line->program, task->name, "warning", message);
}

warning_sink task_warnings(batch_task *task)
{
    return (warning_sink){keep_warning, task};
}

void task_start_json(const batch_task *task, const char *status)
{
    fputs("{\"model\":", task->results);
    print_json_string(task->results, task->name);
    print_json_field(task->results, "status", status);
}

void task_end_json(const batch_task *task, const char *message)
{
    if (message) print_json_field(task->results, "message", message);
    print_json_list(task->results, "warnings", task->warnings.items, task->warnings.count);
    fputs("}\n", task->results);
}

void task_fail_model(batch_task *task, int status, const char *message, bool json)
{
    task_fail(task, status, task->name, message);
    if (!json) return;
    task_start_json(task, "error");
    task_end_json(task, message);
}

static void print_and_free(const text_buffer *text, FILE *stream)
{
    fwrite(text->data, 1, text->size, stream);
    fflush(stream);
    free(text->data);
}

static void finish_task(batch *self, batch_task *task)
{
    pthread_mutex_lock(&self->lock);
    if (task->status > self->status) self->status = task->status;
    self->outputs[task->index].finished = true;
    if (self->shows_progress) fputs(ERASE_LINE, stderr);
    for (; self->printed < self->desc.count && self->outputs[self->printed].finished;
         self->printed++) {
        print_and_free(&self->outputs[self->printed].diagnostics, stderr);
        print_and_free(&self->outputs[self->printed].results, stdout);
    }
    show_progress(self, task, self->desc.steps - task->steps_done);
    pthread_mutex_unlock(&self->lock);
}

static void work(void *data, int32_t worker)
{
    batch *self = data;
    for (size_t index; (index = atomic_fetch_add(&self->next_task, 1)) < self->desc.count;) {
        task_output *output = &self->outputs[index];
        text_buffer_open(&output->results);
        text_buffer_open(&output->diagnostics);
        batch_task task = {.index = index,
                           .name = self->desc.names[index],
                           .context = self->contexts[worker],
                           .results = output->results.stream,
                           .owner = self,
                           .diagnostics = output->diagnostics.stream};
        self->desc.run(self->desc.user, &task);
        text_list_free(&task.warnings);
        text_buffer_close(&output->results);
        text_buffer_close(&output->diagnostics);
        finish_task(self, &task);
    }
}

static rst_context *create_context(const command_line *line, int32_t threads)
{
    command_line share = *line;
    share.context.threads = threads;
    return command_line_context(&share);
}

// Where all cores are in use anyway, twice a worker's share lets a long task take over those that
// the others have left. Otherwise the shares add up to the limit.
static int32_t threads_of_worker(int32_t threads, int32_t workers, int32_t worker, bool overlap)
{
    const int32_t share = (threads + worker) / workers;
    if (!overlap) return share;
    return 2 * share < threads ? 2 * share : threads;
}

int run_batch(const command_line *line, const batch_desc *desc)
{
    batch self = {.line = line, .desc = *desc, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (self.desc.steps == 0) self.desc.steps = 1;
    self.shows_progress =
        desc->count * self.desc.steps > 1 && !line->quiet && isatty(STDERR_FILENO);
    self.outputs = must(calloc(desc->count, sizeof *self.outputs));

    // Whole tasks side by side scale best.
    const int32_t threads = line->context.threads;
    const int32_t workers = desc->count < (size_t)threads ? (int32_t)desc->count : threads;
    const bool overlap = workers > 1 && threads == rst_available_cores();
    for (int32_t i = 0; i < workers; i++)
        self.contexts[i] = create_context(line, threads_of_worker(threads, workers, i, overlap));
    rst_context *pool = create_context(line, workers);
    rst_parallel_for(pool, workers, work, &self);

    if (self.shows_progress) fputs(ERASE_LINE, stderr);
    rst_context_destroy(pool);
    for (int32_t i = 0; i < workers; i++)
        rst_context_destroy(self.contexts[i]);
    free(self.outputs);
    return self.status;
}
