// The loops that filter an environment, built for each instruction set.
#ifndef EFFECTS_PBR_ENVIRONMENT_KERNELS_H
#define EFFECTS_PBR_ENVIRONMENT_KERNELS_H

#include "levels.h"

/// Rows are read and written in whole multiples of this many texels.
enum { RSTI_ROW_STEP = 16 };

/// One part of a GGX lobe, as a function of the versine (1 - cos) of the angle from its axis.
/// See convolve.c.
typedef struct rsti_band {
    float alpha;
    float inner, outer; ///< Versines. Zero: the band has no such bound.
} rsti_band;

/// Two rows of a grid, for which the versine between texels `i` columns apart is
/// `nearest + spread * versines[i]`.
typedef struct rsti_row_pair {
    const rst_vec4 *source; ///< Readable from `-width / 2` to `3 * width / 2`.
    rst_vec4 *sums;
    int32_t width;
    float nearest, spread;
    const float *versines;
} rsti_row_pair;

typedef struct rsti_environment_kernels {
    /// `sums += weight * row`, with the row's values held to a safe range. False if one is not
    /// finite.
    bool (*add_row)(rst_vec4 *sums, const rst_vec4 *row, int32_t count, float weight);
    /// Writes exactly `count` texels: x, y and z over w.
    void (*pack_row)(rsti_radiance *texels, const rst_vec4 *row, int32_t count);
    /// Adds to each of the sums what the band gathers from the source row.
    void (*convolve_row)(const rsti_band *band, const rsti_row_pair *rows);
} rsti_environment_kernels;

extern const rsti_environment_kernels *const rsti_environment_variants[RST_ISA_COUNT];

#endif
