// Depth and stencil for shaders that discard or write depth, once they have run.
#include "depth_stencil.h"

RST_INLINE void test_batch(rsti_tile *tile, int32_t samples, bool reordered)
{
    const rsti_batch *batch = &tile->batch;
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool discards = pipeline->key.shader.discards,
               own_depth = !reordered && pipeline->key.shader.writes_depth;
    rsti_fragments *fragments = &tile->fragments;
    uint32_t pixel = 0;
    for (uint32_t i = batch->first_fragment, end = i + batch->fragment_count; i < end; i++) {
        const uint32_t word = fragments->words[i], lanes = fragments->lanes[i];
        const size_t slot = rsti_word_number(word), number = slot - chunk->first_slot;
        const uint32_t kept =
            discards ? lanes & ~rst_mask_bits(rsti_load_expanded(
                                   (const int32_t *)batch->shader.discarded + pixel, lanes))
                     : lanes;
        const rst_lane rise =
            own_depth ? (rst_lane)rsti_load_expanded((const int32_t *)batch->shader.depths + pixel,
                                                     lanes) *
                            pipeline->depth_sign
                      : rsti_depth_rise(chunk, number, rsti_place_of(tile, word));
        pixel += rsti_bits_count(lanes);

        uint64_t by_sample = 0;
        for (int32_t sample = 0; sample < samples; sample++) {
            uint32_t passed =
                samples > 1 ? kept & (uint32_t)(fragments->samples[i] >> 16 * sample) : kept;
            rst_lane depth = own_depth ? rise : rise + chunk->depth_at_origin[sample][number];
            if (own_depth || pipeline->biased) depth = rsti_depth_clamp(depth, pipeline);

            // At equal depth the later primitive wins, even if it was drawn first.
            rst_lane_int *claim = rsti_block(tile->claims[sample], word);
            const rst_lane_int order = rst_lane_int_splat(
                reordered ? tile->slots.first_order + tile->slots.original[slot] : 0);
            if (reordered)
                passed &=
                    ~(rsti_bits_equal(depth, (rst_lane)*rsti_block(
                                                 tile->planes[RSTI_PLANE_DEPTH][sample], word)) &
                      rsti_bits_int_greater(*claim, order));
            passed = rsti_test_and_write(tile, number, word, sample, passed, depth);
            if (reordered) rsti_store_chosen(claim, rsti_choose_bits(passed), order);
            by_sample |= (uint64_t)passed << 16 * sample;
        }
        fragments->samples[i] = by_sample;
    }
}

void rsti_fragments_test_late(rsti_tile *tile)
{
    if (tile->samples == 1 && tile->slots.reordered)
        test_batch(tile, 1, true);
    else
        test_batch(tile, tile->samples, tile->slots.reordered);
}
