// Packs the pixels of fragments into batches, and runs the pixel stage on them.
#include "tile.h"

// A primitive with this many fragments gets batches of its own, which need no picking of gradients.
enum { LARGE_FRAGMENTS = 20 };
// A batch is taken block by block if at most one lane in this many is then empty.
enum { SPARE_SHARE = 6 };

RST_INLINE void compact_as(rsti_fragments *fragments, uint32_t first, uint32_t end,
                           bool multisampled)
{
    size_t kept = first;
    for (uint32_t i = first; i < end; i += RST_LANES) {
        const rst_lane_int tags = rst_lane_int_load(fragments->tags + i);
        rst_lane_int lanes = rst_lane_int_load(fragments->lanes + i), pairs[2];
        if (multisampled) {
            pairs[0] = rst_lane_int_load(fragments->sample_pairs[0][i]);
            pairs[1] = rst_lane_int_load(fragments->sample_pairs[1][i]);
            lanes = ((pairs[0] | pairs[1]) | (pairs[0] | pairs[1]) >> 16) & 0xFFFF;
        }
        const uint32_t bits =
            rsti_bits_int_greater(lanes, rst_lane_int_splat(0)) & rsti_first_lanes(end - i);
        rsti_store_compressed(fragments->tags + kept, bits, tags);
        rsti_store_compressed(fragments->lanes + kept, bits, lanes);
        if (multisampled) {
            rsti_store_compressed(fragments->sample_pairs[0][kept], bits, pairs[0]);
            rsti_store_compressed(fragments->sample_pairs[1][kept], bits, pairs[1]);
        }
        kept += rsti_bits_count(bits);
    }
    fragments->count = (uint32_t)kept;
}

void rsti_fragments_compact(rsti_tile *tile, uint32_t first, uint32_t end)
{
    if (tile->samples > 1)
        compact_as(&tile->fragments, first, end, true);
    else
        compact_as(&tile->fragments, first, end, false);
}

// In three loops, so that the one over single fragments does no scalar arithmetic.
static void drop_hidden_pixels(rsti_tile *tile)
{
    enum { RUN = 256 };
    rsti_fragments *fragments = &tile->fragments;
    const uint32_t first_order = (uint32_t)tile->entries.first_order;
    for (size_t first = 0, count = fragments->count; first < count; first += RUN) {
        const size_t length = count - first < RUN ? count - first : RUN;
        const uint32_t *tags = fragments->tags + first;
        uint32_t *lanes = fragments->lanes + first;
        _Alignas(64) int32_t words[RUN]; // Each fragment's order, and then its hidden lanes.
        for (size_t i = 0; i < length; i += RST_LANES) {
            const rst_lane_uint entries = (rst_lane_uint)rst_lane_int_load(tags + i) >> 16;
            rst_lane_int_store(words + i, (rst_lane_int)(entries + first_order));
        }
        for (size_t i = 0; i < length; i++)
            words[i] = (int32_t)rsti_bits_int_greater(*rsti_block(tile->claims[0], tags[i]),
                                                      rst_lane_int_splat(words[i]));
        for (size_t i = 0; i < length; i += RST_LANES)
            rst_lane_int_store(lanes + i,
                               rst_lane_int_load(lanes + i) & ~rst_lane_int_load(words + i));
    }
}

static void drop_hidden_samples(rsti_tile *tile)
{
    rsti_fragments *fragments = &tile->fragments;
    const int32_t first_order = tile->entries.first_order;
    for (size_t i = 0, count = fragments->count; i < count; i++) {
        const uint32_t tag = fragments->tags[i];
        const rst_lane_int order = rst_lane_int_splat(first_order + (int32_t)rsti_tag_entry(tag));
        RSTI_UNROLL
        for (int32_t sample = 0; sample < RSTI_MAX_SAMPLES; sample++)
            *rsti_sample_lanes(fragments, i, sample) &=
                (uint16_t)~rsti_bits_int_greater(*rsti_block(tile->claims[sample], tag), order);
    }
}

static void list_visible(rsti_tile *tile)
{
    const rsti_fragments *fragments = &tile->fragments;
    int32_t *runs = (int32_t *)tile->visible.runs;
    const uint32_t end = fragments->count;
    uint32_t count = 1;
    runs[0] = (int32_t)(fragments->tags[0] & 0xFFFF0000);
    for (uint32_t i = 1; i < end; i += RST_LANES) {
        const rst_lane_int entries = rst_lane_int_load(fragments->tags + i) & ~0xFFFF;
        const uint32_t starts =
            rsti_bits_int_greater(entries, rst_lane_int_load(fragments->tags + i - 1)) &
            rsti_first_lanes(end - i);
        rsti_store_compressed(runs + count, starts, entries | (rst_lane_index() + (int32_t)i));
        count += rsti_bits_count(starts);
    }
    runs[count] = (int32_t)end;
    RSTI_ASSERT(count <= tile->entries.count);
    tile->visible.count = count;
}

static uint32_t first_fragment_of(const rsti_tile *tile, uint32_t rank)
{
    return tile->visible.runs[rank] & 0xFFFF;
}

// Where few lanes are empty, shading them costs less than packing the others.
static bool take_blocks(rsti_tile *tile)
{
    rsti_batch *batch = &tile->batch;
    const uint32_t left = batch->last_fragment - batch->first_fragment;
    const uint32_t count = left < RST_BATCH_VECTORS ? left : RST_BATCH_VECTORS;
    const uint32_t *lanes = tile->fragments.lanes + batch->first_fragment;
    const rsti_pipeline *pipeline = batch->pipeline;
    const bool masks_blocks =
        tile->samples == 1 && !pipeline->late && !pipeline->outputs.keep_some_bytes;
    uint32_t spare = masks_blocks ? count * RST_LANES / SPARE_SHARE : 0;
    for (uint32_t i = 0; i < count; i += RST_LANES) {
        uint32_t partial =
            rsti_bits_int_greater(rst_lane_int_splat(RST_ALL_LANES), rst_lane_int_load(lanes + i)) &
            rsti_first_lanes(count - i);
        for (; partial; partial &= partial - 1) {
            const uint32_t empty =
                RST_LANES - rsti_bits_count(lanes[i + (uint32_t)__builtin_ctz(partial)]);
            if (empty > spare) return false;
            spare -= empty;
        }
    }
    batch->fragment_count = count;
    batch->shader.count = (int32_t)count;
    return true;
}

// Takes fragments from the batch's first up to `end`, or as many as fit. `rank` is that of the
// first one's primitive; returns that of the last one's.
RST_INLINE uint32_t pack(rsti_tile *tile, uint32_t rank, uint32_t end, bool single)
{
    rsti_batch *batch = &tile->batch;
    const rsti_fragments *fragments = &tile->fragments;
    size_t i = batch->first_fragment, count = 0, entry = rsti_tag_entry(fragments->tags[i]);
    for (; i < end; i++) {
        const uint32_t tag = fragments->tags[i], lanes = fragments->lanes[i];
        const size_t after = count + rsti_bits_count(lanes);
        if (after > RSTI_BATCH_PIXELS) break;
        int32_t first_pixel = rsti_position_of(tile, tag)->bytes;
        if (!single) {
            rank += rsti_tag_entry(tag) != entry;
            entry = rsti_tag_entry(tag);
            first_pixel |= (int32_t)rank << 16;
        }
        rsti_store_compressed(batch->pixels + count, lanes,
                              (rsti_lane_x() | rsti_lane_y() << 8) + first_pixel);
        count = after;
    }
    RSTI_ASSERT(count > 0 && count <= RSTI_BATCH_PIXELS && rank <= INT16_MAX);
    rst_lane_int_store(batch->pixels + count, rst_lane_int_splat(batch->pixels[count - 1]));
    batch->fragment_count = (uint32_t)i - batch->first_fragment;
    batch->shader.count = rsti_vectors_for((uint32_t)count);
    return rank;
}

static void run_pixel_stage(rsti_tile *tile, const void *uniforms)
{
    rsti_batch *batch = &tile->batch;
    const rst_shader *shader = &batch->pipeline->key.shader;
    if (tile->rows_prefetched < RSTI_TILE_SIZE) rsti_target_prefetch(tile);
    batch->located = false;
    batch->placed_texture = NULL;
    batch->cached_count = 0;
    batch->shader.recent_bits = 0;
    rsti_outputs_begin(batch);
    shader->code[tile->round->isa - RST_ISA_BASELINE]->pixel(uniforms, &batch->shader);
    rsti_outputs_end(tile);
}

static const rsti_vertex_source *source_at(const rsti_tile *tile, uint32_t rank)
{
    return tile->entries.items[rsti_tag_entry(tile->visible.runs[rank])].source;
}

// Makes the table hold the primitives from `first` to `end`, and those after them that fill its
// last vector and share their pipeline.
static void need_gradients(rsti_tile *tile, uint32_t first, uint32_t end)
{
    rsti_gradients *gradients = &tile->gradients;
    if (end <= gradients->end) return;
    while ((end - first) % RST_LANES && end < tile->visible.count &&
           source_at(tile, end)->pipeline == tile->batch.pipeline)
        end++;
    RSTI_ASSERT(end - first <= RSTI_BATCH_PIXELS + RST_LANES);
    gradients->first = first;
    gradients->end = end;
    rsti_gradients_compute(tile, false);
}

static bool is_large(const rsti_tile *tile, uint32_t rank)
{
    return first_fragment_of(tile, rank + 1) - first_fragment_of(tile, rank) >= LARGE_FRAGMENTS;
}

// The end of the primitives that share batches with this one.
static uint32_t group_end(const rsti_tile *tile, uint32_t first)
{
    const rsti_vertex_source source = *source_at(tile, first);
    uint32_t end = first + 1;
    if (is_large(tile, first)) return end;
    for (; end < tile->visible.count; end++) {
        const rsti_vertex_source *next = source_at(tile, end);
        if (is_large(tile, end) || next->pipeline != source.pipeline ||
            next->uniforms != source.uniforms)
            break;
    }
    return end;
}

static void shade_group(rsti_tile *tile, uint32_t rank, uint32_t end)
{
    rsti_batch *batch = &tile->batch;
    const rsti_vertex_source *source = source_at(tile, rank);
    const uint32_t last_fragment = first_fragment_of(tile, end);
    batch->last_fragment = last_fragment;
    tile->upright.form = RSTI_UPRIGHT_UNTRIED;
    batch->pipeline = source->pipeline;
    batch->shader.varying_count = (int32_t)source->pipeline->varying_count;
    batch->shader.textures = source->pipeline->textures;
    batch->shader.output_count = source->pipeline->outputs.count;
    batch->shader.takes_floats = source->pipeline->outputs.targets[0].floats;
    while (batch->first_fragment < last_fragment) {
        uint32_t last = rank;
        batch->by_blocks = rank + 1 == end && take_blocks(tile);
        if (rank + 1 < end)
            last = pack(tile, rank, last_fragment, false);
        else if (!batch->by_blocks)
            pack(tile, rank, last_fragment, true);
        batch->single = last == rank;
        need_gradients(tile, rank, last + 1);
        batch->first_column[0] = (int32_t)(rank - tile->gradients.first);
        run_pixel_stage(tile, source->uniforms);
        batch->first_fragment += batch->fragment_count;
        rank = last + (batch->first_fragment == first_fragment_of(tile, last + 1));
    }
}

void rsti_fragments_shade(rsti_tile *tile)
{
    rsti_fragments *fragments = &tile->fragments;
    const bool may_be_hidden = fragments->may_be_hidden && tile->entries.count > 1;
    fragments->may_be_hidden = false;
    if (may_be_hidden) {
        (tile->samples > 1 ? drop_hidden_samples : drop_hidden_pixels)(tile);
        rsti_fragments_compact(tile, 0, fragments->count);
    }
    if (!fragments->count) return;

    list_visible(tile);
    tile->batch.first_fragment = tile->gradients.end = 0;
    for (uint32_t first = 0, end; first < tile->visible.count; first = end) {
        end = group_end(tile, first);
        shade_group(tile, first, end);
    }
    fragments->count = 0;
}
