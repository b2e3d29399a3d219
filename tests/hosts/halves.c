#include "halves.h"

#include <rastrum/shader.h>

static rst_lane4 vertex(const halves_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    (void)u;
    const rst_lane3 position = rst_attribute3(in, RST_POSITION);
    varyings[0] = position.x;
    return rst_lane4_from_lane3(position, rst_lane_splat(1));
}

static rst_lane4 pixel(const halves_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    (void)in;
    const rst_lane3 color =
        rst_lane3_select(varyings[0] < 0, rst_lane3_splat(u->left), rst_lane3_splat(u->right));
    return rst_lane4_from_lane3(color, rst_lane_splat(1));
}

RST_SHADER(halves, halves_uniforms, vertex, pixel, .varying_count = 1);
