// What `posix` and `windows` each provide, besides some functions of file_system.h. Every message
// here is the bare cause.
#ifndef IO_FILE_SYSTEM_H
#define IO_FILE_SYSTEM_H

#include "file_system.h"

/// Bytes in a path, with its zero.
enum { RSTI_PATH_SIZE = 4096 };

// ---- look.c -----------------------------------------------------------------------------------

/// One that exists already is no failure.
bool rsti_system_make_folder(const char *path, rst_error *error);

// ---- stream.c ---------------------------------------------------------------------------------

typedef struct rsti_stream {
    int descriptor; ///< -1 after a failure.
    rsti_file_kind kind;
    uint64_t size; ///< Of a regular file.
} rsti_stream;

/// For reading. If not `patient`, neither this nor a read waits for a pipe's writer.
rsti_stream rsti_system_open(const char *path, bool patient, rst_error *error);
void rsti_system_make_patient(int descriptor);

/// Whether a read would now return at once.
bool rsti_system_await(int descriptor, int milliseconds);

enum { RSTI_READ_FAILED = -1, RSTI_READ_AGAIN = -2 };

/// Reads up to `size` bytes, at most INT32_MAX, and gives their count: 0 at the end. It reads at
/// `offset` if that is not NULL.
ptrdiff_t rsti_system_read(int descriptor, const uint64_t *offset, void *destination, size_t size,
                           rst_error *error);

typedef enum rsti_pipe_outcome {
    RSTI_PIPE_WRITTEN,
    RSTI_PIPE_UNREAD, ///< It has no reader yet.
    RSTI_PIPE_FAILED
} rsti_pipe_outcome;

rsti_pipe_outcome rsti_system_write_pipe(const char *path, rst_bytes contents, rst_error *error);

/// Safe in a signal handler.
void rsti_system_sleep(int milliseconds);

// ---- replace.c --------------------------------------------------------------------------------

/// Writes a file whole or not at all.
bool rsti_system_replace(const char *path, rst_bytes contents, rst_error *error);

/// From file.c. A step is delicate while the end of the process would leave a temporary name or
/// half a file. False if writing has been stopped; the step must be ended either way.
bool rsti_begin_delicate_step(void);
void rsti_end_delicate_step(void);
bool rsti_writing_is_stopped(void);

#endif
