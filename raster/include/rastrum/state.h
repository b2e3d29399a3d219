/// The fixed-function state of one draw. Nothing persists from one draw to the next.
///
/// Every effect obeys a field that is set. `blend`, `depth` and `cull` that are left at zero
/// (`_AUTO`) are the effect's to choose, as they are without a state. Unless its header says
/// otherwise it chooses as XNA does: opaque, depth less-or-equal, counter-clockwise faces culled.
#ifndef RASTRUM_STATE_H
#define RASTRUM_STATE_H

#include <rastrum/texture.h>

RST_BEGIN_DECLS

typedef enum rst_blend {
    RST_BLEND_AUTO,
    RST_BLEND_ALPHA,             ///< source + destination * (1 - source alpha)
    RST_BLEND_ADDITIVE,          ///< source * source alpha + destination
    RST_BLEND_NON_PREMULTIPLIED, ///< source * source alpha + destination * (1 - source alpha)
    RST_BLEND_CUSTOM,            ///< The state's `color_blend` and `alpha_blend`.
    RST_BLEND_OPAQUE,            ///< source
    /// For colours that are not premultiplied, such as Dear ImGui's. Unlike
    /// RST_BLEND_NON_PREMULTIPLIED it blends alpha as RST_BLEND_ALPHA does, so opaque stays opaque.
    RST_BLEND_STRAIGHT_ALPHA,
} rst_blend;

typedef enum rst_blend_factor {
    RST_FACTOR_ZERO,
    RST_FACTOR_ONE,
    RST_FACTOR_SOURCE_COLOR,
    RST_FACTOR_INVERSE_SOURCE_COLOR,
    RST_FACTOR_SOURCE_ALPHA,
    RST_FACTOR_INVERSE_SOURCE_ALPHA,
    RST_FACTOR_DESTINATION_COLOR,
    RST_FACTOR_INVERSE_DESTINATION_COLOR,
    RST_FACTOR_DESTINATION_ALPHA,
    RST_FACTOR_INVERSE_DESTINATION_ALPHA,
    RST_FACTOR_CONSTANT,
    RST_FACTOR_INVERSE_CONSTANT,
    RST_FACTOR_SOURCE_ALPHA_SATURATION, ///< min(source alpha, 1 - destination alpha); 1 for alpha.
} rst_blend_factor;

typedef enum rst_blend_function {
    RST_FUNCTION_ADD,
    RST_FUNCTION_SUBTRACT,         ///< source - destination
    RST_FUNCTION_REVERSE_SUBTRACT, ///< destination - source
    RST_FUNCTION_MIN,              ///< Ignores the factors.
    RST_FUNCTION_MAX,              ///< Ignores the factors.
} rst_blend_function;

typedef struct rst_blend_equation {
    rst_blend_factor source, destination;
    rst_blend_function function;
} rst_blend_equation;

/// Bits of `keep_channels`.
enum {
    RST_CHANNEL_RED = 1,
    RST_CHANNEL_GREEN = 2,
    RST_CHANNEL_BLUE = 4,
    RST_CHANNEL_ALPHA = 8,
    RST_CHANNEL_ALL = 15,
};

typedef enum rst_depth_mode {
    RST_DEPTH_AUTO,
    RST_DEPTH_READ, ///< Test only.
    RST_DEPTH_NONE,
    RST_DEPTH_DEFAULT, ///< Test and write, as XNA's DepthStencilState.Default.
} rst_depth_mode;

typedef enum rst_stencil_operation {
    RST_STENCIL_KEEP,
    RST_STENCIL_ZERO,
    RST_STENCIL_REPLACE,
    RST_STENCIL_INCREMENT, ///< Wraps.
    RST_STENCIL_DECREMENT, ///< Wraps.
    RST_STENCIL_INCREMENT_SATURATE,
    RST_STENCIL_DECREMENT_SATURATE,
    RST_STENCIL_INVERT,
} rst_stencil_operation;

typedef struct rst_stencil_face {
    rst_compare compare; ///< The reference against the stored value. Default: always.
    rst_stencil_operation pass, fail, depth_fail;
} rst_stencil_face;

/// All zeros passes everything and changes nothing.
typedef struct rst_stencil {
    rst_stencil_face front; ///< For every primitive, unless `two_sided`.
    rst_stencil_face back;  ///< For counter-clockwise triangles, if `two_sided`.
    bool two_sided;
    uint8_t reference;
    uint8_t ignore_bits; ///< Left out of the comparison.
    uint8_t keep_bits;   ///< Not written.
} rst_stencil;

/// The on-screen winding that is removed. Clockwise faces are the front ones.
typedef enum rst_cull {
    RST_CULL_AUTO,
    RST_CULL_CLOCKWISE,
    RST_CULL_NONE,
    RST_CULL_COUNTER_CLOCKWISE,
} rst_cull;

enum { RST_MAX_POINT_SIZE = 1024, RST_MAX_LINE_WIDTH = 1024, RST_MAX_COLOR_TARGETS = 4 };

/// How one more colour target is written. RST_BLEND_CUSTOM shares the state's equations.
typedef struct rst_target_blend {
    rst_blend blend; ///< Default: the first target's.
    uint32_t keep_channels;
} rst_target_blend;

typedef struct rst_state {
    rst_blend blend;
    rst_blend_equation color_blend, alpha_blend; ///< For RST_BLEND_CUSTOM.
    rst_color blend_constant;                    ///< For the factors that name it.
    uint32_t keep_channels;                      ///< RST_CHANNEL_ bits that are not written.

    rst_depth_mode depth;
    /// Default: less or equal; greater or equal in a pass with `reverse_z`.
    rst_compare depth_compare;
    float depth_bias;       ///< Added to the depth of triangles, lines and points.
    float slope_depth_bias; ///< Likewise, times the primitive's steepest change per pixel.
    rst_stencil stencil;

    rst_cull cull;
    bool wireframe;
    bool no_antialiasing; ///< In a multisampled pass, cover whole pixels by their centres.
    bool scissor_enabled;
    rst_rect scissor;
    /// May reach outside the target. All zeros: the whole target. Both depths zero: 0 to 1.
    rst_viewport viewport;
    float point_size; ///< The side of a point's square, in pixels. Default: 1.

    uint32_t id; ///< Written to the pass's `ids` image wherever the draw passes its tests.

    /// Of lines and wireframes, in pixels. Wide lines are rectangles that end at their vertices.
    /// Default: 1, or 1.4 when multisampled, as in Direct3D.
    float line_width;
    /// The first output's alpha decides how many of a pixel's samples are drawn; with one sample,
    /// it is drawn from 0.5 up. They get the colour at full strength: divided by alpha, and opaque.
    bool alpha_to_coverage;
    /// The second to fourth colour targets. One that is all zeros is written as the first is.
    rst_target_blend more_targets[RST_MAX_COLOR_TARGETS - 1];
    /// An occlusion query. By rst_end, the number of samples that passed the draw's tests has been
    /// added to this counter, which any number of the pass's draws may share.
    uint64_t *samples_passed;
    /// Draws what lies before the near plane or beyond the far one too, with each pixel's depth
    /// clamped to the viewport's range. What is behind the eye is still cut off.
    bool depth_clamp;
} rst_state;

RST_END_DECLS

#endif
