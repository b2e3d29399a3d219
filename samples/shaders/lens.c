#include "lens.h"

#include <rastrum/shader.h>

enum { TAPS = 4 };

static rst_lane4 place(const lens_uniforms *u, rst_lane2 corner)
{
    return (rst_lane4){u->center.x + u->extent.x * corner.x, u->center.y + u->extent.y * corner.y,
                       rst_lane_splat(0), rst_lane_splat(1)};
}

static rst_lane4 blur_vertex(const lens_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    const rst_lane2 corner = rst_attribute2(in, RST_POSITION);
    for (int32_t tap = 0; tap < TAPS; tap++) {
        varyings[2 * tap] = 0.5f * (1 + corner.x + (tap % 2 ? u->spread.x : -u->spread.x));
        varyings[2 * tap + 1] = 0.5f * (1 - corner.y + (tap / 2 ? u->spread.y : -u->spread.y));
    }
    return place(u, corner);
}

static rst_lane4 blur_pixel(const lens_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    (void)varyings;
    rst_lane3 mean = rst_lane3_splat(RST_VEC3_ZERO);
    for (int32_t tap = 0; tap < TAPS; tap++)
        mean = rst_lane3_add_scaled(mean, rst_lane4_xyz(rst_texel(in, 0, 2 * tap)),
                                    rst_lane_splat(1.0f / TAPS));
    return rst_lane4_multiply(rst_lane4_from_lane3(mean, rst_lane_splat(1)),
                              rst_lane4_splat(u->color));
}

RST_SHADER(blur_shader, lens_uniforms, blur_vertex, blur_pixel, .varying_count = 2 * TAPS,
           .textures = 1);

static rst_lane4 flare_vertex(const lens_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    rst_lane2_store(varyings, rst_attribute2(in, RST_POSITION));
    return place(u, rst_attribute2(in, RST_POSITION));
}

static rst_lane4 flare_pixel(const lens_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    (void)in;
    const rst_lane inside =
        rst_lane_saturate(1 - varyings[0] * varyings[0] - varyings[1] * varyings[1]);
    const rst_lane glow = inside * inside;
    return rst_lane4_multiply((rst_lane4){glow, glow, glow, glow}, rst_lane4_splat(u->color));
}

RST_SHADER(flare_shader, lens_uniforms, flare_vertex, flare_pixel, .varying_count = 2);

static rst_lane expose(rst_lane light)
{
    return rst_lane_linear_to_srgb(1 - rst_lane_exp2(-2 * light));
}

static rst_lane4 tone(const void *uniforms, const rst_lane4 *targets)
{
    (void)uniforms;
    return (rst_lane4){expose(targets->x), expose(targets->y), expose(targets->z),
                       rst_lane_splat(1)};
}

RST_STORE_SHADER(tone_shader, void, tone);
