// Starts threads on idle cores.
#define _GNU_SOURCE
#include "cores.h"

#if defined(__linux__) && !defined(__ANDROID__)
#include "system_line.h"

#include <sched.h>

// A sandbox may kill a process that sets an affinity.
static bool may_filter_system_calls(void)
{
    char line[RSTI_LINE_SIZE];
    rsti_read_system_line("/proc/thread-self", "status", "Seccomp:", line);
    return strcmp(line, "Seccomp:\t0") != 0;
}

// Linux often queues a new thread behind its creator, and takes milliseconds to move it: longer
// than many a pass. Barring that core for an instant moves it at once.
void rsti_move_off_this_core(const rsti_thread *threads, int32_t count)
{
    cpu_set_t allowed;
    if (!count || may_filter_system_calls() || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    for (int32_t i = 0; i < count; i++)
        if (pthread_setaffinity_np(threads[i].handle, sizeof others, &others) == 0)
            pthread_setaffinity_np(threads[i].handle, sizeof allowed, &allowed);
}
#else
void rsti_move_off_this_core(const rsti_thread *threads, int32_t count)
{
    (void)threads, (void)count;
}
#endif
