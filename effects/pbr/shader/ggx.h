// The microfacet reflection that the base and the clear coat share.
#ifndef EFFECTS_PBR_SHADER_GGX_H
#define EFFECTS_PBR_SHADER_GGX_H

#include "arithmetic.h"
#include "effects/pbr/albedo_tables.h"
#include "math/lane_moves.h"

/// A perfect mirror would show a punctual light in no pixel at all.
#define SMOOTHEST_HIGHLIGHT 0.0025f

RST_INLINE rst_lane facing_of(rst_lane3 normal, rst_lane3 to_eye)
{
    return rst_lane_clamp(rst_lane_abs(rst_lane3_dot(normal, to_eye)), 1e-4f, 1);
}

/// The share of the way from the reflectance head-on to that at grazing angles.
RST_INLINE rst_lane schlick(rst_lane cosine)
{
    const rst_lane x = 1 - rst_lane_saturate(cosine), x2 = x * x;
    return x2 * x2 * x;
}

/// The specular BRDF of glTF 2.0's appendix B, times pi and the cosine of incidence.
RST_INLINE rst_lane ggx(rst_lane3 normal, rst_lane3 half, rst_lane facing, rst_lane incidence,
                        rst_lane alpha)
{
    alpha = at_least(alpha, SMOOTHEST_HIGHLIGHT);
    const rst_lane alpha2 = alpha * alpha;
    // The cross product gives the sine without the cancellation in 1 - cos^2.
    const rst_lane3 sine = rst_lane3_cross(normal, half);
    const rst_lane spread = alpha2 + (1 - alpha2) * rst_lane3_dot(sine, sine);
    const rst_lane masking =
        (incidence + rst_lane_sqrt(alpha2 + (1 - alpha2) * incidence * incidence)) *
        (facing + rst_lane_sqrt(alpha2 + (1 - alpha2) * facing * facing));
    return incidence * alpha2 / (spread * spread * masking);
}

/// A rough surface reflects more from around its normal than from the mirror direction.
RST_INLINE rst_lane3 middle_of_reflection(rst_lane3 normal, rst_lane3 to_eye, rst_lane facing,
                                          rst_lane alpha)
{
    const rst_lane3 mirror =
        rst_lane3_subtract(rst_lane3_multiply_scalar(normal, 2 * facing), to_eye);
    return rst_lane3_normalize(rst_lane3_lerp(mirror, normal, alpha));
}

// ---- Under even light -------------------------------------------------------------------------

RST_INLINE rst_lane2 mix_albedos(rst_lane_int left, rst_lane_int right, rst_lane across)
{
    const rst_lane_int left_high = (rst_lane_int)((rst_lane_uint)left >> 16),
                       right_high = (rst_lane_int)((rst_lane_uint)right >> 16);
    return (rst_lane2){
        rst_lane_lerp(rst_lane_from_int(left & 0xFFFF), rst_lane_from_int(right & 0xFFFF), across),
        rst_lane_lerp(rst_lane_from_int(left_high), rst_lane_from_int(right_high), across)};
}

// For 16 lanes: two vectors hold a row.
RST_INLINE rst_lane_int pick_albedos(const uint32_t *row, rst_lane_int columns)
{
    enum { SECOND = RSTI_ALBEDO_COLUMNS - 16 };
    const float *words = (const float *)row;
    return (rst_lane_int)rst_lane_select(columns < 16, rsti_lane_pick(words, columns),
                                         rsti_lane_pick(words + SECOND, columns - SECOND));
}

/// A place in one of albedo_tables.h.
typedef struct albedo_place {
    uint32_t offsets[RST_LANES];
    rst_lane across, down;
} albedo_place;

RST_INLINE void find_albedo(albedo_place *place, rst_lane facing, rst_lane roughness)
{
    const rst_lane x = rst_lane_saturate(rst_lane_sqrt(facing)) * (RSTI_ALBEDO_COLUMNS - 1.0001f);
    const rst_lane y = rst_lane_saturate(roughness) * (RSTI_ALBEDO_ROWS - 1.0001f);
    const rst_lane column = rst_lane_floor(x), row = rst_lane_floor(y);
    rst_lane_int_store(
        place->offsets,
        __builtin_convertvector(row * (float)RSTI_ALBEDO_COLUMNS + column, rst_lane_int));
    place->across = x - column, place->down = y - row;
}

/// The table's low (x) and high (y) halves, interpolated.
RST_INLINE rst_lane2 read_albedo(const uint32_t *table, const albedo_place *place)
{
    rst_lane_int words[4];
    const uint32_t start = place->offsets[0] / RSTI_ALBEDO_COLUMNS * RSTI_ALBEDO_COLUMNS;
    const rst_lane_int columns = rst_lane_int_load(place->offsets) - (int32_t)start;
    // Neighbours are mostly about as rough.
    const bool one_row =
        rst_mask_all((rst_lane_uint)columns < RSTI_ALBEDO_COLUMNS) && RST_LANES == 16;
#pragma GCC unroll 2
    for (int k = 0; k < 4; k += 2, table += RSTI_ALBEDO_COLUMNS) {
        if (one_row) {
            words[k] = pick_albedos(table + start, columns);
            words[k + 1] = pick_albedos(table + start, columns + 1);
        } else {
            rsti_load2(&words[k], &words[k + 1], table, place->offsets, sizeof *table);
        }
    }
    const rst_lane2 low = mix_albedos(words[0], words[1], place->across),
                    high = mix_albedos(words[2], words[3], place->across);
    return (rst_lane2){rst_lane_lerp(low.x, high.x, place->down) * (1.0f / 65535),
                       rst_lane_lerp(low.y, high.y, place->down) * (1.0f / 65535)};
}

RST_INLINE rst_lane2 look_up_albedo(const uint32_t *table, rst_lane facing, rst_lane roughness)
{
    albedo_place place;
    find_albedo(&place, facing, roughness);
    return read_albedo(table, &place);
}

/// The shares of even light that leave after one bounce among the microfacets, and after more.
typedef struct albedo {
    rst_lane3 once, again;
} albedo;

// Of what a bounce does not let out, each further one keeps the mean Fresnel factor: a geometric
// series (Fdez-Aguera, JCGT 8(1), 2019). So no roughness loses energy.
RST_INLINE rst_lane further_bounces(rst_lane head_on, rst_lane grazing, rst_lane2 table)
{
    const rst_lane kept = (head_on + (grazing - head_on) * (1.0f / 21)) * (1 - table.x - table.y);
    return kept / (1 - kept);
}

/// `table` is from rsti_ggx_albedo.
RST_INLINE albedo ggx_albedo(rst_lane3 head_on, rst_lane grazing, rst_lane2 table)
{
    const rst_lane3 once = rst_lane3_add_scaled(grey(grazing * table.y), head_on, table.x);
    return (albedo){once,
                    {once.x * further_bounces(head_on.x, grazing, table),
                     once.y * further_bounces(head_on.y, grazing, table),
                     once.z * further_bounces(head_on.z, grazing, table)}};
}

#endif
