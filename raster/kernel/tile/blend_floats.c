// Blends a batch's values into a target that the tile holds as floats, a plane for each channel.
#include "tile.h"

// Operands are by channel, with alpha last.
RST_INLINE rst_lane weighted(rst_lane value, rst_blend_factor factor, int channel,
                             const rst_lane source[4], const rst_lane under[4],
                             const float constant[4])
{
    switch (factor) {
    // Not a product, which would turn an infinite value into NaN.
    case RST_FACTOR_ZERO: return (rst_lane){0};
    case RST_FACTOR_ONE: return value;
    case RST_FACTOR_SOURCE_COLOR: return value * source[channel];
    case RST_FACTOR_INVERSE_SOURCE_COLOR: return value * (1 - source[channel]);
    case RST_FACTOR_SOURCE_ALPHA: return value * source[3];
    case RST_FACTOR_INVERSE_SOURCE_ALPHA: return value * (1 - source[3]);
    case RST_FACTOR_DESTINATION_COLOR: return value * under[channel];
    case RST_FACTOR_INVERSE_DESTINATION_COLOR: return value * (1 - under[channel]);
    case RST_FACTOR_DESTINATION_ALPHA: return value * under[3];
    case RST_FACTOR_INVERSE_DESTINATION_ALPHA: return value * (1 - under[3]);
    case RST_FACTOR_CONSTANT: return value * constant[channel];
    case RST_FACTOR_INVERSE_CONSTANT: return value * (1 - constant[channel]);
    default: return channel == 3 ? value : value * rst_lane_min(source[3], 1 - under[3]);
    }
}

RST_INLINE rst_lane blend(rst_blend_equation equation, int channel, const rst_lane source[4],
                          const rst_lane under[4], const float constant[4])
{
    if (equation.function == RST_FUNCTION_MIN) return rst_lane_min(source[channel], under[channel]);
    if (equation.function == RST_FUNCTION_MAX) return rst_lane_max(source[channel], under[channel]);
    const rst_lane s = weighted(source[channel], equation.source, channel, source, under, constant);
    const rst_lane d =
        weighted(under[channel], equation.destination, channel, source, under, constant);
    return equation.function == RST_FUNCTION_ADD        ? s + d
           : equation.function == RST_FUNCTION_SUBTRACT ? s - d
                                                        : d - s;
}

RST_INLINE void merge_as(rsti_tile *tile, const rsti_output *output, const rst_lane4 *values,
                         rst_blend mode, int channels)
{
    const rsti_batch *batch = &tile->batch;
    const rsti_pipeline *pipeline = batch->pipeline;
    rsti_fragments *fragments = &tile->fragments;
    rsti_plane *planes = tile->planes + output->plane;
    const int32_t samples = tile->samples;
    const bool by_blocks = batch->by_blocks, clamps = output->clamps;
    const bool has_samples = samples > 1 || pipeline->late;
    const bool peeled = samples == RSTI_MAX_SAMPLES && pipeline->late;
    const uint32_t kept = output->keep_channels;
    const rst_blend_equation equations[2] = {rsti_blend_equation(&pipeline->key.state, mode, false),
                                             rsti_blend_equation(&pipeline->key.state, mode, true)};

    // Expanding needs each channel in an unbroken run.
    _Alignas(64) float runs[4][RSTI_BATCH_PIXELS + RST_LANES];
    for (int32_t i = 0, count = batch->shader.count; !by_blocks && i < count; i++) {
        rst_lane_store(runs[0] + i * RST_LANES, values[i].x);
        rst_lane_store(runs[1] + i * RST_LANES, values[i].y);
        rst_lane_store(runs[2] + i * RST_LANES, values[i].z);
        rst_lane_store(runs[3] + i * RST_LANES, values[i].w);
    }

    size_t pixel = 0;
    for (size_t i = batch->first_fragment, end = i + batch->fragment_count; i < end; i++) {
        const uint32_t tag = fragments->tags[i], lanes = fragments->lanes[i];
        rst_lane source[4];
        if (by_blocks) {
            rst_lane4_store(source, *values++);
        } else {
            RSTI_UNROLL
            for (int c = 0; c < 4; c++)
                source[c] = (rst_lane)rsti_load_expanded((const int32_t *)runs[c] + pixel, lanes);
            pixel += rsti_bits_count(lanes);
        }
        // Where a late test peels layers, most fragments are left without a sample.
        if (peeled && !(*rsti_sample_lanes(fragments, i, 0) | *rsti_sample_lanes(fragments, i, 1) |
                        *rsti_sample_lanes(fragments, i, 2) | *rsti_sample_lanes(fragments, i, 3)))
            continue;
        if (clamps) {
            RSTI_UNROLL
            for (int c = 0; c < 4; c++)
                source[c] = rst_lane_saturate(source[c]);
        }

        for (int32_t sample = 0; sample < samples; sample++) {
            const rsti_choice chosen =
                rsti_choose_bits(has_samples ? *rsti_sample_lanes(fragments, i, sample) : lanes);
            rst_lane under[4] = {{0}, {0}, {0}, rst_lane_splat(1)};
            RSTI_UNROLL
            for (int c = 0; c < channels; c++)
                under[c] = (rst_lane)*rsti_block(planes[c][sample], tag);
            RSTI_UNROLL
            for (int c = 0; c < channels; c++) {
                if (kept >> c & 1) continue;
                rst_lane result = source[c];
                if (mode != RST_BLEND_OPAQUE) {
                    result = blend(equations[c == 3], c, source, under, pipeline->outputs.constant);
                    if (clamps) result = rst_lane_saturate(result);
                }
                *rsti_block(planes[c][sample], tag) =
                    rsti_chosen_or(chosen, (rst_lane_int)result, (rst_lane_int)under[c]);
            }
        }
    }
}

RST_INLINE void merge_by_channels(rsti_tile *tile, const rsti_output *output,
                                  const rst_lane4 *values, rst_blend mode)
{
    if (output->channels == 4)
        merge_as(tile, output, values, mode, 4);
    else
        merge_as(tile, output, values, mode, 1);
}

void rsti_merge_floats(rsti_tile *tile, const rsti_output *output, const rst_lane4 *values)
{
    switch (output->blend) {
    case RST_BLEND_OPAQUE: merge_by_channels(tile, output, values, RST_BLEND_OPAQUE); break;
    case RST_BLEND_ALPHA: merge_by_channels(tile, output, values, RST_BLEND_ALPHA); break;
    case RST_BLEND_ADDITIVE: merge_by_channels(tile, output, values, RST_BLEND_ADDITIVE); break;
    default: merge_by_channels(tile, output, values, output->blend); break;
    }
}
