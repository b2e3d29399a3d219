// Tells the formats apart, and applies the size limit to all of them.
#include "decoders.h"

#include <rastrum/image_file.h>
#include <string.h>

static bool holds(rst_bytes file, size_t offset, const char *text)
{
    const size_t length = strlen(text);
    return file.size >= offset + length && !memcmp((const char *)file.data + offset, text, length);
}

bool rst_image_reads_webp(void)
{
#ifdef RSTI_HAS_WEBP
    return true;
#else
    return false;
#endif
}

static const rsti_decoder *find_decoder(rst_bytes file, bool png_only, rst_error *error)
{
    if (!file.data || file.size == 0) {
        rst_fail(error, RST_ERROR_FORMAT, "the file is empty");
    } else if (holds(file, 0, "\x89PNG")) {
        return &rsti_png_decoder;
    } else if (holds(file, 0, "version https://git-lfs")) {
        rst_fail(error, RST_ERROR_FORMAT, "a Git LFS pointer, not an image; run git lfs pull");
    } else if (png_only) {
        rst_fail(error, RST_ERROR_FORMAT, "not a PNG file");
    } else if (holds(file, 0, "\xFF\xD8")) {
#ifdef RSTI_HAS_JPEG
        return &rsti_jpeg_decoder;
#else
        rst_fail(error, RST_ERROR_UNSUPPORTED, "this build reads no JPEG: it lacks libjpeg-turbo");
#endif
    } else if (holds(file, 0, "RIFF") && holds(file, 8, "WEBP")) {
#ifdef RSTI_HAS_WEBP
        return &rsti_webp_decoder;
#else
        rst_fail(error, RST_ERROR_UNSUPPORTED, "this build reads no WebP: it lacks libwebp");
#endif
    } else {
        return &rsti_stb_decoder;
    }
    return NULL;
}

static rst_image describe(const rsti_decoder *decoder, rst_bytes file, rst_error *error)
{
    rst_image image = {.format = RST_RGBA8_STRAIGHT};
    if (!decoder || !decoder->measure(file, &image, error)) return (rst_image){0};
    if (image.width < 1 || image.height < 1)
        rst_fail(error, RST_ERROR_FORMAT, "damaged image: its size is %dx%d", image.width,
                 image.height);
    else if (image.width > RST_MAX_IMAGE_SIZE || image.height > RST_MAX_IMAGE_SIZE)
        rst_fail(error, RST_ERROR_LIMIT, "size %dx%d exceeds the limit of %d a side", image.width,
                 image.height, RST_MAX_IMAGE_SIZE);
    else
        return image;
    return (rst_image){0};
}

static rst_image decode(const rsti_decoder *decoder, rst_bytes file, rst_error *error)
{
    rst_image image = describe(decoder, file, error);
    if (image.width == 0 || decoder->decode(file, &image, error)) return image;
    rst_image_destroy(image);
    return (rst_image){0};
}

rst_image rst_image_describe(rst_bytes file, rst_error *error)
{
    return describe(find_decoder(file, false, error), file, error);
}

rst_image rst_image_decode(rst_bytes file, rst_error *error)
{
    return decode(find_decoder(file, false, error), file, error);
}

rst_image rst_png_decode(rst_bytes file, rst_error *error)
{
    return decode(find_decoder(file, true, error), file, error);
}

rst_image rst_image_read(const char *path, rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    if (!file.data) return (rst_image){0};
    const rst_image image = rst_image_decode(file, error);
    rst_bytes_free(file);
    return image;
}
