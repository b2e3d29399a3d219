// Depth and stencil for shaders that discard or write depth, once they have run.
#include "depth_stencil.h"

// Reordered primitives test less or equal and write depth, with no stencil. At equal depth the
// later primitive wins, even if it was drawn first.
RST_INLINE uint32_t test_reordered(rsti_tile *tile, uint32_t tag, int32_t sample, uint32_t lanes,
                                   rst_lane depth)
{
    const rsti_pipeline *pipeline = tile->chunk.pipeline;
    rst_lane_int *stored = rsti_block(tile->planes[RSTI_DEPTH][sample], tag);
    rst_lane_int *claim = rsti_block(tile->claims[sample], tag);
    const rst_lane_int order =
        rst_lane_int_splat(tile->entries.first_order + tile->entries.original[rsti_tag_entry(tag)]);
    const uint32_t passed =
        lanes &
        (rsti_bits_less(depth, (rst_lane)*stored) |
         (rsti_bits_equal(depth, (rst_lane)*stored) & ~rsti_bits_int_greater(*claim, order)));
    const rsti_choice chosen = rsti_choose_bits(passed);
    *stored = rsti_chosen_or(chosen, (rst_lane_int)depth, *stored);
    *claim = rsti_chosen_or(chosen, order, *claim);
    rsti_write_id(tile, pipeline, tag, sample, chosen);
    return passed;
}

RST_INLINE void test_batch(rsti_tile *tile, int32_t samples, bool reordered)
{
    const rsti_batch *batch = &tile->batch;
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool discards = reordered || pipeline->discards;
    const bool own_depth = !reordered && pipeline->key.shader.writes_depth;
    const bool clamps = own_depth || pipeline->clamps_depth;
    const int32_t *discarded = (const int32_t *)batch->shader.discarded,
                  *depths = (const int32_t *)batch->shader.depths;
    const size_t first_entry = chunk->first_entry;
    rsti_fragments *fragments = &tile->fragments;
    size_t pixel = 0;
    for (size_t i = batch->first_fragment, end = i + batch->fragment_count; i < end; i++) {
        const uint32_t tag = fragments->tags[i], lanes = fragments->lanes[i];
        const size_t number = rsti_tag_entry(tag) - first_entry;
        rst_lane_uint dropped = {0}; // Bit 31 - s stands for sample s.
        if (discards) dropped = (rst_lane_uint)rsti_load_expanded(discarded + pixel, lanes);
        const rst_lane rise =
            own_depth ? (rst_lane)rsti_load_expanded(depths + pixel, lanes) * pipeline->depth_sign
                      : rsti_depth_rise(chunk, number, rsti_position_of(tile, tag));
        pixel += rsti_bits_count(lanes);

        for (int32_t sample = 0; sample < samples; sample++) {
            uint16_t *passed = rsti_sample_lanes(fragments, i, sample);
            const uint32_t tested =
                (samples > 1 ? *passed : lanes) & ~rst_mask_bits((rst_mask)(dropped << sample));
            rst_lane depth = own_depth ? rise : rise + chunk->depth_at_origin[sample][number];
            if (clamps) depth = rsti_depth_clamp(depth, pipeline);
            *passed = (uint16_t)(reordered ? test_reordered(tile, tag, sample, tested, depth)
                                           : rsti_test_and_write(tile, number, tag, sample, tested,
                                                                 depth));
        }
    }
}

void rsti_fragments_test_late(rsti_tile *tile)
{
    if (!tile->entries.reordered)
        test_batch(tile, tile->samples, false);
    else if (tile->samples == 1)
        test_batch(tile, 1, true);
    else
        test_batch(tile, RSTI_MAX_SAMPLES, true);
    if (tile->batch.pipeline->key.state.samples_passed)
        rsti_fragments_count_passed(tile, tile->batch.first_fragment, tile->batch.fragment_count);
}
