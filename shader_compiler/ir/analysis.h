// Which nodes matter, and which of them differ between lanes.
#ifndef SHADER_COMPILER_ANALYSIS_H
#define SHADER_COMPILER_ANALYSIS_H

#include "graph.h"

/// Sets `live` and `varying`, and fills the regions' lists. It may be run again.
void analyse(graph *g);

/// Whether a region's rounds are taken by the whole batch together, rather than by each vector.
bool runs_by_batch(const region *r);

#endif
