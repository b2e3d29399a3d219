// A level of one face or layer of a texture, while a pass draws into it.
//
// Tiles store into the texture itself. Only if draws still hold its texels, as when the pass
// samples its own target, do they store into fresh storage, which takes its place afterwards.
#ifndef RASTER_TEXTURE_TARGET_H
#define RASTER_TEXTURE_TARGET_H

#include "texels.h"

#include <rastrum/context.h>

// All zeros is closed.
typedef struct rsti_texture_target {
    rst_texture *texture;
    int32_t layer, level;
    rsti_mip_image image; // Where tiles store, with rsti_mip_image_write. They must cover it.
    rsti_texels *fresh;
} rsti_texture_target;

// What the texture holds now in a region that rsti_texture_check_region has passed: its size, its
// format, and the texels for tiles to load. Any update of the texture may move them.
rsti_mip_image rsti_texture_image(const rst_texture *texture, rst_texture_region region);

// Call it after the last draw is recorded. If `fresh` is then NULL, `image` holds the present
// texels.
bool rsti_texture_target_open(rsti_texture_target *target, rst_texture *texture,
                              rst_texture_region region, rst_error *error);

// Call it once the pass has released its draws. It fills the borders and the smaller levels, and
// closes the target even if it fails. Unless `complete`, fresh storage is dropped instead.
bool rsti_texture_target_close(rsti_texture_target *target, rst_context *context, bool complete,
                               rst_error *error);

#endif
