// How `render` stores colour, depth, ids and normals in files.
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "outputs.h"

/// What to draw such an output into.
rst_pixel_format pixel_format_of(const output_plan *plan, output_kind kind);

/// Its file, for rst_bytes_free. `data` is NULL on failure. It may overwrite the pixels.
rst_bytes encode_output(const output_plan *plan, output_kind kind, rst_image image,
                        rst_error *error);

#endif
