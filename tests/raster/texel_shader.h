// A shader that writes what one of the sampling functions gives, unclamped.
#ifndef TESTS_RASTER_TEXEL_SHADER_H
#define TESTS_RASTER_TEXEL_SHADER_H

#include <rastrum/draw.h>

/// RST_TEXCOORD, RST_CUSTOM0 and RST_CUSTOM1. The level is `at.w`.
typedef struct texel_request {
    rst_vec4 at, ddx, ddy;
} texel_request;

typedef enum texel_call {
    CALL_LEVEL,    ///< rst_sample_at, rst_sample_cube or rst_sample_layers, by the texture's shape.
    CALL_GRADIENT, ///< rst_sample_gradient or rst_sample_gradient3, likewise.
    CALL_VARYINGS, ///< rst_sample.
    CALL_INSIDE,   ///< rst_sample_at, after rst_interpolate_inside and `at * ddx + ddy`.
    CALL_FETCH,    ///< Of x, y, layer and level.
    CALL_COMPARE,  ///< In red. An array's layer is `at.w`.
    CALL_SIZE,     ///< Width, height, layers and levels.
    CALL_ALL_SLOTS, ///< The sum of rst_texel of every slot, at `at` and at `ddx`.
    TEXEL_CALL_COUNT
} texel_call;

typedef struct texel_uniforms {
    texel_call call;
    bool packed; ///< Takes the form that gives rst_lane_color.
} texel_uniforms;

RST_DECLARE_SHADER(texel_shader);

#endif
