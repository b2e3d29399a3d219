// The fragment stage's built-in variables and its outputs.
#include "stages.h"

#include "base/text.h"

enum { MOST_TARGETS = 4 };

static void read_frag_coord(lowering *l, linkage *link, node **to)
{
    graph *g = l->graph;
    to[0] = leaf(g, OP_CENTER, 0);
    to[1] = leaf(g, OP_CENTER, 1);
    if (l->module->origin_upper_left == l->conventions.upside_down)
        to[1] = subtract(unary(OP_FROM_INT, leaf(g, OP_TARGET_HEIGHT, 0)), to[1]);
    for (int i = 0; i < 2 && l->module->pixel_center_integer; i++)
        to[i] = shifted(to[i], -0.5f);
    to[2] = leaf(g, OP_DEPTH, 0);
    to[3] = number(g, 1);
    g->depth_formula = number(g, 0);
    if (!link->vertex) return;
    to[3] = divide(to[3], pass_on(link, link->vertex->position[3]));
    node *far = leaf(g, OP_DEPTH_RANGE, 1), *range = subtract(far, leaf(g, OP_DEPTH_RANGE, 0));
    g->depth_formula = multiply(multiply(pass_on(link, link->vertex->position[2]), to[3]), range);
}

static void read_clip_distances(lowering *l, linkage *link, value to)
{
    for (uint32_t i = 0; i < to.type->length; i++)
        to.scalars[i] = link->vertex && i < link->vertex->clip_distances.count
                            ? pass_on(link, link->vertex->clip_distances.items[i])
                            : number(l->graph, 0);
}

static value read_input(lowering *l, const variable *v, void *link)
{
    if (!starts_with(v->name, "gl_")) return read_varying(link, v);
    const conventions how = l->conventions;
    const value result = new_value(v->type);
    node **to = result.scalars;
    switch (v->qualifiers.built_in) {
    case SpvBuiltInFragCoord: read_frag_coord(l, link, to); break;
    case SpvBuiltInFrontFacing:
        to[0] =
            leaf(l->graph,
                 how.front_clockwise != how.upside_down ? OP_CLOCKWISE : OP_COUNTER_CLOCKWISE, 0);
        break;
    case SpvBuiltInPointCoord:
        to[0] = leaf(l->graph, OP_POINT_COORD, 0);
        to[1] = leaf(l->graph, OP_POINT_COORD, 1);
        if (how.upside_down) to[1] = subtract(number(l->graph, 1), to[1]);
        break;
    case SpvBuiltInClipDistance: read_clip_distances(l, link, result); break;
    default: refuse_built_in(v);
    }
    return result;
}

typedef struct targets {
    node *colors[MOST_TARGETS][4];
    uint32_t taken; ///< A bit for each.
} targets;

static node *as_float(node *x, type_kind kind)
{
    return kind == TYPE_FLOAT ? x : unary(kind == TYPE_INT ? OP_FROM_INT : OP_FROM_UINT, x);
}

static void take_colors(lowering *l, const variable *v, uint32_t first, targets *to)
{
    const value whole = global_value(l, v);
    const type *each = v->type->kind == TYPE_ARRAY ? v->type->element : v->type;
    const uint32_t size = each->size.scalars;
    for (uint32_t i = 0; i < v->type->size.scalars / size; i++) {
        const value color = {each, whole.scalars + i * size, NULL};
        const uint32_t target = first + i;
        if (target >= MOST_TARGETS && !is_written(color)) continue;
        if (target >= MOST_TARGETS)
            fail_at(v->declared.place, "'%s' needs more than the %d colour targets of a pass",
                    v->name, MOST_TARGETS);
        to->taken |= 1u << target;
        // Further targets start as zeros.
        if (target && size == 4 && !is_written(color)) continue;
        for (uint32_t k = 0; k < 4; k++)
            to->colors[target][k] = k < size ? as_float(color.scalars[k], type_scalar_kind(each, 0))
                                             : number(l->graph, k == 3 ? 1 : 0);
    }
}

static void write_colors(lowering *l, node *discarded)
{
    targets all = {.taken = 0};
    node *zero = number(l->graph, 0);
    for (int located = 1; located >= 0; located--)
        for (size_t i = 0; i < l->module->variables.count; i++) {
            const variable *v = &l->module->variables.items[i];
            if (v->storage != SpvStorageClassOutput ||
                v->qualifiers.built_in == SpvBuiltInFragDepth ||
                (v->qualifiers.location != ABSENT) != located)
                continue;
            if (v->qualifiers.built_in != ABSENT) refuse_built_in(v);
            if (v->qualifiers.second_source)
                fail_at(v->declared.place, "blending with two sources is not supported");
            take_colors(
                l, v, located ? v->qualifiers.location : (uint32_t)__builtin_ctz(~all.taken), &all);
        }
    for (uint32_t target = 0; target < MOST_TARGETS; target++) {
        node **color = all.colors[target];
        if (target && !color[0]) continue;
        // The selection lets a vector that is wholly discarded skip the rest.
        for (int k = 0; k < 4; k++)
            color[k] = !color[k]                     ? zero
                       : color[k]->op == OP_CONSTANT ? color[k]
                                                     : choose(discarded, zero, color[k]);
        write_out(l->graph, OP_WRITE_COLOR, target, color);
    }
}

void lower_fragment_stage(const module *m, const uniforms *all, conventions how, linkage *link)
{
    lowering l = lowering_start(m, all, how);
    graph *g = link->fragment = l.graph;
    declare_globals(&l, read_input, link);
    const variable *depth = NULL;
    for (size_t i = 0; i < m->variables.count; i++)
        if (m->variables.items[i].qualifiers.built_in == SpvBuiltInFragDepth)
            depth = &m->variables.items[i];
    node *own_depth = leaf(g, OP_DEPTH, 0);
    if (depth) store(&l, l.values[depth->id].pointer, (value){depth->type, &own_depth, NULL});

    node *discarded = lower_main(&l);
    for (size_t i = 0; link->vertex && i < link->vertex->clip_distances.count; i++) {
        node *distance = link->vertex->clip_distances.items[i];
        if (is_zero(distance)) continue;
        node *interpolated = pass_on(link, distance);
        discarded = either(binary(OP_LESS, interpolated, number(g, 0)), discarded);
    }
    if (!is_zero(discarded)) write_out(g, OP_DISCARD, 0, &discarded);
    if (depth && global_value(&l, depth).scalars[0] != own_depth)
        write_out(g, OP_WRITE_DEPTH, 0, global_value(&l, depth).scalars);
    write_colors(&l, discarded);
}
