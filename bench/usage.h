// The clock and the memory figure that rastrum and its peers are both measured by.
#ifndef BENCH_USAGE_H
#define BENCH_USAGE_H

#include <stdio.h>
#include <time.h>

static inline double read_clock_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static inline double clock_ms(void)
{
    return read_clock_ms(CLOCK_MONOTONIC);
}

/// Prints the time since `start_ms` and the process's peak resident memory, a figure a line.
static inline void print_usage(FILE *stream, double start_ms)
{
    const double elapsed_ms = clock_ms() - start_ms;
    // getrusage would give the parent's peak, where that was higher.
    FILE *status = fopen("/proc/self/status", "r");
    double peak_kib = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %lf", &peak_kib);
    if (status) fclose(status);
    fprintf(stream, "elapsed_ms\t%.3f\npeak_mib\t%.1f\n", elapsed_ms, peak_kib / 1024);
}

#endif
