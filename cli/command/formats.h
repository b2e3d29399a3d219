// How `render` stores colour, depth and ids in files.
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <rastrum/image.h>

/// Writes colour, depth or ids, as the image's format says. It overwrites the pixels.
bool write_image(const char *path, rst_image image, rst_error *error);

#endif
