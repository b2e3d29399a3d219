// Values, variables and pointers. An index that is out of range is clamped.
#include "lowering.h"

#include "base/text.h"

enum { MOST_CELLS = 1 << 16 };

// An index that is not constant, after those of `outer`.
typedef struct computed_index {
    const struct computed_index *outer;
    node *index;
    uint32_t count, stride;
} computed_index;

struct pointer {
    const type *type;
    bool to_loose_block; ///< Its members are uniforms of their own.
    // Into the uniforms, if `bytes` is set.
    node *bytes, *slot;
    uint32_t fixed_bytes;
    // Otherwise into a temporary's value, or else the state.
    bool to_temporary;
    node *const *held;
    uint32_t cell;
    const computed_index *computed;
};

scalar_kind kind_in_graph(type_kind kind)
{
    return kind == TYPE_FLOAT ? FLOAT : kind == TYPE_BOOL ? TRUTH : INTEGER;
}

value new_value(const type *of)
{
    if (of->size.scalars > MOST_CELLS)
        fail_at(current_place, "a value of more than %d numbers is too large", MOST_CELLS);
    return (value){of, NEW(node *, of->size.scalars), NULL};
}

value constant_value(graph *g, const type *of, const uint32_t *bits)
{
    const value result = new_value(of);
    for (uint32_t i = 0; i < of->size.scalars; i++)
        result.scalars[i] = constant(g, kind_in_graph(type_scalar_kind(of, i)), bits ? bits[i] : 0);
    return result;
}

value value_of(lowering *l, uint32_t id)
{
    const definition *known = &l->module->ids[id];
    if (!l->values[id].type && known->bits)
        l->values[id] = constant_value(l->graph, known->type, known->bits);
    if (!l->values[id].type) fail_at(current_place, "this kind of constant is not supported");
    return l->values[id];
}

value result_of(lowering *l, instruction at)
{
    return l->values[at[2]] = new_value(l->module->ids[at[1]].type);
}

static void copy_scalars(node **to, node *const *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

state copy_state(state from)
{
    const state copy = {NEW(node *, from.count), from.count, from.count};
    copy_scalars(copy.cells, from.cells, from.count);
    return copy;
}

uint32_t add_cells(lowering *l, value initial)
{
    const uint32_t first = l->state.count, count = initial.type->size.scalars;
    if (first + count > MOST_CELLS)
        fail_at(current_place, "the variables hold more than %d numbers", MOST_CELLS);
    if (first + count > l->state.capacity) {
        l->state.capacity = 2 * (first + count);
        node **cells = NEW(node *, l->state.capacity);
        copy_scalars(cells, l->state.cells, first);
        l->state.cells = cells;
    }
    l->state.count += count;
    copy_scalars(l->state.cells + first, initial.scalars, count);
    return first;
}

static void point(lowering *l, uint32_t id, pointer to)
{
    pointer *kept = NEW(pointer, 1);
    *kept = to;
    l->values[id] = (value){to.type, NULL, kept};
}

uint32_t declare_cells(lowering *l, uint32_t id, value initial)
{
    const uint32_t cell = add_cells(l, initial);
    point(l, id, (pointer){.type = initial.type, .cell = cell});
    return cell;
}

// glslang copies a constant array into a new variable for each computed index, and reads it at
// once. As cells, those copies would be carried through every branch and loop.
bool declare_if_temporary(lowering *l, uint32_t id, const type *of)
{
    static const char name[] = "indexable";
    if (!same_string(l->module->ids[id].qualifiers.name, name) ||
        outline_find(&l->module->source.outline, name).order)
        return false;
    point(l, id, (pointer){.type = of, .to_temporary = true});
    return true;
}

static pointer uniform_pointer(lowering *l, const char *name, const type *of)
{
    const uniform *u = uniforms_find(l->uniforms, name, of);
    return (pointer){.type = of,
                     .bytes = integer(l->graph, 0),
                     .fixed_bytes = u->offset,
                     .slot = constant(l->graph, INTEGER, u->first_slot)};
}

void declare_uniform(lowering *l, const variable *v)
{
    point(l, v->id,
          *v->qualifiers.name ? uniform_pointer(l, v->name, v->type)
                              : (pointer){.type = v->type, .to_loose_block = true});
}

// ---- Indexing ---------------------------------------------------------------------------------

static node *stepped(node *base, node *index, uint32_t stride)
{
    return binary(OP_INT_ADD, base,
                  binary(OP_INT_MULTIPLY, index, constant(index->graph, INTEGER, stride)));
}

static pointer fixed_part(pointer p, uint32_t index)
{
    const member part = type_part(p.type, index);
    p.type = part.type;
    p.cell += part.offset.scalars;
    p.fixed_bytes += part.offset.bytes;
    if (p.slot) p.slot = stepped(p.slot, integer(p.slot->graph, 1), part.offset.slots);
    return p;
}

static pointer indexed(lowering *l, pointer p, node *index)
{
    index = clamp_integer(index, 0, (int32_t)p.type->length - 1);
    if (p.to_loose_block) {
        const member part = type_part(p.type, index->detail);
        return uniform_pointer(l, part.qualifiers.name, part.type);
    }
    if (index->op == OP_CONSTANT) return fixed_part(p, index->detail);
    const extent stride = p.type->element->size;
    if (p.bytes) {
        p.bytes = stepped(p.bytes, index, stride.bytes);
        p.slot = stepped(p.slot, index, stride.slots);
    } else {
        computed_index *computed = NEW(computed_index, 1);
        *computed = (computed_index){p.computed, index, p.type->length, stride.scalars};
        p.computed = computed;
    }
    p.type = p.type->element;
    return p;
}

static node *is_index(node *index, uint32_t number)
{
    return binary(OP_INT_EQUAL, index, constant(index->graph, INTEGER, number));
}

// Halving keeps the selections shallow, so that a uniform index takes few branches.
static node *pick_between(node *index, node *const *choices, uint32_t first, uint32_t count)
{
    if (count == 1) return choices[first];
    const uint32_t half = count / 2;
    node *is_low = binary(OP_INT_LESS, index, constant(index->graph, INTEGER, first + half));
    node *low = pick_between(index, choices, first, half);
    return choose(is_low, low, pick_between(index, choices, first + half, count - half));
}

static node *pick(node *index, node *const *choices, uint32_t count)
{
    enum { SHORTEST_TABLE = 5 };
    bool tabular = count >= SHORTEST_TABLE && choices[0]->kind != TRUTH;
    for (uint32_t i = 0; i < count; i++)
        tabular &= choices[i]->op == OP_CONSTANT;
    if (!tabular) return pick_between(index, choices, 0, count);
    uint32_t *words = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = choices[i]->detail;
    node *entry = table_entry(words, count, index);
    return choices[0]->kind == FLOAT ? unary(OP_FROM_BITS, entry) : entry;
}

// ---- Loading and storing ----------------------------------------------------------------------

static node *load_cell(node *const *cell, const computed_index *computed)
{
    if (!computed) return *cell;
    node **choices = NEW(node *, computed->count);
    for (uint32_t i = 0; i < computed->count; i++)
        choices[i] = load_cell(cell + i * computed->stride, computed->outer);
    return pick(computed->index, choices, computed->count);
}

static void store_cell(node **cell, const computed_index *computed, node *where, node *what)
{
    if (!computed) *cell = choose(where, what, *cell);
    for (uint32_t i = 0; computed && i < computed->count; i++)
        store_cell(cell + i * computed->stride, computed->outer,
                   both(where, is_index(computed->index, i)), what);
}

static void load_uniform(pointer from, node **to)
{
    switch (from.type->kind) {
    case TYPE_SAMPLER: *to = from.slot; break;
    case TYPE_FLOAT: *to = with_detail(OP_UNIFORM_FLOAT, from.fixed_bytes, from.bytes); break;
    case TYPE_INT:
    case TYPE_UINT: *to = with_detail(OP_UNIFORM_INTEGER, from.fixed_bytes, from.bytes); break;
    case TYPE_BOOL:
        *to =
            unary(OP_NOT, is_index(with_detail(OP_UNIFORM_BYTE, from.fixed_bytes, from.bytes), 0));
        break;
    default:
        for (uint32_t i = 0; i < from.type->length; i++)
            load_uniform(fixed_part(from, i), to + type_part(from.type, i).offset.scalars);
    }
}

value load(lowering *l, const pointer *from)
{
    const value result = new_value(from->type);
    node *const *cells = from->to_temporary ? from->held : l->state.cells;
    if (from->bytes)
        load_uniform(*from, result.scalars);
    else
        for (uint32_t i = 0; i < from->type->size.scalars; i++)
            result.scalars[i] = load_cell(cells + from->cell + i, from->computed);
    return result;
}

void store(lowering *l, const pointer *to, value what)
{
    l->indexed_stores += to->computed != NULL;
    for (uint32_t i = 0; i < to->type->size.scalars; i++)
        store_cell(l->state.cells + to->cell + i, to->computed, truth(l->graph, true),
                   what.scalars[i]);
}

// ---- Instructions -----------------------------------------------------------------------------

static const pointer *pointer_of(const lowering *l, uint32_t id)
{
    return l->values[id].pointer;
}

// The first scalar of the part that the literal indices from `indices` to the end of `at` name.
static uint32_t part_offset(const type *of, instruction at, const uint32_t *indices)
{
    pointer p = {.type = of};
    for (; indices < after(at); indices++)
        p = fixed_part(p, *indices < p.type->length ? *indices : p.type->length - 1);
    return p.cell;
}

static void lower_store(lowering *l, instruction at)
{
    const pointer *to = pointer_of(l, at[1]);
    const value what = value_of(l, at[2]);
    if (to->to_temporary)
        point(l, at[1], (pointer){.type = to->type, .to_temporary = true, .held = what.scalars});
    else
        store(l, to, what);
}

static void lower_shuffle(lowering *l, instruction at)
{
    const value a = value_of(l, at[3]), b = value_of(l, at[4]), result = result_of(l, at);
    for (uint32_t i = 0; i < result.type->length; i++) {
        const uint32_t k = at[5 + i];
        result.scalars[i] = k < a.type->length ? a.scalars[k] : b.scalars[k - a.type->length];
    }
}

static void lower_construct(lowering *l, instruction at)
{
    node **next = result_of(l, at).scalars;
    for (const uint32_t *id = at + 3; id < after(at); id++) {
        const value part = value_of(l, *id);
        copy_scalars(next, part.scalars, part.type->size.scalars);
        next += part.type->size.scalars;
    }
}

static void lower_insert(lowering *l, instruction at)
{
    const value part = value_of(l, at[3]), whole = value_of(l, at[4]), result = result_of(l, at);
    copy_scalars(result.scalars, whole.scalars, whole.type->size.scalars);
    copy_scalars(result.scalars + part_offset(whole.type, at, at + 5), part.scalars,
                 part.type->size.scalars);
}

bool lower_access(lowering *l, instruction at)
{
    switch (opcode_of(at)) {
    case SpvOpAccessChain: {
        pointer p = *pointer_of(l, at[3]);
        for (const uint32_t *id = at + 4; id < after(at); id++)
            p = indexed(l, p, value_of(l, *id).scalars[0]);
        point(l, at[2], p);
        break;
    }
    case SpvOpLoad: l->values[at[2]] = load(l, pointer_of(l, at[3])); break;
    case SpvOpStore: lower_store(l, at); break;
    case SpvOpUndef: break;
    case SpvOpImage:
    case SpvOpCopyObject: l->values[at[2]] = value_of(l, at[3]); break;
    case SpvOpCompositeConstruct: lower_construct(l, at); break;
    case SpvOpCompositeExtract: {
        const value whole = value_of(l, at[3]);
        l->values[at[2]] = (value){l->module->ids[at[1]].type,
                                   whole.scalars + part_offset(whole.type, at, at + 4), NULL};
        break;
    }
    case SpvOpCompositeInsert: lower_insert(l, at); break;
    case SpvOpVectorShuffle: lower_shuffle(l, at); break;
    case SpvOpVectorExtractDynamic: {
        const value vector = value_of(l, at[3]);
        result_of(l, at).scalars[0] =
            pick_between(value_of(l, at[4]).scalars[0], vector.scalars, 0, vector.type->length);
        break;
    }
    default: return false;
    }
    return true;
}
