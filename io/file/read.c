// Reads files: whole, by their first bytes, or by ranges.
#include "file_system.h"

#include <rastrum/image_file.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_FILE_SIZE = INT32_MAX,
    PIPE_STEP = 1 << 16,
    WRITER_WAIT_MILLISECONDS = 1000,
    REPORT_MILLISECONDS = 50
};

void rst_bytes_free(rst_bytes bytes)
{
    rst_free(NULL, (void *)bytes.data);
}

static bool cannot_read(rst_error *error)
{
    return rst_fail(error, RST_ERROR_IO, "cannot read the file: %s", strerror(errno));
}

// Only with a context may the descriptor be one that does not block.
static bool await_input(int descriptor, rst_context *context, rst_error *error)
{
    while (context) {
        if (!rst_report_progress(context, "reading", 0, error)) return false;
        if (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, REPORT_MILLISECONDS) > 0)
            break;
    }
    return true;
}

static bool read_all(int descriptor, const rst_allocator *allocator, rst_context *context,
                     rst_bytes *file, rst_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) return cannot_read(error);
    uint64_t expected = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : PIPE_STEP;
    size_t capacity = 0;
    while (expected <= MAX_FILE_SIZE) {
        // The spare byte lets a read find the end without growing the buffer.
        char *data =
            rst_reserve(allocator, (void *)file->data, &capacity, (size_t)expected + 1, 1, error);
        if (!data) return false;
        file->data = data;
        if (!await_input(descriptor, context, error)) return false;
        const ssize_t count = read(descriptor, data + file->size, capacity - file->size);
        if (count == 0) return true;
        if (count < 0 && errno != EINTR && !(context && errno == EAGAIN)) return cannot_read(error);
        if (count > 0) expected = file->size += (size_t)count;
    }
    return rst_fail(error, RST_ERROR_LIMIT, "the file exceeds the limit of 2 GiB");
}

static rst_bytes read_and_close(int descriptor, const rst_allocator *allocator,
                                rst_context *context, rst_error *error)
{
    rst_bytes file = {0};
    const bool complete = descriptor < 0 ? cannot_read(error)
                                         : read_all(descriptor, allocator, context, &file, error);
    rsti_file_close(descriptor);
    if (complete) return file;
    rst_free(allocator, (void *)file.data);
    return (rst_bytes){0};
}

rst_bytes rst_file_read(const char *path, rst_error *error)
{
    return read_and_close(open(path ? path : "", O_RDONLY | O_CLOEXEC), NULL, NULL, error);
}

// It is opening a pipe that waits for a writer. Reading one without a writer finds its end at once.
static int open_without_waiting(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

rst_bytes rsti_file_read_stream(const char *path, const rst_allocator *allocator,
                                rst_context *context, rst_error *error)
{
    const int descriptor = context ? open_without_waiting(path) : open(path, O_RDONLY | O_CLOEXEC);
    return read_and_close(descriptor, allocator, context, error);
}

rst_bytes rsti_file_read_promptly(const char *path, rst_error *error)
{
    const rsti_file_kind kind = rsti_file_kind_of(path);
    if (kind == RSTI_FILE_DEVICE) {
        rst_fail(error, RST_ERROR_IO, "a device, not a file");
        return (rst_bytes){0};
    }
    if (kind != RSTI_FILE_PIPE) return rst_file_read(path, error);
    const int descriptor = open_without_waiting(path);
    if (descriptor >= 0) {
        poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, WRITER_WAIT_MILLISECONDS);
        fcntl(descriptor, F_SETFL, 0);
    }
    const rst_bytes file = read_and_close(descriptor, NULL, NULL, error);
    if (!file.data || file.size > 0) return file;
    rst_bytes_free(file);
    rst_fail(error, RST_ERROR_IO, "a pipe that nothing writes to");
    return (rst_bytes){0};
}

static bool fail_with_cause(int number, rst_error *error)
{
    return rst_fail(error, RST_ERROR_IO, "%s", strerror(number));
}

int rsti_file_open(const char *path, size_t *size, rst_error *error)
{
    struct stat status;
    const int descriptor = open_without_waiting(path);
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fail_with_cause(errno, error);
    } else if (!S_ISREG(status.st_mode)) {
        fail_with_cause(S_ISDIR(status.st_mode) ? EISDIR : ESPIPE, error);
    } else if ((uintmax_t)status.st_size > PTRDIFF_MAX) {
        fail_with_cause(EFBIG, error);
    } else {
        *size = (size_t)status.st_size;
        return descriptor;
    }
    rsti_file_close(descriptor);
    return -1;
}

bool rsti_file_read_at(int descriptor, size_t offset, size_t size, void *destination,
                       rst_error *error)
{
    for (size_t done = 0; done < size;) {
        const size_t step = size - done < MAX_FILE_SIZE ? size - done : MAX_FILE_SIZE;
        const ssize_t count =
            pread(descriptor, (uint8_t *)destination + done, step, (off_t)(offset + done));
        if (count == 0) return rst_fail(error, RST_ERROR_IO, "truncated while it was being read");
        if (count < 0 && errno != EINTR) return fail_with_cause(errno, error);
        if (count > 0) done += (size_t)count;
    }
    return true;
}

void rsti_file_close(int descriptor)
{
    if (descriptor >= 0) close(descriptor);
}

bool rsti_file_peek(const char *path, void *buffer, size_t size, rst_bytes *start, rst_error *error)
{
    *start = (rst_bytes){buffer, 0};
    rsti_file_facts facts;
    if (!rsti_file_inspect(path, &facts) || facts.size == 0) return true;
    size_t whole = 0;
    rst_error cause;
    const int descriptor = rsti_file_open(path, &whole, &cause);
    start->size = whole < size ? whole : size;
    const bool read =
        descriptor >= 0 && rsti_file_read_at(descriptor, 0, start->size, buffer, &cause);
    rsti_file_close(descriptor);
    return read || rst_fail(error, RST_ERROR_IO, "cannot tell what %.300s holds: %.100s", path,
                            cause.message);
}
