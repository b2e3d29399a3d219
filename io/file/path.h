// Paths as text. Nothing here looks at the file system.
#ifndef IO_FILE_PATH_H
#define IO_FILE_PATH_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

/// The last component.
RST_API const char *rsti_base_name(const char *path);

/// From the last component's last dot, or "".
RST_API const char *rsti_extension_of(const char *path);

/// Whatever its case. `extension` starts with the dot.
RST_API bool rsti_has_extension(const char *path, const char *extension);

/// The folder that holds `path`, with its final slash, or ".". False if it does not fit.
RST_API bool rsti_parent_folder(const char *path, char *folder, size_t size);

/// A new string for free(), or NULL without memory. If either is empty it gives the other.
RST_API char *rsti_join_path(const char *folder, const char *name);

/// Whether `path` is `folder` or lies below it. Both must be canonical.
RST_API bool rsti_is_under(const char *folder, const char *path);

RST_END_DECLS

#endif
