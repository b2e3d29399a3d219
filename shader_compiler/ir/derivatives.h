// Derivatives across the screen, by the chain rule, in forward mode.
#ifndef SHADER_COMPILER_DERIVATIVES_H
#define SHADER_COMPILER_DERIVATIVES_H

#include "graph.h"

/// Replaces every OP_DERIVATIVE that is live. The graph must be analysed before, and is after.
void differentiate(graph *g);

#endif
