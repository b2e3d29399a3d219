#include "picture.h"

#include <math.h>
#include <rastrum/image_file.h>

bool picture_save(const char *path, rst_image picture, rst_error *error)
{
    picture.format = RST_RGBA8_STRAIGHT; // So that nothing is converted.
    return rst_png_write(path, picture, error);
}

bool picture_match(const char *path, rst_image picture, double *psnr, rst_error *error)
{
    rst_error cause;
    const rst_image saved = rst_image_read(path, &cause);
    if (!saved.pixels) return rst_fail(error, cause.code, "%s: %s", path, cause.message);
    const bool fits = saved.width == picture.width && saved.height == picture.height;
    const rst_color *expected = saved.pixels, *actual = picture.pixels;
    const size_t count = fits ? (size_t)saved.width * (size_t)saved.height : 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const int r = expected[i].r - actual[i].r, g = expected[i].g - actual[i].g,
                  b = expected[i].b - actual[i].b;
        squares += r * r + g * g + b * b;
    }
    rst_image_destroy(saved);
    if (!fits)
        return rst_fail(error, RST_ERROR_FORMAT, "%s: is not %dx%d", path, picture.width,
                        picture.height);
    *psnr = fmin(99, 10 * log10(255.0 * 255 * 3 * (double)count / squares));
    return true;
}
