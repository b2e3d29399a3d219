// Nine taps at computed coordinates, with weights that fall off in a straight line.
#include "blur_shader.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const blur_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    rst_lane2_store(varyings, rst_attribute2(in, RST_TEXCOORD));
    return rst_lane4_transform_lane3(rst_attribute3(in, RST_POSITION), &u->transform);
}

static void pixels(const blur_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_lane4 sums[RST_BATCH_VECTORS];
    const int32_t count = batch->count;
    rst_interpolate(batch, 0, 2);
    for (int tap = -4; tap <= 4; tap++) {
        const float weight = (float)(5 - (tap < 0 ? -tap : tap)) / 25;
        for (int32_t i = 0; i < count; i++)
            uv[i] = (rst_lane2){batch->varyings[i][0] + u->step.x * (float)tap,
                                batch->varyings[i][1] + u->step.y * (float)tap};
        rst_sample_at(batch->textures[0], count, uv, NULL, batch->colors);
        for (int32_t i = 0; i < count; i++) {
            const rst_lane4 c = rst_lane_color_unpack(batch->colors[i]);
            const rst_lane4 s = tap == -4 ? rst_lane4_splat((rst_vec4){0}) : sums[i];
            sums[i] = (rst_lane4){s.x + c.x * weight, s.y + c.y * weight, s.z + c.z * weight,
                                  s.w + c.w * weight};
        }
    }
    for (int32_t i = 0; i < count; i++)
        batch->colors[i] = rst_lane_color_pack(sums[i]);
}

RST_BATCH_SHADER(blur_shader, blur_uniforms, vertex, pixels, .varying_count = 2, .textures = 1);
