// Samples a texture at a batch's varyings, with the level from their derivatives.
#include "raster/kernel/texture/sample.h"
#include "varying.h"

// Finds footprints too if given a texture.
RST_INLINE void coordinates_as(const rsti_tile *tile, int32_t first,
                               const rst_bound_texture *texture, rst_lane2 *restrict uv,
                               rst_lane *restrict footprints, bool single)
{
    const rsti_column shared = rsti_column_of(tile, 0, true);
    rsti_varying u = rsti_varying_at(shared, first), v = rsti_varying_at(shared, first + 1);
    rst_lane2 q = rsti_cell_pair(shared, RSTI_Q_X);
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        if (!single) {
            const rsti_column c = rsti_column_of(tile, i, false);
            u = rsti_varying_at(c, first), v = rsti_varying_at(c, first + 1);
            q = rsti_cell_pair(c, RSTI_Q_X);
        }
        const rst_lane2 offset = tile->batch.offsets[i];
        uv[i] = (rst_lane2){rsti_value_of(u, offset), rsti_value_of(v, offset)};
        if (!texture) continue;
        const rst_lane2 du = rsti_scaled_derivatives(u, q, offset),
                        dv = rsti_scaled_derivatives(v, q, offset);
        const rst_lane inverse = rsti_inverse_q(tile, i);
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
    rsti_tile *tile = rsti_tile_of(batch);
    const rst_bound_texture *texture =
        (uint32_t)slot < RST_MAX_TEXTURES ? batch->textures[slot] : NULL;
    if (!texture || !rsti_has_varyings(batch, first, texture->texels->info.cube ? 3 : 2)) {
        memset(texels, 0, (size_t)batch->count * sizeof *texels);
        return;
    }
    if (texture->texels->info.cube) {
        sample_cube(batch, texture, first, texels);
        return;
    }

    if (tile->batch.by_blocks && rsti_upright_sample(tile, texture, first, texels)) return;

    rsti_need_offsets(tile);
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

void rst_sample_float(rst_pixel_batch *batch, int32_t slot, int32_t first, rst_lane4 *texels)
{
    rst_lane_color colors[RST_BATCH_VECTORS];
    rst_sample(batch, slot, first, colors);
    for (int32_t i = 0; i < batch->count; i++)
        texels[i] = rst_lane_color_unpack(colors[i]);
}

const rst_lane4 *rst_texel_address(rst_pixel_batch *shader_batch, int32_t index, int32_t slot,
                                   int32_t first)
{
    rsti_batch *batch = &rsti_tile_of(shader_batch)->batch;
    const int32_t key = (int32_t)((uint32_t)slot << 16 ^ (uint32_t)first);
    for (int32_t i = 0; i < batch->cached_count; i++)
        if (batch->cached_keys[i] == key) return &batch->cached[i][index];
    if (batch->cached_count < RSTI_CACHED_SAMPLINGS) batch->cached_count++;
    const int32_t last = batch->cached_count - 1;
    batch->cached_keys[last] = key;
    rst_sample_float(shader_batch, slot, first, batch->cached[last]);
    return &batch->cached[last][index];
}
