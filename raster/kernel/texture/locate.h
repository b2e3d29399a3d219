// Finds a batch's texels within one mip level.
#ifndef RASTER_KERNEL_TEXTURE_LOCATE_H
#define RASTER_KERNEL_TEXTURE_LOCATE_H

#include "raster/kernel/vertex/screen.h"

#define rsti_locate RST_VARIANT(rsti_locate)
#define rsti_locate_slices RST_VARIANT(rsti_locate_slices)
#define rsti_locate_texels RST_VARIANT(rsti_locate_texels)
#define rsti_share_inside RST_VARIANT(rsti_share_inside)

// What to sample: `count` vectors in each array.
typedef struct rsti_lookup {
    const rst_bound_texture *texture;
    int32_t count;
    const rst_lane2 *uv;
    const rst_lane_int *layers; // Of an array, or faces. Otherwise NULL.
    const rst_lane *w;          // NULL unless a volume.
    const rst_lane_int *levels; // NULL: all are `skipped` levels past the finest allowed.
    const rst_mask *point;      // Where to take the nearest texel. NULL: by `mag_filter`.
    int32_t skipped;
    // More textures to read at the same places. They and `texture` are flat, have four bytes to a
    // texel and no border colour, and differ only in their texels and in being sRGB. Each one's
    // results lie RST_BATCH_VECTORS after those of the one before.
    int32_t companion_count;
    const rst_bound_texture *const *companions;
} rsti_lookup;

enum { RSTI_MOST_COMPANIONS = 3 };

// Each pixel's top left texel, counted from `texels`, and its weights in 256ths: x in byte 0, y in
// byte 1.
typedef struct rsti_places {
    _Alignas(64) uint32_t offsets[RST_BATCH_VECTORS * RST_LANES];
    rst_lane_int weights[RST_BATCH_VECTORS];
    const uint8_t *texels;
    int32_t strip_length; // In the level of some pixel.
    bool centred;         // Every weight is zero, as with a point filter or a texel to each pixel.
    // Only that along y is, or only that along x: the taps of a separable filter are so.
    bool on_rows, on_columns;
} rsti_places;

// For a volume, the places are in its first layer.
void rsti_locate(const rsti_lookup *lookup, rsti_places *found);

// The second of the two layers of a volume that each pixel lies between.
typedef struct rsti_slices {
    rsti_places second; // Its `weights` are not filled: they are those of the first.
    rst_lane_int weights[RST_BATCH_VECTORS]; // In 256ths.
    bool centred;
} rsti_slices;

// Moves the places to the first of the two.
void rsti_locate_slices(const rsti_lookup *lookup, rsti_places *found, rsti_slices *slices);

// Places that are not `inside` the texture become some texel that is. False if there are any.
// They are centred, and `weights` is not filled.
bool rsti_locate_texels(const rsti_texels *texels, int32_t count, const rst_lane_texel *places,
                        rsti_places *found, rst_mask *inside);

RST_INLINE bool rsti_has_border(const rst_bound_texture *texture)
{
    const rst_sampler *sampler = &texture->sampler;
    const rst_texture_info *info = &texture->texels->info;
    if (sampler->address_u == RST_ADDRESS_BORDER || sampler->address_v == RST_ADDRESS_BORDER)
        return !info->cube;
    return info->volume && sampler->address_w == RST_ADDRESS_BORDER;
}

// The weight, from 0 to 1, that the border colour leaves to the texels.
void rsti_share_inside(const rsti_lookup *lookup, rst_lane *shares);

#endif
