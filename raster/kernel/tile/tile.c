// Walks a tile's primitives in order.
#include "tile.h"

#include "direct.h"

// Gives entries to the next primitives of this pipeline, until there are `limit` or up to two more.
static void gather(rsti_entries *entries, rsti_reader *at, const rsti_pipeline *pipeline,
                   uint32_t limit)
{
    const size_t size = pipeline->vertex_size;
    const bool wireframe = pipeline->wireframe;
    rsti_entry *entry = entries->items + entries->count;
    while (at->bins) {
        const rsti_vertex_source *sources = at->bins->sources;
        const rsti_primitive *primitive = at->next, *end = at->end;
        for (; primitive < end && entry < entries->items + limit; primitive++) {
            const rsti_vertex_source *source = &sources[primitive->source];
            if (source->pipeline != pipeline) break;
            const rsti_entry first = rsti_entry_of(source, *primitive, size);
            *entry++ = first;
            if (!wireframe || source->outline) continue;
            *entry++ = (rsti_entry){{first.corners[1], first.corners[2], first.corners[0]}, source};
            *entry++ = (rsti_entry){{first.corners[2], first.corners[0], first.corners[1]}, source};
        }
        at->next = primitive;
        if (primitive < end) break;
        *at = rsti_read_from(at->bins->next, at->tile);
    }
    entries->count = (uint32_t)(entry - entries->items);
    RSTI_ASSERT(entries->count > 0 && entries->count <= RSTI_MAX_ENTRIES);
    rsti_entries_pad(entry);
}

static void draw_entries(rsti_tile *tile, uint32_t first, uint32_t end)
{
    const rsti_pipeline *pipeline = tile->entries.items[first].source->pipeline;
    rsti_attachments_need(tile, pipeline->attachments);
    rsti_chunk *chunk = &tile->chunk;
    chunk->pipeline = pipeline;
    for (; first < end && !rsti_should_stop(tile->round->watch); first += RSTI_CHUNK_SIZE) {
        chunk->first_entry = first;
        chunk->count = end - first < RSTI_CHUNK_SIZE ? end - first : RSTI_CHUNK_SIZE;
        rsti_chunk_setup(tile);
        rsti_chunk_cover(tile);
    }
}

// Of any pipelines, from `first` to the last.
static void draw_mixed_entries(rsti_tile *tile, uint32_t first)
{
    const rsti_entries *entries = &tile->entries;
    for (uint32_t end = first + 1; first < entries->count; first = end++) {
        while (end < entries->count &&
               entries->items[end].source->pipeline == entries->items[first].source->pipeline)
            end++;
        draw_entries(tile, first, end);
    }
}

static void finish_entries(rsti_tile *tile)
{
    rsti_fragments_shade(tile);
    rsti_entries *entries = &tile->entries;
    entries->first_order += (int32_t)entries->count;
    entries->count = 0;
    if (tile->claims_ready && entries->first_order < INT32_MAX - 2 * RSTI_MAX_ENTRIES) return;
    memset(tile->claims, 0, (size_t)tile->samples * sizeof tile->claims[0]);
    tile->claims_ready = true;
    entries->first_order = 0;
}

// Drawing the nearest first spares the pixel stage most of what is hidden.
static void draw_reordered(rsti_tile *tile, rsti_reader *at)
{
    rsti_entries *entries = &tile->entries;
    finish_entries(tile);
    while (at->bins && entries->count < RSTI_MAX_ENTRIES - 2 && rsti_next_pipeline(at)->reorders)
        gather(entries, at, rsti_next_pipeline(at), RSTI_MAX_ENTRIES - 2);
    rsti_entries_sort(entries);
    entries->reordered = true;
    draw_mixed_entries(tile, 0);
    entries->reordered = false;
    finish_entries(tile);
}

// Rectangles and dots are painted at once, so whatever lies under them is shaded first.
static void draw_directly(rsti_tile *tile, rsti_reader *at, const rsti_pipeline *pipeline)
{
    finish_entries(tile);
    gather(&tile->entries, at, pipeline, RSTI_MAX_ENTRIES - 2);
    (pipeline->shape == RSTI_RECTANGLE ? rsti_rectangles_paint : rsti_dots_paint)(tile);
    tile->entries.count = 0;
}

static void draw_sifted(rsti_tile *tile, rsti_reader *at)
{
    const uint32_t first = tile->entries.count;
    const bool drawn_on =
        tile->loaded >> RSTI_DEPTH & 1 || rsti_home_before(tile->round, RSTI_DEPTH) != RSTI_NOWHERE;
    rsti_attachments_need(tile, 1u << RSTI_DEPTH);
    rsti_gather_sifted(tile, at, drawn_on);
    draw_mixed_entries(tile, first);
}

static void draw_primitives(rsti_tile *tile, rsti_reader at)
{
    rsti_entries *entries = &tile->entries;
    if (!tile->claims_ready) finish_entries(tile);
    for (rsti_reader ahead = at; ahead.bins; ahead = rsti_read_from(ahead.bins->next, at.tile))
        __builtin_prefetch(ahead.next);
    bool judged = false, deep = false;
    while (at.bins && !rsti_should_stop(tile->round->watch)) {
        const rsti_pipeline *pipeline = rsti_next_pipeline(&at);
        if (pipeline->shape == RSTI_RECTANGLE || pipeline->shape == RSTI_DOTS) {
            draw_directly(tile, &at, pipeline);
            continue;
        }
        if (pipeline->reorders) {
            draw_reordered(tile, &at);
            continue;
        }
        if (pipeline->late || entries->count >= RSTI_MAX_ENTRIES - 2) finish_entries(tile);
        if (!judged && pipeline->occludes) judged = true, deep = rsti_tile_is_deep(tile, at);
        if (deep && pipeline->hideable && !pipeline->late) {
            draw_sifted(tile, &at);
            continue;
        }
        const uint32_t first = entries->count;
        gather(entries, &at, pipeline, RSTI_MAX_ENTRIES - 2);
        draw_entries(tile, first, entries->count);
    }
    finish_entries(tile);
}

static void start(void *scratch, const rsti_round *round)
{
    rsti_tile *tile = scratch;
    tile->round = round;
    tile->samples = round->attachments->pass.samples;
    tile->claims_ready = tile->entries.reordered = tile->fragments.may_be_hidden = false;
    tile->entries.count = tile->fragments.count = 0;
    tile->entries.first_order = 0;
    for (int32_t i = 0; i < RSTI_TILE_BLOCKS; i++) {
        const int32_t x = i % RSTI_BLOCK_COLUMNS * RSTI_BLOCK_WIDTH,
                      y = i / RSTI_BLOCK_COLUMNS * RSTI_BLOCK_HEIGHT;
        tile->positions[i] = (rsti_block_position){x | y << 16, x | y << 8, (float)x, (float)y};
    }
    rsti_fills_prepare(tile);
}

static rsti_box box_of(const rsti_round *round, int32_t index, int32_t count)
{
    const int32_t left = index % round->tile_columns * RSTI_TILE_SIZE,
                  top = index / round->tile_columns * RSTI_TILE_SIZE;
    const int32_t right = left + count * RSTI_TILE_SIZE, bottom = top + RSTI_TILE_SIZE;
    const rst_pass_info pass = round->attachments->pass;
    return (rsti_box){left, top, (right < pass.width ? right : pass.width) - 1,
                      (bottom < pass.height ? bottom : pass.height) - 1};
}

static bool is_empty(const rsti_round *round, int32_t index)
{
    return !rsti_read_from(round->bins, index).bins;
}

// Long rows fill faster than short ones, so the first of a run of empty tiles does them all.
static void clear_empty_run(rsti_tile *tile, int32_t index)
{
    enum { LONGEST_RUN = 16 };
    const rsti_round *round = tile->round;
    const int32_t column = index % round->tile_columns;
    if (column % LONGEST_RUN && is_empty(round, index - 1)) return;
    int32_t count = 1;
    while (column + count < round->tile_columns && (column + count) % LONGEST_RUN &&
           is_empty(round, index + count))
        count++;
    for (int32_t number = 0; number < round->attachments->count; number++)
        if (rsti_home_before(round, number) == RSTI_NOWHERE)
            rsti_attachment_fill(tile, number, box_of(round, index, count));
}

// A store shader reads every colour target, unless all are still their clear values.
static void need_store_inputs(rsti_tile *tile)
{
    const rsti_round *round = tile->round;
    const uint32_t colors = ((1u << round->attachments->pass.color_targets) - 1)
                            << RSTI_FIRST_COLOR;
    if (round->attachments->store_shader && !round->suspends &&
        (round->resumes || tile->loaded & colors))
        rsti_attachments_need(tile, colors);
}

// Backgrounds and copies between targets go straight from the texture to the first colour target.
static bool copy_lone_rectangle(rsti_tile *tile, rsti_reader at)
{
    if (at.next + 1 != at.end || rsti_next_pipeline(&at)->shape != RSTI_RECTANGLE ||
        rsti_read_from(at.bins->next, at.tile).bins)
        return false;
    const rsti_rectangle *all = (const rsti_rectangle *)at.bins->sources[at.next->source].vertices;
    return rsti_rectangle_copy(tile, &all[at.next->corners[0]]);
}

// What was never loaded either stays where it is, or is filled in; an empty tile already was.
static void store(rsti_tile *tile, int32_t count, bool empty)
{
    const rsti_round *round = tile->round;
    need_store_inputs(tile);
    for (int32_t number = 0; number < count; number++) {
        const rsti_home from = rsti_home_before(round, number), to = rsti_home_after(round, number);
        if (to == RSTI_NOWHERE || !round->attachments->items[number].plane_count) continue;
        if (from != RSTI_NOWHERE && from != to) rsti_attachments_need(tile, 1u << number);
        if (tile->loaded >> number & 1)
            rsti_attachment_store(tile, number);
        else if (!empty && from == RSTI_NOWHERE)
            rsti_attachment_fill(tile, number, tile->box);
    }
}

static void run(void *scratch, int32_t index)
{
    rsti_tile *tile = scratch;
    const rsti_round *round = tile->round;
    const rsti_reader first = rsti_read_from(round->bins, index);
    tile->box = box_of(round, index, 1);
    if (round->purpose == RSTI_TO_SURVEY) {
        rsti_tile_survey(tile, first);
        return;
    }
    tile->loaded = 0;
    tile->rows_prefetched = 0;
    const bool copied = first.bins && copy_lone_rectangle(tile, first);
    if (!first.bins)
        clear_empty_run(tile, index);
    else if (!copied)
        draw_primitives(tile, first);
    store(tile, copied ? RSTI_FIRST_COLOR : round->attachments->count, !first.bins);
}

const rsti_tile_kernel RST_VARIANT(rsti_tile_kernel) = {sizeof(rsti_tile), sizeof(rsti_plane),
                                                        start, run};
RST_VARIANT_TABLE(rsti_tile_kernel, rsti_tile_kernels, rsti_tile_kernel);
