// Reads and filters one mip level for a batch: all the addresses first, then all the texels.
#ifndef RASTER_KERNEL_FILTER_H
#define RASTER_KERNEL_FILTER_H

#include "raster/kernel/srgb.h"
#include "raster/kernel/vertex/screen.h"

#define rsti_locate RST_VARIANT(rsti_locate)
#define rsti_filter_colors RST_VARIANT(rsti_filter_colors)
#define rsti_filter_depths RST_VARIANT(rsti_filter_depths)

typedef struct rsti_lookup {
    const rst_bound_texture *texture;
    int32_t count;
    const rst_lane2 *uv;
    const rst_lane_int *faces;  // Words from the first face. NULL unless a cube map.
    const rst_lane_int *levels; // NULL: the finest allowed.
    const rst_mask *point;      // Where to take the nearest texel. NULL: by `mag_filter`.
} rsti_lookup;

// Each pixel's top left texel, in words, and its weights in 256ths: x in byte 0, y in byte 1.
typedef struct rsti_places {
    _Alignas(64) uint32_t offsets[RST_BATCH_VECTORS * RST_LANES];
    rst_lane_int weights[RST_BATCH_VECTORS];
    const uint32_t *words;
    bool centred; // Every weight is zero, as with a point filter or a texel to each pixel.
} rsti_places;

void rsti_locate(const rsti_lookup *lookup, rsti_places *found);

void rsti_filter_colors(const rsti_lookup *lookup, rst_lane_color *colors);

// With `references`, filters the results of comparing them with the texels.
void rsti_filter_depths(const rsti_lookup *lookup, const rst_lane3 *references, rst_lane *values);

// `weight` is in 65536ths. Equal ends give exactly their value.
RST_INLINE rst_lane_pair rsti_pair_lerp(rst_lane_pair a, rst_lane_pair b, rst_lane_pair weight)
{
    return a + rst_lane_pair_multiply_high(b, weight) - rst_lane_pair_multiply_high(a, weight);
}

RST_INLINE rst_lane_color rsti_color_lerp(rst_lane_color a, rst_lane_color b, rst_lane_pair weight)
{
    return (rst_lane_color){rsti_pair_lerp(a.red_blue, b.red_blue, weight),
                            rsti_pair_lerp(a.green_alpha, b.green_alpha, weight)};
}

// Bytes times weights in 256ths are exact in 16 bits.
RST_INLINE rst_lane_color rsti_lerp_texels(rst_lane_int a, rst_lane_int b, rst_lane_pair weight,
                                           bool srgb)
{
    if (srgb) {
        rst_lane_color colors[2];
        rsti_widen_srgb_texels(colors, a, b);
        return rsti_color_lerp(colors[0], colors[1], weight << 8);
    }
    const rst_lane_pair first = (rst_lane_pair)a, second = (rst_lane_pair)b, rest = 256 - weight;
    return (rst_lane_color){(first & 0xFF) * rest + (second & 0xFF) * weight,
                            (first >> 8) * rest + (second >> 8) * weight};
}

#endif
