// Converts an image to what a file's format holds, and chooses its encoder.
#include "encoders.h"

#include <rastrum/cpu.h>
#include <string.h>

void rsti_file_append(rsti_file_buffer *file, const void *data, size_t size)
{
    if (!file->failed && (!file->data || size > file->capacity - file->size)) {
        uint8_t *grown = rst_reserve(NULL, file->data, &file->capacity, file->size + size, 1, NULL);
        file->failed = !grown;
        if (grown) file->data = grown;
    }
    if (file->failed) return;
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

rst_bytes rsti_file_finish(rsti_file_buffer file, rst_error *error)
{
    if (!file.failed) return (rst_bytes){file.data, file.size};
    rst_free(NULL, file.data);
    rst_fail(error, RST_ERROR_MEMORY, "out of memory for encoding an image");
    return (rst_bytes){0};
}

static bool holds_floats(rst_image image)
{
    return image.format == RST_RGBA16F || image.format == RST_RGBA32F;
}

static rst_image as_format(rst_image image, rst_pixel_format format)
{
    image.format = format;
    return image;
}

// Alpha is divided out before the colours are rounded. A copy between floats and RST_SRGB8 then
// applies the curve and nothing else.
static void encode_light(rst_image straight, rst_image light)
{
    enum { SPAN = 256 };
    for (int32_t y = 0; y < light.height; y++) {
        for (int32_t x = 0; x < light.width; x += SPAN) {
            rst_vec4 colors[SPAN];
            const rst_rect span = {x, y, SPAN, 1};
            const rst_image part = rst_image_crop(light, span);
            const rst_image floats = {colors, part.width, 1, 0, RST_RGBA32F};
            rst_image_copy(floats, part, NULL);
            for (int32_t i = 0; i < part.width; i++) {
                const rst_vec4 color = colors[i];
                const float factor = color.w >= 1 ? 1 : color.w > 0 ? 1 / color.w : 0;
                colors[i] =
                    (rst_vec4){color.x * factor, color.y * factor, color.z * factor, color.w};
            }
            rst_image_copy(as_format(rst_image_crop(straight, span), RST_SRGB8), floats, NULL);
        }
    }
}

rst_image rsti_straight_copy(rst_image image, rst_error *error)
{
    const rst_image copy = rst_image_create(image.width, image.height, RST_RGBA8_STRAIGHT, error);
    if (copy.pixels && holds_floats(image))
        encode_light(copy, image);
    else if (copy.pixels)
        rst_image_copy(copy, image, NULL);
    return copy;
}

static void lay_over_white(rst_image straight)
{
    uint8_t *bytes = straight.pixels;
    for (size_t i = 0; i < (size_t)straight.width * (size_t)straight.height * 4; i += 4)
        for (size_t channel = i; channel < i + 3 && bytes[i + 3] < 255; channel++)
            bytes[channel] = (uint8_t)(255 - ((255 - bytes[channel]) * bytes[i + 3] + 127) / 255);
}

// RGBE holds no NaN, no negative value, and exponents up to 127.
static float storable(float value)
{
    return value > 0x1p126f ? 0x1p126f : value > 0 ? value : 0;
}

// stb_image_write truncates to eight bits of the largest channel, so half of that step is added.
static void round_for_rgbe(rst_image light)
{
    rst_vec4 *colors = light.pixels;
    for (size_t i = 0; i < (size_t)light.width * (size_t)light.height; i++) {
        const float red = storable(colors[i].x), green = storable(colors[i].y),
                    blue = storable(colors[i].z), larger = red > green ? red : green;
        float power = larger > blue ? larger : blue;
        uint32_t bits;
        memcpy(&bits, &power, sizeof bits);
        bits &= 0x7F800000;
        memcpy(&power, &bits, sizeof bits);
        colors[i] = (rst_vec4){red + power / 256, green + power / 256, blue + power / 256, 1};
    }
}

static rst_image light_copy(rst_image image, rst_error *error)
{
    rst_image source = image;
    const bool converts = !holds_floats(image) && image.format != RST_SRGB8;
    if (converts) {
        const rst_image straight = rsti_straight_copy(image, error);
        if (!straight.pixels) return straight;
        source = as_format(straight, RST_SRGB8);
        rst_image_copy(source, straight, NULL);
    }
    const rst_image light = rst_image_create(image.width, image.height, RST_RGBA32F, error);
    if (light.pixels && rst_image_copy(light, source, NULL)) round_for_rgbe(light);
    if (converts) rst_image_destroy(source);
    return light;
}

static bool is_opaque(rst_image image)
{
    const uint8_t *bytes = image.pixels;
    const size_t row_size = (size_t)image.width * sizeof(rst_color);
    uint32_t common = UINT32_MAX;
    for (int32_t y = 0; y < image.height && common >> 24 == 0xFF; y++, bytes += row_size) {
        for (size_t i = 0; i < row_size; i += sizeof common) {
            uint32_t pixel;
            memcpy(&pixel, bytes + i, sizeof pixel);
            common &= pixel;
        }
    }
    return common >> 24 == 0xFF;
}

static bool needs_no_copy(rst_image image, rst_image_format format)
{
    const bool straight = image.format == RST_RGBA8_STRAIGHT;
    if (format == RST_IMAGE_HDR || (!straight && image.format != RST_RGBA8) ||
        (image.stride != 0 && image.stride != image.width * 4))
        return false;
    return (straight && format != RST_IMAGE_JPEG) || is_opaque(image);
}

static bool check_request(rst_image image, rst_encode_options options, rst_error *error)
{
    const char *name = rst_image_format_name(options.format);
    if (options.format < RST_IMAGE_PNG || options.format > RST_IMAGE_WEBP)
        return rst_fail(
            error, RST_ERROR_UNSUPPORTED,
            "format: %s files cannot be written, only PNG, JPEG, BMP, TGA, HDR and WebP", name);
    if (options.quality < 0 || options.quality > 100)
        return rst_fail(error, RST_ERROR_ARGUMENT, "quality: %d is not from 1 to 100",
                        options.quality);
    if (!rst_image_check(image, name, error)) return false;
    return (image.format != RST_FLOAT32 && image.format != RST_UINT32) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s: %s is not a colour format", name,
                    rst_format_describe(image.format)->name);
}

static rst_bytes encode(rst_image image, rst_encode_options options, rst_error *error)
{
    const bool copies = !needs_no_copy(image, options.format);
    if (copies)
        image = options.format == RST_IMAGE_HDR ? light_copy(image, error)
                                                : rsti_straight_copy(image, error);
    if (!image.pixels) return (rst_bytes){0};
    if (copies && options.format == RST_IMAGE_JPEG) lay_over_white(image);
    const rst_bytes file = options.format == RST_IMAGE_WEBP
                               ? rsti_webp_encode(image, options.quality, error)
                               : rsti_stb_encode(image, options, error);
    if (copies) rst_image_destroy(image);
    return file;
}

rst_bytes rst_image_encode(rst_image image, const rst_encode_options *options, rst_error *error)
{
    rst_encode_options chosen = options ? *options : (rst_encode_options){0};
    if (chosen.format == RST_IMAGE_UNKNOWN) chosen.format = RST_IMAGE_PNG;
    if (!check_request(image, chosen, error)) return (rst_bytes){0};
    const rst_float_mode mode = rst_float_mode_enter();
    const rst_bytes file = encode(image, chosen, error);
    rst_float_mode_leave(mode);
    return file;
}

bool rsti_write_encoded(const char *path, rst_bytes file, rst_error *error)
{
    const bool written = file.data && rst_file_write(path, file, error);
    rst_bytes_free(file);
    return written;
}

bool rst_image_write(const char *path, rst_image image, rst_error *error)
{
    const rst_encode_options options = {rst_image_format_of_name(path)};
    if (options.format == RST_IMAGE_UNKNOWN)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "cannot write %.400s: end it in .png, .jpg, .bmp, .tga, .hdr or .webp",
                        path ? path : "");
    return rsti_write_encoded(path, rst_image_encode(image, &options, error), error);
}

rst_bytes rst_png_encode(rst_image image, rst_error *error)
{
    return rst_image_encode(image, NULL, error);
}

bool rst_png_write(const char *path, rst_image image, rst_error *error)
{
    return rsti_write_encoded(path, rst_png_encode(image, error), error);
}
