// The start and end of a pass.
#include "context_state.h"

void rsti_pass_fail(rst_context *context, const rst_error *error)
{
    rst_error *first = &context->pass.error;
    if (first->code == RST_OK ||
        (error->code == RST_ERROR_MEMORY && first->code != RST_ERROR_MEMORY))
        *first = *error;
}

void rsti_pass_close(rst_context *context)
{
    rsti_recording_reset(context);
    rsti_attachments_release(&context->pass.attachments);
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
    const rst_float_mode mode = rst_float_mode_enter();
    pass->valid =
        rsti_attachments_init(&pass->attachments, desc ? desc : &(rst_pass_desc){0}, &error);
    rst_float_mode_leave(mode);
    if (pass->valid) return;
    rst_fail(&error, error.code, "pass: %s", error.message);
    rsti_pass_fail(context, &error);
}

rst_pass_info rst_pass_describe(const rst_context *context)
{
    return context && context->pass.valid ? context->pass.attachments.pass : (rst_pass_info){0};
}

static bool finish(rst_context *context, rst_error *error)
{
    rsti_attachments *all = &context->pass.attachments;
    rsti_attachment *const end = all->items + all->count;
    bool ok = true;
    for (rsti_attachment *item = all->items; ok && item < end; item++)
        ok = !item->texture ||
             rsti_texture_target_open(&item->opened, item->texture, item->region, error);
    ok = ok && rsti_render(context, true);
    // With the draws gone, a texture that the pass sampled need not be copied to be updated.
    rsti_recording_reset(context);
    for (rsti_attachment *item = all->items; item < end; item++)
        ok &= rsti_texture_target_close(&item->opened, context, ok, error);
    return ok;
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
    rsti_context_review_memory(context);
    return ok;
}
