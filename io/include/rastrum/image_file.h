/// Image files: PNG, JPEG, BMP, TGA, Radiance HDR and WebP out; those, DDS and KTX2 in. Component
/// rastrum::image.
/// Any number of threads may call these functions at once. Messages leave out the path, which the
/// caller knows, except those about writing.
#ifndef RASTRUM_IMAGE_FILE_H
#define RASTRUM_IMAGE_FILE_H

#include <rastrum/image.h>
#include <rastrum/texture.h>

RST_BEGIN_DECLS

/// Formats of files, as opposed to those of pixels. From PFM on they are only recognised.
typedef enum rst_image_format {
    RST_IMAGE_UNKNOWN,
    RST_IMAGE_PNG,
    RST_IMAGE_JPEG,
    RST_IMAGE_BMP,
    RST_IMAGE_TGA,
    RST_IMAGE_HDR, ///< Radiance RGBE.
    RST_IMAGE_WEBP,
    RST_IMAGE_DDS,
    RST_IMAGE_KTX2,
    RST_IMAGE_PFM,
    RST_IMAGE_GIF,
    RST_IMAGE_TIFF,
    RST_IMAGE_EXR,
    RST_IMAGE_PSD,
    RST_IMAGE_AVIF,
    RST_IMAGE_JPEG_XL,
    RST_IMAGE_NETPBM,
    RST_IMAGE_KTX1,
} rst_image_format;

/// By the extension, in any case.
RST_API rst_image_format rst_image_format_of_name(const char *path);

/// By the contents, of which the first 32 bytes are enough.
RST_API rst_image_format rst_image_format_of_bytes(rst_bytes file);

/// Such as "PNG", or "unknown".
RST_API const char *rst_image_format_name(rst_image_format format);

/// Whether writing an image of `format` to `path` would destroy no file of another format: the file
/// is absent, empty, a pipe or a device, or its contents start as that format's do. It never waits
/// for a pipe. The writers do not ask this themselves.
RST_API bool rst_image_may_replace(const char *path, rst_image_format format, rst_error *error);

/// Writes a colour image as an 8-bit RGBA PNG with straight alpha, by rst_file_write. The bytes of
/// an RST_RGBA8_STRAIGHT image are stored as they are. The file holds no date or other metadata.
RST_API bool rst_png_write(const char *path, rst_image image, rst_error *error);

/// The same file in memory, for rst_bytes_free. `data` is NULL on failure.
RST_API rst_bytes rst_png_encode(rst_image image, rst_error *error);

/// Writes a colour image by rst_file_write, in the format that the extension names: .png, .jpg,
/// .bmp, .tga, .hdr or .webp. Floats stand for linear light and bytes for sRGB, and each is
/// converted to what the file holds. JPEG and HDR have no alpha: the first is laid over white, the
/// second over black. RST_FLOAT32 and RST_UINT32 are refused.
RST_API bool rst_image_write(const char *path, rst_image image, rst_error *error);

/// Zero fields select the defaults.
typedef struct rst_encode_options {
    rst_image_format format; ///< Default: PNG.
    int32_t quality;         ///< From 1 to 100. Default: 92 for JPEG, and lossless for WebP.
    /// For frames in bulk. In a build with ISA-L, a PNG of the same pixels takes a third of the
    /// time. The file is up to half as large again, and its bytes may vary with the processor.
    bool quick;
} rst_encode_options;

/// Such a file in memory, for rst_bytes_free. `options` may be NULL. `data` is NULL on failure.
RST_API rst_bytes rst_image_encode(rst_image image, const rst_encode_options *options,
                                   rst_error *error);

/// An animated WebP in the making. It holds its frames compressed.
typedef struct rst_animation rst_animation;

enum { RST_MAX_ANIMATION_FRAMES = 1 << 20 };

/// Zero fields select the defaults.
typedef struct rst_animation_desc {
    int32_t frames;          ///< Required.
    float frames_per_second; ///< Default: 30.
    int32_t loops;           ///< Default: for ever.
    int32_t quality;         ///< From 1 to 100. Default: lossless.
} rst_animation_desc;

RST_API rst_animation *rst_animation_create(const rst_animation_desc *desc, rst_error *error);

/// NULL is fine.
RST_API void rst_animation_destroy(rst_animation *animation);

/// Encodes a frame at once. Threads may set different frames at the same time, in any order.
RST_API bool rst_animation_set_frame(rst_animation *animation, int32_t index, rst_image image,
                                     rst_error *error);

/// By rst_file_write. Every frame must be set, and all to one size.
RST_API bool rst_animation_write(const char *path, const rst_animation *animation,
                                 rst_error *error);

/// The same file in memory, for rst_bytes_free. `data` is NULL on failure.
RST_API rst_bytes rst_animation_encode(const rst_animation *animation, rst_error *error);

/// The most pixels in all faces or layers of a file's largest level, which take 1 GiB, and the most
/// if they are floats, which take 2 GiB.
enum { RST_MAX_FILE_PIXELS = 1 << 28, RST_MAX_FLOAT_PIXELS = 1 << 27 };

/// Reads any of the formats, told by its contents, as packed pixels for rst_image_destroy. They are
/// RST_RGBA8_STRAIGHT, or RST_RGBA32F from a file that holds floats. `pixels` is NULL on failure.
/// Sides are limited to RST_MAX_IMAGE_SIZE, 16-bit samples are rounded to nearest, and gamma and
/// colour profiles are ignored. A PNG's checksums are verified. Of a DDS or KTX2 file this is the
/// first face or layer of the largest level. JPEG, WebP and Zstandard are RST_ERROR_UNSUPPORTED in
/// a build without their libraries.
RST_API rst_image rst_image_read(const char *path, rst_error *error);

/// The same for a file in memory.
RST_API rst_image rst_image_decode(rst_bytes file, rst_error *error);

/// What becomes of a file that holds floats.
typedef enum rst_float_decoding {
    RST_FLOATS_KEPT,      ///< They stay RST_RGBA32F.
    RST_FLOATS_AS_SRGB,   ///< RST_RGBA8_STRAIGHT on the sRGB curve, for colours.
    RST_FLOATS_AS_LINEAR, ///< RST_RGBA8_STRAIGHT without a curve, for other data.
} rst_float_decoding;

/// All zeros decodes as rst_image_decode does.
typedef struct rst_decode_options {
    /// Accepts damage that leaves the picture whole, as viewers do: a missing end marker, a bad
    /// checksum in metadata, data past the last row, a smaller level that is cut short.
    bool lenient;
    rst_float_decoding floats;
    /// Where a file holds only red and green, as BC5 does, blue makes each pixel a unit vector.
    bool normal_map;
    /// Optional. With it a JPEG that has lost some of its pixels is read too, grey or blurred where
    /// they were, and this says what is wrong. It is left alone for a whole picture.
    rst_error *loss;
} rst_decode_options;

/// `options` may be NULL.
RST_API rst_image rst_image_decode_with(rst_bytes file, const rst_decode_options *options,
                                        rst_error *error);

/// rst_image_decode, but any format other than PNG is an error.
RST_API rst_image rst_png_decode(rst_bytes file, rst_error *error);

/// An image's size and format with NULL pixels, from its header alone. All zeros on failure.
RST_API rst_image rst_image_describe(rst_bytes file, rst_error *error);

/// Zero fields select the defaults.
typedef struct rst_texture_load_options {
    bool srgb;          ///< Makes RST_TEXTURE_SRGB8 of bytes, whatever the file says of itself.
    bool mipmaps;       ///< Also for a file of one level.
    bool keep_straight; ///< As in rst_texture_desc.
    rst_allocator allocator;
} rst_texture_load_options;

/// A texture from any file that rst_image_read takes: RST_TEXTURE_RGBA8, or RGBA16F or RGBA32F for
/// floats, which stay as they are stored. A DDS or KTX2 file keeps its levels, and its faces or
/// layers; levels that its chain lacks are made. `options` may be NULL. NULL on failure.
RST_API rst_texture *rst_texture_load(const char *path, const rst_texture_load_options *options,
                                      rst_error *error);

/// The same for a file in memory.
RST_API rst_texture *rst_texture_decode(rst_bytes file, const rst_texture_load_options *options,
                                        rst_error *error);

/// Whether this build reads and writes WebP.
RST_API bool rst_image_reads_webp(void);

/// All of a file or pipe of up to 2 GiB, for rst_bytes_free. `data` is NULL on failure.
RST_API rst_bytes rst_file_read(const char *path, rst_error *error);

/// Writes a file whole or not at all: it takes its name only when complete. An older file keeps its
/// permissions, and one that is read-only is not replaced. A symbolic link is followed and stays a
/// link. A device, a pipe, or a file that cannot be renamed over, such as a mounted one, is written
/// to directly. The folder must exist.
RST_API bool rst_file_write(const char *path, rst_bytes contents, rst_error *error);

/// For a signal handler that is about to end the process, and safe to call from one. It waits until
/// no thread has a temporary file, and later writes of regular files fail. The library installs no
/// handler itself.
RST_API void rst_file_stop_writing(void);

/// Frees what the encoders or rst_file_read returned. NULL data is fine.
RST_API void rst_bytes_free(rst_bytes bytes);

RST_END_DECLS

#endif
