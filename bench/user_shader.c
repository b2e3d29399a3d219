#include "user_shader.h"

#include <rastrum/sprite_shader.h>

enum { NORMAL = 0, UV = 3, VARYING_COUNT = 5 };

static rst_lane4 vertex(const toon_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    const rst_lane3 world = rst_lane3_transform(rst_attribute3(in, RST_POSITION), &u->world);
    rst_lane3_store(varyings + NORMAL,
                    rst_lane3_transform_normal(rst_attribute3(in, RST_NORMAL), &u->world));
    rst_lane2_store(varyings + UV, rst_attribute2(in, RST_TEXCOORD));
    return rst_lane4_transform_lane3(rst_lane3_transform(world, &u->view), &u->projection);
}

static rst_lane4 pixel(const toon_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_load(varyings + NORMAL));
    const rst_lane facing = -rst_lane3_dot(normal, rst_lane3_splat(u->light_direction));
    const rst_lane bands = 2.0f * facing + 3.0f;
    const rst_lane light = 0.25f * (bands - rst_lane_fract(bands));
    const rst_lane4 texel = rst_texel(in, 0, UV);
    return rst_lane4_from_lane3(rst_lane3_multiply_scalar(rst_lane4_xyz(texel), light), texel.w);
}

RST_SHADER(toon, toon_uniforms, vertex, pixel, .varying_count = VARYING_COUNT, .textures = 1);

static rst_lane4 fade(const float *amount, rst_pixel_input *in, rst_sprite_input *sprite)
{
    (void)in;
    const rst_lane4 c = rst_sprite_color(sprite);
    const rst_lane grey = 0.299f * c.x + 0.587f * c.y + 0.114f * c.z;
    return (rst_lane4){c.x + (grey - c.x) * *amount, c.y + (grey - c.y) * *amount,
                       c.z + (grey - c.z) * *amount, c.w};
}

RST_SPRITE_SHADER(faded, float, fade);
