// Joins the fragment stage's inputs to the vertex stage's outputs, or to a sprite's varyings.
#include "stages.h"

#include "base/text.h"

#include <string.h>

enum { SPRITE_UV = 0, SPRITE_TINT = 2, SPRITE_VARYINGS = 6 };

static node *add_passage(linkage *link, passage p)
{
    APPEND(link->passages, p);
    return leaf(link->fragment, OP_VARYING, (uint32_t)link->passages.count - 1);
}

node *pass_on(linkage *link, node *given)
{
    for (uint32_t i = 0; i < link->passages.count; i++)
        if (!link->passages.items[i].input && link->passages.items[i].source == given)
            return leaf(link->fragment, OP_VARYING, i);
    return add_passage(link, (passage){.source = given});
}

// Varyings are floats, which hold each half of an integer exactly.
static node *pass_integer(linkage *link, passage p)
{
    graph *from = p.source->graph;
    node *halves[2] = {binary(OP_AND, p.source, integer(from, UINT16_MAX)),
                       binary(OP_SHIFT_RIGHT, p.source, integer(from, 16))};
    p.flat = true;
    for (int i = 0; i < 2; i++) {
        p.source = unary(OP_FROM_INT, halves[i]);
        halves[i] = unary(OP_TO_INT, add_passage(link, p));
    }
    return binary(OP_OR, halves[0], binary(OP_SHIFT_LEFT, halves[1], integer(link->fragment, 16)));
}

static node *pass_scalar(linkage *link, passage p, bool no_perspective)
{
    if (p.source->kind != FLOAT) return pass_integer(link, p);
    if (!no_perspective) return add_passage(link, p);
    // Perspective correction divides by w, and so undoes this product.
    node *w = link->vertex->position[3];
    p.source = multiply(p.source, w);
    node *product = add_passage(link, p);
    return divide(product, pass_on(link, w));
}

static void pass_parts(linkage *link, const variable *input, const type *of, qualifiers how,
                       node *const *from, node **to)
{
    if (type_is_scalar(of)) {
        *to =
            pass_scalar(link, (passage){*from, input, how.flat, how.centroid}, how.no_perspective);
        return;
    }
    for (uint32_t i = 0; i < of->length; i++) {
        member part = type_part(of, i);
        part.qualifiers.flat |= how.flat;
        part.qualifiers.centroid |= how.centroid;
        part.qualifiers.no_perspective |= how.no_perspective;
        pass_parts(link, input, part.type, part.qualifiers, from + part.offset.scalars,
                   to + part.offset.scalars);
    }
}

// Blocks are matched by the block's name, whatever each stage calls its instance.
static const char *linking_name(const variable *v)
{
    const char *block = block_name(v->type);
    return block ? block : v->name;
}

static const variable *matching_output(const module *vertex, const variable *input)
{
    const variable *named = NULL;
    for (size_t i = 0; i < vertex->variables.count; i++) {
        const variable *v = &vertex->variables.items[i];
        if (v->storage != SpvStorageClassOutput) continue;
        if (v->qualifiers.location != ABSENT &&
            v->qualifiers.location == input->qualifiers.location)
            return v;
        if (same_string(linking_name(v), linking_name(input))) named = v;
    }
    return named;
}

// It is an error only if the shader goes on to use it.
static value read_unmatched(linkage *link, const variable *input)
{
    const value result = new_value(input->type);
    node *x = add_passage(link, (passage){.input = input});
    for (uint32_t i = 0; i < input->type->size.scalars; i++)
        result.scalars[i] =
            type_scalar_kind(input->type, i) == TYPE_FLOAT ? x : unary(OP_TO_INT, x);
    return result;
}

// A vec3 is as likely to be a normal.
static bool names_a_color(const variable *input)
{
    return strstr(input->name, "colo") || strstr(input->name, "Colo");
}

static value read_from_sprite(linkage *link, const variable *input)
{
    while (link->passages.count < SPRITE_VARYINGS)
        APPEND(link->passages, (passage){0});
    const type *of = input->type;
    const bool floats = of->kind == TYPE_VECTOR && of->element->kind == TYPE_FLOAT;
    const uint32_t first = of->length == 2 ? SPRITE_UV : SPRITE_TINT;
    if (!floats || link->sprite_inputs >> first & 1 || (of->length == 3 && !names_a_color(input)))
        return read_unmatched(link, input);
    link->sprite_inputs |= 1u << first;
    const value result = new_value(of);
    for (uint32_t i = 0; i < of->length; i++)
        result.scalars[i] = leaf(link->fragment, OP_VARYING, first + i);
    return result;
}

value read_varying(linkage *link, const variable *input)
{
    if (!link->vertex) return read_from_sprite(link, input);
    lowering *vertex = &link->vertex->lowering;
    const variable *output = matching_output(vertex->module, input);
    if (!output) return read_unmatched(link, input);
    if (!types_match(input->type, output->type))
        fail_at(input->declared.place, "'%s' has another type in %s", input->name,
                output->declared.place.file);
    const value result = new_value(input->type);
    pass_parts(link, input, input->type, input->qualifiers, global_value(vertex, output).scalars,
               result.scalars);
    return result;
}

static void check_matched(const linkage *link, passage p)
{
    if (p.source || !p.input) return;
    if (link->vertex)
        fail_at(p.input->declared.place, "the vertex shader has no output '%s'", p.input->name);
    fail_at(p.input->declared.place,
            "'%s' needs a vertex shader: without one, the inputs are one vec2 of texture "
            "coordinates and one vec4 colour",
            p.input->name);
}

void settle_varyings(linkage *link, program *to)
{
    to->varying_count = link->vertex ? 0 : SPRITE_VARYINGS;
    // Nodes come in the order of their passages, so neighbours stay neighbours.
    for (size_t i = 0; i < link->fragment->nodes.count; i++) {
        node *n = link->fragment->nodes.items[i];
        if (!n->live || n->op != OP_VARYING) continue;
        passage p = link->passages.items[n->detail];
        check_matched(link, p);
        if (!link->vertex) continue;
        if (to->varying_count == MOST_VARYINGS)
            fail_at(p.input ? p.input->declared.place : current_place,
                    "the fragment shader reads more than %d floats of varyings", MOST_VARYINGS);
        n->detail = to->varying_count++;
        to->flat_varyings |= (uint64_t)p.flat << n->detail;
        to->centroid_varyings |= (uint64_t)p.centroid << n->detail;
        write_out(p.source->graph, OP_WRITE_VARYING, n->detail, &p.source);
    }
    if (!link->vertex) to->centroid_varyings = 3 << SPRITE_UV;
}
