// The variables of loops. A lane that has left a loop goes on computing, but its results are held.
#include "emitter.h"

#include "ir/analysis.h"

#include <inttypes.h>

// A loop's own value is its mask.
static bool is_lanes(const node *variable)
{
    return variable->varying || variable->op == OP_LOOP;
}

bool stays_in_carried_row(const node *n)
{
    if (n->op != OP_RESULT) return false;
    const node *loop = n->arguments[0], *value = n->arguments[1];
    return !loop->varying && runs_by_batch(loop->body) && value->op == OP_CARRIED && value->varying;
}

static bool is_among(const node *variable, variables which)
{
    return which & (is_lanes(variable) ? LANES : SCALARS) && !stays_in_carried_row(variable);
}

static const char *in_form_of(emitter *e, const node *variable, const node *value)
{
    return is_lanes(variable) ? as_lanes(e, value) : own_form(e, value);
}

static bool lives_in_row(const node *variable)
{
    const region *body = variable->op == OP_LOOP     ? variable->body
                         : variable->op == OP_RESULT ? variable->arguments[0]->body
                                                     : variable->region;
    return is_lanes(variable) && runs_by_batch(body);
}

static void assign(emitter *e, const node *variable, const char *code)
{
    note_use(e, variable);
    if (lives_in_row(variable))
        text_line(&e->out, "kept[i][%" PRIu32 "] = (rst_lane_int)(%s);", home_of(e, variable)->row,
                  code);
    else
        text_line(&e->out, "v%" PRIu32 " = %s;", variable->id, code);
}

static void start(emitter *e, const node *variable, const char *code)
{
    note_definition(e, variable);
    home *h = home_of(e, variable);
    const bool in_row = lives_in_row(variable);
    h->kept |= in_row;
    if (in_row || h->declared)
        assign(e, variable, code);
    else
        text_line(&e->out, "%s v%" PRIu32 " = %s;", c_type(variable->kind, is_lanes(variable)),
                  variable->id, code);
}

void write_loop_entry(emitter *e, const node *loop, variables which)
{
    const region *body = loop->body;
    for (size_t i = 0; i < body->carried.count; i++) {
        const node *n = body->carried.items[i];
        if (is_among(n, which)) start(e, n, in_form_of(e, n, n->arguments[0]));
    }
    for (size_t i = 0; i < body->results.count; i++) {
        const node *n = body->results.items[i];
        if (is_among(n, which))
            start(e, n, n->varying ? formatted("(%s){0}", c_type(n->kind, true)) : "0");
    }
    if (which & LANES && has_mask(body)) {
        const char *mask = scope_mask(e, loop->scope, true);
        start(e, loop, mask ? mask : "rst_lane_int_splat(-1)");
    }
}

static void set_results(emitter *e, const node *loop, variables which)
{
    for (size_t i = 0; i < loop->body->results.count; i++) {
        const node *n = loop->body->results.items[i];
        if (!is_among(n, which)) continue;
        const char *code = in_form_of(e, n, n->arguments[1]);
        if (loop->varying) code = c_selection(n->kind, own_form(e, loop), code, own_form(e, n));
        assign(e, n, code);
    }
}

// One carried value may be the next value of another, so all are read before any is set.
static void set_carried(emitter *e, const node *loop, variables which)
{
    const node_list carried = loop->body->carried;
    if (!carried.count) return;
    for (node **n = carried.items; n < carried.items + carried.count; n++)
        if (is_among(*n, which))
            text_line(&e->out, "const %s next%" PRIu32 " = %s;", c_type((*n)->kind, (*n)->varying),
                      (*n)->id, in_form_of(e, *n, (*n)->arguments[1]));
    for (node **n = carried.items; n < carried.items + carried.count; n++)
        if (is_among(*n, which)) assign(e, *n, formatted("next%" PRIu32, (*n)->id));
}

static const char *reason_to_leave(emitter *e, const node *loop, variables which)
{
    const region *body = loop->body;
    if (which == BOTH && loop->varying) return formatted("!rst_mask_any(%s)", own_form(e, loop));
    const char *none_left = formatted("!rst_mask_any(left%" PRIu32 ")", loop->id);
    if (loop->varying) return none_left;
    const char *ended = formatted("!%s", own_form(e, loop->arguments[0]));
    if (which == BOTH) return ended;
    if (has_mask(body)) return formatted("%s || %s", ended, none_left);
    const char *needed = uniform_conditions(e, loop->scope);
    return needed ? formatted("%s || !(%s)", ended, needed) : ended;
}

void write_loop_turn(emitter *e, const node *loop, variables which)
{
    if (loop->varying && which & LANES) {
        set_results(e, loop, LANES);
        const char *mask = own_form(e, loop);
        assign(e, loop, formatted("%s & %s", mask, own_form(e, loop->arguments[0])));
    }
    if (which == LANES) {
        if (has_mask(loop->body))
            text_line(&e->out, "left%" PRIu32 " |= %s;", loop->id, own_form(e, loop));
        if (!loop->varying) {
            text_line(&e->out, "if (!%s) {", own_form(e, loop->arguments[0]));
            set_results(e, loop, LANES);
            text_line(&e->out, "continue;");
            text_line(&e->out, "}");
        }
    } else {
        text_line(&e->out, "if (%s) {", reason_to_leave(e, loop, which));
        if (!loop->varying) set_results(e, loop, which);
        text_line(&e->out, "break;");
        text_line(&e->out, "}");
    }
    set_carried(e, loop, which);
}
