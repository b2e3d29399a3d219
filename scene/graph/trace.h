// Following a ray through a hierarchy, to the few entries that it may hit.
#ifndef SCENE_TRACE_H
#define SCENE_TRACE_H

#include "tree.h"

/// A ray in a tree's own space, as floats, from where it enters the tree's box.
typedef struct rsti_probe {
    float origin[3], direction[3]; ///< The latter's greatest component is 1 or -1.
    int axis;                      ///< That component's.
    float slack[3];                ///< How far the true ray may lie to either side.
    double start, pace;            ///< The true ray's distance d is `(d - start) * pace` here.
} rsti_probe;

/// Tests one entry exactly. `corners` is NULL in a tree without `entries`.
typedef void rsti_candidate(void *data, uint32_t index, const rst_vec3 *corners);

/// Calls `test` for every entry that the ray may meet within `*nearest`, which `test` may lower.
typedef void rsti_trace(const rsti_tree *tree, const rsti_probe *probe, const double *nearest,
                        rsti_candidate *test, void *data);

typedef struct rsti_tracer {
    rsti_trace *trace;
} rsti_tracer;

extern const rsti_tracer *const rsti_tracers[RST_ISA_COUNT];

#endif
