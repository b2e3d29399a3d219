// Finds the files that a model names, without leaving the root.
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "source.h"
#include "text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(PATH_MAX <= RST_MAX_PATH, "realpath needs PATH_MAX bytes");

// Paths here are absolute and end without a slash, so the top of the file system is "".
typedef char path_buffer[RST_MAX_PATH];

typedef enum outcome { FOUND, ABSENT, OUTSIDE } outcome;

void rsti_folder_of(const char *path, char folder[RST_MAX_PATH])
{
    const char *slash = strrchr(path, '/');
    const size_t length = slash ? rsti_min((size_t)(slash - path) + 1, RST_MAX_PATH) : 1;
    snprintf(folder, RST_MAX_PATH, "%.*s", (int)length, slash ? path : ".");
}

static bool follow_links(const char *path, path_buffer real)
{
    if (!realpath(path, real)) return false;
    if (!real[1]) real[0] = '\0';
    return true;
}

static bool is_under(const char *root, const char *path)
{
    const size_t length = strlen(root);
    return strncmp(root, path, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool append(path_buffer path, rsti_text component)
{
    const size_t used = strlen(path), length = rsti_length(component);
    if (used + length + 2 > RST_MAX_PATH) return false;
    path[used] = '/';
    memcpy(path + used + 1, component.at, length);
    path[used + 1 + length] = '\0';
    return true;
}

// Empty at the end of the name.
static rsti_text next_component(const char **name)
{
    const char *start = *name + strspn(*name, "/\\");
    *name = start + strcspn(start, "/\\");
    return (rsti_text){start, *name};
}

// Of several spellings the least wins, since a folder's order is arbitrary.
static bool append_ignoring_case(path_buffer path, rsti_text component)
{
    DIR *folder = opendir(*path ? path : "/");
    if (!folder) return false;
    path_buffer best = "";
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (rsti_is(component, entry->d_name) && (!*best || strcmp(entry->d_name, best) < 0))
            snprintf(best, sizeof best, "%s", entry->d_name);
    closedir(folder);
    return *best && append(path, rsti_text_from(best));
}

// Goes down from the root a component at a time, so that no link leads even a look outside.
static outcome descend(const char *root, const char *name, path_buffer path)
{
    memcpy(path, root, strlen(root) + 1);
    struct stat status;
    for (rsti_text part; rsti_length(part = next_component(&name));) {
        const size_t parent_length = strlen(path);
        if (!append(path, part)) return ABSENT;
        if (lstat(path, &status) != 0) {
            path[parent_length] = '\0';
            if (!append_ignoring_case(path, part) || lstat(path, &status) != 0) return ABSENT;
        }
        if (!S_ISLNK(status.st_mode)) continue;
        path_buffer target;
        if (!follow_links(path, target)) return ABSENT;
        if (!is_under(root, target)) return OUTSIDE;
        memcpy(path, target, strlen(target) + 1);
    }
    // Reading a pipe or a device might never end.
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? FOUND : ABSENT;
}

static outcome find_relative(const char *root, const char *folder, const char *name,
                             path_buffer path)
{
    path_buffer wanted;
    memcpy(wanted, folder, strlen(folder) + 1);
    for (rsti_text part; rsti_length(part = next_component(&name));) {
        if (rsti_is(part, "..")) {
            char *slash = strrchr(wanted, '/');
            if (slash) *slash = '\0';
        } else if (!rsti_is(part, ".") && !append(wanted, part)) {
            return ABSENT;
        }
    }
    return is_under(root, wanted) ? descend(root, wanted + strlen(root), path) : OUTSIDE;
}

// The path is from the exporter's machine: try ever shorter tails of it here.
static outcome find_absolute(const char *root, const char *folder, const char *name,
                             path_buffer path)
{
    outcome result = ABSENT;
    for (; *name; next_component(&name)) {
        if (strstr(name, "../") || strstr(name, "..\\")) continue;
        result = is_under(root, folder) ? find_relative(root, folder, name, path) : ABSENT;
        if (result == ABSENT) result = find_relative(root, root, name, path);
        if (result != ABSENT) break;
    }
    return result;
}

// The length of a leading "http" or "C" that a colon follows, or 0.
static size_t scheme_length(const char *name)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+3");
    return name[length] == ':' ? length : 0;
}

bool rst_model_find_file(const char *root, const char *folder, const char *name,
                         char path[RST_MAX_PATH], rst_error *error)
{
    const size_t scheme = scheme_length(name);
    const bool local = scheme == 1 || rsti_starts_with(rsti_text_from(name), "file:");
    if (scheme && !local && name[scheme + 1] == '/')
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "\"%.200s\" has a network scheme; only local files are read", name);
    if (!root) return rst_fail(error, RST_ERROR_IO, "no root folder was given to look in");
    path_buffer real_root, real_folder;
    if (!follow_links(root, real_root))
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot open the root folder \"%s\"", root);

    outcome result = ABSENT;
    if (strlen(name) < RST_MAX_PATH && follow_links(folder ? folder : root, real_folder))
        result = local || *name == '/' || *name == '\\'
                     ? find_absolute(real_root, real_folder, name + scheme + local, path)
                     : find_relative(real_root, real_folder, name, path);
    if (result == OUTSIDE)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "\"%.200s\" leads outside the root folder; to allow it, give a --root that "
                        "holds the file",
                        name);
    return result == FOUND || rst_fail(error, RST_ERROR_IO, "no such file");
}

bool rsti_find_file(const rsti_loader *loader, const char *folder, const char *name,
                    char path[RST_MAX_PATH], rst_error *error)
{
    return rst_model_find_file(loader->options.root, folder ? folder : loader->options.folder, name,
                               path, error);
}
