// The cores that this process may use.
#define _GNU_SOURCE
#include "cores.h"
#include "system_line.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <unistd.h>
#endif

int32_t rsti_runnable_cores(void)
{
#ifdef _WIN32
    const long count = (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
#else
    long count = 0;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    if (count == 0) count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count < 1 ? 1 : count > RST_MAX_THREADS ? RST_MAX_THREADS : (int32_t)count;
}

#ifdef __linux__
static int32_t within_quota(int32_t cores, long long quota, long long period)
{
    if (quota <= 0 || period <= 0) return cores;
    const long long allowed = (quota - 1) / period + 1;
    return allowed < cores ? (int32_t)allowed : cores;
}

static int32_t within_control_groups(int32_t cores)
{
    char line[RSTI_LINE_SIZE], period[RSTI_LINE_SIZE];
    for (rsti_control_group group = {0}; rsti_next_control_group(&group);) {
        rsti_read_system_line(group.folder, "cpu.max", "", line);
        char *rest;
        const long long quota = strtoll(line, &rest, 10);
        cores = within_quota(cores, quota, strtoll(rest, NULL, 10));
    }

    // Version 1, as containers mount it.
    rsti_read_system_line(RSTI_CONTROL_GROUPS, "cpu/cpu.cfs_quota_us", "", line);
    rsti_read_system_line(RSTI_CONTROL_GROUPS, "cpu/cpu.cfs_period_us", "", period);
    return within_quota(cores, strtoll(line, NULL, 10), strtoll(period, NULL, 10));
}
#endif

int32_t rst_available_cores(void)
{
#ifdef __linux__
    return within_control_groups(rsti_runnable_cores());
#else
    return rsti_runnable_cores();
#endif
}
