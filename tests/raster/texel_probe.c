#include "texel_probe.h"

#include <math.h>

static const rst_vertex_layout layout = {sizeof(texel_vertex),
                                         {[RST_POSITION] = {RST_FLOAT4, 0},
                                          [RST_TEXCOORD] = {RST_FLOAT4, 16},
                                          [RST_CUSTOM0] = {RST_FLOAT4, 32},
                                          [RST_CUSTOM1] = {RST_FLOAT4, 48}}};

void draw_texels(canvas *c, texel_pass pass, const texel_vertex *vertices, uint32_t count,
                 rst_primitive primitive, rst_vec4 *results)
{
    // Infinities and NaN reach the sampler only if nothing interpolates them.
    rst_shader shader = texel_shader;
    if (primitive == RST_POINTS) shader.flat_varyings = 0xFFF;
    const rst_draw_desc desc = {&shader,
                                RST_BYTES(pass.uniforms),
                                {.layout = &layout,
                                 .vertices = {vertices, count * sizeof *vertices},
                                 .primitive = primitive},
                                &(rst_state){.cull = RST_CULL_NONE},
                                pass.slots,
                                pass.slot_count ? pass.slot_count : 1};
    const size_t size = (size_t)c->width * (size_t)c->height * sizeof *results;
    rst_context *contexts[] = {c->context,
                               rst_context_create(&(rst_context_desc){1, RST_ISA_BASELINE}, NULL)};
    rst_vec4 *pictures[] = {results, allocate(size, 1)};
    for (int i = 0; i < 2; i++) {
        rst_begin(contexts[i], &(rst_pass_desc){{pictures[i], c->width, c->height, 0, RST_RGBA32F},
                                                .samples = pass.samples});
        rst_draw(contexts[i], &desc);
        rst_error error;
        if (!rst_end(contexts[i], &error)) fail_msg("%s", error.message);
    }
    const bool same_bits = memcmp((const void *)pictures[0], (const void *)pictures[1], size) == 0;
    rst_context_destroy(contexts[1]);
    free(pictures[1]);
    expect(c, same_bits);
}

void request_texels(canvas *c, texel_pass pass, const texel_request *requests, int32_t count,
                    rst_vec4 *results)
{
    resize(c, count, 1);
    texel_vertex *points = allocate((size_t)count, sizeof *points);
    for (int32_t i = 0; i < count; i++)
        points[i] = (texel_vertex){at(c, i + 0.5, 0.5, 0, RED).position, requests[i]};
    draw_texels(c, pass, points, (uint32_t)count, RST_POINTS, results);
    free(points);
}

void assert_texel(const canvas *c, rst_vec4 actual, texel expected, double tolerance)
{
    const double channels[] = {actual.x, actual.y, actual.z, actual.w};
    for (int i = 0; i < 4; i++)
        if (channels[i] != expected.channels[i] &&
            !(fabs(channels[i] - expected.channels[i]) <= tolerance))
            fail_msg("channel %d is %.9g, not within %g of %.9g [%s]", i, channels[i], tolerance,
                     expected.channels[i], c->note);
}
