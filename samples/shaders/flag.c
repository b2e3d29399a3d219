// Each rst_lane holds a value for several vertices or pixels. CMake's rastrum_add_shaders builds
// this file once for each instruction set.
#include "flag.h"

#include <rastrum/shader.h>

enum { UV = 0, NORMAL = 2, VARYING_COUNT = 5 };

static rst_lane3 cloth_at(const flag_uniforms *u, rst_lane across, rst_lane down)
{
    const rst_lane swell = rst_lane_sin(11 * across - 3 * down - 4 * u->time);
    const rst_lane ripple = rst_lane_sin(23 * across + 7 * down - 7 * u->time);
    const rst_lane freedom = across * (2 - across);
    return (rst_lane3){across * u->size.x, -down * u->size.y + 0.07f * freedom * swell,
                       freedom * (0.2f * swell + 0.035f * ripple)};
}

static rst_lane4 vertex(const flag_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    const rst_lane2 uv = rst_attribute2(in, RST_TEXCOORD);
    const rst_lane3 position = cloth_at(u, uv.x, uv.y);
    const rst_lane3 right = rst_lane3_subtract(cloth_at(u, uv.x + 0.01f, uv.y), position);
    const rst_lane3 up = rst_lane3_subtract(cloth_at(u, uv.x, uv.y - 0.01f), position);
    rst_lane2_store(varyings + UV, uv);
    rst_lane3_store(varyings + NORMAL, rst_lane3_cross(right, up));
    return rst_lane4_transform_lane3(position, &u->view_projection);
}

static rst_lane4 pixel(const flag_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_load(varyings + NORMAL));
    const rst_lane facing =
        rst_lane_saturate(rst_lane3_dot(normal, rst_lane3_splat(u->toward_light)));
    const rst_lane sheen = 0.22f * rst_lane_pow(facing, rst_lane_splat(12));
    const rst_lane light = 0.45f + 0.6f * facing;
    const rst_lane4 dye = rst_texel(in, 0, UV);
    return (rst_lane4){dye.x * light + sheen, dye.y * light + sheen, dye.z * light + sheen, dye.w};
}

RST_SHADER(flag_shader, flag_uniforms, vertex, pixel, .varying_count = VARYING_COUNT,
           .attributes = 1u << RST_TEXCOORD, .textures = 1u << 0);
