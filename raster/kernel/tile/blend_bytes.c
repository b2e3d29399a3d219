// Spreads a batch's colours back over their blocks, and blends them in 16 bits into a target that
// the tile holds as bytes.
#include "blend.h"
#include "tile.h"

RST_INLINE rst_lane_pair masked(rst_lane_pair value, uint32_t mask)
{
    return (rst_lane_pair)((rst_lane_uint)value & mask);
}

RST_INLINE rst_lane_pair lesser(rst_lane_pair a, rst_lane_pair b)
{
    return a - rsti_pair_subtract_saturated(a, b);
}

typedef struct operands {
    rst_lane_pair source, destination, source_alpha, destination_alpha, saturation;
} operands;

RST_INLINE rst_lane_pair weighted(rst_lane_pair value, const rsti_factor_masks *masks,
                                  const operands *o)
{
    if (!masks->varies && !masks->constant && masks->invert == UINT32_MAX) return value;
    rst_lane_pair chosen = {0};
    if (masks->varies)
        chosen = masked(o->source, masks->source) | masked(o->source_alpha, masks->source_alpha) |
                 masked(o->destination, masks->destination) |
                 masked(o->destination_alpha, masks->destination_alpha) |
                 masked(o->saturation, masks->saturation);
    const rst_lane_pair factor =
        rsti_as_factor((rst_lane_pair)((rst_lane_uint)chosen | masks->constant));
    return rsti_pair_multiply_high(value + 1,
                                   (rst_lane_pair)((rst_lane_uint)factor ^ masks->invert));
}

RST_INLINE rst_lane_pair blend_pair(const rsti_blend_masks *masks, const operands *o)
{
    const rst_lane_pair s = weighted(o->source, &masks->source, o),
                        d = weighted(o->destination, &masks->destination, o);
    const rst_lane_pair sum = rsti_pair_add_saturated(s, d);
    const uint32_t *functions = masks->functions;
    if (functions[RST_FUNCTION_ADD] == UINT32_MAX) return sum;
    const rst_lane_pair excess = rsti_pair_subtract_saturated(s, d);
    return masked(sum, functions[RST_FUNCTION_ADD]) |
           masked(excess, functions[RST_FUNCTION_SUBTRACT]) |
           masked(rsti_pair_subtract_saturated(d, s), functions[RST_FUNCTION_REVERSE_SUBTRACT]) |
           masked(s - excess, functions[RST_FUNCTION_MIN]) |
           masked(d + excess, functions[RST_FUNCTION_MAX]);
}

RST_INLINE rst_lane_int blend(rst_lane_color source, rst_lane_int stored, rst_blend mode,
                              const rsti_pipeline *pipeline)
{
    if (mode != RST_BLEND_CUSTOM) return rsti_layer_over(rsti_layer_of(source, mode), stored, mode);
    const rst_lane_color under = rsti_widen_texel(stored, false);
    const rst_lane_pair alpha = rsti_pair_spread_high(source.green_alpha);
    const rst_lane_pair alpha_under = rsti_pair_spread_high(under.green_alpha);
    const rst_lane_pair saturation = lesser(alpha, RST_LANE_COLOR_ONE - alpha_under);
    return rsti_color_to_bytes((rst_lane_color){
        blend_pair(&pipeline->outputs.masks[0],
                   &(operands){source.red_blue, under.red_blue, alpha, alpha_under, saturation}),
        blend_pair(&pipeline->outputs.masks[1], &(operands){source.green_alpha, under.green_alpha,
                                                            alpha, alpha_under, saturation})});
}

typedef enum coverage {
    BY_BLOCKS, // Each fragment is one vector of the batch.
    BY_LANES,  // One sample; every shaded pixel is written, in all channels.
    BY_SAMPLES,
} coverage;

RST_INLINE void merge_as(rsti_tile *tile, rsti_plane plane, rst_blend mode, coverage how,
                         int32_t samples, int32_t kept_bytes)
{
    const rsti_batch *batch = &tile->batch;
    const rsti_pipeline *pipeline = batch->pipeline;
    rsti_fragments *fragments = &tile->fragments;
    const rst_lane_color *colors = batch->shader.colors;
    const bool has_samples = samples > 1 || pipeline->late;

    // Expanding needs each word of the colours in an unbroken run.
    _Alignas(64) int32_t runs[2][RSTI_BATCH_PIXELS + RST_LANES];
    for (int32_t i = 0, count = batch->shader.count; how != BY_BLOCKS && i < count; i++) {
        rst_lane_int_store(runs[0] + i * RST_LANES, mode == RST_BLEND_OPAQUE
                                                        ? rsti_color_to_bytes(colors[i])
                                                        : (rst_lane_int)colors[i].red_blue);
        if (mode != RST_BLEND_OPAQUE)
            rst_lane_int_store(runs[1] + i * RST_LANES, (rst_lane_int)colors[i].green_alpha);
    }

    size_t pixel = 0;
    for (size_t i = batch->first_fragment, end = i + batch->fragment_count; i < end; i++) {
        const uint32_t tag = fragments->tags[i], lanes = fragments->lanes[i];
        if (how == BY_BLOCKS) {
            rst_lane_int *block = rsti_block(plane[0], tag);
            *block = rsti_chosen_or(rsti_choose_bits(lanes),
                                    blend(*colors++, *block, mode, pipeline), *block);
            continue;
        }
        const rst_lane_int first = rsti_load_expanded(runs[0] + pixel, lanes);
        const rst_lane_color source = {
            (rst_lane_pair)first,
            (rst_lane_pair)(mode == RST_BLEND_OPAQUE ? first
                                                     : rsti_load_expanded(runs[1] + pixel, lanes))};
        pixel += rsti_bits_count(lanes);

        _Pragma("GCC unroll 4") for (int32_t sample = 0; sample < samples; sample++)
        {
            const uint32_t written =
                how == BY_SAMPLES && has_samples ? *rsti_sample_lanes(fragments, i, sample) : lanes;
            rst_lane_int *block = rsti_block(plane[sample], tag);
            rst_lane_int result =
                mode == RST_BLEND_OPAQUE ? first : blend(source, *block, mode, pipeline);
            if (kept_bytes) result = (result & ~kept_bytes) | (*block & kept_bytes);
            // The other lanes' source is zero, with which the blending presets change nothing.
            if (how == BY_LANES && mode != RST_BLEND_OPAQUE && mode != RST_BLEND_CUSTOM)
                *block = result;
            else if (mode == RST_BLEND_OPAQUE)
                rsti_store_chosen(block, rsti_choose_bits(written), result);
            else
                *block = rsti_chosen_or(rsti_choose_bits(written), result, *block);
        }
    }
}

RST_INLINE void merge_by_coverage(rsti_tile *tile, const rsti_output *output, rst_blend mode)
{
    const bool late = tile->batch.pipeline->late;
    const bool replaces = mode == RST_BLEND_OPAQUE && !output->kept_bytes;
    rsti_plane *plane = &tile->planes[output->plane];
    if (replaces && tile->samples > 1)
        merge_as(tile, *plane, mode, BY_SAMPLES, RSTI_MAX_SAMPLES, 0);
    else if (replaces && late)
        merge_as(tile, *plane, mode, BY_SAMPLES, 1, 0);
    else if (tile->samples > 1 || late || output->kept_bytes)
        merge_as(tile, *plane, mode, BY_SAMPLES, tile->samples, (int32_t)output->kept_bytes);
    else if (tile->batch.by_blocks)
        merge_as(tile, *plane, mode, BY_BLOCKS, 1, 0);
    else
        merge_as(tile, *plane, mode, BY_LANES, 1, 0);
}

void rsti_merge_bytes(rsti_tile *tile, const rsti_output *output)
{
    switch (output->blend) {
    case RST_BLEND_OPAQUE: merge_by_coverage(tile, output, RST_BLEND_OPAQUE); break;
    case RST_BLEND_ALPHA: merge_by_coverage(tile, output, RST_BLEND_ALPHA); break;
    case RST_BLEND_ADDITIVE: merge_by_coverage(tile, output, RST_BLEND_ADDITIVE); break;
    case RST_BLEND_NON_PREMULTIPLIED:
        merge_by_coverage(tile, output, RST_BLEND_NON_PREMULTIPLIED);
        break;
    case RST_BLEND_STRAIGHT_ALPHA: merge_by_coverage(tile, output, RST_BLEND_STRAIGHT_ALPHA); break;
    default: merge_by_coverage(tile, output, RST_BLEND_CUSTOM); break;
    }
}
