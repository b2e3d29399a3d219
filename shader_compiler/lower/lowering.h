// Turning SPIR-V into a graph. Lowering follows the shader's instructions, into every call and
// down both sides of every branch, and keeps the node that each variable holds.
#ifndef SHADER_COMPILER_LOWERING_H
#define SHADER_COMPILER_LOWERING_H

#include "front/uniforms.h"
#include "ir/graph.h"

typedef struct pointer pointer;

/// The result of an instruction: its type's scalars in order, or else a pointer.
typedef struct value {
    const type *type;
    node **scalars;
    const pointer *pointer;
} value;

/// What the variables hold, one cell for each scalar.
typedef struct state {
    node **cells;
    uint32_t count, capacity;
} state;

typedef struct lowering {
    const module *module;
    const uniforms *uniforms;
    conventions conventions;
    graph *graph;
    value *values; ///< By id.
    state state;

    // For flow.c.
    LIST(instruction) stops; ///< Where the constructs that are open meet again.
    bool *stays_rolled;      ///< By the id of a loop's header.
    uint32_t result_cell;    ///< Where the function in hand puts what it returns.
    const pointer **phis;    ///< By id.
    bool probing;
    uint32_t steps;
    uint32_t indexed_stores; ///< Those so far whose index was not constant.
} lowering;

// ---- variables.c ------------------------------------------------------------------------------

scalar_kind kind_in_graph(type_kind kind);
value new_value(const type *of);
value value_of(lowering *l, uint32_t id);

/// `bits` may be NULL, for zeros.
value constant_value(graph *g, const type *of, const uint32_t *bits);

state copy_state(state from);

/// Adds cells to the state, and returns the first.
uint32_t add_cells(lowering *l, value initial);

/// Makes `id` point to new cells, and returns the first.
uint32_t declare_cells(lowering *l, uint32_t id, value initial);

/// Whether `id` is one of glslang's own variables that needs no cells.
bool declare_if_temporary(lowering *l, uint32_t id, const type *of);

void declare_uniform(lowering *l, const variable *v);

value load(lowering *l, const pointer *from);
void store(lowering *l, const pointer *to, value what);

// ---- One instruction each. They return false for one that is not theirs. ----------------------

bool lower_access(lowering *l, instruction at);     // variables.c
bool lower_arithmetic(lowering *l, instruction at); // arithmetic.c
bool lower_texture(lowering *l, instruction at);    // textures.c
bool lower_function(lowering *l, instruction at);   // functions.c

/// The type of an instruction's result, with room for its scalars, which the caller fills.
value result_of(lowering *l, instruction at);

/// One component of each operand from `ids` to `end`. A scalar serves for every index.
node **components_at(lowering *l, const uint32_t *ids, const uint32_t *end, uint32_t index);

// ---- matrices.c -------------------------------------------------------------------------------

node *dot_product(value a, value b);
node *determinant(value matrix);
void invert(value matrix, value result);
bool lower_matrix(lowering *l, instruction at);

// ---- flow.c -----------------------------------------------------------------------------------

/// Starts a lowering with no variables of the shader's own.
lowering lowering_start(const module *m, const uniforms *all, conventions how);

/// Leaves the final state in `l`, and returns where the shader discards.
node *lower_main(lowering *l);

#endif
