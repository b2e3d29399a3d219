// The shaders that the rasterizer's tests draw with.
#ifndef TESTS_RASTER_SHADERS_H
#define TESTS_RASTER_SHADERS_H

#include <rastrum/draw.h>

/// RST_POSITION in clip space, RST_COLOR and RST_TEXCOORD.
typedef struct vertex {
    rst_vec4 position, color, uv;
} vertex;

/// The colour alone, interpolated in packed form. It reads no uniforms.
RST_DECLARE_SHADER(color_shader);

enum { HOLE_PERIOD = 13, HOLE_SLANT = 5 };

typedef struct paint_uniforms {
    rst_vec4 glow;           ///< Added to the colour.
    int32_t holes;           ///< Bit `(x + HOLE_SLANT * y) % HOLE_PERIOD` discards pixel (x, y).
    bool writes_depth;       ///< From `uv.z`.
    bool textured;           ///< Multiplies by slot 0 at `uv`.
    bool writes_all_targets; ///< Channel c of target t gets the colour's channel (c + t) % 4.
} paint_uniforms;

/// Whether color_shader would do.
static inline bool is_plain(const paint_uniforms *paint)
{
    return !paint->holes && !paint->writes_depth && !paint->textured &&
           !paint->writes_all_targets && paint->glow.x == 0 && paint->glow.y == 0 &&
           paint->glow.z == 0 && paint->glow.w == 0;
}

/// A vector at a time. RST_CUSTOM0, if present, moves x and y.
RST_DECLARE_SHADER(paint_shader);

typedef struct squash_uniforms {
    float share_of_second;
} squash_uniforms;

/// Stores x / (1 + |x|) of the first target's channels, plus a share of the second's.
RST_DECLARE_STORE_SHADER(squash_shader);

typedef struct split_uniforms {
    rst_vec4 tint; ///< Each draw's own, for the vertex stage.
    rst_vec4 glow; ///< Shared, for the pixel stage.
} split_uniforms;

/// The tint plus the glow.
RST_DECLARE_SHADER(split_shader);

typedef enum probe_subject {
    PROBE_VARYING,
    PROBE_DDX,
    PROBE_DDY,
    PROBE_X,
    PROBE_Y,
    PROBE_DEPTH,
    PROBE_FACING,
} probe_subject;

/// Varyings 0 to 3 are the attribute and the next is the instance. Each later one is the
/// attribute's x plus its own number.
enum { INSTANCE_VARYING = 4 };

typedef struct probe_uniforms {
    probe_subject subject;
    int32_t varying;
    rst_semantic semantic;
} probe_uniforms;

/// Writes the bits of one float as the pixel's four bytes.
RST_DECLARE_SHADER(probe_shader);

typedef enum lookup_kind {
    LOOKUP_VARYINGS,     ///< rst_sample at `uv`.
    LOOKUP_TINTED,       ///< Likewise, times the colour.
    LOOKUP_LEVEL,        ///< `uv.w` is the level.
    LOOKUP_VERTEX_STAGE, ///< Likewise.
    LOOKUP_GRADIENT,     ///< `color` holds the two gradients.
    LOOKUP_CUBE,         ///< `uv.w` is the level.
    LOOKUP_DEPTH,        ///< Written as by probe_shader.
    LOOKUP_COMPARE,      ///< Likewise; `uv.z` is the reference.
    LOOKUP_KIND_COUNT
} lookup_kind;

typedef struct lookup_uniforms {
    lookup_kind kind;
    int32_t slot;
} lookup_uniforms;

/// Writes what one of the sampling functions gives.
RST_DECLARE_SHADER(lookup_shader);

/// Multiplies three samplings: slot 0 at `uv`, slot 1 at `uv`, and slot 0 at `uv.z` and `uv.w`.
RST_DECLARE_SHADER(layers_shader);

#endif
