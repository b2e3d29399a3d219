// What the system says of its cores, and where threads run.
#ifndef RASTER_CORES_H
#define RASTER_CORES_H

#include "system_threads.h"

#include <rastrum/context.h>

// cores.c: those that the process's affinity allows.
int32_t rsti_runnable_cores(void);

// placement.c: for threads that the caller has just started. They end up with its affinity, as they
// began.
void rsti_move_off_this_core(const rsti_thread *threads, int32_t count);

#endif
