// Writes a file whole or not at all. On Linux it has no name until it is complete, so not even a
// killed process leaves a part of it behind.
#define _GNU_SOURCE // O_TMPFILE
#include "io/file/path.h"
#include "posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 1000 };

/// Not an errno value: this way of writing is not available, and nothing was changed.
enum { TRY_ANOTHER_WAY = -1 };

// The thread takes no signal meanwhile, or a handler on it would wait for itself.
static bool begin_delicate_step(sigset_t *usual)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, usual);
    return rsti_begin_delicate_step();
}

static void end_delicate_step(const sigset_t *usual)
{
    rsti_end_delicate_step();
    pthread_sigmask(SIG_SETMASK, usual, NULL);
}

// From here on, functions return 0 or an errno value.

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
    return rsti_posix_write_all(descriptor, job->contents);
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
    const int failure = rsti_posix_close_after(descriptor, fill(job, descriptor));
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
        failure = rsti_posix_write_all(descriptor, job->contents);
    if (ftruncate(descriptor, size) != 0 && !failure) failure = errno;
    return rsti_posix_close_after(descriptor, failure);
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
#if defined(__linux__) && defined(O_TMPFILE)
    char folder[PATH_MAX];
    rsti_parent_folder(job.target, folder, sizeof folder);
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, first_mode(&job));
    if (descriptor < 0) return TRY_ANOTHER_WAY;
    snprintf(job.nameless, sizeof job.nameless, "/proc/self/fd/%d", descriptor);
    int failure = fill(&job, descriptor);
    // A link cannot replace a file, so only a new one does without a temporary name.
    if (!failure && (job.older || rsti_writing_is_stopped() || create_as(&job, job.target) != 0))
        failure = put_in_place(&job);
    return rsti_posix_close_after(descriptor, failure);
#else
    (void)job;
    return TRY_ANOTHER_WAY;
#endif
}

static int replace_file(const char *target, const struct stat *older, rst_bytes contents)
{
#ifdef __EMSCRIPTEN__
    const int as_whom = 0; // It aborts on any flag.
#else
    const int as_whom = AT_EACCESS;
#endif
    if (older && faccessat(AT_FDCWD, target, W_OK, as_whom) != 0) return errno;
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
    return descriptor < 0
               ? errno
               : rsti_posix_close_after(descriptor, rsti_posix_write_all(descriptor, contents));
}

bool rsti_system_replace(const char *path, rst_bytes contents, rst_error *error)
{
    return rsti_posix_conclude(write_file(path, contents), error);
}
