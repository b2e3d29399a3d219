// A shader that shows what the rasterizer offers for GLSL's built-in variables and lookups.
#ifndef TESTS_RASTER_BUILT_IN_SHADER_H
#define TESTS_RASTER_BUILT_IN_SHADER_H

#include <rastrum/draw.h>

/// What goes to the first target. Texture coordinates are mirrored, so that they are computed.
typedef enum shown {
    SHOW_INDEX,  ///< The flat vertex index, whether counter-clockwise, and the depth range.
    SHOW_PLACE,  ///< The pixel's centre, and its default texture coordinates.
    SHOW_POINT,  ///< The coordinates in the point, its size, and the target's height.
    SHOW_TEXELS, ///< Red by level, by gradients and by fetch, and the texture's width.
    SHOW_CUBE,   ///< The comparison of v with a cube map, toward +x or -x as u lies from a half.
} shown;

/// A point's size is the red of its RST_COLOR.
RST_DECLARE_SHADER(built_in_shader);

#endif
