#include "filter.h"

// Brings a coordinate to 0..1, or leaves it for clamping.
RST_INLINE rst_lane fold(rst_lane coordinate, rst_address address)
{
    if (address == RST_ADDRESS_WRAP) return rst_lane_fract(coordinate);
    if (address == RST_ADDRESS_CLAMP) return coordinate;
    // In the mirrored half, a boundary belongs to the texel before it.
    const rst_lane twice = rst_lane_fract(coordinate * 0.5f) * 2;
    return rst_lane_select(twice < 1, twice, (2 - twice) * (1 - 0x1p-23f));
}

// Positions count 256ths of a texel from the start of the border. The bounds are applied in a way
// that turns NaN into the lower one, so no coordinate can leave the level.
RST_INLINE rst_lane_int linear_position(rst_lane folded, rst_lane size, bool into_border)
{
    const rst_lane scaled = folded * size;
    const rst_lane bounded =
        into_border ? rst_lane_max(scaled, rst_lane_splat(0))
                    : rst_lane_min(rst_lane_max(scaled, rst_lane_splat(128)), size - 128);
    // Adding 2^23 rounds, and leaves the number in the low three bytes.
    return (rst_lane_int)(bounded + (0x1p23f + 128));
}

RST_INLINE rst_lane_int nearest_position(rst_lane folded, rst_lane size)
{
    const rst_lane bounded = rst_lane_min(rst_lane_max(folded * size, rst_lane_splat(0)), size - 1);
    return (rsti_lane_truncate(bounded) | 0xFF) + 1;
}

typedef enum filtering { LINEAR, NEAREST, EITHER } filtering;

RST_INLINE rst_lane_int position(rst_lane coordinate, rst_lane size, rst_address address, bool cube,
                                 filtering how, rst_mask point)
{
    const rst_lane folded = cube ? rst_lane_saturate(coordinate) : fold(coordinate, address);
    if (how == NEAREST) return nearest_position(folded, size);
    const rst_lane_int linear = linear_position(folded, size, cube || address == RST_ADDRESS_WRAP);
    return how == LINEAR ? linear
                         : rst_lane_int_select(point, nearest_position(folded, size), linear);
}

RST_INLINE void locate_as(const rsti_lookup *lookup, rsti_places *restrict found,
                          rst_address across, rst_address down, const rst_lane_int *faces,
                          const rst_lane_int *levels, filtering how)
{
    const rsti_texels *texels = lookup->texture->texels;
    const int32_t finest = lookup->texture->finest;
    const rst_lane2 *uv = lookup->uv;
    rst_lane width = rst_lane_splat(texels->widths[finest]),
             height = rst_lane_splat(texels->heights[finest]);
    rst_lane_int start = {0}, column_step = rst_lane_int_splat(texels->column_steps[finest]);
    found->words = texels->words + (levels ? 0 : texels->starts[finest]);
    rst_lane_int all_weights = {0};
    for (int32_t i = 0, count = lookup->count; i < count; i++) {
        if (levels) {
            width = rsti_lane_pick16(texels->widths, levels[i]);
            height = rsti_lane_pick16(texels->heights, levels[i]);
            start = (rst_lane_int)rsti_lane_pick16((const float *)texels->starts, levels[i]);
            column_step =
                (rst_lane_int)rsti_lane_pick16((const float *)texels->column_steps, levels[i]);
        }
        const rst_mask point = how == EITHER ? lookup->point[i] : rst_lane_int_splat(0);
        const rst_lane_int x = position(uv[i].x, width, across, faces, how, point);
        const rst_lane_int y = position(uv[i].y, height, down, faces, how, point);
        const rst_lane_int texel =
            (x >> 8 & 0xFFFF) | ((rst_lane_int)((rst_lane_uint)y << 8) & ~0xFFFF);
        rst_lane_int offset = rsti_pair_dot(texel, rst_lane_int_splat(1 | RSTI_STRIP_PITCH << 16)) +
                              rsti_pair_dot(texel & -RSTI_STRIP_WIDTH, column_step);
        if (levels) offset += start;
        rst_lane_int_store(found->offsets + i * RST_LANES, faces ? offset + faces[i] : offset);
        found->weights[i] = (x & 0xFF) | (rst_lane_int)((rst_lane_uint)y << 8 & ~0xFFu);
        all_weights |= found->weights[i];
    }
    found->centred = !rst_mask_any((all_weights & 0xFFFF) != 0);
}

void rsti_locate(const rsti_lookup *lookup, rsti_places *found)
{
    const rst_sampler *sampler = &lookup->texture->sampler;
    const filtering how = lookup->point                             ? EITHER
                          : sampler->mag_filter == RST_FILTER_POINT ? NEAREST
                                                                    : LINEAR;
    const rst_address address = sampler->address_u;
    const rst_lane_int *levels = lookup->levels;
    if (how != LINEAR || lookup->faces || address != sampler->address_v ||
        address == RST_ADDRESS_MIRROR)
        locate_as(lookup, found, address, sampler->address_v, lookup->faces, levels, how);
    else if (address == RST_ADDRESS_WRAP && levels)
        locate_as(lookup, found, RST_ADDRESS_WRAP, RST_ADDRESS_WRAP, NULL, levels, LINEAR);
    else if (address == RST_ADDRESS_WRAP)
        locate_as(lookup, found, RST_ADDRESS_WRAP, RST_ADDRESS_WRAP, NULL, NULL, LINEAR);
    else if (levels)
        locate_as(lookup, found, RST_ADDRESS_CLAMP, RST_ADDRESS_CLAMP, NULL, levels, LINEAR);
    else
        locate_as(lookup, found, RST_ADDRESS_CLAMP, RST_ADDRESS_CLAMP, NULL, NULL, LINEAR);
}

// Top left, top right, bottom left, bottom right.
RST_INLINE void load_footprints(rst_lane_int texels[4], const uint32_t *words,
                                const uint32_t *offsets)
{
    rsti_load2(&texels[0], &texels[1], words, offsets, sizeof *words);
    rsti_load2(&texels[2], &texels[3], words + RSTI_STRIP_PITCH, offsets, sizeof *words);
}

RST_INLINE void filter_as(const rsti_places *found, int32_t count, rst_lane_color *restrict colors,
                          bool nearest, bool srgb)
{
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *offsets = found->offsets + i * RST_LANES;
        if (nearest) {
            colors[i] = rsti_widen_texel(rsti_load1(found->words, offsets), srgb);
            continue;
        }
        rst_lane_int texels[4];
        load_footprints(texels, found->words, offsets);
        const rst_lane_pair across = rsti_pair_spread_byte(found->weights[i], 0);
        const rst_lane_pair down = rsti_pair_spread_byte(found->weights[i], 1) << 8;
        colors[i] = rsti_color_lerp(rsti_lerp_texels(texels[0], texels[1], across, srgb),
                                    rsti_lerp_texels(texels[2], texels[3], across, srgb), down);
    }
}

void rsti_filter_colors(const rsti_lookup *lookup, rst_lane_color *colors)
{
    const rsti_texels *texels = lookup->texture->texels;
    if (texels->info.format == RST_TEXTURE_DEPTH) {
        rst_lane depths[RST_BATCH_VECTORS];
        rsti_filter_depths(lookup, NULL, depths);
        for (int32_t i = 0; i < lookup->count; i++)
            colors[i] = rst_lane_color_pack(
                (rst_lane4){depths[i], depths[i], depths[i], rst_lane_splat(1)});
        return;
    }
    rsti_places found;
    rsti_locate(lookup, &found);
    // The filter's loop is too long for the processor to overlap its cache misses.
    for (int32_t i = 0; i < lookup->count * RST_LANES; i += 16) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): locate fills them.
        __builtin_prefetch(found.words + found.offsets[i]);
        __builtin_prefetch(found.words + found.offsets[i + RST_LANES - 1] + RSTI_STRIP_PITCH);
    }
    const bool nearest = found.centred, srgb = texels->info.format == RST_TEXTURE_SRGB8;
    if (nearest)
        filter_as(&found, lookup->count, colors, true, srgb);
    else if (srgb)
        filter_as(&found, lookup->count, colors, false, true);
    else
        filter_as(&found, lookup->count, colors, false, false);
}

// A texel with no weight has no say, even if it is infinite.
RST_INLINE rst_lane lerp_depths(rst_lane a, rst_lane b, rst_lane_int weight)
{
    return rst_lane_select(weight == 0, a,
                           rst_lane_lerp(a, b, rst_lane_from_int(weight) * (1.0f / 256)));
}

void rsti_filter_depths(const rsti_lookup *lookup, const rst_lane3 *references, rst_lane *values)
{
    rsti_places found;
    rsti_locate(lookup, &found);
    const uint32_t comparison = lookup->texture->comparison;
    const rst_lane less = rst_lane_splat(comparison & RSTI_LESS ? 1.0f : 0.0f),
                   equal = rst_lane_splat(comparison & RSTI_EQUAL ? 1.0f : 0.0f);
    const rst_lane greater = rst_lane_splat(comparison & RSTI_GREATER ? 1.0f : 0.0f);
    for (int32_t i = 0; i < lookup->count; i++) {
        rst_lane_int words[4];
        load_footprints(words, found.words, found.offsets + i * RST_LANES);
        rst_lane texels[4];
        RSTI_UNROLL
        for (int k = 0; k < 4; k++) {
            texels[k] = (rst_lane)words[k];
            if (references)
                texels[k] =
                    rst_lane_select(references[i].z < texels[k], less,
                                    rst_lane_select(references[i].z == texels[k], equal, greater));
        }
        const rst_lane_int across = found.weights[i] & 0xFF, down = found.weights[i] >> 8 & 0xFF;
        values[i] = lerp_depths(lerp_depths(texels[0], texels[1], across),
                                lerp_depths(texels[2], texels[3], across), down);
    }
}
