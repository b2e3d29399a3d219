#include "placed_shader.h"

#include <rastrum/shader.h>

static rst_lane moved(const rst_vertex_input *in, rst_semantic column, rst_lane3 position)
{
    const rst_lane4 c = rst_attribute4(in, column);
    return rst_lane3_dot(position, rst_lane4_xyz(c)) + c.w;
}

static rst_lane4 vertex(const placed_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    if (u->shaded) __atomic_fetch_add(u->shaded, RST_LANES, __ATOMIC_RELAXED);
    rst_lane3 p = rst_attribute3(in, RST_POSITION);
    varyings[0] = rst_lane_saturate(rst_lane_fract(p.x * 37 + p.y * 59 + p.z * 83));
    if (u->instanced)
        p = (rst_lane3){moved(in, RST_TRANSFORM0, p), moved(in, RST_TRANSFORM1, p),
                        moved(in, RST_TRANSFORM2, p)};
    return rst_lane4_transform_lane3(p, &u->to_clip);
}

static rst_lane4 pixel(const placed_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    if (u->holes) rst_discard(in, rst_lane_to_int(rst_pixel_position(in).x) % 3 == 0);
    rst_lane4 color = rst_lane4_splat(u->color);
    color.x *= varyings[0];
    return color;
}

RST_SHADER(placed_shader, placed_uniforms, vertex, pixel, .varying_count = 1,
           .position_rule = RST_POSITION_BY_MATRIX,
           .matrix_offset = offsetof(placed_uniforms, to_clip));
