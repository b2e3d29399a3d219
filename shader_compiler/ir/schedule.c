#include "schedule.h"

// Further conditions are ignored, which only means that more is computed.
enum { MOST_CONDITIONS = 24 };

static scope *narrowed(scope *outer, node *condition, bool holds)
{
    if (condition->op == OP_CONSTANT ||
        outer->depth - outer->region->scope->depth >= MOST_CONDITIONS)
        return outer;
    node *const *x = condition->arguments;
    if (condition->op == OP_NOT) return narrowed(outer, x[0], !holds);
    // Splitting `a && b` lets what needs both share a scope with what needs only `a`.
    for (int side = 1; condition->op == OP_SELECT && side <= 2; side++)
        if (has_bits(x[3 - side], holds ? 0 : UINT32_MAX))
            return narrowed(narrowed(outer, x[0], side == 1), x[side], holds);

    for (const scope *s = outer; s; s = s->parent)
        if (s->condition == condition) return outer;
    for (scope *child = outer->first_child; child; child = child->next_sibling)
        if (child->condition == condition && child->holds == holds) return child;
    scope *child = NEW(scope, 1);
    *child =
        (scope){outer, outer->depth + 1, outer->region, condition, holds, NULL, outer->first_child};
    return outer->first_child = child;
}

static scope *common_scope(scope *a, scope *b)
{
    while (a != b)
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    return a;
}

// What does not change in a loop is needed before it, under the conditions that do not change
// either.
static scope *raised(scope *where, const region *to)
{
    if (where->region == to) return where;
    scope *outer = raised(where->parent, to);
    const bool steady = where->condition && where->condition->region->depth <= to->depth;
    return steady ? narrowed(outer, where->condition, where->holds) : outer;
}

static void need(node *n, scope *where)
{
    where = raised(where, n->region);
    n->scope = n->scope ? common_scope(n->scope, where) : where;
}

static void need_loop_parts(node *loop)
{
    region *body = loop->body;
    scope *inside = body->scope = NEW(scope, 1);
    *inside = (scope){.parent = loop->scope, .depth = loop->scope->depth + 1, .region = body};
    need(loop->arguments[0], inside);
    scope *going_on = narrowed(inside, loop->arguments[0], true);
    for (size_t i = 0; i < body->carried.count; i++) {
        need(body->carried.items[i]->arguments[0], loop->scope);
        need(body->carried.items[i]->arguments[1], going_on);
    }
    for (size_t i = 0; i < body->results.count; i++) {
        node *const *x = body->results.items[i]->arguments;
        need(x[2], inside);
        need(x[1], narrowed(inside, x[2], true));
    }
}

static void need_arguments(node *n)
{
    node *const *x = n->arguments;
    if (n->op == OP_LOOP) {
        need_loop_parts(n);
    } else if (n->op == OP_RESULT) {
        need(x[0], n->scope);
    } else if (n->op == OP_SELECT) {
        need(x[0], n->scope);
        need(x[1], narrowed(n->scope, x[0], true));
        need(x[2], narrowed(n->scope, x[0], false));
    } else if (n->op != OP_CARRIED) {
        for (uint32_t i = 0; i < argument_count(n); i++)
            need(x[i], i < LOOKUP_GRADIENTS ? n->scope
                                            : narrowed(n->scope, x[LOOKUP_NEEDS_GRADIENTS], true));
    }
}

// ---- Ordering ---------------------------------------------------------------------------------

typedef struct sorter {
    bool *seen; ///< By id.
    node_list sorted;
} sorter;

static void visit(sorter *s, node *n);

// Nodes are taken as they were made, which keeps the source's order and the recursion shallow.
static void visit_members(sorter *s, const region *r)
{
    for (size_t i = 0; i < r->members.count; i++)
        visit(s, r->members.items[i]);
}

static void visit_loop_parts(sorter *s, const node *loop)
{
    const region *body = loop->body;
    for (size_t i = 0; i < body->carried.count; i++)
        visit(s, body->carried.items[i]->arguments[0]);
    visit_members(s, body);
    visit(s, loop->arguments[0]);
    for (size_t i = 0; i < body->carried.count; i++)
        visit(s, body->carried.items[i]->arguments[1]);
    for (size_t i = 0; i < body->results.count; i++)
        visit(s, body->results.items[i]->arguments[2]);
}

static void visit_conditions(sorter *s, const scope *where)
{
    if (!where || !where->condition) return;
    visit_conditions(s, where->parent);
    visit(s, where->condition);
}

static void visit(sorter *s, node *n)
{
    if (s->seen[n->id]) return;
    visit_conditions(s, n->scope);
    if (s->seen[n->id]) return;
    s->seen[n->id] = true;
    if (n->op == OP_LOOP)
        visit_loop_parts(s, n);
    else if (n->op == OP_RESULT)
        visit(s, n->arguments[0]);
    else if (n->op != OP_CARRIED)
        for (uint32_t i = 0; i < argument_count(n); i++)
            visit(s, n->arguments[i]);
    APPEND(s->sorted, n);
}

static node_list sorted_nodes(const graph *g)
{
    sorter s = {.seen = NEW(bool, g->nodes.count)};
    visit_members(&s, &g->stage);
    return s.sorted;
}

void schedule(graph *g)
{
    const node_list by_arguments = sorted_nodes(g);
    g->stage.scope = NEW(scope, 1);
    g->stage.scope->region = &g->stage;
    for (size_t i = 0; i < g->writes.count; i++)
        need(g->writes.items[i], g->stage.scope);
    for (size_t i = by_arguments.count; i--;)
        need_arguments(by_arguments.items[i]);

    const node_list by_conditions = sorted_nodes(g);
    for (size_t i = 0; i < by_conditions.count; i++) {
        node *n = by_conditions.items[i];
        if (n->op != OP_CONSTANT && n->op != OP_CARRIED && n->op != OP_RESULT &&
            operations[n->op].form != FORM_STORED)
            APPEND(n->region->order, n);
    }
}
