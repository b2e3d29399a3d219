#include "stage.h"

#include "emitter.h"
#include "ir/analysis.h"

#include <inttypes.h>

// More results than this, waiting for one sweep, would crowd the cache.
enum { MOST_WAITING_CALLS = 4 };

// The nodes that the next sweep will compute.
typedef struct sweep {
    const region *region;
    node_list nodes;
    uint32_t waiting_calls;
} sweep;

typedef enum sweep_ending { PLAIN, ENTERING, TURNING } sweep_ending;

static void write_piece(emitter *e, const sweep *s, sweep_ending ending, const node *loop)
{
    text_line(&e->out, "for (int32_t i = 0; i < count; i++) {");
    const uint32_t outer = open_block(e);
    if (has_mask(s->region)) {
        text_line(&e->out, "if (!rst_mask_any(%s)) {", own_form(e, s->region->loop));
        if (ending == ENTERING)
            text_line(&e->out, "kept[i][%" PRIu32 "] = (rst_mask){0};", home_of(e, loop)->row);
        text_line(&e->out, "continue;");
        text_line(&e->out, "}");
    }
    write_for_vector(e, s->nodes, s->region->scope);
    if (ending == ENTERING) write_loop_entry(e, loop, LANES);
    if (ending == TURNING) write_loop_turn(e, loop, LANES);
    close_block(e, outer);
    e->sweep++;
}

static void write_sweep(emitter *e, sweep *s, sweep_ending ending, const node *loop)
{
    const size_t *lengths = piece_lengths(e, s->nodes);
    for (; *lengths < s->nodes.count; lengths++) {
        write_piece(e, &(sweep){s->region, {s->nodes.items, *lengths}}, PLAIN, NULL);
        s->nodes.items += *lengths;
        s->nodes.count -= *lengths;
    }
    write_piece(e, s, ending, loop);
    *s = (sweep){.region = s->region};
}

static void write_region(emitter *e, const region *r);

static void write_batch_loop(emitter *e, sweep *before, node *loop)
{
    if (loop->body->has_lanes) write_sweep(e, before, ENTERING, loop);
    write_loop_entry(e, loop, SCALARS);
    home_of(e, loop)->loop_start = e->sweep;
    APPEND(e->batch_loops, loop);
    text_line(&e->out, "for (;;) {");
    const uint32_t outer = open_block(e);
    write_region(e, loop->body);
    write_loop_turn(e, loop, SCALARS);
    close_block(e, outer);
    e->batch_loops.count--;
    home_of(e, loop)->loop_end = e->sweep - 1;
}

static void write_batch_call(emitter *e, sweep *before, node *call)
{
    if (has_request(call)) {
        before_request(e, call);
        APPEND(before->nodes, call);
        write_sweep(e, before, PLAIN, NULL);
    } else if (++before->waiting_calls > MOST_WAITING_CALLS && before->nodes.count) {
        write_sweep(e, before, PLAIN, NULL);
    }
    write_call(e, call);
}

// What needs no lanes goes ahead of the sweep that is being gathered.
static void write_region(emitter *e, const region *r)
{
    sweep next = {.region = r};
    for (size_t i = 0; i < r->order.count; i++) {
        node *n = r->order.items[i];
        if (n->op == OP_LOOP && runs_by_batch(n->body))
            write_batch_loop(e, &next, n);
        else if (is_batch_call(n->op))
            write_batch_call(e, &next, n);
        else if (n->op == OP_LOOP || n->varying)
            APPEND(next.nodes, n);
        else
            write_definition(e, n);
    }
    if (has_mask(r)) text_line(&e->out, "rst_mask left%" PRIu32 " = {0};", r->loop->id);
    if (r->has_lanes) write_sweep(e, &next, r->loop ? TURNING : PLAIN, r->loop);
}

// ---- What comes first -------------------------------------------------------------------------

static void write_tables(text *to, const graph *g)
{
    enum { WORDS_PER_LINE = 7 };
    bool *used = NEW(bool, g->tables.count);
    for (size_t i = 0; i < g->nodes.count; i++)
        if (g->nodes.items[i]->live && g->nodes.items[i]->op == OP_TABLE)
            used[g->nodes.items[i]->detail] = true;
    for (uint32_t i = 0; i < g->tables.count; i++) {
        if (!used[i]) continue;
        const table t = g->tables.items[i];
        text_line(to, "static const uint32_t table%" PRIu32 "[] = {", i);
        for (uint32_t first = 0; first < t.count; first += WORDS_PER_LINE) {
            text words = {0};
            for (uint32_t k = first; k < t.count && k < first + WORDS_PER_LINE; k++)
                text_add(&words, " 0x%08" PRIX32 ",", t.words[k]);
            text_line(to, "%s", text_string(&words) + 1);
        }
        text_line(to, "};");
    }
}

static void write_interpolation(text *to, uint64_t varyings, const char *function)
{
    while (varyings) {
        // The carry clears the lowest run of ones.
        const uint64_t later = varyings & (varyings + (varyings & -varyings));
        text_line(to, "%s(batch, %d, %d);", function, __builtin_ctzll(varyings),
                  __builtin_popcountll(varyings ^ later));
        varyings = later;
    }
}

static void write_storage(text *to, const emitter *e)
{
    if (e->kept_rows)
        text_line(to, "rst_lane_int kept[RST_BATCH_VECTORS][%" PRIu32 "];", e->kept_rows);
    if (e->texel_rows)
        text_line(to, "rst_lane4 texels[%" PRIu32 "][RST_BATCH_VECTORS + 1];", e->texel_rows);
    if (e->has_lookups) text_line(to, "rst_lookup lookup;");
    if (e->compacts) {
        text_line(to, "uint8_t places[%" PRIu32 "][RST_BATCH_VECTORS];", e->texel_rows);
        text_line(to, "for (int32_t row = 0; row < %" PRIu32 "; row++)", e->texel_rows);
        text_line(to, "    memset(&texels[row][RST_BATCH_VECTORS], 0, sizeof(rst_lane4));");
    }
    if (e->reads_centers) {
        text_line(to, "rst_lane2 centers[RST_BATCH_VECTORS];");
        text_line(to, "rst_pixel_centers(batch, centers);");
    }
}

static void write_body(emitter *e, text to)
{
    e->out = to;
    e->sweep = 0;
    e->open_blocks.count = 0;
    open_block(e);
    write_region(e, &e->graph->stage);
}

void write_stage(text *to, const graph *g, uint64_t centroid_varyings)
{
    emitter e;
    for (bool cuts_sweeps = true;; cuts_sweeps = false) {
        e = (emitter){.graph = g, .cuts_sweeps = cuts_sweeps, .homes = NEW(home, g->nodes.count)};
        write_body(&e, (text){0});
        const node *homeless = assign_rows(&e);
        if (!homeless) break;
        if (!cuts_sweeps)
            fail_at((place){g->file, homeless->line},
                    "too many numbers are in use across a texture lookup or a loop");
    }

    write_tables(to, g);
    text_line(to, "const int32_t count = batch->count;");
    write_storage(to, &e);
    write_interpolation(to, e.varyings_read & ~centroid_varyings, "rst_interpolate");
    write_interpolation(to, e.varyings_read & centroid_varyings, "rst_interpolate_inside");
    write_body(&e, *to);
    *to = e.out;
}
