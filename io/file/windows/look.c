// What names lead to.
#include "win32.h"

#include <stdio.h>
#include <string.h>

// The handle can read nothing. Pipes and devices are left unopened.
static HANDLE open_to_look(const char *path)
{
    rsti_wide_path wide;
    return rsti_widen(path, &wide) && rsti_kind_by_name(&wide) == RSTI_FILE_ABSENT
               ? rsti_open_existing(&wide, 0)
               : INVALID_HANDLE_VALUE;
}

static bool look_up(const char *path, rsti_file_facts *facts, bool *is_folder)
{
    HANDLE file = open_to_look(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    BY_HANDLE_FILE_INFORMATION found = {0};
    const bool known = GetFileInformationByHandle(file, &found);
    CloseHandle(file);
    *is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *facts = (rsti_file_facts){found.dwVolumeSerialNumber,
                               (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                               (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow};
    return known;
}

rsti_file_kind rsti_file_kind_of(const char *path)
{
    rsti_file_facts facts;
    bool is_folder;
    if (look_up(path, &facts, &is_folder)) return is_folder ? RSTI_FILE_FOLDER : RSTI_FILE_REGULAR;
    rsti_wide_path wide;
    if (rsti_widen(path, &wide)) {
        if (rsti_kind_by_name(&wide) != RSTI_FILE_ABSENT) return rsti_kind_by_name(&wide);
        if (GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES) return RSTI_FILE_UNREACHABLE;
    }
    const bool absent =
        GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
    return absent ? RSTI_FILE_ABSENT : RSTI_FILE_UNREACHABLE;
}

bool rsti_file_inspect(const char *path, rsti_file_facts *facts)
{
    bool is_folder;
    return look_up(path, facts, &is_folder) && !is_folder;
}

bool rsti_file_is_named(const char *path, bool *is_link)
{
    rsti_wide_path wide;
    const DWORD attributes = rsti_widen(path, &wide) && rsti_kind_by_name(&wide) == RSTI_FILE_ABSENT
                                 ? GetFileAttributesW(wide.text)
                                 : INVALID_FILE_ATTRIBUTES;
    const bool named = attributes != INVALID_FILE_ATTRIBUTES;
    *is_link = named && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
    return named;
}

bool rsti_is_same_file(const char *a, const char *b)
{
    rsti_file_facts first, second;
    bool is_folder;
    return look_up(a, &first, &is_folder) && look_up(b, &second, &is_folder) &&
           first.device == second.device && first.inode == second.inode;
}

bool rsti_real_path(const char *path, char *real, size_t size)
{
    HANDLE file = open_to_look(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    rsti_wide_path wide;
    const DWORD length = GetFinalPathNameByHandleW(file, wide.text, RSTI_PATH_SIZE, 0);
    CloseHandle(file);
    // Some virtual drives give no final name.
    return (length ? length < RSTI_PATH_SIZE : rsti_widen(path, &wide)) &&
           rsti_narrow(wide.text, real, size);
}

bool rsti_system_make_folder(const char *path, rst_error *error)
{
    rsti_wide_path wide;
    return (rsti_widen(path, &wide) && CreateDirectoryW(wide.text, NULL)) ||
           GetLastError() == ERROR_ALREADY_EXISTS || rsti_fail_with_last_cause(error);
}

static bool visit_entries(HANDLE search, WIN32_FIND_DATAW *entry,
                          bool (*visit)(void *user, const char *name), void *user)
{
    do {
        char name[3 * MAX_PATH];
        if (rsti_narrow(entry->cFileName, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0 && !visit(user, name))
            return false;
    } while (FindNextFileW(search, entry));
    return true;
}

bool rsti_list_folder(const char *folder, bool (*visit)(void *user, const char *name), void *user,
                      rst_error *error)
{
    char pattern[RSTI_PATH_SIZE + 2];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    rsti_wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE search =
        rsti_widen(pattern, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
    const bool opened = search != INVALID_HANDLE_VALUE;
    const bool finished = !opened || visit_entries(search, &entry, visit, user);
    // The root of an empty drive has no entry at all.
    const bool ok =
        finished &&
        (GetLastError() == (opened ? ERROR_NO_MORE_FILES : ERROR_FILE_NOT_FOUND) ||
         rst_fail(error, RST_ERROR_IO, "cannot list %.400s: %s", folder, rsti_last_cause()));
    if (opened) FindClose(search);
    return ok;
}

bool rsti_file_remove(const char *path, rst_error *error)
{
    char real[RSTI_PATH_SIZE];
    rsti_wide_path wide;
    return (rsti_real_path(path, real, sizeof real) && rsti_widen(real, &wide) &&
            DeleteFileW(wide.text)) ||
           rst_fail(error, RST_ERROR_IO, "cannot remove %.400s: %s", path, rsti_last_cause());
}
