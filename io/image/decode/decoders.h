// The readers of each format.
#ifndef RASTRUM_IMAGE_DECODERS_H
#define RASTRUM_IMAGE_DECODERS_H

#include <rastrum/image_file.h>

typedef struct rsti_decoder {
    /// Sets the width and height from the header, and the format if it is not RST_RGBA8_STRAIGHT.
    bool (*measure)(rst_bytes file, rst_image *image, rst_error *error);
    /// Sets the pixels of a measured image whose size is within the limit. They are the caller's to
    /// free even after a failure.
    bool (*decode)(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error);
} rsti_decoder;

extern const rsti_decoder rsti_container_decoder, rsti_hdr_decoder, rsti_indexed_bmp_decoder,
    rsti_jpeg_decoder, rsti_png_decoder, rsti_stb_decoder, rsti_webp_decoder;

/// Deflate expands a byte to at most this many. BMP and TGA hold fewer pixels in one.
enum { RSTI_MAX_EXPANSION = 1032 };

/// Fails with a message that names the file's format and size.
bool rsti_truncated(rst_bytes file, rst_error *error);

/// Refuses any other format, by name.
bool rsti_check_png(rst_bytes file, rst_error *error);

/// Whether a BMP has a palette.
bool rsti_bmp_is_indexed(rst_bytes file);

/// A PNG with all of its precision.
typedef struct rsti_png {
    rst_image image; ///< No pixels after a failure.
    bool wide;       ///< Each sample takes a uint16_t, whatever the image's format says.
    bool animated;   ///< The file holds more frames than this one.
} rsti_png;

rsti_png rsti_png_read(rst_bytes file, rst_error *error);

enum { RSTI_UNFILTER_ROWS = 8 };

/// Undoes the filters of 8-bit RGB or RGBA scanlines, into a packed image. One byte after them must
/// be readable. They may lie in the image's own buffer if they end at least RSTI_UNFILTER_ROWS rows
/// and `height` bytes after the image does. False for an unknown filter.
bool rsti_png_unfilter(rst_image image, const uint8_t *scanlines, size_t channels);

#endif
