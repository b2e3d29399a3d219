#include "texture_target.h"

#include <string.h>

rsti_mip_image rsti_texture_image(const rst_texture *texture, rst_texture_region region)
{
    return rsti_mip_image_at(texture->texels, rsti_region_layer(region), region.level);
}

// Every other level is made from the target, and there is no other layer.
static bool replaces_all(const rsti_texture_target *target)
{
    return target->level == 0 && rsti_layer_count(&target->texture->texels->info, 0) == 1;
}

bool rsti_texture_target_open(rsti_texture_target *target, rst_texture *texture,
                              rst_texture_region region, rst_error *error)
{
    const rsti_texels *texels = texture->texels;
    *target = (rsti_texture_target){texture, rsti_region_layer(region), region.level,
                                    rsti_texture_image(texture, region)};
    if (!rsti_contents_are_shared(&texels->contents)) return true;

    const rst_texture_info alone = {target->image.width, target->image.height, 1,
                                    texels->info.format};
    target->fresh = rsti_texels_create(replaces_all(target) ? texels->info : alone,
                                       &texels->allocator, false, error);
    if (!target->fresh) {
        *target = (rsti_texture_target){0};
        return false;
    }
    target->image = rsti_mip_image_at(target->fresh, 0, 0);
    return true;
}

// Leaves in `fresh` whatever is to be released.
static bool adopt_fresh(rsti_texture_target *target, rst_error *error)
{
    rst_texture *texture = target->texture;
    if (replaces_all(target)) {
        rsti_texels *old = texture->texels;
        texture->texels = target->fresh;
        target->fresh = old;
        return true;
    }
    if (!rsti_texture_unshare(texture, error)) return false;
    memcpy(rsti_mip_image_at(texture->texels, target->layer, target->level).bytes,
           target->image.bytes, rsti_mip_image_size(target->image));
    return true;
}

bool rsti_texture_target_close(rsti_texture_target *target, rst_context *context, bool complete,
                               rst_error *error)
{
    if (!target->texture) return true;
    const bool changed = !target->fresh || (complete && adopt_fresh(target, error));
    const rst_rect whole = {0, 0, target->image.width, target->image.height};
    if (changed)
        rsti_texels_propagate(context, target->texture->texels,
                              (rsti_texel_box){whole, target->level, target->layer, 1});
    rsti_texels_abandon(target->fresh);
    *target = (rsti_texture_target){0};
    return changed || !complete;
}
