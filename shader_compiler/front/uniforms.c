#include "uniforms.h"

#include "base/text.h"

#include <string.h>

// RST_MAX_UNIFORM_SIZE.
enum { MOST_BYTES = 65536 };

bool is_uniform(const variable *v)
{
    return (v->storage == SpvStorageClassUniform || v->storage == SpvStorageClassUniformConstant) &&
           !starts_with(v->name, "gl_");
}

// Blocks are matched by the block's name, whatever each stage calls its instance.
static const char *key_of(const char *name, const type *of)
{
    const char *block = block_name(of);
    return block ? formatted("block %s", block) : name;
}

uniform *uniforms_find(const uniforms *from, const char *name, const type *of)
{
    const char *key = key_of(name, of);
    for (size_t i = 0; i < from->all.count; i++)
        if (same_string(from->all.items[i].key, key)) return &from->all.items[i];
    return NULL;
}

static const char *free_name(const uniforms *among, const char *wanted)
{
    for (size_t i = 0; i < among->all.count; i++)
        if (same_string(among->all.items[i].name, wanted))
            return free_name(among, formatted("%s_", wanted));
    return wanted;
}

static void add(uniforms *to, uniform u)
{
    uniform *twin = uniforms_find(to, u.name, u.type);
    if (!twin) {
        u.key = key_of(u.name, u.type);
        u.name = free_name(to, u.name);
        APPEND(to->all, u);
        return;
    }
    const char *difference = NULL;
    if (!types_match(twin->type, u.type))
        difference = "type";
    else if (twin->first_slot != ABSENT && u.first_slot != ABSENT &&
             twin->first_slot != u.first_slot)
        difference = "binding";
    else if (twin->initial_bits && u.initial_bits &&
             memcmp(twin->initial_bits, u.initial_bits, u.type->size.scalars * sizeof(uint32_t)) !=
                 0)
        difference = "initialiser";
    if (difference)
        fail_at(u.declared, "uniform '%s' has another %s in %s", u.name, difference,
                twin->declared.file);
    if (u.first_slot != ABSENT) twin->first_slot = u.first_slot;
    if (u.initial_bits) twin->initial_bits = u.initial_bits;
}

static void add_module(uniforms *to, const module *m)
{
    for (size_t i = 0; i < m->variables.count; i++) {
        const variable *v = &m->variables.items[i];
        if (!is_uniform(v)) continue;
        // glslang gives binding 0 to whatever names none.
        const bool bound = v->type->size.slots && v->declared.has_binding;
        if (*v->qualifiers.name)
            add(to, (uniform){v->name, v->type, v->declared.place, v->initial_bits, 0,
                              bound ? v->qualifiers.binding : ABSENT});
        else
            for (const member *each = v->type->members; each < v->type->members + v->type->length;
                 each++)
                add(to, (uniform){each->qualifiers.name, each->type, v->declared.place, NULL, 0,
                                  ABSENT});
    }
}

static uint32_t slot_bits(const uniform *u, uint32_t first)
{
    if (first >= MOST_SLOTS || u->type->size.slots > MOST_SLOTS - first)
        fail_at(u->declared, "'%s' does not fit in the %d texture slots", u->name, MOST_SLOTS);
    return (uint32_t)((UINT64_C(1) << u->type->size.slots) - 1) << first;
}

static void assign_slots(uniforms *to)
{
    uint32_t taken = 0;
    for (size_t i = 0; i < to->all.count; i++) {
        const uniform *u = &to->all.items[i];
        if (u->first_slot != ABSENT) taken |= slot_bits(u, u->first_slot);
    }
    for (size_t i = 0; i < to->all.count; i++) {
        uniform *u = &to->all.items[i];
        if (u->first_slot != ABSENT) continue;
        u->first_slot = 0;
        while (taken & slot_bits(u, u->first_slot))
            u->first_slot++;
        taken |= slot_bits(u, u->first_slot);
    }
}

static void assign_offsets(uniforms *to)
{
    type whole = {.kind = TYPE_STRUCT, .length = (uint32_t)to->all.count};
    whole.members = NEW(member, whole.length);
    for (size_t i = 0; i < to->all.count; i++)
        whole.members[i] =
            (member){.qualifiers.name = to->all.items[i].name, .type = to->all.items[i].type};
    type_lay_out(&whole);
    for (size_t i = 0; i < to->all.count; i++) {
        uniform *u = &to->all.items[i];
        u->offset = whole.members[i].offset.bytes;
        if (u->offset + u->type->size.bytes > MOST_BYTES)
            fail_at(u->declared, "with '%s' the uniforms exceed the limit of %d bytes", u->name,
                    MOST_BYTES);
    }
    to->whole = whole;
}

uniforms uniforms_collect(const module *vertex, const module *fragment)
{
    uniforms result = {0};
    if (vertex) add_module(&result, vertex);
    add_module(&result, fragment);
    assign_slots(&result);
    assign_offsets(&result);
    return result;
}
