// A user's shader that shows one of the pixel stage's inputs as its colour.
#ifndef TESTS_EFFECTS_PROBE_H
#define TESTS_EFFECTS_PROBE_H

#include <rastrum/draw.h>

typedef enum probe_mode {
    SHOW_VARYINGS,    // The smooth u and v, and the flat u.
    SHOW_DERIVATIVES, // Of u in x and y, and of the flat u in x: a half, plus 8 times each.
    SHOW_POSITION,    // x and y in 255ths, doubled so that centres are whole; then depth.
    SHOW_FACING,      // Green in front and red behind.
    SHOW_TEXEL,
    DISCARD_ODD_COLUMNS,
    WRITE_U_AS_DEPTH,
} probe_mode;

typedef struct probe_uniforms {
    probe_mode mode;
} probe_uniforms;

// RST_POSITION is in clip space.
RST_DECLARE_SHADER(probe_shader);

// Samples slot 0 at (v, u), a batch at a time.
RST_DECLARE_SHADER(transposing_shader);

#endif
