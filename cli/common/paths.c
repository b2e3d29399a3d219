#include "paths.h"

#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool names_another_format(const char *path)
{
    static const char *const others[] = {".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga",
                                         ".tif", ".tiff", ".exr",  ".svg", ".pdf", ".mp4",
                                         ".pfm", ".gltf", ".glb",  ".bin", ".obj", ".mtl",
                                         ".stl", ".ply",  ".fbx",  ".dae", ".3mf"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (has_extension(path, others[i])) return true;
    return false;
}

char *join_path(const char *folder, const char *name)
{
    return format_text("%s%s%s", folder, *name && *base_name(folder) ? "/" : "", name);
}

char *canonical_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved) return resolved;
    const char *name = base_name(path);
    if (!strcmp(path, ".")) return must(strdup(path));
    char *folder = name == path
                       ? format_text(".")
                       : format_text("%.*s", name - path > 1 ? (int)(name - path - 1) : 1, path);
    resolved = canonical_path(folder);
    free(folder);
    if (!strcmp(name, "..")) {
        char *slash = strrchr(resolved, '/');
        if (slash) slash[slash == resolved] = '\0';
        return resolved;
    }
    char *joined = join_path(resolved, strcmp(name, ".") ? name : "");
    free(resolved);
    return joined;
}

char *canonical_prefix(const char *folder)
{
    char *real = canonical_path(folder);
    char *prefix = format_text("%s%s", real, *base_name(real) ? "/" : "");
    free(real);
    return prefix;
}

static bool make_folders(const char *path, rst_error *error)
{
    char *folder = must(strdup(path));
    bool made = true;
    for (char *slash = folder; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!is_folder(folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
            made = rst_fail(error, RST_ERROR_IO, "cannot write %.300s: cannot make its folder: %s",
                            path, strerror(errno));
        *slash = '/';
    }
    free(folder);
    return made;
}

bool write_output(const char *path, rst_bytes contents, rst_error *error)
{
    if (strcmp(path, "-") != 0)
        return make_folders(path, error) && rst_file_write(path, contents, error);
    if (fwrite(contents.data, 1, contents.size, stdout) == contents.size && fflush(stdout) == 0)
        return true;
    rst_fail(error, RST_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return false;
}

typedef struct visit {
    const char *path, *relative;
    const struct visit *parent;
} visit;

// A symbolic link may lead back to a folder that is being listed.
static bool is_being_listed(const char *path, const visit *folder)
{
    return folder && (is_same_file(path, folder->path) || is_being_listed(path, folder->parent));
}

static bool list_folder(const visit *folder, const char *skipped, text_list *names,
                        rst_error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder->path, &entries, NULL, NULL);
    bool listed = count >= 0 || rst_fail(error, RST_ERROR_IO, "cannot list %.400s: %s",
                                         folder->path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = join_path(folder->path, name), *relative = join_path(folder->relative, name);
        if (!is_folder(path)) {
            if (has_extension(name, ".png")) text_list_add(names, relative);
        } else if (listed && strcmp(name, "..") != 0 && !is_being_listed(path, folder) &&
                   !(skipped && is_same_file(path, skipped))) {
            listed = list_folder(&(visit){path, relative, folder}, skipped, names, error);
        }
        free(path);
        free(relative);
        free(entries[i]);
    }
    free(entries);
    return listed;
}

bool list_png_files(const char *folder, const char *skipped, text_list *names, rst_error *error)
{
    return list_folder(&(visit){folder, "", NULL}, skipped, names, error);
}
