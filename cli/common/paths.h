// The paths that the command makes up.
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

/// rsti_canonical_path, which exits without memory.
char *canonical_path(const char *path);

/// A new string, for free(): the file's name without its extension, or without ".stl.gz".
char *model_name(const char *path);

#endif
