#include "format.h"

#include <string.h>

bool rsti_image_check_shape(rst_image image, const char *name, rst_error *error)
{
    const int32_t width = image.width, height = image.height;
    if (width < 1 || height < 1)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: size %dx%d has no pixels", name, width,
                        height);
    if (width > RST_MAX_IMAGE_SIZE || height > RST_MAX_IMAGE_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "%s: size %dx%d exceeds the limit of %d a side",
                        name, width, height, RST_MAX_IMAGE_SIZE);
    if (!rst_format_describe(image.format))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: unknown format %d", name,
                        (int)image.format);
    return true;
}

static int32_t row_count(rst_image image)
{
    return rsti_blocks_in(image.format, image.height);
}

uint64_t rst_image_packed_size(rst_image image)
{
    if (!rsti_image_check_shape(image, "image", NULL)) return 0;
    return (uint64_t)rsti_row_size(image) * (uint64_t)row_count(image);
}

rst_image rst_image_create(int32_t width, int32_t height, rst_pixel_format format, rst_error *error)
{
    rst_image image = {.width = width, .height = height, .format = format};
    if (!rsti_image_check_shape(image, "image", error)) return (rst_image){0};
    image.pixels =
        rst_allocate(NULL, (size_t)row_count(image), (size_t)rsti_row_size(image), error);
    return image.pixels ? image : (rst_image){0};
}

void rst_image_destroy(rst_image image)
{
    rst_free(NULL, image.pixels);
}

bool rst_image_check(rst_image image, const char *name, rst_error *error)
{
    if (!rsti_image_check_shape(image, name, error)) return false;
    if (!image.pixels) return rst_fail(error, RST_ERROR_ARGUMENT, "%s: pixels is NULL", name);
    const ptrdiff_t row = rsti_row_size(image), most = PTRDIFF_MAX / row_count(image);
    if (image.stride != 0 && image.stride > -row && image.stride < row)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td is less than a row of %td bytes",
                        name, image.stride, row);
    if (image.stride > most || image.stride < -most)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %td overflows", name, image.stride);
    return true;
}

void *rst_image_row(rst_image image, int32_t y)
{
    if (!rst_format_describe(image.format)) return NULL;
    if (rsti_pixel_formats[image.format].block_side > 1) y /= RSTI_COMPRESSED_SIDE;
    return (uint8_t *)image.pixels + y * rsti_image_stride(image);
}

rst_image rst_image_crop(rst_image image, rst_rect rect)
{
    const int64_t right = (int64_t)rect.x + rect.width, bottom = (int64_t)rect.y + rect.height;
    const int32_t x = rect.x > 0 ? rect.x : 0, y = rect.y > 0 ? rect.y : 0;
    const int64_t width = (right < image.width ? right : image.width) - x;
    const int64_t height = (bottom < image.height ? bottom : image.height) - y;
    const rst_format_info *format = rst_format_describe(image.format);
    if (!image.pixels || width <= 0 || height <= 0 || !format || (x | y) & (format->block_side - 1))
        return (rst_image){0};
    return (rst_image){.pixels = (uint8_t *)rst_image_row(image, y) +
                                 (ptrdiff_t)rsti_blocks_in(image.format, x) * format->size,
                       .width = (int32_t)width,
                       .height = (int32_t)height,
                       .stride = rsti_image_stride(image),
                       .format = image.format};
}

static bool check_conversion(rst_image destination, rst_image source, rst_error *error)
{
    const rst_format_info *to = &rsti_pixel_formats[destination.format],
                          *from = &rsti_pixel_formats[source.format];
    if (to->type == RST_CHANNELS_ID || from->type == RST_CHANNELS_ID)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "only colour formats convert to one another, not %s to %s", from->name,
                        to->name);
    if (to->type == RST_CHANNELS_COMPRESSED)
        return rst_fail(error, RST_ERROR_ARGUMENT, "destination: format %s can only be read",
                        to->name);
    if (destination.pixels == source.pixels &&
        rst_pixel_size(destination.format) != rst_pixel_size(source.format))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "destination: format %s cannot replace %s in the same pixels", to->name,
                        from->name);
    return true;
}

bool rst_image_copy(rst_image destination, rst_image source, rst_error *error)
{
    if (!rst_image_check(destination, "destination", error)) return false;
    if (!rst_image_check(source, "source", error)) return false;
    if (destination.width != source.width || destination.height != source.height)
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot copy %dx%d pixels to %dx%d",
                        source.width, source.height, destination.width, destination.height);
    if (destination.format != source.format && !check_conversion(destination, source, error))
        return false;
    rsti_image_convert(destination, source, false);
    return true;
}

void rsti_image_convert(rst_image to, rst_image from, bool keep_straight)
{
    if (to.format == from.format) {
        for (int32_t y = 0; y < from.height; y += rsti_pixel_formats[from.format].block_side)
            memmove(rst_image_row(to, y), rst_image_row(from, y), (size_t)rsti_row_size(from));
        return;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    rsti_convert_kernels[rst_isa_widest() - RST_ISA_BASELINE]->convert(to, from, keep_straight);
    rst_float_mode_leave(mode);
}
