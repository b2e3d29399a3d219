/// Views of pixels in memory.
#ifndef RASTRUM_IMAGE_H
#define RASTRUM_IMAGE_H

#include <rastrum/memory.h>
#include <rastrum/types.h>

RST_BEGIN_DECLS

/// The longest side of an image, target or texture.
enum { RST_MAX_IMAGE_SIZE = 16384 };

/// Every format takes four bytes a pixel.
typedef enum rst_pixel_format {
    RST_RGBA8,          ///< rst_color, premultiplied.
    RST_BGRA8,          ///< The same with red and blue exchanged.
    RST_RGBA8_STRAIGHT, ///< Not premultiplied, as in image files. Cannot be a target.
    RST_FLOAT32,        ///< Depth.
    RST_UINT32,         ///< Object ids.
} rst_pixel_format;

/// A view: it owns nothing. Bytes between rows are never touched.
typedef struct rst_image {
    void *pixels; ///< The top row.
    int32_t width, height;
    ptrdiff_t stride; ///< Bytes from a row to the one below. Zero: packed. Negative: bottom-up.
    rst_pixel_format format;
} rst_image;

/// Allocates packed, uninitialised pixels with malloc. `pixels` is NULL on failure.
RST_API rst_image rst_image_create(int32_t width, int32_t height, rst_pixel_format format,
                                   rst_error *error);

/// Frees an image from rst_image_create or from a reader. NULL pixels are fine.
RST_API void rst_image_destroy(rst_image image);

/// Checks the pointer, size, stride and format. `name` starts the message.
RST_API bool rst_image_check(rst_image image, const char *name, rst_error *error);

/// The start of row `y`.
RST_API void *rst_image_row(rst_image image, int32_t y);

/// The part of `image` inside `rect`, sharing its pixels. All zeros if they do not overlap.
RST_API rst_image rst_image_crop(rst_image image, rst_rect rect);

/// Copies between images of one size, converting among the three colour formats and rounding to
/// nearest. The two may be the very same pixels, but must not otherwise overlap.
RST_API bool rst_image_copy(rst_image destination, rst_image source, rst_error *error);

RST_END_DECLS

#endif
