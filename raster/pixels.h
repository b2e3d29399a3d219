// Runs of RST_LANES pixels in memory, to and from lanes.
#ifndef RASTER_PIXELS_H
#define RASTER_PIXELS_H

#include "format.h"
#include "math/lane_halves.h"

RST_INLINE rst_lane_uint rsti_exchange_red_and_blue(rst_lane_uint pixels)
{
    const rst_lane_uint red_blue = pixels & 0xFF00FF;
    return (pixels ^ red_blue) | red_blue << 16 | red_blue >> 16;
}

// The low byte of each lane as 0 to 1. A product with 1/255 would miss the nearest float.
RST_INLINE rst_lane rsti_byte_to_float(rst_lane_int words)
{
    return rst_lane_from_int(words & 0xFF) / 255;
}

// Clamps, and rounds to nearest. NaN gives 0.
RST_INLINE rst_lane_uint rsti_byte_from_float(rst_lane value)
{
    return (rst_lane_uint)rsti_lane_truncate(rst_lane_saturate(value) * 255 + 0.5f);
}

RST_INLINE rst_lane4 rsti_bytes_unpack(rst_lane_int words)
{
    return (rst_lane4){rsti_byte_to_float(words), rsti_byte_to_float(words >> 8),
                       rsti_byte_to_float(words >> 16), rsti_byte_to_float(words >> 24)};
}

RST_INLINE rst_lane_int rsti_bytes_pack(rst_lane4 color)
{
    return (rst_lane_int)(rsti_byte_from_float(color.x) | rsti_byte_from_float(color.y) << 8 |
                          rsti_byte_from_float(color.z) << 16 |
                          rsti_byte_from_float(color.w) << 24);
}

RST_INLINE rst_lane4 rsti_color_from_red(rst_lane red)
{
    return (rst_lane4){red, rst_lane_splat(0), rst_lane_splat(0), rst_lane_splat(1)};
}

RST_INLINE rst_lane4 rsti_color_to_linear(rst_lane4 c)
{
    return (rst_lane4){rst_lane_srgb_to_linear(c.x), rst_lane_srgb_to_linear(c.y),
                       rst_lane_srgb_to_linear(c.z), c.w};
}

RST_INLINE rst_lane4 rsti_color_to_srgb(rst_lane4 c)
{
    return (rst_lane4){rst_lane_linear_to_srgb(c.x), rst_lane_linear_to_srgb(c.y),
                       rst_lane_linear_to_srgb(c.z), c.w};
}

typedef uint8_t rsti_lane_bytes __attribute__((vector_size(RST_LANES)));

// From four floats to a pixel.
RST_INLINE rst_lane4 rsti_quads_to_lanes(const void *floats)
{
    rst_lane_int words[4];
    rsti_load4_strided(words, floats, sizeof(rsti_quad));
    return (rst_lane4){(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2],
                       (rst_lane)words[3]};
}

// The channels as they are stored: no curve is applied, and alpha stays as it is.
RST_INLINE rst_lane4 rsti_pixels_load(const void *pixels, const rst_format_info *format)
{
    if (format->type == RST_CHANNELS_HALF) {
        rst_lane floats[4];
        for (size_t k = 0; k < 4; k++) {
            rsti_halves halves;
            memcpy(&halves, (const uint8_t *)pixels + k * sizeof halves, sizeof halves);
            floats[k] = rsti_halves_widen(halves);
        }
        return rsti_quads_to_lanes(floats);
    }
    if (format->type == RST_CHANNELS_FLOAT)
        return format->channels == 1 ? rsti_color_from_red((rst_lane)rst_lane_int_load(pixels))
                                     : rsti_quads_to_lanes(pixels);
    if (format->channels == 1) {
        rsti_lane_bytes bytes;
        memcpy(&bytes, pixels, sizeof bytes);
        return rsti_color_from_red(
            rsti_byte_to_float(__builtin_convertvector(bytes, rst_lane_int)));
    }
    const rst_lane4 c = rsti_bytes_unpack(rst_lane_int_load(pixels));
    return format->blue_first ? (rst_lane4){c.z, c.y, c.x, c.w} : c;
}

RST_INLINE void rsti_lanes_to_quads(void *floats, rst_lane4 c)
{
    rsti_store4_strided(floats, sizeof(rsti_quad), (rst_lane_int)rst_lane_canonical(c.x),
                        (rst_lane_int)rst_lane_canonical(c.y),
                        (rst_lane_int)rst_lane_canonical(c.z),
                        (rst_lane_int)rst_lane_canonical(c.w));
}

RST_INLINE void rsti_pixels_store(void *pixels, const rst_format_info *format, rst_lane4 c)
{
    if (format->type == RST_CHANNELS_HALF) {
        const rst_lane_int low = rsti_halves_pack(c.x, c.y), high = rsti_halves_pack(c.z, c.w);
        int32_t words[2 * RST_LANES];
        for (int i = 0; i < RST_LANES; i++)
            words[2 * i] = low[i], words[2 * i + 1] = high[i];
        memcpy(pixels, words, sizeof words);
    } else if (format->type == RST_CHANNELS_FLOAT && format->channels == 1) {
        rst_lane_int_store(pixels, (rst_lane_int)rst_lane_canonical(c.x));
    } else if (format->type == RST_CHANNELS_FLOAT) {
        rsti_lanes_to_quads(pixels, c);
    } else if (format->channels == 1) {
        const rsti_lane_bytes bytes =
            __builtin_convertvector(rsti_byte_from_float(c.x), rsti_lane_bytes);
        memcpy(pixels, &bytes, sizeof bytes);
    } else {
        rst_lane_int_store(
            pixels, rsti_bytes_pack(format->blue_first ? (rst_lane4){c.z, c.y, c.x, c.w} : c));
    }
}

#endif
