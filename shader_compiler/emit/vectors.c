// The code for one vector. Nodes that are needed under the same condition are gathered into a
// branch, which is written when something needs its values.
#include "emitter.h"

#include <inttypes.h>

typedef struct branch {
    const scope *scope;
    node_list nodes;
} branch;

typedef LIST(branch) branches;

// The values that a node defines: itself, or the results of a loop.
static node_list values_of(node **n)
{
    return (*n)->op == OP_LOOP ? (*n)->body->results : (node_list){n, 1, 1};
}

void write_definition(emitter *e, const node *n)
{
    const char *code = expression(e, n);
    note_definition(e, n);
    if (n->kind == NO_VALUE)
        text_line(&e->out, "%s;", code);
    else if (home_of(e, n)->declared)
        text_line(&e->out, "v%" PRIu32 " = %s;", n->id, code);
    else
        text_line(&e->out, "const %s v%" PRIu32 " = %s;", c_type(n->kind, n->varying), n->id, code);
}

static void write_own_loop(emitter *e, const node *loop)
{
    write_loop_entry(e, loop, BOTH);
    text_line(&e->out, "for (;;) {");
    const uint32_t outer = open_block(e);
    write_for_vector(e, loop->body->order, loop->body->scope);
    write_loop_turn(e, loop, BOTH);
    close_block(e, outer);
}

static void write_node(emitter *e, const node *n)
{
    if (n->op == OP_LOOP)
        write_own_loop(e, n);
    else if (is_batch_call(n->op))
        write_request(e, n);
    else
        write_definition(e, n);
}

// Later sweeps read these from their rows.
static void keep_values(emitter *e, node_list nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        const node_list values = values_of(&nodes.items[i]);
        for (node **n = values.items; n < values.items + values.count; n++)
            if (home_of(e, *n)->kept && !is_batch_call((*n)->op))
                text_line(&e->out, "kept[i][%" PRIu32 "] = (rst_lane_int)v%" PRIu32 ";",
                          home_of(e, *n)->row, (*n)->id);
    }
}

// If the branch is skipped, no lane has a use for these zeros.
static void declare_escaping(emitter *e, node_list nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        const node_list values = values_of(&nodes.items[i]);
        for (node **n = values.items; n < values.items + values.count; n++) {
            home *h = home_of(e, *n);
            if (!h->escapes || h->declared || (*n)->kind == NO_VALUE) continue;
            h->declared = true;
            text_line(&e->out, "%s v%" PRIu32 " = {0};", c_type((*n)->kind, (*n)->varying),
                      (*n)->id);
        }
    }
}

static void write_branch(emitter *e, branch b)
{
    uint32_t cost = 0;
    for (size_t i = 0; i < b.nodes.count; i++) {
        cost += operations[b.nodes.items[i]->op].cost;
        home_of(e, b.nodes.items[i])->waiting_in = NULL;
    }
    const node *condition = b.scope->condition;
    if (cost < (condition->varying ? WORTH_LANE_BRANCH : WORTH_UNIFORM_BRANCH)) {
        write_for_vector(e, b.nodes, b.scope);
    } else {
        declare_escaping(e, b.nodes);
        if (condition->varying)
            text_line(&e->out, "if (rst_mask_any(%s)) {", scope_mask(e, b.scope, false));
        else
            text_line(&e->out, "if (%s%s) {", b.scope->holds ? "" : "!", own_form(e, condition));
        const uint32_t outer = open_block(e);
        write_for_vector(e, b.nodes, b.scope);
        close_block(e, outer);
    }
    if (!b.scope->parent->condition) keep_values(e, b.nodes);
}

// With NULL, writes them all.
static void write_waiting(emitter *e, branches *waiting, const scope *which)
{
    size_t left = 0;
    for (size_t i = 0; i < waiting->count; i++)
        if (!which || waiting->items[i].scope == which)
            write_branch(e, waiting->items[i]);
        else
            waiting->items[left++] = waiting->items[i];
    waiting->count = left;
}

// The branch that defines a value, if it is still to be written.
static const scope *waiting_source(const emitter *e, const node *value)
{
    return home_of(e, value->op == OP_RESULT ? value->arguments[0] : value)->waiting_in;
}

static void add_to_branch(emitter *e, branches *waiting, const scope *within, node *n)
{
    const scope *child = n->scope;
    while (child->parent != within)
        child = child->parent;
    // `b` of a condition `a && b` may be waiting in another branch, under `a` alone.
    for (const scope *s = n->scope; s != within; s = s->parent) {
        const scope *source = waiting_source(e, s->condition);
        if (source && source != child) write_waiting(e, waiting, source);
    }
    size_t i = 0;
    while (i < waiting->count && waiting->items[i].scope != child)
        i++;
    if (i == waiting->count) APPEND(*waiting, (branch){.scope = child});
    APPEND(waiting->items[i].nodes, n);
    home_of(e, n)->waiting_in = child;
}

void write_for_vector(emitter *e, node_list nodes, const scope *within)
{
    branches waiting = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        node *n = nodes.items[i];
        if (n->scope != within) {
            add_to_branch(e, &waiting, within, n);
            continue;
        }
        if (n->op == OP_LOOP) write_waiting(e, &waiting, NULL);
        for (uint32_t k = 0; k < argument_count(n); k++) {
            const scope *source = waiting_source(e, n->arguments[k]);
            if (source) write_waiting(e, &waiting, source);
        }
        write_node(e, n);
        if (!within->condition) keep_values(e, (node_list){&n, 1, 1});
    }
    write_waiting(e, &waiting, NULL);
}
