// Filters textures of bytes, and for every format blends layers and border colours.
#include "filter.h"

// A filter's loop is too long for the processor to overlap its cache misses.
RST_INLINE void prefetch(const rsti_places *found, int32_t count, size_t size)
{
    for (int32_t i = 0; i<count * RST_LANES; i += size> 4 ? RST_LANES : 16) {
        const uint8_t *first = found->texels + found->offsets[i] * size,
                      *last = found->texels + found->offsets[i + RST_LANES - 1] * size;
        __builtin_prefetch(first);
        __builtin_prefetch(last + RSTI_STRIP_PITCH * size);
        if (size <= 4) continue;
        __builtin_prefetch(first + (RSTI_STRIP_PITCH + 1) * size);
        __builtin_prefetch(last);
    }
}

RST_INLINE void read_colors_as(const rsti_places *found, int32_t count,
                               rst_lane_color *restrict colors, bool nearest, bool srgb)
{
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *offsets = found->offsets + i * RST_LANES;
        colors[i] =
            nearest ? rsti_widen_texel(rsti_load1((const uint32_t *)found->texels, offsets), srgb)
                    : rsti_filter_footprints(found->texels, offsets, found->weights[i], srgb);
    }
}

// At a texel to a pixel, each four lanes read consecutive words: from the first lane's on, or else,
// past the end of a strip, up to the last lane's.
typedef struct runs {
    rst_mask from_first;
    bool found;
} runs;

RST_INLINE runs find_runs(const uint32_t *offsets)
{
    // Otherwise GCC takes single offsets out of the vector, which is slower than loading them
    // again.
    __asm__("" : "+r"(offsets));
    const rst_lane_int starts = rst_lane_int_load(offsets) - (rst_lane_index() & 3);
    rst_lane_int of_lane[4] = {starts, starts, starts, starts};
    rst_lane_int_transpose(of_lane);
    const rst_mask from_first = starts == of_lane[0];
    return (runs){from_first, rst_mask_all(from_first | (starts == of_lane[3]))};
}

// What rsti_load1 gives.
RST_INLINE rst_lane_int load_by_runs(const uint32_t *words, const uint32_t *offsets, runs r)
{
    if (!r.found) return rsti_load1(words, offsets);
#define FROM_FIRST(i) rsti_quad_load(words + offsets[i])
#define UP_TO_LAST(i) rsti_quad_load(words + offsets[(i) + 3] - 3)
    return rst_lane_int_select(r.from_first, RSTI_JOIN(FROM_FIRST, 0, 4),
                               RSTI_JOIN(UP_TO_LAST, 0, 4));
#undef FROM_FIRST
#undef UP_TO_LAST
}

// Whether the batch seems to lie in runs, and needs at most two texels for a pixel.
RST_INLINE bool suits_runs(const rsti_places *found, int32_t count)
{
    return (found->centred || found->on_rows || found->on_columns) &&
           find_runs(found->offsets + count / 2 * RST_LANES).found;
}

// Texels that lie in runs mostly go on doing so in the next tile to the right.
RST_INLINE void prefetch_next_tile(const rsti_places *found, const uint32_t *offsets)
{
    const uintptr_t next = (uintptr_t)found->texels +
                           (uintptr_t)found->strip_length * 4 * (RSTI_TILE_SIZE / RSTI_STRIP_WIDTH);
    rsti_prefetch_far(next + (uintptr_t)offsets[0] * 4);
    if (RST_LANES > 8) rsti_prefetch_far(next + (uintptr_t)offsets[RST_LANES - 1] * 4);
}

// `step` leads to each pixel's second texel, or is 0 if it needs none.
RST_INLINE void read_runs_as(const rsti_places *found, int32_t count,
                             rst_lane_color *restrict colors, int32_t step, bool srgb)
{
    const uint32_t *words = (const uint32_t *)found->texels;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *offsets = found->offsets + i * RST_LANES;
        const runs r = find_runs(offsets);
        prefetch_next_tile(found, offsets);
        const rst_lane_int first = load_by_runs(words, offsets, r);
        if (step == 0) {
            colors[i] = rsti_widen_texel(first, srgb);
            continue;
        }
        const rst_lane_int second = load_by_runs(words + step, offsets, r);
        const rst_lane_pair weight = rsti_pair_spread_byte(found->weights[i], step != 1);
        colors[i] = step == 1 ? rsti_lerp_texels(first, second, weight, srgb)
                              : rsti_color_lerp(rsti_widen_texel(first, srgb),
                                                rsti_widen_texel(second, srgb), weight << 8);
    }
}

RST_INLINE void read_colors(const rsti_places *found, int32_t count, rst_lane_color *colors,
                            bool srgb)
{
    const bool by_runs = suits_runs(found, count);
    if (!by_runs) prefetch(found, count, 4);
    if (!by_runs && found->centred)
        read_colors_as(found, count, colors, true, srgb);
    else if (!by_runs)
        read_colors_as(found, count, colors, false, srgb);
    else if (found->centred)
        read_runs_as(found, count, colors, 0, srgb);
    else if (found->on_rows)
        read_runs_as(found, count, colors, 1, srgb);
    else
        read_runs_as(found, count, colors, RSTI_STRIP_PITCH, srgb);
}

// A footprint of single bytes is bytes 0, 1, 9 and 10 of one load. Its two rows are filtered across
// at once, as if they were the red and the blue of two colours.
static void read_reds(const rsti_places *found, int32_t count, rst_lane_color *restrict colors)
{
    _Static_assert(RSTI_STRIP_PITCH == 9, "the lower row starts at byte 1 of word 2");
    const rst_lane_pair opaque =
        (rst_lane_pair)((rst_lane_uint){0} + ((uint32_t)RST_LANE_COLOR_ONE << 16));
    for (int32_t i = 0; i < count; i++) {
        const rst_lane_int weights = found->centred ? rst_lane_int_splat(0) : found->weights[i];
        rst_lane_int words[4];
        rst_lane_int_gather(words, found->texels, found->offsets + i * RST_LANES);
        const rst_lane_uint left =
            ((rst_lane_uint)words[0] & 0xFFFF) | (rst_lane_uint)words[2] >> 8 << 16;
        const rst_lane_pair rows = rsti_lerp_texels((rst_lane_int)left, (rst_lane_int)(left >> 8),
                                                    rsti_pair_spread_byte(weights, 0), false)
                                       .red_blue;
        const rst_lane_pair red = rsti_pair_lerp(rows, rsti_pair_spread_high(rows),
                                                 rsti_pair_spread_byte(weights, 1) << 8);
        colors[i] = (rst_lane_color){(rst_lane_pair)((rst_lane_uint)red & 0xFFFF), opaque};
    }
}

void rsti_read_places(const rsti_texels *texels, const rsti_places *found, int32_t count,
                      rsti_results results)
{
    const bool srgb = texels->format == RST_SRGB8;
    const size_t size = rsti_texel_size(texels);
    if (texels->format != RST_RGBA8 && !srgb) prefetch(found, count, size);
    if (size > 4) rsti_prefetch_below(found, count, size);
    if (results.floats)
        rsti_read_floats(texels, found, count, results.floats);
    else if (texels->format == RST_R8)
        read_reds(found, count, results.colors);
    else if (srgb)
        read_colors(found, count, results.colors, true);
    else
        read_colors(found, count, results.colors, false);
}

void rsti_fetch_places(const rsti_texels *texels, const rsti_places *found, int32_t count,
                       rst_lane4 *restrict values)
{
    if (texels->format != RST_RGBA8) {
        rsti_result_room room;
        const rsti_results wanted = {.floats = values},
                           results = rsti_native_results(texels, wanted, &room);
        rsti_read_places(texels, found, count, results);
        rsti_deliver(wanted, results, count);
        return;
    }
    const uint32_t *words = (const uint32_t *)found->texels;
    const bool by_runs = suits_runs(found, count);
    if (!by_runs) {
        prefetch(found, count, 4);
        rsti_prefetch_below(found, count, 4);
    }
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *offsets = found->offsets + i * RST_LANES;
        if (by_runs) prefetch_next_tile(found, offsets);
        const rst_lane_int texel =
            by_runs ? load_by_runs(words, offsets, find_runs(offsets)) : rsti_load1(words, offsets);
        values[i] = rst_lane_color_unpack(rsti_widen_texel(texel, false));
    }
}

// Both layers of an RGBA8 volume in one loop, where they share their weights.
static void read_color_slices(const rsti_places *first, const rsti_slices *slices, int32_t count,
                              rst_lane_color *restrict colors)
{
    const rsti_places *second = &slices->second;
    prefetch(first, count, 4);
    prefetch(second, count, 4);
    rsti_prefetch_below(first, count, 4);
    rsti_prefetch_below(second, count, 4);
    const uint8_t *bytes = first->texels;
    for (int32_t i = 0; i < count; i++) {
        const rst_lane_int weights = first->weights[i];
        colors[i] = rsti_color_lerp(
            rsti_filter_footprints(bytes, first->offsets + i * RST_LANES, weights, false),
            rsti_filter_footprints(bytes, second->offsets + i * RST_LANES, weights, false),
            rsti_pair_spread_byte(slices->weights[i], 0) << 8);
    }
}

static __attribute__((noinline)) void read_volume(const rsti_lookup *lookup, rsti_places *found,
                                                  rsti_results results)
{
    const rsti_texels *texels = lookup->texture->texels;
    const int32_t count = lookup->count;
    rsti_slices slices;
    rsti_locate_slices(lookup, found, &slices);
    if (texels->format == RST_RGBA8 && !slices.centred) {
        read_color_slices(found, &slices, count, results.colors);
        return;
    }
    rsti_read_places(texels, found, count, results);
    if (slices.centred) return;
    rsti_result_room room;
    const rsti_results second = rsti_native_room(texels, &room);
    memcpy(slices.second.weights, found->weights, (size_t)count * sizeof *found->weights);
    rsti_read_places(texels, &slices.second, count, second);
    for (int32_t i = 0; i < count; i++)
        rsti_blend_results(results, i, second, i, slices.weights[i]);
}

// As a texel of that colour would be sampled.
static rst_lane4 border_color(const rst_bound_texture *texture)
{
    const rst_vec4 color = texture->sampler.border_color;
    const rsti_texels *texels = texture->texels;
    if (rsti_pixel_formats[texels->format].channels == 4) return rst_lane4_splat(color);
    const float others = texels->info.format == RST_TEXTURE_DEPTH ? color.x : 0;
    return rst_lane4_splat((rst_vec4){color.x, others, others, 1});
}

RST_INLINE rst_lane_pair select_pair(rst_mask mask, rst_lane_pair a, rst_lane_pair b)
{
    return (rst_lane_pair)rst_lane_int_select(mask, (rst_lane_int)a, (rst_lane_int)b);
}

static __attribute__((noinline)) void add_border(const rsti_lookup *lookup, rsti_results results)
{
    rst_lane shares[RST_BATCH_VECTORS];
    rsti_share_inside(lookup, shares);
    const rst_lane4 floats = border_color(lookup->texture);
    const rst_lane_color color = rst_lane_color_pack(floats);
    for (int32_t i = 0; i < lookup->count; i++) {
        const rst_mask inside = shares[i] == 1;
        if (rst_mask_all(inside)) continue;
        if (results.floats) {
            const rst_lane4 texel = results.floats[i], mixed = rsti_mix4(floats, texel, shares[i]);
            results.floats[i] = rst_lane4_from_lane3(
                rst_lane3_select(inside, rst_lane4_xyz(texel), rst_lane4_xyz(mixed)),
                rst_lane_select(inside, texel.w, mixed.w));
            continue;
        }
        const rst_lane_uint weight = (rst_lane_uint)rsti_lane_truncate(shares[i] * 65536) << 16;
        const rst_lane_color texel = results.colors[i],
                             mixed = rsti_color_lerp(color, texel,
                                                     rsti_pair_spread_high((rst_lane_pair)weight));
        results.colors[i] =
            (rst_lane_color){select_pair(inside, texel.red_blue, mixed.red_blue),
                             select_pair(inside, texel.green_alpha, mixed.green_alpha)};
    }
}

static void read_companions(const rsti_lookup *lookup, rsti_places *found, rst_lane_color *colors)
{
    const ptrdiff_t start = found->texels - lookup->texture->texels->bytes;
    for (int32_t i = 0; i < lookup->companion_count; i++) {
        const rsti_texels *texels = lookup->companions[i]->texels;
        found->texels = texels->bytes + start;
        colors += RST_BATCH_VECTORS;
        rsti_read_places(texels, found, lookup->count, (rsti_results){.colors = colors});
    }
}

void rsti_filter(const rsti_lookup *lookup, rsti_results results)
{
    rsti_places found;
    rsti_locate(lookup, &found);
    if (lookup->w)
        read_volume(lookup, &found, results);
    else
        rsti_read_places(lookup->texture->texels, &found, lookup->count, results);
    if (lookup->companion_count) read_companions(lookup, &found, results.colors);
    if (rsti_has_border(lookup->texture)) add_border(lookup, results);
}

void rsti_filter_depths(const rsti_lookup *lookup, const rst_lane3 *references, rst_lane *values)
{
    const rst_bound_texture *texture = lookup->texture;
    rsti_places found;
    rsti_locate(lookup, &found);
    rsti_read_singles(&found, lookup->count, references, texture->comparison, values);
    if (!rsti_has_border(texture)) return;

    rst_lane shares[RST_BATCH_VECTORS];
    rsti_share_inside(lookup, shares);
    const rst_lane depth = rst_lane_splat(texture->sampler.border_color.x);
    for (int32_t i = 0; i < lookup->count; i++) {
        const rst_lane border =
            references ? rsti_compare_texel(references[i].z, depth, texture->comparison) : depth;
        values[i] =
            rst_lane_select(shares[i] == 1, values[i], rsti_mix(border, values[i], shares[i]));
    }
}
