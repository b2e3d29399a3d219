// NAME.c: the stages' functions, and the rst_shader that describes them.
#include "files.h"

#include "emitter.h"
#include "stage.h"

#include <inttypes.h>

// These are for code that people write.
static const char *const silenced_warnings[] = {"unused-variable",
                                                "unused-but-set-variable",
                                                "tautological-compare",
                                                "type-limits",
                                                "float-equal",
                                                "override-init",
                                                "missing-field-initializers",
                                                "maybe-uninitialized"};

static void write_preamble(text *out, const program *p)
{
    text_add(out, GENERATED_NOTICE "\n#include <rastrum/glsl.h>\n");
    if (!p->vertex) text_add(out, "#include <rastrum/sprite_shader.h>\n");
    text_add(out, "\n#ifdef __clang__\n#pragma clang diagnostic ignored "
                  "\"-Wunknown-warning-option\"\n#endif\n");
    for (size_t i = 0; i < COUNT_OF(silenced_warnings); i++)
        text_add(out, "#pragma GCC diagnostic ignored \"-W%s\"\n", silenced_warnings[i]);
}

static void open_function(text *out, const char *name, const char *part, const char *batch_type)
{
    text_add(out, "\nstatic void %s_%s_stage(const void *uniforms, void *work)\n", name, part);
    text_line(out, "{");
    text_line(out, "const uint8_t *u = uniforms;");
    text_line(out, "%s *batch = work;", batch_type);
}

static void write_stock_vertex_stage(text *out, const char *name, const char *part,
                                     const char *call)
{
    open_function(out, name, part, "rst_vertex_batch");
    text_line(out, "for (rst_vertex_input in = {batch, 0}; in.index < batch->count; in.index++)");
    text_line(out, "    batch->positions[in.index] = %s&in, batch->varyings[in.index]);", call);
    text_line(out, "}");
}

static void write_code_table(text *out, const char *shader, const char *name, const char *vertex)
{
    text_add(out, "\nconst rst_shader_code RST_VARIANT(%s) = {%s_%s_stage, %s_pixel_stage};\n",
             shader, name, vertex, name);
}

// ---- The description --------------------------------------------------------------------------

static bool uses(const graph *g, opcode first, opcode last)
{
    bool found = false;
    for (size_t i = 0; g && i < g->nodes.count; i++)
        found |= g->nodes.items[i]->live && g->nodes.items[i]->op >= first &&
                 g->nodes.items[i]->op <= last;
    return found;
}

// Those that are read whatever happens. A draw may leave the others empty.
static uint32_t required_slots(const graph *g)
{
    uint32_t slots = 0;
    for (size_t i = 0; g && i < g->nodes.count; i++) {
        const node *n = g->nodes.items[i];
        if (n->live && is_batch_call(n->op) && takes_slot(n->op) && n->scope == g->stage.scope &&
            n->arguments[LOOKUP_SLOT]->op == OP_CONSTANT)
            slots |= 1u << n->arguments[LOOKUP_SLOT]->detail;
    }
    return slots;
}

static void write_bits(text *out, const char *field, uint64_t bits)
{
    if (bits) text_line(out, ".%s = 0x%" PRIX64 ",", field, bits);
}

static void write_flag(text *out, const char *field, bool set)
{
    if (set) text_line(out, ".%s = true,", field);
}

static void write_description(text *out, const program *p, const char *shader, const char *layout,
                              const text *own_fields)
{
    text_add(out, "\nRST_SHADER_TABLE(%s, %s,\n%s", shader, layout, text_string(own_fields));
    out->depth++;
    write_bits(out, "textures", required_slots(p->vertex) | required_slots(p->fragment));
    write_flag(out, "discards", uses(p->fragment, OP_DISCARD, OP_DISCARD));
    write_flag(out, "writes_depth", uses(p->fragment, OP_WRITE_DEPTH, OP_WRITE_DEPTH));
    write_flag(out, "pixel_ignores_uniforms",
               !uses(p->fragment, OP_UNIFORM_FLOAT, OP_UNIFORM_BYTE));
    out->depth--;
    text_line(out, ");");
}

static void write_descriptions(text *out, const program *p, const char *name)
{
    const uint32_t size = p->uniforms.whole.size.bytes;
    text fields = {.depth = 1};
    if (!p->vertex) {
        text sprite_fields = {.depth = 1};
        text_line(&sprite_fields, "RST_SPRITE_FIELDS,");
        write_description(out, p, formatted("%s_for_sprites", name),
                          formatted("uint8_t[%" PRIu32 " + RST_SPRITE_PLACEMENT_SIZE]", size),
                          &sprite_fields);
        text_line(&fields, ".for_sprites = &%s_for_sprites,", name);
    }
    if (!size) text_line(&fields, ".uniform_size = 0,");
    text_line(&fields, ".varying_count = %" PRIu32 ",", p->varying_count);
    write_bits(&fields, "flat_varyings", p->flat_varyings);
    write_flag(&fields, "flat_from_last", p->flat_varyings);
    write_bits(&fields, "attributes", p->attributes);
    write_flag(&fields, "writes_point_size",
               uses(p->vertex, OP_WRITE_POINT_SIZE, OP_WRITE_POINT_SIZE));
    write_description(out, p, name, formatted("%s_uniforms", name), &fields);
}

// `bits` may be NULL, for zeros.
static void write_initialiser(text *out, const type *of, const uint32_t *bits)
{
    if (type_is_scalar(of)) {
        const uint32_t word = bits ? *bits : 0;
        if (of->kind == TYPE_FLOAT)
            text_add(out, "%s", c_float(word));
        else if (of->kind == TYPE_INT)
            text_add(out, "%" PRId32, (int32_t)word);
        else
            text_add(out, "%" PRIu32 "u", of->kind == TYPE_BOOL ? word & 1 : word);
        return;
    }
    text_add(out, is_mat4(of) ? "{{" : "{");
    for (uint32_t i = 0, written = 0; i < of->length && (bits || !written); i++) {
        const member part = type_part(of, i);
        if (!part.type->size.bytes) continue;
        if (written++) text_add(out, ", ");
        write_initialiser(out, part.type, bits ? bits + part.offset.scalars : NULL);
    }
    text_add(out, is_mat4(of) ? "}}" : "}");
}

static void write_defaults(text *out, const uniforms *all, const char *name)
{
    const uint32_t size = all->whole.size.bytes;
    text_add(out,
             "\n_Static_assert(sizeof(%s_uniforms) == %" PRIu32
             ", \"the stages assume this layout\");\n",
             name, size ? size : 1);
    text_line(out, "const %s_uniforms %s_defaults = {", name, name);
    for (size_t i = 0; i < all->all.count; i++) {
        const uniform *u = &all->all.items[i];
        if (!u->type->size.bytes) continue;
        text initialiser = {0};
        write_initialiser(&initialiser, u->type, u->initial_bits);
        text_line(out, "%s, // %s", text_string(&initialiser), u->name);
    }
    if (!size) text_line(out, "0,");
    text_line(out, "};");
}

const char *source_text(const program *p, const char *name, const char *header_file)
{
    text out = {0};
    write_preamble(&out, p);
    if (p->vertex) {
        open_function(&out, name, "vertex", "rst_vertex_batch");
        write_stage(&out, p->vertex, 0);
        text_line(&out, "}");
    } else {
        write_stock_vertex_stage(&out, name, "vertex", "rst_screen_vertex(");
        write_stock_vertex_stage(
            &out, name, "sprite",
            formatted("rst_sprite_vertex(u + %" PRIu32 ", ", p->uniforms.whole.size.bytes));
    }
    open_function(&out, name, "pixel", "rst_pixel_batch");
    write_stage(&out, p->fragment, p->centroid_varyings);
    text_line(&out, "}");
    // Only now, so that no variable above can hide the shader's name.
    text_add(&out, "\n#include \"%s\"\n", header_file);
    write_code_table(&out, name, name, "vertex");
    if (!p->vertex) write_code_table(&out, formatted("%s_for_sprites", name), name, "sprite");

    write_descriptions(&out, p, name);
    text_add(&out, "\n#if RST_LANES == 4");
    write_defaults(&out, &p->uniforms, name);
    text_add(&out, "#endif\n");
    return text_string(&out);
}
