// Whole files in and out.
#include <rastrum/image_file.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = INT32_MAX, PIPE_STEP = 1 << 16, MAX_LINKS = 40, MAX_ATTEMPTS = 1000 };

void rst_bytes_free(rst_bytes bytes)
{
    rst_free(NULL, (void *)bytes.data);
}

static bool cannot_read(rst_error *error)
{
    return rst_fail(error, RST_ERROR_IO, "cannot read the file: %s", strerror(errno));
}

static bool read_all(int descriptor, rst_bytes *file, rst_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) return cannot_read(error);
    uint64_t expected = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : PIPE_STEP;
    size_t capacity = 0;
    while (expected <= MAX_FILE_SIZE) {
        // The spare byte lets a read find the end without growing the buffer.
        char *data =
            rst_reserve(NULL, (void *)file->data, &capacity, (size_t)expected + 1, 1, error);
        if (!data) return false;
        file->data = data;
        const ssize_t count = read(descriptor, data + file->size, capacity - file->size);
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return cannot_read(error);
        if (count > 0) expected = file->size += (size_t)count;
    }
    return rst_fail(error, RST_ERROR_LIMIT, "the file exceeds the limit of 2 GiB");
}

rst_bytes rst_file_read(const char *path, rst_error *error)
{
    rst_bytes file = {0};
    const int descriptor = open(path ? path : "", O_RDONLY | O_CLOEXEC);
    const bool complete = descriptor < 0 ? cannot_read(error) : read_all(descriptor, &file, error);
    if (descriptor >= 0) close(descriptor);
    if (complete) return file;
    rst_bytes_free(file);
    return (rst_bytes){0};
}

// From here on, functions return 0 or an errno value.

static int write_and_close(int descriptor, rst_bytes contents)
{
    int failure = 0;
    for (size_t at = 0; at < contents.size && !failure;) {
        const ssize_t count =
            write(descriptor, (const char *)contents.data + at, contents.size - at);
        if (count > 0)
            at += (size_t)count;
        else if (count == 0 || errno != EINTR)
            failure = count == 0 ? ENOSPC : errno;
    }
    return close(descriptor) != 0 && !failure ? errno : failure;
}

// Puts `name` in place of the last component of `path`, or of all of it if `name` is absolute.
static int replace_name(char path[PATH_MAX], const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    const size_t kept = slash ? (size_t)(slash + 1 - path) : 0, size = strlen(name) + 1;
    if (kept + size > PATH_MAX) return ENAMETOOLONG;
    memcpy(path + kept, name, size);
    return 0;
}

// realpath would fail on a link whose target is yet to be written.
static int follow_links(const char *path, char target[PATH_MAX])
{
    target[0] = '\0';
    int failure = replace_name(target, path);
    for (int links = 0; !failure; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return 0;
        link[length] = '\0';
        failure = links < MAX_LINKS ? replace_name(target, link) : ELOOP;
    }
    return failure;
}

static int create_beside(char path[PATH_MAX], mode_t mode, int *descriptor)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".rastrum-%ld-%d.tmp", (long)getpid(), attempt);
        if (replace_name(path, name)) return ENAMETOOLONG;
        *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*descriptor >= 0) return 0;
        if (errno != EEXIST) return errno;
    }
    return EEXIST;
}

// Only root may give a file away, and some file systems have no modes; neither stops a write.
static void copy_access(int descriptor, const struct stat *older)
{
    const bool same_group = fchown(descriptor, older->st_uid, older->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, older->st_gid) == 0;
    const mode_t mode = older->st_mode & 0777;
    // Another group gets only what everyone had.
    fchmod(descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
}

static int replace_file(const char *target, const struct stat *older, rst_bytes contents)
{
    if (older && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0) return errno;
    char temporary[PATH_MAX];
    memcpy(temporary, target, strlen(target) + 1);
    int descriptor = -1;
    int failure = create_beside(temporary, older ? 0600 : 0666, &descriptor);
    if (failure) return failure;
    if (older) copy_access(descriptor, older);
    failure = write_and_close(descriptor, contents);
    if (!failure && rename(temporary, target) != 0) failure = errno;
    if (failure) unlink(temporary);
    return failure;
}

static int write_file(const char *path, rst_bytes contents)
{
    char target[PATH_MAX];
    const int failure = follow_links(path, target);
    if (failure) return failure;
    struct stat older, named;
    if (stat(path, &older) != 0)
        return errno == ENOENT ? replace_file(target, NULL, contents) : errno;
    // A link such as /dev/stdout can lead to a file that no longer has a name.
    if (S_ISREG(older.st_mode) && stat(target, &named) == 0 && named.st_ino == older.st_ino)
        return replace_file(target, &older, contents);
    const int descriptor = open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, contents);
}

bool rst_file_write(const char *path, rst_bytes contents, rst_error *error)
{
    if (!path || !path[0]) return rst_fail(error, RST_ERROR_ARGUMENT, "the file's name is empty");
    if (!contents.data && contents.size > 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot write %s: the data is NULL", path);
    const int failure = write_file(path, contents);
    return !failure ||
           rst_fail(error, RST_ERROR_IO, "cannot write %.400s: %s", path, strerror(failure));
}
