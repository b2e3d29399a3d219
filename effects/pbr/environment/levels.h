// An environment as shaders read it: equirectangular pictures, each blurred for one roughness.
#ifndef EFFECTS_PBR_ENVIRONMENT_LEVELS_H
#define EFFECTS_PBR_ENVIRONMENT_LEVELS_H

#include "split.h"

/// Level k is what GGX with alpha = 2^-k reflects when seen head-on. For alpha = 1 that lobe is the
/// cosine, so level 0 is also what a matt surface gathers. The last level is the picture itself.
enum { RSTI_BLURRED_LEVELS = 7, RSTI_SHARP_LEVEL = RSTI_BLURRED_LEVELS };

/// Three floats of 21 bits. Red and green are the top of a word each and are used as they lie, with
/// blue's two halves as noise below their twelfth bit.
typedef struct rsti_radiance {
    uint32_t red, green;
} rsti_radiance;

/// The columns and rows of `cells`.
enum { RSTI_CELLS_ACROSS = 128, RSTI_CELLS_DOWN = RSTI_CELLS_ACROSS / 2 };

/// The whole sphere as patches of light, for lobes that are wider than a patch.
typedef struct rsti_patches {
    int32_t count;
    rsti_distant_light lights[128];
} rsti_patches;

struct rst_environment {
    /// By level, as floats and 16 long so that lanes can pick from them. A level has a border of
    /// one texel all round, which its size leaves out and its start, in `texels`, includes.
    float widths[16], heights[16], starts[16];
    rsti_radiance *texels;
    rst_vec3 cells[RSTI_CELLS_DOWN][RSTI_CELLS_ACROSS]; ///< The picture on a coarse grid.
    rsti_patches coarse, fine;
    rst_allocator allocator;
};

#endif
