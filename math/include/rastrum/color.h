/// Colours of four bytes, and colour spaces. Channels clamp to their range, and NaN gives 0.
#ifndef RASTRUM_COLOR_H
#define RASTRUM_COLOR_H

#include <rastrum/color_names.h>
#include <rastrum/types.h>

RST_BEGIN_DECLS

/// Opaque.
RST_API rst_color rst_color_from_rgb(int32_t r, int32_t g, int32_t b);
/// The channels are taken as already premultiplied.
RST_API rst_color rst_color_from_rgba(int32_t r, int32_t g, int32_t b, int32_t a);
/// From 0..1, rounding to nearest.
RST_API rst_color rst_color_from_vec3(rst_vec3 rgb);
RST_API rst_color rst_color_from_vec4(rst_vec4 rgba);
RST_API rst_vec3 rst_color_to_vec3(rst_color color);
RST_API rst_vec4 rst_color_to_vec4(rst_color color);
/// 0xAABBGGRR.
RST_API rst_color rst_color_from_packed(uint32_t packed);
RST_API uint32_t rst_color_to_packed(rst_color color);

/// Multiplies by `a / 255`, rounding down as XNA does, and then clamps.
RST_API rst_color rst_color_from_non_premultiplied(int32_t r, int32_t g, int32_t b, int32_t a);
/// Rounds to nearest.
RST_API rst_color rst_color_from_non_premultiplied_vec4(rst_vec4 rgba);

/// `amount` is clamped to 0..1. Rounds down.
RST_API rst_color rst_color_lerp(rst_color a, rst_color b, float amount);
/// Scales all four channels, which fades a premultiplied colour. Rounds down.
RST_API rst_color rst_color_multiply(rst_color color, float factor);
RST_API bool rst_color_equals(rst_color a, rst_color b);

enum { RST_NAMED_COLOR_COUNT = 141 };

/// Ignores case, spaces, hyphens and underscores. An unknown name gives false and leaves `color`.
RST_API bool rst_color_from_name(const char *name, rst_color *color);
/// Lists the names, such as "CornflowerBlue". NULL past the last.
RST_API const char *rst_color_name(size_t index);

/// The sRGB curve of IEC 61966-2-1, on 0..1. It does not clamp, and NaN stays NaN.
RST_API float rst_srgb_to_linear(float encoded);
RST_API float rst_linear_to_srgb(float linear);

/// Matrices for rst_vec3_transform. Linear sRGB and CIE XYZ, where white (D65) has a Y of 1.
RST_API rst_mat4 rst_mat4_linear_srgb_to_xyz(void);
RST_API rst_mat4 rst_mat4_xyz_to_linear_srgb(void);

typedef enum rst_ycbcr_standard {
    RST_YCBCR_BT601, ///< As in JPEG.
    RST_YCBCR_BT709,
    RST_YCBCR_BT2020,
} rst_ycbcr_standard;

/// Encoded RGB and full-range YCbCr, all in 0..1: grey has a Cb and Cr of 0.5.
RST_API rst_mat4 rst_mat4_rgb_to_ycbcr(rst_ycbcr_standard standard);
RST_API rst_mat4 rst_mat4_ycbcr_to_rgb(rst_ycbcr_standard standard);

RST_END_DECLS

#endif
