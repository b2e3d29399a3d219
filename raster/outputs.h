// How a draw writes each colour target: its blending, in the form that the kernels read.
#ifndef RASTER_OUTPUTS_H
#define RASTER_OUTPUTS_H

#include "attachment.h"

// Bytes are blended as red and blue together, and as green and alpha. These are masks for the
// 16-bit halves of such a pair, so that one formula serves every equation.
typedef struct rsti_factor_masks {
    uint32_t source, source_alpha, destination, destination_alpha, saturation;
    uint32_t constant, invert;
    bool varies; // Any of the first five is set.
} rsti_factor_masks;

typedef struct rsti_blend_masks {
    rsti_factor_masks source, destination;
    uint32_t functions[RST_FUNCTION_MAX + 1];
} rsti_blend_masks;

typedef struct rsti_output {
    rst_blend blend;
    uint32_t kept_bytes;   // `keep_channels`, as a mask of a pixel's bytes.
    uint8_t keep_channels; // All, if none that the target has is written.
    uint8_t plane, channels;
    bool floats, clamps;
} rsti_output;

typedef struct rsti_outputs {
    rsti_output targets[RST_MAX_COLOR_TARGETS];
    int32_t count;
    uint32_t attachments; // A bit for each that is written.
    bool replace;         // Every channel of every target is replaced.
    bool keep_some_bytes; // Of a target that is held as bytes.
    // For RST_BLEND_CUSTOM.
    rsti_blend_masks masks[2]; // Red and blue, green and alpha.
    float constant[4];
} rsti_outputs;

// Inline, so that a kernel built for one preset loses the other factors.
static inline rst_blend_equation rsti_blend_equation(const rst_state *state, rst_blend blend,
                                                     bool alpha)
{
    switch (blend) {
    case RST_BLEND_ALPHA:
        return (rst_blend_equation){RST_FACTOR_ONE, RST_FACTOR_INVERSE_SOURCE_ALPHA};
    case RST_BLEND_ADDITIVE: return (rst_blend_equation){RST_FACTOR_SOURCE_ALPHA, RST_FACTOR_ONE};
    case RST_BLEND_NON_PREMULTIPLIED:
        return (rst_blend_equation){RST_FACTOR_SOURCE_ALPHA, RST_FACTOR_INVERSE_SOURCE_ALPHA};
    case RST_BLEND_STRAIGHT_ALPHA:
        return (rst_blend_equation){alpha ? RST_FACTOR_ONE : RST_FACTOR_SOURCE_ALPHA,
                                    RST_FACTOR_INVERSE_SOURCE_ALPHA};
    case RST_BLEND_CUSTOM: return alpha ? state->alpha_blend : state->color_blend;
    default: return (rst_blend_equation){RST_FACTOR_ONE, RST_FACTOR_ZERO};
    }
}

// Fills all zeros from a state that has been checked.
void rsti_outputs_build(rsti_outputs *outputs, const rst_state *state,
                        const rsti_attachments *attachments);

#endif
