// Calls a context's progress hook, one thread at a time, and remembers that a pass was cancelled.
#ifndef RASTER_PROGRESS_H
#define RASTER_PROGRESS_H

#include "system_threads.h"

#include <rastrum/context.h>
#include <stdatomic.h>

typedef struct rsti_watch {
    const rst_progress *hook;
    rsti_lock lock;        // Held while the hook runs.
    atomic_bool cancelled; // Since the pass began.
    atomic_llong due;      // When the pass next calls the hook, in nanoseconds.
    float done;            // As last reported.
    // The phase in hand takes the pass from `from` to `to`, in `steps` that count as equal.
    float from, to;
    int32_t steps;
    atomic_int steps_done;
} rsti_watch;

void rsti_watch_init(rsti_watch *watch, const rst_progress *hook);
void rsti_watch_destroy(rsti_watch *watch);

// Forgets a cancellation. The next poll calls the hook, so that even the shortest pass asks it.
void rsti_watch_begin_pass(rsti_watch *watch);

void rsti_watch_begin_phase(rsti_watch *watch, float from, float to, int32_t steps);

// Calls the hook if it is due and no other thread is in it. False once the pass is cancelled.
bool rsti_watch_poll(rsti_watch *watch);

// Fills `error` and returns false.
bool rsti_fail_cancelled(rst_error *error, const char *activity);

// `watch` is NULL without a hook.
static inline bool rsti_should_stop(rsti_watch *watch)
{
    return watch && !rsti_watch_poll(watch);
}

#endif
