// Reads an environment's levels.
#ifndef EFFECTS_PBR_SHADER_PANORAMA_H
#define EFFECTS_PBR_SHADER_PANORAMA_H

#include "arithmetic.h"
#include "effects/pbr/environment/levels.h"
#include "math/lane_moves.h"

// Where a unit direction lies in the picture, from 0 to 1. The polynomials are 4.4.45 and 4.4.47 of
// Abramowitz and Stegun, good to a twentieth of the finest texel.
RST_INLINE rst_lane2 panorama_place(rst_lane3 d)
{
    const rst_lane x = rst_lane_abs(d.x), y = at_most(rst_lane_abs(d.y), 1), z = rst_lane_abs(d.z);
    const rst_lane t = rst_lane_min(x, z) / at_least(rst_lane_max(x, z), 1e-20f), t2 = t * t;
    rst_lane turn =
        t *
        (0.999866f + t2 * (-0.3302995f + t2 * (0.180141f + t2 * (-0.085133f + t2 * 0.0208351f)))) *
        0.159154943f;
    turn = rst_lane_select(z > x, 0.25f - turn, turn);
    turn = rst_lane_select(d.x < 0, 0.5f - turn, turn);
    const rst_lane from_pole = rst_lane_sqrt(1 - y) * 0.318309886f *
                               (1.5707288f + y * (-0.2121144f + y * (0.074261f - y * 0.0187293f)));
    return (rst_lane2){rst_lane_saturate(0.5f + rst_lane_select(d.z < 0, -turn, turn)),
                       rst_lane_select(d.y < 0, 1 - from_pole, from_pole)};
}

RST_INLINE rst_lane3 unpack_radiance(rst_lane_int red, rst_lane_int green)
{
    const rst_lane_uint blue = (rst_lane_uint)red << 21 | ((rst_lane_uint)green & 0x7FF) << 10;
    return (rst_lane3){(rst_lane)red, (rst_lane)green, (rst_lane)blue};
}

RST_INLINE rst_lane3 panorama_row(const rst_environment *environment, rst_lane index,
                                  rst_lane across)
{
    uint32_t offsets[RST_LANES];
    rst_lane_int_store(offsets, __builtin_convertvector(index, rst_lane_int) *
                                    (int32_t)sizeof(rsti_radiance));
    rst_lane_int words[4];
    rst_lane_int_gather(words, environment->texels, offsets);
    return rst_lane3_lerp(unpack_radiance(words[0], words[1]), unpack_radiance(words[2], words[3]),
                          across);
}

RST_INLINE rst_lane3 panorama_level(const rst_environment *environment, rst_lane2 place,
                                    rst_lane_int level)
{
    const rst_lane width = rsti_lane_pick16(environment->widths, level);
    const rst_lane x = place.x * width + 0.5f;
    const rst_lane y = place.y * rsti_lane_pick16(environment->heights, level) + 0.5f;
    const rst_lane column = rst_lane_floor(x), row = rst_lane_floor(y), stride = width + 2;
    const rst_lane index = rsti_lane_pick16(environment->starts, level) + row * stride + column;
    return rst_lane3_lerp(panorama_row(environment, index, x - column),
                          panorama_row(environment, index + stride, x - column), y - row);
}

RST_INLINE rst_lane3 panorama_blurred(const rst_environment *environment, rst_lane2 place,
                                      rst_lane alpha)
{
    // Each level halves alpha, so a float's exponent names it and its fraction leads to the next.
    const float finest = 1.0f / (1 << (RSTI_BLURRED_LEVELS - 1));
    alpha = rst_lane_clamp(alpha, 0, 0.99999f);
    const rst_mask sharp = alpha < finest;
    const rst_lane_int bits = (rst_lane_int)alpha;
    const rst_lane_int level =
        rst_lane_int_select(sharp, rst_lane_int_splat(RSTI_SHARP_LEVEL), 127 - (bits >> 23));
    const rst_lane amount = rst_lane_select(sharp, alpha * (1 / finest),
                                            (rst_lane)((bits & 0x7FFFFF) | 0x3F800000) - 1);
    return rst_lane3_lerp(panorama_level(environment, place, level),
                          panorama_level(environment, place, level - 1), amount);
}

#endif
