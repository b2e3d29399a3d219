// The unseen floor that shows a shadow.
#include "shadow.h"

static rst_lane4 floor_vertex(const rsti_floor_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    const rst_lane3 position = rst_attribute3(in, RST_POSITION);
    rst_lane3_store(varyings, rst_lane3_transform(position, &u->shadow.to_map));
    return rst_lane4_transform_lane3(position, &u->to_clip);
}

// Black with partial alpha darkens any background, and leaves a transparent one transparent.
// The shadow fades toward the border, which would otherwise cut it off on the page.
static void floor_pixels(const rsti_floor_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane3 places[RST_BATCH_VECTORS];
    rst_lane lit[RST_BATCH_VECTORS];
    rst_interpolate(batch, 0, 3);
    for (int32_t i = 0; i < batch->count; i++)
        places[i] = rst_lane3_load(batch->varyings[i]);
    filter_shadow(batch->textures[0], &u->shadow, batch->count, places, lit);
    const rst_vec2 size = u->picture_size;
    const rst_lane margin = rst_lane_splat(0.1f * (size.x < size.y ? size.x : size.y));
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 pixel = rst_pixel_position(&in);
        const rst_lane to_border = rst_lane_min(rst_lane_min(pixel.x, size.x - pixel.x),
                                                rst_lane_min(pixel.y, size.y - pixel.y));
        const rst_lane fade = rst_lane_smooth_step(rst_lane_splat(0), margin, to_border);
        const rst_lane alpha = (1 - lit[in.index]) * fade * u->darkness;
        batch->colors[in.index] = rst_lane_color_pack((rst_lane4){.w = alpha});
    }
}

RST_BATCH_SHADER(rsti_floor_shader, rsti_floor_uniforms, floor_vertex, floor_pixels,
                 .varying_count = 3, .attributes = 1u << RST_POSITION, .textures = 1);
