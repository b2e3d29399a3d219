// What a camera does to light: it blurs, flares and runs out of range.
#ifndef SAMPLES_LENS_H
#define SAMPLES_LENS_H

#include <rastrum/rastrum.h>

/// Both shaders take a square with corners from -1 to 1, and place it in clip space.
typedef struct lens_uniforms {
    rst_vec2 center, extent;
    rst_vec4 color;  ///< Multiplies the result.
    rst_vec2 spread; ///< For blur_shader: how far apart its taps lie, in texture coordinates.
} lens_uniforms;

/// The mean of four taps of slot 0.
RST_DECLARE_SHADER(blur_shader);

/// A soft disc.
RST_DECLARE_SHADER(flare_shader);

/// Brings any amount of light into the range of sRGB. It takes no uniforms.
RST_DECLARE_STORE_SHADER(tone_shader);

#endif
