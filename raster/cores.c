// The cores that this process may use, and starting threads on idle ones.
#define _GNU_SOURCE
#include "pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
enum { LINE_SIZE = 512 };

// The first line that starts with `prefix`, without its ending; empty if there is none.
static void read_line(const char *folder, const char *name, const char *prefix,
                      char line[LINE_SIZE])
{
    char path[2 * LINE_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, LINE_SIZE, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file) fclose(file);
    line[found ? strcspn(line, "\n") : 0] = '\0';
}

static int32_t within_quota(int32_t cores, long long quota, long long period)
{
    if (quota <= 0 || period <= 0) return cores;
    const long long allowed = (quota - 1) / period + 1;
    return allowed < cores ? (int32_t)allowed : cores;
}

static int32_t within_control_groups(int32_t cores)
{
    static const char root[] = "/sys/fs/cgroup";
    char line[LINE_SIZE], period[LINE_SIZE], folder[sizeof root + LINE_SIZE];

    // Version 2: the process's group and each one above it may set a quota.
    read_line("/proc/self", "cgroup", "0::", line);
    snprintf(folder, sizeof folder, "%s%s", root, line[0] ? line + strlen("0::") : "");
    while (strlen(folder) >= strlen(root)) {
        read_line(folder, "cpu.max", "", line);
        char *rest;
        const long long quota = strtoll(line, &rest, 10);
        cores = within_quota(cores, quota, strtoll(rest, NULL, 10));
        *strrchr(folder, '/') = '\0';
    }

    // Version 1, as containers mount it.
    read_line(root, "cpu/cpu.cfs_quota_us", "", line);
    read_line(root, "cpu/cpu.cfs_period_us", "", period);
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

#if defined(__linux__) && !defined(__ANDROID__)
// A sandbox may kill a process that sets an affinity.
static bool may_filter_system_calls(void)
{
    char line[LINE_SIZE];
    read_line("/proc/thread-self", "status", "Seccomp:", line);
    return strcmp(line, "Seccomp:\t0") != 0;
}

// Linux often queues a new thread behind its creator, and takes milliseconds to move it: longer
// than many a pass. Barring that core for an instant moves it at once.
void rsti_move_off_this_core(const pthread_t *threads, int32_t count)
{
    cpu_set_t allowed;
    if (!count || may_filter_system_calls() || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    for (int32_t i = 0; i < count; i++)
        if (pthread_setaffinity_np(threads[i], sizeof others, &others) == 0)
            pthread_setaffinity_np(threads[i], sizeof allowed, &allowed);
}
#else
void rsti_move_off_this_core(const pthread_t *threads, int32_t count)
{
    (void)threads, (void)count;
}
#endif
