// NAME.h: the uniforms' struct, the samplers' slots and the shader.
#include "files.h"

#include "base/text.h"
#include "names.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct named_struct {
    const type *type;
    const char *name;
} named_struct;

typedef struct header {
    const char *shader;
    text structs, slots;
    LIST(named_struct) known;
    LIST(const char *) names;      ///< Those that it defines.
    LIST(const char *) macro_like; ///< Fields that the including program may have as macros.
} header;

static const char *new_name(header *h, const char *wanted)
{
    for (size_t i = 0; i < h->names.count; i++)
        if (same_string(h->names.items[i], wanted)) return new_name(h, formatted("%s_", wanted));
    APPEND(h->names, wanted);
    return wanted;
}

static bool has_member(const type *of, const char *name)
{
    bool found = false;
    for (uint32_t i = 0; i < of->length; i++)
        found |= same_string(of->members[i].qualifiers.name, name);
    return found;
}

static const char *field_name(header *h, const type *owner, const char *name)
{
    if (is_reserved(name)) {
        do
            name = formatted("%s_", name);
        while (has_member(owner, name));
    }
    // <windows.h> defines these three.
    bool macro_like =
        same_string(name, "near") || same_string(name, "far") || same_string(name, "small");
    bool capitals = true;
    for (const char *c = name; *c; c++)
        capitals &= !islower((unsigned char)*c);
    if (macro_like || capitals) APPEND(h->macro_like, name);
    return name;
}

static const char *struct_name(header *h, const type *of);

static const char *declaration(header *h, const type *of, const char *name)
{
    switch (of->kind) {
    case TYPE_FLOAT: return formatted("float %s", name);
    case TYPE_INT: return formatted("int32_t %s", name);
    case TYPE_UINT: return formatted("uint32_t %s", name);
    case TYPE_BOOL: return formatted("bool %s", name);
    case TYPE_STRUCT: return formatted("%s %s", struct_name(h, of), name);
    case TYPE_MATRIX:
        if (is_mat4(of)) return formatted("rst_mat4 %s", name);
        return formatted("float %s[%" PRIu32 "][%" PRIu32 "]", name, of->length,
                         of->element->length);
    default:
        if (of->kind == TYPE_VECTOR && of->element->kind == TYPE_FLOAT)
            return formatted("rst_vec%" PRIu32 " %s", of->length, name);
        return declaration(h, of->element, formatted("%s[%" PRIu32 "]", name, of->length));
    }
}

static void write_struct(header *h, const type *of, const char *name)
{
    // The structs of its members are written meanwhile, and so come first.
    text own = {0};
    text_line(&own, "typedef struct %s {", name);
    for (const member *m = of->members; m < of->members + of->length; m++)
        if (m->type->size.bytes)
            text_line(&own, "%s;", declaration(h, m->type, field_name(h, of, m->qualifiers.name)));
    if (!of->size.bytes) text_line(&own, "char unused; ///< The shader has no uniforms.");
    text_line(&own, "} %s;\n", name);
    text_add(&h->structs, "%s", text_string(&own));
}

static const char *struct_name(header *h, const type *of)
{
    for (size_t i = 0; i < h->known.count; i++) {
        const named_struct each = h->known.items[i];
        if (same_string(each.type->name, of->name) && types_match(each.type, of)) return each.name;
    }
    const char *name = new_name(h, formatted("%s_%s", h->shader, of->name));
    write_struct(h, of, name);
    APPEND(h->known, (named_struct){of, name});
    return name;
}

// An array of samplers has the slots from its own on.
static void write_slots(header *h, const type *of, const char *name, uint32_t slot)
{
    if (!of->size.slots) return;
    if (of->kind == TYPE_SAMPLER || (of->kind == TYPE_ARRAY && of->element->kind == TYPE_SAMPLER)) {
        text_line(&h->slots, "    %s = %" PRIu32 ",", new_name(h, name), slot);
        return;
    }
    for (uint32_t i = 0; i < of->length; i++) {
        const member part = type_part(of, i);
        write_slots(h, part.type,
                    of->kind == TYPE_STRUCT ? formatted("%s_%s", name, part.qualifiers.name)
                                            : formatted("%s_%" PRIu32, name, i),
                    slot + part.offset.slots);
    }
}

const char *header_text(const program *p, const char *name)
{
    header h = {.shader = name};
    const char *uniforms_name = new_name(&h, formatted("%s_uniforms", name));
    const char *defaults_name = new_name(&h, formatted("%s_defaults", name));
    write_struct(&h, &p->uniforms.whole, uniforms_name);
    for (size_t i = 0; i < p->uniforms.all.count; i++) {
        const uniform *u = &p->uniforms.all.items[i];
        write_slots(&h, u->type, formatted("%s_slot_%s", name, u->name), u->first_slot);
    }

    text out = {0};
    text_add(&out, GENERATED_NOTICE "\n#ifndef RASTRUM_GLSL_%s_H\n#define RASTRUM_GLSL_%s_H\n\n",
             name, name);
    text_add(&out, "#include <rastrum/draw.h>\n\n");
    for (size_t i = 0; i < h.macro_like.count; i++)
        text_add(&out, "#pragma push_macro(\"%s\")\n#undef %s\n", h.macro_like.items[i],
                 h.macro_like.items[i]);
    text_add(&out, "%s", text_string(&h.structs));
    for (size_t i = 0; i < h.macro_like.count; i++)
        text_add(&out, "#pragma pop_macro(\"%s\")\n", h.macro_like.items[i]);
    if (h.slots.length)
        text_add(&out, "/// The places in rst_draw_desc.textures.\nenum {\n%s};\n\n",
                 text_string(&h.slots));
    text_add(&out,
             "RST_BEGIN_DECLS\n\n"
             "/// The uniforms' initialisers, and zeros for those that have none.\n"
             "extern const %s %s;\n\nextern const rst_shader %s;\n\nRST_END_DECLS\n\n#endif\n",
             uniforms_name, defaults_name, name);
    return text_string(&out);
}
