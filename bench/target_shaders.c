#include "target_shaders.h"

#include <rastrum/shader.h>

enum { NORMAL = 0, POSITION = 3, UV = 6, VARYING_COUNT = 8 };

static rst_lane4 surface_vertex(const surface_uniforms *u, const rst_vertex_input *in,
                                rst_lane *varyings)
{
    const rst_lane3 world = rst_lane3_transform(rst_attribute3(in, RST_POSITION), &u->world);
    rst_lane3_store(varyings + NORMAL,
                    rst_lane3_transform_normal(rst_attribute3(in, RST_NORMAL), &u->world));
    rst_lane3_store(varyings + POSITION, world);
    rst_lane2_store(varyings + UV, rst_attribute2(in, RST_TEXCOORD));
    return rst_lane4_transform_lane3(world, &u->view_projection);
}

static rst_lane4 surface_pixel(const surface_uniforms *u, rst_pixel_input *in,
                               const rst_lane *varyings)
{
    const rst_lane one = rst_lane_splat(1);
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_load(varyings + NORMAL));
    rst_write_output(in, 1, rst_lane4_from_lane3(normal, one));
    rst_write_output(in, 2, rst_lane4_from_lane3(rst_lane3_load(varyings + POSITION), one));
    rst_write_output(in, 3, rst_lane4_splat(u->specular));
    return rst_texel(in, 0, UV);
}

RST_SHADER(gbuffer_shader, surface_uniforms, surface_vertex, surface_pixel,
           .varying_count = VARYING_COUNT, .textures = 1);

static rst_lane curve(rst_lane light)
{
    return rst_lane_sqrt(light / (1 + light));
}

static rst_lane4 tone(const void *uniforms, const rst_lane4 *targets)
{
    (void)uniforms;
    return (rst_lane4){curve(targets->x), curve(targets->y), curve(targets->z), targets->w};
}

RST_STORE_SHADER(reinhard_shader, void, tone);
