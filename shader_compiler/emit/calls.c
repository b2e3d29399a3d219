// Calls for a whole batch. A sweep gathers a lookup's arguments from the vectors that need it, and
// `places` remembers where each one's texel will be.
#include "emitter.h"

#include <inttypes.h>

static bool has_arguments(const node *call)
{
    return call->op == OP_LOOKUP || call->op == OP_FETCH;
}

static bool is_compacted(const node *call)
{
    return has_arguments(call) && (call->scope->condition || has_mask(call->region));
}

bool has_request(const node *call)
{
    bool by_lanes = false;
    for (const scope *s = call->scope; s->condition; s = s->parent)
        by_lanes |= s->condition->varying;
    return has_arguments(call) || (call->op == OP_SAMPLE_VARYINGS && by_lanes);
}

void before_request(emitter *e, const node *call)
{
    note_definition(e, call);
    e->has_lookups |= has_arguments(call);
    e->compacts |= is_compacted(call);
    if (has_arguments(call) && !is_compacted(call)) return;
    text_line(&e->out, "int32_t count%" PRIu32 " = 0;", call->id);
    if (is_compacted(call))
        text_line(&e->out, "memset(places[%" PRIu32 "], RST_BATCH_VECTORS, RST_BATCH_VECTORS);",
                  home_of(e, call)->row);
}

static void write_field(emitter *e, const char *field, const char *index, const char *type,
                        node *const *values, uint32_t count)
{
    text list = {0};
    for (uint32_t i = 0; i < count; i++)
        text_add(&list, "%s%s", i ? ", " : "", as_lanes(e, values[i]));
    if (type)
        text_line(&e->out, "lookup.%s[%s] = (%s){%s};", field, index, type, text_string(&list));
    else
        text_line(&e->out, "lookup.%s[%s] = %s;", field, index, text_string(&list));
}

static void write_lookup_fields(emitter *e, const node *call, const char *index)
{
    node *const *x = call->arguments;
    const bool flat = (call->detail & SHAPE_BITS) == SHAPE_FLAT;
    const char *name = flat ? "uv" : "uvw", *type = flat ? "rst_lane2" : "rst_lane3";
    const uint32_t count = flat ? 2 : 3;
    write_field(e, name, index, type, x + LOOKUP_COORDINATES, count);
    if (call->detail & WITH_LEVEL) write_field(e, "level", index, NULL, x + LOOKUP_LEVEL, 1);
    if (call->detail & WITH_REFERENCE)
        write_field(e, "reference", index, NULL, x + LOOKUP_REFERENCE, 1);
    if (!(call->detail & WITH_GRADIENTS)) return;
    text_line(&e->out, "if (%s) {", own_form(e, x[LOOKUP_NEEDS_GRADIENTS]));
    write_field(e, formatted("%s_dx", name), index, type, x + LOOKUP_GRADIENTS, count);
    write_field(e, formatted("%s_dy", name), index, type, x + LOOKUP_GRADIENTS + 3, count);
    text_line(&e->out, "}");
}

void write_request(emitter *e, const node *call)
{
    const char *count = formatted("count%" PRIu32, call->id);
    const char *index = is_compacted(call) ? count : "i";
    if (call->op == OP_LOOKUP)
        write_lookup_fields(e, call, index);
    else if (call->op == OP_FETCH)
        write_field(e, "places", index, "rst_lane_texel", call->arguments + LOOKUP_COORDINATES, 4);
    else
        text_line(&e->out, "%s++;", count);
    if (is_compacted(call))
        text_line(&e->out, "places[%" PRIu32 "][i] = (uint8_t)%s++;", home_of(e, call)->row, count);
}

static const char *kind_of(const node *lookup)
{
    static const char *const shapes[] = {"FLAT", "CUBE", "ARRAY", "VOLUME"};
    const uint32_t kind = lookup->detail;
    return formatted("RST_LOOKUP_%s%s%s%s", shapes[kind & SHAPE_BITS],
                     kind & WITH_LEVEL ? " | RST_LOOKUP_LEVEL" : "",
                     kind & WITH_GRADIENTS ? " | RST_LOOKUP_GRADIENTS" : "",
                     kind & WITH_REFERENCE ? " | RST_LOOKUP_COMPARE" : "");
}

static void write_bare_call(emitter *e, const node *call, const char *texels)
{
    text *out = &e->out;
    if (call->op == OP_SLOPES) {
        text_line(out, "for (int32_t i = 0; i < count; i++) {");
        text_line(out, "const rst_pixel_input in = {batch, i};");
        text_line(out, "const rst_lane2 slopes = rst_derivatives(&in, %" PRIu32 ");",
                  call->arguments[0]->detail);
        text_line(out, "%s[i].x = slopes.x, %s[i].y = slopes.y;", texels, texels);
        text_line(out, "}");
        return;
    }
    const char *slot = own_form(e, call->arguments[LOOKUP_SLOT]);
    const char *count = is_compacted(call) ? formatted("count%" PRIu32, call->id) : "count";
    if (call->op == OP_SAMPLE_VARYINGS)
        text_line(out, "rst_sample_float(batch, %s, %" PRIu32 ", %s);", slot,
                  call->arguments[LOOKUP_COORDINATES]->detail, texels);
    else if (call->op == OP_FETCH)
        text_line(out, "rst_fetch(batch->textures[%s], %s, lookup.places, %s);", slot, count,
                  texels);
    else
        text_line(out, "rst_look_up(batch->textures[%s], %s, %s, &lookup, %s);", slot, count,
                  kind_of(call), texels);
}

void write_call(emitter *e, const node *call)
{
    home *h = home_of(e, call);
    h->kept = true;
    const char *condition = NULL;
    if (!has_request(call)) {
        note_definition(e, call);
        condition = uniform_conditions(e, call->scope);
    } else if (is_compacted(call) || !has_arguments(call)) {
        condition = formatted("count%" PRIu32, call->id);
    }
    const char *texels = formatted("texels[%" PRIu32 "]", h->row);
    if (condition) text_line(&e->out, "if (%s) {", condition);
    write_bare_call(e, call, texels);
    if (has_request(call) && !has_arguments(call)) {
        text_line(&e->out, "} else {");
        text_line(&e->out, "memset(%s, 0, sizeof %s);", texels, texels);
    }
    if (condition) text_line(&e->out, "}");
}

const char *part_of_call(emitter *e, const node *part)
{
    const node *call = part->arguments[0];
    note_use(e, call);
    const uint32_t row = home_of(e, call)->row;
    return formatted("texels[%" PRIu32 "][%s].%c", row,
                     is_compacted(call) ? formatted("places[%" PRIu32 "][i]", row) : "i",
                     "xyzw"[part->detail]);
}
