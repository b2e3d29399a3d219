// Hierarchical depth, after Greene, Kass and Miller, "Hierarchical Z-buffer visibility" (1993).
// The nearest large triangles write their depth first, whatever their place in the order of
// drawing, and pass again in their turn, being equal. rsti_pipeline says why no pixel changes.
#include "primitive.h"

#include <float.h>

enum {
    CELLS_ACROSS = RSTI_TILE_SIZE / RSTI_CELL_SIZE,
    CELL_COUNT = CELLS_ACROSS * CELLS_ACROSS,
    TILE_PIXELS = RSTI_TILE_SIZE * RSTI_TILE_SIZE,
    // A triangle takes about as long to set up as this many pixels take to cover.
    SETUP_PIXELS = 192,
    SMALLEST_OCCLUDER = 64, // Pixels.
};
_Static_assert(CELLS_ACROSS == 4, "a row of cells is a quad, and all of them fit 16 bits");

// ---- Measuring triangles ----------------------------------------------------------------------

typedef struct extent {
    rst_lane nearest, middle, area;
    rst_lane_int cells;
} extent;

RST_INLINE rsti_box own_box(const rsti_tile *tile)
{
    return (rsti_box){0, 0, tile->box.right - tile->box.left, tile->box.bottom - tile->box.top};
}

// Bits `first * step` up to just below `(last + 1) * step`.
RST_INLINE rst_lane_int cell_bits(rst_lane_int first, rst_lane_int last, int32_t step)
{
    const rst_lane_int one = rst_lane_int_splat(1);
    return (one << ((last >> RSTI_CELL_BITS) + 1) * step) -
           (one << (first >> RSTI_CELL_BITS) * step);
}

// `nearest` needs no margin. It is the sum that coverage forms, from the same plane and in the same
// order, with each term at its least; and rounding never turns a lesser result into a greater.
RST_INLINE extent measure(const rsti_tile *tile, const rsti_entry *entries)
{
    static const rsti_pipeline unbiased = {.shape = RSTI_TRIANGLE};
    const int32_t reach = tile->samples > 1 ? RSTI_SAMPLE_REACH : 0;
    rsti_primitives p;
    rsti_primitives_load(&p, tile, &unbiased, entries);
    const rst_lane3 plane = rsti_depth_plane(&p, &unbiased);
    const rsti_lane_box box = rsti_pixel_box(&p.at, reach, own_box(tile));
    const rst_lane left = rst_lane_from_int(box.left), right = rst_lane_from_int(box.right);
    const rst_lane top = rst_lane_from_int(box.top), bottom = rst_lane_from_int(box.bottom);
    const float aside = (float)reach / RSTI_SUBPIXELS;
    const rst_lane origin =
        plane.z - (rst_lane_abs(plane.x) * aside + rst_lane_abs(plane.y) * aside);

    extent e;
    e.nearest = (rst_lane_min(left * plane.x, right * plane.x) +
                 rst_lane_min(top * plane.y, bottom * plane.y)) +
                origin;
    e.middle = rst_lane_max(((left + right) * plane.x + (top + bottom) * plane.y) * 0.5f + plane.z,
                            rst_lane_min(rst_lane_min(p.depth[0], p.depth[1]), p.depth[2]));
    e.area = rst_lane_min((right - left + 1) * (bottom - top + 1),
                          rst_lane_abs(p.area) * (0.5f / RSTI_SUBPIXELS / RSTI_SUBPIXELS));
    e.cells =
        cell_bits(box.left, box.right, 1) * (cell_bits(box.top, box.bottom, CELLS_ACROSS) & 0x1111);
    return e;
}

RST_INLINE float sum_of_lanes(rst_lane lanes)
{
    float sum = 0;
    for (int i = 0; i < RST_LANES; i++)
        sum += lanes[i];
    return sum;
}

bool rsti_tile_is_deep(rsti_tile *tile, rsti_reader at)
{
    enum { TRIALS = 16, FEWEST = 8, LAYERS = 5 };
    uint32_t total = 0, large = 0;
    for (rsti_reader each = at; each.bins; each = rsti_read_from(each.bins->next, at.tile)) {
        total += (uint32_t)(each.end - each.next);
        large += each.bins->large ? (uint32_t)(each.end - each.next) : 0;
    }
    if (large < FEWEST) return false;

    // Evenly spaced primitives stand for all. The first is hideable, and stands in for any other.
    rsti_entry trials[TRIALS];
    const rsti_vertex_source *first = &at.bins->sources[at.next->source];
    trials[0] = rsti_entry_of(first, *at.next, first->pipeline->vertex_size);
    float weights[TRIALS] = {1};
    for (uint32_t i = 1, passed = 0; i < TRIALS; i++) {
        const uint32_t place = (uint32_t)((uint64_t)total * i / TRIALS);
        for (; place - passed >= (uint32_t)(at.end - at.next);
             at = rsti_read_from(at.bins->next, at.tile))
            passed += (uint32_t)(at.end - at.next);
        const rsti_primitive primitive = at.next[place - passed];
        const rsti_vertex_source *source = &at.bins->sources[primitive.source];
        weights[i] = source->pipeline->hideable;
        trials[i] = source->pipeline->hideable
                        ? rsti_entry_of(source, primitive, source->pipeline->vertex_size)
                        : trials[0];
    }
    rst_lane areas = {0};
    for (int i = 0; i < TRIALS; i += RST_LANES)
        areas += measure(tile, trials + i).area * rst_lane_load(weights + i);
    const float mean = sum_of_lanes(areas) / TRIALS;
    return mean >= SMALLEST_OCCLUDER && mean * (float)total >= LAYERS * TILE_PIXELS;
}

// ---- Cells ------------------------------------------------------------------------------------

// Blocks beyond the target do not count. Nor does a kept depth that is NaN, which nothing passes.
RST_INLINE rst_lane_int farthest_in_cell(const rsti_tile *tile, int32_t left, int32_t top)
{
    const rsti_box box = own_box(tile);
    const int32_t bottom =
        top + RSTI_CELL_SIZE - 1 < box.bottom ? top + RSTI_CELL_SIZE - 1 : box.bottom;
    rst_lane most = rst_lane_splat(-FLT_MAX);
    for (int32_t sample = 0; sample < tile->samples; sample++) {
        for (int32_t y = top; y <= bottom; y += RSTI_BLOCK_HEIGHT) {
            const rst_lane_int *blocks = tile->planes[RSTI_DEPTH][sample] +
                                         y / RSTI_BLOCK_HEIGHT * RSTI_BLOCK_COLUMNS +
                                         left / RSTI_BLOCK_WIDTH;
            rst_lane row = rst_lane_splat(-FLT_MAX);
            RSTI_UNROLL
            for (int32_t k = 0; k < RSTI_CELL_SIZE / RSTI_BLOCK_WIDTH; k++)
                if (left + k * RSTI_BLOCK_WIDTH <= box.right)
                    row = rst_lane_max((rst_lane)blocks[k], row);
            most = rst_lane_max(row, most);
        }
    }
    return (rst_lane_int)most;
}

static void find_farthest(const rsti_tile *tile, float *farthest, size_t stride)
{
    for (int32_t row = 0; row < CELLS_ACROSS; row++, farthest += stride) {
        rst_lane_int cells[CELLS_ACROSS];
        for (int32_t k = 0; k < CELLS_ACROSS; k++)
            cells[k] = farthest_in_cell(tile, k * RSTI_CELL_SIZE, row * RSTI_CELL_SIZE);
        rst_lane_int_transpose(cells);
        const rst_lane most = rst_lane_max(rst_lane_max((rst_lane)cells[0], (rst_lane)cells[1]),
                                           rst_lane_max((rst_lane)cells[2], (rst_lane)cells[3]));
        for (int32_t k = 0; k < CELLS_ACROSS; k++) {
            float depth = most[k];
            for (int32_t lane = k + CELLS_ACROSS; lane < RST_LANES; lane += CELLS_ACROSS)
                depth = most[lane] > depth ? most[lane] : depth;
            farthest[k] = depth;
        }
    }
}

// Returns about how much work is left, in pixels.
static float drop_hidden(rsti_tile *tile)
{
    rsti_sieve *sieve = &tile->sieve;
    float farthest[CELL_COUNT];
    find_farthest(tile, farthest, CELLS_ACROSS);
    uint32_t kept = 0;
    rst_lane work = {0};
    for (uint32_t i = 0, count = sieve->count; i < count; i += RST_LANES) {
        const rst_lane nearest = rst_lane_load(sieve->nearest + i);
        const rst_lane areas = rst_lane_load(sieve->areas + i);
        rst_lane_int cells = rst_lane_int_load(sieve->cells + i);
        RSTI_UNROLL
        for (int32_t cell = 0; cell < CELL_COUNT; cell++)
            cells &= ~((nearest > farthest[cell]) & rst_lane_int_splat(1 << cell));
        const uint32_t shown = rst_mask_bits(cells != 0) & rsti_first_lanes(count - i);
        work += rst_lane_keep(rst_mask_from_bits(shown), areas + SETUP_PIXELS);
        rsti_store_compressed(sieve->entries + kept, shown, rst_lane_int_load(sieve->entries + i));
        rsti_store_compressed(sieve->priority + kept, shown,
                              rst_lane_int_load(sieve->priority + i));
        rsti_store_compressed(sieve->cells + kept, shown, cells);
        rsti_store_compressed(sieve->nearest + kept, shown, (rst_lane_int)nearest);
        rsti_store_compressed(sieve->areas + kept, shown, (rst_lane_int)areas);
        kept += rsti_bits_count(shown);
    }
    sieve->count = kept;
    return sum_of_lanes(work);
}

// ---- Occluders --------------------------------------------------------------------------------

// Whether drawing the pipeline's triangles as draw_depth does gives the depths that it gives.
RST_INLINE bool occludes_here(const rsti_tile *tile, const rsti_pipeline *pipeline)
{
    const rsti_box box = tile->box, bounds = pipeline->bounds;
    return pipeline->occludes && bounds.left <= box.left && bounds.top <= box.top &&
           bounds.right >= box.right && bounds.bottom >= box.bottom;
}

static void draw_depth(rsti_tile *tile, uint32_t first, uint32_t end)
{
    const bool multisampled = tile->samples > 1;
    const rsti_pipeline depth_alone = {.bounds = tile->box,
                                       .shape = RSTI_TRIANGLE,
                                       .multisampled = multisampled,
                                       .reach = multisampled ? RSTI_SAMPLE_REACH : 0,
                                       .early_comparison = RSTI_LESS | RSTI_EQUAL,
                                       .writes_depth_early = true};
    rsti_chunk *chunk = &tile->chunk;
    chunk->pipeline = &depth_alone;
    for (; first < end; first += RSTI_CHUNK_SIZE) {
        chunk->first_entry = first;
        chunk->count = end - first < RSTI_CHUNK_SIZE ? end - first : RSTI_CHUNK_SIZE;
        rsti_chunk_setup(tile);
        rsti_chunk_cover(tile);
    }
    chunk->pipeline = NULL;
}

// Draws up to `most` of the nearest, at most one from each lane. False if there is none.
static bool draw_occluders(rsti_tile *tile, uint32_t most)
{
    rsti_sieve *sieve = &tile->sieve;
    rst_lane best = rst_lane_splat(FLT_MAX);
    rst_lane_int places = {0};
    rst_lane_store(sieve->priority + sieve->count, best);
    for (uint32_t i = 0; i < sieve->count; i += RST_LANES) {
        const rst_lane priority = rst_lane_load(sieve->priority + i);
        places = rst_lane_int_select(priority < best, rst_lane_index() + (int32_t)i, places);
        best = rst_lane_min(priority, best);
    }

    // They borrow the room after the entries.
    rsti_entry *items = tile->entries.items;
    const uint32_t first = tile->entries.count;
    uint32_t end = first;
    for (uint32_t lanes = rsti_bits_less(best, rst_lane_splat(FLT_MAX)); lanes;
         lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        if (rsti_bits_count(rsti_bits_less(best, rst_lane_splat(best[lane]))) >= most) continue;
        items[end++] = items[sieve->entries[places[lane]]];
        sieve->priority[places[lane]] = FLT_MAX;
        sieve->areas[places[lane]] = 0;
    }
    if (end == first) return false;
    rsti_entries_pad(items + end);
    draw_depth(tile, first, end);
    return true;
}

// ---- The whole --------------------------------------------------------------------------------

// Takes the hideable primitives that need no pixel stage to be tested; in a survey, all occluders.
static void gather(rsti_tile *tile, rsti_reader *at, bool surveying)
{
    rsti_entries *entries = &tile->entries;
    rsti_entry *items = entries->items + entries->count;
    const uint32_t room = RSTI_MAX_ENTRIES - 2 - entries->count;
    uint32_t count = 0;
    for (; at->bins; *at = rsti_read_from(at->bins->next, at->tile)) {
        const rsti_primitive *primitive = at->next;
        for (; primitive < at->end && count < room; primitive++) {
            const rsti_vertex_source *source = &at->bins->sources[primitive->source];
            const rsti_pipeline *pipeline = source->pipeline;
            const bool occludes = occludes_here(tile, pipeline);
            if (surveying && !occludes) continue;
            if (!pipeline->hideable || pipeline->late) break;
            tile->sieve.priority[count] = occludes ? -FLT_MAX : FLT_MAX;
            const rsti_entry entry = rsti_entry_of(source, *primitive, pipeline->vertex_size);
            RSTI_UNROLL
            for (int k = 0; k < 3; k++)
                __builtin_prefetch(entry.corners[k]);
            items[count++] = entry;
        }
        at->next = primitive;
        if (primitive < at->end) break;
    }
    if (count) rsti_entries_pad(items + count);
    entries->count += count;
    tile->sieve.count = count;
}

// Of the entries from `first` on, which have just been gathered, keeps those that may show.
static void sift(rsti_tile *tile, uint32_t first, bool drawn_on)
{
    enum { TRIES = 4, WORTH_A_TRY = 3 * TILE_PIXELS };
    rsti_sieve *sieve = &tile->sieve;
    rsti_entry *items = tile->entries.items;
    rst_lane total = {0};
    for (uint32_t i = 0; i < sieve->count; i += RST_LANES) {
        const extent e = measure(tile, items + first + i);
        const rst_lane priority = rst_lane_max(e.middle, rst_lane_load(sieve->priority + i));
        rst_lane_int_store(sieve->entries + i, rst_lane_index() + (int32_t)(first + i));
        rst_lane_int_store(sieve->cells + i, e.cells);
        rst_lane_store(sieve->nearest + i, e.nearest);
        rst_lane_store(sieve->areas + i, e.area);
        rst_lane_store(sieve->priority + i, rst_lane_select(e.area < SMALLEST_OCCLUDER,
                                                            rst_lane_splat(FLT_MAX), priority));
        total +=
            rst_lane_keep(rst_lane_index() < (int32_t)(sieve->count - i), e.area + SETUP_PIXELS);
    }
    float work = sum_of_lanes(total);
    if (drawn_on && work >= TILE_PIXELS) work = drop_hidden(tile);
    for (uint32_t i = 0; i < TRIES && work >= WORTH_A_TRY && draw_occluders(tile, 2u << i); i++)
        work = drop_hidden(tile);

    for (uint32_t i = 0; i < sieve->count; i++)
        items[first + i] = items[sieve->entries[i]];
    tile->entries.count = first + sieve->count;
    if (sieve->count) rsti_entries_pad(items + tile->entries.count);
}

void rsti_gather_sifted(rsti_tile *tile, rsti_reader *at, bool drawn_on)
{
    const uint32_t first = tile->entries.count;
    gather(tile, at, false);
    sift(tile, first, drawn_on);
}

void rsti_tile_survey(rsti_tile *tile, rsti_reader at)
{
    const rsti_survey *survey = tile->round->survey;
    float *cells = survey->farthest + (size_t)(tile->box.top / RSTI_CELL_SIZE) * survey->stride +
                   tile->box.left / RSTI_CELL_SIZE;
    if (!at.bins) {
        for (size_t i = 0; i < CELL_COUNT; i++)
            cells[i / CELLS_ACROSS * survey->stride + i % CELLS_ACROSS] = FLT_MAX;
        return;
    }
    for (int32_t sample = 0; sample < tile->samples; sample++)
        for (int32_t i = 0; i < RSTI_TILE_BLOCKS; i++)
            tile->planes[RSTI_DEPTH][sample][i] = (rst_lane_int)rst_lane_splat(FLT_MAX);
    for (bool drawn_on = false; at.bins && !rsti_should_stop(tile->round->watch); drawn_on = true) {
        gather(tile, &at, true);
        sift(tile, 0, drawn_on);
        draw_depth(tile, 0, tile->entries.count);
        tile->entries.count = 0;
    }
    find_farthest(tile, cells, survey->stride);
}
