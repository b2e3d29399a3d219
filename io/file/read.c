// Reads files: whole, by their first bytes, or by ranges.
#include "system.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_FILE_SIZE = INT32_MAX,
    PIPE_STEP = 1 << 16,
    WRITER_WAIT_MILLISECONDS = 1000,
    REPORT_MILLISECONDS = 50
};

static bool cannot_read(const char *cause, rst_error *error)
{
    return rst_fail(error, RST_ERROR_IO, "cannot read the file: %.200s", cause);
}

// Only with a context may the descriptor be one that does not wait.
static bool await_input(int descriptor, rst_context *context, rst_error *error)
{
    while (context) {
        if (!rst_report_progress(context, "reading", 0, error)) return false;
        if (rsti_system_await(descriptor, REPORT_MILLISECONDS)) break;
    }
    return true;
}

static bool read_all(rsti_stream stream, const rst_allocator *allocator, rst_context *context,
                     rst_bytes *file, rst_error *error)
{
    if (stream.kind == RSTI_FILE_FOLDER) return cannot_read(strerror(EISDIR), error);
    uint64_t expected = stream.kind == RSTI_FILE_REGULAR ? stream.size : PIPE_STEP;
    size_t capacity = 0;
    while (expected <= MAX_FILE_SIZE) {
        // The spare byte lets a read find the end without growing the buffer.
        char *data =
            rst_reserve(allocator, (void *)file->data, &capacity, (size_t)expected + 1, 1, error);
        if (!data) return false;
        file->data = data;
        if (!await_input(stream.descriptor, context, error)) return false;
        rst_error cause;
        const ptrdiff_t count = rsti_system_read(stream.descriptor, NULL, data + file->size,
                                                 capacity - file->size, &cause);
        if (count == 0) return true;
        if (count == RSTI_READ_FAILED) return cannot_read(cause.message, error);
        if (count > 0) expected = file->size += (size_t)count;
    }
    return rst_fail(error, RST_ERROR_LIMIT, "the file exceeds the limit of 2 GiB");
}

static rsti_stream open_stream(const char *path, bool patient, rst_error *error)
{
    rst_error cause;
    const rsti_stream stream = rsti_system_open(path, patient, &cause);
    if (stream.descriptor < 0) cannot_read(cause.message, error);
    return stream;
}

static rst_bytes read_and_close(rsti_stream stream, const rst_allocator *allocator,
                                rst_context *context, rst_error *error)
{
    rst_bytes file = {0};
    const bool complete =
        stream.descriptor >= 0 && read_all(stream, allocator, context, &file, error);
    rsti_file_close(stream.descriptor);
    if (complete) return file;
    rst_free(allocator, (void *)file.data);
    return (rst_bytes){0};
}

rst_bytes rsti_file_read_stream(const char *path, const rst_allocator *allocator,
                                rst_context *context, rst_error *error)
{
    return read_and_close(open_stream(path, !context, error), allocator, context, error);
}

rst_bytes rsti_file_read_promptly(const char *path, rst_error *error)
{
    const rsti_file_kind kind = rsti_file_kind_of(path);
    if (kind == RSTI_FILE_DEVICE) {
        rst_fail(error, RST_ERROR_IO, "a device, not a file");
        return (rst_bytes){0};
    }
    if (kind != RSTI_FILE_PIPE) return rsti_file_read_stream(path, NULL, NULL, error);
    // Reading a pipe without a writer finds its end at once.
    const rsti_stream stream = open_stream(path, false, error);
    if (stream.descriptor >= 0) {
        rsti_system_await(stream.descriptor, WRITER_WAIT_MILLISECONDS);
        rsti_system_make_patient(stream.descriptor);
    }
    const rst_bytes file = read_and_close(stream, NULL, NULL, error);
    if (!file.data || file.size > 0) return file;
    rst_free(NULL, (void *)file.data);
    rst_fail(error, RST_ERROR_IO, "a pipe that nothing writes to");
    return (rst_bytes){0};
}

int rsti_file_open(const char *path, size_t *size, rst_error *error)
{
    const rsti_stream stream = rsti_system_open(path, false, error);
    if (stream.descriptor < 0) return -1;
    if (stream.kind == RSTI_FILE_REGULAR && stream.size <= PTRDIFF_MAX) {
        *size = (size_t)stream.size;
        return stream.descriptor;
    }
    const int cause = stream.kind == RSTI_FILE_FOLDER    ? EISDIR
                      : stream.kind == RSTI_FILE_REGULAR ? EFBIG
                                                         : ESPIPE;
    rst_fail(error, RST_ERROR_IO, "%s", strerror(cause));
    rsti_file_close(stream.descriptor);
    return -1;
}

bool rsti_file_read_at(int descriptor, size_t offset, size_t size, void *destination,
                       rst_error *error)
{
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = rsti_system_read(descriptor, &(uint64_t){offset + done},
                                                 (uint8_t *)destination + done, size - done, error);
        if (count == 0) return rst_fail(error, RST_ERROR_IO, "truncated while it was being read");
        if (count == RSTI_READ_FAILED) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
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
