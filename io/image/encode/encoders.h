// The writers of each format. They take images that have been checked and converted for them.
#ifndef RASTRUM_IMAGE_ENCODERS_H
#define RASTRUM_IMAGE_ENCODERS_H

#include <rastrum/image_file.h>

/// A file that grows in memory. All zeros is empty.
typedef struct rsti_file_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed; ///< Memory ran out.
} rsti_file_buffer;

void rsti_file_append(rsti_file_buffer *file, const void *data, size_t size);

/// Hands the bytes over, or frees them if memory ran out.
rst_bytes rsti_file_finish(rsti_file_buffer file, rst_error *error);

/// A new, packed RST_RGBA8_STRAIGHT image: the pixels that a PNG of `image` holds.
rst_image rsti_straight_copy(rst_image image, rst_error *error);

/// `image` is packed: RST_RGBA32F for HDR, otherwise RST_RGBA8_STRAIGHT.
rst_bytes rsti_stb_encode(rst_image image, rst_encode_options options, rst_error *error);

/// A zlib stream of a PNG's filtered rows, for rst_free. NULL if memory ran out.
uint8_t *rsti_deflate_scanlines(uint8_t *scanlines, size_t size, bool quick, size_t *packed_size);

/// `image` is packed RST_RGBA8_STRAIGHT.
rst_bytes rsti_webp_encode(rst_image image, int32_t quality, rst_error *error);

/// Writes and frees what an encoder returned, which may be its failure.
bool rsti_write_encoded(const char *path, rst_bytes file, rst_error *error);

#endif
