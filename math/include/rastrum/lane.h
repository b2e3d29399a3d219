/// Arithmetic on RST_LANES values at once, for shaders and kernels. It needs GCC or Clang.
/// Every function gives the same bits on every instruction set, NaN payloads apart.
#ifndef RASTRUM_LANE_H
#define RASTRUM_LANE_H

#include <rastrum/lane_native.h>
#include <rastrum/types.h>

// {1, 0.5f, 0} would fill the first lanes of x, not x, y and z: use rst_lane3_splat.
#pragma GCC diagnostic error "-Wmissing-braces"

// ---- One source, several instruction sets -----------------------------------------------------

#ifndef RST_VARIANT_COUNT
#define RST_VARIANT_COUNT 1
#endif

/// One token from two. Passed on by another macro, the arguments are expanded first.
#define RST_PASTE(first, second) first##second

/// `name` with this build's suffix.
#if RST_LANES == 16
#define RST_VARIANT(name) RST_PASTE(name, _x16)
#elif RST_LANES == 8
#define RST_VARIANT(name) RST_PASTE(name, _x8)
#else
#define RST_VARIANT(name) RST_PASTE(name, _x4)
#endif

/// For the baseline build: `extern const type RST_VARIANT_NAMES(name);` declares every build's
/// object, and RST_VARIANT_ADDRESSES(name) fills a table of RST_ISA_COUNT pointers to them.
#if RST_VARIANT_COUNT == 3
#define RST_VARIANT_NAMES(name) name##_x4, name##_x8, name##_x16
#define RST_VARIANT_ADDRESSES(name) &name##_x4, &name##_x8, &name##_x16
#else
#define RST_VARIANT_NAMES(name) name##_x4
#define RST_VARIANT_ADDRESSES(name) &name##_x4
#endif

/// Defines `const type *const table[RST_ISA_COUNT]`, which points to each build's
/// `const type RST_VARIANT(name)`. Write it once, after that object. It needs <rastrum/cpu.h>.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-redundant-declaration)
#if RST_LANES == 4
#define RST_VARIANT_TABLE(type, table, name)   \
    extern const type RST_VARIANT_NAMES(name); \
    const type *const table[RST_ISA_COUNT] = {RST_VARIANT_ADDRESSES(name)}
#else
#define RST_VARIANT_TABLE(type, table, name) _Static_assert(true, #table)
#endif
// NOLINTEND(bugprone-macro-parentheses,readability-redundant-declaration)

// ---- Scalars ----------------------------------------------------------------------------------

RST_INLINE rst_lane rst_lane_load(const float *values)
{
    return (rst_lane)rst_lane_int_load(values);
}

RST_INLINE void rst_lane_store(float *places, rst_lane value)
{
    rst_lane_int_store(places, (rst_lane_int)value);
}

/// For skipping work. The shortcut must not change any lane, or pixels would depend on the width.
RST_INLINE bool rst_mask_any(rst_mask mask)
{
    return rst_mask_bits(mask) != 0;
}

RST_INLINE bool rst_mask_all(rst_mask mask)
{
    return rst_mask_bits(mask) == RST_ALL_LANES;
}

/// `x` where the mask holds, otherwise 0.
RST_INLINE rst_lane rst_lane_keep(rst_mask mask, rst_lane x)
{
    return (rst_lane)(mask & (rst_mask)x);
}

/// NaN gives `low`.
RST_INLINE rst_lane rst_lane_clamp(rst_lane x, float low, float high)
{
    return rst_lane_min(rst_lane_max(x, rst_lane_splat(low)), rst_lane_splat(high));
}

/// Clamps to 0..1. NaN gives 0.
RST_INLINE rst_lane rst_lane_saturate(rst_lane x)
{
    return rst_lane_clamp(x, 0, 1);
}

/// Toward zero, saturating. NaN gives INT32_MIN.
RST_INLINE rst_lane_int rst_lane_to_int(rst_lane x)
{
    return __builtin_convertvector(rst_lane_clamp(x, -0x1p31f, 0x1.fffffep30f), rst_lane_int);
}

/// `x - floor(x)`, which rounds to 1 just below a whole number.
RST_INLINE rst_lane rst_lane_fract(rst_lane x)
{
    return x - rst_lane_floor(x);
}

RST_INLINE rst_lane rst_lane_lerp(rst_lane a, rst_lane b, rst_lane amount)
{
    return a + (b - a) * amount;
}

/// 0 up to `low`, 1 from `high`, and a cubic ease between.
RST_INLINE rst_lane rst_lane_smooth_step(rst_lane low, rst_lane high, rst_lane x)
{
    const rst_lane t = rst_lane_saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

/// Relative error under 2e-5. Anything below FLT_MIN, or NaN, gives -126.
RST_INLINE rst_lane rst_lane_log2(rst_lane x)
{
    // Splitting at the square root of a half keeps the error relative on both sides of 1.
    const int32_t root_half = 0x3F3504F3;
    const rst_lane_int bits = (rst_lane_int)rst_lane_max(x, rst_lane_splat(0x1p-126f)) - root_half;
    const rst_lane t = (rst_lane)((bits & 0x7FFFFF) + root_half) - 1, t2 = t * t;
    const rst_lane series =
        (1.44270293f - 0.721224985f * t) +
        t2 * ((0.479681379f - 0.365817249f * t) + t2 * (0.319696556f - 0.211598306f * t));
    return rst_lane_from_int(bits >> 23) + t * series;
}

/// Relative error under 4e-6. The argument is clamped to -125..127, NaN to -125.
RST_INLINE rst_lane rst_lane_exp2(rst_lane x)
{
    x = rst_lane_clamp(x, -125, 127);
    // The sum has no room for a fraction, so its low bits are x rounded to a whole number.
    const rst_lane whole = x + 0x1.8p23f, t = x - (whole - 0x1.8p23f);
    const rst_lane power =
        (1 + 0.693124422f * t) + t * t * (0.240241159f + t * (0.0559044745f + 0.00958111918f * t));
    return (rst_lane)((rst_lane_uint)power + ((rst_lane_uint)whole << 23));
}

/// For `x >= 0`, through rst_lane_log2 and rst_lane_exp2: a zero counts as FLT_MIN.
RST_INLINE rst_lane rst_lane_pow(rst_lane x, rst_lane exponent)
{
    return rst_lane_exp2(exponent * rst_lane_log2(x));
}

/// The sRGB curve of IEC 61966-2-1. Encoding clamps to 0..1 first, and NaN gives 0.
RST_INLINE rst_lane rst_lane_linear_to_srgb(rst_lane linear)
{
    linear = rst_lane_saturate(linear);
    // The power is smooth in the fourth root: this polynomial is within 1e-5, and exact at 1.
    const rst_lane t = rst_lane_sqrt(rst_lane_sqrt(linear)) - 1, t2 = t * t;
    const rst_lane curve = (1 + 1.75795887f * t) + t2 * ((0.579968164f - 0.0970149919f * t) -
                                                         t2 * (0.0462745824f + 0.06582595f * t));
    return rst_lane_select(linear > 0.0031308f, curve, linear * 12.92f);
}

RST_INLINE rst_lane rst_lane_srgb_to_linear(rst_lane encoded)
{
    const rst_lane curve = rst_lane_pow((encoded + 0.055f) * (1 / 1.055f), rst_lane_splat(2.4f));
    return rst_lane_select(encoded > 0.04045f, curve, encoded * (1 / 12.92f));
}

/// The sine of an angle in whole turns.
RST_INLINE rst_lane rst_lane_sin_turns(rst_lane turns)
{
    turns -= rst_lane_round(turns);
    const rst_lane x = rst_lane_max(rst_lane_min(turns, 0.5f - turns), -0.5f - turns), x2 = x * x;
    return x * (6.28318516f +
                x2 * (-41.3416553f + x2 * (81.6010221f + x2 * (-76.5502227f + x2 * 39.5402391f))));
}

/// Absolute error under 1e-6 + 2e-7 * |radians|.
RST_INLINE rst_lane rst_lane_sin(rst_lane radians)
{
    return rst_lane_sin_turns(radians * 0.159154943f);
}

RST_INLINE rst_lane rst_lane_cos(rst_lane radians)
{
    return rst_lane_sin_turns(radians * 0.159154943f + 0.25f);
}

// ---- Vectors ----------------------------------------------------------------------------------

typedef struct rst_lane2 {
    rst_lane x, y;
} rst_lane2;

typedef struct rst_lane3 {
    rst_lane x, y, z;
} rst_lane3;

/// As a colour: red, green, blue, alpha.
typedef struct rst_lane4 {
    rst_lane x, y, z, w;
} rst_lane4;

RST_INLINE rst_lane3 rst_lane3_splat(rst_vec3 v)
{
    return (rst_lane3){rst_lane_splat(v.x), rst_lane_splat(v.y), rst_lane_splat(v.z)};
}

RST_INLINE rst_lane4 rst_lane4_splat(rst_vec4 v)
{
    return (rst_lane4){rst_lane_splat(v.x), rst_lane_splat(v.y), rst_lane_splat(v.z),
                       rst_lane_splat(v.w)};
}

RST_INLINE rst_lane3 rst_lane4_xyz(rst_lane4 v)
{
    return (rst_lane3){v.x, v.y, v.z};
}

RST_INLINE rst_lane4 rst_lane4_from_lane3(rst_lane3 v, rst_lane w)
{
    return (rst_lane4){v.x, v.y, v.z, w};
}

/// These move vectors to and from consecutive varyings.
RST_INLINE rst_lane2 rst_lane2_load(const rst_lane *lanes)
{
    return (rst_lane2){lanes[0], lanes[1]};
}

RST_INLINE rst_lane3 rst_lane3_load(const rst_lane *lanes)
{
    return (rst_lane3){lanes[0], lanes[1], lanes[2]};
}

RST_INLINE rst_lane4 rst_lane4_load(const rst_lane *lanes)
{
    return (rst_lane4){lanes[0], lanes[1], lanes[2], lanes[3]};
}

RST_INLINE void rst_lane2_store(rst_lane *lanes, rst_lane2 v)
{
    lanes[0] = v.x, lanes[1] = v.y;
}

RST_INLINE void rst_lane3_store(rst_lane *lanes, rst_lane3 v)
{
    lanes[0] = v.x, lanes[1] = v.y, lanes[2] = v.z;
}

RST_INLINE void rst_lane4_store(rst_lane *lanes, rst_lane4 v)
{
    lanes[0] = v.x, lanes[1] = v.y, lanes[2] = v.z, lanes[3] = v.w;
}

RST_INLINE rst_lane3 rst_lane3_add(rst_lane3 a, rst_lane3 b)
{
    return (rst_lane3){a.x + b.x, a.y + b.y, a.z + b.z};
}

RST_INLINE rst_lane3 rst_lane3_subtract(rst_lane3 a, rst_lane3 b)
{
    return (rst_lane3){a.x - b.x, a.y - b.y, a.z - b.z};
}

RST_INLINE rst_lane3 rst_lane3_multiply(rst_lane3 a, rst_lane3 b)
{
    return (rst_lane3){a.x * b.x, a.y * b.y, a.z * b.z};
}

RST_INLINE rst_lane3 rst_lane3_multiply_scalar(rst_lane3 a, rst_lane factor)
{
    return (rst_lane3){a.x * factor, a.y * factor, a.z * factor};
}

/// `sum + v * factor`
RST_INLINE rst_lane3 rst_lane3_add_scaled(rst_lane3 sum, rst_lane3 v, rst_lane factor)
{
    return rst_lane3_add(sum, rst_lane3_multiply_scalar(v, factor));
}

RST_INLINE rst_lane4 rst_lane4_multiply(rst_lane4 a, rst_lane4 b)
{
    return (rst_lane4){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

RST_INLINE rst_lane3 rst_lane3_lerp(rst_lane3 a, rst_lane3 b, rst_lane amount)
{
    return rst_lane3_add(a, rst_lane3_multiply_scalar(rst_lane3_subtract(b, a), amount));
}

RST_INLINE rst_lane3 rst_lane3_select(rst_mask mask, rst_lane3 a, rst_lane3 b)
{
    return (rst_lane3){rst_lane_select(mask, a.x, b.x), rst_lane_select(mask, a.y, b.y),
                       rst_lane_select(mask, a.z, b.z)};
}

RST_INLINE rst_lane3 rst_lane3_saturate(rst_lane3 v)
{
    return (rst_lane3){rst_lane_saturate(v.x), rst_lane_saturate(v.y), rst_lane_saturate(v.z)};
}

RST_INLINE rst_lane rst_lane3_dot(rst_lane3 a, rst_lane3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

RST_INLINE rst_lane3 rst_lane3_cross(rst_lane3 a, rst_lane3 b)
{
    return (rst_lane3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

RST_INLINE rst_lane rst_lane3_length(rst_lane3 v)
{
    return rst_lane_sqrt(rst_lane3_dot(v, v));
}

/// A zero vector stays zero.
RST_INLINE rst_lane3 rst_lane3_normalize(rst_lane3 v)
{
    const rst_lane squared = rst_lane_max(rst_lane3_dot(v, v), rst_lane_splat(0x1p-126f));
    return rst_lane3_multiply_scalar(v, 1 / rst_lane_sqrt(squared));
}

/// One component of rst_lane3_transform_normal; column 3 gives W.
RST_INLINE rst_lane rst_lane3_dot_column(rst_lane3 v, const rst_mat4 *matrix, int column)
{
    return v.x * matrix->m[0][column] + v.y * matrix->m[1][column] + v.z * matrix->m[2][column];
}

/// A direction: the translation is left out.
RST_INLINE rst_lane3 rst_lane3_transform_normal(rst_lane3 v, const rst_mat4 *matrix)
{
    return (rst_lane3){rst_lane3_dot_column(v, matrix, 0), rst_lane3_dot_column(v, matrix, 1),
                       rst_lane3_dot_column(v, matrix, 2)};
}

/// A point, by an affine matrix.
RST_INLINE rst_lane3 rst_lane3_transform(rst_lane3 v, const rst_mat4 *matrix)
{
    const rst_lane3 turned = rst_lane3_transform_normal(v, matrix);
    return (rst_lane3){turned.x + matrix->m[3][0], turned.y + matrix->m[3][1],
                       turned.z + matrix->m[3][2]};
}

/// A point, keeping W.
RST_INLINE rst_lane4 rst_lane4_transform_lane3(rst_lane3 v, const rst_mat4 *matrix)
{
    return rst_lane4_from_lane3(rst_lane3_transform(v, matrix),
                                rst_lane3_dot_column(v, matrix, 3) + matrix->m[3][3]);
}

/// Reads the four floats at `table + 4 * index` in each lane, such as one row of a bone.
/// Indices are clamped to `count - 1`; `count` must not be zero.
RST_INLINE rst_lane4 rst_lane4_gather(const rst_vec4 *table, int32_t count, rst_lane_int index)
{
    index = rst_lane_int_min(rst_lane_int_max(index, rst_lane_int_splat(0)),
                             rst_lane_int_splat(count - 1));
    uint32_t offsets[RST_LANES];
    rst_lane_int_store(offsets, index << 4);
    rst_lane_int words[4];
    rst_lane_int_gather(words, table, offsets);
    return (rst_lane4){(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2],
                       (rst_lane)words[3]};
}

// ---- Colours in 16 bits -----------------------------------------------------------------------

/// Channels from 0 to 1 as 0 to RST_LANE_COLOR_ONE: a byte and eight bits of fraction. Samplers
/// give this and blending takes it, so a shader that only multiplies never needs floats.
typedef struct rst_lane_color {
    rst_lane_pair red_blue, green_alpha;
} rst_lane_color;

enum { RST_LANE_COLOR_ONE = 255 * 256 };

/// Clamps to 0..1. NaN gives 0.
RST_INLINE rst_lane_color rst_lane_color_pack(rst_lane4 color)
{
    const float one = RST_LANE_COLOR_ONE;
    return (rst_lane_color){rst_lane_pair_from_floats(color.x * one, color.z * one, one),
                            rst_lane_pair_from_floats(color.y * one, color.w * one, one)};
}

RST_INLINE rst_lane4 rst_lane_color_unpack(rst_lane_color color)
{
    const float unit = 1 / (float)RST_LANE_COLOR_ONE;
    const rst_lane_uint red_blue = (rst_lane_uint)color.red_blue;
    const rst_lane_uint green_alpha = (rst_lane_uint)color.green_alpha;
    return (rst_lane4){rst_lane_from_int((rst_lane_int)(red_blue & 0xFFFF)) * unit,
                       rst_lane_from_int((rst_lane_int)(green_alpha & 0xFFFF)) * unit,
                       rst_lane_from_int((rst_lane_int)(red_blue >> 16)) * unit,
                       rst_lane_from_int((rst_lane_int)(green_alpha >> 16)) * unit};
}

/// Alpha from 0 to RST_LANE_COLOR_ONE.
RST_INLINE rst_lane_int rst_lane_color_alpha(rst_lane_color color)
{
    return (rst_lane_int)((rst_lane_uint)color.green_alpha >> 16);
}

/// rst_lane_color_multiply for two of the channels.
RST_INLINE rst_lane_pair rst_lane_pair_multiply(rst_lane_pair a, rst_lane_pair b)
{
    return rst_lane_pair_multiply_high(a + 1, b + ((b + 255) >> 8));
}

/// The product, within 2 parts in RST_LANE_COLOR_ONE. It is exact where either is 0 or 1.
RST_INLINE rst_lane_color rst_lane_color_multiply(rst_lane_color a, rst_lane_color b)
{
    return (rst_lane_color){rst_lane_pair_multiply(a.red_blue, b.red_blue),
                            rst_lane_pair_multiply(a.green_alpha, b.green_alpha)};
}

#endif
