// Open files.
#include "posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

bool rsti_posix_conclude(int failure, rst_error *error)
{
    return !failure || rst_fail(error, RST_ERROR_IO, "%s", strerror(failure));
}

rsti_stream rsti_system_open(const char *path, bool patient, rst_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC | (patient ? 0 : O_NONBLOCK));
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        return (rsti_stream){descriptor, rsti_posix_kind(status.st_mode), (uint64_t)status.st_size};
    rsti_posix_conclude(errno, error);
    rsti_file_close(descriptor);
    return (rsti_stream){.descriptor = -1};
}

void rsti_system_make_patient(int descriptor)
{
    fcntl(descriptor, F_SETFL, 0);
}

bool rsti_system_await(int descriptor, int milliseconds)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

ptrdiff_t rsti_system_read(int descriptor, const uint64_t *offset, void *destination, size_t size,
                           rst_error *error)
{
    if (size > INT32_MAX) size = INT32_MAX;
    const ssize_t count = offset ? pread(descriptor, destination, size, (off_t)*offset)
                                 : read(descriptor, destination, size);
    if (count >= 0) return count;
    if (errno == EINTR || (!offset && errno == EAGAIN)) return RSTI_READ_AGAIN;
    rsti_posix_conclude(errno, error);
    return RSTI_READ_FAILED;
}

void rsti_file_close(int descriptor)
{
    if (descriptor >= 0) close(descriptor);
}

int rsti_posix_write_all(int descriptor, rst_bytes contents)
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

int rsti_posix_close_after(int descriptor, int failure)
{
    return close(descriptor) != 0 && !failure ? errno : failure;
}

rsti_pipe_outcome rsti_system_write_pipe(const char *path, rst_bytes contents, rst_error *error)
{
    const int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    int failure = descriptor < 0 ? errno : 0;
    if (failure == ENXIO) return RSTI_PIPE_UNREAD;
    if (descriptor >= 0) {
        rsti_system_make_patient(descriptor);
        failure = rsti_posix_close_after(descriptor, rsti_posix_write_all(descriptor, contents));
    }
    return rsti_posix_conclude(failure, error) ? RSTI_PIPE_WRITTEN : RSTI_PIPE_FAILED;
}

void rsti_system_sleep(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}
