// Paths as text. Nothing here looks at the file system.
#ifndef IO_FILE_PATH_H
#define IO_FILE_PATH_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

#ifdef _WIN32
#define RSTI_SEPARATORS "/\\"
#else
#define RSTI_SEPARATORS "/"
#endif

/// How much of `path` says where it starts: "/", or on Windows also "C:", "C:/" and
/// "//server/share/". Zero for a relative one.
size_t rsti_root_length(const char *path);

/// The last component.
const char *rsti_base_name(const char *path);

/// From the last component's last dot, or "".
const char *rsti_extension_of(const char *path);

/// Whatever its case. `extension` starts with the dot.
bool rsti_has_extension(const char *path, const char *extension);

/// The folder that holds `path`, with its final slash, or ".". False if it does not fit.
bool rsti_parent_folder(const char *path, char *folder, size_t size);

/// A new string for free(), or NULL without memory. If either is empty it gives the other.
char *rsti_join_path(const char *folder, const char *name);

/// Whether `path` is `folder` or lies below it. Both must be canonical.
bool rsti_is_under(const char *folder, const char *path);

RST_END_DECLS

#endif
