// Converts images from one pixel format to another.
#include "dxt.h"
#include "raster/pixels.h"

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

typedef struct conversion {
    const rst_format_info *to, *from;
    bool premultiplies, unpremultiplies;
    bool decodes, encodes; // The sRGB curve.
    bool in_bytes;         // Four bytes to four, with no need of floats.
} conversion;

static conversion plan(rst_pixel_format to, rst_pixel_format from, bool keep_straight)
{
    conversion c = {&rsti_pixel_formats[to], &rsti_pixel_formats[from]};
    c.premultiplies = !keep_straight && c.from->straight && !c.to->straight;
    c.unpremultiplies = !keep_straight && c.to->straight && !c.from->straight;
    const bool bytes = c.to->type == RST_CHANNELS_BYTE && c.from->type == RST_CHANNELS_BYTE;
    // Bytes keep their meaning, but RST_SRGB8 is premultiplied in linear light.
    const bool through_linear =
        (c.to->srgb || c.from->srgb) && (c.premultiplies || c.unpremultiplies);
    c.decodes = bytes ? through_linear : c.from->srgb;
    c.encodes = bytes ? through_linear : c.to->srgb;
    c.in_bytes = bytes && c.to->channels == 4 && c.from->channels == 4 && !through_linear;
    return c;
}

RST_INLINE void convert_bytes(const conversion *c, uint8_t *to, const uint8_t *from)
{
    rst_lane_uint pixels = (rst_lane_uint)rst_lane_int_load(from);
    if (c->to->blue_first != c->from->blue_first) pixels = rsti_exchange_red_and_blue(pixels);
    if (c->premultiplies) pixels = premultiply(pixels);
    if (c->unpremultiplies) pixels = unpremultiply(pixels);
    rst_lane_int_store(to, (rst_lane_int)pixels);
}

RST_INLINE void convert_floats(const conversion *c, uint8_t *to, const uint8_t *from)
{
    rst_lane4 color = rsti_pixels_load(from, c->from);
    if (c->decodes) color = rsti_color_to_linear(color);
    if (c->premultiplies || c->unpremultiplies) {
        const rst_lane alpha = rst_lane_saturate(color.w);
        const rst_lane factor = c->premultiplies ? alpha : rst_lane_keep(alpha > 0, 1 / alpha);
        color =
            rst_lane4_from_lane3(rst_lane3_multiply_scalar(rst_lane4_xyz(color), factor), alpha);
    }
    if (c->encodes) color = rsti_color_to_srgb(color);
    rsti_pixels_store(to, c->to, color);
}

static void convert_vectors(conversion c, uint8_t *to, const uint8_t *from, size_t count)
{
    const size_t to_step = (size_t)c.to->size * RST_LANES,
                 from_step = (size_t)c.from->size * RST_LANES;
    for (size_t i = 0; c.in_bytes && i < count; i++)
        convert_bytes(&c, to + i * to_step, from + i * from_step);
    for (size_t i = 0; !c.in_bytes && i < count; i++) {
        // Bytes survive the trip through linear light, so opaque ones need not make it.
        if (c.decodes && c.encodes &&
            all_opaque((rst_lane_uint)rst_lane_int_load(from + i * from_step)))
            memmove(to + i * to_step, from + i * from_step, sizeof(rst_lane_int));
        else
            convert_floats(&c, to + i * to_step, from + i * from_step);
    }
}

static void convert_row(const conversion *c, uint8_t *to, const uint8_t *from, size_t width)
{
    convert_vectors(*c, to, from, width / RST_LANES);
    const size_t rest = width % RST_LANES, done = width - rest;
    if (!rest) return;
    const size_t to_size = (size_t)c->to->size, from_size = (size_t)c->from->size;
    uint8_t padded[RSTI_LARGEST_PIXEL * RST_LANES] = {0};
    memcpy(padded, from + done * from_size, rest * from_size);
    convert_vectors(*c, padded, padded, 1);
    memcpy(to + done * to_size, padded, rest * to_size);
}

// `size` bytes of blocks, at most a vector's worth.
static void decode_blocks(rsti_decoded_blocks *pixels, const uint8_t *blocks, size_t size,
                          rst_pixel_format format)
{
    uint8_t padded[RSTI_LARGEST_PIXEL * RST_LANES];
    if (size < (size_t)rsti_pixel_formats[format].size * RST_LANES)
        blocks = memcpy(memset(padded, 0, sizeof padded), blocks, size);
    if (format == RST_DXT1)
        rsti_dxt_decode(pixels, blocks, RST_DXT1);
    else if (format == RST_DXT3)
        rsti_dxt_decode(pixels, blocks, RST_DXT3);
    else
        rsti_dxt_decode(pixels, blocks, RST_DXT5);
}

static void decompress(rst_image to, rst_image from, bool keep_straight)
{
    enum { SIDE = RSTI_COMPRESSED_SIDE };
    const conversion c = plan(to.format, RST_RGBA8_STRAIGHT, keep_straight);
    const bool as_decoded = c.in_bytes && !c.premultiplies && !c.to->blue_first;
    const ptrdiff_t stride = rsti_image_stride(to);
    for (int32_t top = 0; top < from.height; top += SIDE) {
        for (int32_t left = 0; left < from.width; left += SIDE * RST_LANES) {
            const rst_image part =
                rst_image_crop(from, (rst_rect){left, top, SIDE * RST_LANES, SIDE});
            rsti_decoded_blocks pixels;
            decode_blocks(&pixels, part.pixels, (size_t)rsti_row_size(part), from.format);
            uint8_t *corner = (uint8_t *)to.pixels + top * stride + (ptrdiff_t)left * c.to->size;
            for (int32_t y = 0; y < part.height; y++) {
                if (as_decoded && part.width == SIDE * RST_LANES)
                    memcpy(corner + y * stride, pixels.rows[y], sizeof pixels.rows[y]);
                else
                    convert_row(&c, corner + y * stride, (const uint8_t *)pixels.rows[y],
                                (size_t)part.width);
            }
        }
    }
}

static void convert(rst_image to, rst_image from, bool keep_straight)
{
    if (rsti_pixel_formats[from.format].type == RST_CHANNELS_COMPRESSED) {
        decompress(to, from, keep_straight);
        return;
    }
    const conversion c = plan(to.format, from.format, keep_straight);
    for (int32_t y = 0; y < from.height; y++)
        convert_row(&c, rst_image_row(to, y), rst_image_row(from, y), (size_t)from.width);
}

const rsti_convert_kernel RST_VARIANT(rsti_convert_kernel) = {convert};
RST_VARIANT_TABLE(rsti_convert_kernel, rsti_convert_kernels, rsti_convert_kernel);
