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

// For a pipeline with neither stencil nor ids.
RST_INLINE uint32_t test_depth_alone(rst_lane_int *stored, uint32_t comparison, uint32_t writes,
                                     uint32_t lanes, rst_lane depth)
{
    const uint32_t passed = lanes & rsti_depth_passing(comparison, depth, (rst_lane)*stored);
    *stored = rsti_chosen_or(rsti_choose_bits(passed & writes), (rst_lane_int)depth, *stored);
    return passed;
}

// All but the first discard, and leave the depth as it is interpolated.
typedef enum test_form { ANY_TEST, REORDERED_TEST, DEPTH_TEST } test_form;

RST_INLINE void test_batch(rsti_tile *tile, int32_t samples, test_form form)
{
    const rsti_batch *batch = &tile->batch;
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool discards = form != ANY_TEST || pipeline->discards;
    const bool own_depth = form == ANY_TEST && pipeline->key.shader.writes_depth;
    const bool clamps = own_depth || (form != DEPTH_TEST && pipeline->clamps_depth);
    const uint32_t comparison = pipeline->depth_comparison;
    const uint32_t writes = pipeline->writes_depth ? RST_ALL_LANES : 0;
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

        RSTI_UNROLL
        for (int32_t sample = 0; sample < samples; sample++) {
            uint16_t *passed = rsti_sample_lanes(fragments, i, sample);
            const uint32_t tested =
                (samples > 1 ? *passed : lanes) & ~rst_mask_bits((rst_mask)(dropped << sample));
            rst_lane depth = own_depth ? rise : rise + chunk->depth_at_origin[sample][number];
            if (clamps) depth = rsti_depth_clamp(depth, pipeline);
            if (form == REORDERED_TEST)
                *passed = (uint16_t)test_reordered(tile, tag, sample, tested, depth);
            else if (form == DEPTH_TEST)
                *passed =
                    (uint16_t)test_depth_alone(rsti_block(tile->planes[RSTI_DEPTH][sample], tag),
                                               comparison, writes, tested, depth);
            else
                *passed = (uint16_t)rsti_test_and_write(tile, number, tag, sample, tested, depth);
        }
    }
}

static bool tests_depth_alone(const rsti_pipeline *pipeline)
{
    return pipeline->discards && !pipeline->key.shader.writes_depth && !pipeline->clamps_depth &&
           !pipeline->uses_stencil && !pipeline->writes_id &&
           pipeline->depth_comparison != RSTI_ALWAYS && !pipeline->general_path;
}

void rsti_fragments_test_late(rsti_tile *tile)
{
    const bool multisampled = tile->samples > 1;
    if (tile->entries.reordered && multisampled)
        test_batch(tile, RSTI_MAX_SAMPLES, REORDERED_TEST);
    else if (tile->entries.reordered)
        test_batch(tile, 1, REORDERED_TEST);
    else if (multisampled && tests_depth_alone(tile->chunk.pipeline))
        test_batch(tile, RSTI_MAX_SAMPLES, DEPTH_TEST);
    else
        test_batch(tile, tile->samples, ANY_TEST);
    if (tile->batch.pipeline->key.state.samples_passed)
        rsti_fragments_count_passed(tile, tile->batch.first_fragment, tile->batch.fragment_count);
}
