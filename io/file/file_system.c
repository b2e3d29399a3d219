#include "file_system.h"

#include "path.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

rsti_file_kind rsti_file_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        const bool absent = lstat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
        return absent ? RSTI_FILE_ABSENT : RSTI_FILE_UNREACHABLE;
    }
    if (S_ISREG(status.st_mode)) return RSTI_FILE_REGULAR;
    if (S_ISDIR(status.st_mode)) return RSTI_FILE_FOLDER;
    return S_ISFIFO(status.st_mode) ? RSTI_FILE_PIPE : RSTI_FILE_DEVICE;
}

bool rsti_file_inspect(const char *path, rsti_file_facts *facts)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    *facts = (rsti_file_facts){(uint64_t)status.st_dev, (uint64_t)status.st_ino,
                               (uint64_t)status.st_size};
    return true;
}

bool rsti_file_is_named(const char *path, bool *is_link)
{
    struct stat status;
    const bool named = lstat(path, &status) == 0;
    *is_link = named && S_ISLNK(status.st_mode);
    return named;
}

bool rsti_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// Takes `folder`, which is canonical.
static char *step_into(char *folder, const char *name)
{
    if (!strcmp(name, "..")) {
        char *slash = strrchr(folder, '/');
        if (slash) slash[slash == folder] = '\0';
        return folder;
    }
    char *joined = rsti_join_path(folder, strcmp(name, ".") ? name : "");
    free(folder);
    // After "absent/..", the path is among existing names again.
    char *real = joined ? realpath(joined, NULL) : NULL;
    if (real) free(joined);
    return real ? real : joined;
}

char *rsti_canonical_path(const char *path)
{
    char *place = realpath(path, NULL);
    if (place) return place;
    const char *start = *path == '/' ? "/" : ".";
    place = realpath(start, NULL);
    if (!place) place = strdup(start);
    char *names = strdup(path), *rest;
    if (!names) {
        free(place);
        return NULL;
    }
    for (char *name = strtok_r(names, "/", &rest); name && place; name = strtok_r(NULL, "/", &rest))
        place = step_into(place, name);
    free(names);
    return place;
}

bool rsti_real_path(const char *path, char *real, size_t size)
{
    char found[PATH_MAX];
    if (!realpath(path, found) || strlen(found) >= size) return false;
    memcpy(real, found, strlen(found) + 1);
    return true;
}

bool rsti_is_same_place(const char *a, const char *b)
{
    if (rsti_is_same_file(a, b)) return true;
    char *first = rsti_canonical_path(a), *second = rsti_canonical_path(b);
    const bool same = first && second && !strcmp(first, second);
    free(first);
    free(second);
    return same;
}

bool rsti_make_parent_folders(const char *path, rst_error *error)
{
    char folder[PATH_MAX];
    int failure = rsti_parent_folder(path, folder, sizeof folder) ? 0 : ENAMETOOLONG;
    for (char *slash = folder; !failure && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (rsti_file_kind_of(folder) != RSTI_FILE_FOLDER && mkdir(folder, 0777) != 0 &&
            errno != EEXIST)
            failure = errno;
        *slash = '/';
    }
    return !failure ||
           rst_fail(error, RST_ERROR_IO, "cannot write %.300s: cannot make its folder: %s", path,
                    strerror(failure));
}

bool rsti_list_folder(const char *folder, bool (*visit)(void *user, const char *name), void *user,
                      rst_error *error)
{
    DIR *stream = opendir(folder);
    int failure = stream ? 0 : errno;
    bool goes_on = stream != NULL;
    while (goes_on) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            failure = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            goes_on = visit(user, entry->d_name);
    }
    if (stream) closedir(stream);
    if (!failure) return goes_on;
    return rst_fail(error, RST_ERROR_IO, "cannot list %.400s: %s", folder, strerror(failure));
}

bool rsti_file_remove(const char *path, rst_error *error)
{
    char target[PATH_MAX];
    return (realpath(path, target) && unlink(target) == 0) || truncate(path, 0) == 0 ||
           rst_fail(error, RST_ERROR_IO, "cannot remove %.400s: %s", path, strerror(errno));
}
