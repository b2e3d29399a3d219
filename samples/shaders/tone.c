// Brings any amount of light into the range of sRGB. GLSL has no stage for this: a store shader
// runs on each pixel as it leaves its tile, which spares a pass.
#include <rastrum/shader.h>

static rst_lane expose(rst_lane light)
{
    return rst_lane_linear_to_srgb(1 - rst_lane_exp2(-2 * light));
}

static rst_lane4 store(const void *uniforms, const rst_lane4 *targets)
{
    (void)uniforms;
    return (rst_lane4){expose(targets->x), expose(targets->y), expose(targets->z),
                       rst_lane_splat(1)};
}

RST_STORE_SHADER(tone, void, store);
