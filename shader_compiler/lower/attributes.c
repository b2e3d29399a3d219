// Matches vertex inputs to rst_semantic, by name or else by location.
#include "stages.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { SEMANTIC_COUNT = 16, UNMATCHED = SEMANTIC_COUNT };
// Until the attributes are settled, a node's detail also holds the number of its variable.
enum { VARIABLE_SHIFT = 8, COMPONENT_BITS = (1 << VARIABLE_SHIFT) - 1 };

// In the order of rst_semantic, in lower case and without underscores, each between spaces.
static const char *const semantic_names[SEMANTIC_COUNT] = {
    " position pos vertex position0 ",
    " normal norm normal0 ",
    " color colour col color0 ",
    " texcoord texcoords texcoord0 uv uv0 uvs texturecoord texturecoords texturecoordinate st tex ",
    " texcoord1 uv1 ",
    " tangent tangent0 ",
    " boneindices boneids joints joints0 skinindex ",
    " boneweights weights weights0 skinweight ",
    " transform0 ",
    " transform1 ",
    " transform2 ",
    " custom0 ",
    " custom1 ",
    " custom2 ",
    " custom3 ",
    " custom4 ",
};

static const char *const prefixes[] = {"",     "a",      "in",      "v",       "vs",
                                       "att",  "attr",   "attrib",  "vtx",     "vert",
                                       "vsin", "vertex", "avertex", "invertex"};
static const char *const suffixes[] = {"", "in", "attr"};

static uint32_t semantic_named(const char *name)
{
    text plain = {0};
    for (; *name; name++)
        if (*name != '_') text_add(&plain, "%c", tolower((unsigned char)*name));
    for (uint32_t semantic = 0; semantic < SEMANTIC_COUNT; semantic++)
        for (size_t p = 0; p < COUNT_OF(prefixes); p++)
            for (size_t s = 0; s < COUNT_OF(suffixes); s++) {
                if (!starts_with(text_string(&plain), prefixes[p])) continue;
                const char *stem = text_string(&plain) + strlen(prefixes[p]);
                const int length = (int)strlen(stem) - (int)strlen(suffixes[s]);
                if (length > 0 && same_string(stem + length, suffixes[s]) &&
                    strstr(semantic_names[semantic], formatted(" %.*s ", length, stem)))
                    return semantic;
            }
    return UNMATCHED;
}

static uint32_t semantic_of(const variable *v)
{
    const uint32_t named = semantic_named(v->name);
    if (named != UNMATCHED) return named;
    if (v->qualifiers.location != ABSENT) return v->qualifiers.location;
    const char *underscore = strchr(v->name, '_');
    return underscore ? semantic_named(underscore) : UNMATCHED;
}

value read_attribute(lowering *l, const variable *v)
{
    // Each column of a matrix, and each element of an array, is the next attribute.
    const type *column = v->type;
    while (column->kind == TYPE_ARRAY || column->kind == TYPE_MATRIX)
        column = column->element;
    const uint32_t first = semantic_of(v), size = column->size.scalars;
    const uint32_t number = (uint32_t)(v - l->module->variables.items);
    const type_kind kind = type_scalar_kind(v->type, 0);
    const value result = new_value(v->type);
    for (uint32_t i = 0; i < v->type->size.scalars; i++) {
        const uint32_t semantic = first + i / size < UNMATCHED ? first + i / size : UNMATCHED;
        node *x =
            leaf(l->graph, OP_ATTRIBUTE, number << VARIABLE_SHIFT | (4 * semantic + i % size));
        result.scalars[i] =
            kind == TYPE_FLOAT ? x : unary(kind == TYPE_INT ? OP_TO_INT : OP_TO_UINT, x);
    }
    return result;
}

uint32_t settle_attributes(lowering *l)
{
    const variable *readers[SEMANTIC_COUNT] = {NULL};
    uint32_t used = 0;
    for (size_t i = 0; i < l->graph->nodes.count; i++) {
        node *n = l->graph->nodes.items[i];
        if (!n->live || n->op != OP_ATTRIBUTE) continue;
        const variable *v = &l->module->variables.items[n->detail >> VARIABLE_SHIFT];
        n->detail &= COMPONENT_BITS;
        const uint32_t semantic = n->detail / 4;
        if (semantic == UNMATCHED)
            fail_at(
                v->declared.place,
                "the input '%s' matches no attribute: name it position, normal, color, texcoord "
                "or the like, or give it layout(location = N), where N is an rst_semantic "
                "from 0 to %d",
                v->name, SEMANTIC_COUNT - 1);
        if (readers[semantic] && readers[semantic] != v)
            fail_at(v->declared.place,
                    "the inputs '%s' and '%s' are both rst_semantic %u; a name counts before a "
                    "location",
                    readers[semantic]->name, v->name, (unsigned)semantic);
        readers[semantic] = v;
        used |= 1u << semantic;
    }
    return used;
}
