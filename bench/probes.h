// Measurements through a context's hooks.
#ifndef BENCH_PROBES_H
#define BENCH_PROBES_H

#include <rastrum/context.h>
#include <stdatomic.h>

/// malloc and free, adding 1 to `count` for each allocation.
rst_allocator counting_allocator(atomic_size_t *count);

/// Times each job on the calling thread, and works out how long they would take on more cores if
/// each went, in order, to the first core that is free.
typedef struct core_model {
    int32_t cores;       ///< At most RST_MAX_THREADS.
    double jobs_ms;      ///< All jobs, one after another.
    double scheduled_ms; ///< The same on `cores`.
    double longest_job_ms;
} core_model;

rst_jobs modelling_jobs(core_model *model);

#endif
