// What paths lead to, and the system calls for files beyond rst_file_read and rst_file_write.
#ifndef IO_FILE_FILE_SYSTEM_H
#define IO_FILE_FILE_SYSTEM_H

#include <rastrum/context.h>
#include <rastrum/memory.h>

RST_BEGIN_DECLS

typedef enum rsti_file_kind {
    RSTI_FILE_ABSENT,      ///< Nothing has this name.
    RSTI_FILE_UNREACHABLE, ///< Such as a link that dangles, or a folder that may not be entered.
    RSTI_FILE_REGULAR,
    RSTI_FILE_FOLDER,
    RSTI_FILE_PIPE,
    RSTI_FILE_DEVICE, ///< Or a socket.
} rsti_file_kind;

/// Follows links, and opens nothing.
rsti_file_kind rsti_file_kind_of(const char *path);

typedef struct rsti_file_facts {
    uint64_t device, inode; ///< The same under all of a file's names.
    uint64_t size;
} rsti_file_facts;

/// Follows links. False unless the file is a regular one.
bool rsti_file_inspect(const char *path, rsti_file_facts *facts);

/// Whether a folder holds this name, and then whether it is a symbolic link, which is not followed.
bool rsti_file_is_named(const char *path, bool *is_link);

/// Whether two paths lead to one file or folder.
bool rsti_is_same_file(const char *a, const char *b);

/// The same, but also for a file that is yet to be written.
bool rsti_is_same_place(const char *a, const char *b);

/// A new string for free(), or NULL without memory: the absolute path, with the links in its
/// existing part followed and "." and ".." taken out of the rest. Two names for one place give
/// equal strings. On Windows too its slashes are forward ones.
char *rsti_canonical_path(const char *path);

/// The same for a path that exists, in `size` bytes. False for any other, or if it does not fit.
bool rsti_real_path(const char *path, char *real, size_t size);

/// Makes the folders that lead to a file.
bool rsti_make_parent_folders(const char *path, rst_error *error);

/// Calls `visit` with each name in a folder but "." and "..", in no order, until it returns false.
/// The result is false after that too, and `error` is then left to `visit`.
bool rsti_list_folder(const char *folder, bool (*visit)(void *user, const char *name), void *user,
                      rst_error *error);

/// The first bytes of what writing to `path` would destroy, in `buffer`. There are none if the file
/// is absent or empty, or is no regular file. It never waits for a pipe.
bool rsti_file_peek(const char *path, void *buffer, size_t size, rst_bytes *start,
                    rst_error *error);

/// rst_file_read, except that it refuses a device, and a pipe that nothing opens for writing within
/// a second.
rst_bytes rsti_file_read_promptly(const char *path, rst_error *error);

/// rst_file_write, but a pipe that finds no reader within a second is an error.
bool rsti_file_write_promptly(const char *path, rst_bytes contents, rst_error *error);

/// rst_file_read for a pipe or a device, which may never end: the bytes come from `allocator`, and
/// the progress hook of `context`, which may be NULL, can cancel the wait.
rst_bytes rsti_file_read_stream(const char *path, const rst_allocator *allocator,
                                rst_context *context, rst_error *error);

/// Removes the file that `path` leads to. One that cannot be removed, as when it is mounted, is
/// emptied.
bool rsti_file_remove(const char *path, rst_error *error);

/// Opens a regular file for rsti_file_read_at, and returns its descriptor or -1. The messages of
/// both are the bare cause.
int rsti_file_open(const char *path, size_t *size, rst_error *error);

/// Reads exactly `size` bytes. Any number of threads may share the descriptor.
bool rsti_file_read_at(int descriptor, size_t offset, size_t size, void *destination,
                       rst_error *error);

/// -1 is fine.
void rsti_file_close(int descriptor);

RST_END_DECLS

#endif
