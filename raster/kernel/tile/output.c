// Takes what the pixel stage wrote to the colour targets, in the form that each is held in.
#include "tile.h"

// Sample s is drawn where alpha reaches its threshold. Four samples then show round(4 alpha), and
// two of them lie opposite each other.
static const float COVERAGE_THRESHOLDS[RSTI_MAX_SAMPLES] = {0.125f, 0.625f, 0.875f, 0.375f};

void rsti_outputs_begin(rsti_batch *batch)
{
    rst_pixel_batch *shader = &batch->shader;
    const rsti_pipeline *pipeline = batch->pipeline;
    shader->wrote_floats = false;
    for (int32_t target = 1; target < pipeline->outputs.count; target++)
        memset(shader->outputs[target], 0, (size_t)shader->count * sizeof(rst_lane4));
    if (pipeline->discards) {
        RSTI_UNROLL
        for (int32_t i = 0; i < RST_BATCH_VECTORS; i++)
            shader->discarded[i] = rst_lane_int_splat(0);
    }
    for (int32_t i = 0; pipeline->key.shader.writes_depth && i < shader->count; i++)
        shader->depths[i] = rst_pixel_position(&(rst_pixel_input){shader, i}).z;
}

static void widen_first_output(rst_pixel_batch *batch)
{
    for (int32_t i = 0; !batch->wrote_floats && i < batch->count; i++)
        batch->outputs[0][i] = rst_lane_color_unpack(batch->colors[i]);
    batch->wrote_floats = true;
}

// Bit 31 - s of `discarded` drops sample s, so that a shift and a sign test find its lanes.
static __attribute__((noinline)) void alpha_to_coverage(rst_pixel_batch *batch, int32_t samples)
{
    widen_first_output(batch);
    for (int32_t i = 0; i < batch->count; i++) {
        rst_lane4 *value = &batch->outputs[0][i];
        const rst_lane alpha = rst_lane_saturate(value->w);
        for (int32_t sample = 0; sample < samples; sample++)
            batch->discarded[i] |= (alpha < (samples > 1 ? COVERAGE_THRESHOLDS[sample] : 0.5f)) &
                                   (int32_t)(0x80000000u >> sample);
        const rst_lane scale = 1 / rst_lane_max(alpha, rst_lane_splat(COVERAGE_THRESHOLDS[0]));
        *value = rst_lane4_from_lane3(rst_lane3_multiply_scalar(rst_lane4_xyz(*value), scale),
                                      rst_lane_splat(1));
    }
}

static __attribute__((noinline)) void merge(rsti_tile *tile, int32_t target)
{
    rst_pixel_batch *batch = &tile->batch.shader;
    const rsti_output *output = &tile->batch.pipeline->outputs.targets[target];
    if (output->keep_channels == RST_CHANNEL_ALL) return;
    if (output->floats) {
        widen_first_output(batch);
        rsti_merge_floats(tile, output, batch->outputs[target]);
        return;
    }
    // The first target is done by now, so a later one may reuse `colors`.
    for (int32_t i = 0; (target || batch->wrote_floats) && i < batch->count; i++)
        batch->colors[i] = rst_lane_color_pack(batch->outputs[target][i]);
    rsti_merge_bytes(tile, output);
}

void rsti_outputs_end(rsti_tile *tile)
{
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    if (pipeline->key.state.alpha_to_coverage)
        alpha_to_coverage(&tile->batch.shader, tile->samples);
    if (pipeline->late) rsti_fragments_test_late(tile);
    const rsti_output *first = pipeline->outputs.targets;
    // The usual case converts nothing, and is spared setting up to.
    if (pipeline->outputs.count == 1 && !first->floats && !tile->batch.shader.wrote_floats &&
        first->keep_channels != RST_CHANNEL_ALL) {
        rsti_merge_bytes(tile, first);
        return;
    }
    for (int32_t target = 0; target < pipeline->outputs.count; target++)
        merge(tile, target);
}
