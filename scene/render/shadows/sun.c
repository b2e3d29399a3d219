#include "sun.h"

#include "effects/pbr/environment/split.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

enum { REGIONS = 32 };
#define WIDEST 0.1f  // Radians.
#define NEARBY 0.99f // A cosine.
#define LEAST_SHARE 0.2f

static float light_on(const rsti_distant_light *light, rst_vec3 up)
{
    return rst_max(rst_vec3_dot(light->toward, up), 0) *
           rst_vec3_dot(light->irradiance, RST_VEC3_ONE);
}

// The cuts between regions may run through a sun, so each is taken with its small neighbours.
rsti_sun rsti_find_sun(const rst_pbr_effect *effect, rst_vec3 up)
{
    rsti_distant_light regions[REGIONS];
    const int32_t count = effect->panorama ? rsti_surroundings_split(effect, REGIONS, regions) : 0;
    float total = 0;
    for (int32_t i = 0; i < count; i++)
        total += light_on(&regions[i], up);
    rsti_sun best = {0};
    for (int32_t i = 0; total > 0 && i < count; i++) {
        rsti_sun sun = {0};
        for (const rsti_distant_light *other = regions; other < regions + count; other++) {
            if (other->radius > WIDEST || rst_vec3_dot(regions[i].toward, other->toward) < NEARBY)
                continue;
            const float share = light_on(other, up) / total;
            sun.share += share;
            sun.toward = rst_vec3_add(sun.toward, rst_vec3_multiply_scalar(other->toward, share));
            sun.irradiance = rst_vec3_add(sun.irradiance, other->irradiance);
        }
        if (sun.share > rst_max(best.share, LEAST_SHARE)) best = sun;
    }
    if (best.share > 0) best.toward = rst_vec3_normalize(best.toward);
    return best;
}
