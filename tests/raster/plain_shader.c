#include "plain_shader.h"

#include <rastrum/shader.h>

static rst_lane4 plain_vertex(const plain_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    const rst_lane3 uv = rst_attribute3(in, RST_TEXCOORD);
    if (u->plain & RST_PLAIN_TEXTURE) *varyings++ = uv.x, *varyings++ = uv.y;
    if (u->plain & RST_PLAIN_COLOR)
        rst_lane4_store(varyings, rst_attribute4(in, RST_COLOR)), varyings += 4;
    *varyings = uv.z;
    return rst_attribute4(in, RST_POSITION);
}

static void sample_slots(rst_pixel_batch *batch)
{
    const int32_t last = batch->varying_count - 1;
    rst_interpolate(batch, last, 1);
    for (int32_t slot = 0; slot < 3; slot++) {
        rst_lane_color texels[RST_BATCH_VECTORS];
        rst_sample(batch, slot, 0, texels);
        for (int32_t i = 0; i < batch->count; i++) {
            const rst_lane_pair here = (rst_lane_pair)(batch->varyings[i][last] == (float)slot);
            batch->colors[i].red_blue |= here & texels[i].red_blue;
            batch->colors[i].green_alpha |= here & texels[i].green_alpha;
        }
    }
}

static void plain_pixels(const plain_uniforms *u, rst_pixel_batch *batch)
{
    memset(batch->colors, 0, sizeof batch->colors);
    if (u->blank) return;
    if (u->plain & RST_PLAIN_SLOT)
        sample_slots(batch);
    else if (u->plain & RST_PLAIN_TEXTURE)
        rst_sample(batch, 0, 0, batch->colors);
    if (u->plain == RST_PLAIN_COLOR)
        rst_interpolate_color(batch, 0, batch->colors);
    else if (u->plain & RST_PLAIN_COLOR)
        rst_tint(batch, 2, batch->colors);
}

RST_BATCH_SHADER(plain_shader, plain_uniforms, plain_vertex, plain_pixels, .varying_count = 0);
