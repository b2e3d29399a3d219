// Comparing PNG files at their full precision, and the files that show the differences.
#ifndef RASTRUM_IMAGE_DIFFERENCE_H
#define RASTRUM_IMAGE_DIFFERENCE_H

#include "io/image/decode/decoders.h"

#include <rastrum/compare.h>

/// Refuses an image that a PNG would not hold exactly. `name` starts the message.
bool rsti_check_comparable(rst_image image, const char *name, rst_error *error);

/// As rst_image_compare, for packed pictures of one size. A level is 257 steps of a wide sample.
rst_difference rsti_png_compare(const rsti_png *expected, const rsti_png *actual,
                                const rst_compare_desc *desc);

/// A PNG that is marked as a picture of differences.
rst_bytes rsti_difference_encode(rst_image picture, rst_error *error);

/// Whether such a picture may be written to `path`: it holds an earlier one, or nothing to lose.
bool rsti_difference_may_replace(const char *path, rst_error *error);

/// Removes the file if it is such a picture.
bool rsti_difference_remove(const char *path, rst_error *error);

#endif
