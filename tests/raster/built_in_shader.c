#include "built_in_shader.h"

#include <rastrum/glsl.h>

enum { SIZE = 2, INDEX = 6, VARYING_COUNT };

static rst_lane4 vertex(const shown *what, const rst_vertex_input *in, rst_lane *varyings)
{
    (void)what;
    const rst_lane4 position = rst_screen_vertex(in, varyings);
    varyings[INDEX] = rst_lane_from_int(rst_vertex_index(in));
    rst_write_point_size(in, varyings[SIZE]);
    return position;
}

static rst_lane4 texels(const rst_pixel_input *in, rst_lane2 uv)
{
    const rst_vec2 size = rst_texture_size(in, 0);
    const rst_lane2 mirrored = {1 - uv.x, uv.y}, still = rst_lane2_splat((rst_vec2){0, 0});
    const rst_lane_texel place = {.x = rst_lane_to_int(mirrored.x * size.x)};
    return (rst_lane4){rst_texel_at(in, 0, mirrored, rst_lane_splat(1)).x,
                       rst_texel_gradient(in, 0, mirrored, still, still).x,
                       rst_texel_fetch(in, 0, place).x,
                       size.x + rst_texel_fetch(in, RST_MAX_TEXTURES, place).w};
}

static rst_lane4 compared(const rst_pixel_input *in, rst_lane2 uv)
{
    rst_lookup lookup;
    lookup.uvw[0] = (rst_lane3){.x = uv.x - 0.5f};
    lookup.reference[0] = uv.y;
    rst_lane4 result = {.x = {0}};
    rst_look_up(rst_slot_texture(in, 0), 1, RST_LOOKUP_CUBE | RST_LOOKUP_COMPARE, &lookup, &result);
    return result;
}

static rst_lane4 pixel(const shown *what, rst_pixel_input *in, const rst_lane *varyings)
{
    const rst_lane2 uv = rst_lane2_load(varyings), point = rst_point_coord(in);
    const rst_lane2 range = rst_lane2_splat(rst_depth_range(in->batch));
    rst_lane2 centers[RST_BATCH_VECTORS];
    rst_pixel_centers(in->batch, centers);
    switch (*what) {
    case SHOW_INDEX:
        return (rst_lane4){varyings[INDEX],
                           rst_lane_keep(rst_counter_clockwise(in), rst_lane_splat(1)), range.x,
                           range.y};
    case SHOW_PLACE: return (rst_lane4){centers[in->index].x, centers[in->index].y, uv.x, uv.y};
    case SHOW_POINT:
        return (rst_lane4){point.x, point.y, rst_point_size(in),
                           rst_lane_splat((float)rst_target_height(in->batch))};
    case SHOW_TEXELS: return texels(in, uv);
    default: return compared(in, uv);
    }
}

RST_SHADER(built_in_shader, shown, vertex, pixel, .varying_count = VARYING_COUNT,
           .flat_varyings = 1u << INDEX, .flat_from_last = true, .writes_point_size = true);
