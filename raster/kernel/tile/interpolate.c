// What a pixel shader asks of its batch: varyings, their derivatives and the pixels' places.
#include "varying.h"

typedef enum arrangement { BLOCKS, SINGLE, MIXED } arrangement;

RST_INLINE void locate_as(rsti_tile *tile, arrangement how, bool affine)
{
    rsti_batch *batch = &tile->batch;
    const int32_t first = (int32_t)tile->gradients.first, count = batch->shader.count;
    rst_lane2 corner = rsti_cell_pair(rsti_column_of(tile, 0, true), RSTI_CORNER_X),
              q = rsti_cell_pair(rsti_column_of(tile, 0, true), RSTI_Q_X);
    for (int32_t i = 0; i < count; i++) {
        if (how == MIXED) {
            const int32_t *words = batch->pixels + i * RST_LANES;
            const int32_t least = (words[0] >> 16) - first,
                          greatest = (words[RST_LANES - 1] >> 16) - first;
            // Most vectors can pick from aligned columns, which load twice as fast.
            const int32_t start = (least ^ greatest) < RST_LANES ? least & -RST_LANES : least;
            batch->first_column[i] = start;
            batch->picks[i] = (rst_lane_int_load(words) >> 16) - (first + start);
            corner = rsti_cell_pair(rsti_column_of(tile, i, false), RSTI_CORNER_X);
            q = rsti_cell_pair(rsti_column_of(tile, i, false), RSTI_Q_X);
        }
        const rst_lane2 pixels = rsti_pixels_in_tile(tile, i, how == BLOCKS);
        rst_lane2 offset = {pixels.x - corner.x, pixels.y - corner.y};
        if (!affine) {
            // A centre outside its primitive, as multisampling allows, may lie beyond the horizon.
            const rst_lane inverse =
                1 / rst_lane_max(1 + rsti_dot(offset, q), rst_lane_splat(0x1p-40f));
            batch->inverse_q[i] = inverse;
            offset = (rst_lane2){offset.x * inverse, offset.y * inverse};
        }
        batch->offsets[i] = offset;
    }
}

// A line's first and last pixels may lie beyond its ends, and then take the ends' values.
static void stop_at_line_ends(rsti_tile *tile)
{
    rsti_batch *batch = &tile->batch;
    for (int32_t i = 0; i < batch->shader.count; i++) {
        const rst_lane2 offset = batch->offsets[i];
        const rst_lane along =
            rsti_dot(offset, rsti_cell_pair(rsti_column_of(tile, i, batch->single), RSTI_ALONG_X));
        const rst_lane scale =
            rst_lane_keep(along >= 0, 1 / rst_lane_max(along, rst_lane_splat(1)));
        batch->offsets[i] = (rst_lane2){offset.x * scale, offset.y * scale};
    }
}

RST_INLINE void locate_by_arrangement(rsti_tile *tile, bool affine)
{
    if (tile->batch.by_blocks)
        locate_as(tile, BLOCKS, affine);
    else if (tile->batch.single)
        locate_as(tile, SINGLE, affine);
    else
        locate_as(tile, MIXED, affine);
}

void rsti_batch_locate(rsti_tile *tile)
{
    tile->batch.located = true;
    if (tile->gradients.affine)
        locate_by_arrangement(tile, true);
    else
        locate_by_arrangement(tile, false);
    const rsti_shape shape = tile->batch.pipeline->shape;
    if (shape == RSTI_LINE || shape == RSTI_WIDE_LINE) stop_at_line_ends(tile);
}

RST_INLINE void interpolate_as(rsti_tile *tile, int32_t first, int32_t count, bool single)
{
    rsti_batch *batch = &tile->batch;
    for (int32_t i = 0, vectors = batch->shader.count; i < vectors; i++) {
        const rsti_column c = rsti_column_of(tile, i, single);
        const rst_lane2 offset = batch->offsets[i];
        for (int32_t k = first; k < first + count; k++)
            batch->shader.varyings[i][k] = rsti_value_of(rsti_varying_at(c, k), offset);
    }
}

void rst_interpolate(rst_pixel_batch *batch, int32_t first, int32_t count)
{
    rsti_tile *tile = rsti_tile_of(batch);
    if (!rsti_has_varyings(batch, first, count)) return;
    rsti_need_offsets(tile);
    if (tile->batch.single)
        interpolate_as(tile, first, count, true);
    else
        interpolate_as(tile, first, count, false);
}

RST_INLINE void confine_as(rsti_tile *tile, int32_t first, int32_t count, bool single)
{
    rst_pixel_batch *batch = &tile->batch.shader;
    for (int32_t i = 0, vectors = batch->count; i < vectors; i++) {
        const rsti_column c = rsti_column_of(tile, i, single);
        for (int32_t k = first; k < first + count; k++)
            batch->varyings[i][k] = rsti_confine(batch->varyings[i][k], rsti_range_at(c, k));
    }
}

void rst_interpolate_inside(rst_pixel_batch *batch, int32_t first, int32_t count)
{
    rsti_tile *tile = rsti_tile_of(batch);
    rst_interpolate(batch, first, count);
    if (!rsti_has_varyings(batch, first, count) || !rsti_may_overshoot(tile, first, count)) return;
    if (tile->batch.single)
        confine_as(tile, first, count, true);
    else
        confine_as(tile, first, count, false);
}

RST_INLINE rst_lane_color color_at(const rsti_tile *tile, int32_t vector, int32_t first,
                                   bool single, bool constant_alpha)
{
    const rsti_column c = rsti_column_of(tile, vector, single);
    const rst_lane2 offset = tile->batch.offsets[vector];
    const rsti_varying alpha = rsti_varying_at(c, first + 3);
    return rst_lane_color_pack(
        (rst_lane4){rsti_value_of(rsti_varying_at(c, first), offset),
                    rsti_value_of(rsti_varying_at(c, first + 1), offset),
                    rsti_value_of(rsti_varying_at(c, first + 2), offset),
                    constant_alpha ? alpha.base : rsti_value_of(alpha, offset)});
}

// Whether some varyings are the same all over the batch's one primitive.
RST_INLINE bool are_constant(const rsti_tile *tile, int32_t first, int32_t count)
{
    uint32_t bits = 0;
    RSTI_UNROLL
    for (int32_t row = 0; row < 3 * count; row++) {
        uint32_t word;
        memcpy(
            &word,
            &tile->gradients.rows[RSTI_VARYING_ROWS + 3 * first + row][tile->batch.first_column[0]],
            sizeof word);
        if (row % 3) bits |= word;
    }
    return bits << 1 == 0;
}

RST_INLINE void apply_color(rst_pixel_batch *batch, int32_t first, rst_lane_color *restrict colors,
                            bool multiply)
{
    rsti_tile *tile = rsti_tile_of(batch);
    const int32_t count = batch->count;
#define APPLY(color)                    \
    for (int32_t i = 0; i < count; i++) \
    colors[i] = multiply ? rst_lane_color_multiply(colors[i], color) : (color)
    if (!rsti_has_varyings(batch, first, 4)) {
        memset(colors, 0, (size_t)count * sizeof *colors);
    } else if (!tile->batch.single) {
        rsti_need_offsets(tile);
        APPLY(color_at(tile, i, first, false, false));
    } else if (!are_constant(tile, first + 3, 1)) {
        rsti_need_offsets(tile);
        APPLY(color_at(tile, i, first, true, false));
    } else if (!are_constant(tile, first, 3)) {
        rsti_need_offsets(tile);
        APPLY(color_at(tile, i, first, true, true));
    } else {
        const rsti_column c = rsti_column_of(tile, 0, true);
        const rst_lane_color constant = rst_lane_color_pack(
            (rst_lane4){rsti_varying_at(c, first).base, rsti_varying_at(c, first + 1).base,
                        rsti_varying_at(c, first + 2).base, rsti_varying_at(c, first + 3).base});
        const rst_lane_pair changes =
            (constant.red_blue ^ RST_LANE_COLOR_ONE) | (constant.green_alpha ^ RST_LANE_COLOR_ONE);
        if (multiply && !((rst_lane_int)changes)[0]) return;
        APPLY(constant);
    }
#undef APPLY
}

void rst_interpolate_color(rst_pixel_batch *batch, int32_t first, rst_lane_color *colors)
{
    apply_color(batch, first, colors, false);
}

void rst_tint(rst_pixel_batch *batch, int32_t first, rst_lane_color *colors)
{
    apply_color(batch, first, colors, true);
}

RST_INLINE rst_lane2 derivatives_as(const rsti_tile *tile, int32_t vector, int32_t index,
                                    bool single)
{
    const rsti_column c = rsti_column_of(tile, vector, single);
    const rsti_varying v = rsti_varying_at(c, index);
    const rst_lane2 scaled =
        rsti_scaled_derivatives(v, rsti_cell_pair(c, RSTI_Q_X), tile->batch.offsets[vector]);
    const rst_lane inverse = rsti_inverse_q(tile, vector);
    return (rst_lane2){scaled.x * inverse, scaled.y * inverse};
}

rst_lane2 rst_derivatives(const rst_pixel_input *in, int32_t index)
{
    rsti_tile *tile = rsti_tile_of(in->batch);
    if (!rsti_has_varyings(in->batch, index, 1)) return (rst_lane2){{0}, {0}};
    rsti_need_offsets(tile);
    return tile->batch.single ? derivatives_as(tile, in->index, index, true)
                              : derivatives_as(tile, in->index, index, false);
}

void rst_differentiate(rst_pixel_batch *batch, int32_t varying, rst_lane2 *restrict derivatives)
{
    rsti_tile *tile = rsti_tile_of(batch);
    const int32_t count = batch->count;
    if (!rsti_has_varyings(batch, varying, 1)) {
        memset(derivatives, 0, (size_t)count * sizeof *derivatives);
        return;
    }
    rsti_need_offsets(tile);
    const bool single = tile->batch.single;
    for (int32_t i = 0; single && i < count; i++)
        derivatives[i] = derivatives_as(tile, i, varying, true);
    for (int32_t i = 0; !single && i < count; i++)
        derivatives[i] = derivatives_as(tile, i, varying, false);
}

static rsti_column depth_column(const rst_pixel_input *in)
{
    rsti_tile *tile = rsti_tile_of(in->batch);
    if (!tile->gradients.has_depth) rsti_gradients_compute(tile, true);
    rsti_need_offsets(tile);
    return rsti_column_of(tile, in->index, tile->batch.single);
}

rst_lane3 rst_pixel_position(const rst_pixel_input *in)
{
    const rsti_tile *tile = rsti_tile_of(in->batch);
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    const rsti_column c = depth_column(in);
    const rst_lane2 pixel = rsti_pixels_in_tile(tile, in->index, tile->batch.by_blocks);
    const rst_lane depth = pixel.x * rsti_cell(c, RSTI_DEPTH_ROWS) +
                           pixel.y * rsti_cell(c, RSTI_DEPTH_ROWS + 1) +
                           rsti_cell(c, RSTI_DEPTH_ROWS + 2);
    return (rst_lane3){pixel.x + ((float)tile->box.left + 0.5f),
                       pixel.y + ((float)tile->box.top + 0.5f),
                       rst_lane_saturate(depth * pipeline->depth_sign)};
}

rst_mask rst_front_facing(const rst_pixel_input *in)
{
    return rsti_cell(depth_column(in), RSTI_FACING_ROW) >= 0;
}
