// How finely a part's texture coordinates lie over its surface.
#ifndef SCENE_TEXEL_DENSITY_H
#define SCENE_TEXEL_DENSITY_H

#include "scene/graph/store.h"

/// Densities are logarithms, in steps of this many to a doubling.
enum { RSTI_STEPS_PER_LEVEL = 8 };

typedef struct rsti_texel_density {
    float area; ///< In the mesh's units.
    /// Of texture coordinates to a unit, along the direction in which they are sparsest. The
    /// surface falls short of it by a sixteenth of a level on average, counting two at most.
    int32_t steps;
} rsti_texel_density;

/// For a list of triangles at rest. It is worked out when first asked for, on any thread.
rsti_texel_density rsti_part_density(const rsti_store *store, int32_t part, bool second_set);

/// A ratio, given its square, in such steps and rounded down. Zero and NaN give very few.
int32_t rsti_density_steps(double squared);

#endif
