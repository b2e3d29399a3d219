// Making paths, and writing to and listing folders.
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "files.h"
#include "text_list.h"

#include <rastrum/memory.h>

/// Whether it is named as a model, or as an image other than a PNG. `-o *.glb` with the name
/// forgotten must not overwrite a model, nor `-o a.jpg` hold a PNG.
bool names_another_format(const char *path);

/// A new string, for free(). An empty `name` gives `folder`.
char *join_path(const char *folder, const char *name);

/// A new string, for free(): the absolute path, with the links in its existing part followed and
/// "." and ".." taken out of the rest. Two names for one place give equal strings.
char *canonical_path(const char *path);

/// A new string, for free(): what the canonical paths under `folder` start with.
char *canonical_prefix(const char *folder);

/// rst_file_write after making the folders that lead to the file. "-" is standard output.
bool write_output(const char *path, rst_bytes contents, rst_error *error);

/// Adds the paths, relative to `folder`, of all PNG files under it but outside `skipped` (may be
/// NULL).
bool list_png_files(const char *folder, const char *skipped, text_list *names, rst_error *error);

#endif
