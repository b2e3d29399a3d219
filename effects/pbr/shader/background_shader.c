// The surroundings, seen directly.
#include "surroundings.h"
#include "tone.h"

static rst_lane4 vertex(const rsti_background_uniforms *u, const rst_vertex_input *in,
                        rst_lane *varyings)
{
    const rst_lane3 position = rst_attribute3(in, RST_POSITION);
    const rst_lane one = rst_lane_splat(1);
    rst_lane3_store(varyings, rst_lane3_transform_normal((rst_lane3){position.x, position.y, one},
                                                         &u->to_direction));
    return rst_lane4_from_lane3(position, one);
}

static void pixels(const rsti_background_uniforms *u, rst_pixel_batch *batch)
{
    const rsti_surroundings *around = &u->surroundings;
    rst_lane4 colors[RST_BATCH_VECTORS];
    rst_interpolate(batch, 0, 3);
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane3 direction = rst_lane3_normalize(rst_lane3_load(batch->varyings[i]));
        const rst_lane3 light = around->panorama
                                    ? panorama_level(around->panorama, place_in(around, direction),
                                                     rst_lane_int_splat(RSTI_SHARP_LEVEL))
                                    : grey(sharp_studio(direction));
        colors[i] = rst_lane4_from_lane3(with_tint_and_ambient(around, light), rst_lane_splat(1));
    }
    write_light(batch, &u->exposure, true, colors);
}

RST_BATCH_SHADER(rsti_background_shader, rsti_background_uniforms, vertex, pixels,
                 .varying_count = 3, .attributes = 1u << RST_POSITION);
