// Older formats keep opacity, roughness and metal in pictures of their own, and do not say what a
// bump map or an alpha channel holds. These bring such pictures into glTF's form. All images are
// packed RST_RGBA8_STRAIGHT.
#ifndef MODEL_LOOSE_MAPS_H
#define MODEL_LOOSE_MAPS_H

#include <rastrum/pbr.h>

/// Where a picture holds its one value.
typedef enum rsti_channel {
    RSTI_CHANNEL_USUAL,
    RSTI_CHANNEL_RED,
    RSTI_CHANNEL_GREEN,
    RSTI_CHANNEL_BLUE,
    RSTI_CHANNEL_ALPHA,
} rsti_channel;

/// Fills one channel of `image` from `source`, which may be of another size or the image itself.
void rsti_copy_channel(rst_image image, rsti_channel to, rst_image source, rsti_channel from);

/// Where an opacity map holds its value: in alpha or, if it is opaque, in its grey.
rsti_channel rsti_opacity_channel(rst_image image);

/// How an image's alpha is best drawn. If it is only `suspected` to be opacity, the image is opaque
/// unless the alpha outlines shapes.
rst_alpha_mode rsti_alpha_mode_of(rst_image image, bool suspected);

bool rsti_looks_like_normals(rst_image image);

#endif
