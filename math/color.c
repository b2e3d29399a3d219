#include <rastrum/color.h>

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

static uint8_t clamp_byte(int64_t value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static uint8_t floor_byte(double value)
{
    return (uint8_t)(value > 255 ? 255 : value > 0 ? value : 0);
}

static uint8_t nearest_byte(float unit)
{
    return floor_byte((double)(unit * 255) + 0.5);
}

static rst_vec4 channels(rst_color color)
{
    return (rst_vec4){color.r, color.g, color.b, color.a};
}

rst_color rst_color_from_rgb(int32_t r, int32_t g, int32_t b)
{
    return rst_color_from_rgba(r, g, b, 255);
}

rst_color rst_color_from_rgba(int32_t r, int32_t g, int32_t b, int32_t a)
{
    return (rst_color){clamp_byte(r), clamp_byte(g), clamp_byte(b), clamp_byte(a)};
}

rst_color rst_color_from_vec3(rst_vec3 rgb)
{
    return rst_color_from_vec4(rst_vec4_from_vec3(rgb, 1));
}

rst_color rst_color_from_vec4(rst_vec4 rgba)
{
    return (rst_color){nearest_byte(rgba.x), nearest_byte(rgba.y), nearest_byte(rgba.z),
                       nearest_byte(rgba.w)};
}

rst_vec3 rst_color_to_vec3(rst_color color)
{
    return rst_vec4_xyz(rst_color_to_vec4(color));
}

rst_vec4 rst_color_to_vec4(rst_color color)
{
    return rst_vec4_divide_scalar(channels(color), 255);
}

rst_color rst_color_from_packed(uint32_t packed)
{
    return (rst_color){(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16),
                       (uint8_t)(packed >> 24)};
}

uint32_t rst_color_to_packed(rst_color color)
{
    return color.r | (uint32_t)color.g << 8 | (uint32_t)color.b << 16 | (uint32_t)color.a << 24;
}

rst_color rst_color_from_non_premultiplied(int32_t r, int32_t g, int32_t b, int32_t a)
{
    const int64_t alpha = a;
    return (rst_color){clamp_byte(r * alpha / 255), clamp_byte(g * alpha / 255),
                       clamp_byte(b * alpha / 255), clamp_byte(alpha)};
}

rst_color rst_color_from_non_premultiplied_vec4(rst_vec4 rgba)
{
    return rst_color_from_vec4(
        (rst_vec4){rgba.x * rgba.w, rgba.y * rgba.w, rgba.z * rgba.w, rgba.w});
}

static rst_color round_down(rst_vec4 v)
{
    return (rst_color){floor_byte(v.x), floor_byte(v.y), floor_byte(v.z), floor_byte(v.w)};
}

rst_color rst_color_lerp(rst_color a, rst_color b, float amount)
{
    return round_down(rst_vec4_lerp(channels(a), channels(b), rst_clamp(amount, 0, 1)));
}

rst_color rst_color_multiply(rst_color color, float factor)
{
    return round_down(rst_vec4_multiply_scalar(channels(color), factor));
}

bool rst_color_equals(rst_color a, rst_color b)
{
    return rst_color_to_packed(a) == rst_color_to_packed(b);
}

// ---- Colour spaces ----------------------------------------------------------------------------

float rst_srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f
                               : rst_pow((float)((encoded + 0.055) / 1.055), 2.4f);
}

float rst_linear_to_srgb(float linear)
{
    return linear <= 0.0031308f ? linear * 12.92f
                                : (float)(1.055 * rst_pow(linear, 1 / 2.4f) - 0.055);
}

// Each row is a primary of ITU-R BT.709, scaled so that they add up to D65 (0.3127, 0.3290).
rst_mat4 rst_mat4_linear_srgb_to_xyz(void)
{
    return rst_mat4_from_rows((rst_vec3){0.41239080f, 0.21263901f, 0.01933082f},
                              (rst_vec3){0.35758434f, 0.71516868f, 0.11919478f},
                              (rst_vec3){0.18048079f, 0.07219232f, 0.95053215f}, RST_VEC3_ZERO);
}

rst_mat4 rst_mat4_xyz_to_linear_srgb(void)
{
    return rst_mat4_inverse(rst_mat4_linear_srgb_to_xyz());
}

rst_mat4 rst_mat4_rgb_to_ycbcr(rst_ycbcr_standard standard)
{
    float red = 0.299f, blue = 0.114f;
    if (standard == RST_YCBCR_BT709) red = 0.2126f, blue = 0.0722f;
    if (standard == RST_YCBCR_BT2020) red = 0.2627f, blue = 0.0593f;
    const float green = 1 - red - blue, cb = -0.5f / (1 - blue), cr = -0.5f / (1 - red);
    return rst_mat4_from_rows((rst_vec3){red, red * cb, 0.5f},
                              (rst_vec3){green, green * cb, green * cr},
                              (rst_vec3){blue, 0.5f, blue * cr}, (rst_vec3){0, 0.5f, 0.5f});
}

rst_mat4 rst_mat4_ycbcr_to_rgb(rst_ycbcr_standard standard)
{
    return rst_mat4_inverse(rst_mat4_rgb_to_ycbcr(standard));
}
