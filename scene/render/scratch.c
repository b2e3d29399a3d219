#include "scratch.h"

enum { MOST_PIXELS = 1 << 21, LONGEST_SIDE = 4096 };

static int32_t pieces_of(int32_t length, int32_t piece)
{
    return (length + piece - 1) / piece;
}

// Even pieces, in fours so that dithering carries on from one to the next.
static int32_t piece_within(int32_t length, int32_t most)
{
    if (length <= most) return length;
    return (pieces_of(length, pieces_of(length, most)) + 3) & -4;
}

rsti_tiling rsti_tile_picture(const rsti_camera *camera, int32_t scale)
{
    const int32_t side = LONGEST_SIDE / scale, width = piece_within(camera->width, side);
    const int32_t rows = MOST_PIXELS / (scale * scale * width);
    const int32_t height = piece_within(camera->height, rows < side ? rows : side);
    const int32_t columns = pieces_of(camera->width, width);
    return (rsti_tiling){camera->width, camera->height,
                         width,         height,
                         columns,       columns * pieces_of(camera->height, height)};
}

rst_rect rsti_tile_at(const rsti_tiling *tiling, int32_t index)
{
    rst_rect tile = {index % tiling->columns * tiling->tile_width,
                     index / tiling->columns * tiling->tile_height, tiling->tile_width,
                     tiling->tile_height};
    if (tile.width > tiling->width - tile.x) tile.width = tiling->width - tile.x;
    if (tile.height > tiling->height - tile.y) tile.height = tiling->height - tile.y;
    return tile;
}

bool rsti_reserve_texture(rst_texture **texture, const rst_context *context, rst_texture_desc desc,
                          rst_error *error)
{
    if (*texture) {
        const rst_texture_info old = rst_texture_describe(*texture);
        if (old.width == desc.image.width && old.height == desc.image.height &&
            old.format == desc.format && old.layers == desc.layers)
            return true;
    }
    rst_texture_release(*texture);
    desc.image.format = desc.format == RST_TEXTURE_DEPTH ? RST_FLOAT32 : RST_RGBA8;
    desc.allocator = rst_context_describe(context)->allocator;
    *texture = rst_texture_create(&desc, error);
    return *texture != NULL;
}
