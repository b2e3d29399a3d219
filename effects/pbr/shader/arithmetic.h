// Small sums that every part of the shader needs.
#ifndef EFFECTS_PBR_SHADER_ARITHMETIC_H
#define EFFECTS_PBR_SHADER_ARITHMETIC_H

#include <rastrum/lane.h>

RST_INLINE rst_lane3 grey(rst_lane value)
{
    return (rst_lane3){value, value, value};
}

RST_INLINE rst_lane at_least(rst_lane x, float low)
{
    return rst_lane_max(x, rst_lane_splat(low));
}

RST_INLINE rst_lane at_most(rst_lane x, float high)
{
    return rst_lane_min(x, rst_lane_splat(high));
}

RST_INLINE rst_lane brightest_of(rst_lane3 color)
{
    return rst_lane_max(rst_lane_max(color.x, color.y), color.z);
}

/// NaN gives 0.
RST_INLINE rst_lane3 color_up_to(rst_lane3 color, float high)
{
    return (rst_lane3){rst_lane_clamp(color.x, 0, high), rst_lane_clamp(color.y, 0, high),
                       rst_lane_clamp(color.z, 0, high)};
}

RST_INLINE rst_lane3 tinted(rst_lane3 color, rst_vec3 tint)
{
    return rst_lane3_multiply(color, rst_lane3_splat(tint));
}

/// `sum + a * b`
RST_INLINE rst_lane3 add_product(rst_lane3 sum, rst_lane3 a, rst_lane3 b)
{
    return rst_lane3_add(sum, rst_lane3_multiply(a, b));
}

RST_INLINE rst_lane3 opposite(rst_lane3 v)
{
    return (rst_lane3){-v.x, -v.y, -v.z};
}

RST_INLINE rst_lane dot_with(rst_lane3 v, rst_vec3 axis)
{
    return rst_lane3_dot(v, rst_lane3_splat(axis));
}

RST_INLINE rst_lane3 multiply_by_rows(rst_lane3 v, const rst_vec3 rows[3])
{
    return (rst_lane3){dot_with(v, rows[0]), dot_with(v, rows[1]), dot_with(v, rows[2])};
}

RST_INLINE rst_mask is_unit(rst_lane3 normalized)
{
    return rst_lane3_dot(normalized, normalized) > 0.5f;
}

#endif
