// A processor looks only so far ahead. In a long sweep it sees one vector's chain of dependent
// steps; in a short one it sees several vectors', and overlaps them. So long sweeps are cut where
// few values must be kept.
#include "emitter.h"

// In the operations' costs.
enum { SHORTEST_PIECE = 60, LONGEST_PIECE = 120, COST_PER_KEPT_VALUE = 3 };

static void find_last_readers(emitter *e, node_list nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        const node *n = nodes.items[i];
        home_of(e, n)->last_reader = i;
        for (uint32_t k = 0; k < argument_count(n); k++)
            home_of(e, n->arguments[k])->last_reader = i;
    }
}

// How many of the values from `first` to before `cut` are read from there on.
static uint32_t kept_values(const emitter *e, node_list nodes, size_t first, size_t cut)
{
    uint32_t count = 0;
    for (size_t i = first; i < cut; i++)
        count += home_of(e, nodes.items[i])->last_reader >= cut;
    return count;
}

// Where the piece that starts at `first` ends: the cut that keeps the fewest values for its cost.
static size_t best_cut(const emitter *e, node_list nodes, size_t first, uint32_t cost_left)
{
    size_t best = nodes.count;
    uint32_t cost = 0, best_cost = COST_PER_KEPT_VALUE, best_kept = 1;
    for (size_t cut = first + 1; cut < nodes.count; cut++) {
        cost += operations[nodes.items[cut - 1]->op].cost;
        if (cost < SHORTEST_PIECE) continue;
        if (cost_left - cost < SHORTEST_PIECE / 2) break;
        if (cost > LONGEST_PIECE && (best < nodes.count || cost > 8 * LONGEST_PIECE)) break;
        const uint32_t kept = kept_values(e, nodes, first, cut);
        if (kept * best_cost >= best_kept * cost) continue;
        best = cut, best_cost = cost, best_kept = kept;
    }
    return best;
}

const size_t *piece_lengths(emitter *e, node_list nodes)
{
    find_last_readers(e, nodes);
    uint32_t cost_left = 0;
    for (size_t i = 0; i < nodes.count; i++)
        cost_left += operations[nodes.items[i]->op].cost;
    LIST(size_t) lengths = {0};
    size_t first = 0;
    do {
        const size_t cut = e->cuts_sweeps && cost_left > LONGEST_PIECE
                               ? best_cut(e, nodes, first, cost_left)
                               : nodes.count;
        APPEND(lengths, cut - first);
        for (; first < cut; first++)
            cost_left -= operations[nodes.items[first]->op].cost;
    } while (first < nodes.count);
    return lengths.items;
}
