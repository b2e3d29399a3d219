// How callers' images are laid out.
#ifndef RASTER_PIXELS_H
#define RASTER_PIXELS_H

#include "math/lane_moves.h"
#include <rastrum/image.h>

enum { RSTI_PIXEL_SIZE = 4 };

RST_INLINE ptrdiff_t rsti_image_stride(rst_image image)
{
    return image.stride ? image.stride : (ptrdiff_t)image.width * RSTI_PIXEL_SIZE;
}

RST_INLINE rst_lane_uint rsti_exchange_red_and_blue(rst_lane_uint pixels)
{
    const rst_lane_uint red_blue = pixels & 0xFF00FF;
    return (pixels ^ red_blue) | red_blue << 16 | red_blue >> 16;
}

#endif
