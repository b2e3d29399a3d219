// Open files. A descriptor is a handle, of which only 32 bits count.
#include "win32.h"

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)(intptr_t)descriptor;
}

HANDLE rsti_open_existing(const rsti_wide_path *wide, DWORD access)
{
    return CreateFileW(wide->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

// A pipe exists here only while it has another end, so opening one never waits.
rsti_stream rsti_system_open(const char *path, bool patient, rst_error *error)
{
    (void)patient;
    rsti_wide_path wide;
    HANDLE file =
        rsti_widen(path, &wide) ? rsti_open_existing(&wide, GENERIC_READ) : INVALID_HANDLE_VALUE;
    rsti_stream stream = {.descriptor = (int)(intptr_t)file};
    BY_HANDLE_FILE_INFORMATION facts;
    if (file == INVALID_HANDLE_VALUE) {
        rsti_fail_with_last_cause(error);
    } else if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts)) {
        stream.kind = GetFileType(file) == FILE_TYPE_PIPE ? RSTI_FILE_PIPE : RSTI_FILE_DEVICE;
    } else {
        const bool is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        stream.kind = is_folder ? RSTI_FILE_FOLDER : RSTI_FILE_REGULAR;
        stream.size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    }
    return stream;
}

void rsti_system_make_patient(int descriptor)
{
    (void)descriptor;
}

bool rsti_system_await(int descriptor, int milliseconds)
{
    for (const ULONGLONG end = GetTickCount64() + (ULONGLONG)milliseconds;; Sleep(1)) {
        DWORD ready = 0;
        if (!PeekNamedPipe(handle_of(descriptor), NULL, 0, NULL, &ready, NULL) || ready > 0)
            return true;
        if (GetTickCount64() >= end) return false;
    }
}

ptrdiff_t rsti_system_read(int descriptor, const uint64_t *offset, void *destination, size_t size,
                           rst_error *error)
{
    OVERLAPPED place = {0};
    if (offset) place.Offset = (DWORD)*offset, place.OffsetHigh = (DWORD)(*offset >> 32);
    DWORD count = 0;
    if (ReadFile(handle_of(descriptor), destination, size < INT32_MAX ? (DWORD)size : INT32_MAX,
                 &count, offset ? &place : NULL))
        return (ptrdiff_t)count;
    if (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE) return 0;
    rsti_fail_with_last_cause(error);
    return RSTI_READ_FAILED;
}

void rsti_file_close(int descriptor)
{
    if (descriptor >= 0) CloseHandle(handle_of(descriptor));
}

bool rsti_write_and_close(HANDLE file, rst_bytes contents)
{
    if (file == INVALID_HANDLE_VALUE) return false;
    DWORD failure = 0, count = 0;
    for (size_t at = 0; !failure && at < contents.size; at += count) {
        const size_t left = contents.size - at;
        if (!WriteFile(file, (const char *)contents.data + at,
                       left < INT32_MAX ? (DWORD)left : INT32_MAX, &count, NULL))
            failure = GetLastError();
        else if (count == 0)
            failure = ERROR_DISK_FULL;
    }
    if (!CloseHandle(file) && !failure) return false;
    SetLastError(failure);
    return !failure;
}

rsti_pipe_outcome rsti_system_write_pipe(const char *path, rst_bytes contents, rst_error *error)
{
    rsti_wide_path wide;
    if (rsti_widen(path, &wide) &&
        rsti_write_and_close(rsti_open_existing(&wide, GENERIC_WRITE), contents))
        return RSTI_PIPE_WRITTEN;
    if (GetLastError() == ERROR_PIPE_BUSY || GetLastError() == ERROR_FILE_NOT_FOUND)
        return RSTI_PIPE_UNREAD;
    rsti_fail_with_last_cause(error);
    return RSTI_PIPE_FAILED;
}

void rsti_system_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}
