// A stage as a graph of pure operations on single numbers. There are no variables and no jumps:
// a branch is a selection between two values, and a loop carries values from round to round.
// Every operation is defined for all inputs, so it is always safe to compute more than is needed.
#ifndef SHADER_COMPILER_GRAPH_H
#define SHADER_COMPILER_GRAPH_H

#include "base/failure.h"
#include "base/memory.h"
#include "operations.h"

typedef struct graph graph;
typedef struct node node;
typedef struct scope scope;
typedef LIST(node *) node_list;

/// A loop, or the stage as a whole.
typedef struct region {
    node *loop; ///< NULL for the stage.
    struct region *parent;
    uint32_t depth;

    // Set by analyse().
    node_list members, carried, results; ///< The live ones.
    bool has_lanes;                      ///< Something in it differs between lanes.
    bool needs_batch;                    ///< For its batch calls, or for speed.
    uint32_t cost;                       ///< Of its own members.

    // Set by schedule().
    scope *scope;
    node_list order;
} region;

struct node {
    opcode op;
    scalar_kind kind;
    uint32_t detail;
    uint32_t id; ///< Its place in the graph's `nodes`.
    uint32_t line;
    graph *graph;
    region *region; ///< The innermost one in whose rounds it may change.
    region *body;   ///< Of a loop.
    node *next_in_bucket;

    bool live, varying;
    scope *scope; ///< Where it is needed. Set by schedule().

    node *arguments[];
};

typedef struct table {
    const uint32_t *words;
    uint32_t count;
} table;

struct graph {
    const char *file;
    node_list nodes;
    node_list writes;
    LIST(table) tables;
    node **buckets;
    region stage, *open_region;
    uint32_t work;          ///< The cost of all that has been asked for.
    node *depth_formula;    ///< OP_DEPTH in terms of varyings, for its derivatives.
    bool shows_derivatives; ///< The shader calls dFdx or the like.
};

graph *graph_create(void);

static inline uint32_t argument_count(const node *n)
{
    return operations[n->op].argument_count;
}

// ---- Building. Equal requests give the same node. ---------------------------------------------

node *make(graph *g, opcode op, uint32_t detail, node *const *arguments);
node *leaf(graph *g, opcode op, uint32_t detail);
node *unary(opcode op, node *a);
node *binary(opcode op, node *a, node *b);
node *ternary(opcode op, node *a, node *b, node *c);
node *with_detail(opcode op, uint32_t detail, node *a);

node *constant(graph *g, scalar_kind kind, uint32_t bits);
node *number(graph *g, float value);
node *integer(graph *g, int32_t value);
node *truth(graph *g, bool value);

node *choose(node *condition, node *if_true, node *if_false);
node *both(node *a, node *b);
node *either(node *a, node *b);
node *add(node *a, node *b);
node *subtract(node *a, node *b);
node *multiply(node *a, node *b);
node *divide(node *a, node *b);
node *scaled(node *a, float factor);
node *shifted(node *a, float term);
node *clamp_integer(node *a, int32_t low, int32_t high);

/// `words[index]`. The index must be in range.
node *table_entry(const uint32_t *words, uint32_t count, node *index);

/// Adds one of the OP_WRITE_ operations, or OP_DISCARD.
void write_out(graph *g, opcode op, uint32_t detail, node *const *arguments);

/// Opens a loop in the open region. Its `arguments[0]` is set by loop_close.
node *loop_open(graph *g);
void loop_close(node *loop, node *again);

/// A value that starts as `first`. The caller sets `arguments[1]`, its value in the next round.
node *loop_carry(node *loop, node *first);

/// What `value` was in each lane's last round, in which `needed` held.
node *loop_result(node *loop, node *value, node *needed);

// ---- Constants --------------------------------------------------------------------------------

bool has_bits(const node *n, uint32_t bits);
bool is_number(const node *n, float value);
float number_of(const node *n);

static inline bool is_true(const node *n)
{
    return has_bits(n, UINT32_MAX);
}

static inline bool is_zero(const node *n)
{
    return has_bits(n, 0);
}

/// For make: something simpler with the same value, or NULL.
node *simplified(graph *g, opcode op, node *const *arguments);

#endif
