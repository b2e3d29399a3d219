// The body of a stage's function.
#ifndef SHADER_COMPILER_STAGE_H
#define SHADER_COMPILER_STAGE_H

#include "base/text.h"
#include "ir/graph.h"

/// Its statements may use `batch`, and `u` for the uniforms' bytes.
void write_stage(text *to, const graph *g, uint64_t centroid_varyings);

#endif
