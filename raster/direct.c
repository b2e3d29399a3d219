#include "direct.h"

const rsti_pipeline rsti_rectangle_pipeline = {.shape = RSTI_RECTANGLE,
                                               .vertex_size = sizeof(rsti_rectangle)};
const rsti_pipeline rsti_dot_pipeline = {.shape = RSTI_DOTS, .vertex_size = sizeof(rsti_dot_pixel)};

static bool has_plain_pixels(const rst_shader *shader)
{
    const uint32_t plain = shader->plain_pixels;
    const uint32_t interpolated =
        (plain & RST_PLAIN_TEXTURE ? 2u : 0) + (plain & RST_PLAIN_COLOR ? 4u : 0);
    return interpolated && !(shader->flat_varyings & ((1u << interpolated) - 1)) &&
           shader->varying_count >= interpolated + (plain & RST_PLAIN_SLOT ? 1u : 0);
}

// All of one target's bytes, and nothing else but perhaps depth.
static bool writes_only_bytes(const rsti_pipeline *pipeline, rst_pass_info pass)
{
    const rsti_output *output = &pipeline->outputs.targets[0];
    return pass.samples == 1 && pipeline->outputs.count == 1 && !output->floats &&
           !output->keep_channels && !pipeline->late && !pipeline->uses_stencil &&
           !pipeline->writes_id && !pipeline->key.state.samples_passed;
}

void rsti_direct_paths_choose(rsti_pipeline *pipeline, rst_pass_info pass)
{
    if (pipeline->general_path || !has_plain_pixels(&pipeline->key.shader) ||
        !writes_only_bytes(pipeline, pass))
        return;
    const rst_blend blend = pipeline->outputs.targets[0].blend;
    const bool ignores_depth = !(pipeline->attachments >> RSTI_DEPTH & 1);
    const bool keeps_nearest =
        pipeline->writes_depth && pipeline->depth_comparison == (RSTI_LESS | RSTI_EQUAL);
    pipeline->makes_rectangles =
        pipeline->shape == RSTI_TRIANGLE && ignores_depth && blend != RST_BLEND_CUSTOM;
    pipeline->makes_dots =
        pipeline->shape == RSTI_POINT && pipeline->point_reach <= RSTI_SUBPIXELS &&
        pipeline->key.shader.plain_pixels == RST_PLAIN_COLOR && blend == RST_BLEND_OPAQUE &&
        !pipeline->clamps_depth && (ignores_depth || keeps_nearest);
}
