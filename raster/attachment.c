#include "attachment.h"

#include <rastrum/color.h>
#include <rastrum/vector.h>
#include <string.h>

static bool is_given(rst_image image)
{
    return image.pixels || image.width || image.height;
}

static bool has_pixels(const rst_color_target *target)
{
    return is_given(target->image) || target->texture;
}

// What messages call a target's fields.
typedef struct field_names {
    const char *image, *texture;
} field_names;

static bool agree_on_size(rst_pass_info *pass, rst_image image, const char *name, rst_error *error)
{
    if (pass->width && (pass->width != image.width || pass->height != image.height))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: size %dx%d differs from the target's %dx%d",
                        name, image.width, image.height, pass->width, pass->height);
    pass->width = image.width;
    pass->height = image.height;
    return true;
}

static bool attach_texture(rsti_attachment *to, const rst_color_target *from, bool depth,
                           const char *name, rst_error *error)
{
    to->texture = rst_texture_retain(from->texture);
    to->region =
        (rst_texture_region){.level = from->level, .face = from->face, .layer = from->layer};
    if ((rst_texture_describe(from->texture).format == RST_TEXTURE_DEPTH) != depth)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s needs a %s format", name,
                        depth ? "depth" : "colour");
    if (!rsti_texture_check_region(from->texture, to->region, name, error)) return false;
    const rsti_mip_image texels = rsti_texture_image(from->texture, to->region);
    to->image = (rst_image){NULL, texels.width, texels.height, 0, texels.format};
    return true;
}

// Gives an attachment the caller's pixels, if there are any.
static bool attach(rsti_attachments *all, int32_t number, const rst_color_target *from,
                   field_names names, rst_error *error)
{
    rsti_attachment *to = &all->items[number];
    if (!has_pixels(from)) return true;
    to->stored = true;
    to->keep = from->keep;
    to->image = from->image;
    if (!from->texture)
        return rst_image_check(from->image, names.image, error) &&
               agree_on_size(&all->pass, to->image, names.image, error);
    if (is_given(from->image))
        return rst_fail(error, RST_ERROR_ARGUMENT, "both %s and %s are given", names.image,
                        names.texture);
    return attach_texture(to, from, number == RSTI_DEPTH, names.texture, error) &&
           agree_on_size(&all->pass, to->image, names.texture, error);
}

static void add_planes(rsti_attachments *all, int32_t number, rsti_holding holding)
{
    rsti_attachment *attachment = &all->items[number];
    attachment->holding = holding;
    attachment->plane = all->plane_count;
    attachment->plane_count = holding == RSTI_AS_FOUR_FLOATS ? 4 : 1;
    all->plane_count += attachment->plane_count;
    all->count = number + 1;
}

static bool attach_as(rsti_attachments *all, int32_t number, rst_color_target from,
                      field_names names, rst_pixel_format format, rst_error *error)
{
    rsti_attachment *attachment = &all->items[number];
    attachment->image.format = format;
    if (!attach(all, number, &from, names, error)) return false;
    return attachment->image.format == format ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s: format must be %s", names.image,
                    rsti_pixel_formats[format].name);
}

// The short fields that pair with `depth_texture` or with `texture`.
static rst_color_target short_target(const rst_pass_desc *desc, rst_image image,
                                     rst_texture *texture, bool keep)
{
    return (rst_color_target){image, texture, desc->face, desc->level, desc->layer, .keep = keep};
}

static bool attach_depth_stencil_and_ids(rsti_attachments *all, const rst_pass_desc *desc,
                                         rst_error *error)
{
    if (!attach_as(all, RSTI_DEPTH,
                   short_target(desc, desc->depth, desc->depth_texture, desc->keep_depth),
                   (field_names){"depth", "depth_texture"}, RST_FLOAT32, error) ||
        !attach_as(all, RSTI_STENCIL, (rst_color_target){desc->stencil, .keep = desc->keep_stencil},
                   (field_names){"stencil"}, RST_R8, error) ||
        !attach_as(all, RSTI_IDS, (rst_color_target){desc->ids, .keep = desc->keep_depth},
                   (field_names){"ids"}, RST_UINT32, error))
        return false;
    const float far_plane = desc->reverse_z ? -0.0f : 1;
    memcpy(all->items[RSTI_DEPTH].clear, &far_plane, sizeof far_plane);
    return true;
}

rst_vec4 rsti_value_of_bytes(rst_color bytes, rst_pixel_format format)
{
    rst_vec4 value = rst_color_to_vec4(bytes);
    if (rsti_pixel_formats[format].srgb)
        value = (rst_vec4){rst_srgb_to_linear(value.x), rst_srgb_to_linear(value.y),
                           rst_srgb_to_linear(value.z), value.w};
    return value;
}

static void set_clear(rsti_attachment *attachment, rst_vec4 value)
{
    if (rsti_holds_floats(attachment)) {
        if (attachment->clamps)
            value = rst_vec4_clamp(value, (rst_vec4){0}, (rst_vec4){1, 1, 1, 1});
        memcpy(attachment->clear, &value, sizeof value);
    } else {
        const rst_color bytes = rst_color_from_vec4(value);
        memcpy(attachment->clear, &bytes, sizeof bytes);
    }
}

static bool attach_color(rsti_attachments *all, int32_t index, const rst_color_target *from,
                         rst_color default_clear, field_names names, rst_error *error)
{
    rsti_attachment *to = &all->items[RSTI_FIRST_COLOR + index];
    if (from->transient && (has_pixels(from) || from->keep || index == 0 || !all->store_shader))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "targets[%d].transient is for a later target without pixels, in a pass "
                        "with a store_shader",
                        index);
    if (from->keep && all->store_shader)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s cannot be kept with a store_shader",
                        from->texture ? names.texture : names.image);
    to->image.format = from->image.format;
    if (!attach(all, RSTI_FIRST_COLOR + index, from, names, error)) return false;
    const rst_format_info *format = rst_format_describe(to->image.format);
    if (!format || !format->color_target)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: format %s cannot be a colour target",
                        names.image, format ? format->name : "(unknown)");

    const bool mapped = index == 0 && all->store_shader;
    const bool bytes = format->type == RST_CHANNELS_BYTE;
    add_planes(all, RSTI_FIRST_COLOR + index,
               format->channels == 1 && !mapped   ? RSTI_AS_ONE_FLOAT
               : mapped || !bytes || format->srgb ? RSTI_AS_FOUR_FLOATS
               : format->blue_first               ? RSTI_RED_AND_BLUE_EXCHANGED
                                                  : RSTI_AS_STORED);
    to->clamps = bytes && !mapped;
    const bool has_clear = !rst_vec4_equals(from->clear, (rst_vec4){0});
    set_clear(to, has_clear ? from->clear : rsti_value_of_bytes(default_clear, to->image.format));
    all->pass.color_targets = index + 1;
    return true;
}

static bool attach_colors(rsti_attachments *all, const rst_pass_desc *desc, rst_error *error)
{
    static const field_names names[] = {{"targets[0].image", "targets[0].texture"},
                                        {"targets[1].image", "targets[1].texture"},
                                        {"targets[2].image", "targets[2].texture"},
                                        {"targets[3].image", "targets[3].texture"}};
    rst_color_target first = short_target(desc, desc->color, desc->texture, false);
    const bool is_short = has_pixels(&first);
    if (is_short && has_pixels(&desc->targets[0]))
        return rst_fail(error, RST_ERROR_ARGUMENT, "both %s and targets[0] are given",
                        desc->texture ? "texture" : "color");
    if (!is_short) first = desc->targets[0];
    first.keep |= desc->keep_color;

    for (int32_t i = 0; i < RST_MAX_COLOR_TARGETS; i++) {
        const rst_color_target *target = i ? &desc->targets[i] : &first;
        if (!has_pixels(target) && !target->transient) continue;
        if (i > all->pass.color_targets)
            return rst_fail(error, RST_ERROR_ARGUMENT, "targets[%d] is given without targets[%d]",
                            i, i - 1);
        if (!attach_color(all, i, target, i ? (rst_color){0} : desc->clear,
                          !i && is_short ? (field_names){"color", "texture"} : names[i], error))
            return false;
    }
    all->pass.format = all->items[RSTI_FIRST_COLOR].image.format;
    return true;
}

static bool are_distinct(const rsti_attachments *all, rst_error *error)
{
    for (int32_t i = RSTI_FIRST_COLOR + 1; i < all->count; i++) {
        for (int32_t k = RSTI_FIRST_COLOR; k < i; k++) {
            const rsti_attachment *a = &all->items[i], *b = &all->items[k];
            const bool same = a->texture ? a->texture == b->texture &&
                                               !memcmp(&a->region, &b->region, sizeof a->region)
                                         : a->stored && a->image.pixels == b->image.pixels;
            if (same)
                return rst_fail(error, RST_ERROR_ARGUMENT, "targets[%d] is the same as targets[%d]",
                                i - RSTI_FIRST_COLOR, k - RSTI_FIRST_COLOR);
        }
    }
    return true;
}

static bool check_whole(const rsti_attachments *all, const rst_pass_desc *desc, rst_error *error)
{
    const rsti_attachment *items = all->items;
    if (!all->pass.width)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "no target: color, depth and ids have no pixels and size 0x0");
    if (desc->keep_depth && !items[RSTI_DEPTH].stored && !items[RSTI_IDS].stored)
        return rst_fail(error, RST_ERROR_ARGUMENT, "keep_depth needs a depth image or texture");
    if (desc->keep_stencil && !items[RSTI_STENCIL].stored)
        return rst_fail(error, RST_ERROR_ARGUMENT, "keep_stencil needs a stencil image");
    if (desc->store_shader && (!desc->store_shader->code[0] || !all->pass.color_targets))
        return rst_fail(error, RST_ERROR_ARGUMENT, "store_shader needs code and a colour target");
    return are_distinct(all, error);
}

bool rsti_attachments_init(rsti_attachments *all, const rst_pass_desc *desc, rst_error *error)
{
    all->pass = (rst_pass_info){.samples = desc->samples ? desc->samples : 1,
                                .reverse_z = desc->reverse_z,
                                .has_store_shader = desc->store_shader != NULL};
    all->store_shader = desc->store_shader;
    all->store_uniforms = desc->store_uniforms;
    if (all->pass.samples != 1 && all->pass.samples != RSTI_MAX_SAMPLES)
        return rst_fail(error, RST_ERROR_ARGUMENT, "samples must be 1 or 4, not %d", desc->samples);
    add_planes(all, RSTI_DEPTH, desc->reverse_z ? RSTI_AS_NEGATED_DEPTH : RSTI_AS_DEPTH);
    add_planes(all, RSTI_STENCIL, RSTI_AS_STENCIL);
    if (is_given(desc->ids)) add_planes(all, RSTI_IDS, RSTI_AS_STORED);
    return attach_colors(all, desc, error) && attach_depth_stencil_and_ids(all, desc, error) &&
           check_whole(all, desc, error);
}

void rsti_attachments_release(rsti_attachments *all)
{
    for (int32_t i = 0; i < RSTI_MAX_ATTACHMENTS; i++)
        rst_texture_release(all->items[i].texture);
}
