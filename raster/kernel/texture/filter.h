// Reads and filters one mip level for a batch: all the addresses first, then all the texels.
#ifndef RASTER_KERNEL_TEXTURE_FILTER_H
#define RASTER_KERNEL_TEXTURE_FILTER_H

#include "locate.h"
#include "raster/kernel/srgb.h"

#define rsti_filter RST_VARIANT(rsti_filter)
#define rsti_filter_depths RST_VARIANT(rsti_filter_depths)
#define rsti_read_places RST_VARIANT(rsti_read_places)
#define rsti_fetch_places RST_VARIANT(rsti_fetch_places)
#define rsti_read_floats RST_VARIANT(rsti_read_floats)
#define rsti_read_singles RST_VARIANT(rsti_read_singles)

// A batch's filtered texels: 16-bit colours or floats, whichever is not NULL.
typedef struct rsti_results {
    rst_lane_color *colors;
    rst_lane4 *floats;
} rsti_results;

typedef union rsti_result_room {
    rst_lane_color colors[RST_BATCH_VECTORS];
    rst_lane4 floats[RST_BATCH_VECTORS];
} rsti_result_room;

// Textures of bytes are filtered in 16 bits, and the others in floats. That is their native form.
RST_INLINE bool rsti_filters_floats(const rsti_texels *texels)
{
    return rsti_pixel_formats[texels->format].type != RST_CHANNELS_BYTE;
}

RST_INLINE rsti_results rsti_native_room(const rsti_texels *texels, rsti_result_room *room)
{
    return rsti_filters_floats(texels) ? (rsti_results){.floats = room->floats}
                                       : (rsti_results){.colors = room->colors};
}

// Where to filter so that rsti_deliver can fill `wanted`: there, if it has the native form.
RST_INLINE rsti_results rsti_native_results(const rsti_texels *texels, rsti_results wanted,
                                            rsti_result_room *room)
{
    return rsti_filters_floats(texels) == (wanted.floats != NULL) ? wanted
                                                                  : rsti_native_room(texels, room);
}

RST_INLINE void rsti_deliver(rsti_results wanted, rsti_results native, int32_t count)
{
    for (int32_t i = 0; wanted.floats && native.colors && i < count; i++)
        wanted.floats[i] = rst_lane_color_unpack(native.colors[i]);
    for (int32_t i = 0; wanted.colors && native.floats && i < count; i++)
        wanted.colors[i] = rst_lane_color_pack(native.floats[i]);
}

// These two give the native form.
void rsti_filter(const rsti_lookup *lookup, rsti_results results);
void rsti_read_places(const rsti_texels *texels, const rsti_places *found, int32_t count,
                      rsti_results results);

// For centred places.
void rsti_fetch_places(const rsti_texels *texels, const rsti_places *found, int32_t count,
                       rst_lane4 *values);

// For one float to a texel. With `references`, it filters the results of comparing them with the
// texels.
void rsti_filter_depths(const rsti_lookup *lookup, const rst_lane3 *references, rst_lane *values);

// filter_floats.c: rsti_read_places for floats and halves, and the core of rsti_filter_depths.
void rsti_read_floats(const rsti_texels *texels, const rsti_places *found, int32_t count,
                      rst_lane4 *results);
void rsti_read_singles(const rsti_places *found, int32_t count, const rst_lane3 *references,
                       uint32_t comparison, rst_lane *values);

// Guesses the next batch's texels. Under a large triangle a full batch is four rows of a tile, and
// the next batch lies below it. Its second half lies two rows below its first, or with 16 lanes
// each vector's last row three below its first.
RST_INLINE void rsti_prefetch_below(const rsti_places *found, int32_t count, size_t size)
{
    enum {
        PIXELS = RST_BATCH_VECTORS * RST_LANES,
        ABOVE = RST_LANES > 8 ? 12 : PIXELS / 2,
        STEP = RST_LANES > 8 ? 16 : 8,
    };
    if (count < RST_BATCH_VECTORS) return;
    for (int32_t i = ABOVE | (STEP - 1); i < PIXELS; i += STEP) {
        // Integers, since the guess may lie outside the texture.
        const uintptr_t here = (uintptr_t)found->texels + found->offsets[i] * size,
                        step = ((uintptr_t)found->offsets[i] - found->offsets[i - ABOVE]) * size,
                        row = RSTI_STRIP_PITCH * size;
        // NOLINTBEGIN(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(here + step));
        __builtin_prefetch((const void *)(here + 2 * step + row));
        if (size <= 4) continue;
        __builtin_prefetch((const void *)(here + step + row));
        __builtin_prefetch((const void *)(here + 2 * step));
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

// 1 where `reference` stands to `texel` in one of the ways that `comparison` passes, otherwise 0.
RST_INLINE rst_lane rsti_compare_texel(rst_lane reference, rst_lane texel, uint32_t comparison)
{
    const rst_lane less = rst_lane_splat(comparison & RSTI_LESS ? 1.0f : 0.0f),
                   equal = rst_lane_splat(comparison & RSTI_EQUAL ? 1.0f : 0.0f),
                   greater = rst_lane_splat(comparison & RSTI_GREATER ? 1.0f : 0.0f);
    return rst_lane_select(reference < texel, less,
                           rst_lane_select(reference == texel, equal, greater));
}

// Top left, top right, bottom left, bottom right, for texels of four bytes.
RST_INLINE void rsti_load_footprints(rst_lane_int words[4], const uint8_t *texels,
                                     const uint32_t *offsets)
{
    // Both rows of a pixel at once: a row of all pixels at a time runs out of registers.
#define FOOTPRINT(i)                                       \
    rsti_quad_load_halves(texels + (size_t)offsets[i] * 4, \
                          texels + ((size_t)offsets[i] + RSTI_STRIP_PITCH) * 4)
    RSTI_LOAD4(words, FOOTPRINT);
#undef FOOTPRINT
}

// Byte `index` of a place's weights, from 0 to 255/256.
RST_INLINE rst_lane rsti_weight_as_float(rst_lane_int weights, int index)
{
    return rst_lane_from_int(weights >> 8 * index & 0xFF) * (1.0f / 256);
}

// For weights below 1. Equal ends give exactly their value, and an end with no weight has no say.
// It is rst_lane_lerp wherever that is finite, which would turn an infinite end into NaN.
RST_INLINE rst_lane rsti_mix(rst_lane a, rst_lane b, rst_lane weight)
{
    const rst_lane quick = rst_lane_lerp(a, b, weight);
    return rst_lane_select(quick * 0 == 0, quick,
                           rst_lane_select(weight == 0, a, a * (1 - weight) + b * weight));
}

// May also be false for huge values, whose sum overflows.
RST_INLINE bool rsti_all_finite(rst_lane4 v)
{
    return rst_mask_all(((v.x + v.y) + (v.z + v.w)) * 0 == 0);
}

RST_INLINE rst_lane4 rsti_mix4(rst_lane4 a, rst_lane4 b, rst_lane weight)
{
    const rst_lane4 quick = {rst_lane_lerp(a.x, b.x, weight), rst_lane_lerp(a.y, b.y, weight),
                             rst_lane_lerp(a.z, b.z, weight), rst_lane_lerp(a.w, b.w, weight)};
    if (__builtin_expect(rsti_all_finite(quick), true)) return quick;
    return (rst_lane4){rsti_mix(a.x, b.x, weight), rsti_mix(a.y, b.y, weight),
                       rsti_mix(a.z, b.z, weight), rsti_mix(a.w, b.w, weight)};
}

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

// Moves vector `i` of `results` toward vector `k` of `other`, which has the same form, by a weight
// in 256ths.
RST_INLINE void rsti_blend_results(rsti_results results, int32_t i, rsti_results other, int32_t k,
                                   rst_lane_int weight)
{
    if (results.floats && other.floats)
        results.floats[i] =
            rsti_mix4(results.floats[i], other.floats[k], rsti_weight_as_float(weight, 0));
    else if (results.colors && other.colors)
        results.colors[i] = rsti_color_lerp(results.colors[i], other.colors[k],
                                            rsti_pair_spread_byte(weight, 0) << 8);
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

// For texels of four bytes.
RST_INLINE rst_lane_color rsti_filter_footprints(const uint8_t *bytes, const uint32_t *offsets,
                                                 rst_lane_int weights, bool srgb)
{
    rst_lane_int texels[4];
    rsti_load_footprints(texels, bytes, offsets);
    // Decoding is most of the work, and maps of colour and emission often have plain areas.
    if (srgb && rst_mask_all(((texels[0] ^ texels[1]) | (texels[2] ^ texels[3]) |
                              (texels[0] ^ texels[2])) == 0))
        return rsti_widen_texel(texels[0], true);
    const rst_lane_pair across = rsti_pair_spread_byte(weights, 0);
    const rst_lane_pair down = rsti_pair_spread_byte(weights, 1) << 8;
    return rsti_color_lerp(rsti_lerp_texels(texels[0], texels[1], across, srgb),
                           rsti_lerp_texels(texels[2], texels[3], across, srgb), down);
}

#endif
