// What the Windows sources share. Paths are UTF-8 everywhere else.
#ifndef IO_FILE_WIN32_H
#define IO_FILE_WIN32_H

#include "io/file/system.h"

#include <windows.h>

/// ERROR_DIRECTORY_NOT_SUPPORTED, which MinGW does not name.
enum { RSTI_ERROR_IS_FOLDER = 336 };

/// Absolute, and with the prefix that lifts the limit of 260 characters where it needs that.
typedef struct rsti_wide_path {
    WCHAR text[RSTI_PATH_SIZE + 8];
} rsti_wide_path;

/// Like the functions below, it sets the last error when it fails.
bool rsti_widen(const char *path, rsti_wide_path *wide);

/// Gives forward slashes, and no prefix. False if it does not fit.
bool rsti_narrow(const WCHAR *wide, char *path, size_t size);

/// RSTI_FILE_PIPE or RSTI_FILE_DEVICE if the name alone says so, as NUL and COM1 do, for opening
/// those has effects. Otherwise RSTI_FILE_ABSENT.
rsti_file_kind rsti_kind_by_name(const rsti_wide_path *wide);

/// Opens what exists, a folder too, and keeps nobody else from it. It follows links.
HANDLE rsti_open_existing(const rsti_wide_path *wide, DWORD access);

/// Closes the handle whatever happens.
bool rsti_write_and_close(HANDLE file, rst_bytes contents);

const char *rsti_last_cause(void);

/// Fills `error` with rsti_last_cause, and returns false.
bool rsti_fail_with_last_cause(rst_error *error);

#endif
