// A clear is a scissored triangle that covers the target.
#include "context_state.h"
#include "raster/kernel/tile/solid.h"

static bool is_depth(const float *depth)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const volatile bool within = *depth >= 0 && *depth <= 1;
    rst_float_mode_leave(mode);
    return within;
}

static rsti_solid_uniforms values_for(const rst_context *context, const rst_clear_desc *clear)
{
    rsti_solid_uniforms uniforms = {0};
    const rst_float_mode mode = rst_float_mode_enter();
    for (int32_t i = 0; i < rst_pass_describe(context).color_targets; i++) {
        const rst_image image = context->pass.attachments.items[RSTI_FIRST_COLOR + i].image;
        uniforms.values[i] =
            clear->value ? *clear->value : rsti_value_of_bytes(clear->color, image.format);
    }
    rst_float_mode_leave(mode);
    return uniforms;
}

void rst_clear(rst_context *context, const rst_clear_desc *desc)
{
    const rst_clear_desc clear = desc ? *desc : (rst_clear_desc){0};
    if (clear.depth && !is_depth(clear.depth)) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "the clear's depth is outside 0 to 1");
        return;
    }
    const float far_plane = rst_pass_describe(context).reverse_z ? 0 : 1;
    const float z = clear.depth ? *clear.depth : far_plane;
    const rst_vec3 corners[] = {{-1, 1, z}, {3, 1, z}, {-1, -3, z}};
    const rst_state state = {
        .keep_channels = clear.keep_channels,
        .depth = clear.keep_depth ? RST_DEPTH_NONE : RST_DEPTH_DEFAULT,
        .depth_compare = RST_COMPARE_ALWAYS,
        .stencil = {.front.pass = clear.keep_stencil ? RST_STENCIL_KEEP : RST_STENCIL_REPLACE,
                    .reference = clear.stencil},
        .scissor_enabled = clear.rect != NULL,
        .scissor = clear.rect ? *clear.rect : (rst_rect){0}};
    const rsti_solid_uniforms uniforms = values_for(context, &clear);
    const rst_draw_desc draw = {
        .shader = &rsti_solid_shader,
        .uniforms = RST_BYTES(uniforms),
        .geometry = {.layout = &rst_layout_p, .vertices = RST_BYTES(corners)},
        .state = &state};
    rsti_record(context, &draw, !clear.keep_depth);
}
