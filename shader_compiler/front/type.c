#include "type.h"

#include "base/text.h"

static uint32_t saturated(uint64_t size)
{
    return size < ABSENT ? (uint32_t)size : ABSENT;
}

static extent repeated(extent size, uint64_t count)
{
    return (extent){saturated(size.scalars * count), saturated(size.bytes * count),
                    saturated(size.slots * count)};
}

static uint32_t aligned(uint32_t bytes, uint32_t alignment)
{
    return saturated((bytes + alignment - 1) / alignment * alignment);
}

static void lay_out_members(type *of)
{
    extent end = {0};
    for (uint32_t i = 0; i < of->length; i++) {
        const type *part = of->members[i].type;
        if (part->alignment > of->alignment) of->alignment = part->alignment;
        end.bytes = aligned(end.bytes, part->alignment);
        of->members[i].offset = end;
        end = (extent){saturated(end.scalars + part->size.scalars),
                       saturated(end.bytes + part->size.bytes),
                       saturated(end.slots + part->size.slots)};
    }
    end.bytes = aligned(end.bytes, of->alignment);
    of->size = end;
}

void type_lay_out(type *of)
{
    of->alignment = 1;
    switch (of->kind) {
    case TYPE_VOID:
    case TYPE_POINTER: break;
    case TYPE_FLOAT:
    case TYPE_INT:
    case TYPE_UINT:
        of->size = (extent){1, 4, 0};
        of->alignment = 4;
        break;
    case TYPE_BOOL: of->size = (extent){1, 1, 0}; break;
    case TYPE_SAMPLER: of->size = (extent){1, 0, 1}; break;
    case TYPE_VECTOR:
    case TYPE_MATRIX:
    case TYPE_ARRAY:
        of->size = repeated(of->element->size, of->length);
        of->alignment = of->element->alignment;
        break;
    case TYPE_STRUCT: lay_out_members(of); break;
    }
}

bool type_is_scalar(const type *of)
{
    return of->kind <= TYPE_SAMPLER;
}

bool is_mat4(const type *of)
{
    return of->kind == TYPE_MATRIX && of->size.scalars == 16;
}

const char *block_name(const type *of)
{
    return of->kind == TYPE_ARRAY ? block_name(of->element) : of->block ? of->name : NULL;
}

member type_part(const type *of, uint32_t index)
{
    if (of->kind == TYPE_STRUCT) return of->members[index];
    return (member){.qualifiers = {.location = ABSENT, .binding = ABSENT, .built_in = ABSENT},
                    .type = of->element,
                    .offset = repeated(of->element->size, index)};
}

type_kind type_scalar_kind(const type *of, uint32_t scalar)
{
    if (type_is_scalar(of)) return of->kind;
    if (of->kind != TYPE_STRUCT)
        return type_scalar_kind(of->element, scalar % of->element->size.scalars);
    const member *last = of->members + of->length - 1;
    while (last->offset.scalars > scalar)
        last--;
    return type_scalar_kind(last->type, scalar - last->offset.scalars);
}

bool types_match(const type *a, const type *b)
{
    if (a->kind != b->kind || a->length != b->length || a->dimension != b->dimension ||
        a->arrayed != b->arrayed)
        return false;
    if (a->kind != TYPE_STRUCT) return !a->element || types_match(a->element, b->element);
    for (uint32_t i = 0; i < a->length; i++)
        if (!same_string(a->members[i].qualifiers.name, b->members[i].qualifiers.name) ||
            !types_match(a->members[i].type, b->members[i].type))
            return false;
    return true;
}
