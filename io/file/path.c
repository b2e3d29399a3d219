#include "path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *rsti_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *rsti_extension_of(const char *path)
{
    const char *dot = strrchr(rsti_base_name(path), '.');
    return dot ? dot : "";
}

bool rsti_has_extension(const char *path, const char *extension)
{
    return !strcasecmp(rsti_extension_of(path), extension);
}

bool rsti_parent_folder(const char *path, char *folder, size_t size)
{
    const size_t length = (size_t)(rsti_base_name(path) - path);
    snprintf(folder, size, "%.*s", length ? (int)length : 1, length ? path : ".");
    return length < size;
}

char *rsti_join_path(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, *name && *rsti_base_name(folder) ? "/" : "", name);
    return path;
}

bool rsti_is_under(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}
