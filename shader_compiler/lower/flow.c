// Branches, calls and loops. A stretch of code has an outcome: the places at which lanes leave it,
// each with the condition for going there and the state on arrival. Where ways meet again their
// states are merged by selections, so break, continue, return and discard need no cases of their
// own.
#include "lowering.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>

// The bounds that end every loop: on one loop's rounds, and on those of all the loops inside it.
enum { MOST_ROUNDS = 1 << 16, MOST_NESTED_ROUNDS = 1 << 20 };
enum { NESTED_ROUNDS_CELL };

enum { MOST_UNROLLED_ROUNDS = 64, MOST_UNROLLED_WORK = 700 };
// Indexing a local array costs its whole length unless the index is constant.
enum { MOST_UNROLLED_WORK_FOR_ARRAYS = 4000 };

static const uint32_t returned[1], discarded[1];

typedef struct way {
    instruction to; ///< Or `returned`, or `discarded`, which has no state.
    node *condition;
    state state;
} way;

typedef LIST(way) outcome;

static outcome only_way(lowering *l, instruction to, state arriving)
{
    outcome result = {0};
    APPEND(result, (way){to, truth(l->graph, true), arriving});
    return result;
}

static way *way_to(outcome from, instruction to)
{
    for (size_t i = 0; i < from.count; i++)
        if (from.items[i].to == to) return &from.items[i];
    return NULL;
}

// What is left is the outcome for the lanes that do not take this way.
static way take_way(outcome *from, way *taken)
{
    const way result = *taken;
    *taken = from->items[--from->count];
    if (from->count == 1) from->items[0].condition = truth(result.condition->graph, true);
    return result;
}

// `a` where the condition holds, otherwise `b`, whose own conditions may be known to exclude it.
static outcome merged_as(bool b_excludes, node *condition, outcome a, outcome b)
{
    if (!b.count || is_true(condition)) return a;
    if (is_zero(condition)) return b;
    node *never = truth(condition->graph, false);
    const outcome own = a;
    for (const way *y = b.items; y < b.items + b.count; y++) {
        if (way_to(own, y->to)) continue;
        node *taken = b_excludes ? y->condition : choose(condition, never, y->condition);
        APPEND(a, (way){y->to, taken, y->state});
    }
    for (way *x = a.items; x < a.items + own.count; x++) {
        const way *y = way_to(b, x->to);
        x->condition = choose(condition, x->condition, y ? y->condition : never);
        for (uint32_t k = 0; y && k < x->state.count; k++)
            x->state.cells[k] = choose(condition, x->state.cells[k], y->state.cells[k]);
    }
    return a;
}

static outcome merged(node *condition, outcome a, outcome b)
{
    return merged_as(false, condition, a, b);
}

static outcome run_from(lowering *l, instruction at, state arriving);

static bool is_stop(const lowering *l, instruction at)
{
    bool found = at == returned || at == discarded;
    for (size_t i = 0; i < l->stops.count; i++)
        found |= l->stops.items[i] == at;
    return found;
}

static way *open_way(const lowering *l, outcome from)
{
    for (size_t i = 0; i < from.count; i++)
        if (!is_stop(l, from.items[i].to)) return &from.items[i];
    return NULL;
}

// Follows every way until it reaches a stop.
static outcome follow(lowering *l, outcome from)
{
    for (way *open; (open = open_way(l, from));) {
        const way taken = take_way(&from, open);
        const outcome further = run_from(l, taken.to, taken.state);
        if (from.count) {
            const outcome first = follow(l, further);
            return merged(taken.condition, first, follow(l, from));
        }
        from = further;
    }
    return from;
}

static outcome follow_to(lowering *l, outcome from, instruction stop)
{
    APPEND(l->stops, stop);
    from = follow(l, from);
    l->stops.count--;
    return from;
}

// ---- Branches ---------------------------------------------------------------------------------

static instruction block(const lowering *l, uint32_t label)
{
    return l->module->ids[label].at;
}

static bool is_line(instruction at)
{
    return opcode_of(at) == SpvOpLine || opcode_of(at) == SpvOpNoLine;
}

// Each phi is a variable of its function, which is set on the way to its block.
static outcome jump(lowering *l, uint32_t from_label, uint32_t to_label, state arriving)
{
    l->state = arriving;
    for (instruction at = after(block(l, to_label)); opcode_of(at) == SpvOpPhi || is_line(at);
         at = after(at))
        for (const uint32_t *pair = at + 3; !is_line(at) && pair < after(at); pair += 2)
            if (pair[1] == from_label) store(l, l->phis[at[2]], value_of(l, pair[0]));
    return only_way(l, block(l, to_label), arriving);
}

static outcome branch(lowering *l, uint32_t label, instruction at)
{
    node *condition = value_of(l, at[1]).scalars[0];
    const state before = l->state;
    const outcome if_true = jump(l, label, at[2], copy_state(before));
    return merged(condition, if_true, jump(l, label, at[3], before));
}

// The ways into a switch. Their conditions exclude each other as they stand.
static outcome ways_to_cases(lowering *l, uint32_t label, instruction at)
{
    node *selector = value_of(l, at[1]).scalars[0], *none = truth(l->graph, true);
    const state before = l->state;
    outcome cases = {0};
    for (const uint32_t *pair = at + 3; pair <= after(at); pair += 2) {
        const bool is_default = pair == after(at);
        node *taken = is_default
                          ? none
                          : binary(OP_INT_EQUAL, selector, constant(l->graph, INTEGER, pair[0]));
        none = both(none, unary(OP_NOT, taken));
        const uint32_t target = is_default ? at[2] : pair[1];
        way *same = way_to(cases, block(l, target));
        if (same) {
            same->condition = either(same->condition, taken);
        } else if (!is_zero(taken)) {
            const way each = jump(l, label, target, copy_state(before)).items[0];
            APPEND(cases, (way){each.to, taken, each.state});
        }
    }
    return cases;
}

static int compare_labels(const void *first, const void *second)
{
    const uint32_t a = (*(const instruction *)first)[1], b = (*(const instruction *)second)[1];
    return (a > b) - (a < b);
}

static outcome lower_switch(lowering *l, uint32_t label, instruction at, instruction end)
{
    outcome cases = ways_to_cases(l, label, at);
    const size_t outer_stops = l->stops.count, count = (length_of(at) - 1) / 2;
    for (const uint32_t *target = at + 2; target < after(at); target += 2)
        APPEND(l->stops, block(l, *target));
    // glslang numbers the cases as they are written, which is the order in which they fall through.
    qsort(l->stops.items + outer_stops, count, sizeof(instruction), compare_labels);
    APPEND(l->stops, end);
    for (size_t i = 0; i < count; i++) {
        way *open = way_to(cases, l->stops.items[outer_stops + i]);
        if (!open || open->to == end) continue;
        const way taken = take_way(&cases, open);
        const outcome further = follow(l, run_from(l, taken.to, taken.state));
        cases = merged_as(cases.count > 1, taken.condition, further, cases);
    }
    l->stops.count = outer_stops;
    return cases;
}

// ---- Calls ------------------------------------------------------------------------------------

static void note_line(instruction at)
{
    if (opcode_of(at) == SpvOpLine) current_place.line = at[2];
}

// Declares a function's variables, and returns its first block.
static instruction enter(lowering *l, instruction function, const uint32_t *arguments)
{
    const definition *ids = l->module->ids;
    l->result_cell = add_cells(l, constant_value(l->graph, ids[function[1]].type, NULL));
    for (instruction at = function; opcode_of(at) != SpvOpFunctionEnd; at = after(at)) {
        const SpvOp code = opcode_of(at);
        if (code == SpvOpFunctionParameter && arguments)
            l->values[at[2]] = value_of(l, *arguments++);
        const bool uninitialised = code == SpvOpVariable && length_of(at) == 4;
        if (uninitialised && declare_if_temporary(l, at[2], ids[at[1]].type->element)) continue;
        if (code == SpvOpVariable)
            declare_cells(l, at[2],
                          constant_value(l->graph, ids[at[1]].type->element,
                                         length_of(at) > 4 ? ids[at[4]].bits : NULL));
        if (code == SpvOpPhi) {
            declare_cells(l, at[2], constant_value(l->graph, ids[at[1]].type, NULL));
            l->phis[at[2]] = l->values[at[2]].pointer;
        }
    }
    while (opcode_of(function) != SpvOpLabel)
        function = after(function);
    return function;
}

static outcome call(lowering *l, instruction at)
{
    const uint32_t outer_result = l->result_cell, outer_count = l->state.count;
    const place caller = current_place;
    instruction start = enter(l, l->module->ids[at[3]].at, at + 4);
    const outcome result = follow(l, only_way(l, start, l->state));
    way *back = way_to(result, returned);
    if (back) {
        const value given = result_of(l, at);
        for (uint32_t i = 0; i < given.type->size.scalars; i++)
            given.scalars[i] = back->state.cells[l->result_cell + i];
        back->state.count = outer_count;
        back->to = after(at);
    }
    l->result_cell = outer_result;
    current_place = caller;
    return result;
}

// ---- Loops ------------------------------------------------------------------------------------

typedef struct loop_blocks {
    instruction header, end, next;
} loop_blocks;

static outcome run_block(lowering *l, instruction at, state arriving);

static outcome one_round(lowering *l, loop_blocks loop, state arriving)
{
    APPEND(l->stops, loop.end);
    APPEND(l->stops, loop.header);
    const outcome body = follow_to(l, run_block(l, loop.header, arriving), loop.next);
    const outcome result = follow(l, body);
    l->stops.count -= 2;
    return result;
}

// In a short loop, constant counters turn arrays into plain values. Returns nothing if it is long.
static outcome unrolled(lowering *l, loop_blocks loop, state arriving, uint32_t most_work)
{
    const uint32_t work_before = l->graph->work;
    outcome result = only_way(l, loop.header, copy_state(arriving));
    int rounds = 0;
    for (way *again; (again = way_to(result, loop.header)); rounds++) {
        if (rounds > MOST_UNROLLED_ROUNDS || l->graph->work - work_before > most_work) {
            l->graph->work = work_before;
            return (outcome){0};
        }
        const way taken = take_way(&result, again);
        result = merged(taken.condition, one_round(l, loop, taken.state), result);
    }
    return result;
}

// Counts a round, and returns whether the bounds allow it.
static node *count_round(lowering *l, node *loop, node **cells)
{
    graph *g = l->graph;
    node *rounds = loop_carry(loop, integer(g, 0));
    rounds->arguments[1] = binary(OP_INT_ADD, rounds, integer(g, 1));
    node *allowed = binary(OP_INT_LESS, rounds, integer(g, MOST_ROUNDS));
    if (!loop->region->parent) return allowed;
    node *nested = cells[NESTED_ROUNDS_CELL];
    cells[NESTED_ROUNDS_CELL] = binary(OP_INT_ADD, nested, integer(g, 1));
    return both(allowed, binary(OP_INT_LESS, nested, integer(g, MOST_NESTED_ROUNDS)));
}

// Carries the cells for which `changes` holds, and clears it for those that turn out not to.
static outcome rolled(lowering *l, loop_blocks blocks, state arriving, bool *changes)
{
    node *loop = loop_open(l->graph);
    const state first = copy_state(arriving);
    if (!loop->region->parent) first.cells[NESTED_ROUNDS_CELL] = integer(l->graph, 0);
    for (uint32_t i = 0; i < first.count; i++)
        if (changes[i]) first.cells[i] = loop_carry(loop, first.cells[i]);

    const state counted = copy_state(first);
    node *allowed = count_round(l, loop, counted.cells);
    const outcome cut_short = only_way(l, blocks.end, copy_state(counted));
    outcome result = merged(allowed, one_round(l, blocks, counted), cut_short);
    const way *back = way_to(result, blocks.header);
    loop_close(loop, back ? back->condition : truth(l->graph, false));
    for (uint32_t i = 0; i < first.count; i++) {
        if (!changes[i]) continue;
        first.cells[i]->arguments[1] = back ? back->state.cells[i] : first.cells[i];
        changes[i] = first.cells[i]->arguments[1] != first.cells[i];
    }

    outcome left = {0};
    for (size_t k = 0; k < result.count; k++) {
        way each = result.items[k];
        if (each.to == blocks.header) continue;
        for (uint32_t i = 0; i < each.state.count; i++)
            each.state.cells[i] = loop_result(loop, each.state.cells[i], each.condition);
        each.condition = result.count - (back != NULL) == 1
                             ? truth(l->graph, true)
                             : loop_result(loop, each.condition, truth(l->graph, true));
        APPEND(left, each);
    }
    return left;
}

static outcome lower_loop(lowering *l, loop_blocks loop, state arriving)
{
    bool *stays_rolled = &l->stays_rolled[loop.header[1]];
    const bool may_unroll = !*stays_rolled && !l->probing;
    outcome result = may_unroll ? unrolled(l, loop, arriving, MOST_UNROLLED_WORK) : (outcome){0};
    if (result.count) return result;

    bool *changes = NEW(bool, arriving.count);
    for (uint32_t i = 0; i < arriving.count; i++)
        changes[i] = true;
    if (!l->probing) {
        // A trial finds what the loop leaves alone, so that constants stay constant in it.
        const uint32_t work_before = l->graph->work, stores_before = l->indexed_stores;
        l->probing = true;
        rolled(l, loop, arriving, changes);
        l->probing = false;
        l->graph->work = work_before;
        if (may_unroll && l->indexed_stores != stores_before)
            result = unrolled(l, loop, arriving, MOST_UNROLLED_WORK_FOR_ARRAYS);
        if (result.count) return result;
        *stays_rolled = true;
    }
    // No loop round this one is worth unrolling.
    l->graph->work += MOST_UNROLLED_WORK_FOR_ARRAYS;
    return rolled(l, loop, arriving, changes);
}

// ---- Blocks -----------------------------------------------------------------------------------

static outcome lower_return(lowering *l, instruction at)
{
    if (opcode_of(at) == SpvOpReturnValue) {
        const value given = value_of(l, at[1]);
        for (uint32_t i = 0; i < given.type->size.scalars; i++)
            l->state.cells[l->result_cell + i] = given.scalars[i];
    }
    return only_way(l, returned, l->state);
}

static void lower_instruction(lowering *l, instruction at)
{
    if (!lower_access(l, at) && !lower_arithmetic(l, at) && !lower_matrix(l, at) &&
        !lower_texture(l, at) && !lower_function(l, at))
        fail_at(current_place, "the operation %s is not supported", spvOpcodeString(opcode_of(at)));
}

static outcome run_block(lowering *l, instruction at, state arriving)
{
    enum { MOST_STEPS = 1 << 22 };
    l->state = arriving;
    // After a call, this starts within a block.
    const uint32_t label = l->module->labels[at - l->module->source.words];
    instruction end = NULL;
    for (;; at = after(at)) {
        if (++l->steps > MOST_STEPS) fail_too_large();
        note_line(at);
        switch (opcode_of(at)) {
        case SpvOpLabel:
        case SpvOpLine:
        case SpvOpNoLine:
        case SpvOpVariable:
        case SpvOpLoopMerge: break;
        case SpvOpPhi: l->values[at[2]] = load(l, l->phis[at[2]]); break;
        case SpvOpSelectionMerge: end = block(l, at[1]); break;
        case SpvOpBranch: return jump(l, label, at[1], l->state);
        case SpvOpBranchConditional:
            return end ? follow_to(l, branch(l, label, at), end) : branch(l, label, at);
        case SpvOpSwitch: return lower_switch(l, label, at, end);
        case SpvOpFunctionCall: return call(l, at);
        case SpvOpKill:
        case SpvOpTerminateInvocation: return only_way(l, discarded, (state){0});
        case SpvOpReturn:
        case SpvOpReturnValue:
        case SpvOpUnreachable: return lower_return(l, at);
        default: lower_instruction(l, at);
        }
    }
}

static outcome run_from(lowering *l, instruction at, state arriving)
{
    // glslang gives a loop a header that holds nothing else.
    instruction merge = after(at);
    while (is_line(merge))
        merge = after(merge);
    if (opcode_of(at) != SpvOpLabel || opcode_of(merge) != SpvOpLoopMerge)
        return run_block(l, at, arriving);
    return lower_loop(l, (loop_blocks){at, block(l, merge[1]), block(l, merge[2])}, arriving);
}

lowering lowering_start(const module *m, const uniforms *all, conventions how)
{
    current_place = (place){m->source.outline.path, 1};
    lowering l = {.module = m,
                  .uniforms = all,
                  .conventions = how,
                  .graph = graph_create(),
                  .values = NEW(value, m->id_count),
                  .phis = NEW(const pointer *, m->id_count),
                  .stays_rolled = NEW(bool, m->id_count)};
    static const type counter = {.kind = TYPE_INT, .size = {.scalars = 1}};
    add_cells(&l, constant_value(l.graph, &counter, NULL));
    return l;
}

node *lower_main(lowering *l)
{
    instruction start = enter(l, l->module->ids[l->module->entry_point].at, NULL);
    const state initial = l->state;
    const outcome result = follow(l, only_way(l, start, copy_state(initial)));
    const way *back = way_to(result, returned);
    l->state = back ? back->state : initial;
    return back ? unary(OP_NOT, back->condition) : truth(l->graph, true);
}
