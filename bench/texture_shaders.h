// The shaders of texture_cases.c. Their uniforms are the matrix to clip space.
#ifndef BENCH_TEXTURE_SHADERS_H
#define BENCH_TEXTURE_SHADERS_H

#include <rastrum/draw.h>

enum { MANY_SLOTS = 24 };

/// Samples at (u, v, u - v): a slanted cut through a volume or an array.
RST_DECLARE_SHADER(slice_shader);
/// Samples a cube map as image-based lighting does: a direction and a level for each pixel.
RST_DECLARE_SHADER(reflection_shader);
/// Fetches single texels of a texture of 512x512.
RST_DECLARE_SHADER(fetch_shader);
/// The mean of MANY_SLOTS textures.
RST_DECLARE_SHADER(slots_shader);

#endif
