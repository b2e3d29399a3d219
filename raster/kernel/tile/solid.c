#include "solid.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const rst_color *color, const rst_vertex_input *in,
                        const rst_lane *varyings)
{
    (void)color, (void)varyings;
    return rst_attribute4(in, RST_POSITION);
}

static void pixels(const rst_color *color, rst_pixel_batch *batch)
{
    const rst_lane_uint zero = {0};
    const rst_lane_color packed = {
        (rst_lane_pair)(zero + ((uint32_t)color->r << 8 | (uint32_t)color->b << 24)),
        (rst_lane_pair)(zero + ((uint32_t)color->g << 8 | (uint32_t)color->a << 24))};
    for (int32_t i = 0; i < batch->count; i++)
        batch->colors[i] = packed;
}

RST_BATCH_SHADER(rsti_solid_shader, rst_color, vertex, pixels, .attributes = 1u << RST_POSITION);
