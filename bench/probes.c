#include "probes.h"
#include "usage.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void *allocate_and_count(void *count, size_t size)
{
    atomic_fetch_add((atomic_size_t *)count, 1);
    return malloc(size);
}

static void free_counted(void *count, void *memory)
{
    (void)count;
    free(memory);
}

rst_allocator counting_allocator(atomic_size_t *count)
{
    return (rst_allocator){allocate_and_count, free_counted, count};
}

enum { TURN_NANOSECONDS = 50000 };

typedef struct phase {
    rst_job *job;
    void *data;
    int32_t count;
    atomic_int next;
    pthread_barrier_t start;
} phase;

typedef struct imitated_core {
    phase *phase;
    pthread_t thread;
    double busy_ms;
} imitated_core;

static _Thread_local timer_t turn_timer;

static void require(bool succeeded, const char *action)
{
    if (succeeded) return;
    fprintf(stderr, "rastrum-bench: error: --model cannot %s\n", action);
    exit(EXIT_FAILURE);
}

static void await_turn(int signal_number)
{
    (void)signal_number;
    sched_yield();
    timer_settime(turn_timer, 0, &(struct itimerspec){.it_value.tv_nsec = TURN_NANOSECONDS}, NULL);
}

static void *run_in_turns(void *argument)
{
    imitated_core *core = argument;
    phase *jobs = core->phase;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = gettid();
    require(timer_create(CLOCK_MONOTONIC, &event, &turn_timer) == 0, "create a timer");
    pthread_barrier_wait(&jobs->start);

    const double start_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    await_turn(SIGALRM);
    for (int32_t i = jobs->next++; i < jobs->count; i = jobs->next++)
        jobs->job(jobs->data, i);
    core->busy_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID) - start_ms;
    timer_delete(turn_timer);
    return NULL;
}

static void run_on_imitated_cores(void *user, int32_t count, rst_job *job, void *data)
{
    const double start_ms = clock_ms();
    core_model *model = user;
    const int32_t used = count < model->cores ? count : model->cores;
    phase jobs = {job, data, count};
    imitated_core cores[RST_MAX_THREADS];
    pthread_barrier_init(&jobs.start, NULL, (unsigned)used);
    for (int32_t i = 0; i < used; i++) {
        cores[i].phase = &jobs;
        require(pthread_create(&cores[i].thread, NULL, run_in_turns, &cores[i]) == 0,
                "start a thread");
    }
    double busiest_ms = 0;
    for (int32_t i = 0; i < used; i++) {
        pthread_join(cores[i].thread, NULL);
        model->work_ms += cores[i].busy_ms;
        busiest_ms = fmax(busiest_ms, cores[i].busy_ms);
    }
    pthread_barrier_destroy(&jobs.start);
    model->busiest_ms += busiest_ms;
    model->inside_ms += clock_ms() - start_ms;
}

rst_jobs modelling_jobs(core_model *model)
{
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET((size_t)sched_getcpu(), &one_core);
    require(sched_setaffinity(0, sizeof one_core, &one_core) == 0, "keep to one core");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = await_turn, .sa_flags = SA_RESTART}, NULL);
    return (rst_jobs){run_on_imitated_cores, model};
}
