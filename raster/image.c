#include <rastrum/image.h>

#include <string.h>

enum { PIXEL_SIZE = 4 };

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
    void *pixels = rst_allocate(NULL, (size_t)width * (size_t)height, PIXEL_SIZE, error);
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
    const ptrdiff_t row = (ptrdiff_t)image.width * PIXEL_SIZE, most = PTRDIFF_MAX / image.height;
    if (image.stride != 0 && image.stride > -row && image.stride < row)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td is less than a row of %td bytes",
                        name, image.stride, row);
    if (image.stride > most || image.stride < -most)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td overflows", name, image.stride);
    return true;
}

static ptrdiff_t stride_of(rst_image image)
{
    return image.stride ? image.stride : (ptrdiff_t)image.width * PIXEL_SIZE;
}

void *rst_image_row(rst_image image, int32_t y)
{
    return (uint8_t *)image.pixels + y * stride_of(image);
}

rst_image rst_image_crop(rst_image image, rst_rect rect)
{
    const int64_t right = (int64_t)rect.x + rect.width, bottom = (int64_t)rect.y + rect.height;
    const int32_t x = rect.x > 0 ? rect.x : 0, y = rect.y > 0 ? rect.y : 0;
    const int64_t width = (right < image.width ? right : image.width) - x;
    const int64_t height = (bottom < image.height ? bottom : image.height) - y;
    if (!image.pixels || width <= 0 || height <= 0) return (rst_image){0};
    return (rst_image){.pixels = (uint8_t *)rst_image_row(image, y) + (ptrdiff_t)x * PIXEL_SIZE,
                       .width = (int32_t)width,
                       .height = (int32_t)height,
                       .stride = stride_of(image),
                       .format = image.format};
}

// Pixels as little-endian words, four at a time where the compiler's vectors can do it.
typedef uint32_t words __attribute__((vector_size(16)));

static words exchange_red_and_blue(words pixels)
{
    return (pixels & 0xFF00FF00u) | (pixels >> 16 & 0xFFu) | (pixels & 0xFFu) << 16;
}

static bool all_opaque(words pixels)
{
    return (pixels[0] & pixels[1] & pixels[2] & pixels[3]) >> 24 == 0xFF;
}

// (t + (t >> 8)) >> 8 with t = x + 128 is x / 255 to nearest, for any product of two bytes.
static words premultiply(words pixels)
{
    if (all_opaque(pixels)) return pixels;
    const words alpha = pixels >> 24;
    words red_blue = (pixels & 0xFF00FFu) * alpha + 0x800080u;
    words green = (pixels >> 8 & 0xFFu) * alpha + 0x80u;
    red_blue = (red_blue + (red_blue >> 8 & 0xFF00FFu)) >> 8 & 0xFF00FFu;
    green = (green + (green >> 8)) & 0xFF00u;
    return red_blue | green | alpha << 24;
}

static uint32_t unpremultiply_pixel(uint32_t pixel)
{
    const uint32_t alpha = pixel >> 24;
    if (alpha == 0) return 0;
    uint32_t straight = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t channel = ((pixel >> shift & 0xFF) * 255 + alpha / 2) / alpha;
        straight |= (channel < 255 ? channel : 255) << shift;
    }
    return straight;
}

static words unpremultiply(words pixels)
{
    if (all_opaque(pixels) || (pixels[0] | pixels[1] | pixels[2] | pixels[3]) == 0) return pixels;
    return (words){unpremultiply_pixel(pixels[0]), unpremultiply_pixel(pixels[1]),
                   unpremultiply_pixel(pixels[2]), unpremultiply_pixel(pixels[3])};
}

static inline __attribute__((always_inline)) void convert(uint8_t *to, rst_pixel_format to_format,
                                                          const uint8_t *from,
                                                          rst_pixel_format from_format, size_t size)
{
    words pixels = {0};
    memcpy(&pixels, from, size);
    if (from_format == RST_BGRA8 || to_format == RST_BGRA8) pixels = exchange_red_and_blue(pixels);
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

    const size_t size = (size_t)source.width * PIXEL_SIZE;
    for (int32_t y = 0; y < source.height; y++) {
        uint8_t *to = rst_image_row(destination, y);
        const uint8_t *from = rst_image_row(source, y);
        if (alike) {
            memmove(to, from, size);
            continue;
        }
        size_t at = 0;
        for (; at + sizeof(words) <= size; at += sizeof(words))
            convert(to + at, destination.format, from + at, source.format, sizeof(words));
        if (at < size) convert(to + at, destination.format, from + at, source.format, size - at);
    }
    return true;
}
