// Filters textures of floats and of halves.
//
// A texel of four channels fills four lanes as it lies in memory. So texels are filtered in that
// form, with each weight spread over four lanes, and only the results are transposed: `rows[k]`
// holds pixels k, k + 4, k + 8 ...
#include "filter.h"
#include "raster/pixels.h"

RST_INLINE rst_lane4 transposed(rst_lane_int rows[4])
{
    rst_lane_int_transpose(rows);
    return (rst_lane4){(rst_lane)rows[0], (rst_lane)rows[1], (rst_lane)rows[2], (rst_lane)rows[3]};
}

RST_INLINE void spread_weights(rst_lane_int rows[4], rst_lane_int weights, int index)
{
    rows[0] = rows[1] = rows[2] = rows[3] = (rst_lane_int)rsti_weight_as_float(weights, index);
    rst_lane_int_transpose(rows);
}

// The texels at `offsets[0]`, `offsets[4]` ...
RST_INLINE rst_lane load_row(const uint8_t *texels, const uint32_t *offsets, bool halves)
{
    if (halves) return rsti_halves_widen(rsti_halves_gather(texels, offsets));
#define AT_OFFSET(i) rsti_quad_load(texels + offsets[i] * sizeof(rsti_quad))
    return (rst_lane)RSTI_JOIN(AT_OFFSET, 0, 4);
#undef AT_OFFSET
}

// Filtering with no weight may turn -0 into 0, so both ways of reading add 0, which always does.
RST_INLINE void read_nearest_as(const rsti_places *found, int32_t count,
                                rst_lane4 *restrict results, bool halves)
{
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int rows[4];
        RSTI_UNROLL
        for (int k = 0; k < 4; k++)
            rows[k] =
                (rst_lane_int)(load_row(found->texels, found->offsets + i * RST_LANES + k, halves) +
                               0);
        results[i] = transposed(rows);
    }
}

// Mixes corner 0 with 1 and 2 with 3, and then the two results. Unless `careful`, it counts only
// where it is finite, and is then the same.
RST_INLINE rst_lane mix_square(const rst_lane corners[4], rst_lane first, rst_lane second,
                               bool careful)
{
    if (careful)
        return rsti_mix(rsti_mix(corners[0], corners[1], first),
                        rsti_mix(corners[2], corners[3], first), second) +
               0;
    return rst_lane_lerp(rst_lane_lerp(corners[0], corners[1], first),
                         rst_lane_lerp(corners[2], corners[3], first), second) +
           0;
}

// A texel and the one to its right are eight channels in a row, which one load can fetch. So each
// pixel's two rows are mixed first. This gives the left and right of pixels 0, 4, 8 ...
RST_INLINE rst_lane2 mix_rows(const uint8_t *texels, const uint32_t *offsets, const float *down,
                              bool halves)
{
    const size_t size = halves ? 8 : 16;
    rsti_eight pairs[RST_LANES / 4];
    RSTI_UNROLL
    for (int k = 0; k < RST_LANES; k += 4) {
        const uint8_t *corner = texels + offsets[k] * size;
        rsti_eight upper, lower;
        rsti_eight_load(&upper, corner, halves);
        rsti_eight_load(&lower, corner + RSTI_STRIP_PITCH * size, halves);
        pairs[k / 4] = upper + (lower - upper) * down[k];
    }
#if RST_LANES == 8
    return (rst_lane2){_mm256_permute2f128_ps(pairs[0], pairs[1], 0x20),
                       _mm256_permute2f128_ps(pairs[0], pairs[1], 0x31)};
#else
#define QUAD(i) rsti_quad_load((const rsti_quad *)pairs + (i))
    return (rst_lane2){(rst_lane)RSTI_JOIN(QUAD, 0, 2), (rst_lane)RSTI_JOIN(QUAD, 1, 2)};
#undef QUAD
#endif
}

// False if some result may not be finite.
RST_INLINE bool read_quickly(const rsti_places *found, int32_t count, rst_lane4 *restrict results,
                             bool halves)
{
    const uint8_t *texels = found->texels;
    _Alignas(64) float down[RST_BATCH_VECTORS * RST_LANES];
    for (int32_t i = 0; i < count; i++)
        rst_lane_store(down + i * RST_LANES, rsti_weight_as_float(found->weights[i], 1));
    // They stay zeros until they meet what is not finite. The adders have enough to do.
    rst_lane zeros[2] = {{0}, {0}};
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int across[4], rows[4];
        spread_weights(across, found->weights[i], 0);
        RSTI_UNROLL
        for (int k = 0; k < 4; k++) {
            const int32_t pixel = i * RST_LANES + k;
            const rst_lane2 sides = mix_rows(texels, found->offsets + pixel, down + pixel, halves);
            const rst_lane mixed = rst_lane_lerp(sides.x, sides.y, (rst_lane)across[k]);
            rows[k] = (rst_lane_int)(mixed + 0);
            zeros[k % 2] *= mixed;
        }
        results[i] = transposed(rows);
    }
    return rst_mask_all(zeros[0] == zeros[1]);
}

static void read_carefully(const rsti_places *found, int32_t count, rst_lane4 *results, bool halves)
{
    const size_t size = halves ? 8 : 16;
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int across[4], down[4], rows[4];
        spread_weights(across, found->weights[i], 0);
        spread_weights(down, found->weights[i], 1);
        for (int k = 0; k < 4; k++) {
            rst_lane corners[4];
            for (size_t n = 0; n < 4; n++)
                corners[n] = load_row(found->texels + (n % 2 * RSTI_STRIP_PITCH + n / 2) * size,
                                      found->offsets + i * RST_LANES + k, halves);
            rows[k] =
                (rst_lane_int)mix_square(corners, (rst_lane)down[k], (rst_lane)across[k], true);
        }
        results[i] = transposed(rows);
    }
}

RST_INLINE void read_quads(const rsti_places *found, int32_t count, rst_lane4 *results, bool halves)
{
    if (found->centred)
        read_nearest_as(found, count, results, halves);
    else if (!read_quickly(found, count, results, halves))
        read_carefully(found, count, results, halves);
}

RST_INLINE rst_lane filter_single(const rsti_places *found, int32_t i)
{
    const uint32_t *offsets = found->offsets + i * RST_LANES;
    if (found->centred) return (rst_lane)rsti_load1((const uint32_t *)found->texels, offsets) + 0;
    rst_lane_int words[4];
    rsti_load_footprints(words, found->texels, offsets);
    const rst_lane corners[4] = {(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2],
                                 (rst_lane)words[3]};
    const rst_lane across = rsti_weight_as_float(found->weights[i], 0),
                   down = rsti_weight_as_float(found->weights[i], 1);
    const rst_lane quick = mix_square(corners, across, down, false);
    return rst_mask_all(quick * 0 == 0) ? quick : mix_square(corners, across, down, true);
}

void rsti_read_singles(const rsti_places *found, int32_t count, const rst_lane3 *references,
                       uint32_t comparison, rst_lane *values)
{
    for (int32_t i = 0; !references && i < count; i++)
        values[i] = filter_single(found, i);
    for (int32_t i = 0; references && i < count; i++) {
        rst_lane_int words[4];
        rsti_load_footprints(words, found->texels, found->offsets + i * RST_LANES);
        rst_lane passed[4];
        RSTI_UNROLL
        for (int k = 0; k < 4; k++)
            passed[k] = rsti_compare_texel(references[i].z, (rst_lane)words[k], comparison);
        values[i] = mix_square(passed, rsti_weight_as_float(found->weights[i], 0),
                               rsti_weight_as_float(found->weights[i], 1), false);
    }
}

void rsti_read_floats(const rsti_texels *texels, const rsti_places *found, int32_t count,
                      rst_lane4 *results)
{
    if (texels->format == RST_R32F) {
        const bool grey = texels->info.format == RST_TEXTURE_DEPTH;
        for (int32_t i = 0; i < count; i++) {
            const rst_lane value = filter_single(found, i);
            results[i] = grey ? (rst_lane4){value, value, value, rst_lane_splat(1)}
                              : rsti_color_from_red(value);
        }
    } else if (texels->format == RST_RGBA16F) {
        read_quads(found, count, results, true);
    } else {
        read_quads(found, count, results, false);
    }
}
