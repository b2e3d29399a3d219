// Serves GLSL's texture functions with those of <rastrum/sampling.h>.
#include "sample.h"

#include <rastrum/glsl.h>

enum { SHAPE_BITS = RST_LOOKUP_LEVEL - 1 };

static void compare(const rst_bound_texture *texture, int32_t count, uint32_t shape,
                    const rst_lookup *lookup, rst_lane4 *texels)
{
    if (count < 1 || count > RST_BATCH_VECTORS) return;
    rst_lane3 points[RST_BATCH_VECTORS];
    rst_lane layers[RST_BATCH_VECTORS], passed[RST_BATCH_VECTORS];
    if (shape == RST_LOOKUP_CUBE) {
        rst_sample_compare_cube(texture, count, lookup->uvw, lookup->reference, passed);
    } else if (shape == RST_LOOKUP_FLAT) {
        for (int32_t i = 0; i < count; i++)
            points[i] = (rst_lane3){lookup->uv[i].x, lookup->uv[i].y, lookup->reference[i]};
        rst_sample_compare(texture, count, points, passed);
    } else {
        for (int32_t i = 0; i < count; i++) {
            points[i] = (rst_lane3){lookup->uvw[i].x, lookup->uvw[i].y, lookup->reference[i]};
            layers[i] = lookup->uvw[i].z;
        }
        rst_sample_compare_layers(texture, count, points, layers, passed);
    }
    for (int32_t i = 0; i < count; i++)
        texels[i].x = passed[i];
}

void rst_look_up(const rst_bound_texture *texture, int32_t count, uint32_t kind,
                 const rst_lookup *lookup, rst_lane4 *texels)
{
    const uint32_t shape = kind & SHAPE_BITS;
    const rst_lane *levels = kind & RST_LOOKUP_LEVEL ? lookup->level : NULL;
    if (kind & RST_LOOKUP_COMPARE) {
        compare(texture, count, shape, lookup, texels);
    } else if (kind & RST_LOOKUP_GRADIENTS && rst_lookup_needs_gradients(texture)) {
        if (shape == RST_LOOKUP_FLAT)
            rst_sample_gradient_float(texture, count, lookup->uv, lookup->uv_dx, lookup->uv_dy,
                                      texels);
        else
            rst_sample_gradient3_float(texture, count, lookup->uvw, lookup->uvw_dx, lookup->uvw_dy,
                                       texels);
    } else if (shape == RST_LOOKUP_FLAT) {
        rst_sample_at_float(texture, count, lookup->uv, levels, texels);
    } else if (shape == RST_LOOKUP_CUBE) {
        rst_sample_cube_float(texture, count, lookup->uvw, levels, texels);
    } else {
        rst_sample_layers_float(texture, count, lookup->uvw, levels, texels);
    }
}

bool rst_lookup_needs_gradients(const rst_bound_texture *texture)
{
    return texture && texture->needs_level;
}

int32_t rst_lookup_level_limit(const rst_bound_texture *texture, bool coarsest)
{
    if (!texture) return 0;
    return coarsest ? texture->coarsest : texture->finest;
}

int32_t rst_lookup_size(const rst_bound_texture *texture, int32_t axis)
{
    if (!texture) return 0;
    const rst_texture_info *info = &texture->texels->info;
    return axis == 0 ? info->width : axis == 1 ? info->height : info->layers;
}
