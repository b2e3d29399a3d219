// What the translator itself must know about values: constant indices and counters, conditions
// that are settled, and derivatives that are zero. All else is left to the C compiler.
#include "graph.h"

enum { FRACTION_BITS = 0x7FFFFF };

static node *of_float_constants(graph *g, opcode op, float a, float b)
{
    switch (op) {
    case OP_ADD: return number(g, a + b);
    case OP_SUBTRACT: return number(g, a - b);
    case OP_MULTIPLY: return number(g, a * b);
    case OP_DIVIDE: return b != 0 ? number(g, a / b) : NULL;
    case OP_NEGATE: return number(g, -a);
    case OP_MIN: return number(g, a < b ? a : b);
    case OP_MAX: return number(g, a > b ? a : b);
    case OP_LESS: return truth(g, a < b);
    case OP_LESS_EQUAL: return truth(g, a <= b);
    case OP_EQUAL: return truth(g, a == b);
    case OP_TO_INT: return a > -1e9f && a < 1e9f ? integer(g, (int32_t)a) : NULL;
    default: return NULL;
    }
}

static node *of_integer_constants(graph *g, opcode op, uint32_t a, uint32_t b)
{
    const int32_t x = (int32_t)a, y = (int32_t)b;
    switch (op) {
    case OP_INT_ADD: return constant(g, INTEGER, a + b);
    case OP_INT_SUBTRACT: return constant(g, INTEGER, a - b);
    case OP_INT_MULTIPLY: return constant(g, INTEGER, a * b);
    case OP_INT_DIVIDE: return y > 0 ? integer(g, x / y) : NULL;
    case OP_INT_REMAINDER: return y > 0 ? integer(g, x % y) : NULL;
    case OP_INT_MIN: return integer(g, x < y ? x : y);
    case OP_INT_MAX: return integer(g, x > y ? x : y);
    case OP_AND: return constant(g, INTEGER, a & b);
    case OP_OR: return constant(g, INTEGER, a | b);
    case OP_XOR: return constant(g, INTEGER, a ^ b);
    case OP_SHIFT_LEFT: return constant(g, INTEGER, a << (b & 31));
    case OP_SHIFT_RIGHT: return integer(g, x >> (b & 31));
    case OP_UINT_SHIFT_RIGHT: return constant(g, INTEGER, a >> (b & 31));
    case OP_INT_LESS: return truth(g, x < y);
    case OP_UINT_LESS: return truth(g, a < b);
    case OP_INT_EQUAL: return truth(g, a == b);
    case OP_NOT: return truth(g, !a);
    case OP_FROM_INT: return number(g, (float)x);
    case OP_FROM_BITS: return constant(g, FLOAT, a);
    default: return NULL;
    }
}

static node *of_selection(node *condition, node *a, node *b)
{
    if (condition->op == OP_CONSTANT) return condition->detail ? a : b;
    if (a == b) return a;
    if (condition->op == OP_NOT) return choose(condition->arguments[0], b, a);
    if (a->op == OP_SELECT && a->arguments[0] == condition)
        return choose(condition, a->arguments[1], b);
    if (b->op == OP_SELECT && b->arguments[0] == condition)
        return choose(condition, a, b->arguments[2]);
    if (a->kind != TRUTH) return NULL;
    if (is_true(a) && is_zero(b)) return condition;
    return is_zero(a) && is_true(b) ? unary(OP_NOT, condition) : NULL;
}

static bool has_exact_reciprocal(const node *n)
{
    const uint32_t exponent = n->detail >> 23 & 0xFF;
    return n->op == OP_CONSTANT && !(n->detail & FRACTION_BITS) && exponent > 0 && exponent < 254;
}

static node *of_identity(opcode op, node *a, node *b)
{
    const bool constant_first = a->op == OP_CONSTANT && b->op != OP_CONSTANT;
    switch (op) {
    case OP_ADD: return constant_first ? add(b, a) : is_number(b, 0) ? a : NULL;
    case OP_SUBTRACT: return is_number(b, 0) ? a : NULL;
    case OP_MULTIPLY:
        return constant_first ? multiply(b, a) : is_number(b, 1) ? a : is_number(b, 0) ? b : NULL;
    case OP_DIVIDE: return has_exact_reciprocal(b) ? scaled(a, 1 / number_of(b)) : NULL;
    // NaN gives the second argument, and a GPU gives the one that is a number.
    case OP_MIN:
    case OP_MAX: return constant_first ? binary(op, b, a) : NULL;
    case OP_INT_ADD: return is_zero(a) ? b : is_zero(b) ? a : NULL;
    case OP_INT_MULTIPLY: return is_zero(b) ? b : has_bits(b, 1) ? a : NULL;
    case OP_INT_EQUAL: return a == b ? truth(a->graph, true) : NULL;
    case OP_INT_LESS:
    case OP_UINT_LESS: return a == b ? truth(a->graph, false) : NULL;
    case OP_NOT: return a->op == OP_NOT ? a->arguments[0] : NULL;
    case OP_TO_BITS: return a->op == OP_FROM_BITS ? a->arguments[0] : NULL;
    case OP_DERIVATIVE: return a->op == OP_CONSTANT ? number(a->graph, 0) : NULL;
    default: return NULL;
    }
}

node *simplified(graph *g, opcode op, node *const *arguments)
{
    if (op == OP_SELECT) return of_selection(arguments[0], arguments[1], arguments[2]);
    const uint32_t count = operations[op].argument_count;
    if (count != 1 && count != 2) return NULL;
    node *a = arguments[0], *b = arguments[count - 1], *folded = NULL;
    if (a->op == OP_CONSTANT && b->op == OP_CONSTANT)
        folded = a->kind == FLOAT ? of_float_constants(g, op, number_of(a), number_of(b))
                                  : of_integer_constants(g, op, a->detail, b->detail);
    return folded ? folded : of_identity(op, a, b);
}
