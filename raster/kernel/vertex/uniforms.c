// Puts together the uniforms that a draw's stages read. Those of the pixel stage must last until
// the tiles are drawn, so they go to the round's arena; all others stay in the worker's scratch.
#include "binner.h"

static void *keep_copy(rsti_binner *binner, const rst_shader *shader)
{
    void *copy = rsti_binner_take(binner, shader->uniform_size);
    return copy && shader->shared_size
               ? memcpy(copy, binner->uniforms.scratch, shader->uniform_size)
               : copy;
}

static void prepare_shared(rsti_binner *binner, const rsti_draw *draw)
{
    rsti_uniforms *uniforms = &binner->uniforms;
    const rst_shader *shader = &draw->pipeline->key.shader;
    if (shader->prepare_shared)
        shader->prepare_shared(draw->shared, uniforms->scratch);
    else
        memcpy(uniforms->scratch + (shader->uniform_size - shader->shared_size), draw->shared,
               shader->shared_size);
    uniforms->for_pixels = shader->pixel_reads_only_shared ? keep_copy(binner, shader) : NULL;
}

void rsti_uniforms_prepare(rsti_binner *binner, const rsti_draw *draw)
{
    rsti_uniforms *uniforms = &binner->uniforms;
    const rst_shader *shader = &draw->pipeline->key.shader;
    if (draw->shared && (draw->shared != uniforms->shared || draw->pipeline != uniforms->pipeline))
        prepare_shared(binner, draw);
    uniforms->shared = draw->shared;
    uniforms->pipeline = draw->pipeline;

    const bool lasting = !shader->pixel_ignores_uniforms && !shader->pixel_reads_only_shared;
    if (shader->prepare || draw->shared) {
        void *whole = lasting ? keep_copy(binner, shader) : uniforms->scratch;
        if (whole && shader->prepare)
            shader->prepare(draw->parameters, whole);
        else if (whole)
            memcpy(whole, draw->parameters, rsti_parameter_size(shader));
        uniforms->for_vertices = whole;
    } else {
        uniforms->for_vertices = draw->parameters;
    }
    if (lasting) uniforms->for_pixels = uniforms->for_vertices;
    if (shader->pixel_ignores_uniforms) uniforms->for_pixels = NULL;
    if (binner->job->failed) uniforms->pipeline = NULL;
}
