#include "loose_maps.h"

static size_t texel_count(rst_image image)
{
    return (size_t)image.width * (size_t)image.height;
}

void rsti_copy_channel(rst_image image, rsti_channel to, rst_image source, rsti_channel from)
{
    const size_t width = (size_t)image.width;
    // The nearest texel to each centre, in 32.32 fixed point.
    const uint64_t step = ((uint64_t)source.width << 32) / width;
    for (int32_t y = 0; y < image.height; y++) {
        uint8_t *row = (uint8_t *)rst_image_row(image, y) + (to - RSTI_CHANNEL_RED);
        const uint8_t *source_row =
            rst_image_row(source, (2 * y + 1) * source.height / (2 * image.height));
        source_row += from - RSTI_CHANNEL_RED;
        for (size_t x = 0; x < width; x++)
            row[4 * x] = source_row[4 * (size_t)((x * step + step / 2) >> 32)];
    }
}

rsti_channel rsti_opacity_channel(rst_image image)
{
    const rst_color *texels = image.pixels;
    for (size_t i = 0; i < texel_count(image); i++)
        if (texels[i].a < 255) return RSTI_CHANNEL_ALPHA;
    return RSTI_CHANNEL_GREEN;
}

// A cut-out is masked rather than blended, which needs no sorting. Games keep gloss in alpha, which
// is mostly grey, and some writers leave it all zero: neither outlines anything.
rst_alpha_mode rsti_alpha_mode_of(rst_image image, bool suspected)
{
    const rst_color *texels = image.pixels;
    const size_t count = texel_count(image);
    uint32_t clear = 0, solid = 0;
    for (size_t i = 0; i < count; i++) {
        clear += texels[i].a < 16;
        solid += texels[i].a >= 240;
    }
    const size_t partial = count - clear - solid;
    if (suspected && (!clear || !solid || partial > count / 2)) return RST_ALPHA_OPAQUE;
    return partial > clear / 4 ? RST_ALPHA_BLEND : clear ? RST_ALPHA_MASK : RST_ALPHA_OPAQUE;
}

// Heights are grey, while most normals point out of the surface, which is blue.
bool rsti_looks_like_normals(rst_image image)
{
    const rst_color *texels = image.pixels;
    size_t blue = 0;
    for (size_t i = 0; i < texel_count(image); i++)
        blue += texels[i].b >= 128 && 2 * texels[i].b > texels[i].r + texels[i].g + 64;
    return blue > texel_count(image) / 4;
}
