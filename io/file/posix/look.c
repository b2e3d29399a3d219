// What names lead to.
#include "posix.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

rsti_file_kind rsti_posix_kind(mode_t mode)
{
    if (S_ISREG(mode)) return RSTI_FILE_REGULAR;
    if (S_ISDIR(mode)) return RSTI_FILE_FOLDER;
    return S_ISFIFO(mode) ? RSTI_FILE_PIPE : RSTI_FILE_DEVICE;
}

rsti_file_kind rsti_file_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        const bool absent = lstat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
        return absent ? RSTI_FILE_ABSENT : RSTI_FILE_UNREACHABLE;
    }
    return rsti_posix_kind(status.st_mode);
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

bool rsti_real_path(const char *path, char *real, size_t size)
{
    char found[PATH_MAX];
    if (!realpath(path, found) || strlen(found) >= size) return false;
    memcpy(real, found, strlen(found) + 1);
    return true;
}

bool rsti_system_make_folder(const char *path, rst_error *error)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST || rsti_posix_conclude(errno, error);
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
