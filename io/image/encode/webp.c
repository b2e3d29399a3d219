// Still WebP files, through libwebp.
#include "encoders.h"

#ifdef RSTI_HAS_WEBP
#include <webp/encode.h>

/// Of libwebp's nine. The higher ones take several times as long to save a few percent.
enum { LOSSLESS_EFFORT = 1 };

static int append(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    rsti_file_buffer *file = picture->custom_ptr;
    if (size > 0) rsti_file_append(file, data, size);
    return !file->failed;
}

rst_bytes rsti_webp_encode(rst_image image, int32_t quality, rst_error *error)
{
    if (image.width > WEBP_MAX_DIMENSION || image.height > WEBP_MAX_DIMENSION) {
        rst_fail(error, RST_ERROR_LIMIT, "size %dx%d exceeds WebP's limit of %d a side",
                 image.width, image.height, WEBP_MAX_DIMENSION);
        return (rst_bytes){0};
    }
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture) ||
        (quality == 0 && !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT))) {
        rst_fail(error, RST_ERROR_UNSUPPORTED, "libwebp is not the version that was built against");
        return (rst_bytes){0};
    }
    if (quality > 0) config.quality = (float)quality;
    config.exact = config.lossless;
    rsti_file_buffer file = {0};
    picture.use_argb = 1;
    picture.width = image.width;
    picture.height = image.height;
    picture.writer = append;
    picture.custom_ptr = &file;
    const bool done = WebPPictureImportRGBA(&picture, image.pixels, image.width * 4) &&
                      WebPEncode(&config, &picture);
    const WebPEncodingError cause = picture.error_code;
    WebPPictureFree(&picture);
    file.failed |= !done;
    const rst_bytes bytes = rsti_file_finish(file, error);
    if (cause == VP8_ENC_ERROR_PARTITION0_OVERFLOW || cause == VP8_ENC_ERROR_PARTITION_OVERFLOW)
        rst_fail(error, RST_ERROR_LIMIT, "too much detail for a lossy WebP; lower the quality");
    return bytes;
}

#else

rst_bytes rsti_webp_encode(rst_image image, int32_t quality, rst_error *error)
{
    (void)image, (void)quality;
    rst_fail(error, RST_ERROR_UNSUPPORTED, "this build writes no WebP: it lacks libwebp");
    return (rst_bytes){0};
}

#endif
