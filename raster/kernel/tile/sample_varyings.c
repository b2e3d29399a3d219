// Samples a texture at a batch's varyings, with the level from their derivatives.
#include "raster/assert.h"
#include "raster/kernel/texture/sample.h"
#include "varying.h"

// Some consecutive vectors of the batch, to be sampled at the varyings from `first` on.
typedef struct request {
    rsti_tile *tile;
    const rst_bound_texture *texture;
    int32_t first;
    int32_t start, count;
    bool confined; // The coordinates are kept to their triangle's ranges.
} request;

// How much is needed to choose levels.
typedef enum detail { NO_DETAIL, FOOTPRINTS, GRADIENTS } detail;

typedef struct coordinates {
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane footprints[RST_BATCH_VECTORS];
    rst_lane2 ddx[RST_BATCH_VECTORS], ddy[RST_BATCH_VECTORS];
} coordinates;

RST_INLINE void confine_as(request r, rst_lane2 *restrict uv, bool single)
{
    for (int32_t i = 0; i < r.count; i++) {
        const rsti_column c = rsti_column_of(r.tile, r.start + i, single);
        uv[i] = (rst_lane2){rsti_confine(uv[i].x, rsti_range_at(c, r.first)),
                            rsti_confine(uv[i].y, rsti_range_at(c, r.first + 1))};
    }
}

RST_INLINE void coordinates_as(request r, coordinates *restrict found, detail needed, bool single)
{
    const rsti_column shared = rsti_column_of(r.tile, 0, true);
    rsti_varying u = rsti_varying_at(shared, r.first), v = rsti_varying_at(shared, r.first + 1);
    rst_lane2 q = rsti_cell_pair(shared, RSTI_Q_X);
    for (int32_t i = 0; i < r.count; i++) {
        if (!single) {
            const rsti_column c = rsti_column_of(r.tile, r.start + i, false);
            u = rsti_varying_at(c, r.first), v = rsti_varying_at(c, r.first + 1);
            q = rsti_cell_pair(c, RSTI_Q_X);
        }
        const rst_lane2 offset = r.tile->batch.offsets[r.start + i];
        found->uv[i] = (rst_lane2){rsti_value_of(u, offset), rsti_value_of(v, offset)};
        if (needed == NO_DETAIL) continue;
        const rst_lane2 du = rsti_scaled_derivatives(u, q, offset),
                        dv = rsti_scaled_derivatives(v, q, offset);
        const rst_lane inverse = rsti_inverse_q(r.tile, r.start + i);
        if (needed == FOOTPRINTS) {
            found->footprints[i] =
                rsti_footprint(r.texture, (rst_lane2){du.x, dv.x}, (rst_lane2){du.y, dv.y}) *
                (inverse * inverse);
        } else {
            found->ddx[i] = (rst_lane2){du.x * inverse, dv.x * inverse};
            found->ddy[i] = (rst_lane2){du.y * inverse, dv.y * inverse};
        }
    }
    if (r.confined) confine_as(r, found->uv, single);
}

RST_INLINE void find_coordinates(request r, coordinates *found, detail needed)
{
    if (r.tile->batch.single)
        coordinates_as(r, found, needed, true);
    else
        coordinates_as(r, found, needed, false);
}

// `companions` are as in a lookup.
static void sample_flat(request r, const rst_bound_texture *const *companions,
                        int32_t companion_count, rsti_results results)
{
    coordinates found;
    const rsti_lookup lookup = {r.texture, r.count, found.uv, .companions = companions,
                                .companion_count = companion_count};
    if (!r.texture->needs_level) {
        find_coordinates(r, &found, NO_DETAIL);
        rsti_sample_levels(&lookup, NULL, results);
    } else if (r.texture->sampler.anisotropy <= 1) {
        find_coordinates(r, &found, FOOTPRINTS);
        rsti_sample_footprints(&lookup, found.footprints, results);
    } else {
        find_coordinates(r, &found, GRADIENTS);
        rsti_sample_gradients(&lookup, found.ddx, found.ddy, results);
    }
}

// For one triangle that faces the screen, as sprites and layers do: the bits of find_coordinates,
// without a loop for offsets that many shaders need for nothing else.
RST_INLINE void plain_coordinates(request r, rst_lane2 *restrict uv, bool by_blocks)
{
    const rsti_column c = rsti_column_of(r.tile, 0, true);
    const rsti_varying u = rsti_varying_at(c, r.first), v = rsti_varying_at(c, r.first + 1);
    const rst_lane2 corner = rsti_cell_pair(c, RSTI_CORNER_X);
    for (int32_t i = 0; i < r.count; i++) {
        const rst_lane2 pixels = rsti_pixels_in_tile(r.tile, i, by_blocks);
        const rst_lane2 offset = {pixels.x - corner.x, pixels.y - corner.y};
        uv[i] = (rst_lane2){rsti_value_of(u, offset), rsti_value_of(v, offset)};
    }
}

RST_INLINE void locate_batch(request r)
{
    rsti_batch *batch = &r.tile->batch;
    coordinates found;
    if (batch->located || !batch->single || !r.tile->gradients.affine || r.confined ||
        batch->pipeline->shape != RSTI_TRIANGLE) {
        rsti_need_offsets(r.tile);
        find_coordinates(r, &found, NO_DETAIL);
    } else if (batch->by_blocks) {
        plain_coordinates(r, found.uv, true);
    } else {
        plain_coordinates(r, found.uv, false);
    }
    rsti_locate(&(rsti_lookup){r.texture, r.count, found.uv}, &batch->places);
    batch->placed_texture = r.texture;
    batch->placed_first = r.first;
}

static bool has_same_places(const rst_bound_texture *a, const rst_bound_texture *b)
{
    return a->texels->widths[a->finest] == b->texels->widths[b->finest] &&
           a->texels->heights[a->finest] == b->texels->heights[b->finest] &&
           a->sampler.address_u == b->sampler.address_u &&
           a->sampler.address_v == b->sampler.address_v &&
           a->sampler.mag_filter == b->sampler.mag_filter;
}

// Whether to fetch the texels of a large triangle's next batches. rsti_read_places sees to runs of
// texels and to wider ones.
RST_INLINE bool gains_by_guessing(const rsti_batch *batch, const rsti_texels *texels)
{
    const rsti_places *places = &batch->places;
    return batch->by_blocks &&
           batch->last_fragment - batch->first_fragment >= 4 * RST_BATCH_VECTORS &&
           !places->centred && !places->on_rows && !places->on_columns &&
           rsti_texel_size(texels) == 4;
}

// The whole batch from one level, with no border. Textures of one size, such as those of a deferred
// pass, find their places once.
RST_INLINE void sample_one_level(request r, rsti_results wanted)
{
    rsti_batch *batch = &r.tile->batch;
    const rsti_texels *texels = r.texture->texels;
    if (batch->placed_texture && batch->placed_first == r.first &&
        has_same_places(batch->placed_texture, r.texture))
        batch->places.texels = rsti_level_start(texels, r.texture->finest);
    else
        locate_batch(r);
    if (gains_by_guessing(batch, texels)) rsti_prefetch_below(&batch->places, r.count, 4);
    rsti_result_room room;
    const rsti_results results = rsti_native_results(texels, wanted, &room);
    rsti_read_places(texels, &batch->places, r.count, results);
    rsti_deliver(wanted, results, r.count);
}

RST_INLINE void sample_three_as(request r, rsti_results results, bool single)
{
    rst_lane3 uvw[RST_BATCH_VECTORS], ddx[RST_BATCH_VECTORS], ddy[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < r.count; i++) {
        const rsti_column c = rsti_column_of(r.tile, r.start + i, single);
        const rst_lane2 offset = r.tile->batch.offsets[r.start + i];
        const rsti_varying u = rsti_varying_at(c, r.first), v = rsti_varying_at(c, r.first + 1),
                           w = rsti_varying_at(c, r.first + 2);
        uvw[i] = (rst_lane3){rsti_value_of(u, offset), rsti_value_of(v, offset),
                             rsti_value_of(w, offset)};
        if (r.confined)
            uvw[i] = (rst_lane3){rsti_confine(uvw[i].x, rsti_range_at(c, r.first)),
                                 rsti_confine(uvw[i].y, rsti_range_at(c, r.first + 1)),
                                 rsti_confine(uvw[i].z, rsti_range_at(c, r.first + 2))};
        if (!r.texture->needs_level) continue;
        const rst_lane2 q = rsti_cell_pair(c, RSTI_Q_X);
        const rst_lane2 du = rsti_scaled_derivatives(u, q, offset),
                        dv = rsti_scaled_derivatives(v, q, offset),
                        dw = rsti_scaled_derivatives(w, q, offset);
        const rst_lane inverse = rsti_inverse_q(r.tile, r.start + i);
        ddx[i] = rst_lane3_multiply_scalar((rst_lane3){du.x, dv.x, dw.x}, inverse);
        ddy[i] = rst_lane3_multiply_scalar((rst_lane3){du.y, dv.y, dw.y}, inverse);
    }
    rsti_sample_gradients3(r.texture, r.count, uvw, ddx, ddy, results);
}

static __attribute__((noinline)) void sample_three(request r, rst_lane_color *colors,
                                                   rst_lane4 *floats)
{
    const rsti_results results = {colors, floats};
    if (r.tile->batch.single)
        sample_three_as(r, results, true);
    else
        sample_three_as(r, results, false);
}

static const rst_bound_texture *texture_in(const rst_pixel_batch *batch, int32_t slot)
{
    return (uint32_t)slot < RST_MAX_TEXTURES ? batch->textures[slot] : NULL;
}

enum { EVERY_VECTOR = -1 };

// The results come as two pointers: GCC would spill the struct, and stall on loading it whole.
static void sample(rst_pixel_batch *batch, int32_t slot, int32_t first, int32_t vector,
                   rst_lane_color *colors, rst_lane4 *floats)
{
    const rsti_results results = {colors, floats};
    const bool whole = vector == EVERY_VECTOR;
    const int32_t start = whole ? 0 : vector, count = whole ? batch->count : 1;
    rsti_tile *tile = rsti_tile_of(batch);
    const rst_bound_texture *texture = texture_in(batch, slot);
    const bool flat = texture && rsti_shape_of(texture) == RSTI_FLAT;
    if (!texture || !rsti_has_varyings(batch, first, flat ? 2 : 3)) {
        rsti_results_clear(results, count);
        return;
    }
    if (flat && tile->batch.by_blocks && whole &&
        rsti_upright_sample(tile, texture, first, results))
        return;
    const bool confined =
        !texture->texels->info.cube && rsti_may_overshoot(tile, first, flat ? 2 : 3);
    const request r = {tile, texture, first, start, count, confined};
    if (flat && whole && !texture->needs_level && !rsti_has_border(texture)) {
        sample_one_level(r, results);
        return;
    }
    rsti_need_offsets(tile);
    if (flat)
        sample_flat(r, NULL, 0, results);
    else
        sample_three(r, colors, floats);
}

void rst_sample(rst_pixel_batch *batch, int32_t slot, int32_t first, rst_lane_color *texels)
{
    sample(batch, slot, first, EVERY_VECTOR, texels, NULL);
}

void rst_sample_float(rst_pixel_batch *batch, int32_t slot, int32_t first, rst_lane4 *texels)
{
    sample(batch, slot, first, EVERY_VECTOR, NULL, texels);
}

static bool can_have_companions(const rst_bound_texture *texture)
{
    return texture && texture->needs_level && !texture->general_path &&
           rsti_shape_of(texture) == RSTI_FLAT && !rsti_has_border(texture) &&
           (texture->texels->format == RST_RGBA8 || texture->texels->format == RST_SRGB8);
}

static bool are_companions(const rst_bound_texture *a, const rst_bound_texture *b)
{
    if (!can_have_companions(a) || !can_have_companions(b)) return false;
    const rst_texture_info *first = &a->texels->info, *second = &b->texels->info;
    const rst_sampler *s = &a->sampler, *t = &b->sampler;
    return first->width == second->width && first->height == second->height &&
           first->first_level == second->first_level && a->finest == b->finest &&
           a->coarsest == b->coarsest && s->min_filter == t->min_filter &&
           s->mag_filter == t->mag_filter && s->mip_filter == t->mip_filter &&
           s->address_u == t->address_u && s->address_v == t->address_v &&
           s->anisotropy == t->anisotropy && s->level_bias == t->level_bias;
}

void rst_sample_slots(rst_pixel_batch *batch, int32_t slot, int32_t count, int32_t first,
                      rst_lane_color (*texels)[RST_BATCH_VECTORS])
{
    rsti_tile *tile = rsti_tile_of(batch);
    for (int32_t done = 0, more = 0; done < count; done += 1 + more) {
        const int32_t leader = slot < RST_MAX_TEXTURES ? slot + done : slot;
        const rst_bound_texture *texture = texture_in(batch, leader);
        for (more = 0; more < RSTI_MOST_COMPANIONS && done + more + 1 < count; more++)
            if (!texture || !are_companions(texture, texture_in(batch, leader + more + 1))) break;
        if (more == 0 || !rsti_has_varyings(batch, first, 2)) {
            more = 0;
            rst_sample(batch, leader, first, texels[done]);
            continue;
        }
        const request r = {tile, texture,      first,
                           0,    batch->count, rsti_may_overshoot(tile, first, 2)};
        rsti_need_offsets(tile);
        sample_flat(r, batch->textures + leader + 1, more, (rsti_results){.colors = texels[done]});
    }
}

// NULL if the cache has no room for it.
static const rst_sampled_texels *cached_texels(rsti_batch *batch, int32_t slot, int32_t first)
{
    RSTI_ASSERT(batch->cached_count <= RSTI_CACHED_SAMPLINGS);
    for (int32_t i = 0; i < batch->cached_count; i++)
        if (batch->cached[i].texels.slot == slot && batch->cached[i].texels.first == first)
            return &batch->cached[i].texels;
    if (batch->cached_count == RSTI_CACHED_SAMPLINGS) return NULL;

    struct rsti_cached_sampling *entry = &batch->cached[batch->cached_count++];
    const rst_bound_texture *texture = texture_in(&batch->shader, slot);
    const rsti_results results = texture ? rsti_native_room(texture->texels, &entry->room)
                                         : (rsti_results){.colors = entry->room.colors};
    sample(&batch->shader, slot, first, EVERY_VECTOR, results.colors, results.floats);
    entry->texels = (rst_sampled_texels){slot, first, results.colors, results.floats};
    return &entry->texels;
}

rst_lane4 rst_texel_find(rst_pixel_input in, int32_t slot, int32_t first, uint32_t place)
{
    RSTI_ASSERT(in.index >= 0 && in.index < in.batch->count && place < 32);
    const rst_sampled_texels *texels = cached_texels(&rsti_tile_of(in.batch)->batch, slot, first);
    if (!texels) {
        rst_lane4 texel;
        sample(in.batch, slot, first, in.index, NULL, &texel);
        return texel;
    }
    in.batch->recent[place] = *texels;
    in.batch->recent_bits |= 1u << place;
    return texels->colors ? rst_lane_color_unpack(texels->colors[in.index])
                          : texels->floats[in.index];
}
