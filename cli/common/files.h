// The parts of a path, and what it leads to.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>

/// The last component.
const char *base_name(const char *path);

/// From the last component's last dot, or "".
const char *extension_of(const char *path);

/// Whatever its case. `extension` starts with the dot.
bool has_extension(const char *path, const char *extension);

bool is_folder(const char *path);
bool is_regular_file(const char *path);

/// Whether nothing has this name, as opposed to something that cannot be read.
bool is_absent(const char *path);

/// Whether two paths lead to one file or folder.
bool is_same_file(const char *a, const char *b);

#endif
