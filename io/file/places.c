// Paths to files that may not exist yet.
#include "path.h"
#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Takes `path`, and keeps it if it does not exist.
static char *follow_links(char *path)
{
    char real[RSTI_PATH_SIZE];
    if (!path || !rsti_real_path(path, real, sizeof real)) return path;
    free(path);
    return rsti_join_path(real, "");
}

// Takes `folder`, which is canonical.
static char *step_into(char *folder, const char *name)
{
    if (!strcmp(name, "..")) {
        char *slash = strrchr(folder, '/');
        if (slash) slash[slash == strchr(folder, '/')] = '\0';
        return folder;
    }
    char *joined = rsti_join_path(folder, strcmp(name, ".") ? name : "");
    free(folder);
    // After "absent/..", the path is among existing names again.
    return follow_links(joined);
}

char *rsti_canonical_path(const char *path)
{
    char real[RSTI_PATH_SIZE];
    if (rsti_real_path(path, real, sizeof real)) return rsti_join_path(real, "");
    const size_t root = rsti_root_length(path);
    snprintf(real, sizeof real, "%.*s", root ? (int)root : 1, root ? path : ".");
    char *place = follow_links(rsti_join_path(real, ""));
    char *names = rsti_join_path(path + root, "");
    if (!names) {
        free(place);
        return NULL;
    }
    for (char *name = names, *end; place && *name; name = end) {
        end = name + strcspn(name, RSTI_SEPARATORS);
        if (*end) *end++ = '\0';
        if (*name) place = step_into(place, name);
    }
    free(names);
    return place;
}

bool rsti_is_same_place(const char *a, const char *b)
{
    if (rsti_is_same_file(a, b)) return true;
    char *first = rsti_canonical_path(a), *second = rsti_canonical_path(b);
    const bool same = first && second && !strcmp(first, second);
    free(first);
    free(second);
    return same;
}

bool rsti_make_parent_folders(const char *path, rst_error *error)
{
    char folder[RSTI_PATH_SIZE];
    rst_error cause;
    bool ok = rsti_parent_folder(path, folder, sizeof folder) ||
              rst_fail(&cause, RST_ERROR_IO, "%s", strerror(ENAMETOOLONG));
    char *end = folder + rsti_root_length(folder);
    for (; ok && (end = strpbrk(end, RSTI_SEPARATORS)); *end++ = '/') {
        *end = '\0';
        ok = rsti_file_kind_of(folder) == RSTI_FILE_FOLDER ||
             rsti_system_make_folder(folder, &cause);
    }
    return ok || rst_fail(error, RST_ERROR_IO, "cannot write %.300s: cannot make its folder: %.90s",
                          path, cause.message);
}
