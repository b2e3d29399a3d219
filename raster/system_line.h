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

#endif
