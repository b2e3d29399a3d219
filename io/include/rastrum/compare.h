/// Comparing pictures, for screenshot tests. Component rastrum::image.
#ifndef RASTRUM_COMPARE_H
#define RASTRUM_COMPARE_H

#include <rastrum/image.h>

RST_BEGIN_DECLS

/// All zeros compares exactly.
typedef struct rst_compare_desc {
    /// A pixel differs when any of its channels is off by more than this many levels.
    uint8_t tolerance;
    /// Optional, of the same size and any colour format: receives an opaque picture with the
    /// differing pixels in red over a faded `expected`. It may be the very same pixels as `actual`.
    rst_image picture;
} rst_compare_desc;

typedef struct rst_difference {
    uint32_t pixels;        ///< How many differ.
    uint8_t max_difference; ///< The most that any channel is off, whatever the tolerance.
} rst_difference;

/// Compares two images of any colour formats as straight RGBA, the way their PNG files would be.
/// Alpha counts, but two pixels of alpha 0 are equal. `desc` and `difference` may be NULL.
///
/// True only if no pixel differs. Otherwise `error` says why: RST_ERROR_FORMAT for pixels or sizes
/// that differ (then all pixels of the larger image count), any other code for a bad call.
RST_API bool rst_image_compare(rst_image expected, rst_image actual, const rst_compare_desc *desc,
                               rst_difference *difference, rst_error *error);

RST_END_DECLS

#endif
