#include "path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_separator(char c)
{
    return c && strchr(RSTI_SEPARATORS, c);
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

size_t rsti_root_length(const char *path)
{
    size_t length = 0;
#ifdef _WIN32
    if (lower(path[0]) >= 'a' && lower(path[0]) <= 'z' && path[1] == ':') length = 2;
    if (is_separator(path[0]) && is_separator(path[1])) {
        length = 2 + strcspn(path + 2, RSTI_SEPARATORS);
        if (path[length]) length += 1 + strcspn(path + length + 1, RSTI_SEPARATORS);
    }
#endif
    return length + is_separator(path[length]);
}

const char *rsti_base_name(const char *path)
{
    const char *first = path + rsti_root_length(path), *base = first + strlen(first);
    while (base > first && !is_separator(base[-1]))
        base--;
    return base;
}

const char *rsti_extension_of(const char *path)
{
    const char *dot = strrchr(rsti_base_name(path), '.');
    return dot ? dot : "";
}

bool rsti_has_extension(const char *path, const char *extension)
{
    const char *own = rsti_extension_of(path);
    for (; *own && lower(*own) == lower(*extension); own++)
        extension++;
    return !*own && !*extension;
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
    const bool needs_slash = *name && *folder && !is_separator(folder[strlen(folder) - 1]);
    char *path = malloc(size);
    if (path) snprintf(path, size, "%s%s%s", folder, needs_slash ? "/" : "", name);
    return path;
}

bool rsti_is_under(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (length > 0 && folder[length - 1] == '/') length--;
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}
