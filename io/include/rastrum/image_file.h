/// Image files: PNG out; PNG, JPEG, BMP, TGA and WebP in. Component rastrum::image.
/// Any number of threads may call these functions at once. Messages leave out the path, which the
/// caller knows, except those about writing.
#ifndef RASTRUM_IMAGE_FILE_H
#define RASTRUM_IMAGE_FILE_H

#include <rastrum/image.h>

RST_BEGIN_DECLS

/// Writes a colour image as an 8-bit RGBA PNG with straight alpha, by rst_file_write. The bytes of
/// an RST_RGBA8_STRAIGHT image are stored as they are. The file holds no date or other metadata.
RST_API bool rst_png_write(const char *path, rst_image image, rst_error *error);

/// The same file in memory, for rst_bytes_free. `data` is NULL on failure.
RST_API rst_bytes rst_png_encode(rst_image image, rst_error *error);

/// The same pixels, but with a palette if they have at most 256 colours, as a picture of
/// differences does. Such a file is smaller and quicker to make.
RST_API rst_bytes rst_png_encode_indexed(rst_image image, rst_error *error);

/// Reads any of the formats, told by its contents, as packed RST_RGBA8_STRAIGHT pixels for
/// rst_image_destroy. `pixels` is NULL on failure. Sides are limited to RST_MAX_IMAGE_SIZE, 16-bit
/// samples are rounded to nearest, and gamma and colour profiles are ignored. A PNG's checksums are
/// verified. JPEG and WebP are RST_ERROR_UNSUPPORTED in a build without their libraries.
RST_API rst_image rst_image_read(const char *path, rst_error *error);

/// The same for a file in memory.
RST_API rst_image rst_image_decode(rst_bytes file, rst_error *error);

/// The same, but any format other than PNG is an error.
RST_API rst_image rst_png_decode(rst_bytes file, rst_error *error);

/// An image's size and format with NULL pixels, from its header alone. All zeros on failure.
RST_API rst_image rst_image_describe(rst_bytes file, rst_error *error);

/// Whether this build reads WebP.
RST_API bool rst_image_reads_webp(void);

/// All of a file or pipe of up to 2 GiB, for rst_bytes_free. `data` is NULL on failure.
RST_API rst_bytes rst_file_read(const char *path, rst_error *error);

/// Writes a file whole or not at all: beside its place first, then renamed. An older file keeps
/// its permissions, and one that is read-only is not replaced. A symbolic link is followed and
/// stays a link. A device or pipe is written to directly. The folder must exist.
RST_API bool rst_file_write(const char *path, rst_bytes contents, rst_error *error);

/// Frees what the encoders or rst_file_read returned. NULL data is fine.
RST_API void rst_bytes_free(rst_bytes bytes);

RST_END_DECLS

#endif
