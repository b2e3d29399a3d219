#include "analysis.h"

static void forget(region *r)
{
    r->members.count = r->carried.count = r->results.count = 0;
    r->has_lanes = r->has_calls = false;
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

static void fill_regions(graph *g)
{
    for (size_t i = 0; i < g->nodes.count; i++) {
        node *n = g->nodes.items[i];
        if (!n->live) continue;
        APPEND(n->region->members, n);
        if (n->op == OP_CARRIED) APPEND(n->region->carried, n);
        if (n->op == OP_RESULT) APPEND(n->arguments[0]->body->results, n);
        for (region *r = n->region; r && is_batch_call(n->op); r = r->parent)
            r->has_calls = true;
    }
}

bool runs_by_batch(const region *r)
{
    return !r->parent || r->has_calls || (!r->has_lanes && runs_by_batch(r->parent));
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
    spread_variation(g);
    for (size_t i = 0; i < g->nodes.count; i++) {
        const node *n = g->nodes.items[i];
        if (n->live && takes_slot(n->op) && n->arguments[0]->varying)
            fail_at((place){g->file, n->line},
                    "the index into an array of samplers must not differ from pixel to pixel");
    }
}
