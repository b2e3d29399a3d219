// The threads that a context starts when the host has no job system.
#ifndef RASTER_POOL_H
#define RASTER_POOL_H

#include "system_threads.h"

#include <rastrum/context.h>
#include <stdatomic.h>

// Threads wait on one of these for a counter to change: briefly by spinning, then asleep.
typedef struct rsti_signal {
    rsti_condition condition;
    atomic_int sleepers;
} rsti_signal;

typedef struct rsti_pool {
    int32_t wanted, started; // Threads besides the caller.
    bool tried;
    int64_t process; // The one that started them: a forked child has none.
    rsti_lock lock;
    rsti_signal work, done;
    rsti_thread threads[RST_MAX_THREADS];

    rst_job *job;
    void *data;
    int32_t count;
    atomic_int unclaimed; // Negative tells the threads to stop.
    atomic_int unfinished;
} rsti_pool;

// `threads` includes the caller.
void rsti_pool_init(rsti_pool *pool, int32_t threads);
void rsti_pool_destroy(rsti_pool *pool);

// An rst_jobs hook whose `user` is the pool.
void rsti_pool_run(void *user, int32_t count, rst_job *job, void *data);

#endif
