// Chooses mip levels, cube faces and anisotropic taps (Direct3D 11.3, sections 7.18.7 to 7.18.12).
#include "sample.h"

#include "filter.h"

// Levels of detail are counted in 256ths of a level.
enum { LEVEL = 256 };

// log2 of the square root, good to a tenth of a unit, and exact at powers of two.
RST_INLINE rst_lane detail_of(rst_lane squared_texels)
{
    const rst_lane_int bits = (rst_lane_int)rst_lane_max(squared_texels, rst_lane_splat(0));
    const rst_lane t = (rst_lane)((bits & 0x7FFFFF) | 0x3F800000) - 1;
    const rst_lane whole = rst_lane_from_int((bits >> 23) - 127);
    return (whole + t * (1.4246408f + t * (-0.589406562f + t * 0.165561549f))) * (LEVEL / 2.0f);
}

// NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): no caller reads a lookup again.

// Blends in the next level, for the vectors that have any weight there.
static void add_next_level(rsti_lookup *lookup, const rst_lane_int *weights, const int32_t *wanted,
                           int32_t count, rst_lane_color *texels)
{
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_int levels[RST_BATCH_VECTORS], faces[RST_BATCH_VECTORS];
    rst_mask point[RST_BATCH_VECTORS];
    const bool all = count == lookup->count;
    for (int32_t k = 0; k < count; k++) {
        const int32_t i = wanted[k];
        levels[k] = lookup->levels[i] - (weights[i] != 0);
        if (all) continue;
        uv[k] = lookup->uv[i];
        if (lookup->faces) faces[k] = lookup->faces[i];
        if (lookup->point) point[k] = lookup->point[i];
    }
    lookup->levels = levels;
    if (!all)
        *lookup = (rsti_lookup){lookup->texture,
                                count,
                                uv,
                                lookup->faces ? faces : NULL,
                                levels,
                                lookup->point ? point : NULL};

    rst_lane_color next[RST_BATCH_VECTORS];
    rsti_filter_colors(lookup, next);
    for (int32_t k = 0; k < count; k++) {
        rst_lane_color *texel = &texels[wanted[k]];
        const rst_lane_pair weight = rsti_pair_spread_byte(weights[wanted[k]], 0) << 8;
        *texel = rsti_color_lerp(*texel, next[k], weight);
    }
}

typedef enum measure { SQUARED_TEXELS, LEVELS } measure;

// `sizes` may be NULL for level 0. The lookup is used up.
RST_INLINE void sample_as(rsti_lookup *lookup, const rst_lane *sizes, measure unit,
                          rst_lane_color *texels)
{
    const rst_bound_texture *texture = lookup->texture;
    const rst_sampler *sampler = &texture->sampler;
    if (!texture->needs_level) {
        rsti_filter_colors(lookup, texels);
        return;
    }
    const float bias = sampler->level_bias * LEVEL;
    const float finest = (float)(texture->finest * LEVEL),
                coarsest = (float)(texture->coarsest * LEVEL);
    const bool mixed = sampler->min_filter != sampler->mag_filter,
               nearest = sampler->mip_filter == RST_MIP_POINT;
    const int32_t point_when_magnified = -(sampler->mag_filter == RST_FILTER_POINT);

    rst_lane_int levels[RST_BATCH_VECTORS], weights[RST_BATCH_VECTORS];
    rst_mask point[RST_BATCH_VECTORS];
    int32_t wanted[RST_BATCH_VECTORS + 1], wanted_count = 0;
    for (int32_t i = 0; i < lookup->count; i++) {
        const rst_lane detail = bias + (unit == SQUARED_TEXELS ? detail_of(sizes[i])
                                        : sizes                ? sizes[i] * LEVEL
                                                               : rst_lane_splat(0));
        const rst_lane_int clamped = rsti_lane_nearest(rst_lane_clamp(detail, finest, coarsest));
        if (mixed) point[i] = ((detail > 0.5f) | (clamped > 0)) ^ point_when_magnified;
        levels[i] = (nearest ? clamped + LEVEL / 2 : clamped) >> 8;
        weights[i] = clamped & (LEVEL - 1);
        wanted[wanted_count] = i;
        wanted_count += rsti_bits_int_greater(weights[i], rst_lane_int_splat(0)) != 0;
    }
    lookup->levels = levels;
    lookup->point = mixed ? point : NULL;
    rsti_filter_colors(lookup, texels);
    if (wanted_count && !nearest) add_next_level(lookup, weights, wanted, wanted_count, texels);
}

// NOLINTEND(clang-analyzer-core.StackAddressEscape)

static void sample_by_footprint(rsti_lookup *lookup, const rst_lane *footprints,
                                rst_lane_color *texels)
{
    sample_as(lookup, footprints, SQUARED_TEXELS, texels);
}

static void sample_by_level(rsti_lookup *lookup, const rst_lane *levels, rst_lane_color *texels)
{
    sample_as(lookup, levels, LEVELS, texels);
}

// Gives zeros unless the request can be served.
static bool is_usable(const rst_bound_texture *texture, bool cube, int32_t count, void *results,
                      size_t size)
{
    if (texture && texture->texels->info.cube == cube && count > 0 && count <= RST_BATCH_VECTORS)
        return true;
    if (count > 0) memset(results, 0, (size_t)count * size);
    return false;
}

void rsti_sample_footprints(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                            const rst_lane *footprints, rst_lane_color *texels)
{
    sample_by_footprint(&(rsti_lookup){texture, count, uv}, footprints, texels);
}

void rst_sample_at(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                   const rst_lane *levels, rst_lane_color *texels)
{
    if (is_usable(texture, false, count, texels, sizeof *texels))
        sample_by_level(&(rsti_lookup){texture, count, uv}, levels, texels);
}

// Taps lie evenly along the footprint's longer side, each at the level of the shorter one.
typedef struct taps {
    rst_lane2 step;
    rst_lane count, footprint;
    rst_lane4 sum;
} taps;

static taps plan_taps(const rst_bound_texture *texture, rst_lane2 ddx, rst_lane2 ddy)
{
    const float most = (float)texture->sampler.anisotropy;
    const rst_lane across = rsti_squared_texels(texture, ddx),
                   down = rsti_squared_texels(texture, ddy);
    const rst_mask wide = across > down;
    const rst_lane longer = rst_lane_select(wide, across, down),
                   shorter = rst_lane_select(wide, down, across);
    // Taps closer together than a texel add nothing.
    const rst_lane ratio =
        rst_lane_clamp(rst_lane_sqrt(longer / rst_lane_max(shorter, rst_lane_splat(1))), 1, most);
    const rst_lane count = -rst_lane_floor(1.0f / 16 - ratio);
    const rst_mask spread = count > 1;
    return (taps){{rst_lane_keep(spread, rst_lane_select(wide, ddx.x, ddy.x) / count),
                   rst_lane_keep(spread, rst_lane_select(wide, ddx.y, ddy.y) / count)},
                  count,
                  longer / (ratio * ratio)};
}

static void sample_anisotropic(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                               const rst_lane2 *ddx, const rst_lane2 *ddy, rst_lane_color *texels)
{
    taps plans[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        plans[i] = plan_taps(texture, ddx[i], ddy[i]);
    for (int32_t tap = 0;; tap++) {
        rst_lane2 places[RST_BATCH_VECTORS];
        rst_lane footprints[RST_BATCH_VECTORS];
        int32_t wanted[RST_BATCH_VECTORS], wanted_count = 0;
        for (int32_t i = 0; i < count; i++) {
            const taps *plan = &plans[i];
            if (!rst_mask_any(plan->count > (float)tap)) continue;
            const rst_lane steps = (float)tap + 0.5f - plan->count * 0.5f;
            places[wanted_count] =
                (rst_lane2){uv[i].x + plan->step.x * steps, uv[i].y + plan->step.y * steps};
            footprints[wanted_count] = plan->footprint;
            wanted[wanted_count++] = i;
        }
        if (!wanted_count) break;
        rsti_sample_footprints(texture, wanted_count, places, footprints, texels);
        for (int32_t k = 0; k < wanted_count; k++) {
            taps *plan = &plans[wanted[k]];
            const rst_mask counted = plan->count > (float)tap;
            const rst_lane_uint red_blue = (rst_lane_uint)(counted & (rst_mask)texels[k].red_blue);
            const rst_lane_uint green_alpha =
                (rst_lane_uint)(counted & (rst_mask)texels[k].green_alpha);
            plan->sum.x += rst_lane_from_int((rst_lane_int)(red_blue & 0xFFFF));
            plan->sum.y += rst_lane_from_int((rst_lane_int)(green_alpha & 0xFFFF));
            plan->sum.z += rst_lane_from_int((rst_lane_int)(red_blue >> 16));
            plan->sum.w += rst_lane_from_int((rst_lane_int)(green_alpha >> 16));
        }
    }
    for (int32_t i = 0; i < count; i++) {
        const rst_lane4 sum = plans[i].sum;
        const rst_lane share = 1 / plans[i].count;
#define MEAN(channel) (rst_lane_uint) rsti_lane_nearest((channel)*share)
        texels[i] = (rst_lane_color){(rst_lane_pair)(MEAN(sum.x) | MEAN(sum.z) << 16),
                                     (rst_lane_pair)(MEAN(sum.y) | MEAN(sum.w) << 16)};
#undef MEAN
    }
}

void rst_sample_gradient(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                         const rst_lane2 *ddx, const rst_lane2 *ddy, rst_lane_color *texels)
{
    if (!is_usable(texture, false, count, texels, sizeof *texels)) return;
    if (texture->sampler.anisotropy > 1) {
        sample_anisotropic(texture, count, uv, ddx, ddy, texels);
        return;
    }
    rst_lane footprints[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        footprints[i] = rsti_footprint(texture, ddx[i], ddy[i]);
    rsti_sample_footprints(texture, count, uv, footprints, texels);
}

// The face that each direction points at. Ties prefer z, then y.
typedef struct facing {
    rst_mask along_y, along_z;
    rst_lane sign;
} facing;

RST_INLINE facing facing_of(rst_lane3 direction)
{
    const rst_lane x = rst_lane_abs(direction.x), y = rst_lane_abs(direction.y),
                   z = rst_lane_abs(direction.z);
    const rst_mask along_z = (z >= x) & (z >= y), along_y = ~along_z & (y >= x);
    const rst_lane major =
        rst_lane_select(along_z, direction.z, rst_lane_select(along_y, direction.y, direction.x));
    return (facing){along_y, along_z,
                    rst_lane_select(major < 0, rst_lane_splat(-1), rst_lane_splat(1))};
}

// A vector as its s, its t and its component out of the face.
RST_INLINE rst_lane3 on_face(const facing *face, rst_lane3 v)
{
    return (rst_lane3){
        rst_lane_select(face->along_z, v.x * face->sign,
                        rst_lane_select(face->along_y, v.x, -v.z * face->sign)),
        rst_lane_select(face->along_y, v.z * face->sign, -v.y),
        rst_lane_select(face->along_z, v.z, rst_lane_select(face->along_y, v.y, v.x)) * face->sign};
}

// Finds footprints too if given gradients.
static void place_on_faces(const rsti_lookup *lookup, const rst_lane3 *directions,
                           const rst_lane3 *ddx, const rst_lane3 *ddy, rst_lane2 *uv,
                           rst_lane_int *faces, rst_lane *footprints)
{
    const int32_t face_words = lookup->texture->texels->face_words;
    for (int32_t i = 0; i < lookup->count; i++) {
        const facing face = facing_of(directions[i]);
        const rst_lane3 point = on_face(&face, directions[i]);
        const rst_lane scale = 0.5f / point.z, s = point.x * scale, t = point.y * scale;
        uv[i] = (rst_lane2){s + 0.5f, t + 0.5f};
        faces[i] = (face.along_z & 4 * face_words) + (face.along_y & 2 * face_words) +
                   ((face.sign < 0) & face_words);
        if (!ddx) continue;
        const rst_lane3 x = on_face(&face, ddx[i]), y = on_face(&face, ddy[i]);
        footprints[i] = rsti_footprint(
            lookup->texture, (rst_lane2){(x.x - 2 * s * x.z) * scale, (x.y - 2 * t * x.z) * scale},
            (rst_lane2){(y.x - 2 * s * y.z) * scale, (y.y - 2 * t * y.z) * scale});
    }
}

void rst_sample_cube(const rst_bound_texture *texture, int32_t count, const rst_lane3 *directions,
                     const rst_lane *levels, rst_lane_color *texels)
{
    if (!is_usable(texture, true, count, texels, sizeof *texels)) return;
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_int faces[RST_BATCH_VECTORS];
    rsti_lookup lookup = {texture, count, uv, faces};
    place_on_faces(&lookup, directions, NULL, NULL, uv, faces, NULL);
    sample_by_level(&lookup, levels, texels);
}

void rsti_sample_cube_gradient(const rst_bound_texture *texture, int32_t count,
                               const rst_lane3 *directions, const rst_lane3 *ddx,
                               const rst_lane3 *ddy, rst_lane_color *texels)
{
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_int faces[RST_BATCH_VECTORS];
    rst_lane footprints[RST_BATCH_VECTORS];
    rsti_lookup lookup = {texture, count, uv, faces};
    place_on_faces(&lookup, directions, ddx, ddy, uv, faces, footprints);
    sample_by_footprint(&lookup, footprints, texels);
}

static bool is_usable_depth(const rst_bound_texture *texture, int32_t count, rst_lane *results)
{
    const bool depth = texture && texture->texels->info.format == RST_TEXTURE_DEPTH;
    return is_usable(depth ? texture : NULL, false, count, results, sizeof *results);
}

void rst_sample_depth(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                      rst_lane *depths)
{
    if (is_usable_depth(texture, count, depths))
        rsti_filter_depths(&(rsti_lookup){texture, count, uv}, NULL, depths);
}

void rst_sample_compare(const rst_bound_texture *texture, int32_t count,
                        const rst_lane3 *references, rst_lane *passed)
{
    if (!is_usable_depth(texture, count, passed)) return;
    rst_lane2 uv[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        uv[i] = (rst_lane2){references[i].x, references[i].y};
    rsti_filter_depths(&(rsti_lookup){texture, count, uv}, references, passed);
}
