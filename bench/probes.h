// Measurements through a context's hooks.
#ifndef BENCH_PROBES_H
#define BENCH_PROBES_H

#include <rastrum/context.h>
#include <stdatomic.h>

/// malloc and free, adding 1 to `count` for each allocation.
rst_allocator counting_allocator(atomic_size_t *count);

/// Imitates many cores on one. Jobs take work from each other, so running them one after another
/// would give it all to the first. Instead a thread for each core runs them in very short turns,
/// and the processor time of each shows how evenly the work divides.
typedef struct core_model {
    int32_t cores;     ///< At most RST_MAX_THREADS.
    double inside_ms;  ///< Time on the clock inside the hook.
    double work_ms;    ///< Processor time of all threads.
    double busiest_ms; ///< That of the busiest one, summed over the calls.
} core_model;

/// Confines the calling thread, and the threads that it starts, to one core.
rst_jobs modelling_jobs(core_model *model);

#endif
