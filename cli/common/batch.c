#include "batch.h"

#include "budget.h"
#include "progress_line.h"
#include "text.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/// Seconds before a task's activity first shows, and between showings.
#define PROGRESS_DELAY 0.5
#define PROGRESS_INTERVAL 0.1

enum { MIN_MEMORY = 1 << 20 };

typedef struct task_output {
    text_buffer results, diagnostics;
    bool finished;
} task_output;

typedef struct batch {
    const command_line *line;
    batch_desc desc;
    memory_budget budget;
    atomic_size_t next_task;

    pthread_mutex_t lock; ///< Over the standard streams and the fields below.
    progress_line progress;
    task_output *outputs;
    size_t printed;
    int status;
} batch;

struct batch_worker {
    batch *owner;
    rst_context *context;
    budget_account account;

    // Of its present task.
    const char *name;
    double deadline, next_showing;
    size_t steps_done;
    char stopped_while[32]; ///< The activity in which time ran out.
    bool lacked_memory;
};

// ---- Limits and progress ----------------------------------------------------------------------

static bool parse_memory(const char *text, void *value, rst_error *error)
{
    return parse_bytes(text, value, error) &&
           (*(uint64_t *)value >= MIN_MEMORY ||
            rst_fail(error, RST_ERROR_ARGUMENT, "expected at least 1M, such as 500M or 1.5G"));
}

void limits_add_options(import_limits *limits, command_line *line)
{
    // The rest is for the program itself, and for the libraries that call malloc.
    *limits = (import_limits){.memory = rst_available_memory() / 4 * 3};
    const option options[] = {
        {"timeout", 0, "SECONDS", parse_positive, &limits->seconds,
         "Fail a model that takes longer, and go on"},
        {"max-memory", 0, "SIZE", parse_memory, &limits->memory,
         "Likewise for memory, such as 500M or 2G (default: three quarters of what the process may "
         "use)"},
        {0}};
    command_line_add(line, "Limits", options);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool hear_progress(void *user, const char *activity, float done)
{
    batch_worker *worker = user;
    batch *self = worker->owner;
    const double now = seconds_now();
    if (now >= worker->deadline) {
        if (!*worker->stopped_while)
            snprintf(worker->stopped_while, sizeof worker->stopped_while, "%s", activity);
        return false;
    }
    if (now < worker->next_showing) return true;
    worker->next_showing = now + PROGRESS_INTERVAL;
    pthread_mutex_lock(&self->lock);
    progress_line_show(&self->progress, worker->name, activity, done);
    pthread_mutex_unlock(&self->lock);
    return true;
}

void task_step(batch_task *task)
{
    batch_worker *worker = task->worker;
    batch *self = worker->owner;
    if (worker->steps_done == self->desc.steps) return;
    worker->steps_done++;
    worker->next_showing = seconds_now() + PROGRESS_DELAY;
    pthread_mutex_lock(&self->lock);
    self->progress.steps_done++;
    progress_line_show(&self->progress, task->name, NULL, 0);
    pthread_mutex_unlock(&self->lock);
}

void task_blame_limits(batch_task *task, rst_error *error)
{
    batch_worker *worker = task->worker;
    const import_limits *limits = &worker->owner->desc.limits;
    worker->lacked_memory = error->code == RST_ERROR_MEMORY;
    if (*worker->stopped_while)
        rst_fail(error, RST_ERROR_LIMIT, "stopped by --timeout after %g seconds, while %s",
                 limits->seconds, worker->stopped_while);
    else if (worker->lacked_memory && atomic_load(&worker->account.refused))
        rst_fail(error, RST_ERROR_LIMIT,
                 "stopped by --max-memory: it needs more than the %.0f MiB of memory allowed",
                 (double)limits->memory / (1 << 20));
}

void task_fail(batch_task *task, int status, const char *file, const char *message)
{
    if (status > task->status) task->status = status;
    if (message) write_diagnostic(task->diagnostics, task->line->program, file, "error", message);
}

// ---- One task ---------------------------------------------------------------------------------

static void print_and_free(const text_buffer *text, FILE *stream)
{
    fwrite(text->data, 1, text->size, stream);
    fflush(stream);
    free(text->data);
}

static void finish_task(batch *self, const batch_task *task)
{
    if (task->status > self->status) self->status = task->status;
    self->outputs[task->index].finished = true;
    progress_line_erase(&self->progress);
    for (; self->printed < self->desc.count && self->outputs[self->printed].finished;
         self->printed++) {
        print_and_free(&self->outputs[self->printed].diagnostics, stderr);
        print_and_free(&self->outputs[self->printed].results, stdout);
    }
    self->progress.steps_done += self->desc.steps - task->worker->steps_done;
    progress_line_show(&self->progress, task->name, NULL, 0);
}

static void forget_task(batch *self, const batch_task *task)
{
    free(self->outputs[task->index].diagnostics.data);
    free(self->outputs[task->index].results.data);
    self->progress.steps_done -= task->worker->steps_done;
}

static void start_task(batch_worker *worker, const char *name)
{
    const double now = seconds_now(), limit = worker->owner->desc.limits.seconds;
    worker->name = name;
    worker->deadline = limit > 0 ? now + limit : INFINITY;
    worker->next_showing = now + PROGRESS_DELAY;
    worker->steps_done = 0;
    worker->stopped_while[0] = '\0';
    worker->lacked_memory = false;
    atomic_store(&worker->account.refused, false);
}

// Unless it runs `alone`, one that lacks memory is left unfinished: others may have taken that.
static void run_task(batch_worker *worker, size_t index, bool alone)
{
    batch *self = worker->owner;
    task_output *output = &self->outputs[index];
    text_buffer_open(&output->results);
    text_buffer_open(&output->diagnostics);
    batch_task task = {.index = index,
                       .name = self->desc.names[index],
                       .context = worker->context,
                       .results = output->results.stream,
                       .line = self->line,
                       .worker = worker,
                       .diagnostics = output->diagnostics.stream};
    start_task(worker, task.name);
    self->desc.run(self->desc.user, &task);
    text_list_free(&task.notices[SEVERITY_NOTE]);
    text_list_free(&task.notices[SEVERITY_WARNING]);
    text_buffer_close(&output->results);
    text_buffer_close(&output->diagnostics);

    pthread_mutex_lock(&self->lock);
    if (worker->lacked_memory && !alone)
        forget_task(self, &task);
    else
        finish_task(self, &task);
    pthread_mutex_unlock(&self->lock);
}

// ---- All tasks --------------------------------------------------------------------------------

static void open_worker(batch_worker *worker, batch *self, int32_t threads)
{
    *worker = (batch_worker){.owner = self, .account.budget = &self->budget};
    command_line share = *self->line;
    rst_context_desc *desc = &share.context;
    desc->threads = threads;
    if (self->budget.limit > 0) {
        desc->allocator = budget_allocator(&worker->account);
        const size_t usual = desc->pass_memory ? desc->pass_memory : (size_t)512 << 20;
        if (usual > self->budget.limit / 8) desc->pass_memory = (size_t)(self->budget.limit / 8);
    }
    if (self->progress.enabled || self->desc.limits.seconds > 0)
        desc->progress = (rst_progress){hear_progress, worker};
    worker->context = command_line_context(&share);
}

static void work(void *data, int32_t index)
{
    batch_worker *worker = (batch_worker *)data + index;
    batch *self = worker->owner;
    for (size_t task; (task = atomic_fetch_add(&self->next_task, 1)) < self->desc.count;)
        run_task(worker, task, self->desc.count == 1);
}

// Where all cores are in use anyway, twice a worker's share lets a long task take over those that
// the others have left. Otherwise the shares add up to the limit.
static int32_t threads_of_worker(int32_t threads, int32_t workers, int32_t worker, bool overlap)
{
    const int32_t share = (threads + worker) / workers;
    if (!overlap) return share;
    return 2 * share < threads ? 2 * share : threads;
}

// Whole tasks side by side scale best. Each worker may take some memory before it has a task.
static void run_side_by_side(batch *self)
{
    const int32_t threads = self->line->context.threads;
    const uint64_t affordable = self->budget.limit ? self->budget.limit / MIN_MEMORY : UINT64_MAX;
    const uint64_t wanted = self->desc.count < affordable ? self->desc.count : affordable;
    const int32_t count = wanted < (uint64_t)threads ? (int32_t)wanted : threads;
    const bool overlap = count > 1 && threads == rst_available_cores();
    batch_worker *workers = must(calloc((size_t)count, sizeof *workers));
    for (int32_t i = 0; i < count; i++)
        open_worker(&workers[i], self, threads_of_worker(threads, count, i, overlap));

    command_line share = *self->line;
    share.context.threads = count;
    rst_context *pool = command_line_context(&share);
    rst_parallel_for(pool, count, work, workers);
    rst_context_destroy(pool);
    for (int32_t i = 0; i < count; i++)
        rst_context_destroy(workers[i].context);
    free(workers);
}

int run_batch(const command_line *line, const batch_desc *desc)
{
    batch self = {.line = line,
                  .desc = *desc,
                  .budget.limit = desc->limits.memory,
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    if (self.desc.steps == 0) self.desc.steps = 1;
    self.progress = (progress_line){.enabled = !line->quiet && isatty(STDERR_FILENO),
                                    .steps = desc->count * self.desc.steps};
    self.outputs = must(calloc(desc->count, sizeof *self.outputs));

    run_side_by_side(&self);
    while (self.printed < desc->count) {
        batch_worker worker;
        open_worker(&worker, &self, line->context.threads);
        run_task(&worker, self.printed, true);
        rst_context_destroy(worker.context);
    }
    progress_line_erase(&self.progress);
    free(self.outputs);
    return self.status;
}
