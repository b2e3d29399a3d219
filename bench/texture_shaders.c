#include "texture_shaders.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const rst_mat4 *transform, const rst_vertex_input *in, rst_lane *varyings)
{
    const rst_lane2 uv = rst_attribute2(in, RST_TEXCOORD);
    rst_lane3_store(varyings, (rst_lane3){uv.x, uv.y, uv.x - uv.y});
    return rst_lane4_transform_lane3(rst_attribute3(in, RST_POSITION), transform);
}

static void slice_pixels(const rst_mat4 *unused, rst_pixel_batch *batch)
{
    (void)unused;
    rst_sample(batch, 0, 0, batch->colors);
}

static void reflection_pixels(const rst_mat4 *unused, rst_pixel_batch *batch)
{
    (void)unused;
    rst_lane3 directions[RST_BATCH_VECTORS];
    rst_lane levels[RST_BATCH_VECTORS];
    if (batch->count < 1) return;
    rst_interpolate(batch, 0, 3);
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane *v = batch->varyings[i];
        directions[i] = (rst_lane3){v[0] - 1, v[1] - 1, v[2] + 0.5f};
        levels[i] = v[0];
    }
    rst_sample_cube(batch->textures[0], batch->count, directions, levels, batch->colors);
}

static void fetch_pixels(const rst_mat4 *unused, rst_pixel_batch *batch)
{
    (void)unused;
    rst_lane_texel places[RST_BATCH_VECTORS];
    rst_lane4 texels[RST_BATCH_VECTORS];
    if (batch->count < 1) return;
    rst_interpolate(batch, 0, 2);
    for (int32_t i = 0; i < batch->count; i++)
        places[i] = (rst_lane_texel){rst_lane_to_int(batch->varyings[i][0] * 512) & 511,
                                     rst_lane_to_int(batch->varyings[i][1] * 512) & 511};
    rst_fetch(batch->textures[0], batch->count, places, texels);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
        rst_write_output(&in, 0, texels[in.index]);
}

static rst_lane4 slots_pixel(const rst_mat4 *unused, rst_pixel_input *in, const rst_lane *varyings)
{
    (void)unused, (void)varyings;
    rst_lane4 sum = {{0}};
    for (int32_t slot = 0; slot < MANY_SLOTS; slot++) {
        const rst_lane4 t = rst_texel(in, slot, 0);
        sum = (rst_lane4){sum.x + t.x, sum.y + t.y, sum.z + t.z, sum.w + t.w};
    }
    const float share = 1.0f / MANY_SLOTS;
    return (rst_lane4){sum.x * share, sum.y * share, sum.z * share, sum.w * share};
}

RST_BATCH_SHADER(slice_shader, rst_mat4, vertex, slice_pixels, .varying_count = 3);
RST_BATCH_SHADER(reflection_shader, rst_mat4, vertex, reflection_pixels, .varying_count = 3);
RST_BATCH_SHADER(fetch_shader, rst_mat4, vertex, fetch_pixels, .varying_count = 3);
RST_SHADER(slots_shader, rst_mat4, vertex, slots_pixel, .varying_count = 3);
