// Chooses mip levels and anisotropic taps (Direct3D 11.3, 7.18.11), and blends what they give.
#include "sample.h"

// Levels of detail are counted in 256ths of a level.
enum { LEVEL = 256 };

// Half of log2, which is log2 of the square root: the float's exponent, plus a cubic fitted to the
// log2 of its mantissa. It is good to a tenth of a 256th, and exact at powers of two.
RST_INLINE rst_lane detail_of(rst_lane squared_texels)
{
    const rst_lane_int bits = (rst_lane_int)rst_lane_max(squared_texels, rst_lane_splat(0));
    const rst_lane t = (rst_lane)((bits & 0x7FFFFF) | 0x3F800000) - 1;
    const rst_lane whole = rst_lane_from_int((bits >> 23) - 127);
    return (whole + t * (1.4246408f + t * (-0.589406562f + t * 0.165561549f))) * (LEVEL / 2.0f);
}

// A lookup with its levels, and the weights of the next ones in 256ths.
typedef struct leveled {
    rsti_lookup lookup;
    rst_lane_int levels[RST_BATCH_VECTORS], weights[RST_BATCH_VECTORS];
    rst_mask point[RST_BATCH_VECTORS];
} leveled;

typedef enum measure { SQUARED_TEXELS, LEVELS } measure;

// `sizes` may be NULL for level 0.
RST_INLINE void choose_levels(leveled *chosen, const rsti_lookup *lookup, const rst_lane *sizes,
                              measure unit)
{
    const rst_bound_texture *texture = lookup->texture;
    const rst_sampler *sampler = &texture->sampler;
    const float bias = sampler->level_bias * LEVEL;
    const float finest = (float)(texture->finest * LEVEL),
                coarsest = (float)(texture->coarsest * LEVEL);
    const bool mixed = sampler->min_filter != sampler->mag_filter,
               nearest = sampler->mip_filter == RST_MIP_POINT;
    const int32_t point_when_magnified = -(sampler->mag_filter == RST_FILTER_POINT);
    const int32_t rounding = nearest ? LEVEL / 2 : 0, fraction = nearest ? 0 : LEVEL - 1;
    rst_lane_int any_bits = {0}, all_bits = ~any_bits;
    for (int32_t i = 0, count = lookup->count; i < count; i++) {
        const rst_lane detail = bias + (unit == SQUARED_TEXELS ? detail_of(sizes[i])
                                        : sizes                ? sizes[i] * LEVEL
                                                               : rst_lane_splat(0));
        const rst_lane_int clamped = rsti_lane_nearest(rst_lane_clamp(detail, finest, coarsest));
        if (mixed) chosen->point[i] = ((detail > 0.5f) | (clamped > 0)) ^ point_when_magnified;
        chosen->levels[i] = (clamped + rounding) >> 8;
        chosen->weights[i] = clamped & fraction;
        any_bits |= chosen->levels[i], all_bits &= chosen->levels[i];
    }
    // Most batches lie within one level, whose sizes then need no looking up for each pixel.
    const int32_t some = any_bits[0];
    const bool alike = rst_mask_all((any_bits == some) & (all_bits == some));
    chosen->lookup = *lookup;
    chosen->lookup.levels = alike ? NULL : chosen->levels;
    chosen->lookup.skipped = alike ? some - texture->finest : 0;
    chosen->lookup.point = mixed ? chosen->point : NULL;
}

rsti_level_pair rsti_choose_level(const rst_bound_texture *texture, float footprint)
{
    leveled chosen;
    const rst_lane size = rst_lane_splat(footprint);
    choose_levels(&chosen, &(rsti_lookup){texture, 1}, &size, SQUARED_TEXELS);
    return (rsti_level_pair){chosen.lookup.skipped, chosen.weights[0][0]};
}

enum { MOST_RESULTS = (1 + RSTI_MOST_COMPANIONS) * RST_BATCH_VECTORS };

// The end of a lookup's results, which are RST_BATCH_VECTORS apart.
RST_INLINE int32_t end_of_results(const rsti_lookup *lookup)
{
    return (1 + lookup->companion_count) * RST_BATCH_VECTORS;
}

// Some of a lookup's vectors, for work that the others do not need.
typedef struct subset {
    rsti_lookup lookup;
    int32_t vectors[RST_BATCH_VECTORS + 1];
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_int layers[RST_BATCH_VECTORS], levels[RST_BATCH_VECTORS];
    rst_lane w[RST_BATCH_VECTORS];
    rst_mask point[RST_BATCH_VECTORS];
} subset;

// Makes the lookup of the first `count` of `vectors`. The caller fills `levels`, if `whole` has
// any.
RST_INLINE void gather_subset(subset *part, const rsti_lookup *whole, int32_t count)
{
    part->lookup = *whole;
    if (whole->levels) part->lookup.levels = part->levels;
    if (count == whole->count) return;
    for (int32_t k = 0; k < count; k++) {
        const int32_t i = part->vectors[k];
        part->uv[k] = whole->uv[i];
        if (whole->layers) part->layers[k] = whole->layers[i];
        if (whole->w) part->w[k] = whole->w[i];
        if (whole->point) part->point[k] = whole->point[i];
    }
    part->lookup.count = count;
    part->lookup.uv = part->uv;
    if (whole->layers) part->lookup.layers = part->layers;
    if (whole->w) part->lookup.w = part->w;
    if (whole->point) part->lookup.point = part->point;
}

RST_INLINE void add_next_level(const subset *part, const rst_lane_int *weights,
                               rsti_results results, rsti_results room)
{
    rsti_filter(&part->lookup, room);
    const int32_t count = part->lookup.count, end = end_of_results(&part->lookup);
    for (int32_t start = 0; start < end; start += RST_BATCH_VECTORS)
        for (int32_t k = 0; k < count; k++)
            rsti_blend_results(results, start + part->vectors[k], room, start + k,
                               weights[part->vectors[k]]);
}

// Filters the lookup's levels, and blends in the next for the vectors that have any weight there.
static void filter_levels(const rsti_lookup *lookup, const rst_lane_int *weights,
                          rsti_results results)
{
    rsti_filter(lookup, results);
    // Bits first: a store at an address that waits for a comparison holds up the loads after it.
    _Static_assert(RST_BATCH_VECTORS <= 64, "a bit for each vector");
    uint64_t weighty = 0;
    for (int32_t i = 0; i < lookup->count; i++)
        weighty |= (uint64_t)(rsti_bits_int_greater(weights[i], rst_lane_int_splat(0)) != 0) << i;
    if (!weighty) return;
    subset part;
    int32_t count = 0;
    for (; weighty; weighty &= weighty - 1, count++) {
        const int32_t i = part.vectors[count] = __builtin_ctzll(weighty);
        // A mask is -1 where it holds.
        if (lookup->levels) part.levels[count] = lookup->levels[i] - (weights[i] > 0);
    }
    gather_subset(&part, lookup, count);
    if (!lookup->levels) part.lookup.skipped++;
    union {
        rst_lane_color colors[MOST_RESULTS];
        rst_lane4 floats[RST_BATCH_VECTORS];
    } room;
    if (results.floats)
        add_next_level(&part, weights, results, (rsti_results){.floats = room.floats});
    else
        add_next_level(&part, weights, results, (rsti_results){.colors = room.colors});
}

// Pixels of at most a texel take the finest level, and need no logarithm to say so.
RST_INLINE bool is_magnified(const rsti_lookup *lookup, const rst_lane *footprints)
{
    const rst_bound_texture *texture = lookup->texture;
    if (rst_mask_any(footprints[0] > 1) || texture->general_path ||
        texture->sampler.level_bias > 0 ||
        texture->sampler.min_filter != texture->sampler.mag_filter)
        return false;
    rst_lane greatest = {0};
    for (int32_t i = 1, count = lookup->count; i < count; i++)
        greatest = rst_lane_max(footprints[i], greatest);
    return !rst_mask_any(greatest > 1);
}

RST_INLINE void sample_as(const rsti_lookup *lookup, const rst_lane *sizes, measure unit,
                          rsti_results wanted)
{
    rsti_result_room room;
    const rsti_results results = rsti_native_results(lookup->texture->texels, wanted, &room);
    if (lookup->texture->needs_level && !(unit == SQUARED_TEXELS && is_magnified(lookup, sizes))) {
        leveled chosen;
        choose_levels(&chosen, lookup, sizes, unit);
        filter_levels(&chosen.lookup, chosen.weights, results);
    } else {
        rsti_filter(lookup, results);
    }
    rsti_deliver(wanted, results, lookup->count);
}

void rsti_sample_footprints(const rsti_lookup *lookup, const rst_lane *footprints,
                            rsti_results results)
{
    sample_as(lookup, footprints, SQUARED_TEXELS, results);
}

void rsti_sample_levels(const rsti_lookup *lookup, const rst_lane *levels, rsti_results results)
{
    sample_as(lookup, levels, LEVELS, results);
}

// ---- Anisotropy -------------------------------------------------------------------------------

// Taps lie evenly along the footprint's longer side.
typedef struct taps {
    rst_lane2 step;
    rst_lane count, share; // The second is one over the first.
} taps;

// A pixel's footprint is a parallelogram. Its width across the longer side is its area over that
// side's length, and the level is the one whose texels are that wide, or as wide as the most taps
// need to fill the length. `footprint` receives the square of that width.
RST_INLINE taps plan_taps(const rst_bound_texture *texture, rst_lane2 ddx, rst_lane2 ddy,
                          rst_lane *footprint)
{
    const rst_texture_info *info = &texture->texels->info;
    const float most = (float)texture->sampler.anisotropy;
    const rst_lane across = rsti_squared_texels(texture, ddx),
                   down = rsti_squared_texels(texture, ddy);
    const rst_mask wide = across > down;
    const rst_lane longer = rst_lane_select(wide, across, down);
    const rst_lane area = (ddx.x * ddy.y - ddx.y * ddy.x) * (float)(info->width * info->height);
    *footprint = rst_lane_max(area / longer * area, longer * (1 / (most * most)));
    // Taps closer together than a texel add nothing, nor does one for the last 16th of a tap.
    const rst_lane ratio = rst_lane_clamp(
        rst_lane_sqrt(longer / rst_lane_max(*footprint, rst_lane_splat(1))), 1, most);
    const rst_lane count = -rst_lane_floor(1.0f / 16 - ratio), share = 1 / count;
    const rst_mask spread = count > 1;
    return (taps){{rst_lane_keep(spread, rst_lane_select(wide, ddx.x, ddy.x) * share),
                   rst_lane_keep(spread, rst_lane_select(wide, ddx.y, ddy.y) * share)},
                  count,
                  share};
}

// Colours are summed as whole words, which wrap, and their high halves apart: the sum of the low
// halves follows from those two.
typedef union tap_sum {
    rst_lane4 floats;
    struct {
        rst_lane_uint words, highs;
    } pairs[2];
} tap_sum;

RST_INLINE rst_lane add_where(rst_mask mask, rst_lane sum, rst_lane term)
{
    return rst_lane_select(mask, sum + term, sum);
}

RST_INLINE void add_floats(rst_lane4 *sum, rst_lane4 texel, rst_mask counted, bool first)
{
    *sum =
        first
            ? texel
            : (rst_lane4){add_where(counted, sum->x, texel.x), add_where(counted, sum->y, texel.y),
                          add_where(counted, sum->z, texel.z), add_where(counted, sum->w, texel.w)};
}

RST_INLINE void add_color(tap_sum *sum, rst_lane_color texel, rst_mask counted, bool first)
{
    RSTI_UNROLL
    for (int k = 0; k < 2; k++) {
        const rst_lane_int all = (rst_lane_int)(k ? texel.green_alpha : texel.red_blue);
        const rst_lane_uint words = (rst_lane_uint)(first ? all : all & counted);
        sum->pairs[k].words = first ? words : sum->pairs[k].words + words;
        sum->pairs[k].highs = first ? words >> 16 : sum->pairs[k].highs + (words >> 16);
    }
}

// Sums of 16-bit channels are whole numbers below 2^24, and so exact as floats.
RST_INLINE rst_lane_pair mean_of_pair(const tap_sum *sum, int k, rst_lane share)
{
    const rst_lane_uint highs = sum->pairs[k].highs, lows = sum->pairs[k].words - (highs << 16);
    const rst_lane_int low = rsti_lane_nearest(rst_lane_from_int((rst_lane_int)lows) * share),
                       high = rsti_lane_nearest(rst_lane_from_int((rst_lane_int)highs) * share);
    return (rst_lane_pair)((rst_lane_uint)low | (rst_lane_uint)high << 16);
}

RST_INLINE void store_means(const rsti_lookup *lookup, const taps *plans, const tap_sum *sums,
                            rsti_results results)
{
    for (int32_t i = 0, end = end_of_results(lookup); i < lookup->count; i++) {
        const rst_lane share = plans[i].share;
        if (results.floats)
            results.floats[i] =
                rst_lane4_multiply(sums[i].floats, (rst_lane4){share, share, share, share});
        for (int32_t k = i; results.colors && k < end; k += RST_BATCH_VECTORS)
            results.colors[k] = (rst_lane_color){mean_of_pair(&sums[k], 0, share),
                                                 mean_of_pair(&sums[k], 1, share)};
    }
}

RST_INLINE void add_taps(const subset *part, const taps *plans, int32_t tap, rsti_results results,
                         tap_sum *restrict sums, bool first)
{
    const int32_t count = part->lookup.count, end = end_of_results(&part->lookup);
    for (int32_t k = 0; k < count; k++) {
        const int32_t i = part->vectors[k];
        const rst_mask counted = plans[i].count > (float)tap;
        if (results.floats) add_floats(&sums[i].floats, results.floats[k], counted, first);
        for (int32_t start = 0; results.colors && start < end; start += RST_BATCH_VECTORS)
            add_color(&sums[start + i], results.colors[start + k], counted, first);
    }
}

// Takes the taps in rounds: each round has one tap of every vector that still has one.
static void filter_taps(const leveled *chosen, const taps *plans, rsti_results results)
{
    const rsti_lookup *lookup = &chosen->lookup;
    tap_sum sums[MOST_RESULTS];
    uint64_t left = UINT64_MAX >> (64 - lookup->count);
    for (int32_t tap = 0; left; tap++) {
        subset part;
        rst_lane2 places[RST_BATCH_VECTORS];
        rst_lane_int weights[RST_BATCH_VECTORS];
        int32_t count = 0;
        for (uint64_t bits = left; bits; bits &= bits - 1, count++) {
            const int32_t i = part.vectors[count] = __builtin_ctzll(bits);
            const rst_lane steps = (float)tap + 0.5f - plans[i].count * 0.5f;
            places[count] = (rst_lane2){lookup->uv[i].x + plans[i].step.x * steps,
                                        lookup->uv[i].y + plans[i].step.y * steps};
            part.levels[count] = chosen->levels[i];
            weights[count] = chosen->weights[i] & (plans[i].count > (float)tap);
            left ^= (uint64_t)!rst_mask_any(plans[i].count > (float)(tap + 1)) << i;
        }
        gather_subset(&part, lookup, count);
        part.lookup.uv = places;
        filter_levels(&part.lookup, weights, results);
        if (tap == 0)
            add_taps(&part, plans, tap, results, sums, true);
        else
            add_taps(&part, plans, tap, results, sums, false);
    }
    store_means(lookup, plans, sums, results);
}

static void sample_anisotropic(const rsti_lookup *lookup, const rst_lane2 *ddx,
                               const rst_lane2 *ddy, rsti_results wanted)
{
    taps plans[RST_BATCH_VECTORS];
    rst_lane footprints[RST_BATCH_VECTORS];
    rst_mask spread = {0};
    for (int32_t i = 0; i < lookup->count; i++) {
        plans[i] = plan_taps(lookup->texture, ddx[i], ddy[i], &footprints[i]);
        spread |= plans[i].count > 1;
    }
    leveled chosen;
    choose_levels(&chosen, lookup, footprints, SQUARED_TEXELS);
    rsti_result_room room;
    const rsti_results results = rsti_native_results(lookup->texture->texels, wanted, &room);
    if (rst_mask_any(spread))
        filter_taps(&chosen, plans, results);
    else
        filter_levels(&chosen.lookup, chosen.weights, results);
    rsti_deliver(wanted, results, lookup->count);
}

void rsti_sample_gradients(const rsti_lookup *lookup, const rst_lane2 *ddx, const rst_lane2 *ddy,
                           rsti_results results)
{
    if (lookup->texture->sampler.anisotropy > 1) {
        sample_anisotropic(lookup, ddx, ddy, results);
        return;
    }
    rst_lane footprints[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < lookup->count; i++)
        footprints[i] = rsti_footprint(lookup->texture, ddx[i], ddy[i]);
    rsti_sample_footprints(lookup, footprints, results);
}
