#include "module.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, ID_BOUND_WORD = 3, MOST_CONSTANT_SCALARS = 1 << 20 };

static const qualifiers unqualified = {
    .name = "", .location = ABSENT, .binding = ABSENT, .built_in = ABSENT};

static const char *string_at(const uint32_t *words)
{
    text string = {0};
    for (uint32_t i = 0;; i++) {
        const char c = (char)(words[i / 4] >> i % 4 * 8);
        if (!c) return text_string(&string);
        text_add(&string, "%c", c);
    }
}

static member *member_at(definition *owner, uint32_t index)
{
    while (owner->members.count <= index)
        APPEND(owner->members, (member){.qualifiers = unqualified});
    return &owner->members.items[index];
}

static void decorate(qualifiers *to, const uint32_t *words)
{
    switch (words[0]) {
    case SpvDecorationLocation: to->location = words[1]; break;
    case SpvDecorationBinding: to->binding = words[1]; break;
    case SpvDecorationBuiltIn: to->built_in = words[1]; break;
    case SpvDecorationIndex: to->second_source = words[1] != 0; break;
    case SpvDecorationFlat: to->flat = true; break;
    case SpvDecorationNoPerspective: to->no_perspective = true; break;
    case SpvDecorationCentroid: to->centroid = true; break;
    case SpvDecorationBlock: to->block = true; break;
    default: break;
    }
}

// Types have no lines, so the error points to the first word that may have declared this one.
static _Noreturn void refuse_type(const module *m, const char *word_part, const char *what)
{
    const outline *names = &m->source.outline;
    for (size_t i = 0; i < names->mentions.count; i++)
        if (strstr(names->mentions.items[i].name, word_part))
            fail_at(names->mentions.items[i].place, "%s are not supported", what);
    fail_at((place){names->path, 1}, "%s are not supported", what);
}

static type read_image_type(const module *m, instruction at)
{
    enum { DIMENSION = 3, ARRAYED = 5, MULTISAMPLED = 6, SAMPLED = 7 };
    if (at[MULTISAMPLED]) refuse_type(m, "2DMS", "multisampled samplers");
    if (at[SAMPLED] == 2) refuse_type(m, "image", "images");
    if (at[ARRAYED] && at[DIMENSION] == SpvDimCube) refuse_type(m, "CubeArray", "cube map arrays");
    return (type){.kind = TYPE_SAMPLER, .dimension = at[DIMENSION], .arrayed = at[ARRAYED]};
}

static type read_struct_type(const module *m, instruction at)
{
    definition *self = &m->ids[at[1]];
    const uint32_t length = length_of(at) - 2;
    for (uint32_t i = 0; i < length; i++)
        member_at(self, i)->type = m->ids[at[2 + i]].type;
    return (type){.kind = TYPE_STRUCT,
                  .length = length,
                  .members = self->members.items,
                  .name = self->qualifiers.name,
                  .block = self->qualifiers.block};
}

static type read_type(const module *m, instruction at)
{
    const definition *ids = m->ids;
    switch (opcode_of(at)) {
    case SpvOpTypeBool: return (type){.kind = TYPE_BOOL};
    case SpvOpTypeInt:
        if (at[2] != 32) refuse_type(m, "_t", "integers of other sizes than 32 bits");
        return (type){.kind = at[3] ? TYPE_INT : TYPE_UINT};
    case SpvOpTypeFloat:
        if (at[2] != 32) refuse_type(m, "double", "floats of other sizes than 32 bits");
        return (type){.kind = TYPE_FLOAT};
    case SpvOpTypeVector:
        return (type){.kind = TYPE_VECTOR, .element = ids[at[2]].type, .length = at[3]};
    case SpvOpTypeMatrix:
        return (type){.kind = TYPE_MATRIX, .element = ids[at[2]].type, .length = at[3]};
    case SpvOpTypeArray:
        return (type){.kind = TYPE_ARRAY, .element = ids[at[2]].type, .length = ids[at[3]].bits[0]};
    case SpvOpTypeRuntimeArray: refuse_type(m, "buffer", "storage buffers");
    case SpvOpTypeStruct: return read_struct_type(m, at);
    case SpvOpTypeImage: return read_image_type(m, at);
    case SpvOpTypeSampledImage: return *ids[at[2]].type;
    case SpvOpTypePointer: return (type){.kind = TYPE_POINTER, .element = ids[at[3]].type};
    default: return (type){.kind = TYPE_VOID};
    }
}

static void read_constant(module *m, instruction at)
{
    const type *of = m->ids[at[1]].type;
    if (of->size.scalars > MOST_CONSTANT_SCALARS) fail_too_large();
    uint32_t *bits = NEW(uint32_t, of->size.scalars);
    if (opcode_of(at) == SpvOpConstant) bits[0] = at[3];
    if (opcode_of(at) == SpvOpConstantTrue) bits[0] = UINT32_MAX;
    for (uint32_t i = 0; opcode_of(at) == SpvOpConstantComposite && i < of->length; i++) {
        const member part = type_part(of, i);
        memcpy(bits + part.offset.scalars, m->ids[at[3 + i]].bits,
               part.type->size.scalars * sizeof *bits);
    }
    m->ids[at[2]].type = of;
    m->ids[at[2]].bits = bits;
}

static void read_variable(module *m, instruction at)
{
    variable v = {.id = at[2],
                  .storage = (SpvStorageClass)at[3],
                  .type = m->ids[at[1]].type->element,
                  .qualifiers = m->ids[at[2]].qualifiers,
                  .initial_bits = length_of(at) > 4 ? m->ids[at[4]].bits : NULL};
    v.name = !*v.qualifiers.name && v.type->name ? v.type->name : v.qualifiers.name;
    v.declared = outline_find(&m->source.outline, v.name);
    APPEND(m->variables, v);
}

static void read_declaration(module *m, instruction at)
{
    const SpvOp opcode = opcode_of(at);
    switch (opcode) {
    case SpvOpEntryPoint: m->entry_point = at[2]; break;
    case SpvOpExtInstImport:
        if (same_string(string_at(at + 2), "GLSL.std.450")) m->standard_functions = at[1];
        break;
    case SpvOpExecutionMode:
        m->origin_upper_left |= at[2] == SpvExecutionModeOriginUpperLeft;
        m->pixel_center_integer |= at[2] == SpvExecutionModePixelCenterInteger;
        break;
    case SpvOpName: m->ids[at[1]].qualifiers.name = string_at(at + 2); break;
    case SpvOpMemberName:
        member_at(&m->ids[at[1]], at[2])->qualifiers.name = string_at(at + 3);
        break;
    case SpvOpDecorate:
        if (at[2] == SpvDecorationBufferBlock) refuse_type(m, "buffer", "storage buffers");
        decorate(&m->ids[at[1]].qualifiers, at + 2);
        break;
    case SpvOpMemberDecorate:
        decorate(&member_at(&m->ids[at[1]], at[2])->qualifiers, at + 3);
        break;
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case SpvOpUndef: read_constant(m, at); break;
    case SpvOpVariable:
        if (at[3] != SpvStorageClassFunction) read_variable(m, at);
        break;
    case SpvOpFunction: m->ids[at[2]].at = at; break;
    case SpvOpLabel: m->ids[at[1]].at = at; break;
    default:
        if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction) {
            type *made = NEW(type, 1);
            *made = read_type(m, at);
            type_lay_out(made);
            m->ids[at[1]].type = made;
        }
    }
}

static int compare_declarations(const void *first, const void *second)
{
    const variable *a = first, *b = second;
    if (a->declared.order != b->declared.order)
        return a->declared.order < b->declared.order ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

module module_read(source from)
{
    current_place = (place){from.outline.path, 1};
    module m = {.source = from, .id_count = from.words[ID_BOUND_WORD]};
    m.ids = NEW(definition, m.id_count);
    for (uint32_t i = 0; i < m.id_count; i++)
        m.ids[i].qualifiers = unqualified;
    m.labels = NEW(uint32_t, from.word_count);
    uint32_t label = 0;
    for (instruction at = from.words + HEADER_WORDS; at < from.words + from.word_count;
         at = after(at)) {
        if (opcode_of(at) == SpvOpLabel) label = at[1];
        m.labels[at - from.words] = label;
        read_declaration(&m, at);
    }
    if (m.variables.count)
        qsort(m.variables.items, m.variables.count, sizeof(variable), compare_declarations);
    return m;
}
