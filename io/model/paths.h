// The readers' way to the files that a model names.
#ifndef MODEL_PATHS_H
#define MODEL_PATHS_H

#include "text.h"

/// rst_model_finder_find with the loader's options.
bool rsti_find(rsti_loader *loader, rst_model_file_kind kind, const char *from, const char *name,
               char path[RST_MAX_PATH], rst_error *error);

/// Tells `named_file` of a file that may never be read. It fails only for lack of memory.
bool rsti_mention(rsti_loader *loader, rst_model_file_kind kind, const char *from, rsti_text name);

/// rsti_mention that also gives the file's real path, or "". It may lie outside the root, so
/// nothing of the file may reach the scene or a message.
bool rsti_locate(rsti_loader *loader, rst_model_file_kind kind, const char *from, rsti_text name,
                 char path[RST_MAX_PATH]);

/// Tells of a `what` that rsti_find did not give, because of `cause`. A lack of memory or a bad
/// root is no warning: it becomes the loader's error, and the result is false.
bool rsti_do_without(rsti_loader *loader, bool needed, const char *what, const char *name,
                     const rst_error *cause);

/// What follows the last slash or backslash.
const char *rsti_written_base_name(const char *name);

#endif
