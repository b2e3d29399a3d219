// A shader for each set of `plain_pixels`.
#ifndef TESTS_RASTER_PLAIN_SHADER_H
#define TESTS_RASTER_PLAIN_SHADER_H

#include "shaders.h"

typedef struct plain_uniforms {
    uint32_t plain;
    /// The pixel stage gives zeros, against its promise, which shows where it has run.
    bool blank;
} plain_uniforms;

/// It takes a `vertex`, with the slot in `uv.z`.
RST_DECLARE_SHADER(plain_shader);

static inline rst_shader plain_shader_for(uint32_t plain)
{
    rst_shader shader = plain_shader;
    shader.plain_pixels = plain;
    shader.varying_count =
        (plain & RST_PLAIN_TEXTURE ? 2u : 0) + (plain & RST_PLAIN_COLOR ? 4u : 0);
    if (plain & RST_PLAIN_SLOT) shader.flat_varyings = 1u << shader.varying_count++;
    return shader;
}

#endif
