#include "solid.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const rsti_solid_uniforms *u, const rst_vertex_input *in,
                        const rst_lane *varyings)
{
    (void)u, (void)varyings;
    return rst_attribute4(in, RST_POSITION);
}

static void pixels(const rsti_solid_uniforms *u, rst_pixel_batch *batch)
{
    for (int32_t target = 0; target < batch->output_count; target++) {
        const rst_lane4 value = rst_lane4_splat(u->values[target]);
        for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
            rst_write_output(&in, target, value);
    }
}

RST_BATCH_SHADER(rsti_solid_shader, rsti_solid_uniforms, vertex, pixels,
                 .attributes = 1u << RST_POSITION);
