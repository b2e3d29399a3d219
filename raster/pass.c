// The start and end of a pass.
#include "context_state.h"

void rsti_pass_fail(rst_context *context, const rst_error *error)
{
    rst_error *first = &context->pass.error;
    if (first->code == RST_OK ||
        (error->code == RST_ERROR_MEMORY && first->code != RST_ERROR_MEMORY))
        *first = *error;
}

static bool is_given(rst_image image)
{
    return image.pixels || image.width || image.height;
}

// Lends the pass an image to draw into in place of a texture.
static bool stand_in(rst_context *context, rst_image *image, const rst_texture *texture, bool depth,
                     rst_error *error)
{
    if (!texture) return true;
    const rst_pass_desc *desc = &context->pass.desc;
    const char *name = depth ? "depth_texture" : "texture";
    const rst_texture_info info = rst_texture_describe(texture);
    if (is_given(*image))
        return rst_fail(error, RST_ERROR_ARGUMENT, "both %s and %s are given",
                        depth ? "depth" : "color", name);
    if ((info.format == RST_TEXTURE_DEPTH) != depth)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s needs a %s format", name,
                        depth ? "depth" : "colour");
    if ((uint32_t)desc->face >= (info.cube ? 6u : 1u))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s has no face %d", name, (int)desc->face);

    void *pixels =
        rsti_context_buffer(context, depth ? RSTI_TEXTURE_DEPTH : RSTI_TEXTURE_COLOR,
                            (uint64_t)info.width * (uint64_t)info.height * sizeof(uint32_t));
    if (!pixels)
        return rst_fail(error, RST_ERROR_MEMORY, "out of memory for drawing into %s", name);
    *image = (rst_image){pixels, info.width, info.height, 0, depth ? RST_FLOAT32 : RST_RGBA8};
    const bool keep = depth ? desc->keep_depth : desc->keep_color;
    return !keep ||
           rst_texture_read(texture, &(rst_texture_region){.face = desc->face}, *image, error);
}

static bool add_image(rst_pass_info *info, rst_image image, const char *name, bool format_fits,
                      const char *formats, rst_error *error)
{
    if (!is_given(image)) return true;
    if (!rst_image_check(image, name, error)) return false;
    if (!format_fits)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: format must be %s", name, formats);
    if (info->width && (info->width != image.width || info->height != image.height))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: size %dx%d differs from the target's %dx%d",
                        name, image.width, image.height, info->width, info->height);
    info->width = image.width;
    info->height = image.height;
    return true;
}

static bool open_target(rst_context *context, rst_error *error)
{
    rst_pass_desc *desc = &context->pass.desc;
    rst_pass_info info = {.samples = desc->samples ? desc->samples : 1,
                          .reverse_z = desc->reverse_z};
    if (info.samples != 1 && info.samples != RSTI_MAX_SAMPLES)
        return rst_fail(error, RST_ERROR_ARGUMENT, "samples must be 1 or 4, not %d", desc->samples);
    if (!stand_in(context, &desc->color, desc->texture, false, error) ||
        !stand_in(context, &desc->depth, desc->depth_texture, true, error) ||
        !add_image(&info, desc->color, "color", desc->color.format <= RST_BGRA8,
                   "RST_RGBA8 or RST_BGRA8", error) ||
        !add_image(&info, desc->depth, "depth", desc->depth.format == RST_FLOAT32, "RST_FLOAT32",
                   error) ||
        !add_image(&info, desc->ids, "ids", desc->ids.format == RST_UINT32, "RST_UINT32", error))
        return false;
    if (!info.width)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "no target: color, depth and ids have no pixels and size 0x0");
    if (desc->keep_depth && !desc->depth.pixels && !desc->ids.pixels)
        return rst_fail(error, RST_ERROR_ARGUMENT, "keep_depth needs a depth image or texture");
    context->pass.target =
        (rsti_target_info){info, desc->color.pixels != NULL, desc->ids.pixels != NULL};
    return true;
}

void rsti_pass_close(rst_context *context)
{
    rsti_recording_reset(context);
    rst_texture_release(context->pass.desc.texture);
    rst_texture_release(context->pass.desc.depth_texture);
    context->pass = (rsti_pass){0};
}

void rst_begin(rst_context *context, const rst_pass_desc *desc)
{
    if (!context) return;
    rsti_pass *pass = &context->pass;
    rst_error error;
    if (pass->open) {
        rst_fail(&error, RST_ERROR_ARGUMENT, "rst_begin was called again before rst_end");
        rsti_pass_fail(context, &error);
        pass->valid = false;
        return;
    }
    rsti_recording_reset(context);
    rsti_watch_begin_pass(&context->watch);
    pass->open = true;
    if (desc) pass->desc = *desc;
    rst_texture_retain(pass->desc.texture);
    rst_texture_retain(pass->desc.depth_texture);
    pass->valid = open_target(context, &error);
    if (pass->valid) return;
    rst_fail(&error, error.code, "pass: %s", error.message);
    rsti_pass_fail(context, &error);
}

rst_pass_info rst_pass_describe(const rst_context *context)
{
    return context && context->pass.valid ? context->pass.target.pass : (rst_pass_info){0};
}

static bool finish(rst_context *context, rst_error *error)
{
    if (!rsti_render(context, true)) return false;
    // With the draws gone, a texture that the pass sampled need not be copied to be updated.
    rsti_recording_reset(context);
    const rst_pass_desc *desc = &context->pass.desc;
    const rst_texture_region region = {.face = desc->face};
    return (!desc->texture ||
            rsti_texture_update(context, desc->texture, &region, desc->color, error)) &&
           (!desc->depth_texture ||
            rsti_texture_update(context, desc->depth_texture, &region, desc->depth, error));
}

bool rst_end(rst_context *context, rst_error *error)
{
    if (!context) return rst_fail(error, RST_ERROR_ARGUMENT, "context is NULL");
    rsti_pass *pass = &context->pass;
    if (!pass->open)
        return rst_fail(error, RST_ERROR_ARGUMENT, "rst_end was called without rst_begin");
    rst_error failure = {RST_ERROR_MEMORY, "out of memory while drawing"};
    if (pass->valid && !finish(context, &failure)) rsti_pass_fail(context, &failure);

    if (context->watch.cancelled) rsti_fail_cancelled(&pass->error, "drawing");
    const bool ok = pass->error.code == RST_OK;
    if (!ok && error) *error = pass->error;
    context->statistics = pass->statistics;
    rsti_pass_close(context);
    return ok;
}
