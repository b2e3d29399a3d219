#include "kernels.h"

#include "convolve.h"
#include "math/lane_moves.h"

#include <string.h>

enum { TEXELS_PER_VECTOR = RST_LANES / 4 };

static bool add_row(rst_vec4 *sums, const rst_vec4 *row, int32_t count, float weight)
{
    // Sums of the brightest values over a whole picture stay far from overflow.
    const float brightest = 1e12f;
    rst_mask finite = rst_lane_int_splat(-1);
    for (int32_t x = 0; x < count; x += TEXELS_PER_VECTOR) {
        const rst_lane value = rst_lane_load(&row[x].x);
        finite &= rst_lane_abs(value) <= 0x1.fffffep127f;
        rst_lane_store(&sums[x].x,
                       rst_lane_load(&sums[x].x) + rst_lane_clamp(value, 0, brightest) * weight);
    }
    return rst_mask_all(finite);
}

static void pack_row(rsti_radiance *texels, const rst_vec4 *row, int32_t count)
{
    for (int32_t x = 0; x < count; x += RST_LANES) {
        rst_lane_int sums[4];
        rsti_load4_strided(sums, row + x, sizeof *row);
        const rst_lane scale = 1 / (rst_lane)sums[3];
        rst_lane_uint bits[3];
        // Nothing is so dark that the noise in its low bits could make it a slow subnormal.
        for (int c = 0; c < 3; c++)
            bits[c] =
                (rst_lane_uint)rst_lane_max((rst_lane)sums[c] * scale, rst_lane_splat(1e-12f));
        const rst_lane_uint red = (bits[0] & ~0x7FFu) | bits[2] >> 21;
        const rst_lane_uint green = (bits[1] & ~0x7FFu) | (bits[2] >> 10 & 0x7FF);
        rsti_radiance packed[RST_LANES];
        for (int i = 0; i < RST_LANES; i++)
            packed[i] = (rsti_radiance){red[i], green[i]};
        if (count - x >= RST_LANES)
            memcpy(texels + x, packed, sizeof packed);
        else
            memcpy(texels + x, packed, (size_t)(count - x) * sizeof *packed);
    }
}

// The GGX distribution at half the angle, times the cosine, apart from a constant factor. Within
// `cut` of the axis it is replaced by its tangent there.
RST_INLINE rst_lane blunted_lobe(float alpha, float cut, rst_lane versine)
{
    const float peak = alpha * alpha, rise = (1 - peak) / 2;
    const rst_lane at = rst_lane_max(versine, rst_lane_splat(cut));
    const rst_lane inverse = 1 / (peak + rise * at), cosine = rst_lane_saturate(1 - at);
    return inverse * inverse * (cosine + (at - versine) * (1 + 2 * rise * cosine * inverse));
}

static void convolve_row(const rsti_band *band, const rsti_row_pair *rows)
{
    const float reach = band->outer > 0 ? band->outer : 1;
    const int32_t half = rows->width / 2;
    int32_t taps = 0;
    while (taps <= half && rows->nearest + rows->spread * rows->versines[taps] < reach)
        taps++;
    if (taps == 0) return;

    float weights[RSTI_FINEST_GRID / 2 + RSTI_ROW_STEP];
    for (int32_t i = 0; i < taps; i += RST_LANES) {
        const rst_lane versine = rows->nearest + rows->spread * rst_lane_load(rows->versines + i);
        rst_lane weight = blunted_lobe(band->alpha, band->inner, versine);
        if (band->outer > 0) weight -= blunted_lobe(band->alpha, band->outer, versine);
        rst_lane_store(weights + i, weight);
    }
    // A tap takes a texel on either side, and for these two that is the same texel twice.
    weights[0] /= 2;
    if (taps > half) weights[half] /= 2;

    enum { VECTORS = 8 };
    for (int32_t x = 0; x < rows->width; x += VECTORS * TEXELS_PER_VECTOR) {
        float *place = &rows->sums[x].x;
        rst_lane sums[VECTORS];
#pragma GCC unroll 8
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            sums[v] = rst_lane_load(place + v * RST_LANES);
        for (int32_t i = 0; i < taps; i++) {
            const float *left = &rows->source[x - i].x, *right = &rows->source[x + i].x;
#pragma GCC unroll 8
            for (ptrdiff_t v = 0; v < VECTORS; v++)
                sums[v] +=
                    (rst_lane_load(left + v * RST_LANES) + rst_lane_load(right + v * RST_LANES)) *
                    weights[i];
        }
#pragma GCC unroll 8
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            rst_lane_store(place + v * RST_LANES, sums[v]);
    }
}

const rsti_environment_kernels RST_VARIANT(rsti_environment_kernels) = {add_row, pack_row,
                                                                        convolve_row};
RST_VARIANT_TABLE(rsti_environment_kernels, rsti_environment_variants, rsti_environment_kernels);
