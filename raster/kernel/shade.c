// Packs the pixels of fragments into batches, and runs the pixel stage on them.
#include "tile.h"

// A primitive with this many pixels gets batches of its own, which need no picking of gradients.
enum { LARGE_PIXELS = 8 * RST_LANES };

RST_INLINE void drop_hidden_as(rsti_tile *tile, int32_t samples)
{
    rsti_fragments *fragments = &tile->fragments;
    const int32_t first_order = tile->slots.first_order;
    size_t kept = 0;
    for (size_t i = 0, count = fragments->count; i < count; i++) {
        const uint32_t word = fragments->words[i];
        const rst_lane_int order =
            rst_lane_int_splat(first_order + (int32_t)rsti_word_number(word));
        uint64_t by_sample = samples > 1 ? fragments->samples[i] : fragments->lanes[i];
        RSTI_UNROLL
        for (int32_t sample = 0; sample < samples; sample++)
            by_sample &=
                ~((uint64_t)rsti_bits_int_greater(*rsti_block(tile->claims[sample], word), order)
                  << 16 * sample);
        const uint64_t halved = samples > 1 ? by_sample | by_sample >> 32 : by_sample;
        fragments->words[kept] = word;
        fragments->lanes[kept] = (uint16_t)(samples > 1 ? halved | halved >> 16 : halved);
        if (samples > 1) fragments->samples[kept] = by_sample;
        kept += by_sample != 0;
    }
    fragments->count = (uint32_t)kept;
}

// Also renumbers the fragments' words from slots to places in the list.
static void list_visible(rsti_tile *tile)
{
    rsti_fragments *fragments = &tile->fragments;
    rsti_visible *visible = &tile->visible;
    size_t count = 0;
    uint32_t previous = UINT32_MAX, pixels = 0;
    visible->fragments_before[0] = visible->pixels_before[0] = 0;
    for (uint32_t i = 0, end = fragments->count; i < end; i++) {
        const uint32_t word = fragments->words[i], slot = rsti_word_number(word);
        visible->slots[count] = (uint16_t)slot;
        count += slot != previous;
        previous = slot;
        pixels += rsti_bits_count(fragments->lanes[i]);
        visible->fragments_before[count] = i + 1;
        visible->pixels_before[count] = pixels;
        fragments->words[i] = (word & 0xFFFF) | (uint32_t)(count - 1) << 16;
    }
    visible->count = (uint32_t)count;
}

// Takes fragments from the batch's first up to `end`, or as many as fit.
static void pack(rsti_tile *tile, uint32_t end)
{
    rsti_batch *batch = &tile->batch;
    const rsti_fragments *fragments = &tile->fragments;
    uint32_t i = batch->first_fragment, count = 0;
    for (; i < end; i++) {
        const uint32_t lanes = fragments->lanes[i], after = count + rsti_bits_count(lanes);
        if (after > RSTI_BATCH_PIXELS) break;
        rsti_store_compressed(batch->pixels + count, lanes,
                              (rsti_lane_x() | rsti_lane_y() << 8) + (int32_t)fragments->words[i]);
        count = after;
    }
    rst_lane_int_store(batch->pixels + count, rst_lane_int_splat(batch->pixels[count - 1]));
    batch->fragment_count = i - batch->first_fragment;
    batch->pixel_count = count;
    batch->shader.count = rsti_vectors_for(count);
}

static void run_pixel_stage(rsti_tile *tile, const void *uniforms)
{
    rsti_batch *batch = &tile->batch;
    const rst_shader *shader = &batch->pipeline->key.shader;
    rsti_batch_weigh(tile);
    batch->cached_count = 0;
    for (int32_t i = 0; shader->discards && i < batch->shader.count; i++)
        batch->shader.discarded[i] = rst_lane_int_splat(0);
    for (int32_t i = 0; shader->writes_depth && i < batch->shader.count; i++)
        batch->shader.depths[i] = rst_pixel_position(&(rst_pixel_input){&batch->shader, i}).z;
    shader->code[tile->round->isa - RST_ISA_BASELINE]->pixel(uniforms, &batch->shader);
    if (batch->pipeline->late) rsti_fragments_test_late(tile);
    if (batch->pipeline->kept_bytes != UINT32_MAX) rsti_fragments_merge(tile);
}

static const rsti_source *source_at(const rsti_tile *tile, uint32_t place)
{
    return tile->slots.sources[tile->visible.slots[place]];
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
    gradients->first = first;
    gradients->end = end;
    rsti_gradients_compute(tile, false);
}

// The end of the primitives that share batches with this one.
static uint32_t group_end(const rsti_tile *tile, uint32_t first)
{
    const uint32_t *before = tile->visible.pixels_before;
    const rsti_source *source = source_at(tile, first);
    uint32_t end = first + 1;
    if (before[end] - before[first] >= LARGE_PIXELS) return end;
    for (; end < tile->visible.count; end++) {
        const rsti_source *next = source_at(tile, end);
        if (before[end + 1] - before[first] > RSTI_BATCH_PIXELS ||
            before[end + 1] - before[end] >= LARGE_PIXELS || next->pipeline != source->pipeline ||
            next->uniforms != source->uniforms)
            break;
    }
    return end;
}

void rsti_fragments_shade(rsti_tile *tile)
{
    rsti_fragments *fragments = &tile->fragments;
    if (fragments->may_be_hidden && tile->samples == 1) drop_hidden_as(tile, 1);
    if (fragments->may_be_hidden && tile->samples > 1) drop_hidden_as(tile, RSTI_MAX_SAMPLES);
    list_visible(tile);

    rsti_batch *batch = &tile->batch;
    batch->first_fragment = tile->gradients.end = 0;
    for (uint32_t first = 0, end; first < tile->visible.count; first = end) {
        const rsti_source *source = source_at(tile, first);
        end = group_end(tile, first);
        batch->pipeline = source->pipeline;
        batch->single = end == first + 1;
        batch->shader.varying_count = (int32_t)source->pipeline->varying_count;
        batch->shader.textures = source->pipeline->textures;
        need_gradients(tile, first, end);
        for (; batch->first_fragment < tile->visible.fragments_before[end];
             batch->first_fragment += batch->fragment_count) {
            pack(tile, tile->visible.fragments_before[end]);
            run_pixel_stage(tile, source->uniforms);
        }
    }
    fragments->count = 0;
    fragments->may_be_hidden = false;
}
