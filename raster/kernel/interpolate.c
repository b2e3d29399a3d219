// What a pixel shader asks of its batch: varyings, their derivatives, and samples at them.
// Loops are compiled twice: for one primitive, whose gradients are plain numbers, and for several.
#include "sample.h"
#include "tile.h"

// Where one vector's gradients are in the table.
typedef struct column {
    const float *start;
    rst_lane_int picks;
    bool single;
} column;

enum { ROW_LENGTH = sizeof((rsti_gradients *)0)->rows[0] / sizeof(float) };

RST_INLINE rsti_tile *tile_of(rst_pixel_batch *batch)
{
    return (rsti_tile *)batch;
}

RST_INLINE column column_of(const rsti_tile *tile, int32_t vector, bool single)
{
    const rsti_batch *batch = &tile->batch;
    return (column){(const float *)tile->gradients.rows + batch->first_column[single ? 0 : vector],
                    single ? rst_lane_int_splat(0) : batch->picks[vector], single};
}

RST_INLINE rst_lane at(column c, int32_t row)
{
    const float *values = c.start + (ptrdiff_t)row * ROW_LENGTH;
    return c.single ? rst_lane_splat(*values) : rsti_lane_pick(values, c.picks);
}

RST_INLINE rst_lane2 pixel_in_tile(rst_lane_int words)
{
    return (rst_lane2){rst_lane_from_int(words & 0xFF), rst_lane_from_int(words >> 8 & 0xFF)};
}

// The rows from RSTI_CORNER_X to RSTI_Q_Y.
typedef struct weighing {
    rst_lane2 corner, second, third, q;
} weighing;

RST_INLINE weighing weighing_at(column c)
{
    return (weighing){{at(c, RSTI_CORNER_X), at(c, RSTI_CORNER_Y)},
                      {at(c, RSTI_W1_X), at(c, RSTI_W1_Y)},
                      {at(c, RSTI_W2_X), at(c, RSTI_W2_Y)},
                      {at(c, RSTI_Q_X), at(c, RSTI_Q_Y)}};
}

RST_INLINE void weigh_as(rsti_tile *tile, bool single, bool affine)
{
    rsti_batch *batch = &tile->batch;
    const int32_t first = (int32_t)tile->gradients.first, count = batch->shader.count;
    const bool line = batch->pipeline->shape != RSTI_TRIANGLE;
    batch->first_column[0] = (batch->pixels[0] >> 16) - first;
    weighing w = weighing_at(column_of(tile, 0, true));
    for (int32_t i = 0; i < count; i++) {
        const rst_lane_int words = rst_lane_int_load(batch->pixels + i * RST_LANES);
        if (!single) {
            const int32_t place = batch->pixels[i * RST_LANES] >> 16;
            batch->first_column[i] = place - first;
            batch->picks[i] = (words >> 16) - place;
            w = weighing_at(column_of(tile, i, false));
        }
        const rst_lane2 pixel = pixel_in_tile(words);
        const rst_lane x = pixel.x - w.corner.x, y = pixel.y - w.corner.y;
        rst_lane second = x * w.second.x + y * w.second.y, third = x * w.third.x + y * w.third.y;
        if (!affine) {
            // A centre outside its primitive, as multisampling allows, may lie beyond the horizon.
            const rst_lane inverse =
                1 / rst_lane_max(1 + (x * w.q.x + y * w.q.y), rst_lane_splat(0x1p-40f));
            batch->inverse_q[i] = inverse;
            second *= inverse;
            third *= inverse;
        }
        batch->weights[i][0] = line ? rst_lane_saturate(second) : second;
        batch->weights[i][1] = third;
    }
}

void rsti_batch_weigh(rsti_tile *tile)
{
    if (tile->batch.single && tile->gradients.affine)
        weigh_as(tile, true, true);
    else if (tile->batch.single)
        weigh_as(tile, true, false);
    else if (tile->gradients.affine)
        weigh_as(tile, false, true);
    else
        weigh_as(tile, false, false);
}

// A varying's value at corner 0, and what the other corners add to it.
typedef struct varying {
    rst_lane base, second, third;
} varying;

RST_INLINE varying varying_at(column c, int32_t index)
{
    const int32_t row = RSTI_VARYING_ROWS + 3 * index;
    return (varying){at(c, row), at(c, row + 1), at(c, row + 2)};
}

RST_INLINE rst_lane change_of(varying v, const rst_lane weights[2])
{
    return weights[0] * v.second + weights[1] * v.third;
}

RST_INLINE rst_lane value_of(varying v, const rst_lane weights[2])
{
    return v.base + change_of(v, weights);
}

// The derivatives times q, by the quotient rule.
RST_INLINE rst_lane2 scaled_derivatives(varying v, const weighing *w, rst_lane change)
{
    return (rst_lane2){(w->second.x * v.second + w->third.x * v.third) - change * w->q.x,
                       (w->second.y * v.second + w->third.y * v.third) - change * w->q.y};
}

RST_INLINE rst_lane inverse_q(const rsti_tile *tile, int32_t vector)
{
    return tile->gradients.affine ? rst_lane_splat(1) : tile->batch.inverse_q[vector];
}

static bool has_varyings(const rst_pixel_batch *batch, int32_t first, int32_t count)
{
    return first >= 0 && count >= 0 && count <= batch->varying_count - first;
}

RST_INLINE void interpolate_as(rsti_tile *tile, int32_t first, int32_t count, bool single)
{
    rsti_batch *batch = &tile->batch;
    for (int32_t i = 0, vectors = batch->shader.count; i < vectors; i++) {
        const column c = column_of(tile, i, single);
        const rst_lane weights[2] = {batch->weights[i][0], batch->weights[i][1]};
        for (int32_t k = first; k < first + count; k++)
            batch->shader.varyings[i][k] = value_of(varying_at(c, k), weights);
    }
}

void rst_interpolate(rst_pixel_batch *batch, int32_t first, int32_t count)
{
    rsti_tile *tile = tile_of(batch);
    if (!has_varyings(batch, first, count)) return;
    if (tile->batch.single)
        interpolate_as(tile, first, count, true);
    else
        interpolate_as(tile, first, count, false);
}

RST_INLINE void interpolate_color_as(const rsti_tile *tile, int32_t first, int32_t count,
                                     rst_lane_color *restrict colors, bool single)
{
    for (int32_t i = 0; i < count; i++) {
        const column c = column_of(tile, i, single);
        const rst_lane *weights = tile->batch.weights[i];
        colors[i] = rst_lane_color_pack((rst_lane4){value_of(varying_at(c, first), weights),
                                                    value_of(varying_at(c, first + 1), weights),
                                                    value_of(varying_at(c, first + 2), weights),
                                                    value_of(varying_at(c, first + 3), weights)});
    }
}

static bool is_constant_color(const rsti_tile *tile, int32_t first)
{
    uint32_t bits = 0;
    RSTI_UNROLL
    for (int32_t row = 0; row < 12; row++) {
        uint32_t word;
        memcpy(
            &word,
            &tile->gradients.rows[RSTI_VARYING_ROWS + 3 * first + row][tile->batch.first_column[0]],
            sizeof word);
        if (row % 3) bits |= word;
    }
    return bits == 0;
}

void rst_interpolate_color(rst_pixel_batch *batch, int32_t first, rst_lane_color *colors)
{
    const rsti_tile *tile = tile_of(batch);
    const int32_t count = batch->count;
    if (!has_varyings(batch, first, 4)) {
        memset(colors, 0, (size_t)count * sizeof *colors);
    } else if (!tile->batch.single) {
        interpolate_color_as(tile, first, count, colors, false);
    } else {
        const int32_t computed = is_constant_color(tile, first) ? 1 : count;
        interpolate_color_as(tile, first, computed, colors, true);
        const rst_lane_color color = colors[0];
        for (int32_t i = computed; i < count; i++)
            colors[i] = color;
    }
}

RST_INLINE rst_lane2 derivatives_as(const rsti_tile *tile, int32_t vector, int32_t index,
                                    bool single)
{
    const column c = column_of(tile, vector, single);
    const varying v = varying_at(c, index);
    const weighing w = weighing_at(c);
    const rst_lane2 scaled = scaled_derivatives(v, &w, change_of(v, tile->batch.weights[vector]));
    const rst_lane inverse = inverse_q(tile, vector);
    return (rst_lane2){scaled.x * inverse, scaled.y * inverse};
}

rst_lane2 rst_derivatives(const rst_pixel_input *in, int32_t index)
{
    const rsti_tile *tile = tile_of(in->batch);
    if (!has_varyings(in->batch, index, 1)) return (rst_lane2){{0}, {0}};
    return tile->batch.single ? derivatives_as(tile, in->index, index, true)
                              : derivatives_as(tile, in->index, index, false);
}

static column depth_column(const rst_pixel_input *in)
{
    rsti_tile *tile = tile_of(in->batch);
    if (!tile->gradients.has_depth) rsti_gradients_compute(tile, true);
    return column_of(tile, in->index, tile->batch.single);
}

rst_lane3 rst_pixel_position(const rst_pixel_input *in)
{
    const rsti_tile *tile = tile_of(in->batch);
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    const column c = depth_column(in);
    const rst_lane2 pixel =
        pixel_in_tile(rst_lane_int_load(tile->batch.pixels + in->index * RST_LANES));
    const rst_lane depth = pixel.x * at(c, RSTI_DEPTH_ROWS) + pixel.y * at(c, RSTI_DEPTH_ROWS + 1) +
                           at(c, RSTI_DEPTH_ROWS + 2);
    return (rst_lane3){pixel.x + ((float)tile->box.left + 0.5f),
                       pixel.y + ((float)tile->box.top + 0.5f),
                       rst_lane_saturate(depth * pipeline->depth_sign)};
}

rst_mask rst_front_facing(const rst_pixel_input *in)
{
    return at(depth_column(in), RSTI_FACING_ROW) >= 0;
}

// Finds footprints too if given a texture.
RST_INLINE void coordinates_as(const rsti_tile *tile, int32_t first,
                               const rst_bound_texture *texture, rst_lane2 *restrict uv,
                               rst_lane *restrict footprints, bool single)
{
    const column shared = column_of(tile, 0, true);
    varying u = varying_at(shared, first), v = varying_at(shared, first + 1);
    weighing w = weighing_at(shared);
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        if (!single) {
            const column c = column_of(tile, i, false);
            u = varying_at(c, first), v = varying_at(c, first + 1);
            w = weighing_at(c);
        }
        const rst_lane u_change = change_of(u, tile->batch.weights[i]),
                       v_change = change_of(v, tile->batch.weights[i]);
        uv[i] = (rst_lane2){u.base + u_change, v.base + v_change};
        if (!texture) continue;
        const rst_lane2 du = scaled_derivatives(u, &w, u_change),
                        dv = scaled_derivatives(v, &w, v_change);
        const rst_lane inverse = inverse_q(tile, i);
        footprints[i] = rsti_footprint(texture, (rst_lane2){du.x, dv.x}, (rst_lane2){du.y, dv.y}) *
                        (inverse * inverse);
    }
}

static void sample_anisotropic(rst_pixel_batch *batch, const rst_bound_texture *texture,
                               int32_t first, const rst_lane2 *uv, rst_lane_color *texels)
{
    rst_lane2 ddx[RST_BATCH_VECTORS], ddy[RST_BATCH_VECTORS];
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane2 du = rst_derivatives(&in, first), dv = rst_derivatives(&in, first + 1);
        ddx[in.index] = (rst_lane2){du.x, dv.x};
        ddy[in.index] = (rst_lane2){du.y, dv.y};
    }
    rst_sample_gradient(texture, batch->count, uv, ddx, ddy, texels);
}

static void sample_cube(rst_pixel_batch *batch, const rst_bound_texture *texture, int32_t first,
                        rst_lane_color *texels)
{
    rst_lane3 directions[RST_BATCH_VECTORS], ddx[RST_BATCH_VECTORS], ddy[RST_BATCH_VECTORS];
    rst_interpolate(batch, first, 3);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        directions[in.index] = rst_lane3_load(batch->varyings[in.index] + first);
        if (!texture->needs_level) continue;
        const rst_lane2 x = rst_derivatives(&in, first), y = rst_derivatives(&in, first + 1),
                        z = rst_derivatives(&in, first + 2);
        ddx[in.index] = (rst_lane3){x.x, y.x, z.x};
        ddy[in.index] = (rst_lane3){x.y, y.y, z.y};
    }
    if (texture->needs_level)
        rsti_sample_cube_gradient(texture, batch->count, directions, ddx, ddy, texels);
    else
        rst_sample_cube(texture, batch->count, directions, NULL, texels);
}

void rst_sample(rst_pixel_batch *batch, int32_t slot, int32_t first, rst_lane_color *texels)
{
    const rsti_tile *tile = tile_of(batch);
    const rst_bound_texture *texture =
        (uint32_t)slot < RST_MAX_TEXTURES ? batch->textures[slot] : NULL;
    if (!texture || !has_varyings(batch, first, texture->texels->info.cube ? 3 : 2)) {
        memset(texels, 0, (size_t)batch->count * sizeof *texels);
        return;
    }
    if (texture->texels->info.cube) {
        sample_cube(batch, texture, first, texels);
        return;
    }

    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane footprints[RST_BATCH_VECTORS];
    const bool single = tile->batch.single, anisotropic = texture->sampler.anisotropy > 1;
    if (texture->needs_level && !anisotropic) {
        if (single)
            coordinates_as(tile, first, texture, uv, footprints, true);
        else
            coordinates_as(tile, first, texture, uv, footprints, false);
        rsti_sample_footprints(texture, batch->count, uv, footprints, texels);
        return;
    }
    if (single)
        coordinates_as(tile, first, NULL, uv, NULL, true);
    else
        coordinates_as(tile, first, NULL, uv, NULL, false);
    if (anisotropic)
        sample_anisotropic(batch, texture, first, uv, texels);
    else
        rst_sample_at(texture, batch->count, uv, NULL, texels);
}

const rst_lane_color *rsti_cached_texels(rst_pixel_batch *shader_batch, int32_t slot, int32_t first)
{
    rsti_batch *batch = &tile_of(shader_batch)->batch;
    const int32_t key = (int32_t)((uint32_t)slot << 16 ^ (uint32_t)first);
    for (int32_t i = 0; i < batch->cached_count; i++)
        if (batch->cached_keys[i] == key) return batch->cached[i];
    if (batch->cached_count < RSTI_CACHED_SAMPLINGS) batch->cached_count++;
    const int32_t last = batch->cached_count - 1;
    batch->cached_keys[last] = key;
    rst_sample(shader_batch, slot, first, batch->cached[last]);
    return batch->cached[last];
}
