#include "derivatives.h"

#include "analysis.h"

#include <string.h>

// A loop may feed a derivative back into what it is the derivative of. That stops at this order.
enum { HIGHEST_ORDER = 2 };

static const float ln_2 = 0.693147181f;

typedef struct carried_derivative {
    node *carried, *derivative;
    uint32_t axis;
} carried_derivative;

typedef struct differentiator {
    graph *graph;
    node_list known[2], moved[2];        ///< By axis, then by id.
    LIST(carried_derivative) unfinished; ///< Their next values are still to be found.
} differentiator;

static node *derivative(differentiator *d, node *n, uint32_t axis);

// Makes room for the node's entry, which is NULL at first.
static node *recall(node_list *entries, const node *n)
{
    while (entries->count <= n->id)
        APPEND(*entries, NULL);
    return entries->items[n->id];
}

// A derivative of zero stays zero, whatever it is divided by.
static node *over(node *change, node *divisor)
{
    return is_zero(change) ? change : divide(change, divisor);
}

static node *square(node *x)
{
    return multiply(x, x);
}

static node *one_minus(node *x)
{
    return subtract(number(x->graph, 1), x);
}

// Where a length is zero its change is zero too, and the quotient should be.
static node *above_zero(node *x)
{
    return binary(OP_MAX, x, number(x->graph, 1e-18f));
}

static node *of_function(node *y, node *x, node *dx)
{
    switch (y->op) {
    case OP_COPY:
    case OP_FRACT: return dx;
    case OP_NEGATE: return unary(OP_NEGATE, dx);
    case OP_ABS: return choose(binary(OP_LESS, x, number(x->graph, 0)), unary(OP_NEGATE, dx), dx);
    case OP_SQRT: return divide(scaled(dx, 0.5f), above_zero(y));
    case OP_INVERSE_SQRT: return multiply(multiply(scaled(dx, -0.5f), y), square(y));
    case OP_EXP: return multiply(dx, y);
    case OP_EXP2: return multiply(scaled(dx, ln_2), y);
    case OP_LOG: return divide(dx, x);
    case OP_LOG2: return divide(dx, scaled(x, ln_2));
    case OP_SIN: return multiply(dx, unary(OP_COS, x));
    case OP_COS: return unary(OP_NEGATE, multiply(dx, unary(OP_SIN, x)));
    case OP_TAN: return multiply(dx, shifted(square(y), 1));
    case OP_ASIN: return divide(dx, unary(OP_SQRT, above_zero(one_minus(square(x)))));
    case OP_ACOS: return divide(scaled(dx, -1), unary(OP_SQRT, above_zero(one_minus(square(x)))));
    case OP_ATAN: return divide(dx, shifted(square(x), 1));
    case OP_SINH: return multiply(dx, unary(OP_COSH, x));
    case OP_COSH: return multiply(dx, unary(OP_SINH, x));
    case OP_TANH: return multiply(dx, one_minus(square(y)));
    case OP_ASINH: return divide(dx, unary(OP_SQRT, shifted(square(x), 1)));
    case OP_ACOSH: return divide(dx, unary(OP_SQRT, above_zero(shifted(square(x), -1))));
    case OP_ATANH: return divide(dx, one_minus(square(x)));
    default: return number(y->graph, 0); // Steps, which are level between their edges.
    }
}

static node *of_power(node *power, node *x, node *exponent, node *dx, node *d_exponent)
{
    node *by_base = over(multiply(dx, exponent), above_zero(x));
    return multiply(power, add(by_base, multiply(d_exponent, unary(OP_LOG, x))));
}

static node *of_pair(node *n, node *a, node *b, node *da, node *db)
{
    switch (n->op) {
    case OP_ADD: return add(da, db);
    case OP_SUBTRACT: return subtract(da, db);
    case OP_MULTIPLY: return add(multiply(da, b), multiply(a, db));
    case OP_DIVIDE: return over(subtract(da, multiply(n, db)), b);
    case OP_MOD: return subtract(da, multiply(db, unary(OP_FLOOR, divide(a, b))));
    case OP_MIN: return choose(binary(OP_LESS, a, b), da, db);
    case OP_MAX: return choose(binary(OP_LESS, b, a), da, db);
    case OP_POWER: return of_power(n, a, b, da, db);
    case OP_ATAN2:
        return over(subtract(multiply(da, b), multiply(a, db)),
                    above_zero(add(square(a), square(b))));
    default: return number(n->graph, 0);
    }
}

static node *of_smooth_step(differentiator *d, node *n, uint32_t axis)
{
    node *low = n->arguments[0], *high = n->arguments[1], *x = n->arguments[2];
    node *t = divide(subtract(x, low), subtract(high, low));
    node *inside =
        both(binary(OP_LESS, number(d->graph, 0), t), binary(OP_LESS, t, number(d->graph, 1)));
    node *slope = multiply(scaled(t, 6), one_minus(t));
    return choose(inside, multiply(slope, derivative(d, t, axis)), number(d->graph, 0));
}

static node *of_mix(differentiator *d, node *n, uint32_t axis)
{
    node *a = n->arguments[0], *b = n->arguments[1], *t = n->arguments[2];
    node *da = derivative(d, a, axis), *db = derivative(d, b, axis);
    return add(add(da, multiply(subtract(db, da), t)),
               multiply(subtract(b, a), derivative(d, t, axis)));
}

// What a coordinate will be one pixel further on. Whole numbers have no slope, so they are worked
// out again.
static node *one_pixel_on(differentiator *d, node *n, uint32_t axis)
{
    if (!n->varying) return n;
    const bool rounds = n->op >= OP_FLOOR && n->op <= OP_ROUND;
    const operation_form form = operations[n->op].form;
    const bool is_formula = form == FORM_LANES || form == FORM_EITHER || n->op == OP_SELECT;
    if (n->kind == FLOAT && !rounds) return add(n, derivative(d, n, axis));
    if (n->kind == TRUTH || !is_formula) return n;
    node *known = recall(&d->moved[axis], n);
    if (known) return known;
    node *arguments[3];
    for (uint32_t i = 0; i < argument_count(n); i++)
        arguments[i] = one_pixel_on(d, n->arguments[i], axis);
    node *moved = make(d->graph, n->op, n->detail, arguments);
    return d->moved[axis].items[n->id] = moved;
}

// A texture has no formula, so it is sampled again one pixel further on.
static node *of_texel(differentiator *d, node *texel, uint32_t axis)
{
    node *call = texel->arguments[0];
    if (call->op == OP_SLOPES) return number(d->graph, 0);
    node *arguments[LOOKUP_ARGUMENTS];
    memcpy(arguments, call->arguments, sizeof arguments);
    bool moved = false;
    for (uint32_t i = LOOKUP_COORDINATES; i <= LOOKUP_REFERENCE; i++) {
        arguments[i] = one_pixel_on(d, arguments[i], axis);
        moved |= arguments[i] != call->arguments[i];
    }
    if (!moved) return number(d->graph, 0);
    uint32_t kind = call->detail;
    if (call->op == OP_SAMPLE_VARYINGS) {
        kind |= WITH_GRADIENTS;
        arguments[LOOKUP_NEEDS_GRADIENTS] = leaf(d->graph, OP_NEEDS_GRADIENTS, 0);
        for (uint32_t i = 0; i < 6; i++)
            arguments[LOOKUP_GRADIENTS + i] =
                derivative(d, call->arguments[LOOKUP_COORDINATES + i % 3], i / 3);
    }
    node *next = make(d->graph, call->op == OP_FETCH ? OP_FETCH : OP_LOOKUP, kind, arguments);
    return subtract(with_detail(OP_PART, texel->detail, next), texel);
}

static node *of_carried(differentiator *d, node *carried, uint32_t axis)
{
    if (carried->detail == HIGHEST_ORDER) return number(d->graph, 0);
    node *result = loop_carry(carried->region->loop, derivative(d, carried->arguments[0], axis));
    result->detail = carried->detail + 1;
    result->varying = true;
    APPEND(d->unfinished, (carried_derivative){carried, result, axis});
    return result;
}

static node *by_rule(differentiator *d, node *n, uint32_t axis)
{
    graph *g = d->graph;
    node *const *x = n->arguments, *zero = number(g, 0);
    switch (n->op) {
    case OP_VARYING: return with_detail(OP_PART, axis, unary(OP_SLOPES, n));
    case OP_CENTER: return number(g, n->detail == axis ? 1 : 0);
    case OP_DEPTH: return derivative(d, g->depth_formula, axis);
    case OP_POINT_COORD:
        return n->detail == axis ? divide(number(g, 1), leaf(g, OP_POINT_SIZE, 0)) : zero;
    case OP_PART: return of_texel(d, n, axis);
    case OP_SELECT: {
        node *if_true = derivative(d, x[1], axis);
        return choose(x[0], if_true, derivative(d, x[2], axis));
    }
    case OP_MIX: return of_mix(d, n, axis);
    case OP_SMOOTH_STEP: return of_smooth_step(d, n, axis);
    case OP_CARRIED: return of_carried(d, n, axis);
    case OP_RESULT: return loop_result(x[0], derivative(d, x[1], axis), x[2]);
    case OP_DERIVATIVE: return derivative(d, derivative(d, x[0], n->detail), axis);
    default: break;
    }
    if (!argument_count(n) || x[0]->kind != FLOAT) return zero;
    node *da = derivative(d, x[0], axis);
    if (argument_count(n) == 1) return is_zero(da) ? zero : of_function(n, x[0], da);
    return of_pair(n, x[0], x[1], da, derivative(d, x[1], axis));
}

static node *derivative(differentiator *d, node *n, uint32_t axis)
{
    if (!n->varying) return number(d->graph, 0);
    node *found = recall(&d->known[axis], n);
    if (!found) found = by_rule(d, n, axis);
    return d->known[axis].items[n->id] = found;
}

// Whether it found any. Sampling again may bring others to life.
static bool replace_live(differentiator *d)
{
    bool found = false;
    for (size_t i = 0; i < d->graph->nodes.count; i++) {
        node *n = d->graph->nodes.items[i];
        if (!n->live || n->op != OP_DERIVATIVE) continue;
        current_place.line = n->line;
        n->arguments[0] = derivative(d, n->arguments[0], n->detail);
        n->op = OP_COPY;
        found = true;
    }
    for (size_t i = 0; i < d->unfinished.count; i++) {
        const carried_derivative each = d->unfinished.items[i];
        node *next = derivative(d, each.carried->arguments[1], each.axis);
        // If it can only choose mip levels, the loop skips it for textures that have none.
        if (!d->graph->shows_derivatives)
            next = choose(leaf(d->graph, OP_NEEDS_GRADIENTS, 0), next, number(d->graph, 0));
        each.derivative->arguments[1] = next;
    }
    d->unfinished.count = 0;
    return found;
}

void differentiate(graph *g)
{
    differentiator d = {.graph = g};
    while (replace_live(&d))
        analyse(g);
}
