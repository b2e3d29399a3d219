#include "pixels.h"

#include <rastrum/cpu.h>

static bool check_size(int32_t width, int32_t height, const char *name, rst_error *error)
{
    if (width < 1 || height < 1)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: size %dx%d has no pixels", name, width,
                        height);
    if (width > RST_MAX_IMAGE_SIZE || height > RST_MAX_IMAGE_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "%s: size %dx%d exceeds the limit of %d a side",
                        name, width, height, RST_MAX_IMAGE_SIZE);
    return true;
}

rst_image rst_image_create(int32_t width, int32_t height, rst_pixel_format format, rst_error *error)
{
    if (!check_size(width, height, "image", error)) return (rst_image){0};
    void *pixels = rst_allocate(NULL, (size_t)width * (size_t)height, RSTI_PIXEL_SIZE, error);
    if (!pixels) return (rst_image){0};
    return (rst_image){.pixels = pixels, .width = width, .height = height, .format = format};
}

void rst_image_destroy(rst_image image)
{
    rst_free(NULL, image.pixels);
}

bool rst_image_check(rst_image image, const char *name, rst_error *error)
{
    if (!check_size(image.width, image.height, name, error)) return false;
    if (!image.pixels) return rst_fail(error, RST_ERROR_ARGUMENT, "%s: pixels is NULL", name);
    if ((uint32_t)image.format > RST_UINT32)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: unknown format %d", name,
                        (int)image.format);
    const ptrdiff_t row = (ptrdiff_t)image.width * RSTI_PIXEL_SIZE,
                    most = PTRDIFF_MAX / image.height;
    if (image.stride != 0 && image.stride > -row && image.stride < row)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td is less than a row of %td bytes",
                        name, image.stride, row);
    if (image.stride > most || image.stride < -most)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td overflows", name, image.stride);
    return true;
}

void *rst_image_row(rst_image image, int32_t y)
{
    return (uint8_t *)image.pixels + y * rsti_image_stride(image);
}

rst_image rst_image_crop(rst_image image, rst_rect rect)
{
    const int64_t right = (int64_t)rect.x + rect.width, bottom = (int64_t)rect.y + rect.height;
    const int32_t x = rect.x > 0 ? rect.x : 0, y = rect.y > 0 ? rect.y : 0;
    const int64_t width = (right < image.width ? right : image.width) - x;
    const int64_t height = (bottom < image.height ? bottom : image.height) - y;
    if (!image.pixels || width <= 0 || height <= 0) return (rst_image){0};
    return (rst_image){.pixels =
                           (uint8_t *)rst_image_row(image, y) + (ptrdiff_t)x * RSTI_PIXEL_SIZE,
                       .width = (int32_t)width,
                       .height = (int32_t)height,
                       .stride = rsti_image_stride(image),
                       .format = image.format};
}

RST_INLINE bool all_opaque(rst_lane_uint pixels)
{
    return rst_mask_all(pixels >> 24 == 0xFF);
}

// (t + (t >> 8)) >> 8 with t = x + 128 is x / 255 to nearest, for any product of two bytes.
RST_INLINE rst_lane_pair scale_bytes(rst_lane_pair bytes, rst_lane_pair factor)
{
    const rst_lane_pair product = bytes * factor + 128;
    return (product + (product >> 8)) >> 8;
}

RST_INLINE rst_lane_uint premultiply(rst_lane_uint pixels)
{
    const rst_lane_pair alpha = rsti_pair_spread_high((rst_lane_pair)pixels >> 8);
    const rst_lane_pair red_blue = scale_bytes((rst_lane_pair)pixels & 0xFF, alpha);
    const rst_lane_pair green_alpha = scale_bytes((rst_lane_pair)(pixels | 0xFF000000) >> 8, alpha);
    return (rst_lane_uint)(red_blue | green_alpha << 8);
}

// A quotient of such small numbers is whole, or too far from whole for rounding to carry it across.
RST_INLINE rst_lane_uint unpremultiply(rst_lane_uint pixels)
{
    if (all_opaque(pixels)) return pixels;
    const rst_lane_int alpha = (rst_lane_int)(pixels >> 24);
    const rst_lane divisor = rst_lane_from_int(alpha - (alpha == 0));
    rst_lane_uint straight = pixels & 0xFF000000;
    for (int shift = 0; shift < 24; shift += 8) {
        const rst_lane_int channel = (rst_lane_int)(pixels >> shift & 0xFF);
        const rst_lane quotient = rst_lane_from_int(channel * 255 + (alpha >> 1)) / divisor;
        straight |= (rst_lane_uint)rsti_lane_truncate(rst_lane_min(quotient, rst_lane_splat(255)))
                    << shift;
    }
    return straight & (rst_lane_uint)(alpha != 0);
}

RST_INLINE void convert(uint8_t *to, rst_pixel_format to_format, const uint8_t *from,
                        rst_pixel_format from_format, size_t size)
{
    rst_lane_uint pixels = {0};
    memcpy(&pixels, from, size);
    if (from_format == RST_BGRA8 || to_format == RST_BGRA8)
        pixels = rsti_exchange_red_and_blue(pixels);
    if (from_format == RST_RGBA8_STRAIGHT) pixels = premultiply(pixels);
    if (to_format == RST_RGBA8_STRAIGHT) pixels = unpremultiply(pixels);
    memcpy(to, &pixels, size);
}

bool rst_image_copy(rst_image destination, rst_image source, rst_error *error)
{
    if (!rst_image_check(destination, "destination", error)) return false;
    if (!rst_image_check(source, "source", error)) return false;
    if (destination.width != source.width || destination.height != source.height)
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot copy %dx%d pixels to %dx%d",
                        source.width, source.height, destination.width, destination.height);
    const bool alike = destination.format == source.format;
    if (!alike && (destination.format >= RST_FLOAT32 || source.format >= RST_FLOAT32))
        return rst_fail(error, RST_ERROR_ARGUMENT, "only colour formats convert to one another");

    const size_t size = (size_t)source.width * RSTI_PIXEL_SIZE;
    const rst_float_mode mode = rst_float_mode_enter();
    for (int32_t y = 0; y < source.height; y++) {
        uint8_t *to = rst_image_row(destination, y);
        const uint8_t *from = rst_image_row(source, y);
        if (alike) {
            memmove(to, from, size);
            continue;
        }
        size_t at = 0;
        for (; at + sizeof(rst_lane_uint) <= size; at += sizeof(rst_lane_uint))
            convert(to + at, destination.format, from + at, source.format, sizeof(rst_lane_uint));
        if (at < size) convert(to + at, destination.format, from + at, source.format, size - at);
    }
    rst_float_mode_leave(mode);
    return true;
}
