// The C for single values, and for the masks of scopes.
#include "emitter.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *c_type(scalar_kind kind, bool lanes)
{
    if (!lanes) return kind == FLOAT ? "float" : "int32_t";
    return kind == FLOAT ? "rst_lane" : kind == TRUTH ? "rst_mask" : "rst_lane_int";
}

const char *c_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    if (isnan(value)) return "__builtin_nanf(\"\")";
    if (isinf(value)) return value < 0 ? "-__builtin_inff()" : "__builtin_inff()";
    // Nine digits tell every float apart.
    const char *digits = formatted("%.9g", (double)value);
    return formatted(strpbrk(digits, ".e") ? "%sf" : "%s.0f", digits);
}

static const char *c_constant(const node *n)
{
    if (n->kind != FLOAT && n->detail == 1u << 31) return "INT32_MIN";
    const char *digits =
        n->kind == FLOAT ? c_float(n->detail) : formatted("%" PRId32, (int32_t)n->detail);
    return *digits == '-' ? formatted("(%s)", digits) : digits;
}

static const char *filled_in(emitter *e, const node *n, const char *code, bool lanes)
{
    text result = {0};
    for (const char *c = code; *c; c++) {
        const int plain = (int)strcspn(c, "$");
        text_add(&result, "%.*s", plain, c);
        c += plain;
        if (!*c++) break;
        switch (*c) {
        case '#': text_add(&result, "%" PRIu32, n->detail); break;
        case 'c': text_add(&result, "%c", "xyzw"[n->detail]); break;
        case 'I': text_add(&result, "%s", c_type(INTEGER, lanes)); break;
        case 'U': text_add(&result, "%s", lanes ? "rst_lane_uint" : "uint32_t"); break;
        case '-': text_add(&result, "%s", lanes ? "" : "-"); break;
        default: text_add(&result, "%s", (lanes ? as_lanes : own_form)(e, n->arguments[*c - '0']));
        }
    }
    return text_string(&result);
}

const char *own_form(emitter *e, const node *n)
{
    if (n->op == OP_CONSTANT) return c_constant(n);
    if (stays_in_carried_row(n)) n = n->arguments[1];
    if (operations[n->op].form == FORM_STORED) {
        if (n->op == OP_VARYING) e->varyings_read |= UINT64_C(1) << n->detail;
        e->reads_centers |= n->op == OP_CENTER;
        return filled_in(e, n, operations[n->op].code, true);
    }
    if (!note_use(e, n)) return formatted("v%" PRIu32, n->id);
    return formatted("%skept[i][%" PRIu32 "]", n->kind == FLOAT ? "(rst_lane)" : "",
                     home_of(e, n)->row);
}

const char *as_lanes(emitter *e, const node *n)
{
    const char *own = own_form(e, n);
    if (n->varying) return own;
    return formatted(n->kind == FLOAT ? "rst_lane_splat(%s)" : "rst_lane_int_splat(%s)", own);
}

const char *c_selection(scalar_kind kind, const char *mask, const char *a, const char *b)
{
    return formatted("rst_lane_%sselect(%s, %s, %s)", kind == FLOAT ? "" : "int_", mask, a, b);
}

static const char *selection(emitter *e, const node *n)
{
    const node *condition = n->arguments[0], *a = n->arguments[1], *b = n->arguments[2];
    const char *mask = own_form(e, condition);
    const char *if_true = (n->varying ? as_lanes : own_form)(e, a);
    const char *if_false = (n->varying ? as_lanes : own_form)(e, b);
    if (!condition->varying) return formatted("%s ? %s : %s", mask, if_true, if_false);
    if (is_zero(a) || is_zero(b))
        return formatted(n->kind == FLOAT ? "rst_lane_keep(%s%s, %s)" : "%s%s & %s",
                         is_zero(b) ? "" : "~", mask, is_zero(b) ? if_true : if_false);
    if (n->kind == TRUTH && (is_true(a) || is_true(b)))
        return formatted("%s%s | %s", is_true(a) ? "" : "~", mask, is_true(a) ? if_false : if_true);
    return c_selection(n->kind, mask, if_true, if_false);
}

// One answer serves all the lookups, since they often share their coordinates.
static const char *needs_gradients(const graph *g)
{
    uint32_t slots = 0;
    for (size_t i = 0; i < g->nodes.count; i++) {
        const node *n = g->nodes.items[i];
        if (!n->live || n->op != OP_LOOKUP || !(n->detail & WITH_GRADIENTS)) continue;
        const node *slot = n->arguments[LOOKUP_SLOT];
        slots |= slot->op == OP_CONSTANT ? 1u << slot->detail : UINT32_MAX;
    }
    text any = {0};
    for (int slot = 0; slot < 32; slot++)
        if (slots >> slot & 1)
            text_add(&any, "%srst_lookup_needs_gradients(batch->textures[%d])",
                     any.length ? " || " : "", slot);
    return formatted("%s ? -1 : 0", any.length ? text_string(&any) : "false");
}

const char *expression(emitter *e, const node *n)
{
    const operation *info = &operations[n->op];
    if (n->op == OP_SELECT) return selection(e, n);
    if (n->op == OP_PART) return part_of_call(e, n);
    if (n->op == OP_NEEDS_GRADIENTS) return needs_gradients(e->graph);
    if (n->varying || info->form != FORM_LANES) return filled_in(e, n, info->code, n->varying);
    return info->scalar_code ? filled_in(e, n, info->scalar_code, false)
                             : formatted("(%s)[0]", filled_in(e, n, info->code, true));
}

// ---- Scopes -----------------------------------------------------------------------------------

bool has_mask(const region *r)
{
    if (!r->loop || !r->has_lanes) return false;
    return r->loop->varying || r->loop->scope->condition || has_mask(r->parent);
}

static const char *joined(const char *first, const char *joint, const char *second)
{
    return first ? formatted("%s %s %s", first, joint, second) : second;
}

const char *scope_mask(emitter *e, const scope *where, bool with_uniform_conditions)
{
    if (!where->condition) return has_mask(where->region) ? own_form(e, where->region->loop) : NULL;
    const char *outer = scope_mask(e, where->parent, with_uniform_conditions);
    if (!where->condition->varying && !with_uniform_conditions) return outer;
    return joined(outer, "&",
                  formatted("%s%s", where->holds ? "" : "~", as_lanes(e, where->condition)));
}

const char *uniform_conditions(emitter *e, const scope *where)
{
    if (!where->condition) return NULL;
    const char *outer = uniform_conditions(e, where->parent);
    if (where->condition->varying) return outer;
    return joined(outer, "&&",
                  formatted("%s%s", where->holds ? "" : "!", own_form(e, where->condition)));
}
