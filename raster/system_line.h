// Reads the small text files in which Linux describes a process.
#ifndef RASTER_SYSTEM_LINE_H
#define RASTER_SYSTEM_LINE_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { RSTI_LINE_SIZE = 512 };

// The first line that starts with `prefix`, without its ending; empty if there is none.
static inline void rsti_read_system_line(const char *folder, const char *name, const char *prefix,
                                         char line[RSTI_LINE_SIZE])
{
    char path[2 * RSTI_LINE_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, RSTI_LINE_SIZE, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file) fclose(file);
    line[found ? strcspn(line, "\n") : 0] = '\0';
}

#define RSTI_CONTROL_GROUPS "/sys/fs/cgroup"

typedef struct rsti_control_group {
    char folder[sizeof RSTI_CONTROL_GROUPS + RSTI_LINE_SIZE];
} rsti_control_group;

// From all zeros, steps through the process's group of version 2 and each one above it, any of
// which may set a limit. False after the last.
static inline bool rsti_next_control_group(rsti_control_group *group)
{
    if (group->folder[0]) {
        *strrchr(group->folder, '/') = '\0';
        return strlen(group->folder) >= strlen(RSTI_CONTROL_GROUPS);
    }
    char line[RSTI_LINE_SIZE];
    rsti_read_system_line("/proc/self", "cgroup", "0::", line);
    snprintf(group->folder, sizeof group->folder, RSTI_CONTROL_GROUPS "%s",
             line[0] ? line + strlen("0::") : "");
    return true;
}

#endif
