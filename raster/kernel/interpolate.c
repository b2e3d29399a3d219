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

RST_INLINE rst_lane2 pair_at(column c, int32_t row)
{
    return (rst_lane2){at(c, row), at(c, row + 1)};
}

RST_INLINE rst_lane dot(rst_lane2 a, rst_lane2 b)
{
    return a.x * b.x + a.y * b.y;
}

RST_INLINE rst_lane2 pixels_in_tile(const rsti_tile *tile, int32_t vector, bool whole)
{
    const rsti_batch *batch = &tile->batch;
    if (whole)
        return rsti_block_pixels(
            rsti_place_of(tile, tile->fragments.words[batch->first_fragment + (uint32_t)vector]));
    const rst_lane_int words = rst_lane_int_load(batch->pixels + vector * RST_LANES);
    return (rst_lane2){rst_lane_from_int(words & 0xFF),
                       rst_lane_from_int((rst_lane_int)((rst_lane_pair)words >> 8) & 0xFF)};
}

typedef enum arrangement { WHOLE, SINGLE, MIXED } arrangement;

RST_INLINE void locate_as(rsti_tile *tile, arrangement how, bool affine)
{
    rsti_batch *batch = &tile->batch;
    const int32_t first = (int32_t)tile->gradients.first, count = batch->shader.count;
    rst_lane2 corner = pair_at(column_of(tile, 0, true), RSTI_CORNER_X),
              q = pair_at(column_of(tile, 0, true), RSTI_Q_X);
    for (int32_t i = 0; i < count; i++) {
        if (how == MIXED) {
            const int32_t place = batch->pixels[i * RST_LANES] >> 16;
            batch->first_column[i] = place - first;
            batch->picks[i] = (rst_lane_int_load(batch->pixels + i * RST_LANES) >> 16) - place;
            corner = pair_at(column_of(tile, i, false), RSTI_CORNER_X);
            q = pair_at(column_of(tile, i, false), RSTI_Q_X);
        }
        const rst_lane2 pixels = pixels_in_tile(tile, i, how == WHOLE);
        rst_lane2 offset = {pixels.x - corner.x, pixels.y - corner.y};
        if (!affine) {
            // A centre outside its primitive, as multisampling allows, may lie beyond the horizon.
            const rst_lane inverse = 1 / rst_lane_max(1 + dot(offset, q), rst_lane_splat(0x1p-40f));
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
            dot(offset, pair_at(column_of(tile, i, batch->single), RSTI_ALONG_X));
        const rst_lane scale =
            rst_lane_keep(along >= 0, 1 / rst_lane_max(along, rst_lane_splat(1)));
        batch->offsets[i] = (rst_lane2){offset.x * scale, offset.y * scale};
    }
}

RST_INLINE void locate_by_arrangement(rsti_tile *tile, bool affine)
{
    if (tile->batch.whole)
        locate_as(tile, WHOLE, affine);
    else if (tile->batch.single)
        locate_as(tile, SINGLE, affine);
    else
        locate_as(tile, MIXED, affine);
}

void rsti_batch_locate(rsti_tile *tile)
{
    if (tile->gradients.affine)
        locate_by_arrangement(tile, true);
    else
        locate_by_arrangement(tile, false);
    const rsti_shape shape = tile->batch.pipeline->shape;
    if (shape == RSTI_LINE || shape == RSTI_WIDE_LINE) stop_at_line_ends(tile);
}

typedef struct varying {
    rst_lane base;
    rst_lane2 gradient;
} varying;

RST_INLINE varying varying_at(column c, int32_t index)
{
    const int32_t row = RSTI_VARYING_ROWS + 3 * index;
    return (varying){at(c, row), pair_at(c, row + 1)};
}

RST_INLINE rst_lane value_of(varying v, rst_lane2 offset)
{
    return v.base + dot(offset, v.gradient);
}

// The derivatives times q, by the quotient rule.
RST_INLINE rst_lane2 scaled_derivatives(varying v, rst_lane2 q, rst_lane2 offset)
{
    const rst_lane change = dot(offset, v.gradient);
    return (rst_lane2){v.gradient.x - change * q.x, v.gradient.y - change * q.y};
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
        const rst_lane2 offset = batch->offsets[i];
        for (int32_t k = first; k < first + count; k++)
            batch->shader.varyings[i][k] = value_of(varying_at(c, k), offset);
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

RST_INLINE rst_lane_color color_at(const rsti_tile *tile, int32_t vector, int32_t first,
                                   bool single)
{
    const column c = column_of(tile, vector, single);
    const rst_lane2 offset = tile->batch.offsets[vector];
    return rst_lane_color_pack((rst_lane4){
        value_of(varying_at(c, first), offset), value_of(varying_at(c, first + 1), offset),
        value_of(varying_at(c, first + 2), offset), value_of(varying_at(c, first + 3), offset)});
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
    return bits << 1 == 0;
}

RST_INLINE void apply_color(rst_pixel_batch *batch, int32_t first, rst_lane_color *restrict colors,
                            bool multiply)
{
    const rsti_tile *tile = tile_of(batch);
    const int32_t count = batch->count;
#define APPLY(color)                    \
    for (int32_t i = 0; i < count; i++) \
    colors[i] = multiply ? rst_lane_color_multiply(colors[i], color) : (color)
    if (!has_varyings(batch, first, 4)) {
        memset(colors, 0, (size_t)count * sizeof *colors);
    } else if (!tile->batch.single) {
        APPLY(color_at(tile, i, first, false));
    } else if (!is_constant_color(tile, first)) {
        APPLY(color_at(tile, i, first, true));
    } else {
        const column c = column_of(tile, 0, true);
        const rst_lane_color constant = rst_lane_color_pack(
            (rst_lane4){varying_at(c, first).base, varying_at(c, first + 1).base,
                        varying_at(c, first + 2).base, varying_at(c, first + 3).base});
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
    const column c = column_of(tile, vector, single);
    const varying v = varying_at(c, index);
    const rst_lane2 scaled =
        scaled_derivatives(v, pair_at(c, RSTI_Q_X), tile->batch.offsets[vector]);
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
    const rst_lane2 pixel = pixels_in_tile(tile, in->index, tile->batch.whole);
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
    rst_lane2 q = pair_at(shared, RSTI_Q_X);
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        if (!single) {
            const column c = column_of(tile, i, false);
            u = varying_at(c, first), v = varying_at(c, first + 1);
            q = pair_at(c, RSTI_Q_X);
        }
        const rst_lane2 offset = tile->batch.offsets[i];
        uv[i] = (rst_lane2){value_of(u, offset), value_of(v, offset)};
        if (!texture) continue;
        const rst_lane2 du = scaled_derivatives(u, q, offset),
                        dv = scaled_derivatives(v, q, offset);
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
