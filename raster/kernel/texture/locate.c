// Turns coordinates into the addresses of texels and their weights (Direct3D 11.3, 7.18.7 and 8).
#include "locate.h"

#include "raster/assert.h"

// Brings a coordinate to 0..1, or leaves it for clamping.
RST_INLINE rst_lane fold(rst_lane coordinate, rst_address address)
{
    if (address == RST_ADDRESS_WRAP) return rst_lane_fract(coordinate);
    if (address != RST_ADDRESS_MIRROR) return coordinate;
    // In the mirrored half, a boundary belongs to the texel before it.
    const rst_lane twice = rst_lane_fract(coordinate * 0.5f) * 2;
    return rst_lane_select(twice < 1, twice, (2 - twice) * (1 - 0x1p-23f));
}

// A position is in 256ths of a texel from the centre of the border's texel, which lies half a texel
// before the edge: so it is 128 more than the scaled coordinate. Its low byte is then the weight of
// the second texel, and the next two bytes are the number of the first. The bounds are applied in a
// way that turns NaN into the lower one, so no coordinate can leave the level.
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

RST_INLINE rst_lane_int by_level(const int32_t table[RSTI_MAX_LEVELS], rst_lane_int levels)
{
    return (rst_lane_int)rsti_lane_pick16((const float *)table, levels);
}

// rsti_strip_length derives this. With x and y as the halves of a lane, it is two dot products.
RST_INLINE rst_lane_int offset_in_image(rst_lane_int texel, rst_lane_int column_step)
{
    return rsti_pair_dot(texel, rst_lane_int_splat(1 | RSTI_STRIP_PITCH << 16)) +
           rsti_pair_dot(texel & -RSTI_STRIP_WIDTH, column_step);
}

RST_INLINE int32_t common_level(const rsti_lookup *lookup)
{
    return lookup->texture->finest + lookup->skipped;
}

RST_INLINE void locate_as(const rsti_lookup *lookup, rsti_places *restrict found,
                          rst_address across, rst_address down, bool cube,
                          const rst_lane_int *levels, filtering how)
{
    const rsti_texels *texels = lookup->texture->texels;
    const int32_t common = common_level(lookup);
    const rst_lane2 *uv = lookup->uv;
    rst_lane width = rst_lane_splat(texels->widths[common]),
             height = rst_lane_splat(texels->heights[common]);
    rst_lane_int start = {0}, column_step = rst_lane_int_splat(texels->column_steps[common]);
    rst_lane_int face_step = rst_lane_int_splat(texels->layer_steps[common]);
    const rst_lane_int *faces = lookup->layers;
    found->texels = rsti_level_start(texels, levels ? 0 : common);
    rst_lane_int all_weights = {0};
    for (int32_t i = 0, count = lookup->count; i < count; i++) {
        if (levels) {
            width = rsti_lane_pick16(texels->widths, levels[i]);
            height = rsti_lane_pick16(texels->heights, levels[i]);
            start = by_level(texels->starts, levels[i]);
            column_step = by_level(texels->column_steps, levels[i]);
            if (cube) face_step = by_level(texels->layer_steps, levels[i]);
        }
        const rst_lane_int image = cube ? start + faces[i] * face_step : start;
        const rst_mask point = how == EITHER ? lookup->point[i] : rst_lane_int_splat(0);
        const rst_lane_int x = position(uv[i].x, width, across, cube, how, point);
        const rst_lane_int y = position(uv[i].y, height, down, cube, how, point);
        const rst_lane_int texel =
            (x >> 8 & 0xFFFF) | ((rst_lane_int)((rst_lane_uint)y << 8) & ~0xFFFF);
        rst_lane_int_store(found->offsets + i * RST_LANES,
                           offset_in_image(texel, column_step) + image);
        found->weights[i] = (x & 0xFF) | (rst_lane_int)((rst_lane_uint)y << 8 & ~0xFFu);
        all_weights |= found->weights[i];
    }
    found->strip_length = (column_step[0] + 1) * RSTI_STRIP_WIDTH;
    const bool across_zero = !rst_mask_any((all_weights & 0xFF) != 0),
               down_zero = !rst_mask_any((all_weights & 0xFF00) != 0);
    const bool shortcuts = !lookup->texture->general_path;
    found->centred = shortcuts && across_zero && down_zero;
    found->on_rows = shortcuts && down_zero && !across_zero;
    found->on_columns = shortcuts && across_zero && !down_zero;
}

RST_INLINE void locate_alike(const rsti_lookup *lookup, rsti_places *found, rst_address address,
                             bool cube, filtering how)
{
    if (lookup->levels)
        locate_as(lookup, found, address, address, cube, lookup->levels, how);
    else
        locate_as(lookup, found, address, address, cube, NULL, how);
}

static filtering filtering_of(const rsti_lookup *lookup)
{
    if (lookup->point) return EITHER;
    return lookup->texture->sampler.mag_filter == RST_FILTER_POINT ? NEAREST : LINEAR;
}

// Texels are found as for clamping, and rsti_share_inside says how much the border takes.
static rst_address without_border(rst_address address)
{
    return address == RST_ADDRESS_BORDER ? RST_ADDRESS_CLAMP : address;
}

// A cube map's places are moved to their faces at once.
static void locate_in_layer(const rsti_lookup *lookup, rsti_places *found)
{
    const filtering how = filtering_of(lookup);
    const bool cube = lookup->texture->texels->info.cube;
    const rst_address across = without_border(lookup->texture->sampler.address_u),
                      down = without_border(lookup->texture->sampler.address_v);
    if (cube && how == LINEAR)
        locate_alike(lookup, found, RST_ADDRESS_CLAMP, true, LINEAR);
    else if (cube || how == EITHER || across != down || across == RST_ADDRESS_MIRROR)
        locate_as(lookup, found, across, down, cube, lookup->levels, how);
    else if (across == RST_ADDRESS_WRAP && how == LINEAR)
        locate_alike(lookup, found, RST_ADDRESS_WRAP, false, LINEAR);
    else if (across == RST_ADDRESS_WRAP)
        locate_alike(lookup, found, RST_ADDRESS_WRAP, false, NEAREST);
    else if (how == LINEAR)
        locate_alike(lookup, found, RST_ADDRESS_CLAMP, false, LINEAR);
    else
        locate_alike(lookup, found, RST_ADDRESS_CLAMP, false, NEAREST);
}

// One of the storage's tables, for a vector's levels.
RST_INLINE rst_lane at_levels(const rsti_lookup *lookup, int32_t vector, const void *table)
{
    if (lookup->levels) return rsti_lane_pick16(table, lookup->levels[vector]);
    int32_t word;
    memcpy(&word, (const int32_t *)table + common_level(lookup), sizeof word);
    return (rst_lane)rst_lane_int_splat(word);
}

RST_INLINE rst_mask takes_nearest(const rsti_lookup *lookup, int32_t vector, filtering how)
{
    return how == EITHER ? lookup->point[vector] : rst_lane_int_splat(-(how == NEAREST));
}

static void move_to_layers(const rsti_lookup *whole, rsti_places *restrict found)
{
    // A copy, since stores could change the original for all that the compiler knows.
    const rsti_lookup lookup = *whole;
    const int32_t *steps = lookup.texture->texels->layer_steps;
    rst_lane_int step = rst_lane_int_splat(steps[common_level(&lookup)]);
    for (int32_t i = 0; i < lookup.count; i++) {
        uint32_t *offsets = found->offsets + i * RST_LANES;
        if (lookup.levels) step = by_level(steps, lookup.levels[i]);
        rst_lane_int_store(offsets, rst_lane_int_load(offsets) + lookup.layers[i] * step);
    }
}

RST_INLINE bool stays_inside(const rsti_texels *texels, const rsti_places *found, int32_t count)
{
    const size_t first = (size_t)(found->texels - texels->bytes) / rsti_texel_size(texels);
    for (int32_t i = 0; i < count * RST_LANES; i++)
        if (first + found->offsets[i] + RSTI_TEXEL_PADDING > (size_t)texels->count) return false;
    return true;
}

void rsti_locate(const rsti_lookup *lookup, rsti_places *found)
{
    RSTI_ASSERT(lookup->count > 0 && lookup->count <= RST_BATCH_VECTORS);
    locate_in_layer(lookup, found);
    if (lookup->layers && !lookup->texture->texels->info.cube) move_to_layers(lookup, found);
    RSTI_ASSERT(stays_inside(lookup->texture->texels, found, lookup->count));
}

// Layers have no border, so the numbers before the first and after the last are wrapped here.
RST_INLINE void locate_slices_as(rsti_lookup lookup, rsti_places *restrict found,
                                 rsti_slices *restrict slices, rst_address address, filtering how)
{
    const rsti_texels *texels = lookup.texture->texels;
    rst_lane size = rst_lane_splat(texels->depths[common_level(&lookup)]);
    rst_lane_int step = rst_lane_int_splat(texels->layer_steps[common_level(&lookup)]);
    rst_lane_int end = (rsti_lane_truncate(size) >> 8) * step, all_weights = {0};
    for (int32_t i = 0; i < lookup.count; i++) {
        if (lookup.levels) {
            size = rsti_lane_pick16(texels->depths, lookup.levels[i]);
            step = by_level(texels->layer_steps, lookup.levels[i]);
            end = (rsti_lane_truncate(size) >> 8) * step;
        }
        const rst_lane_int z =
            position(lookup.w[i], size, address, false, how, takes_nearest(&lookup, i, how));
        uint32_t *offsets = found->offsets + i * RST_LANES;
        const rst_lane_int within = rst_lane_int_load(offsets), second = (z >> 8 & 0xFFFF) * step;
        rst_lane_int_store(offsets, within + (second - step + ((second == 0) & end)));
        rst_lane_int_store(slices->second.offsets + i * RST_LANES,
                           within + ((second != end) & second));
        slices->weights[i] = z & 0xFF;
        all_weights |= z;
    }
    slices->second.texels = found->texels;
    slices->second.strip_length = found->strip_length;
    slices->second.centred = found->centred;
    slices->second.on_rows = found->on_rows;
    slices->second.on_columns = found->on_columns;
    slices->centred = !rst_mask_any((all_weights & 0xFF) != 0);
}

void rsti_locate_slices(const rsti_lookup *lookup, rsti_places *found, rsti_slices *slices)
{
    const filtering how = filtering_of(lookup);
    const rst_address address = without_border(lookup->texture->sampler.address_w);
    if (how == LINEAR && address == RST_ADDRESS_WRAP)
        locate_slices_as(*lookup, found, slices, RST_ADDRESS_WRAP, LINEAR);
    else if (how == LINEAR && address == RST_ADDRESS_CLAMP)
        locate_slices_as(*lookup, found, slices, RST_ADDRESS_CLAMP, LINEAR);
    else
        locate_slices_as(*lookup, found, slices, address, how);
    RSTI_ASSERT(stays_inside(lookup->texture->texels, found, lookup->count));
}

// The nearest texel is inside or not. A linear footprint starts to leave half a texel inside the
// edge, and has left half a texel beyond it; clamping meanwhile gives the texel that is still
// inside.
RST_INLINE rst_lane share_along(rst_lane coordinate, rst_lane size, rst_mask nearest)
{
    const rst_lane scaled = coordinate * size, rounded = rst_lane_round(scaled);
    const rst_lane linear =
        rst_lane_saturate(rst_lane_min(rounded, size - rounded) * (1.0f / 256) + 0.5f);
    return rst_lane_select(
        nearest, rst_lane_keep((scaled >= 0) & (scaled < size), rst_lane_splat(1)), linear);
}

// Filtering is separable, so the weight of the texels inside is a product over the axes.
void rsti_share_inside(const rsti_lookup *lookup, rst_lane *shares)
{
    const rst_sampler *sampler = &lookup->texture->sampler;
    const rsti_texels *texels = lookup->texture->texels;
    const filtering how = filtering_of(lookup);
    for (int32_t i = 0; i < lookup->count; i++) {
        const rst_mask nearest = takes_nearest(lookup, i, how);
        rst_lane share = rst_lane_splat(1);
        if (sampler->address_u == RST_ADDRESS_BORDER)
            share = share_along(lookup->uv[i].x, at_levels(lookup, i, texels->widths), nearest);
        if (sampler->address_v == RST_ADDRESS_BORDER)
            share *= share_along(lookup->uv[i].y, at_levels(lookup, i, texels->heights), nearest);
        if (lookup->w && sampler->address_w == RST_ADDRESS_BORDER)
            share *= share_along(lookup->w[i], at_levels(lookup, i, texels->depths), nearest);
        shares[i] = share;
    }
}

// What finds a texel in each lane's level. One that the texture lacks has no layers.
typedef struct level_shape {
    rst_lane_int level;
    rst_lane_int width, height, layers;
    rst_lane_int start, column_step, layer_step;
} level_shape;

RST_INLINE level_shape shape_of_levels(const rsti_texels *texels, rst_lane_int wanted)
{
    const rst_mask present = (wanted >= 0) & (wanted < texels->info.levels);
    const rst_lane_int level = wanted & present;
    return (level_shape){wanted,
                         rsti_lane_truncate(rsti_lane_pick16(texels->widths, level)) >> 8,
                         rsti_lane_truncate(rsti_lane_pick16(texels->heights, level)) >> 8,
                         rsti_lane_truncate(rsti_lane_pick16(texels->depths, level)) >> 8 & present,
                         by_level(texels->starts, level),
                         by_level(texels->column_steps, level),
                         by_level(texels->layer_steps, level)};
}

bool rsti_locate_texels(const rsti_texels *texels, int32_t count, const rst_lane_texel *places,
                        rsti_places *restrict found, rst_mask *restrict inside)
{
    found->texels = texels->bytes;
    found->centred = true;
    found->on_rows = found->on_columns = false;
    level_shape shape = shape_of_levels(texels, places[0].level);
    rst_mask all_inside = rst_lane_int_splat(-1);
    for (int32_t i = 0; i < count; i++) {
        const rst_lane_int x = places[i].x, y = places[i].y, layer = places[i].layer;
        if (rst_mask_any(places[i].level != shape.level))
            shape = shape_of_levels(texels, places[i].level);
        const rst_mask valid = ((x | y | layer) >= 0) & (x < shape.width) & (y < shape.height) &
                               (layer < shape.layers);
        const rst_lane_int texel = ((x & valid) | (y & valid) << 16) + 0x10001;
        rst_lane_int_store(found->offsets + i * RST_LANES,
                           offset_in_image(texel, shape.column_step) + shape.start +
                               shape.layer_step * (layer & valid));
        all_inside &= inside[i] = valid;
    }
    found->strip_length = (shape.column_step[0] + 1) * RSTI_STRIP_WIDTH;
    RSTI_ASSERT(stays_inside(texels, found, count));
    return rst_mask_all(all_inside);
}
