// Tells a model's format by its first bytes and its name.
#ifndef MODEL_DETECT_H
#define MODEL_DETECT_H

#include "text.h"

typedef struct rsti_identity {
    rst_model_format format; ///< RST_MODEL_UNKNOWN leaves the file to other readers.
    char extension[sizeof((rst_model_contents *)0)->extension];
    bool packed;
} rsti_identity;

/// What follows the last dot of a path's last component. It may be empty.
rsti_text rsti_text_extension(rsti_text path);

/// Whether files with this extension are ZIP archives by design.
bool rsti_names_zip_format(rsti_text extension);

/// Sets the format and its extension. For RST_MODEL_UNSUPPORTED it fails, and says what to do.
bool rsti_detect_format(rst_bytes start, size_t file_size, rsti_text extension,
                        rsti_identity *identity, rst_error *error);

#endif
