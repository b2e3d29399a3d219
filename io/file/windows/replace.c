// Writes a file whole or not at all: under a temporary name, which is then changed.
#include "io/file/path.h"
#include "win32.h"

#include <stdio.h>

enum { MAX_ATTEMPTS = 1000 };

static HANDLE create_beside(const char *target, rsti_wide_path *temporary)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char path[RSTI_PATH_SIZE + 64];
        snprintf(path, sizeof path, "%.*s.rastrum-%u-%d.tmp",
                 (int)(rsti_base_name(target) - target), target, (unsigned)GetCurrentProcessId(),
                 attempt);
        if (!rsti_widen(path, temporary)) break;
        HANDLE file = CreateFileW(temporary->text, GENERIC_WRITE, 0, NULL, CREATE_NEW,
                                  FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS) return file;
    }
    return INVALID_HANDLE_VALUE;
}

// ReplaceFileW keeps the older file's permissions, but not every file system has it.
static bool create_and_rename(const char *path, bool has_older, rst_bytes contents)
{
    rsti_wide_path target, temporary;
    HANDLE file =
        rsti_widen(path, &target) ? create_beside(path, &temporary) : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE) return false;
    if (rsti_write_and_close(file, contents) &&
        ((has_older && ReplaceFileW(target.text, temporary.text, NULL, 0, NULL, NULL)) ||
         MoveFileExW(temporary.text, target.text, MOVEFILE_REPLACE_EXISTING)))
        return true;
    const DWORD failure = GetLastError();
    DeleteFileW(temporary.text);
    SetLastError(failure);
    return false;
}

static bool write_file(const char *path, rst_bytes contents)
{
    const rsti_file_kind kind = rsti_file_kind_of(path);
    if (kind == RSTI_FILE_PIPE || kind == RSTI_FILE_DEVICE) {
        rsti_wide_path wide;
        return rsti_widen(path, &wide) &&
               rsti_write_and_close(rsti_open_existing(&wide, GENERIC_WRITE), contents);
    }
    if (kind == RSTI_FILE_FOLDER) {
        SetLastError(RSTI_ERROR_IS_FOLDER);
        return false;
    }
    char real[RSTI_PATH_SIZE];
    const bool has_older = rsti_real_path(path, real, sizeof real);
    SetLastError(ERROR_CANCELLED);
    const bool written = rsti_begin_delicate_step() &&
                         create_and_rename(has_older ? real : path, has_older, contents);
    rsti_end_delicate_step();
    return written;
}

bool rsti_system_replace(const char *path, rst_bytes contents, rst_error *error)
{
    return write_file(path, contents) || rsti_fail_with_last_cause(error);
}
