/// Comparing pictures, for screenshot tests. Component rastrum::image.
#ifndef RASTRUM_COMPARE_H
#define RASTRUM_COMPARE_H

#include <rastrum/context.h>
#include <rastrum/image.h>

RST_BEGIN_DECLS

/// All zeros compares exactly.
typedef struct rst_compare_desc {
    /// A pixel differs when any of its channels is off by more than this many levels.
    uint8_t tolerance;
    /// Optional, of the same size and any 8-bit format: receives an opaque picture with the
    /// differing pixels in red over a faded `expected`. It may be the very same pixels as `actual`.
    rst_image picture;
} rst_compare_desc;

typedef struct rst_difference {
    uint32_t pixels;        ///< How many differ.
    uint8_t max_difference; ///< The most that any channel is off, whatever the tolerance.
} rst_difference;

/// Compares two images of any 8-bit formats as straight RGBA, the way their PNG files would be.
/// Alpha counts, but two pixels of alpha 0 are equal. `desc` and `difference` may be NULL.
///
/// True only if no pixel differs. Otherwise `error` says why: RST_ERROR_FORMAT for pixels or sizes
/// that differ (then all pixels of the larger image count), any other code for a bad call.
RST_API bool rst_image_compare(rst_image expected, rst_image actual, const rst_compare_desc *desc,
                               rst_difference *difference, rst_error *error);

/// One picture and its baseline. Zero fields select the defaults.
typedef struct rst_baseline_desc {
    const char *baseline; ///< The path of a PNG file.
    rst_image image;      ///< The picture, in any 8-bit format.
    const char *file;     ///< Or the path of its PNG file.
    /// Optional: the path of a PNG that shows the differing pixels when there are too many. An
    /// earlier such picture there is replaced or removed, but no other file.
    const char *difference;
    uint8_t tolerance;   ///< Levels by which a channel may be off.
    uint32_t max_pixels; ///< The picture passes if at most so many pixels differ,
    double max_percent;  ///< or at most this share of them.
    /// Writes the picture over a baseline that is absent, fails or is damaged, and then passes. A
    /// file of another format is never replaced.
    bool update;
    bool keep_files;      ///< Leaves the PNG files in the result, for rst_baseline_result_free.
    rst_context *context; ///< Optional: its threads read the two pictures at once.
} rst_baseline_desc;

/// The first three pass.
typedef enum rst_verdict {
    RST_VERDICT_SAME,
    RST_VERDICT_ADDED,     ///< `update` wrote the first baseline.
    RST_VERDICT_REPLACED,  ///< `update` wrote another.
    RST_VERDICT_DIFFERENT, ///< Too many pixels differ.
    RST_VERDICT_SIZE,      ///< The sizes differ.
    RST_VERDICT_NEW,       ///< There is no baseline.
    RST_VERDICT_MISSING,   ///< There is no `file`.
    RST_VERDICT_ERROR,
} rst_verdict;

typedef struct rst_baseline_side {
    int32_t width, height; ///< Zero if it was not decoded.
    rst_bytes file;        ///< With `keep_files`.
} rst_baseline_side;

typedef struct rst_baseline_result {
    rst_verdict verdict;
    bool compared; ///< Both pictures were read and are of one size, so `difference` counts pixels.
    rst_difference difference;
    rst_baseline_side expected, actual;
    rst_bytes difference_file; ///< With `keep_files`, if too many pixels differ.
    const char *culprit;       ///< `baseline` or `file`, if an error is about reading it.
} rst_baseline_result;

/// Judges a picture as `rastrum compare` does, with all 16 bits of a file that has them. It makes
/// the folders that lead to what it writes. `result` may be NULL.
///
/// True if the picture passes. Otherwise the code is RST_ERROR_MISMATCH for any verdict but
/// RST_VERDICT_ERROR.
RST_API bool rst_baseline_check(const rst_baseline_desc *desc, rst_baseline_result *result,
                                rst_error *error);

/// Frees the files that `keep_files` left.
RST_API void rst_baseline_result_free(rst_baseline_result *result);

RST_END_DECLS

#endif
