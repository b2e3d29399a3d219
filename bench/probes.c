#include "probes.h"
#include "usage.h"

#include <math.h>
#include <stdlib.h>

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

static void run_and_schedule(void *user, int32_t count, rst_job *job, void *data)
{
    core_model *model = user;
    double busy_ms[RST_MAX_THREADS] = {0}, last_ms = 0, start_ms = clock_ms();
    for (int32_t i = 0; i < count; i++) {
        job(data, i);
        const double job_ms = clock_ms() - start_ms;
        start_ms += job_ms;
        int32_t first_free = 0;
        for (int32_t core = 1; core < model->cores; core++)
            if (busy_ms[core] < busy_ms[first_free]) first_free = core;
        busy_ms[first_free] += job_ms;
        last_ms = fmax(last_ms, busy_ms[first_free]);
        model->jobs_ms += job_ms;
        model->longest_job_ms = fmax(model->longest_job_ms, job_ms);
    }
    model->scheduled_ms += last_ms;
}

rst_jobs modelling_jobs(core_model *model)
{
    return (rst_jobs){run_and_schedule, model};
}
