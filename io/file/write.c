// Writes a file whole or not at all. On Linux it has no name until it is complete, so not even a
// killed process leaves a part of it behind.
#define _GNU_SOURCE // O_TMPFILE
#include "file_system.h"
#include "path.h"

#include <rastrum/image_file.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 1000, MAX_STOP_MILLISECONDS = 5000 };
enum { READER_WAIT_MILLISECONDS = 1000, RETRY_MILLISECONDS = 10 };

/// Not an errno value: this way of writing is not available, and nothing was changed.
enum { TRY_ANOTHER_WAY = -1 };

// A step is delicate while the end of the process would leave a temporary name or half a file. A
// signal handler gets no argument of ours, so these belong to the process.
static atomic_int delicate_steps;
static atomic_bool stopped;

void rst_file_stop_writing(void)
{
    stopped = true;
    for (int waited = 0; delicate_steps > 0 && waited < MAX_STOP_MILLISECONDS; waited++)
        poll(NULL, 0, 1);
}

// The thread takes no signal meanwhile, or a handler on it would wait for itself. Each side sets
// its own variable before it reads the other's, so one of them always sees the other.
static bool begin_delicate_step(sigset_t *usual)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, usual);
    delicate_steps++;
    return !stopped;
}

static void end_delicate_step(const sigset_t *usual)
{
    delicate_steps--;
    pthread_sigmask(SIG_SETMASK, usual, NULL);
}

// From here on, functions return 0 or an errno value.

static int write_all(int descriptor, rst_bytes contents)
{
    for (size_t at = 0; at < contents.size;) {
        const ssize_t count =
            write(descriptor, (const char *)contents.data + at, contents.size - at);
        if (count == 0) return ENOSPC;
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) at += (size_t)count;
    }
    return 0;
}

static int close_after(int descriptor, int failure)
{
    return close(descriptor) != 0 && !failure ? errno : failure;
}

// Puts `name` in place of the last component of `path`, or of all of it if `name` is absolute.
static int replace_name(char path[PATH_MAX], const char *name)
{
    const size_t kept = name[0] == '/' ? 0 : (size_t)(rsti_base_name(path) - path);
    const size_t size = strlen(name) + 1;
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

// Only root may give a file away, and some file systems have no modes; neither stops a write.
static void copy_access(int descriptor, const struct stat *older)
{
    const bool same_group = fchown(descriptor, older->st_uid, older->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, older->st_gid) == 0;
    const mode_t mode = older->st_mode & 0777;
    // Another group gets only what everyone had.
    fchmod(descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
}

typedef struct replacement {
    const char *target;
    const struct stat *older; ///< NULL if there is no file yet.
    rst_bytes contents;
    char nameless[32]; ///< A path to the complete file, if it was written without a name.
} replacement;

static mode_t first_mode(const replacement *job)
{
    return job->older ? 0600 : 0666;
}

static int fill(const replacement *job, int descriptor)
{
    if (job->older) copy_access(descriptor, job->older);
    return write_all(descriptor, job->contents);
}

// Gives the contents a name that nothing has yet.
static int create_as(const replacement *job, const char *path)
{
    if (job->nameless[0]) {
        if (linkat(AT_FDCWD, job->nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0) return 0;
        return errno == EEXIST ? EEXIST : TRY_ANOTHER_WAY;
    }
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, first_mode(job));
    if (descriptor < 0) return errno;
    const int failure = close_after(descriptor, fill(job, descriptor));
    if (failure) unlink(path);
    return failure;
}

static int create_and_rename(const replacement *job)
{
    char temporary[PATH_MAX];
    memcpy(temporary, job->target, strlen(job->target) + 1);
    int failure = EEXIST;
    for (int attempt = 0; failure == EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".rastrum-%ld-%d.tmp", (long)getpid(), attempt);
        failure = replace_name(temporary, name) ? ENAMETOOLONG : create_as(job, temporary);
    }
    if (failure || rename(temporary, job->target) == 0) return failure;
    failure = errno;
    unlink(temporary);
    return failure;
}

// The room is claimed first, so that a full disk still leaves the older contents.
static int overwrite(const replacement *job)
{
    const int descriptor = open(job->target, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    off_t size = (off_t)job->contents.size;
    int failure = 0;
#ifndef __APPLE__
    failure = posix_fallocate(descriptor, 0, size);
#endif
    if (failure == ENOSPC || failure == EDQUOT || failure == EFBIG)
        size = job->older->st_size;
    else
        failure = write_all(descriptor, job->contents);
    if (ftruncate(descriptor, size) != 0 && !failure) failure = errno;
    return close_after(descriptor, failure);
}

// A file that is mounted by itself, as into a container, cannot be renamed over, and its folder is
// often closed to us.
static bool is_fixed_in_place(int failure)
{
    return failure == EBUSY || failure == EXDEV || failure == EROFS || failure == EACCES ||
           failure == EPERM;
}

static int put_in_place(const replacement *job)
{
    sigset_t usual;
    int failure = begin_delicate_step(&usual) ? create_and_rename(job) : ECANCELED;
    if (job->older && is_fixed_in_place(failure)) failure = overwrite(job);
    end_delicate_step(&usual);
    return failure;
}

static int write_nameless(replacement job)
{
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    rsti_parent_folder(job.target, folder, sizeof folder);
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, first_mode(&job));
    if (descriptor < 0) return TRY_ANOTHER_WAY;
    snprintf(job.nameless, sizeof job.nameless, "/proc/self/fd/%d", descriptor);
    int failure = fill(&job, descriptor);
    // A link cannot replace a file, so only a new one does without a temporary name.
    if (!failure && (job.older || stopped || create_as(&job, job.target) != 0))
        failure = put_in_place(&job);
    return close_after(descriptor, failure);
#else
    (void)job;
    return TRY_ANOTHER_WAY;
#endif
}

static int replace_file(const char *target, const struct stat *older, rst_bytes contents)
{
    if (older && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0) return errno;
    const replacement job = {target, older, contents};
    const int failure = write_nameless(job);
    return failure == TRY_ANOTHER_WAY ? put_in_place(&job) : failure;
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
    return descriptor < 0 ? errno : close_after(descriptor, write_all(descriptor, contents));
}

static bool conclude(const char *path, int failure, rst_error *error)
{
    return !failure ||
           rst_fail(error, RST_ERROR_IO, "cannot write %.400s: %s", path, strerror(failure));
}

bool rst_file_write(const char *path, rst_bytes contents, rst_error *error)
{
    if (!path || !path[0]) return rst_fail(error, RST_ERROR_ARGUMENT, "the file's name is empty");
    if (!contents.data && contents.size > 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot write %s: the data is NULL", path);
    return conclude(path, write_file(path, contents), error);
}

bool rsti_file_write_promptly(const char *path, rst_bytes contents, rst_error *error)
{
    if (rsti_file_kind_of(path) != RSTI_FILE_PIPE) return rst_file_write(path, contents, error);
    for (int waited = 0; waited < READER_WAIT_MILLISECONDS; waited += RETRY_MILLISECONDS) {
        const int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
        if (descriptor >= 0) {
            fcntl(descriptor, F_SETFL, 0);
            return conclude(path, close_after(descriptor, write_all(descriptor, contents)), error);
        }
        if (errno != ENXIO) return conclude(path, errno, error);
        poll(NULL, 0, RETRY_MILLISECONDS);
    }
    return rst_fail(error, RST_ERROR_IO, "cannot write %.400s: a pipe that nothing reads", path);
}
