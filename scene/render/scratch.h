// The memory that passes work in: tiles that bound it, and textures that are kept for reuse.
#ifndef SCENE_SCRATCH_H
#define SCENE_SCRATCH_H

#include "camera.h"

typedef struct rsti_tiling {
    int32_t width, height; ///< Of the picture.
    int32_t tile_width, tile_height;
    int32_t columns, count;
} rsti_tiling;

/// For passes that draw each tile `scale` times as wide and as high.
rsti_tiling rsti_tile_picture(const rsti_camera *camera, int32_t scale);

/// Those at the right and at the bottom may be smaller.
rst_rect rsti_tile_at(const rsti_tiling *tiling, int32_t index);

/// Leaves `*texture`, which may be NULL, as described, with any texels. Of the description's image
/// only the size counts.
bool rsti_reserve_texture(rst_texture **texture, const rst_context *context, rst_texture_desc desc,
                          rst_error *error);

#endif
