#include "slots_shader.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const slots_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    (void)u;
    rst_lane2_store(varyings, rst_attribute2(in, RST_TEXCOORD));
    return rst_attribute4(in, RST_POSITION);
}

static rst_lane_uint mixed(rst_lane_uint hash, rst_lane_uint a, rst_lane_uint b)
{
    return ((hash ^ a) * 16777619 ^ b) * 16777619;
}

static void pixels(const slots_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane_color texels[MOST_SLOTS][RST_BATCH_VECTORS];
    rst_lane2 slopes[RST_BATCH_VECTORS];
    for (int32_t k = 0; u->singly && k < u->count; k++)
        rst_sample(batch, u->first_slot + k, 0, texels[k]);
    if (!u->singly) {
        rst_sample_slots(batch, u->first_slot, u->count, 0, texels);
        rst_differentiate(batch, 1, slopes);
    }
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane2 slope =
            u->singly ? rst_derivatives(&(rst_pixel_input){batch, i}, 1) : slopes[i];
        rst_lane_uint hash =
            mixed((rst_lane_uint){0}, (rst_lane_uint)slope.x, (rst_lane_uint)slope.y);
        for (int32_t k = 0; k < u->count; k++)
            hash = mixed(hash, (rst_lane_uint)texels[k][i].red_blue,
                         (rst_lane_uint)texels[k][i].green_alpha);
        batch->colors[i] = (rst_lane_color){(rst_lane_pair)hash << 8, (rst_lane_pair)hash & 0xFF00};
    }
}

RST_BATCH_SHADER(slots_shader, slots_uniforms, vertex, pixels, .varying_count = 2);
