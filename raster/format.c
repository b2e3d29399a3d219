#include "format.h"

#include "math/lane_halves.h"

#define FORMAT(format, ...) [format] = {#format, __VA_ARGS__}

// Bytes in a block, its side, channels, their type.
const rst_format_info rsti_pixel_formats[RSTI_FORMAT_COUNT] = {
    FORMAT(RST_RGBA8, 4, 1, 4, RST_CHANNELS_BYTE, .color_target = true),
    FORMAT(RST_BGRA8, 4, 1, 4, RST_CHANNELS_BYTE, .color_target = true, .blue_first = true),
    FORMAT(RST_RGBA8_STRAIGHT, 4, 1, 4, RST_CHANNELS_BYTE, .straight = true),
    FORMAT(RST_FLOAT32, 4, 1, 1, RST_CHANNELS_FLOAT, .color_target = true),
    FORMAT(RST_UINT32, 4, 1, 1, RST_CHANNELS_ID),
    FORMAT(RST_RGBA16F, 8, 1, 4, RST_CHANNELS_HALF, .color_target = true),
    FORMAT(RST_RGBA32F, 16, 1, 4, RST_CHANNELS_FLOAT, .color_target = true),
    FORMAT(RST_R8, 1, 1, 1, RST_CHANNELS_BYTE, .color_target = true),
    FORMAT(RST_SRGB8, 4, 1, 4, RST_CHANNELS_BYTE, .color_target = true, .srgb = true),
    FORMAT(RST_DXT1, 8, RSTI_COMPRESSED_SIDE, 4, RST_CHANNELS_COMPRESSED, .straight = true),
    FORMAT(RST_DXT3, 16, RSTI_COMPRESSED_SIDE, 4, RST_CHANNELS_COMPRESSED, .straight = true),
    FORMAT(RST_DXT5, 16, RSTI_COMPRESSED_SIDE, 4, RST_CHANNELS_COMPRESSED, .straight = true),
};

const rst_pixel_format rsti_texel_formats[RSTI_TEXTURE_FORMAT_COUNT] = {
    [RST_TEXTURE_RGBA8] = RST_RGBA8,     [RST_TEXTURE_SRGB8] = RST_SRGB8,
    [RST_TEXTURE_DEPTH] = RST_FLOAT32,   [RST_TEXTURE_RGBA16F] = RST_RGBA16F,
    [RST_TEXTURE_RGBA32F] = RST_RGBA32F, [RST_TEXTURE_R32F] = RST_R32F,
    [RST_TEXTURE_R8] = RST_R8,
};

const rst_format_info *rst_format_describe(rst_pixel_format format)
{
    return (uint32_t)format < RSTI_FORMAT_COUNT ? &rsti_pixel_formats[format] : NULL;
}

size_t rst_pixel_size(rst_pixel_format format)
{
    const rst_format_info *info = rst_format_describe(format);
    return info && info->block_side == 1 ? (size_t)info->size : 0;
}

uint16_t rst_half_from_float(float value)
{
    // Volatile keeps the conversion between the two changes of mode.
    const rst_float_mode mode = rst_float_mode_enter();
    const volatile float input = value;
    const volatile int32_t half = rsti_halves_pack(rst_lane_splat(input), rst_lane_splat(0))[0];
    rst_float_mode_leave(mode);
    return (uint16_t)half;
}

float rst_half_to_float(uint16_t half)
{
    return rsti_halves_unpack(rst_lane_int_splat(half)).x[0];
}
