// The functions of <rastrum/sampling.h>: checks each request, and finds its faces or layers.
#include "sample.h"

// Gives zeros unless the request can be served. `shapes` holds those that it accepts.
static bool is_usable(const rst_bound_texture *texture, uint32_t shapes, int32_t count,
                      rsti_results results)
{
    if (texture && rsti_shape_of(texture) & shapes && count > 0 && count <= RST_BATCH_VECTORS)
        return true;
    rsti_results_clear(results, count);
    return false;
}

static void sample_flat(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                        const rst_lane *levels, rsti_results results)
{
    if (is_usable(texture, RSTI_FLAT, count, results))
        rsti_sample_levels(&(rsti_lookup){texture, count, uv}, levels, results);
}

static void sample_flat_gradient(const rst_bound_texture *texture, int32_t count,
                                 const rst_lane2 *uv, const rst_lane2 *ddx, const rst_lane2 *ddy,
                                 rsti_results results)
{
    if (is_usable(texture, RSTI_FLAT, count, results))
        rsti_sample_gradients(&(rsti_lookup){texture, count, uv}, ddx, ddy, results);
}

// ---- Three coordinates ------------------------------------------------------------------------

// The face that each direction points at. Ties prefer z, then y (Direct3D 11.3, 7.18.12).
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

// A lookup, and room for its coordinates.
typedef struct placed {
    rsti_lookup lookup;
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane_int layers[RST_BATCH_VECTORS];
    rst_lane w[RST_BATCH_VECTORS];
} placed;

// Finds footprints too if given gradients. On its face a direction (x, y, z) lies at s = x / 2z
// from the middle, so by the quotient rule ds = (dx - 2 s dz) / 2z.
RST_INLINE void place_on_faces(placed *p, const rst_lane3 *directions, const rst_lane3 *ddx,
                               const rst_lane3 *ddy, rst_lane *footprints)
{
    for (int32_t i = 0, count = p->lookup.count; i < count; i++) {
        const facing face = facing_of(directions[i]);
        const rst_lane3 point = on_face(&face, directions[i]);
        const rst_lane scale = 0.5f / point.z, s = point.x * scale, t = point.y * scale;
        p->uv[i] = (rst_lane2){s + 0.5f, t + 0.5f};
        p->layers[i] = (face.along_z & 4) | (face.along_y & 2) | ((face.sign < 0) & 1);
        if (!ddx) continue;
        const rst_lane3 x = on_face(&face, ddx[i]), y = on_face(&face, ddy[i]);
        footprints[i] =
            rsti_footprint(p->lookup.texture,
                           (rst_lane2){(x.x - 2 * s * x.z) * scale, (x.y - 2 * t * x.z) * scale},
                           (rst_lane2){(y.x - 2 * s * y.z) * scale, (y.y - 2 * t * y.z) * scale});
    }
    p->lookup.layers = p->layers;
}

RST_INLINE rst_lane2 xy(rst_lane3 v)
{
    return (rst_lane2){v.x, v.y};
}

RST_INLINE rst_lane_int nearest_layer(const rst_bound_texture *texture, rst_lane layer)
{
    return rsti_lane_nearest(rst_lane_clamp(layer, 0, (float)(texture->texels->info.layers - 1)));
}

static void place_in_layers(placed *p, const rst_lane3 *uvw)
{
    const bool volume = p->lookup.texture->texels->info.volume;
    for (int32_t i = 0; i < p->lookup.count; i++) {
        p->uv[i] = xy(uvw[i]);
        if (volume)
            p->w[i] = uvw[i].z;
        else
            p->layers[i] = nearest_layer(p->lookup.texture, uvw[i].z);
    }
    p->lookup.layers = volume ? NULL : p->layers;
    p->lookup.w = volume ? p->w : NULL;
}

static void sample3(const rst_bound_texture *texture, uint32_t shapes, int32_t count,
                    const rst_lane3 *uvw, const rst_lane *levels, rsti_results results)
{
    if (!is_usable(texture, shapes, count, results)) return;
    placed p;
    p.lookup = (rsti_lookup){texture, count, p.uv};
    if (texture->texels->info.cube)
        place_on_faces(&p, uvw, NULL, NULL, NULL);
    else
        place_in_layers(&p, uvw);
    rsti_sample_levels(&p.lookup, levels, results);
}

RST_INLINE rst_lane squared_texels3(const rst_bound_texture *texture, rst_lane3 change)
{
    const rst_lane w = change.z * (float)texture->texels->info.layers;
    return rsti_squared_texels(texture, xy(change)) + w * w;
}

static void sample_array_gradient(const rsti_lookup *lookup, const rst_lane3 *ddx,
                                  const rst_lane3 *ddy, rsti_results results)
{
    rst_lane2 across[RST_BATCH_VECTORS], down[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < lookup->count; i++)
        across[i] = xy(ddx[i]), down[i] = xy(ddy[i]);
    rsti_sample_gradients(lookup, across, down, results);
}

void rsti_sample_gradients3(const rst_bound_texture *texture, int32_t count, const rst_lane3 *uvw,
                            const rst_lane3 *ddx, const rst_lane3 *ddy, rsti_results results)
{
    if (!texture || !texture->needs_level) {
        sample3(texture, RSTI_CUBE | RSTI_LAYERED, count, uvw, NULL, results);
        return;
    }
    if (!is_usable(texture, RSTI_CUBE | RSTI_LAYERED, count, results)) return;
    placed p;
    p.lookup = (rsti_lookup){texture, count, p.uv};
    rst_lane footprints[RST_BATCH_VECTORS];
    if (texture->texels->info.cube) {
        place_on_faces(&p, uvw, ddx, ddy, footprints);
    } else {
        place_in_layers(&p, uvw);
        if (!p.lookup.w) {
            sample_array_gradient(&p.lookup, ddx, ddy, results);
            return;
        }
        for (int32_t i = 0; i < count; i++)
            footprints[i] =
                rst_lane_max(squared_texels3(texture, ddx[i]), squared_texels3(texture, ddy[i]));
    }
    rsti_sample_footprints(&p.lookup, footprints, results);
}

// ---- Each call in both forms ------------------------------------------------------------------

void rst_sample_at(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                   const rst_lane *levels, rst_lane_color *texels)
{
    sample_flat(texture, count, uv, levels, (rsti_results){.colors = texels});
}

void rst_sample_at_float(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                         const rst_lane *levels, rst_lane4 *texels)
{
    sample_flat(texture, count, uv, levels, (rsti_results){.floats = texels});
}

void rst_sample_gradient(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                         const rst_lane2 *ddx, const rst_lane2 *ddy, rst_lane_color *texels)
{
    sample_flat_gradient(texture, count, uv, ddx, ddy, (rsti_results){.colors = texels});
}

void rst_sample_gradient_float(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                               const rst_lane2 *ddx, const rst_lane2 *ddy, rst_lane4 *texels)
{
    sample_flat_gradient(texture, count, uv, ddx, ddy, (rsti_results){.floats = texels});
}

void rst_sample_cube(const rst_bound_texture *texture, int32_t count, const rst_lane3 *directions,
                     const rst_lane *levels, rst_lane_color *texels)
{
    sample3(texture, RSTI_CUBE, count, directions, levels, (rsti_results){.colors = texels});
}

void rst_sample_cube_float(const rst_bound_texture *texture, int32_t count,
                           const rst_lane3 *directions, const rst_lane *levels, rst_lane4 *texels)
{
    sample3(texture, RSTI_CUBE, count, directions, levels, (rsti_results){.floats = texels});
}

void rst_sample_layers(const rst_bound_texture *texture, int32_t count, const rst_lane3 *uvw,
                       const rst_lane *levels, rst_lane_color *texels)
{
    sample3(texture, RSTI_LAYERED, count, uvw, levels, (rsti_results){.colors = texels});
}

void rst_sample_layers_float(const rst_bound_texture *texture, int32_t count, const rst_lane3 *uvw,
                             const rst_lane *levels, rst_lane4 *texels)
{
    sample3(texture, RSTI_LAYERED, count, uvw, levels, (rsti_results){.floats = texels});
}

void rst_sample_gradient3(const rst_bound_texture *texture, int32_t count, const rst_lane3 *uvw,
                          const rst_lane3 *ddx, const rst_lane3 *ddy, rst_lane_color *texels)
{
    rsti_sample_gradients3(texture, count, uvw, ddx, ddy, (rsti_results){.colors = texels});
}

void rst_sample_gradient3_float(const rst_bound_texture *texture, int32_t count,
                                const rst_lane3 *uvw, const rst_lane3 *ddx, const rst_lane3 *ddy,
                                rst_lane4 *texels)
{
    rsti_sample_gradients3(texture, count, uvw, ddx, ddy, (rsti_results){.floats = texels});
}

// ---- Depths and single texels -----------------------------------------------------------------

static bool is_usable_depth(const rst_bound_texture *texture, uint32_t shape, int32_t count,
                            rst_lane *results)
{
    const bool depth =
        texture && texture->texels->format == RST_FLOAT32 && !texture->texels->info.volume;
    if (is_usable(depth ? texture : NULL, shape, count, (rsti_results){0})) return true;
    if (count > 0) memset(results, 0, (size_t)count * sizeof *results);
    return false;
}

void rst_sample_depth(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                      rst_lane *depths)
{
    if (is_usable_depth(texture, RSTI_FLAT, count, depths))
        rsti_filter_depths(&(rsti_lookup){texture, count, uv}, NULL, depths);
}

static void compare(const rst_bound_texture *texture, int32_t count, const rst_lane3 *references,
                    const rst_lane *layers, rst_lane *passed)
{
    placed p;
    for (int32_t i = 0; i < count; i++) {
        p.uv[i] = xy(references[i]);
        if (layers) p.layers[i] = nearest_layer(texture, layers[i]);
    }
    p.lookup = (rsti_lookup){texture, count, p.uv, layers ? p.layers : NULL};
    rsti_filter_depths(&p.lookup, references, passed);
}

void rst_sample_compare(const rst_bound_texture *texture, int32_t count,
                        const rst_lane3 *references, rst_lane *passed)
{
    if (is_usable_depth(texture, RSTI_FLAT, count, passed))
        compare(texture, count, references, NULL, passed);
}

void rst_sample_compare_layers(const rst_bound_texture *texture, int32_t count,
                               const rst_lane3 *references, const rst_lane *layers,
                               rst_lane *passed)
{
    if (is_usable_depth(texture, RSTI_LAYERED, count, passed))
        compare(texture, count, references, layers, passed);
}

void rst_sample_compare_cube(const rst_bound_texture *texture, int32_t count,
                             const rst_lane3 *directions, const rst_lane *references,
                             rst_lane *passed)
{
    if (!is_usable_depth(texture, RSTI_CUBE, count, passed)) return;
    placed p;
    p.lookup = (rsti_lookup){texture, count, p.uv};
    place_on_faces(&p, directions, NULL, NULL, NULL);
    rst_lane3 points[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        points[i].z = references[i];
    rsti_filter_depths(&p.lookup, points, passed);
}

void rst_fetch(const rst_bound_texture *texture, int32_t count, const rst_lane_texel *places,
               rst_lane4 *texels)
{
    const rsti_results wanted = {.floats = texels};
    if (!is_usable(texture, RSTI_FLAT | RSTI_CUBE | RSTI_LAYERED, count, wanted)) return;
    rsti_places found;
    rst_mask inside[RST_BATCH_VECTORS];
    const bool all_inside = rsti_locate_texels(texture->texels, count, places, &found, inside);
    rsti_fetch_places(texture->texels, &found, count, texels);
    for (int32_t i = 0; !all_inside && i < count; i++) {
        const rst_lane4 texel = texels[i];
        texels[i] =
            (rst_lane4){rst_lane_keep(inside[i], texel.x), rst_lane_keep(inside[i], texel.y),
                        rst_lane_keep(inside[i], texel.z), rst_lane_keep(inside[i], texel.w)};
    }
}

#if RST_LANES == 4
rst_texture_info rst_bound_texture_describe(const rst_bound_texture *texture)
{
    return texture ? texture->texels->info : (rst_texture_info){0};
}
#endif
