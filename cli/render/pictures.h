// Draws, encodes and writes all of a model's files.
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "sitting.h"

/// Reports each image, and any failure, to the sitting's task.
void write_pictures(sitting *model);

#endif
