// Where values live: in a C variable, or in a row with a place for each of the batch's vectors.
#include "emitter.h"

// Rows are on the stack, of which each thread has a mebibyte.
enum { ROW_BYTES = 1024, TEXEL_ROW_BYTES = 4608, MOST_STACK_BYTES = 512 * 1024 };

uint32_t open_block(emitter *e)
{
    const uint32_t outer = e->block;
    e->block = (uint32_t)e->open_blocks.count;
    APPEND(e->open_blocks, true);
    return outer;
}

void close_block(emitter *e, uint32_t outer)
{
    text_line(&e->out, "}");
    e->open_blocks.items[e->block] = false;
    e->block = outer;
}

void note_definition(emitter *e, const node *n)
{
    home *h = home_of(e, n);
    h->block = e->block;
    h->first_sweep = e->sweep;
    if (h->last_sweep < e->sweep) h->last_sweep = e->sweep;
}

bool note_use(emitter *e, const node *n)
{
    home *h = home_of(e, n);
    h->escapes |= !e->open_blocks.items[h->block];
    if (h->first_sweep == e->sweep || !(n->varying || n->op == OP_LOOP)) return false;
    if (n->op == OP_LOOP && !h->kept) return false;
    h->kept = true;
    h->last_sweep = e->sweep;
    for (size_t i = 0; i < e->batch_loops.count; i++)
        if (home_of(e, e->batch_loops.items[i])->loop_start > h->first_sweep) {
            h->until_loop = e->batch_loops.items[i];
            break;
        }
    return true;
}

typedef LIST(uint32_t) rows; ///< The last sweep that uses each.

static uint32_t take_row(rows *from, uint32_t first, uint32_t last)
{
    uint32_t row = 0;
    while (row < from->count && from->items[row] >= first)
        row++;
    if (row == from->count) APPEND(*from, 0);
    from->items[row] = last;
    return row;
}

const node *assign_rows(emitter *e)
{
    node_list *born = NEW(node_list, e->sweep + 1);
    for (size_t i = 0; i < e->graph->nodes.count; i++)
        if (e->homes[i].kept) APPEND(born[e->homes[i].first_sweep], e->graph->nodes.items[i]);

    rows values = {0}, texels = {0};
    for (uint32_t sweep = 0; sweep <= e->sweep; sweep++)
        for (size_t i = 0; i < born[sweep].count; i++) {
            const node *n = born[sweep].items[i];
            home *h = home_of(e, n);
            uint32_t last = h->last_sweep;
            if (h->until_loop && home_of(e, h->until_loop)->loop_end > last)
                last = home_of(e, h->until_loop)->loop_end;
            h->row = take_row(is_batch_call(n->op) ? &texels : &values, sweep, last);
            if (values.count * ROW_BYTES + texels.count * TEXEL_ROW_BYTES > MOST_STACK_BYTES)
                return n;
        }
    e->kept_rows = (uint32_t)values.count;
    e->texel_rows = (uint32_t)texels.count;
    return NULL;
}
