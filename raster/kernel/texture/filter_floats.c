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

// 16 bytes from the texels at `offsets[0]`, `offsets[4]` ...
RST_INLINE rst_lane_int load_row(const uint8_t *texels, const uint32_t *offsets, size_t size)
{
#define AT_OFFSET(i) rsti_quad_load(texels + offsets[i] * size)
    return RSTI_JOIN(AT_OFFSET, 0, 4);
#undef AT_OFFSET
}

// A texel, and the one to its right.
RST_INLINE rst_lane2 load_pair(const uint8_t *texels, const uint32_t *offsets, bool halves)
{
    if (halves) return rsti_halves_unpack_quads(load_row(texels, offsets, 8));
    return (rst_lane2){(rst_lane)load_row(texels, offsets, 16),
                       (rst_lane)load_row(texels + 16, offsets, 16)};
}

// A half has 11 bits and a weight 8, so their products are exact and equal ends need no test.
RST_INLINE rst_lane mix(rst_lane a, rst_lane b, rst_lane weight, bool halves)
{
    if (!halves) return rsti_mix(a, b, weight);
    return rst_lane_select(weight == 0, a, a * (1 - weight) + b * weight);
}

RST_INLINE void read_nearest_as(const rsti_places *found, int32_t count,
                                rst_lane4 *restrict results, bool halves)
{
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int rows[4];
        RSTI_UNROLL
        for (int k = 0; k < 4; k++)
            rows[k] =
                (rst_lane_int)load_pair(found->texels, found->offsets + i * RST_LANES + k, halves)
                    .x;
        results[i] = transposed(rows);
    }
}

RST_INLINE void read_linear_as(const rsti_places *found, int32_t count, rst_lane4 *restrict results,
                               bool halves)
{
    const uint8_t *upper = found->texels, *lower = upper + RSTI_STRIP_PITCH * (halves ? 8 : 16);
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int across[4], down[4], rows[4];
        spread_weights(across, found->weights[i], 0);
        spread_weights(down, found->weights[i], 1);
        RSTI_UNROLL
        for (int k = 0; k < 4; k++) {
            const uint32_t *offsets = found->offsets + i * RST_LANES + k;
            const rst_lane2 top = load_pair(upper, offsets, halves),
                            bottom = load_pair(lower, offsets, halves);
            rows[k] = (rst_lane_int)mix(mix(top.x, top.y, (rst_lane)across[k], halves),
                                        mix(bottom.x, bottom.y, (rst_lane)across[k], halves),
                                        (rst_lane)down[k], halves);
        }
        results[i] = transposed(rows);
    }
}

RST_INLINE rst_lane filter_single(const rsti_places *found, int32_t i)
{
    const uint32_t *offsets = found->offsets + i * RST_LANES;
    if (found->centred) return (rst_lane)rsti_load1((const uint32_t *)found->texels, offsets);
    rst_lane_int words[4];
    rsti_load_footprints(words, found->texels, offsets);
    const rst_lane across = rsti_weight_as_float(found->weights[i], 0);
    return rsti_mix(rsti_mix((rst_lane)words[0], (rst_lane)words[1], across),
                    rsti_mix((rst_lane)words[2], (rst_lane)words[3], across),
                    rsti_weight_as_float(found->weights[i], 1));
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
        const rst_lane across = rsti_weight_as_float(found->weights[i], 0);
        values[i] = rst_lane_lerp(rst_lane_lerp(passed[0], passed[1], across),
                                  rst_lane_lerp(passed[2], passed[3], across),
                                  rsti_weight_as_float(found->weights[i], 1));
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
        if (found->centred)
            read_nearest_as(found, count, results, true);
        else
            read_linear_as(found, count, results, true);
    } else if (found->centred) {
        read_nearest_as(found, count, results, false);
    } else {
        read_linear_as(found, count, results, false);
    }
}
