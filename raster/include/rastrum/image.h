/// Pixels in memory, and their formats.
#ifndef RASTRUM_IMAGE_H
#define RASTRUM_IMAGE_H

#include <rastrum/memory.h>
#include <rastrum/types.h>

RST_BEGIN_DECLS

/// The longest side of an image, target or texture.
enum { RST_MAX_IMAGE_SIZE = 16384 };

/// Colours are premultiplied unless a format says otherwise. A format with red alone reads as
/// (r, 0, 0, 1).
typedef enum rst_pixel_format {
    RST_RGBA8,          ///< rst_color.
    RST_BGRA8,          ///< The same with red and blue exchanged.
    RST_RGBA8_STRAIGHT, ///< Not premultiplied, as in image files. Cannot be a target.
    RST_FLOAT32,        ///< One float: depth, or red.
    RST_UINT32,         ///< Object ids.
    RST_RGBA16F,        ///< Four IEEE half floats.
    RST_RGBA32F,        ///< rst_vec4.
    RST_R8,             ///< One byte: red.
    RST_SRGB8,          ///< RGBA bytes whose colour is linear light on the sRGB curve.
    /// Blocks of 4x4 pixels (BC1, BC2 and BC3), not premultiplied. They can only be read.
    RST_DXT1,
    RST_DXT3,
    RST_DXT5,
    RST_R32F = RST_FLOAT32,
} rst_pixel_format;

typedef enum rst_channel_type {
    RST_CHANNELS_BYTE, ///< 0 to 255 stand for 0 to 1.
    RST_CHANNELS_HALF,
    RST_CHANNELS_FLOAT,
    RST_CHANNELS_ID, ///< No colour.
    RST_CHANNELS_COMPRESSED,
} rst_channel_type;

typedef struct rst_format_info {
    const char *name;   ///< Such as "RST_RGBA8".
    int32_t size;       ///< Bytes in a block.
    int32_t block_side; ///< Pixels: 4 if compressed, otherwise 1.
    int32_t channels;   ///< 1 or 4.
    rst_channel_type type;
    bool color_target; ///< A pass can draw colours into it.
    bool straight, srgb, blue_first;
} rst_format_info;

/// NULL for an unknown format.
RST_API const rst_format_info *rst_format_describe(rst_pixel_format format);

/// Bytes in a pixel. 0 for a compressed or unknown format.
RST_API size_t rst_pixel_size(rst_pixel_format format);

/// Half floats, as RST_RGBA16F holds them. Rounds to nearest, and from 65520 up to infinity.
RST_API uint16_t rst_half_from_float(float value);
RST_API float rst_half_to_float(uint16_t half);

/// Pixels that the caller lends, or that rst_image_create or a reader allocated. Copying the struct
/// shares them. Bytes between rows are never touched. In a compressed format a row is one of
/// blocks.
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

/// The bytes that the image takes when packed. 0 if its size or format is invalid.
RST_API uint64_t rst_image_packed_size(rst_image image);

/// The start of row `y`, or of the row of blocks that holds it.
RST_API void *rst_image_row(rst_image image, int32_t y);

/// The part of `image` inside `rect`, sharing its pixels. All zeros if they do not overlap, or if
/// the part starts inside a compressed block.
RST_API rst_image rst_image_crop(rst_image image, rst_rect rect);

/// Copies between images of one size, converting among the colour formats: it rounds to nearest,
/// and clamps what goes into bytes. The sRGB curve applies only between RST_SRGB8 and floats. The
/// two may be the very same pixels, in formats of one size, but must not otherwise overlap.
RST_API bool rst_image_copy(rst_image destination, rst_image source, rst_error *error);

RST_END_DECLS

#endif
