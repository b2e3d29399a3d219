#include "output.h"

#include "base/text.h"
#include "emit/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#include <process.h>
#define make_folder(path) _mkdir(path)
#else
#include <sys/stat.h>
#include <unistd.h>
#define make_folder(path) mkdir(path, 0777)
#endif

// A failure shows when the files are written.
static void make_folders(const char *folder)
{
    for (int length = 1; folder[length - 1]; length++)
        if (!folder[length] || folder[length] == '/' || folder[length] == '\\')
            make_folder(formatted("%.*s", length, folder));
}

// `blur.frag` beside the program `blur.c` is an easy mistake.
static void check_replaceable(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) return;
    char start[sizeof GENERATED_NOTICE] = "";
    const size_t length = fread(start, 1, sizeof start - 1, file);
    const bool unreadable = ferror(file);
    fclose(file);
    if (unreadable || (length && !same_string(start, GENERATED_NOTICE)))
        fail_to_run(
            "%s exists, and rastrum-shader did not make it; choose another with -o or --name",
            path);
}

static bool write_whole(const char *path, const char *contents)
{
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    const bool written = fputs(contents, file) >= 0;
    return fclose(file) == 0 && written;
}

static bool replace(const char *draft, const char *path)
{
#ifdef _WIN32
    remove(path);
#endif
    return rename(draft, path) == 0;
}

void write_files(const char *folder, const output_file *files, size_t count)
{
    const char **paths = NEW(const char *, count), **drafts = NEW(const char *, count);
    for (size_t i = 0; i < count; i++) {
        paths[i] = formatted("%s/%s", folder, files[i].name);
        drafts[i] = formatted("%s.%ld.part", paths[i], (long)getpid());
        check_replaceable(paths[i]);
    }
    make_folders(folder);
    const char *failed = NULL;
    for (size_t i = 0; i < count && !failed; i++)
        if (!write_whole(drafts[i], files[i].contents)) failed = paths[i];
    for (size_t i = 0; i < count && !failed; i++)
        if (!replace(drafts[i], paths[i])) failed = paths[i];
    if (!failed) return;
    const int cause = errno;
    for (size_t i = 0; i < count; i++)
        remove(drafts[i]);
    fail_to_run("cannot write %s: %s", failed, strerror(cause));
}
