// Chooses a file's decoder, and applies the size limit to all of them.
#include "decoders.h"
#include "io/image/bytes.h"

#include <rastrum/image_file.h>

bool rst_image_reads_webp(void)
{
#ifdef RSTI_HAS_WEBP
    return true;
#else
    return false;
#endif
}

bool rsti_truncated(rst_bytes file, rst_error *error)
{
    return rst_fail(error, RST_ERROR_FORMAT, "truncated %s: it ends after %zu bytes",
                    rst_image_format_name(rst_image_format_of_bytes(file)), file.size);
}

static bool refuse_unknown(rst_bytes file, const char *cause, rst_error *error)
{
    if (!file.data || file.size == 0)
        cause = "the file is empty";
    else if (rsti_holds(file, 0, "version https://git-lfs"))
        cause = "a Git LFS pointer, not an image; run git lfs pull";
    return rst_fail(error, RST_ERROR_FORMAT, "%s", cause);
}

bool rsti_check_png(rst_bytes file, rst_error *error)
{
    const rst_image_format format = rst_image_format_of_bytes(file);
    if (format == RST_IMAGE_UNKNOWN) return refuse_unknown(file, "not a PNG file", error);
    return format == RST_IMAGE_PNG || rst_fail(error, RST_ERROR_FORMAT, "not a PNG file, but %s",
                                               rst_image_format_name(format));
}

static const rsti_decoder *find_decoder(rst_bytes file, rst_error *error)
{
    const rst_image_format format = rst_image_format_of_bytes(file);
    switch (format) {
    case RST_IMAGE_PNG: return &rsti_png_decoder;
    case RST_IMAGE_BMP:
        return rsti_bmp_is_indexed(file) ? &rsti_indexed_bmp_decoder : &rsti_stb_decoder;
    case RST_IMAGE_TGA: return &rsti_stb_decoder;
    case RST_IMAGE_HDR: return &rsti_hdr_decoder;
    case RST_IMAGE_DDS:
    case RST_IMAGE_KTX2: return &rsti_container_decoder;
    case RST_IMAGE_JPEG:
#ifdef RSTI_HAS_JPEG
        return &rsti_jpeg_decoder;
#else
        rst_fail(error, RST_ERROR_UNSUPPORTED, "this build reads no JPEG: it lacks libjpeg-turbo");
        return NULL;
#endif
    case RST_IMAGE_WEBP:
#ifdef RSTI_HAS_WEBP
        return &rsti_webp_decoder;
#else
        rst_fail(error, RST_ERROR_UNSUPPORTED, "this build reads no WebP: it lacks libwebp");
        return NULL;
#endif
    case RST_IMAGE_UNKNOWN:
        refuse_unknown(file, "not a readable PNG, JPEG, BMP, TGA, HDR, WebP, DDS or KTX2 image",
                       error);
        return NULL;
    default:
        rst_fail(error, RST_ERROR_UNSUPPORTED, "%s images are not supported; convert it to %s",
                 rst_image_format_name(format),
                 format == RST_IMAGE_EXR || format == RST_IMAGE_PFM ? "Radiance .hdr" : "PNG");
        return NULL;
    }
}

static rst_image describe(const rsti_decoder *decoder, rst_bytes file, rst_error *error)
{
    rst_image image = {.format = RST_RGBA8_STRAIGHT};
    if (!decoder || !decoder->measure(file, &image, error)) return (rst_image){0};
    const char *name = rst_image_format_name(rst_image_format_of_bytes(file));
    if (image.width < 1 || image.height < 1)
        rst_fail(error, RST_ERROR_FORMAT, "damaged %s: its size is %dx%d", name, image.width,
                 image.height);
    else if (image.width > RST_MAX_IMAGE_SIZE || image.height > RST_MAX_IMAGE_SIZE)
        rst_fail(error, RST_ERROR_LIMIT, "the %s's size %dx%d exceeds the limit of %d a side", name,
                 image.width, image.height, RST_MAX_IMAGE_SIZE);
    else if (image.format == RST_RGBA32F && image.width * image.height > RST_MAX_FLOAT_PIXELS)
        rst_fail(error, RST_ERROR_LIMIT, "the %s's size %dx%d exceeds the limit of %d pixels", name,
                 image.width, image.height, RST_MAX_FLOAT_PIXELS);
    else
        return image;
    return (rst_image){0};
}

rst_image rst_image_describe(rst_bytes file, rst_error *error)
{
    return describe(find_decoder(file, error), file, error);
}

// Takes `floats`. Their alpha is straight, as a file's is, and neither copy divides by it.
static rst_image round_floats(rst_image floats, rst_float_decoding how, rst_error *error)
{
    rst_image bytes = rst_image_create(floats.width, floats.height,
                                       how == RST_FLOATS_AS_SRGB ? RST_SRGB8 : RST_RGBA8, error);
    if (bytes.pixels && rst_image_copy(bytes, floats, NULL)) bytes.format = RST_RGBA8_STRAIGHT;
    rst_image_destroy(floats);
    return bytes;
}

rst_image rst_image_decode_with(rst_bytes file, const rst_decode_options *options, rst_error *error)
{
    const rst_decode_options chosen = options ? *options : (rst_decode_options){0};
    const rsti_decoder *decoder = find_decoder(file, error);
    rst_image image = describe(decoder, file, error);
    if (image.width > 0 && !decoder->decode(file, &chosen, &image, error)) {
        rst_image_destroy(image);
        return (rst_image){0};
    }
    const bool rounds = image.format == RST_RGBA32F && chosen.floats != RST_FLOATS_KEPT;
    return rounds ? round_floats(image, chosen.floats, error) : image;
}

rst_image rst_image_decode(rst_bytes file, rst_error *error)
{
    return rst_image_decode_with(file, NULL, error);
}

rst_image rst_png_decode(rst_bytes file, rst_error *error)
{
    return rsti_check_png(file, error) ? rst_image_decode(file, error) : (rst_image){0};
}

rst_image rst_image_read(const char *path, rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    if (!file.data) return (rst_image){0};
    const rst_image image = rst_image_decode(file, error);
    rst_bytes_free(file);
    return image;
}
