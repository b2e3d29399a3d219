#include "analysis.h"

static void forget(region *r)
{
    r->members.count = r->carried.count = r->results.count = 0;
    r->has_lanes = r->needs_batch = false;
    r->cost = 0;
}

static void mark_live(graph *g)
{
    forget(&g->stage);
    for (size_t i = 0; i < g->nodes.count; i++) {
        node *n = g->nodes.items[i];
        n->live = false;
        if (n->body) forget(n->body);
    }
    node_list waiting = {0};
    for (size_t i = 0; i < g->writes.count; i++)
        APPEND(waiting, g->writes.items[i]);
    while (waiting.count) {
        node *n = waiting.items[--waiting.count];
        if (n->live) continue;
        n->live = true;
        for (uint32_t i = 0; i < argument_count(n); i++)
            APPEND(waiting, n->arguments[i]);
    }
}

static void require_batch(region *r)
{
    for (; r; r = r->parent)
        r->needs_batch = true;
}

static void fill_regions(graph *g)
{
    for (size_t i = 0; i < g->nodes.count; i++) {
        node *n = g->nodes.items[i];
        if (!n->live) continue;
        APPEND(n->region->members, n);
        if (n->op == OP_CARRIED) APPEND(n->region->carried, n);
        if (n->op == OP_RESULT) APPEND(n->arguments[0]->body->results, n);
        n->region->cost += operations[n->op].cost;
        if (is_batch_call(n->op)) require_batch(n->region);
    }
}

// Each round waits for the last, but the processor can overlap the rounds of different vectors.
// That pays for keeping a loop's variables in memory, unless they are many for the work.
static void batch_long_loops(graph *g)
{
    enum { LEAST_COST = 12, COST_PER_VARIABLE = 3, MOST_VARIABLES = 160 };
    size_t variables = 0;
    for (size_t i = 0; i < g->nodes.count; i++) {
        const node *n = g->nodes.items[i];
        variables += n->live && (n->op == OP_CARRIED || n->op == OP_RESULT);
    }
    for (size_t i = 0; i < g->nodes.count && variables <= MOST_VARIABLES; i++) {
        region *r = g->nodes.items[i]->body;
        if (r && r->cost >= LEAST_COST + COST_PER_VARIABLE * r->carried.count) require_batch(r);
    }
}

bool runs_by_batch(const region *r)
{
    return !r->parent || r->needs_batch || (!r->has_lanes && runs_by_batch(r->parent));
}

static bool varies(const node *n)
{
    if (n->op == OP_RESULT) {
        // What each vector's own loop leaves is not at hand for the batch as a whole.
        const node *loop = n->arguments[0];
        return loop->varying || n->arguments[1]->varying ||
               (!runs_by_batch(loop->body) && runs_by_batch(n->region));
    }
    bool any = false;
    for (uint32_t i = 0; i < argument_count(n); i++)
        any |= n->arguments[i]->varying;
    return any;
}

// All starts as uniform. A carried value may depend on later nodes, so this repeats until it
// settles.
static void spread_variation(graph *g)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < g->nodes.count; i++) {
            node *n = g->nodes.items[i];
            if (!n->varying && varies(n)) changed = n->varying = true;
            if (!n->live || !n->varying) continue;
            region *innermost = n->op == OP_RESULT ? n->arguments[0]->body : n->region;
            for (region *r = innermost; r && !r->has_lanes; r = r->parent)
                changed = r->has_lanes = true;
        }
    }
}

void analyse(graph *g)
{
    mark_live(g);
    fill_regions(g);
    batch_long_loops(g);
    spread_variation(g);
    for (size_t i = 0; i < g->nodes.count; i++) {
        const node *n = g->nodes.items[i];
        if (n->live && takes_slot(n->op) && n->arguments[0]->varying)
            fail_at((place){g->file, n->line},
                    "the index into an array of samplers must not differ from pixel to pixel");
    }
}
