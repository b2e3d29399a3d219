// Between our UTF-8 and what Windows takes and says.
#include "win32.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

static bool starts_with(const WCHAR *text, const WCHAR *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static bool fail_with(DWORD code)
{
    SetLastError(code);
    return false;
}

bool rsti_widen(const char *path, rsti_wide_path *wide)
{
    // Room for the name of a temporary file, or for a folder's "\*".
    enum { SHORT_ENOUGH = MAX_PATH - 60 };
    if (!*path) return fail_with(ERROR_FILE_NOT_FOUND);
    if (strlen(path) >= RSTI_PATH_SIZE) return fail_with(ERROR_FILENAME_EXCED_RANGE);
    // As in a URI, "/C:/" is "C:/".
    if (path[0] == '/' && path[1] && path[2] == ':') path++;
    WCHAR given[RSTI_PATH_SIZE];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, RSTI_PATH_SIZE))
        return false;
    WCHAR *full = wide->text;
    const DWORD length = GetFullPathNameW(given, RSTI_PATH_SIZE, full, NULL);
    if (length == 0) return false;
    if (length >= RSTI_PATH_SIZE) return fail_with(ERROR_FILENAME_EXCED_RANGE);
    if (length < SHORT_ENOUGH || starts_with(full, L"\\\\?\\") || starts_with(full, L"\\\\.\\"))
        return true;

    const size_t dropped = starts_with(full, L"\\\\") ? 2 : 0;
    const WCHAR *prefix = dropped ? L"\\\\?\\UNC\\" : L"\\\\?\\";
    memmove(full + wcslen(prefix), full + dropped, (length + 1 - dropped) * sizeof *full);
    memcpy(full, prefix, wcslen(prefix) * sizeof *full);
    return true;
}

bool rsti_narrow(const WCHAR *wide, char *path, size_t size)
{
    const bool on_network = starts_with(wide, L"\\\\?\\UNC\\");
    // Of "UNC\", two characters stay to become the slashes before the server's name.
    wide += on_network ? 6 : starts_with(wide, L"\\\\?\\") ? 4 : 0;
    const int room = size < RSTI_PATH_SIZE ? (int)size : RSTI_PATH_SIZE;
    if (room == 0 ||
        !WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, path, room, NULL, NULL))
        return false;
    if (on_network) path[0] = '/';
    while ((path = strchr(path, '\\')))
        *path = '/';
    return true;
}

rsti_file_kind rsti_kind_by_name(const rsti_wide_path *wide)
{
    if (!starts_with(wide->text, L"\\\\.\\")) return RSTI_FILE_ABSENT;
    return _wcsnicmp(wide->text + 4, L"pipe\\", 5) == 0 ? RSTI_FILE_PIPE : RSTI_FILE_DEVICE;
}

// The common causes, in the words that other systems use.
const char *rsti_last_cause(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return "No such file or directory";
    case ERROR_ACCESS_DENIED: return "Permission denied";
    case ERROR_WRITE_PROTECT: return "Read-only file system";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
    case ERROR_PIPE_BUSY: return "Another program is using it";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "No space left on device";
    case ERROR_DIRECTORY: return "Not a directory";
    case RSTI_ERROR_IS_FOLDER: return "Is a directory";
    case ERROR_FILENAME_EXCED_RANGE: return "File name too long";
    case ERROR_INVALID_NAME: return "Windows does not allow this name";
    case ERROR_NO_UNICODE_TRANSLATION: return "The name is not UTF-8";
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return "Broken pipe";
    case ERROR_CANCELLED: return "Operation canceled";
    default: break;
    }
    static _Thread_local char text[32];
    snprintf(text, sizeof text, "Windows error %u", (unsigned)GetLastError());
    return text;
}

bool rsti_fail_with_last_cause(rst_error *error)
{
    return rst_fail(error, RST_ERROR_IO, "%s", rsti_last_cause());
}
