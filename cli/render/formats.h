// How `render` stores colour, depth and ids in files.
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <rastrum/image.h>

/// The contents for `path` of colour, depth or ids, as the image's format says, for rst_bytes_free.
/// `data` is NULL on failure. It may overwrite the pixels.
rst_bytes encode_image(const char *path, rst_image image, rst_error *error);

#endif
