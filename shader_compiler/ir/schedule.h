// Finds the conditions under which each node is needed, and an order for each region.
#ifndef SHADER_COMPILER_SCHEDULE_H
#define SHADER_COMPILER_SCHEDULE_H

#include "graph.h"

/// The lanes of its parent in which a condition has some value; or else the start of a region.
struct scope {
    scope *parent;
    uint32_t depth;
    region *region;
    node *condition; ///< NULL at the start of a region.
    bool holds;
    scope *first_child, *next_sibling;
};

/// The graph must be analysed. A region's order leaves out constants, what the batch stores, and
/// loops' carried values and results. Each node follows its arguments and its scope's conditions.
void schedule(graph *g);

#endif
