// GLSL's operators and conversions, one component at a time.
#include "lowering.h"

typedef struct plain_operator {
    SpvOp from;
    opcode to;
    bool swapped, negated;
} plain_operator;

static const plain_operator plain_operators[] = {
    {SpvOpFAdd, OP_ADD},
    {SpvOpFSub, OP_SUBTRACT},
    {SpvOpFMul, OP_MULTIPLY},
    {SpvOpVectorTimesScalar, OP_MULTIPLY},
    {SpvOpMatrixTimesScalar, OP_MULTIPLY},
    {SpvOpFDiv, OP_DIVIDE},
    {SpvOpFMod, OP_MOD},
    {SpvOpFNegate, OP_NEGATE},
    {SpvOpIAdd, OP_INT_ADD},
    {SpvOpISub, OP_INT_SUBTRACT},
    {SpvOpIMul, OP_INT_MULTIPLY},
    {SpvOpSDiv, OP_INT_DIVIDE},
    // GLSL leaves the sign open for negative operands. This is C's.
    {SpvOpSMod, OP_INT_REMAINDER},
    {SpvOpSRem, OP_INT_REMAINDER},
    {SpvOpUDiv, OP_UINT_DIVIDE},
    {SpvOpUMod, OP_UINT_REMAINDER},
    {SpvOpBitwiseAnd, OP_AND},
    {SpvOpBitwiseOr, OP_OR},
    {SpvOpBitwiseXor, OP_XOR},
    {SpvOpShiftLeftLogical, OP_SHIFT_LEFT},
    {SpvOpShiftRightArithmetic, OP_SHIFT_RIGHT},
    {SpvOpShiftRightLogical, OP_UINT_SHIFT_RIGHT},
    {SpvOpConvertSToF, OP_FROM_INT},
    {SpvOpConvertUToF, OP_FROM_UINT},
    {SpvOpConvertFToS, OP_TO_INT},
    {SpvOpConvertFToU, OP_TO_UINT},
    {SpvOpIsNan, OP_IS_NAN},
    {SpvOpIsInf, OP_IS_INF},
    {SpvOpLogicalNot, OP_NOT},
    {SpvOpSelect, OP_SELECT},
    {SpvOpFOrdLessThan, OP_LESS},
    {SpvOpFOrdLessThanEqual, OP_LESS_EQUAL},
    {SpvOpFOrdGreaterThan, OP_LESS, .swapped = true},
    {SpvOpFOrdGreaterThanEqual, OP_LESS_EQUAL, .swapped = true},
    {SpvOpFOrdEqual, OP_EQUAL},
    {SpvOpFUnordNotEqual, OP_EQUAL, .negated = true},
    {SpvOpSLessThan, OP_INT_LESS},
    {SpvOpSLessThanEqual, OP_INT_LESS, .swapped = true, .negated = true},
    {SpvOpSGreaterThan, OP_INT_LESS, .swapped = true},
    {SpvOpSGreaterThanEqual, OP_INT_LESS, .negated = true},
    {SpvOpULessThan, OP_UINT_LESS},
    {SpvOpULessThanEqual, OP_UINT_LESS, .swapped = true, .negated = true},
    {SpvOpUGreaterThan, OP_UINT_LESS, .swapped = true},
    {SpvOpUGreaterThanEqual, OP_UINT_LESS, .negated = true},
    {SpvOpIEqual, OP_INT_EQUAL},
    {SpvOpINotEqual, OP_INT_EQUAL, .negated = true},
    {SpvOpLogicalEqual, OP_INT_EQUAL},
    {SpvOpLogicalNotEqual, OP_INT_EQUAL, .negated = true},
};

node **components_at(lowering *l, const uint32_t *ids, const uint32_t *end, uint32_t index)
{
    node **components = NEW(node *, (size_t)(end - ids) + 1);
    for (size_t i = 0; ids + i < end; i++) {
        const value operand = value_of(l, ids[i]);
        components[i] = operand.scalars[operand.type->size.scalars == 1 ? 0 : index];
    }
    return components;
}

// No processor divides vectors of integers, and the C compiler cannot see through the stand-in.
static node *divided_by_shift(opcode op, node *x, node *divisor)
{
    graph *g = x->graph;
    node *shift = integer(g, __builtin_ctz(divisor->detail));
    node *low_bits = constant(g, INTEGER, divisor->detail - 1);
    if (op == OP_UINT_DIVIDE) return binary(OP_UINT_SHIFT_RIGHT, x, shift);
    if (op == OP_UINT_REMAINDER) return binary(OP_AND, x, low_bits);
    node *bias = binary(OP_AND, binary(OP_SHIFT_RIGHT, x, integer(g, 31)), low_bits);
    node *biased = binary(OP_INT_ADD, x, bias);
    return op == OP_INT_DIVIDE ? binary(OP_SHIFT_RIGHT, biased, shift)
                               : binary(OP_INT_SUBTRACT, binary(OP_AND, biased, low_bits), bias);
}

static node *apply(graph *g, opcode op, node *const *x)
{
    const bool divides = op == OP_INT_DIVIDE || op == OP_INT_REMAINDER || op == OP_UINT_DIVIDE ||
                         op == OP_UINT_REMAINDER;
    if (divides && x[0]->op != OP_CONSTANT && x[1]->op == OP_CONSTANT &&
        __builtin_popcount(x[1]->detail) == 1 && x[1]->detail <= INT32_MAX)
        return divided_by_shift(op, x[0], x[1]);
    return make(g, op, 0, x);
}

static bool lower_plain(lowering *l, instruction at)
{
    const plain_operator *how = plain_operators;
    while (how->from != opcode_of(at))
        if (++how == plain_operators + COUNT_OF(plain_operators)) return false;
    const value result = result_of(l, at);
    for (uint32_t i = 0; i < result.type->size.scalars; i++) {
        node **x = components_at(l, at + 3, after(at), i);
        node *made = how->swapped ? binary(how->to, x[1], x[0]) : apply(l->graph, how->to, x);
        result.scalars[i] = how->negated ? unary(OP_NOT, made) : made;
    }
    return true;
}

static node *across(node *x, uint32_t axis)
{
    x->graph->shows_derivatives = true;
    return with_detail(OP_DERIVATIVE, axis, x);
}

static node *compound(const lowering *l, SpvOp code, scalar_kind kind, node *a, node *b)
{
    switch (code) {
    case SpvOpSNegate: return binary(OP_INT_SUBTRACT, integer(l->graph, 0), a);
    case SpvOpNot: return binary(OP_XOR, a, integer(l->graph, -1));
    case SpvOpLogicalAnd: return both(a, b);
    case SpvOpLogicalOr: return either(a, b);
    case SpvOpBitcast:
        return a->kind == kind ? a : unary(kind == FLOAT ? OP_FROM_BITS : OP_TO_BITS, a);
    case SpvOpDPdx: return across(a, 0);
    case SpvOpDPdy: return scaled(across(a, 1), l->conventions.upside_down ? 1 : -1);
    default: {
        node *rightward = unary(OP_ABS, across(a, 0));
        return add(rightward, unary(OP_ABS, across(a, 1)));
    }
    }
}

bool lower_arithmetic(lowering *l, instruction at)
{
    const SpvOp code = opcode_of(at);
    switch (code) {
    case SpvOpAny:
    case SpvOpAll: {
        const value vector = value_of(l, at[3]);
        node *found = vector.scalars[0];
        for (uint32_t i = 1; i < vector.type->length; i++)
            found = (code == SpvOpAny ? either : both)(found, vector.scalars[i]);
        result_of(l, at).scalars[0] = found;
        return true;
    }
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpBitcast:
    case SpvOpDPdx:
    case SpvOpDPdy:
    case SpvOpFwidth: {
        const value result = result_of(l, at);
        for (uint32_t i = 0; i < result.type->size.scalars; i++) {
            node **x = components_at(l, at + 3, after(at), i);
            result.scalars[i] =
                compound(l, code, kind_in_graph(type_scalar_kind(result.type, 0)), x[0], x[1]);
        }
        return true;
    }
    default: return lower_plain(l, at);
    }
}
