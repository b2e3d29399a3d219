// The memory that this process may use.
#define _DEFAULT_SOURCE
#include "system_line.h"

#include <rastrum/context.h>

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

// Zero stands for no limit.
static uint64_t within(uint64_t bytes, uint64_t limit)
{
    return limit > 0 && limit < bytes ? limit : bytes;
}

#ifdef __linux__
static uint64_t number_in(const char *folder, const char *name)
{
    char line[RSTI_LINE_SIZE];
    rsti_read_system_line(folder, name, "", line);
    return strtoull(line, NULL, 10);
}

static uint64_t within_control_groups(uint64_t bytes)
{
    for (rsti_control_group group = {0}; rsti_next_control_group(&group);)
        bytes = within(bytes, number_in(group.folder, "memory.max"));
    // Version 1, as containers mount it.
    return within(bytes, number_in(RSTI_CONTROL_GROUPS, "memory/memory.limit_in_bytes"));
}
#endif

uint64_t rst_available_memory(void)
{
    uint64_t bytes = SIZE_MAX;
#ifdef _WIN32
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    if (GlobalMemoryStatusEx(&status)) bytes = within(bytes, status.ullTotalPhys);
#else
    const long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    if (pages > 0 && page_size > 0) bytes = within(bytes, (uint64_t)pages * (uint64_t)page_size);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) bytes = within(bytes, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0) bytes = within(bytes, limit.rlim_cur);
#endif
#ifdef __linux__
    bytes = within_control_groups(bytes);
#endif
    return bytes;
}
