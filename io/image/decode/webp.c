#include "decoders.h"

#include <webp/decode.h>

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    int width, height;
    if (!WebPGetInfo(file.data, file.size, &width, &height))
        return rst_fail(error, RST_ERROR_FORMAT, "damaged WebP: no header");
    image->width = width;
    image->height = height;
    return true;
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    (void)options;
    *image = rst_image_create(image->width, image->height, image->format, error);
    if (!image->pixels) return false;
    const int stride = image->width * 4;
    if (WebPDecodeRGBAInto(file.data, file.size, image->pixels,
                           (size_t)stride * (size_t)image->height, stride))
        return true;
    return rst_fail(error, RST_ERROR_FORMAT, "cannot decode the WebP: damaged, cut or animated");
}

const rsti_decoder rsti_webp_decoder = {measure, decode};
